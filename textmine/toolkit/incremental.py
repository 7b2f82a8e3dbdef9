"""Carrying rows over from a table to the one that grew from it.

`was` has, for each row of the new table, its row in the old one, or -1.
"""

from typing import Any

import numpy as np

from textmine.toolkit.arrays import Ints, bounds_of


def by_count(counts: Ints, old: int) -> tuple[Ints, Ints, Ints]:
    """Sort the `old` rows and those after them: the order, each one's new row, and `was`.

    Those with no count are left out.
    """
    order = np.argsort(-counts, kind="stable")[: np.count_nonzero(counts)].astype(np.int32)
    return order, renumbering(order, len(counts)), np.where(order < old, order, np.int32(-1))


def renumbering(was: Ints, old: int | None = None) -> Ints:
    """For each old row, its new one. Of so many `old` rows, those that have gone get -1."""
    rows = np.flatnonzero(was >= 0)
    now = np.full(len(rows) if old is None else old, -1, np.int32)
    now[was[rows]] = rows
    return now


def carried(values: Any, was: Ints) -> Any:
    """The values in their new rows. They may cover only the first old rows; the rest are zero."""
    if not len(values):
        return np.zeros((len(was), *values.shape[1:]), values.dtype)
    moved = values.take(was, axis=0, mode="clip")
    moved[(was < 0) | (was >= len(values))] = 0
    return moved


class Splice:
    """Takes some of the ragged rows of a table that is followed by another, a run at a time.

    `old` and `new` are the two tables' bounds, and `bounds` those of the result.
    """

    def __init__(self, rows: Ints, old: Ints, new: Ints | None = None) -> None:
        every = old if new is None else np.r_[old, new[1:] + np.int64(old[-1])]
        self._rows, self._old = rows, old
        self.bounds = bounds_of(np.diff(every)[rows])
        opens = np.flatnonzero((np.diff(rows, prepend=-2) != 1) | (rows == len(old) - 1))
        closes = np.r_[opens[1:], len(rows)][: len(opens)] - 1
        self.starts, self.stops = every[rows[opens]], every[rows[closes] + 1]

    def of(self, old: Any, new: Any = None) -> Any:
        """The items of those rows."""
        runs, size = zip(self.starts.tolist(), self.stops.tolist()), len(old)
        pieces = [old[a:b] if b <= size else new[a - size : b - size] for a, b in runs]
        return np.concatenate([old[:0], *pieces])

    def gone(self, old: Any) -> Any:
        """The items of the first table's other rows."""
        left = np.ones(len(self._old) - 1, bool)
        left[self._rows[self._rows < len(left)]] = False
        return Splice(np.flatnonzero(left), self._old).of(old)
