"""Portraits' significant terms, as ragged rows."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Vector, bounds_of, gather, row_ids

# So many of a portrait's terms have neighbours.
LEADING = 30


@dataclass(frozen=True)
class Rows:
    """The significant terms of some portraits: in each row the weightiest first, at length 1."""

    bounds: Ints
    terms: Ints
    weights: Vector

    @classmethod
    def of(
        cls, rows: Ints, terms: Ints, weights: Vector, size: int, order: Ints | None = None
    ) -> "Rows":
        """So many portraits, from each term's row and weight."""
        order = cls.order(rows, weights) if order is None else order
        lengths = np.sqrt(np.bincount(rows, weights**2, size))
        return cls(
            bounds_of(np.bincount(rows, minlength=size)),
            terms[order].astype(np.int32),
            (weights / lengths[rows])[order].astype(np.float32),
        )

    @staticmethod
    def order(rows: Ints, weights: Vector) -> Ints:
        """By row, and then by falling weight. Complex numbers sort so, far quicker than lexsort."""
        return np.argsort(rows - 1j * weights, kind="stable")

    @classmethod
    def one(cls, terms: Ints, weights: Vector) -> "Rows":
        """A single portrait."""
        return cls.of(np.zeros(len(terms), np.int32), terms, weights, 1)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def take(self, rows: Sequence[int] | Ints) -> "Rows":
        """The portraits in these rows."""
        bounds, places = gather(self.bounds, np.asarray(rows, np.int64))
        return Rows(bounds, self.terms[places], self.weights[places])

    @property
    def leading(self) -> Mask:
        """Which terms are weighty enough in their row to have neighbours."""
        return np.arange(len(self.terms)) - self.bounds[row_ids(self.bounds)] < LEADING
