"""A copy of the commonest words' rows for each thread.

Cores that share no cache would otherwise spend their time passing those rows to and fro.
"""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from queue import SimpleQueue
from threading import Lock

import numpy as np

from textmine.toolkit.arrays import Matrix, Vector

# More rows than this cost more to merge than they save.
_HOT = 256
# With more threads than this, averaging their steps makes the vectors worse.
_MOST_THREADS = 4
# A word with about this share of the text goes most of the way to its place in one chunk.
_SETTLING = 1e-3


def hot_count(words: int, threads: int) -> int:
    return min(_HOT, words) if 1 < threads <= _MOST_THREADS else 0


class HotRows:
    """Each table has a row for each word of `counts`, and then `hot` more for each thread."""

    def __init__(self, tables: Sequence[Matrix], counts: Vector, hot: int, threads: int) -> None:
        self._tables, self._hot, self._lock = tables, hot, Lock()
        self._free: SimpleQueue[int] = SimpleQueue()
        for thread in range(threads):
            self._free.put(len(counts) + thread * hot)
        # The threads' steps add up for a row that each barely moves. Where each goes all the
        # way, they are averaged, or else the row would overshoot.
        way = counts[:hot, None] / counts.sum() / _SETTLING
        self._gain = (np.expm1(-threads * way) / np.expm1(-way) / threads).astype(np.float32)

    @contextmanager
    def borrowed(self) -> Iterator[int]:
        """The first row of fresh copies, whose changes are merged at the end."""
        first, hot = self._free.get(), self._hot
        before = [table[:hot].copy() for table in self._tables]
        for table, rows in zip(self._tables, before):
            table[first : first + hot] = rows
        try:
            yield first
            for table, rows in zip(self._tables, before):
                rows -= table[first : first + hot]
                rows *= self._gain
                with self._lock:
                    table[:hot] -= rows
        finally:
            self._free.put(first)
