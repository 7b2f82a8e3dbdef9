"""A dictionary-coded column, which is cut, joined and searched without decoding its values."""

import hashlib
import json
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, encode
from textmine.toolkit.dates import Date

# So many searches of the bytes cost as much as a table of all the values.
_SEARCHES = 40
# One value that is decoded alone costs as much as this many among all.
_DECODED_TOGETHER = 50
_NEWLINE = ord("\n")
_spell = json.JSONEncoder(ensure_ascii=False).encode
_spell_apart = json.JSONEncoder(ensure_ascii=False, separators=("\n", ": ")).encode


class Values:
    """Distinct values as JSON Lines: None, numbers, texts, `Date`s, and lists of texts."""

    def __init__(self, lines: bytes) -> None:
        self.lines = lines
        self._searches = self._reads = 0

    @classmethod
    def of(cls, values: Sequence[Any]) -> "Values":
        kinds = set(map(type, values))
        if Date in kinds:
            values = [{"date": value} if type(value) is Date else value for value in values]
        text = "\n".join(map(_spell, values)) if list in kinds else _spell_apart(values)[1:-1]
        return cls((text + "\n" * bool(text)).encode("utf-8", "surrogatepass"))

    @cached_property
    def bounds(self) -> Ints:
        return np.r_[0, np.flatnonzero(np.frombuffer(self.lines, np.uint8) == _NEWLINE) + 1]

    def __len__(self) -> int:
        return len(self.bounds) - 1

    @cached_property
    def decoded(self) -> list[Any]:
        return decode(b"[%s]" % self.lines[:-1].replace(b"\n", b","))

    def at(self, codes: Ints) -> list[Any]:
        self._reads += _DECODED_TOGETHER * len(codes)
        if self._reads > len(self):
            return [*map(self.decoded.__getitem__, codes.tolist())]
        spans = zip(self.bounds[codes].tolist(), self.bounds[codes + 1].tolist())
        return [decode(self.lines[start:end]) for start, end in spans]

    def __getitem__(self, code: int) -> Any:
        return self.decoded[code] if "decoded" in vars(self) else self.at(np.array([code]))[0]

    def codes_of(self, others: "Values") -> Ints:
        """The code of each of the others, or -1."""
        lines = others.lines.split(b"\n")[:-1]
        self._searches += len(lines)
        if self._searches > _SEARCHES:
            return np.array([self._codes.get(line, -1) for line in lines], np.int32)
        starts = np.array([self._framed.find(b"\n%s\n" % line) for line in lines], np.int64)
        return np.where(starts < 0, -1, self.bounds.searchsorted(starts)).astype(np.int32)

    def code_of(self, text: str) -> int:
        if self._searches > _SEARCHES:
            return self._codes.get(_spell(text).encode("utf-8", "surrogatepass"), -1)
        return int(self.codes_of(Values.of([text]))[0])

    def only(self, kept: Mask) -> "Values":
        """Those that a mask keeps."""
        if kept.all():
            return self
        data = np.frombuffer(self.lines, np.uint8)
        return Values(data[kept.repeat(np.diff(self.bounds))].tobytes())

    @cached_property
    def _framed(self) -> bytes:
        return b"\n" + self.lines

    @cached_property
    def _codes(self) -> dict[bytes, int]:
        return dict(zip(self.lines.split(b"\n"), range(len(self))))


def decode(spelt: bytes) -> Any:
    text = spelt.decode("utf-8", "surrogatepass")
    return json.loads(text, object_hook=lambda found: Date(found["date"]))


@dataclass(frozen=True)
class Coded:
    """Row i has `values[codes[i]]`. A column that is made from another keeps that one's codes."""

    values: Values
    codes: Ints

    @classmethod
    def of(cls, cells: Iterable[Any]) -> "Coded":
        cells = list(cells)
        if len(kinds := set(map(type, cells)) - {type(None)}) < 2 and list not in kinds:
            distinct, codes = encode(cells)
            return cls(Values.of(distinct), codes)
        # Python holds 1 equal to 1.0, and a date to its text.
        keys: list[Any] = [(type(c), tuple(c) if type(c) is list else c) for c in cells]
        typed, codes = encode(keys)
        return cls(Values.of([list(c) if kind is list else c for kind, c in typed]), codes)

    @classmethod
    def blank(cls, size: int) -> "Coded":
        return cls(Values.of([None]), np.zeros(size, np.int32))

    def cells(self) -> list[Any]:
        return self.values.at(self.codes)

    def take(self, rows: Ints | Mask) -> "Coded":
        return Coded(self.values, self.codes[rows])

    def mapped(self, function: Callable[[Any], Any]) -> "Coded":
        """With what a function makes of each value. It has codes of its own."""
        return Coded.of(map(function, self.values.decoded)).take(self.codes)

    def changed(self, rows: Ints, others: "Coded") -> "Coded":
        """With other cells in these rows. If they are the same, so is the column."""
        if len(rows) <= _SEARCHES and Coded.of(self.take(rows).cells()).key == others.key:
            return self
        both = self + others
        codes = both.codes[: len(self.codes)].copy()
        codes[rows] = both.codes[len(self.codes) :]
        return Coded(both.values, codes)

    def __add__(self, other: "Coded") -> "Coded":
        if not self.values.lines:
            return other
        codes = self.values.codes_of(other.values)
        new = codes < 0
        codes[new] = len(self.values) + np.arange(np.count_nonzero(new))
        more = other.values.only(new).lines
        values = Values(self.values.lines + more) if more else self.values
        return Coded(values, np.concatenate([self.codes, codes[other.codes]]))

    @cached_property
    def compact(self) -> "Coded":
        """With no trace of the values that no row has."""
        used = np.zeros(len(self.values), bool)
        used[self.codes] = True
        if used.all():
            return Coded(self.values, self.codes)
        return Coded(self.values.only(used), (used.cumsum(dtype=np.int32) - 1)[self.codes])

    @cached_property
    def key(self) -> str:
        """A key for the cells, which storing them leaves as it is."""
        found = hashlib.sha256((compact := self.compact).values.lines)
        found.update(compact.codes.data)
        return found.hexdigest()

    def rows_of(self, text: str) -> Ints:
        """The rows that have this text."""
        if not len(self.codes) or (code := self.values.code_of(text)) < 0:
            return np.zeros(0, np.int64)
        order, bounds = self._by_code
        return order[bounds[code] : bounds[code + 1]]

    @cached_property
    def _by_code(self) -> tuple[Ints, Ints]:
        counts = np.bincount(self.codes, minlength=len(self.values))
        return np.argsort(self.codes, kind="stable"), np.r_[0, counts.cumsum()]
