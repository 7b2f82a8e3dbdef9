"""What a short text and its translation share beside terms: figures, signs and small words."""

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts import Index
from textmine.artifacts.crossing import Crossing
from textmine.toolkit.arrays import Ints, Vector, gather, row_ids
from textmine.toolkit.spelling import fold

# A lemma with so many uses tells no document from the others.
_COMMON = 200
# A text of up to so many tokens is short.
SHORT = 150


def lemmas_of(built: Snapshot, lang: str, row: int) -> list[str]:
    """A document's tokens, if it is short."""
    index = built.index(lang)
    types = index.types[slice(*index.document_bounds[row : row + 2])]
    return (
        [index.lemmas[n] for n in index.type_lemmas[types].tolist()] if len(types) <= SHORT else []
    )


class Literal:
    """A text's tokens as lemmas of an index: themselves, or their dictionary translations."""

    def __init__(self, lemmas: list[str], crossing: Crossing, index: Index) -> None:
        self._index = index
        self._counts = np.bincount(index.type_lemmas, index.type_counts, len(index.lemmas))
        ways = ([lemma, *(each.text for each in crossing.listed(lemma))] for lemma in lemmas)
        found = ([index.lemma(fold(text)) for text in texts] for texts in ways)
        self._rows = [np.array([row for row in rows if row is not None], int) for rows in found]

    def _idf(self, counts: Ints) -> Vector:
        return np.log1p(len(self._index) / counts.clip(1))

    def holders(self) -> Ints:
        """The documents that have one of its rare lemmas."""
        index, rows = self._index, np.concatenate([np.zeros(0, int), *self._rows])
        types = np.flatnonzero(np.isin(index.type_lemmas, rows[self._counts[rows] < _COMMON]))
        return np.unique(index.documents_at(index.positions(types)))

    def scores(self, documents: Ints) -> Vector:
        """The IDF-weighted Dice coefficient with each document, less for another length."""
        index, size = self._index, len(documents)
        known = [rows for rows in self._rows if len(rows)]
        weights = self._idf(np.array([self._counts[rows].sum() for rows in known]))
        own = weights.sum() * len(self._rows) / max(len(known), 1)
        lengths = np.diff(index.document_bounds)[documents]
        near = np.flatnonzero(lengths <= 4 * len(self._rows) + 4)
        bounds, positions = gather(index.document_bounds, documents[near])
        lemmas, owners = index.type_lemmas[index.types[positions]], near[row_ids(bounds)]
        shared, seen = np.zeros(size), dict[bytes, int]()
        for rows, weight in zip(known, weights):
            times = seen[rows.tobytes()] = seen.get(rows.tobytes(), 0) + 1
            shared += weight * (np.bincount(owners[np.isin(lemmas, rows)], minlength=size) >= times)
        theirs = np.bincount(owners, self._idf(self._counts[lemmas]), size)
        ratios = (lengths + 2) / (len(self._rows) + 2)
        return (2 * shared / (own + theirs).clip(1e-9)).clip(0, 1) * np.minimum(ratios, 1 / ratios)
