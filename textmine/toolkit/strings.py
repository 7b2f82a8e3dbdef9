"""Lists and maps of strings held in arrays, so that they open by mmap with nothing to parse."""

import re
from array import array
from bisect import bisect_left
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import islice, pairwise

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, bounds_of
from textmine.toolkit.incremental import Splice
from textmine.toolkit.memo import memoize

# A binary search costs about as much as putting this many keys in a dict.
_KEYS_A_SEARCH = 20
_BATCH = 4096


def several(count: int, noun: str) -> str:
    """A count with its English noun."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def shortened(text: str, longest: int) -> str:
    """The text, cut to this length with an ellipsis if it is longer."""
    return text if len(text) <= longest else text[: longest - 1] + "…"


class Strings:
    """A read-only list of strings."""

    def __init__(self, artifact: Artifact, name: str) -> None:
        self._data = memoryview(artifact[f"{name}.utf8"])
        self._bounds = memoryview(artifact[f"{name}.bounds"])

    @staticmethod
    def pack(name: str, strings: Iterable[str]) -> Artifact:
        """The arrays that hold the strings under this name."""
        data, lengths, left = bytearray(), array("q"), iter(strings)
        while encoded := [each.encode("utf-8", "surrogatepass") for each in islice(left, _BATCH)]:
            data += b"".join(encoded)
            lengths.fromlist([*map(len, encoded)])
        return {f"{name}.utf8": np.frombuffer(data, np.uint8), f"{name}.bounds": bounds_of(lengths)}

    def __len__(self) -> int:
        return len(self._bounds) - 1

    def __getitem__(self, row: int) -> str:
        return str(self._data[self._bounds[row] : self._bounds[row + 1]], "utf-8", "surrogatepass")

    def __iter__(self) -> Iterator[str]:
        data, spans = self._data, pairwise(self._bounds)
        return (str(data[start:stop], "utf-8", "surrogatepass") for start, stop in spans)

    def rows_of(self, texts: Iterable[str]) -> dict[str, int]:
        """The row of each of these texts that it has. Few of its other strings are read."""
        if not (wanted := set(texts)):
            return {}
        outlines = Strings(Strings.pack("", wanted), "")._outlines
        rows = np.flatnonzero(np.isin(self._outlines, outlines, kind="table")).tolist()
        return {text: row for row in rows if (text := self[row]) in wanted}

    @cached_property
    def _outlines(self) -> Ints:
        """A hash of each string's length, and its middle and last bytes."""
        data, bounds = np.append(self._data, np.uint8(0)), np.asarray(self._bounds)
        lengths = np.diff(bounds)
        middle, last = (data[bounds[:-1] + at].astype(int) for at in (lengths >> 1, lengths - 1))
        return ((lengths & 15) << 16 | middle << 8 | last) * (lengths > 0)

    def resembling(self, text: str, edits: int) -> Ints:
        """The rows that may be within so many edits of a text: all that are, and few others."""
        own, (letters, lengths) = Strings(Strings.pack("", [text]), "")._letters[0], self._letters
        # An edit takes at most one letter away, and brings at most one.
        rows = np.flatnonzero(np.bitwise_count(own & ~letters) <= edits)
        rows = rows[abs(lengths[rows] - len(text)) <= edits]
        return rows[np.bitwise_count(letters[rows] & ~own) <= edits]

    @cached_property
    def _letters(self) -> tuple[Ints, Ints]:
        """For each string, a bit for the last byte of each of its letters, and their number."""
        data, bounds = np.append(self._data, np.uint8(0)), np.asarray(self._bounds)
        last = np.append(data[1:] >> 6 != 2, False).astype(np.uint32)
        lengths = np.add.reduceat(last, bounds[:-1], dtype=np.int32) * (bounds[1:] > bounds[:-1])
        return np.bitwise_or.reduceat(last << (data & 31), bounds[:-1]) * (lengths > 0), lengths

    def containing(self, text: str) -> Ints:
        """The rows that may have this text in them: all that do, and few others."""
        pattern = b"(?=%s)" % re.escape(text.encode("utf-8", "surrogatepass"))
        hits = [match.start() for match in re.finditer(pattern, self._data)]
        return np.unique(np.searchsorted(self._bounds, hits, "right") - 1)

    def ending(self, character: str) -> Ints:
        """The rows that end in this ASCII character."""
        bounds = np.asarray(self._bounds)
        rows = np.flatnonzero(np.diff(bounds))
        return rows[np.asarray(self._data)[bounds[rows + 1] - 1] == ord(character)]

    def taken(self, name: str, rows: Ints, more: Iterable[str] = ()) -> Artifact:
        """These rows packed, of the strings followed by some more."""
        data, bounds = Strings.pack(name, more).values()
        splice = Splice(rows, np.asarray(self._bounds), bounds)
        return {
            f"{name}.utf8": splice.of(np.asarray(self._data), data),
            f"{name}.bounds": splice.bounds,
        }


class StringMap:
    """A read-only map from strings to row numbers."""

    def __init__(self, artifact: Artifact, name: str) -> None:
        self.keys = Strings(artifact, name)
        self.rows = artifact[f"{name}.rows"]
        self._table: dict[str, int] | None = None
        self._searched: dict[str, int | None] = {}
        self._key = memoize(self.keys.__getitem__)  # Searches pass the same few keys.

    @staticmethod
    def pack(name: str, rows: Mapping[str, int]) -> Artifact:
        """The arrays that hold the map under this name."""
        return StringMap.numbered(name, [*rows], np.fromiter(rows.values(), np.int32))

    @staticmethod
    def numbered(name: str, keys: Sequence[str], rows: Ints | None = None) -> Artifact:
        """As `pack`, for distinct keys. A key's row is its place among them, unless it is given."""
        order = sorted(range(len(keys)), key=keys.__getitem__)
        numbers = np.array(order, np.int32) if rows is None else rows[order]
        return {**Strings.pack(name, map(keys.__getitem__, order)), f"{name}.rows": numbers}

    def extended(
        self, name: str, now: Ints, more: Mapping[str, int], without: Iterable[str] = ()
    ) -> Artifact:
        """This map packed, with its rows renumbered by `now`, and with the keys that it lacks.

        First the keys go that are `without`, or whose row is now -1.
        """
        if not len(self.rows):
            return StringMap.pack(name, more)
        rows = now[self.rows]
        rows[[place for place in map(self._place, without) if place is not None]] = -1
        keys = sorted(key for key in more if (at := self._place(key)) is None or rows[at] < 0)
        places = np.array([bisect_left(self.keys, key) for key in keys], np.int64)
        order = np.insert(np.arange(len(rows)), places, len(rows) + np.arange(len(keys)))
        rows = np.r_[rows, np.array([more[key] for key in keys], np.int32)]
        order = order[rows[order] >= 0]
        return {**self.keys.taken(name, order, keys), f"{name}.rows": rows[order]}

    def get(self, key: str) -> int | None:
        """The key's row, or None."""
        # A question searches the arrays. A builder asks so often that a dict soon pays.
        if self._table is None and len(self._searched) * _KEYS_A_SEARCH >= len(self.rows):
            self._table = dict(zip(self.keys, self.rows.tolist()))
        if self._table is not None:
            return self._table.get(key)
        if key not in self._searched:
            place = self._place(key)
            self._searched[key] = None if place is None else int(self.rows[place])
        return self._searched[key]

    def _place(self, key: str) -> int | None:
        place = self._search(key)
        return place if place < len(self.rows) and self._key(place) == key else None

    def _search(self, key: str) -> int:
        return bisect_left(range(len(self.rows)), key, key=self._key)

    def starting(self, prefix: str) -> range:
        """The places of the keys that start with the prefix."""
        return range(self._search(prefix), self._search(prefix + "\U0010ffff"))
