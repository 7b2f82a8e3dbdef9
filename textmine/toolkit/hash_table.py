"""A hash table held in arrays, so that a large word list opens by mmap with nothing to parse."""

from collections.abc import Iterator, Mapping
from typing import Any
from zlib import crc32

import numpy as np

from textmine.toolkit.arrays import Artifact, bounds_of
from textmine.toolkit.strings import Strings


class HashTable(Mapping[str, int]):
    """Strings to whole numbers. Unlike a `StringMap` it has no order, and needs no search."""

    def __init__(self, artifact: Artifact, name: str) -> None:
        self._keys = Strings(artifact, name)
        self._utf8, self._bounds, self._buckets, self._values = (
            memoryview(artifact[f"{name}.{part}"]) for part in ("utf8", "bounds", "buckets", "rows")
        )
        self._size = len(self._buckets) - 1

    @staticmethod
    def pack(name: str, values: Mapping[str, int]) -> Artifact:
        """The arrays that hold the table under this name."""
        keys, size = list(values), 2 * len(values) + 1
        buckets = np.array(
            [crc32(key.encode("utf-8", "surrogatepass")) % size for key in keys], int
        )
        keys = [keys[at] for at in np.argsort(buckets, kind="stable").tolist()]
        return {
            **Strings.pack(name, keys),
            f"{name}.buckets": bounds_of(np.bincount(buckets, minlength=size)).astype(np.int32),
            f"{name}.rows": np.array([values[key] for key in keys], np.int32),
        }

    def get(self, key: str, default: Any = None) -> Any:
        utf8, bounds = key.encode("utf-8", "surrogatepass"), self._bounds
        bucket = crc32(utf8) % self._size
        at, stop = self._buckets[bucket], self._buckets[bucket + 1]
        while at < stop:
            if self._utf8[bounds[at] : bounds[at + 1]] == utf8:
                return self._values[at]
            at += 1
        return default

    def __contains__(self, key: Any) -> bool:
        return self.get(key) is not None

    def __getitem__(self, key: str) -> int:
        if (value := self.get(key)) is None:
            raise KeyError(key)
        return int(value)

    def __iter__(self) -> Iterator[str]:
        return iter(self._keys)

    def __len__(self) -> int:
        return len(self._keys)
