"""Numbering the distinct values and rows of a corpus that is read a part at a time."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from itertools import count
from typing import Any

import numpy as np

from textmine.toolkit.arrays import Ints
from textmine.toolkit.strings import Strings

# Distinct values, and a place among them for each row.
Coded = tuple[list[Any], Ints]


class Numbering:
    """Gives each value its place in the order of first appearance."""

    def __init__(self) -> None:
        self._places: defaultdict[Any, int] = defaultdict(count().__next__)

    def __len__(self) -> int:
        return len(self._places)

    def codes(self, values: Iterable[Hashable]) -> Ints:
        return np.fromiter(map(self._places.__getitem__, values), np.int32)

    def values(self) -> list[Any]:
        return list(self._places)


class RowNumbering:
    """Numbers rows of so many integers, and counts them."""

    def __init__(self, width: int) -> None:
        self._width, self._rows = width, Numbering()
        self.counts = np.zeros(0, np.int64)

    def codes(self, columns: Sequence[Ints], counts: Ints | int = 1) -> Ints:
        rows = np.column_stack(columns).astype(np.int32)
        codes = self._rows.codes(rows.view(f"V{4 * self._width}").ravel().tolist())
        self.counts = np.pad(self.counts, (0, len(self._rows) - len(self.counts)))
        np.add.at(self.counts, codes, counts)
        return codes

    def columns(self) -> Ints:
        rows = np.frombuffer(b"".join(self._rows.values()), np.int32)
        return rows.reshape(-1, self._width).T.copy()


def key_counts(blocks: Iterable[tuple[Ints, Ints]]) -> tuple[Ints, Ints, Ints]:
    """From blocks of keys and their places: the distinct keys, their counts and their first places.

    Memory follows the distinct keys.
    """

    def merged() -> list[Ints]:
        keys, counts, places = map(np.concatenate, zip(*held))
        held.clear()
        order = np.argsort(keys)
        opens = np.flatnonzero(np.diff(keys := keys[order], prepend=-1))
        counts = np.add.reduceat(counts[order], opens)
        return [keys[opens], counts, np.minimum.reduceat(places[order], opens)]

    held: list[list[Ints]] = [[np.zeros(0, np.int64)] * 3]
    for keys, places in blocks:
        if sum(len(each[0]) for each in held[1:]) > len(held[0][0]):
            held.append(merged())
        held.append([keys, np.ones(len(keys), np.int32), places])
    keys, counts, places = merged()
    return keys, counts, places


def compacted(values: Sequence[Any] | Strings, codes: Ints) -> Coded:
    """Without the values that no row has, which a shard's other documents gave."""
    used = np.zeros(len(values), bool)
    used[codes] = True
    kept = [*map(values.__getitem__, np.flatnonzero(used).tolist())]
    return kept, (used.cumsum(dtype=np.int32) - 1)[codes]


def distinct_rows(columns: Sequence[tuple[list[Any], Ints, Ints]]) -> tuple[Ints, list[Coded]]:
    """Each row's place among the distinct rows of a layer's columns, and the columns of those."""
    (values, leading, _), *rest = columns
    # Most rows are as the last one with the same first value, which leaves few to sort.
    last = np.full(len(values), -1, np.int32)
    last[leading] = np.arange(len(leading), dtype=np.int32)
    seen = last >= 0
    places, like = (seen.cumsum(dtype=np.int32) - 1)[leading], last[leading]
    others = np.flatnonzero(np.any([codes != codes[like] for _, codes, _ in rest], axis=0))
    first, same = others, leading[others]
    for _, codes, _ in rest:
        _, first, same = np.unique(same.astype(np.int64) << 32 | codes[others], True, True)
    places[others] = same + np.count_nonzero(seen)
    examples = np.r_[last[seen], others[first]]
    return places, [compacted(values, codes[examples]) for values, codes, _ in columns]
