"""The documents' fields, as typed columns."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from textmine.errors import UsageError, choices
from textmine.output.effects import Effect, acting_for, current_caller
from textmine.toolkit.arrays import Ints, Mask, Vector, bounds_of, encode, ragged_indices
from textmine.toolkit.dates import PERIODS, Date, period_of
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import shortened

Kind = Literal["number", "date", "text", "list"]
_NAMED, _LONGEST = 3, 30
# It reads as a comma, and no class has it: a no-break space in a name is made a plain one.
_BETWEEN_LABELS = ",\u00a0"


def label_of(classes: Iterable[object]) -> str | None:
    """The one string that is the label of a document in these classes, or None in none."""
    names = (" ".join(str(name).split()) for name in classes)
    return _BETWEEN_LABELS.join(dict.fromkeys(filter(None, names))) or None


def labels_in(label: str | None) -> list[str]:
    """The classes of a document with this label."""
    return label.split(_BETWEEN_LABELS) if label else []


@dataclass(frozen=True)
class FieldSummary:
    """So many `documents` have a field. `values` are the ends of its range, or its commonest."""

    name: str
    type: str
    documents: int
    distinct: int
    values: list[Any]

    def row(self) -> list[Any]:
        """Its name, type, documents and values, for a table."""
        spelt = [
            shortened(str(round(v, 4) if type(v) is float else v), _LONGEST) for v in self.values
        ]
        more = f" and {self.distinct - len(spelt):,} more" * (self.distinct > len(spelt))
        told = ", ".join(spelt) + more if self.type in ("text", "list") else " to ".join(spelt)
        return [self.name, self.type, self.documents, told]


@dataclass(frozen=True)
class Field:
    """One field of every document. `values` are distinct and in order.

    Document `documents[i]` has `values[codes[i]]`. One that lacks the field is not listed, and one
    with a list is listed for each item. `period` is "year", "month", "week" or "day" for a time.
    """

    name: str
    kind: Kind
    values: list[Any]
    documents: Ints
    codes: Ints
    period: str | None = None

    @classmethod
    def of(cls, name: str, values: Sequence[Any], codes: Ints) -> "Field":
        """From each document's place among values of any type. None, or a place of -1, is none."""
        used = np.bincount(codes + 1, minlength=len(values) + 1)[1:].tolist()
        cells = [
            list(dict.fromkeys(v)) if isinstance(v, list) else [v] if v is not None else []
            for v in (value if count else None for value, count in zip(values, used))
        ]
        items = [item for cell in cells for item in cell]
        kind: Kind = "text"
        if any(count and isinstance(value, list) for value, count in zip(values, used)):
            kind = "list"
        elif items and all(type(item) in (int, float) for item in items):
            kind = "number"
        elif items and all(isinstance(item, Date) for item in items):
            kind = "date"
        items = items if kind == "number" else [*map(str, items)]
        places = {value: place for place, value in enumerate(sorted(set(items)))}
        bounds = bounds_of([0, *map(len, cells)])
        flat = np.fromiter(map(places.__getitem__, items), np.int32, len(items))
        documents = np.arange(len(codes), dtype=np.int32).repeat(np.diff(bounds)[codes + 1])
        whole = kind == "number" and all(type(n) is int and 0 < n < 10_000 for n in places)
        period = "day" if kind == "date" else "year" if whole and fold(name) in _YEAR else None
        return cls(
            name, kind, [*places], documents, flat[ragged_indices(bounds, codes + 1)], period
        )

    def by_period(self, period: str) -> "Field":
        """A date's year, month, week or day. A year is a number."""
        days, of_values = encode([value[:10] for value in self.values])
        found = [period_of(day, period) for day in days]
        named = sorted(set(filter(None, found)))
        places = {name: place for place, name in enumerate(named)}
        codes = np.array([places.get(n or "", -1) for n in found], np.int32)[of_values[self.codes]]
        values: list[Any] = [*map(int, named)] if period == "year" else named
        kind: Kind = "number" if period == "year" else "date"
        return Field(period, kind, values, self.documents[codes >= 0], codes[codes >= 0], period)

    @cached_property
    def days(self) -> "Field":
        """A date without its time."""
        return self.by_period("day")

    def value_of(self, document: int) -> Any:
        """One document's value, or None."""
        held = self.codes[slice(*self.documents.searchsorted([document, document + 1]))].tolist()
        found = [self.values[code] for code in held]
        return (found if self.kind == "list" else found[0]) if found else None

    def column(self, size: int) -> list[Any]:
        """Each of so many documents' value, or None."""
        found: list[Any] = [None] * size
        typed = self.kind == "date" and self.period == "day"
        values = [*map(Date, self.values)] if typed else self.values
        for document, code in zip(self.documents.tolist(), self.codes.tolist()):
            listed = self.kind == "list"
            found[document] = [*(found[document] or ()), values[code]] if listed else values[code]
        return found

    def summary(self, among: Mask) -> FieldSummary:
        """What it holds in some of the documents."""
        kept = among[self.documents]
        counts = np.bincount(self.codes[kept])
        used = np.flatnonzero(counts)
        if self.kind in ("number", "date"):
            named = np.unique(np.r_[used[:1], used[-1:]])
        else:
            named = used[np.argsort(-counts[used], kind="stable")[:_NAMED]]
        documents = int(np.count_nonzero(np.diff(self.documents[kept], prepend=-1)))
        return FieldSummary(
            self.name, self.kind, documents, len(used), [self.values[n] for n in named]
        )

    def numbers(self, size: int) -> Vector:
        """Each of so many documents' number, or NaN."""
        if self.kind != "number":
            raise UsageError(f"{self.name} is a {self.kind} field", "name one that holds numbers")
        found = np.full(size, np.nan)
        found[self.documents] = np.array(self.values, float)[self.codes]
        return found

    @cached_property
    def places(self) -> dict[str, list[int]]:
        """The places of the values by their folded spelling."""
        found: dict[str, list[int]] = {}
        for place, value in enumerate(self.values):
            found.setdefault(fold(str(value)), []).append(place)
        return found


_YEAR, _DATE = ("year", "год"), ("date", "дата")


class Fields(Mapping[str, Field]):
    """Every field by name, in any case. Each is read when it is first asked for.

    Documents are numbered through all the languages: `spans` has each language's numbers. `given`
    are the fields that they came with, and `added` those of the host and the stages.
    """

    def __init__(
        self,
        sizes: Mapping[str, int],
        given: Mapping[str, Callable[[], Field]],
        added: Mapping[str, Callable[[], Field]],
        dates: Sequence[str],
    ) -> None:
        bounds = bounds_of(list(sizes.values())).tolist()
        self.spans = dict(zip(sizes, map(slice, bounds, bounds[1:])))
        self.size: int = bounds[-1]
        self.given = list(given)
        self._makers = dict(given)
        self._made: dict[str, Field] = {}
        # The document's own date is the one so named, or else the first.
        self.date = next((name for name in dates if fold(name) in _DATE), next(iter(dates), None))
        periods = {p: lambda p=p: self[str(self.date)].by_period(p) for p in PERIODS if self.date}
        taken = {*map(fold, given)}
        self._makers |= {name: make for name, make in periods.items() if name not in taken}
        # A column of the user's keeps its name.
        self._makers |= {n + "_found" * (n in taken): make for n, make in added.items()}
        self._names = {fold(name): name for name in reversed(self._makers)}

    def __getitem__(self, name: str) -> Field:
        if name not in self:
            raise UsageError(
                f'there is no field "{name[:80]}"', f"the fields are {choices(name, self, 20)}"
            )
        name = name if name in self._makers else self._names[fold(name)]
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def of_document(self, document: int, names: Sequence[str] | None = None) -> dict[str, Any]:
        """One document's fields, or these, but for those that would take long to work out."""
        found, caller = {}, current_caller()
        hurried = replace(caller, closed=caller.closed | Effect.TAKES_LONG)
        every = [name for name in self if name != "id" or name in self.given]
        for name in every if names is None else names:
            with acting_for(hurried), suppress(UsageError):
                found[name] = self[name].value_of(document)
        return {name: value for name, value in found.items() if value is not None}

    def __contains__(self, name: object) -> bool:
        return isinstance(name, str) and fold(name) in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)
