"""Co-occurrence within a window, weighted by positive pointwise mutual information (PPMI)."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.lib.stride_tricks import sliding_window_view

from textmine.toolkit.arrays import Ints, Matrix, Vector, bounds_of, row_ids, unit

_WINDOW = 6
_WEIGHTS = (1 - np.arange(_WINDOW) / (_WINDOW + 2)).astype(np.float32)
# A block of terms has about so many occurrences, and no more rows than fit in `_top_k`'s keys.
_OCCURRENCES, _ROWS = 20_000, 1 << 13


@dataclass(frozen=True)
class Cooccurrence:
    # The PPMI-weighted mean of each term's contexts, at half precision to save memory.
    context: Matrix
    # Each term's strongest contexts, as ragged rows.
    bounds: Ints
    terms: Ints
    strengths: Vector


def cooccurrence_of(
    stream: Ints, bounds: Ints, vectors: Matrix, most: int, workers: int
) -> Cooccurrence:
    """Counts for a block of terms at a time, so that the whole matrix is never in memory."""
    counts = WindowCounts(stream, bounds, len(vectors))
    context = np.zeros(vectors.shape, np.float16)

    def run(rows: slice) -> tuple[Ints, Ints, Vector]:
        block = counts.ppmi(rows)
        context[rows] = unit(block @ vectors)
        return _top_k(block, most)

    pool = ThreadPoolExecutor(workers)
    try:
        lengths, terms, strengths = map(np.concatenate, zip(*pool.map(run, counts.blocks())))
    finally:
        pool.shutdown(cancel_futures=True)
    return Cooccurrence(context, bounds_of(lengths), terms, strengths)


class WindowCounts:
    """How often two different terms stand near each other in a document, the nearer the more."""

    def __init__(self, stream: Ints, bounds: Ints, size: int) -> None:
        spaced = np.insert(stream, bounds.repeat(_WINDOW), -1)
        self._windows = sliding_window_view(spaced, 2 * _WINDOW + 1)
        self._starts = bounds_of(np.bincount(stream, minlength=size))
        self._occurrences = stream.astype(np.int64) << 32 | np.flatnonzero(spaced >= 0) - _WINDOW
        self._occurrences.sort()
        self._totals = np.full(size, 1e-9)
        for gap, weight in enumerate(_WEIGHTS, 1):
            left, right = spaced[:-gap], spaced[gap:]
            met = (left != right) & (left >= 0) & (right >= 0)
            for side in (left, right):
                self._totals += weight * np.bincount(side[met], minlength=size)
        smoothed = self._totals**0.75
        self._shares = (smoothed / smoothed.sum()).astype(np.float32)

    def blocks(self) -> Iterator[slice]:
        start, size = 0, len(self._totals)
        while start < size:
            stop = int(np.searchsorted(self._starts, self._starts[start] + _OCCURRENCES))
            stop = min(stop, start + _ROWS, size)
            yield slice(start, stop)
            start = stop

    def ppmi(self, rows: slice) -> Any:
        """Sparse rows of PPMI, with smoothed context counts, times the root of each count."""
        from scipy.sparse import csr_array

        held = self._occurrences[self._starts[rows.start] : self._starts[rows.stop]]
        near, own = self._windows[held & 0xFFFFFFFF], held[:, None] >> 32
        gaps = np.abs(np.arange(-_WINDOW, _WINDOW + 1)) - 1
        keys = ((own - rows.start << 32 | near) << 3 | gaps)[(near >= 0) & (near != own)]
        keys.sort()
        first = np.flatnonzero(np.diff(keys >> 3, prepend=-1))
        counts = np.add.reduceat(_WEIGHTS[keys & 7], first)
        pairs = keys[first] >> 3
        row, column = pairs >> 32, pairs & 0xFFFFFFFF
        expected = self._totals[rows].astype(np.float32)[row] * self._shares[column]
        strengths = np.sqrt(counts) * np.log(counts / expected)
        kept, size = np.flatnonzero(strengths > 0), rows.stop - rows.start
        bounds = np.searchsorted(row[kept], np.arange(size + 1))
        return csr_array((strengths[kept], column[kept], bounds), (size, len(self._totals)))


def _top_k(block: Any, most: int) -> tuple[Ints, Ints, Vector]:
    """How many contexts each row keeps, which they are, and their strengths."""
    rows, places = row_ids(block.indptr), np.arange(block.nnz)
    # Positive floats sort as their bits do, and sorting plain keys is far quicker than argsort.
    weakness = ~block.data.view(np.uint32) >> 8 & 0x7FFFFF
    keys = (rows.astype(np.int64) << 23 | weakness) << 27 | places
    keys.sort()
    kept = keys[places - block.indptr[rows] < most] & (1 << 27) - 1
    lengths = np.minimum(np.diff(block.indptr), most)
    return lengths, block.indices[kept].astype(np.int32), np.log1p(block.data[kept])
