"""Carrying rows over from a table to the one that grew from it.

`was` has, for each row of the new table, its row in the old one, or -1.
"""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, bounds_of

# `Splice.moved` looks up places by the page, and searches only in those where a run ends.
_PAGE = 8
_SEARCHED = np.iinfo(np.int32).min
_BLOCK = 1 << 16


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


def read_anew(origins: Ints, rows: Ints, before: int | None = None) -> Ints:
    """The origins once these rows too count as added, to so many documents or else to as many."""
    before = len(origins) if before is None else before
    anew = origins >= before
    anew[rows] = True
    return np.where(anew, before + anew.cumsum() - 1, origins)


def closed_up(kept: Mask) -> Ints:
    """For each row, its place among the kept ones, or -1."""
    return np.where(kept, kept.cumsum(dtype=np.int32) - 1, np.int32(-1))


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
        self._rows, self._old, self._old_size = rows, old, int(old[-1])
        self._size = int(every[-1])
        self.bounds = bounds_of(np.diff(every)[rows])
        opens = np.flatnonzero((np.diff(rows, prepend=-2) != 1) | (rows == len(old) - 1))
        closes = np.r_[opens[1:], len(rows)][: len(opens)] - 1
        self._starts, self._stops = every[rows[opens]], every[rows[closes] + 1]

    def of(self, old: Any, new: Any = None) -> Any:
        """The items of those rows."""
        return np.concatenate([old[:0], *(block for block, _ in self.blocks(old, new))])

    def renumbered(self, old: Ints, now: Ints, new: Ints) -> Ints:
        """As `of`, with `now[item]` for each item of the first table."""
        items, done = np.empty(self.bounds[-1], now.dtype), 0
        # numpy would first copy all of a run, as wider numbers.
        for block, is_old in self.blocks(old, new):
            items[done : done + len(block)] = now.take(block) if is_old else block
            done += len(block)
        return items

    def blocks(self, old: Any, new: Any) -> Iterator[tuple[Any, bool]]:
        """Those items, a few at a time, and whether they are the first table's."""
        for start, stop in zip(self._starts.tolist(), self._stops.tolist()):
            is_old = stop <= self._old_size
            table, shift = (old, 0) if is_old else (new, self._old_size)
            for at in range(start - shift, stop - shift, _BLOCK):
                yield table[at : min(at + _BLOCK, stop - shift)], is_old

    def moved(self, places: Ints) -> Ints:
        """Where the items at these places of both tables now are. Those that went are negative."""
        edges, shifts, by_page = self._shifts
        found = by_page.take(places >> _PAGE)
        doubtful = np.flatnonzero(found == _SEARCHED)
        found[doubtful] = shifts[edges.searchsorted(places[doubtful], "right")]
        found += places
        return found

    @cached_property
    def _shifts(self) -> tuple[Ints, Ints, Ints]:
        """Where runs start and stop, how far items move between those edges, and by the page."""
        lengths = self._stops - self._starts
        order = np.flatnonzero(lengths)[np.argsort(self._starts[lengths > 0])]
        edges = np.c_[self._starts, self._stops][order].ravel().astype(np.int32)
        shifts = np.full(len(edges) + 1, _SEARCHED + 1, np.int32)
        shifts[1::2] = (bounds_of(lengths)[:-1] - self._starts)[order]
        by_page = shifts[edges.searchsorted(np.arange(0, self._size + 1, 1 << _PAGE), "right")]
        by_page[edges >> _PAGE] = _SEARCHED
        return edges, shifts, by_page

    def gone(self, old: Any) -> Any:
        """The items of the first table's other rows."""
        left = np.ones(len(self._old) - 1, bool)
        left[self._rows[self._rows < len(left)]] = False
        return Splice(np.flatnonzero(left), self._old).of(old)
