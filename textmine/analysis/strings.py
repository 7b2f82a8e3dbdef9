"""Lists and maps of strings held in arrays, so that they open by mmap with nothing to parse."""

from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping

import numpy as np

from textmine.analysis.arrays import Artifact, bounds_of


def _bytes(text: str) -> bytes:
    return text.encode("utf-8", "surrogatepass")


class Strings:
    """A read-only list of strings."""

    def __init__(self, artifact: Artifact, name: str) -> None:
        self._data = memoryview(artifact[f"{name}.utf8"])
        self._bounds = memoryview(artifact[f"{name}.bounds"])

    @staticmethod
    def pack(name: str, strings: Iterable[str]) -> Artifact:
        encoded = [_bytes(string) for string in strings]
        return {
            f"{name}.utf8": np.frombuffer(b"".join(encoded), np.uint8),
            f"{name}.bounds": bounds_of([len(item) for item in encoded]),
        }

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, row: int) -> str:
        return str(self._data[self._bounds[row] : self._bounds[row + 1]], "utf-8", "surrogatepass")

    def __iter__(self) -> Iterator[str]:
        return map(self.__getitem__, range(len(self)))


class Index:
    """A read-only map from strings to row numbers."""

    def __init__(self, artifact: Artifact, name: str) -> None:
        self.keys = Strings(artifact, name)
        self.rows = artifact[f"{name}.rows"]

    @staticmethod
    def pack(name: str, rows: Mapping[str, int]) -> Artifact:
        keys = sorted(rows)
        numbers = np.array([rows[key] for key in keys], np.int32)
        return {**Strings.pack(name, keys), f"{name}.rows": numbers}

    def get(self, key: str) -> int | None:
        place = bisect_left(self.keys, key)
        found = place < len(self.keys) and self.keys[place] == key
        return int(self.rows[place]) if found else None

    def starting(self, prefix: str) -> range:
        """The places of the keys that start with the prefix."""
        return range(bisect_left(self.keys, prefix), bisect_left(self.keys, prefix + "\U0010ffff"))
