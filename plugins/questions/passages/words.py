"""A query's word with its matches: token by token, and as postings of sentences and documents."""

from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Vector
from textmine.toolkit.lemma_vectors import VERB

from .tables import Tables, distinct, firsts

# So many of a word's own uses tell its part of speech.
_TAGGED = 50


@dataclass(frozen=True)
class Postings:
    """The `sentences` that a word matches, with its strongest match in each, and the documents'
    `rows`, with its `counts` there and their `saturated` values. All are in order.

    `in_sentences` and `in_documents` say how many have it, where a weak match is part of one.
    """

    sentences: Ints
    strengths: Vector
    rows: Ints
    counts: Vector
    saturated: Vector
    in_sentences: float
    in_documents: float


@dataclass(frozen=True, eq=False)
class Word:
    """Match i is the tokens from `starts[i]` to `stops[i]`. They are in order.

    Its strength is 1 for the word itself, in any inflection or by an alias, and less for another.
    `row` is its lemma's in the index, or -1. `rarity` is its surprisal in general language.
    """

    text: str
    lemma: str
    row: int
    is_name: bool
    vector: Vector
    rarity: float
    starts: Ints
    stops: Ints
    strengths: Vector
    tables: Tables = field(repr=False)

    @cached_property
    def postings(self) -> Postings:
        sentences = self.tables.index.sentences_at(self.starts)
        first, rows = firsts(sentences), self.tables.rows[sentences]
        strengths, opening = np.maximum.reduceat(self.strengths, first), firsts(rows)
        rows, counts = rows[opening], np.add.reduceat(self.strengths**2, opening)
        return Postings(
            sentences[first],
            strengths,
            rows,
            counts,
            counts / (counts + self.tables.half_counts[rows]),
            float(strengths @ strengths),
            float(np.minimum(counts, 1).sum()),
        )

    @cached_property
    def sentences(self) -> Ints:
        """Those that have the word itself."""
        return self.postings.sentences[self.postings.strengths == 1]

    @cached_property
    def uses(self) -> int:
        """How often the word itself stands."""
        return int(np.count_nonzero(self.strengths == 1))

    @cached_property
    def part(self) -> str:
        """The part of speech that the corpus gives it."""
        return self._usual_part(self._sample[:_TAGGED])

    @cached_property
    def is_verb(self) -> bool:
        """Whether it is one as it was typed: "designed" is, though "design" seldom is."""
        typed = self._sample[self.tables.forms[self._sample] == hash(self.text.lower())]
        if part := self._usual_part(typed) or self.part:
            return part == "VERB"
        base = self.tables.portraits.space.base
        parts = 0 if (row := base.find(self.lemma)) is None else base.parts[row]
        return bool(parts == VERB or (parts & VERB and self.lemma != self.text.rstrip("s")))

    @cached_property
    def _sample(self) -> Ints:
        return self.tables.index.types[self.starts[self.strengths == 1][: 4 * _TAGGED]]

    def _usual_part(self, types: Ints) -> str:
        index = self.tables.index
        return index.parts[np.bincount(index.type_parts[types]).argmax()] if len(types) else ""

    def is_in(self, documents: Mask) -> bool:
        """Whether these documents have the word itself, and not only others like it."""
        return bool(documents[self._own_rows].any())

    @cached_property
    def _own_rows(self) -> Ints:
        index = self.tables.index
        own = (self.strengths == 1) | (index.type_lemmas[index.types[self.starts]] == self.row)
        return distinct(index.documents_at(self.starts[own]))

    def with_mentions(self, starts: Ints, stops: Ints) -> "Word":
        """These runs of tokens match in full, in place of whatever starts inside them."""
        if not len(starts):
            return self
        last = starts.searchsorted(self.starts, "right") - 1
        kept = (last < 0) | (stops[last] <= self.starts)
        order = (starts := np.concatenate([starts, self.starts[kept]])).argsort(kind="stable")
        strengths = np.concatenate([np.ones(len(stops), np.float32), self.strengths[kept]])
        stops = np.concatenate([stops, self.stops[kept]])
        return replace(self, starts=starts[order], stops=stops[order], strengths=strengths[order])
