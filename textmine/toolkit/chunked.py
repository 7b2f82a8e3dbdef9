"""A matrix that is stored in chunks, so that a change to a few rows rewrites only theirs."""

from bisect import bisect_right
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Matrix, bounds_of

_LEAST_ROWS = 1 << 14
# Each chunk is a file that stays open.
_MOST_CHUNKS = 32


class Chunked:
    """Reads as a matrix does, by row. Row i is the row `slots[i]` of the chunks end to end.

    A plain array is one chunk, and without slots the rows are in order.
    """

    def __init__(self, artifact: Artifact, name: str) -> None:
        self._artifact, self._name = artifact, name
        sizes = artifact.get(f"{name}.chunks") or [len(artifact[name])]
        self._bounds: list[int] = bounds_of(sizes).tolist()
        self._in_order = artifact.get(f"{name}.slots") is None

    @cached_property
    def _slots(self) -> Ints:
        return np.arange(len(self)) if self._in_order else self._artifact[f"{self._name}.slots"]

    @staticmethod
    def pack(name: str, matrix: Matrix) -> Artifact:
        """The arrays that hold a matrix under this name."""
        return _packed(name, _split(matrix, len(matrix)), None)

    def taken(self, rows: Ints, more: Matrix) -> Artifact:
        """These distinct rows packed, of the matrix followed by some more.

        Nothing is left of the other rows, and a chunk that loses none is the same array as before.
        """
        slots = np.r_[self._slots, len(self) + np.arange(len(more))][rows]
        live = np.zeros(len(self) + len(more), bool)
        live[slots] = True
        *masks, wanted = np.split(live, self._bounds[1:])
        chunks = []
        for number, mask in enumerate(masks):
            chunk = self._chunk(number)
            chunks += [chunk] if mask.all() else _split(chunk[mask], len(self))
        if wanted.any():
            last = [chunks.pop()] if chunks and len(chunks[-1]) < _LEAST_ROWS else []
            chunks += _split(np.concatenate([*last, more[wanted]]), len(self))
        slots = (live.cumsum(dtype=np.int32) - 1)[slots]
        return _packed(self._name, chunks, slots if (np.diff(slots) < 0).any() else None)

    def _chunk(self, number: int) -> Matrix:
        return self._artifact[_chunk_name(self._name, number)]

    def __len__(self) -> int:
        return self._bounds[-1]

    @property
    def shape(self) -> tuple[int, int]:
        return len(self), self._chunk(0).shape[1]

    def __getitem__(self, rows: Any) -> Matrix:
        if self._in_order and len(self._bounds) == 2:
            return self._chunk(0)[rows]
        slots = self._slots[rows]
        if not slots.ndim:
            holder = bisect_right(self._bounds, slots) - 1
            return self._chunk(holder)[slots - self._bounds[holder]]
        found = self._chunk(0).take(slots, axis=0, mode="clip")  # Most are there.
        numbers = np.searchsorted(self._bounds, slots, "right") - 1
        for number in np.flatnonzero(np.bincount(numbers.ravel())).tolist():
            if number:
                here = numbers == number
                found[here] = self._chunk(number)[slots[here] - self._bounds[number]]
        return found

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> Matrix:
        return np.array(self[:], dtype, copy=copy)

    def __matmul__(self, vector: Matrix) -> Matrix:
        return self.products(vector.T, len(self)).T

    def products(self, queries: Matrix, size: int, out: Matrix | None = None) -> Matrix:
        """The dot product of each query with each of the first rows."""
        size = min(size, len(self))
        found = np.empty((*queries.shape[:-1], size), np.float32) if out is None else out
        for number, (start, stop) in enumerate(pairwise(self._bounds)):
            if start < size:
                chunk = self._chunk(number)[: size - start]
                np.matmul(queries, chunk.T, out=found[..., start:stop])
        if not self._in_order:
            # Few rows have moved so far that their slot is not among the first too.
            moved = np.flatnonzero(self._slots[:size] >= size)
            found[...] = found.take(self._slots[:size], axis=-1, mode="clip")
            found[..., moved] = queries @ self[moved].T
        return found


def _split(matrix: Matrix, total: int) -> list[Matrix]:
    """In chunks of about the size that suits a whole of so many rows. None is empty."""
    count = round(len(matrix) / max(_LEAST_ROWS, total / _MOST_CHUNKS))
    return np.array_split(matrix, max(count, 1)) if len(matrix) else []


def _chunk_name(name: str, number: int) -> str:
    return f"{name}.{number}" if number else name


def _packed(name: str, chunks: list[Matrix], slots: Ints | None) -> Artifact:
    return {
        **{_chunk_name(name, number): chunk for number, chunk in enumerate(chunks)},
        f"{name}.chunks": [*map(len, chunks)],
        f"{name}.slots": slots,
    }
