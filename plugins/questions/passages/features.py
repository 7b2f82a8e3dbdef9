"""The second pass: what is weighed of each sentence on the short list."""

import re
from functools import cached_property

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, gather, row_ids, top_k

from .asking import Asked
from .matching import Matcher, Wording
from .shortlist import FirstPass

# A sentence's surroundings are so many sentences on each side.
_AROUND = 5
# A match counts 1/e at so many tokens from it.
_REACH = 6
# So many of the first documents give feedback.
_FEEDBACK = 6


class Candidates:
    """Some sentences against a query. Their tokens are laid end to end, parted by `bounds`."""

    def __init__(
        self, matcher: Matcher, asked: Asked, wording: Wording, first: FirstPass, sentences: Ints
    ) -> None:
        self._index = index = matcher.index
        self._portraits, self._asked, self._wording = matcher.portraits, asked, wording
        self._first, self._words, self.sentences = first, wording.words, sentences
        self.bounds, self.positions = gather(index.sentence_bounds, sentences)
        self._owners, self._types = row_ids(self.bounds), index.types[self.positions]
        self._rows = index.documents_at(index.sentence_bounds[sentences])
        self._lemmas = index.type_lemmas[self._types]
        rows, self._spellings = np.unique(self._lemmas, return_inverse=True)
        self._spelt = [index.lemmas[row].lower() for row in rows.tolist()]
        # Each word's share of the query, and its match with each token and each sentence.
        self._shares = first.idf / first.idf.sum()
        self.matches = np.stack([word.at(self.positions) for word in self._words])
        self._held = self._most(self.matches)

    def features(self) -> dict[str, Vector]:
        return {**self._of_words(), **self._of_order(), **self._of_context(), **self._of_answer()}

    def _of_words(self) -> dict[str, Vector]:
        """Which of the query's words the sentence has, or has something like."""
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        shares, held, lacking = self._shares, self._held, 1 - self._held
        lemmas = [word.lemma for word in self._words]
        alike = process.cdist(lemmas, self._spelt, scorer=Indel.normalized_similarity)
        alike = self._most((2.5 * (alike - 0.6)).clip(0)[:, self._spellings])
        cosines = self._most(self._cosines)
        names = np.array([word.is_name for word in self._words])
        parts = [self._part(word.starts[word.strengths == 1]) for word in self._words]
        verbs = np.array([part == "VERB" for part in parts])
        numbers = np.array([part == "NUM" for part in parts])
        stop_words = self._wording.rows[self._wording.places < 0]
        matched = np.add.reduceat(self.matches.max(axis=0), self.bounds[:-1])
        return {
            "words": shares @ held,
            "exact": shares @ (held == 1),
            "count": held.mean(axis=0),
            "sum": held.sum(axis=0) / 5,
            "cosine": shares @ np.maximum(cosines, held),
            "cosine_count": np.maximum(cosines, held).mean(axis=0),
            "spelling": shares @ (alike * lacking),
            "names": (shares * names) @ held,
            "verbs": (shares * verbs) @ np.maximum(cosines, held),
            "numbers": (shares * numbers) @ held,
            "stop_words": self._most(stop_words[:, None] == self._lemmas).sum(axis=0) / 5,
            "centre": self._centres @ self._centre,
            "length": np.log(np.diff(self.bounds)),
            "short": 1 / np.diff(self.bounds),
            "echo": matched / np.diff(self.bounds),
            "question": self._most(self._fitting(r"\?")),
        }

    def _of_order(self) -> dict[str, Vector]:
        """Whether they stand together, and in the query's order."""
        rows, places = self._wording.rows, self._wording.places
        typed = np.where(places[:, None] < 0, rows[:, None] == self._lemmas, self.matches[places])
        joined = np.r_[np.diff(self._owners) == 0, False]
        pairs = typed[:-1] * np.roll(typed[1:], -1, axis=1) * joined
        triples = pairs[:-1] * np.roll(pairs[1:], -1, axis=1)
        full = (places[:-1] >= 0) & (places[1:] >= 0)
        near = self._most(self._closeness[:-1] * self.matches[1:])
        return {
            "pairs": self._most(pairs[full]).sum(axis=0) / len(self._words),
            "loose_pairs": self._most(pairs[~full]).sum(axis=0) / len(self._words),
            "triples": self._most(triples).sum(axis=0) / len(self._words),
            "near_pairs": near.sum(axis=0) / len(self._words),
            "density": self._most(self.density),
            "first_word": self._held[0],
            "last_word": self._held[-1],
        }

    def _of_context(self) -> dict[str, Vector]:
        """What the sentences around it and its document add."""
        index, first, shares, held = self._index, self._first, self._shares, self._held
        around, lacking = self._around, 1 - held
        before, after = around[:, :, _AROUND - 1], around[:, :, _AROUND + 1]
        opening = index.sentences_at(index.document_bounds[self._rows])
        title = np.stack([postings.at(opening) for postings in first.postings])
        rows, places = np.unique(self._rows, return_inverse=True)
        feedback, feedback_centre = self._feedback(rows)
        kind = self._asked.kind
        pronoun = self._most(
            self._tagged("PRON") & (np.arange(len(self._owners)) - self.bounds[self._owners] < 3)
        )
        return {
            "unique": shares @ (held**2 / np.maximum(around.sum(axis=2), 1)),
            "peak": shares @ held
            - np.tensordot(shares, np.delete(around, _AROUND, 2), 1).max(axis=1),
            "before": shares @ (before * lacking),
            "before_all": shares @ before,
            "before_pronoun": shares @ (before * lacking) * pronoun,
            "before_sequel": shares @ before * (kind in ("sequel", "feeling")),
            "after": shares @ (after * lacking),
            "after_reason": shares @ after * (kind == "reason"),
            "before_reason": shares @ before * (kind == "reason"),
            "near": shares @ around[:, :, _AROUND - 2 : _AROUND + 3].max(axis=2),
            "around": shares @ around.max(axis=2),
            "opens": (opening == self.sentences) * 1.0,
            "document.bm25": first.bm25[self._rows],
            "document.words": shares @ first.counts[:, self._rows].clip(max=1),
            "document.phrases": first.phrases(self._rows),
            "document.opening": shares @ title,
            "document.centre": (self._document_centres(rows) @ self._centre)[places],
            "document.feedback": feedback[places],
            "document.feedback_centre": feedback_centre[places],
            "document.length": np.log1p(index.words[self._rows]),
        }

    def _of_answer(self) -> dict[str, Vector]:
        """Whether it has the kind of thing that is asked for, and how near the query's words."""
        kind, new = self._asked.kind, self.matches.max(axis=0) < 1
        wanted = self._fitting(self._asked.cues) | self._named(self._asked.entities)
        wanted = (wanted | (self._tagged("NUM") & (kind == "number"))) & new
        near, found = self._most(wanted * self.density), {}
        for name, kinds in _GROUPS.items():
            found[name] = self._most(wanted) * (kind in kinds)
            found[f"{name}_near"] = near * (kind in kinds)
        proper = self._tagged("PROPN") & new
        found["new_name"] = self._most(proper * self.density) * (
            kind in ("thing", "naming", "name")
        )
        found["focus"] = self._most(self._cosines[0] * new) * (kind == "thing")
        return found

    def evidence(self, place: int, documents: Mask) -> dict[str, float]:
        """What says whether one of the sentences is about the query at all."""
        rarities = np.array([word.rarity for word in self._words]) - 4
        shares, held = rarities.clip(1) / rarities.clip(1).sum(), self._held[:, place]
        counts, row = self._first.counts, self._rows[place : place + 1]
        around = self._around[:, place].max(axis=1)
        names = np.array([word.is_name for word in self._words])
        unused = counts[:, documents].max(axis=1) < 0.5
        return {
            "bias": 1.0,
            "words": shares @ held,
            "around": shares @ around,
            "document": shares @ counts[:, row[0]].clip(max=1),
            "rarity": np.log1p(rarities.clip(1) @ around),
            "unused": shares @ unused,
            "lacking_name": (names * (1 - counts[:, row[0]].clip(max=1))).max(),
            "lacking_rarest": 1 - around[rarities.argmax()],
            "centre": self._centres[place] @ self._centre,
            "document_centre": self._document_centres(row)[0] @ self._centre,
            "density": self._most(self.density)[place],
            "size": np.log(len(self._words)),
        }

    @cached_property
    def density(self) -> Vector:
        """For each token, the share of the query that stands near it."""
        return self._shares @ self._closeness

    @cached_property
    def _closeness(self) -> Matrix:
        """For each word and token, the strongest match in that sentence, faded by its distance."""
        along = (np.arange(len(self._owners)) + 1000.0 * self._owners) / _REACH
        logs = np.log(self.matches + 1e-9)
        left = np.maximum.accumulate(logs + along, axis=1) - along
        right = np.maximum.accumulate((logs - along)[:, ::-1], axis=1)[:, ::-1] + along
        return np.exp(np.maximum(left, right))

    @cached_property
    def _around(self) -> Matrix:
        """Each word's match with each sentence's surroundings in its document, itself midmost."""
        index, near = self._index, self.sentences[:, None] + np.arange(-_AROUND, _AROUND + 1)
        first, stop = (index.sentences_at(index.document_bounds[self._rows + i]) for i in (0, 1))
        inside = (near >= first[:, None]) & (near < stop[:, None])
        return np.stack([postings.at(near) * inside for postings in self._first.postings])

    @cached_property
    def _uses(self) -> tuple[Ints, Ints]:
        """The uses of the lexicon's terms in these sentences, and the token that opens each."""
        index = self._index
        edges = index.sentence_bounds[np.stack([self.sentences, self.sentences + 1], axis=1)]
        bounds, uses = gather(
            index.term_starts.searchsorted(edges.ravel()), 2 * np.arange(len(edges))
        )
        return uses, index.term_starts[uses] + (self.bounds[:-1] - edges[:, 0])[row_ids(bounds)]

    @cached_property
    def _terms(self) -> tuple[Ints, Ints, Matrix]:
        """The distinct terms, each use's place among them, and their vectors."""
        terms, places = np.unique(self._index.term_rows[self._uses[0]], return_inverse=True)
        return terms, places, self._portraits.vectors(terms)

    @cached_property
    def _cosines(self) -> Matrix:
        """Of each word with the term that each token opens."""
        (_, places, vectors), found = self._terms, np.zeros_like(self.matches)
        found[:, self._uses[1]] = (np.stack([w.vector for w in self._words]) @ vectors.T)[:, places]
        return found

    @cached_property
    def _centre(self) -> Vector:
        return self._portraits.centred(self._shares @ np.stack([w.vector for w in self._words]))

    @cached_property
    def _centres(self) -> Matrix:
        terms, places, vectors = self._terms
        weights = np.zeros((len(self.sentences), len(terms)), np.float32)
        weights[self._owners[self._uses[1]], places] = self._portraits.idf(terms)[places]
        return self._portraits.centred(weights @ vectors)

    def _document_centres(self, rows: Ints) -> Matrix:
        if not self._portraits.documents:
            return np.zeros((len(rows), len(self._centre)), np.float32)
        return self._portraits.centres[rows].astype(np.float32)

    def _feedback(self, rows: Ints) -> tuple[Vector, Vector]:
        """Pseudo-relevance feedback: how like the other first documents each of these is."""
        if not self._portraits.documents:
            return np.zeros(len(rows)), np.zeros(len(rows))
        trust, first = np.zeros(len(rows)), top_k(self._first.bm25[rows], _FEEDBACK)
        trust[first] = 1 / (2 + np.arange(len(first)))
        portraits, centres = self._portraits.stored.take(rows), self._document_centres(rows)
        owners = row_ids(portraits.bounds)
        own = trust[owners] * portraits.weights
        others = np.bincount(portraits.terms, own)[portraits.terms] - own
        by_terms = np.bincount(owners, others * portraits.weights, len(rows))
        return by_terms, (centres @ (trust @ centres) - trust) / (trust.sum() - trust + 0.1)

    def _most(self, values: Matrix | Mask) -> Matrix:
        """Of a value for each token, the highest in each sentence."""
        return np.maximum.reduceat(values, self.bounds[:-1], axis=-1).astype(np.float32)

    def _fitting(self, pattern: str) -> Mask:
        fits = re.compile(pattern).fullmatch
        return np.array([bool(fits(lemma)) for lemma in self._spelt])[self._spellings]

    def _tagged(self, part: str) -> Mask:
        fits = np.array([name == part for name in self._index.parts])
        return fits[self._index.type_parts[self._types]]

    def _named(self, types: tuple[str, ...]) -> Mask:
        """The tokens that open a name of these types which is not the query's own."""
        index, (uses, tokens), found = self._index, self._uses, np.zeros(len(self._types), bool)
        fits = np.array([kind in types for kind in index.kinds], bool)
        found[tokens] = fits[index.term_kinds[uses]]
        return found

    def _part(self, positions: Ints) -> str:
        index = self._index
        parts = index.type_parts[index.types[positions[:50]]]
        return index.parts[np.bincount(parts).argmax()] if len(parts) else ""


_GROUPS = {
    "name": ("name",),
    "date": ("date",),
    "number": ("number",),
    "cue": ("reason", "definition", "naming"),
    "feeling": ("feeling",),
}
