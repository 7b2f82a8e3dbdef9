"""An array that is made piece by piece, and may be larger than memory."""

import math
import tempfile
from collections.abc import Iterator
from itertools import pairwise, starmap
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

_IN_MEMORY = 1 << 23


class Spool:
    """Rows are appended, and then read once with `array`. Many go to a file in the `folder`."""

    def __init__(self, dtype: DTypeLike, folder: Path | None = None) -> None:
        self.dtype, where = np.dtype(dtype), str(folder) if folder else None
        self._file = tempfile.SpooledTemporaryFile(_IN_MEMORY, dir=where)  # noqa: SIM115
        self._shape: tuple[int, ...] = (0,)
        self._bounds = [0]

    def __len__(self) -> int:
        return self._shape[0]

    def append(self, rows: ArrayLike) -> None:
        piece = np.ascontiguousarray(rows, self.dtype)
        self._file.write(piece.reshape(-1).view(np.uint8).data)
        self._shape = (len(self) + len(piece), *piece.shape[1:])
        self._bounds.append(len(self))

    def __del__(self) -> None:
        self._file.close()

    def pieces(self) -> Iterator[NDArray[Any]]:
        """What each `append` was given, read-only. They may be read again, but no more appended."""
        return starmap(self.rows, pairwise(self._bounds))

    def __getitem__(self, rows: slice) -> NDArray[Any]:
        return self.rows(*rows.indices(len(self))[:2])

    def rows(self, start: int, stop: int) -> NDArray[Any]:
        """Some of the rows, as for `pieces`."""
        size = math.prod(self._shape[1:]) * self.dtype.itemsize
        self._file.seek(start * size)
        data = self._file.read((stop - start) * size)
        return np.frombuffer(data, self.dtype).reshape(stop - start, *self._shape[1:])

    def array(self) -> NDArray[Any]:
        """All the rows, read-only. Those in a file take memory only as they are read."""
        with self._file as file:
            if file.tell() > _IN_MEMORY:
                file.flush()
                return np.asarray(np.memmap(file, self.dtype, "r", shape=self._shape))
            file.seek(0)
            return np.frombuffer(file.read(), self.dtype).reshape(self._shape)
