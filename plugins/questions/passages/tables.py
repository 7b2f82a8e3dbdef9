"""What every query reads of a language's index, worked out once and as late as can be."""

import re
from collections.abc import Callable
from functools import cached_property, lru_cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from textmine.api import Snapshot
from textmine.artifacts.mentions import Search
from textmine.toolkit.arrays import Ints, Vector, bounds_of, gather, row_ids

_K1, _B = 1.5, 0.75


class Lazy:
    """An array whose items are made, some rows at a time, when they are first read."""

    def __init__(self, size: int, dtype: DTypeLike, make: Callable[[Ints], Any]) -> None:
        self._items, self._made, self._make = np.empty(size, dtype), np.zeros(size, bool), make

    def __getitem__(self, rows: Ints) -> Any:
        if not (made := self._made[rows]).all():
            new = distinct(np.sort(rows[~made]))
            self._items[new] = self._make(new)
            self._made[new] = True
        return self._items[rows]


class Tables:
    """Document i has the sentences from `first_sentences[i]` on, and `rows` is their inverse.

    `spellings` has each lemma in lower case, and `forms` a hash of each type's form in lower case.
    """

    def __init__(self, built: Snapshot, lang: str) -> None:
        self.index = index = built.index(lang)
        self.language, self.portraits = built.corpus(lang, []).language, built.portraits(lang)
        self.search = Search(index, self.language, self.portraits.space)
        self.first_sentences: Ints = index.sentence_bounds.searchsorted(index.document_bounds)
        self.rows = row_ids(self.first_sentences)
        lemmas, forms = index.lemmas, index.forms
        self.spellings = Lazy(
            len(lemmas), object, lambda rows: [lemmas[row].lower() for row in rows.tolist()]
        )
        self.forms = Lazy(
            len(forms), np.int64, lambda types: [hash(forms[t].lower()) for t in types.tolist()]
        )
        self.idf = Lazy(self.portraits.own_size, float, self.portraits.idf)
        self.fitting = lru_cache(None)(self._fitting)

    @classmethod
    def of(cls, built: Snapshot, lang: str) -> "Tables":
        return built.keep((cls, lang), lambda: cls(built, lang))

    @cached_property
    def lemma_counts(self) -> Vector:
        counts = np.bincount(self.index.type_lemmas, self.index.type_counts, len(self.index.lemmas))
        return counts.astype(float, copy=False)

    @cached_property
    def half_counts(self) -> Vector:
        """For each document, the count of a word at which its BM25 is half of the most."""
        words = self.index.words
        return (_K1 * (1 - _B + _B * words / max(words.mean(), 1))).astype(np.float32)

    def types_of(self, lemmas: Ints) -> Ints:
        """The types of the lemmas in these rows."""
        bounds, types = self._by_lemma
        return types[gather(bounds, lemmas)[1]]

    @cached_property
    def _by_lemma(self) -> tuple[Ints, Ints]:
        lemmas = self.index.type_lemmas
        pairs = np.sort(lemmas.astype(np.int64) << 32 | np.arange(len(lemmas)))
        return bounds_of(np.bincount(lemmas)), pairs.astype(np.int32)

    def _fitting(self, pattern: str) -> Lazy:
        """Which lemmas a regular expression matches."""
        fits = re.compile(pattern).fullmatch
        return Lazy(
            len(self.index.lemmas), bool, lambda rows: [*map(bool, map(fits, self.spellings[rows]))]
        )


def firsts(rising: Ints) -> Ints:
    """The places where a new number starts."""
    opens = np.ones(len(rising), bool)
    np.not_equal(rising[1:], rising[:-1], out=opens[1:])
    return opens.nonzero()[0]


def distinct(rising: Ints) -> Ints:
    return rising[firsts(rising)]


def numbered(items: Ints) -> tuple[Ints, Ints]:
    """The distinct items in order, and each item's place among them. `np.unique` is far slower."""
    pairs = np.sort(items.astype(np.int64) << 32 | np.arange(len(items)))
    starts, places = firsts(rising := pairs >> 32), np.zeros(len(items), np.intp)
    places[starts[1:]] = 1
    places[pairs & 2**32 - 1] = places.cumsum()
    return rising[starts], places
