"""The lemmas that may stand for a word: those with its stem, and its neighbours in the space."""

from functools import cached_property

import numpy as np

from textmine.artifacts.space import Term
from textmine.toolkit.arrays import Ints, Matrix, top_k
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .tables import Tables

# What a word with the same stem counts for, where the word itself counts 1.
_STEM = 0.8
_SHORTEST_STEM, _MOST_STEMMED = 4, 300
# So many neighbours are sought among the corpus's commonest terms, down to this cosine.
_NEIGHBOURS, _POOL, _CLOSE = 8, 20_000, 0.42
# So many principal directions of a sample pick so many candidates, which hold 99% of those.
_DIRECTIONS, _SAMPLE, _CANDIDATES = 96, 2000, 100


class Kindred:
    """Each method gives rows of the index's lemmas, with what a match of each counts for."""

    def __init__(self, tables: Tables) -> None:
        self._index, self._space = tables.index, tables.portraits.space

    def neighbours(self, term: Term, loosely: bool) -> dict[int, float]:
        """A name is no other word for anything. `loosely` takes them however far they are."""
        if not (own := self._space.own):
            return {}
        rows, basis, projected = self._pool
        rows = rows[top_k(term.vector @ basis @ projected, _CANDIDATES)]
        cosines, found = own.vectors[rows] @ term.vector, dict[int, float]()
        best = (-cosines).argsort()[:_NEIGHBOURS]
        for row, cosine in zip(rows[best].tolist(), cosines[best].tolist()):
            if cosine < _CLOSE and not loosely:
                break
            text = own.terms[row]
            if text.islower() and (lemma := self._index.lemma(fold(text))) is not None:
                found[lemma] = min(max(1.5 * (cosine - 0.3), 0.01), _STEM)
        return found

    @cached_property
    def _pool(self) -> tuple[Ints, Matrix, Matrix]:
        """The rows of the common words, a basis, and their vectors in it as columns."""
        own = self._space.own
        assert own
        rows = np.flatnonzero(~np.isin(own.kinds[:_POOL], [*NAMES, "PROPN", "PHRASE"]))
        sample = own.vectors[rows[:: 1 + len(rows) // _SAMPLE]]
        seeds = sample[:: 1 + len(sample) // _DIRECTIONS]
        basis = np.linalg.qr(sample.T @ (sample @ seeds.T))[0]
        return rows, basis, basis.T @ own.vectors[rows].T

    def stemmed(self, lemma: str, term: Term | None) -> dict[int, float]:
        """The lemmas that start as this one does, unless their vectors are far off."""
        keys, base, found = self._index.keys, self._space.base, {}
        stem = lemma[: max(_SHORTEST_STEM, len(lemma) * 3 // 5)]
        for place in keys.starting(stem)[:_MOST_STEMMED] if len(stem) >= _SHORTEST_STEM else ():
            key, shared = keys.keys[place], len(stem)
            if len(key) > 2 * len(lemma) or not key.isalpha():
                continue
            while shared < len(lemma) and key[shared : shared + 1] == lemma[shared]:
                shared += 1
            ending = max(len(key), len(lemma)) - shared
            if ending > shared or (row := self._index.lemma(key)) is None:
                continue
            known = base.find(key) if term else None
            if term and known is not None:
                if base.vectors[known] @ term.vector > 0.2 + 0.2 * ending / shared:
                    found[row] = _STEM
            elif 2 * ending <= shared:
                found[row] = _STEM
        return found
