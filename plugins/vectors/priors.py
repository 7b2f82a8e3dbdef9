"""What the base vectors say of a corpus's terms, and how far the terms' contexts bear it out."""

from collections.abc import Callable, Sequence
from typing import Any

import numpy as np

from textmine.artifacts.space import Vectors
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks, bounds_of, row_ids, unit
from textmine.toolkit.incremental import carried
from textmine.toolkit.terms import NAMES

# How well the base stands for a term that it knows as a name, by its words, or as a common word
# that the corpus uses for a name.
_AS_NAME, _BY_WORDS, _AS_OTHER_WORD = 0.8, 0.65, 0.5
# The cosines with its contexts between which a word goes from saying nothing of a name to all.
_UNRELATED, _RELATED = 0.1, 0.3
# The count at which contexts half overrule a name that the base has.
_HALF_DOUBT = 3


class Priors:
    """`found` has each term's row in the base, or -1. Other terms are known by their words."""

    def __init__(self, base: Vectors, keys: Sequence[str], kinds: Any, found: Ints) -> None:
        self._base, self._found = base, found
        self._names = np.isin(kinds, NAMES)
        self._doubtful = (found >= 0) & np.isin(kinds, ["PERSON", "ORG"])
        self.confidence: Vector = (found >= 0).astype(np.float32)
        for place in np.flatnonzero((found >= 0) & self._names).tolist():
            common = base.terms[found[place]].islower()
            self.confidence[place] = _AS_OTHER_WORD if common else _AS_NAME
            self._doubtful[place] |= common
        self.general: Vector = carried(base.frequency, found)
        self.vectors: Matrix = carried(base.vectors, found)
        self.vectors *= self.confidence[:, None]

        phrases = {p: keys[p].replace("-", " ").split() for p in np.flatnonzero(found < 0).tolist()}
        phrases = {place: words for place, words in phrases.items() if len(words) > 1}
        self._phrases, self._bounds = (
            np.array([*phrases], int),
            bounds_of([*map(len, phrases.values())]),
        )
        rows = (base.find(word) for words in phrases.values() for word in words)
        self._words = np.array([-1 if row is None else row for row in rows], int)
        shares, people = carried(base.frequency, self._words), kinds[self._phrases] == "PERSON"
        # The rarer words say the most, and a given name says nothing of a person.
        self._weights = 3e-4 / (3e-4 + shares) * (self._words >= 0)
        self._weights[self._bounds[:-1][people]] = 0
        self._most = np.where(people, _AS_OTHER_WORD, _BY_WORDS)
        if len(shares):
            self.general[self._phrases] = 0.1 * np.minimum.reduceat(shares, self._bounds[:-1])
        self._compose(np.ones(len(shares)))

    def check(self, use: Callable[[Ints], Matrix], counts: Ints) -> None:
        """Keep of a name's spelling only what agrees with its `use`: the team Парус is no sail."""
        owners = self._phrases[row_ids(self._bounds)]
        named = np.flatnonzero(self._names[owners])
        belief = np.ones(len(owners))
        belief[named] = self._agreement(self._words[named], owners[named], use)
        self._compose(belief)
        rows = np.flatnonzero(self._doubtful)
        doubt = 1 - self._agreement(self._found[rows], rows, use)
        kept = (1 - doubt * counts[rows] / (counts[rows] + _HALF_DOUBT)).astype(np.float32)
        self.confidence[rows] *= kept
        self.vectors[rows] *= kept[:, None]

    def _agreement(self, words: Ints, terms: Ints, use: Callable[[Ints], Matrix]) -> Vector:
        found = np.ones(len(words))
        for part in blocks(len(words)):
            contexts = use(terms[part])
            cosines = np.einsum("ij,ij->i", self._base.vectors[words[part]], contexts)
            scaled = ((cosines - _UNRELATED) / (_RELATED - _UNRELATED)).clip(0, 1)
            found[part] = np.where(contexts.any(axis=1), scaled, 1)
        return found

    def _compose(self, belief: Vector) -> None:
        from scipy.sparse import csr_array

        weights, owners = self._weights * belief, row_ids(self._bounds)
        shape = (len(self._phrases), len(self._base))
        table = csr_array((weights.astype(np.float32), self._words.clip(0), self._bounds), shape)
        known = np.bincount(owners, belief * (self._words >= 0), shape[0]) / np.diff(self._bounds)
        self.confidence[self._phrases] = self._most * known * (table.sum(axis=1) > 0)
        for part in blocks(shape[0]):
            rows = self._phrases[part]
            self.vectors[rows] = (
                unit(table[part] @ self._base.vectors) * self.confidence[rows, None]
            )
