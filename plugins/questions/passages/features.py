"""The last pass: what is weighed of the likeliest sentences, token by token."""

from collections.abc import Container
from functools import cached_property

import numpy as np

from textmine.toolkit.arrays import Mask, Matrix, Vector, ranges

from .context import AROUND, Context
from .tables import numbered

# A match counts 1/e at so many tokens from it.
_REACH = 6


class Candidates:
    """Some sentences against a query. Their tokens are laid end to end, parted by `bounds`.

    `matches` has each word's match with each token.
    """

    def __init__(self, context: Context) -> None:
        self._context, self._tables, self._asked = context, context.tables, context.asked
        self._index = index = context.tables.index
        self._words, self.sentences = context.wording.words, context.sentences
        self.bounds, self.positions, self.matches = context.first.matches(self.sentences)
        self._starts = self.bounds[:-1]
        self._owners = np.arange(len(self.sentences)).repeat(self.bounds[1:] - self._starts)
        self._types = index.types[self.positions].astype(np.intp)
        self._lemmas, self._parts = index.type_lemmas[self._types], index.type_parts[self._types]
        self._places = np.arange(len(self._owners)) - self.bounds[self._owners]
        self._best = self.matches.max(axis=0)
        # The uses of the lexicon's terms, the token that opens each, and its place among `terms`.
        edges = (index.sentence_bounds[self.sentences + step] for step in (0, 1))
        firsts, lasts = map(index.term_starts.searchsorted, edges)
        self._uses, shifts = ranges(firsts, lasts), self._starts - self.positions[self._starts]
        self._opening = index.term_starts[self._uses] + shifts.repeat(lasts - firsts)
        terms, self._term_places = numbered(index.term_rows[self._uses])
        space = self._tables.portraits.space
        self._vectors = (space.own or space.base).vectors[terms]
        self._term_idf = self._tables.idf[terms][self._term_places]

    @cached_property
    def features(self) -> dict[str, Vector]:
        """What `weights.toml` weighs under `[ranking]`. Those that do not apply are left out."""
        context = self._context
        found = context.features | context.of_words(self._soft, self._cosines)
        groups = self._of_words, self._of_order, self._of_pronouns, self._of_answer, self._of_topic
        return found | {name: values for group in groups for name, values in group().items()}

    def _of_words(self) -> dict[str, Vector]:
        """How it has the query's words, and which of its stop words."""
        context, wording, tables = self._context, self._context.wording, self._tables
        little = [
            row
            for row, place, lemma in zip(wording.rows, wording.places, wording.lemmas)
            if place < 0 <= row and lemma not in self._asked.lemmas["interrogatives"]
        ]
        rows, matched = np.array(little, int), self._best.nonzero()[0]
        small = context.idf(tables.lemma_counts[rows]) @ self._most(rows[:, None] == self._lemmas)
        forms = np.array([hash(word.text.lower()) for word in self._words])
        words, tokens = (forms[:, None] == tables.forms[self._types[matched]]).nonzero()
        typed = np.zeros(context.held.shape)
        typed[words, self._owners[matched[tokens]]] = 1
        return {
            "same_forms": self._mean(typed),
            "repeats": self._mean(np.log(np.maximum(self._total(self.matches), 1))),
            "stop_words": small / context.whole_idf,
        }

    def _of_order(self) -> dict[str, Vector]:
        """Whether they stand early, and in the query's order."""
        rows, places = self._context.wording.rows, self._context.wording.places
        typed = np.where(places[:, None] < 0, rows[:, None] == self._lemmas, self.matches[places])
        pairs = self._most(typed[:-1] * self._following(typed[1:], 1)) / len(self._words)
        full = (places[:-1] >= 0) & (places[1:] >= 0)
        early = (self.matches >= 0.7) * np.exp(self._places.astype(np.float32) / -8)
        return {
            "pairs": full @ pairs,
            "stop_word_pairs": ~full @ pairs,
            "early": self._mean(self._most(early)),
        }

    def _of_pronouns(self) -> dict[str, Vector]:
        """Whether one may stand for a word of the sentences before."""
        context, around, lacking = self._context, self._context.around, 1 - self._context.held
        pronouns = self._tables.fitting(self._asked.pronouns)[self._lemmas]
        pronoun = self._most(pronouns & (self._places < 8))
        opens = self._most(self._tagged("PRON") & (self._places < 3))
        recent = around[AROUND - 3 : AROUND].max(axis=0)
        return {
            "pronoun": context.nouns @ (recent * lacking) * pronoun,
            "opening_pronoun": context.shares @ (around[AROUND - 1] * lacking) * opens,
        }

    def _of_answer(self) -> dict[str, Vector]:
        """Whether it has something new to say, of the kind that is asked for."""
        kind, new, telling = self._asked.kind, self._best < 1, np.zeros((3, len(self._best)), "f")
        telling[0, self._opening] = self._term_idf
        telling[1], telling[2] = self._tagged("VERB"), self._tagged("ADJ")
        logs = np.log1p(np.maximum(self._total(telling * new), 0))
        found = dict(zip(("new_terms", "new_verbs", "new_adjectives"), logs))
        if kind in ("name", "date", "feeling"):
            found[kind] = self._most((self._cues | self._named(self._asked.entities)) & new)
        if kind in ("reason", "definition", "naming"):
            found["cue"] = self._most((self._cues & new) * self.density)
        if kind == "number":
            found["number"] = self._most(numbers := self._tagged("NUM") & new)
            found["number_with_unit"] = self._most(numbers * self.before_unit)
        if kind in ("thing", "naming", "name"):
            proper = self._tagged("PROPN") & new
            found["proper_noun_near"] = self._most(proper * self.density)
            found |= {"proper_noun": self._most(proper)} if kind == "name" else {}
        return found

    def _of_topic(self) -> dict[str, Vector]:
        """How near it lies to the query among the word vectors."""
        weights = np.zeros((len(self.sentences), len(self._vectors)), np.float32)
        weights[self._owners[self._opening], self._term_places] = self._term_idf
        centres = self._tables.portraits.centred(weights @ self._vectors)
        return {"centre": centres @ self._context.centre}

    def evidence(self, sentence: int, unused: Mask) -> dict[str, float]:
        """What says whether a sentence is about the query at all: the table `[found]`.

        Words count by their rarity in general language, which is the same for every corpus.
        """
        context, place = self._context, self._place(sentence)
        rarities = (np.array([word.rarity for word in self._words]) - 4).clip(1)
        shares, document = rarities / rarities.sum(), context.counts[:, place].clip(max=1)
        near = np.maximum(self._soft[:, place], context.faded[:, place])
        return {
            "bias": 1.0,
            "near": shares @ near,
            "exact": shares @ (context.around[:, :, place] == 1).any(axis=0),
            "rarity": np.log1p(rarities @ near),
            "size": np.log(len(self._words)),
            "unused": shares @ unused,
            "lacking_name": (context.names * (1 - np.maximum(document, near))).max(),
            "lacking_rarest": 1 - near[rarities.argmax()],
            "pairs": (self.features["pairs"] + self.features["stop_word_pairs"])[place],
            "document_centre": self.features["document_centre"][place],
        }

    def lacks_name(self, sentence: int) -> bool:
        """Whether a name that was typed with a capital is nowhere in the sentence's document."""
        context, place = self._context, self._place(sentence)
        typed = context.names & [not word.text.islower() for word in self._words]
        held = np.maximum(context.counts[:, place], self._soft[:, place])
        return bool((held[typed] < 0.4).any())

    @cached_property
    def before_unit(self) -> Vector:
        """How surely each token is followed by what the question counts."""
        units = self._cues.astype(np.float32) if self._asked.cues else self.matches[0]
        return np.maximum.reduce([self._following(units, step) for step in (1, 2, 3)])

    @cached_property
    def density(self) -> Vector:
        """For each token, the share of the query that stands near it."""
        along = (np.arange(len(self._owners)) + 1000.0 * self._owners) / _REACH
        logs = np.log(self.matches + 1e-9)
        left = np.maximum.accumulate(logs + along, axis=1) - along
        right = np.maximum.accumulate((logs - along)[:, ::-1], axis=1)[:, ::-1] + along
        return self._context.shares @ np.exp(np.maximum(left, right).astype(np.float32))

    def tokens_of(self, sentence: int) -> slice:
        """Where one of the sentences lies among the tokens."""
        place = self._place(sentence)
        return slice(self.bounds[place], self.bounds[place + 1])

    def so_far(self, sentence: int) -> Vector:
        """Each word's best match in a sentence or, for less, in those just before it."""
        return self._context.so_far[:, self._place(sentence)]

    def _place(self, sentence: int) -> int:
        return self.sentences.tolist().index(sentence)

    @cached_property
    def _cues(self) -> Mask:
        """The tokens that come with the kind of answer that is asked for."""
        return self._tables.fitting(self._asked.cues)[self._lemmas]

    @cached_property
    def _nearest(self) -> Matrix:
        """Each word's highest cosine with a term of each sentence."""
        found = np.zeros_like(self.matches)
        found[:, self._opening] = (self._vectors @ self._context.vectors.T)[self._term_places].T
        return self._most(found)

    @property
    def _cosines(self) -> Matrix:
        return np.maximum(self._nearest, self._context.held)

    @cached_property
    def _soft(self) -> Matrix:
        """Each word's match with each sentence, or its likeness in spelling or in meaning."""
        from rapidfuzz import process
        from rapidfuzz.distance import Indel

        rows, places = numbered(self._lemmas)
        lemmas, spelt = [word.lemma for word in self._words], self._tables.spellings[rows].tolist()
        alike = process.cdist(lemmas, spelt, scorer=Indel.normalized_similarity)
        alike = 2.5 * (self._most(alike.take(places, axis=1)) - 0.6)
        return np.maximum(self._context.held, np.maximum(alike, self._nearest - 0.15))

    def _most(self, values: Matrix | Mask) -> Matrix:
        """Of a value for each token, the highest in each sentence."""
        return np.maximum.reduceat(values, self._starts, axis=-1).astype(np.float32, copy=False)

    def _total(self, values: Matrix) -> Matrix:
        return np.add.reduceat(values, self._starts, axis=-1)

    def _mean(self, values: Matrix) -> Vector:
        return values.sum(axis=0) / len(self._words)

    def _following(self, values: Matrix, step: int) -> Matrix:
        """For each token, the value of the one so many tokens later in its sentence."""
        found = np.zeros_like(values)
        found[..., :-step] = values[..., step:] * (self._places[step:] >= step)
        return found

    def _tagged(self, part: str) -> Mask:
        return self._parts == [*self._index.parts, part].index(part)

    def _named(self, types: Container[str]) -> Mask:
        """The tokens that open a name of these types."""
        index, found = self._index, np.zeros(len(self._types), bool)
        fits = np.array([kind in types for kind in index.kinds], bool)
        found[self._opening] = fits[index.term_kinds[self._uses]]
        return found
