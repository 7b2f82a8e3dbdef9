"""Documents as counts of strings, which can be made in parts and joined."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from textmine.toolkit.arrays import Ints, bounds_of, encode, gather, row_ids
from textmine.toolkit.strings import Strings


@dataclass(frozen=True)
class Bags:
    """Of so many documents, `rows[i]` has `names[codes[i]]` so many times. The rows never fall."""

    names: Strings | Sequence[str]
    rows: Ints
    codes: Ints
    counts: Ints
    size: int

    @classmethod
    def of(cls, names: Sequence[str], rows: Ints, codes: Ints, size: int) -> "Bags":
        """From each occurrence's row and code."""
        cells, counts = np.unique(rows.astype(np.int64) << 32 | codes, return_counts=True)
        parts = (x.astype(np.int32) for x in (cells >> 32, cells & 0xFFFFFFFF, counts))
        return cls(names, *parts, size)  # type: ignore[call-arg,arg-type]

    @classmethod
    def joined(cls, parts: Sequence["Bags"]) -> "Bags":
        """One part's documents after another's. The first part's names keep their codes."""
        if len(parts := [part for part in parts if part.size] or parts[:1]) == 1:
            return parts[0]
        names, codes = encode(chain.from_iterable(part.names for part in parts))
        firsts = bounds_of([part.size for part in parts]).tolist()
        starts = bounds_of([len(part.names) for part in parts])
        return cls(
            names,
            np.concatenate([part.rows + first for part, first in zip(parts, firsts)]),
            np.concatenate([codes[start:][part.codes] for part, start in zip(parts, starts)]),
            np.concatenate([part.counts for part in parts]),
            firsts[-1],
        )

    def take(self, rows: Ints) -> "Bags":
        starts = np.searchsorted(self.rows, np.c_[rows, rows + 1].astype(np.int32).ravel())
        bounds, places = gather(starts, 2 * np.arange(len(rows)))
        return Bags(self.names, row_ids(bounds), self.codes[places], self.counts[places], len(rows))

    @property
    def totals(self) -> Ints:
        """How often each name occurs."""
        return np.bincount(self.codes, self.counts, len(self.names)).astype(np.int64)
