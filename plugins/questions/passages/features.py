"""The second pass: what is weighed of each sentence on the short list."""

import re
from collections.abc import Container
from functools import cached_property

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, gather, row_ids, softmax, top_k

from .asking import Asked
from .matching import Matcher, Word, Wording
from .shortlist import FirstPass

# A sentence's surroundings are so many sentences on each side.
_AROUND = 5
_DISTANCES = np.abs(np.arange(-_AROUND, _AROUND + 1, dtype=np.float32))
# A match counts 1/e at so many tokens from it.
_REACH = 6
# So many of the first documents give feedback.
_FEEDBACK = 6
# A document counts as having between so many words.
_SHORT, _LONG = 30, 600
# A sentence of more tokens has many words by chance.
_RUNAWAY = 45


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
        idf = self._idf(np.array([np.count_nonzero(w.strengths == 1) for w in self._words]))
        self._whole_idf, self._shares = idf.sum(), idf / idf.sum()
        self.matches = np.stack([word.at(self.positions) for word in self._words])
        self._held = self._most(self.matches)
        self._names = np.array([word.is_name for word in self._words])
        self._places = np.arange(len(self._owners)) - self.bounds[self._owners]
        self._lemma_counts = matcher.lemma_counts

    @cached_property
    def features(self) -> dict[str, Vector]:
        """What `weights.toml` weighs under `[ranking]`."""
        groups = self._of_words, self._of_order, self._of_context, self._of_answer, self._of_source
        return {name: values for group in groups for name, values in group().items()}

    def _of_words(self) -> dict[str, Vector]:
        """Which of the query's words the sentence has, or has something like."""
        index, shares, soft, wording = self._index, self._shares, self._soft, self._wording
        # Words that the likeliest sentences all have do not tell them apart.
        telling = shares * (1 - self._held @ softmax(6 * shares @ (soft + self._faded(0.8))))
        little = [
            row
            for row, place, lemma in zip(wording.rows, wording.places, wording.lemmas)
            if place < 0 <= row and lemma not in self._asked.lemmas["interrogatives"]
        ]
        rows = np.array(little, int)
        small = self._idf(self._lemma_counts[rows]) @ self._most(rows[:, None] == self._lemmas)
        types = np.unique(self._types[self.matches.any(axis=0)])
        forms = np.array([index.forms[type].lower() for type in types.tolist()], object)
        typed = np.stack(
            [np.isin(self._types, types[forms == w.text.lower()]) for w in self._words]
        )
        return {
            # A mean of logarithms is a soft AND.
            "all_words": np.log(0.25 + np.maximum(soft, 0.8 * self._so_far)).mean(axis=0),
            "all_rare_words": shares @ np.log(0.15 + np.maximum(soft, 0.8 * self._faded(0.85))),
            "telling_cosines": telling @ np.maximum(self._most(self._cosines), self._held),
            "telling_words": telling @ self._so_far,
            "same_forms": self._most(typed).mean(axis=0),
            "repeats": np.log(self._total(self.matches).clip(1)).mean(axis=0),
            "names": (shares * self._names) @ self._held,
            "stop_words": small / self._whole_idf,
            "centre": self._centres @ self._centre,
            "runaway": np.log((np.diff(self.bounds) / _RUNAWAY).clip(1)),
        }

    def _of_order(self) -> dict[str, Vector]:
        """Whether they stand early, and in the query's order."""
        rows, places = self._wording.rows, self._wording.places
        typed = np.where(places[:, None] < 0, rows[:, None] == self._lemmas, self.matches[places])
        pairs = self._most(typed[:-1] * self._shifted(typed[1:], -1)) / len(self._words)
        full = (places[:-1] >= 0) & (places[1:] >= 0)
        return {
            "pairs": pairs[full].sum(axis=0),
            "stop_word_pairs": pairs[~full].sum(axis=0),
            "early": self._most((self.matches >= 0.7) * np.exp(-self._places / 8)).mean(axis=0),
        }

    def _of_context(self) -> dict[str, Vector]:
        """What the sentences around it add, as where a pronoun stands for a word."""
        shares, around, lacking = self._shares, self._around, 1 - self._held
        earlier, before = around[:, :, :_AROUND], around[:, :, _AROUND - 1]
        nouns = shares * [self._part(word) in ("NOUN", "PROPN") for word in self._words]
        pronoun = self._most(self._among(self._asked.lemmas["pronouns"]) & (self._places < 8))
        opens = self._most(self._tagged("PRON") & (self._places < 3))
        lemmas, conjunctions = self._wording.lemmas, self._asked.lemmas["conjunctions"]
        cut = next((i for i in range(2, len(lemmas)) if lemmas[i] in conjunctions), len(lemmas))
        clause = shares * ~np.isin(np.arange(len(shares)), self._wording.places[:cut])
        return {
            "exact_around": shares @ ((around == 1) * 0.85**_DISTANCES).max(axis=2),
            "first_here": shares @ (self._held * (1 - earlier.max(axis=2))),
            "nouns_before": nouns @ (self._so_far - self._held),
            "pronoun": nouns @ (earlier[:, :, -3:].max(axis=2) * lacking) * pronoun,
            "opening_pronoun": shares @ (before * lacking) * opens,
            "after": shares @ (around[:, :, _AROUND + 1] * lacking),
            "clause_here": clause @ self._soft,
            "clause_before": clause @ before,
        }

    def _of_answer(self) -> dict[str, Vector]:
        """Whether it has something new to say, of the kind that is asked for."""
        kind, new, words = self._asked.kind, self.matches.max(axis=0) < 1, self._shares @ self._soft
        numbers, proper = self._tagged("NUM") & new, self._tagged("PROPN") & new
        wanted = (self.cues | self._named(self._asked.entities)) & new
        places, idf = self._terms[1], np.zeros(len(new))
        idf[self._uses[1]] = self._term_idf[places]
        open_ended, has = kind in ("thing", "naming", "name"), self._most(wanted)
        return {
            "name": has * (kind == "name"),
            "date": has * (kind == "date"),
            "feeling": has * (kind == "feeling"),
            "cue": self._most(wanted * self.density) * (kind in ("reason", "definition", "naming")),
            "number": self._most(numbers) * (kind == "number"),
            "number_with_unit": self._most(numbers * self.before_unit) * (kind == "number"),
            "proper_noun": self._most(proper) * (kind == "name"),
            "proper_noun_near": self._most(proper * self.density) * open_ended,
            # A fact stands with its question's words, and a cause or a sequel often beside them.
            "words_for_value": words * (kind in ("date", "number")),
            "words_for_reason": words * (kind == "reason"),
            "words_for_sequel": words * (kind in ("sequel", "feeling")),
            "new_terms": np.log1p(self._total(idf * new).clip(0)),
            "new_verbs": np.log1p(self._total(self._tagged("VERB") & new)),
            "new_adjectives": np.log1p(self._total(self._tagged("ADJ") & new)),
        }

    def _of_source(self) -> dict[str, Vector]:
        """How well its document fits. A long one counts as a part of it would."""
        index, first, shares, rows = self._index, self._first, self._shares, self._rows
        counts, lengths = first.counts[:, rows], index.words[rows].clip(_SHORT, None)
        counts = np.maximum(counts.clip(max=1), counts * (_LONG / lengths).clip(max=1))
        opening = index.sentences_at(index.document_bounds[rows])
        title = shares @ np.stack([postings.at(opening) for postings in first.postings])
        feedback, topical = self._feedback(), not self._asked.kind
        return {
            "document_words": shares @ np.log1p(counts),
            "document_names": (shares * self._names) @ counts.clip(max=1),
            "document_phrases": first.phrases(rows),
            "document_length": np.log(lengths.clip(max=_LONG) / _LONG),
            "document_centre": self._document_centres @ self._centre,
            "feedback": feedback * np.log(len(self._words)),
            "topic_feedback": feedback * topical,
            "topic_opening": title * topical,
        }

    def evidence(self, sentence: int, unused: Mask) -> dict[str, float]:
        """What says whether a sentence is about the query at all: the table `[found]`.

        Words count by their rarity in general language, which is the same for every corpus.
        """
        place = self.sentences.tolist().index(sentence)
        rarities = (np.array([word.rarity for word in self._words]) - 4).clip(1)
        shares, around = rarities / rarities.sum(), self._around[:, place]
        document = self._first.counts[:, self._rows[place]].clip(max=1)
        near = np.maximum(self._soft[:, place], self._faded(0.85)[:, place])
        return {
            "bias": 1.0,
            "near": shares @ near,
            "exact": shares @ (around == 1).any(axis=1),
            "rarity": np.log1p(rarities @ near),
            "size": np.log(len(self._words)),
            "unused": shares @ unused,
            "lacking_name": (self._names * (1 - np.maximum(document, near))).max(),
            "lacking_rarest": 1 - near[rarities.argmax()],
            "pairs": (self.features["pairs"] + self.features["stop_word_pairs"])[place],
            "document_centre": self.features["document_centre"][place],
        }

    def lacks_name(self, sentence: int) -> bool:
        """Whether a name that was typed with a capital is nowhere in the sentence's document."""
        place = self.sentences.tolist().index(sentence)
        typed = self._names & [not word.text.islower() for word in self._words]
        held = np.maximum(self._first.counts[:, self._rows[place]], self._soft[:, place])
        return bool((held[typed] < 0.4).any())

    @property
    def literal(self) -> Vector:
        """How many of the query's own words each sentence has."""
        return (self._held**4).sum(axis=0)

    @cached_property
    def cues(self) -> Mask:
        """The tokens that come with the kind of answer that is asked for."""
        return self._among(set(filter(re.compile(self._asked.cues).fullmatch, self._spelt)))

    @cached_property
    def before_unit(self) -> Vector:
        """How surely each token is followed by what the question counts."""
        units = self.cues.astype(np.float32) if self._asked.cues else self.matches[0]
        return np.maximum.reduce([self._shifted(units, -step) for step in (1, 2, 3)])

    def tokens_of(self, sentence: int) -> slice:
        """Where one of the sentences lies among the tokens."""
        place = self.sentences.tolist().index(sentence)
        return slice(self.bounds[place], self.bounds[place + 1])

    @cached_property
    def _soft(self) -> Matrix:
        """Each word's match with each sentence, or its likeness in spelling or in meaning."""
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        lemmas = [word.lemma for word in self._words]
        alike = process.cdist(lemmas, self._spelt, scorer=Indel.normalized_similarity)
        spelt = 2.5 * (alike[:, self._spellings] - 0.6)
        return np.maximum(self._held, self._most(np.maximum(spelt, self._cosines - 0.15)))

    def _faded(self, rate: float) -> Matrix:
        """Each word's best match around each sentence, fading at this rate for each step."""
        return (self._around * rate**_DISTANCES).max(axis=2)

    @cached_property
    def _so_far(self) -> Matrix:
        """As `_faded`, of the sentence itself and those before it."""
        return (self._around * 0.8**_DISTANCES)[:, :, : _AROUND + 1].max(axis=2)

    @cached_property
    def density(self) -> Vector:
        """For each token, the share of the query that stands near it."""
        along = (np.arange(len(self._owners)) + 1000.0 * self._owners) / _REACH
        logs = np.log(self.matches + 1e-9)
        left = np.maximum.accumulate(logs + along, axis=1) - along
        right = np.maximum.accumulate((logs - along)[:, ::-1], axis=1)[:, ::-1] + along
        return self._shares @ np.exp(np.maximum(left, right))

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
    def _term_idf(self) -> Vector:
        return self._portraits.idf(self._terms[0])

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
        weights[self._owners[self._uses[1]], places] = self._term_idf[places]
        return self._portraits.centred(weights @ vectors)

    @cached_property
    def _document_centres(self) -> Matrix:
        if not self._portraits.documents:
            return np.zeros_like(self._centres)
        return self._portraits.centres[self._rows].astype(np.float32)

    def _feedback(self) -> Vector:
        """Pseudo-relevance feedback: how like the other first documents each one's is."""
        if not self._portraits.documents:
            return np.zeros(len(self._rows))
        rows, places = np.unique(self._rows, return_inverse=True)
        trust, first = np.zeros(len(rows)), top_k(self._first.bm25[rows], _FEEDBACK)
        trust[first] = 1 / (2 + np.arange(len(first)))
        portraits = self._portraits.stored.take(rows)
        owners = row_ids(portraits.bounds)
        own = trust[owners] * portraits.weights
        others = np.bincount(portraits.terms, own)[portraits.terms] - own
        return np.bincount(owners, others * portraits.weights, len(rows)).astype(float)[places]

    def _idf(self, counts: Vector) -> Vector:
        return np.log1p(len(self._index.sentence_bounds) / (counts + 1))

    def _most(self, values: Matrix | Mask) -> Matrix:
        """Of a value for each token, the highest in each sentence."""
        return np.maximum.reduceat(values, self.bounds[:-1], axis=-1).astype(np.float32)

    def _total(self, values: Matrix | Mask) -> Matrix:
        return np.add.reduceat(values, self.bounds[:-1], axis=-1, dtype=np.float32)

    def _shifted(self, values: Matrix, step: int) -> Matrix:
        """Each token's value moved so many tokens on, within its sentence."""
        return np.roll(values, step, axis=-1) * (np.roll(self._owners, step) == self._owners)

    def _among(self, lemmas: Container[str]) -> Mask:
        return np.array([lemma in lemmas for lemma in self._spelt])[self._spellings]

    def _tagged(self, part: str) -> Mask:
        return self._index.type_parts[self._types] == [*self._index.parts, part].index(part)

    def _named(self, types: Container[str]) -> Mask:
        """The tokens that open a name of these types."""
        index, (uses, tokens), found = self._index, self._uses, np.zeros(len(self._types), bool)
        fits = np.array([kind in types for kind in index.kinds], bool)
        found[tokens] = fits[index.term_kinds[uses]]
        return found

    def _part(self, word: Word) -> str:
        """The part of speech that the corpus gives a word."""
        index = self._index
        parts = index.type_parts[index.types[word.starts[word.strengths == 1][:50]]]
        return index.parts[np.bincount(parts).argmax()] if len(parts) else ""
