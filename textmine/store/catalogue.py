"""The catalogue: every document's id, label, fields and origin, and where its text is stored."""

import dataclasses
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from operator import attrgetter
from typing import Any, overload

import numpy as np

from textmine.errors import WorkspaceError, nearest
from textmine.store.columns import Coded, Values, decode
from textmine.store.objects import in_one_array
from textmine.toolkit.arrays import Artifact, Ints, Mask

Content = tuple[str, str | None, str]


@dataclass(slots=True)
class Entry:
    """One document. `given` is the id that it came with, or "" for a record without one."""

    id: str
    lang: str
    # `labels_in` gives its classes, which may be several.
    label: str | None
    digest: str
    source: str | None
    given: str
    # The options that its file was read with, as JSON, by which a damaged text is found again.
    reading: str = "{}"
    # The label, where a stage applies to that class alone.
    variant: str | None = None
    # Whether the user gave the label, so that no file overrides it.
    relabelled: bool = False
    # Why it is set aside: kept with its label, unseen by commands, and tried at every build.
    fault: str | None = None
    shard: str = ""
    row: int = 0
    # Its own day, month or year, from which "yesterday" is counted.
    date: str | None = None
    # What else it came with: numbers, `Date`s, texts, and lists of texts.
    fields: dict[str, Any] = field(default_factory=dict)

    @property
    def content(self) -> Content:
        """What decides its annotation. Documents with the same content share a shard's row."""
        return self.lang, self.variant, self.digest


_OWN = [own.name for own in dataclasses.fields(Entry)][:-1]
_NULL, _DATE = b"n{"


class Catalogue(Sequence[Entry]):
    """Documents by column. An `Entry` is made when it is asked for, and is a copy.

    `own` has a column for each of an entry's attributes, and `fields` one for each of its fields.
    `was` has each document's row in the stored catalogue that this one came from, or -1.
    """

    def __init__(self, own: Mapping[str, Coded], fields: Mapping[str, Coded], was: Ints) -> None:
        self.own, self.fields, self.was = own, fields, was

    @classmethod
    def of(cls, entries: Sequence[Entry] = ()) -> "Catalogue":
        names = dict.fromkeys(name for entry in entries for name in entry.fields)
        return cls(
            {name: Coded.of(map(attrgetter(name), entries)) for name in _OWN},
            {name: Coded.of(entry.fields.get(name) for entry in entries) for name in names},
            np.full(len(entries), -1),
        )

    @classmethod
    def unpack(cls, artifact: Artifact) -> "Catalogue":
        own, fields = (_columns if "index" in artifact else _columns_of_format_3)(artifact)
        return cls(own, fields, np.arange(len(own["id"].codes)))

    def pack(self) -> Artifact:
        """Nothing is left of the documents that were taken out."""
        groups = {"own": self.own, "fields": {name: self.fields[name] for name in self.kinds()}}
        arrays: dict[str, dict[str, Ints]] = {}
        for group, columns in groups.items():
            for name, column in columns.items():
                column = column.compact
                lines = np.frombuffer(column.values.lines, np.uint8)
                codes = column.codes.astype(np.min_scalar_type(len(column.values)))
                arrays[f"{group}.{name}"] = {"values": lines, "codes": codes}
        data, index = in_one_array(arrays)
        return {"columns": data, "index": index}

    def __len__(self) -> int:
        return len(self.was)

    @overload
    def __getitem__(self, row: int) -> Entry: ...
    @overload
    def __getitem__(self, row: slice) -> "Catalogue": ...
    def __getitem__(self, row: int | slice) -> "Entry | Catalogue":
        if isinstance(row, slice):
            return self if row == slice(len(self)) else self.take(np.arange(len(self))[row])
        entry = Entry(*[column.values[column.codes.item(row)] for column in self.own.values()])
        for name, column in self.fields.items():
            if (value := column.values[column.codes.item(row)]) is not None:
                entry.fields[name] = value
        return entry

    def __iter__(self) -> Iterator[Entry]:
        entries = map(Entry, *(column.cells() for column in self.own.values()))
        cells = zip(*(column.cells() for column in self.fields.values())) if self.fields else None
        for entry in entries:
            if cells:
                entry.fields = {n: v for n, v in zip(self.fields, next(cells)) if v is not None}
            yield entry

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    def cells(self, name: str) -> list[Any]:
        """One attribute of every entry."""
        return self.own[name].cells()

    def key(self, name: str) -> str:
        """A key for one attribute of every entry."""
        return self.own[name].key

    def counts(self, *names: str) -> Counter[tuple[Any, ...]]:
        """How many documents have each combination of these attributes, the first seen first."""
        first, codes, lengths = self._combinations(names)
        cells = zip(*(self.own[name].take(first).cells() for name in names))
        return Counter(dict(zip(cells, np.bincount(codes, lengths).astype(int).tolist())))

    def distinct(self, name: str) -> list[Any]:
        """The values that an attribute has."""
        return self.own[name].compact.values.decoded

    def where(self, test: Callable[..., object], *names: str) -> Mask:
        """Which documents pass a test of these attributes. It is asked once a combination."""
        first, codes, lengths = self._combinations(names)
        cells = (self.own[name].take(first).cells() for name in names)
        return np.fromiter(map(bool, map(test, *cells)), bool, len(first))[codes].repeat(lengths)

    def held(self, lang: str) -> Mask:
        """Which documents are in a language, and are not set aside."""
        return self.where(lambda code, fault: code == lang and not fault, "lang", "fault")

    def _combinations(self, names: Sequence[str]) -> tuple[Ints, Ints, Ints]:
        """The first row of each; and for each run of like rows, its combination and length."""
        keys = np.zeros(len(self), np.int64)
        for name in names:
            keys = keys * len(self.own[name].values) + self.own[name].codes
        # Neighbours are mostly alike, which leaves little to sort.
        starts = np.flatnonzero(np.diff(keys, prepend=-1))
        _, first, codes = np.unique(keys[starts], return_index=True, return_inverse=True)
        order = np.argsort(first)
        return starts[first[order]], np.argsort(order)[codes], np.diff(starts, append=len(keys))

    def kinds(self) -> dict[str, bool]:
        """The fields that some document has, and whether all of each one's values are dates."""
        found = {}
        for name, column in self.fields.items():
            openings = np.frombuffer(column.values.lines, np.uint8)[column.values.bounds[:-1]]
            if used := {*np.flatnonzero(np.bincount(openings[column.codes])).tolist()} - {_NULL}:
                found[name] = used == {_DATE}
        return found

    def take(self, rows: Ints | Mask) -> "Catalogue":
        if rows.dtype == bool and rows.all():
            return self
        own, fields = (
            {name: column.take(rows) for name, column in columns.items()}
            for columns in (self.own, self.fields)
        )
        return Catalogue(own, fields, self.was[rows])

    def without_fields(self) -> "Catalogue":
        return Catalogue(self.own, {}, self.was)

    def __add__(self, other: "Catalogue") -> "Catalogue":
        if not other:
            return self
        names = {**self.fields, **other.fields}
        fields = {name: self._field(name) + other._field(name) for name in names}
        own = {name: column + other.own[name] for name, column in self.own.items()}
        return Catalogue(own, fields, np.r_[self.was, other.was])

    def changed(self, rows: Ints, entries: Sequence[Entry]) -> "Catalogue":
        """With these entries in the place of those in the rows."""
        if not entries:
            return self
        others = Catalogue.of(entries)
        own = {name: column.changed(rows, others.own[name]) for name, column in self.own.items()}
        names = {**self.fields, **others.fields}
        fields = {name: self._field(name).changed(rows, others._field(name)) for name in names}
        return Catalogue(own, fields, self.was)

    def _field(self, name: str) -> Coded:
        return self.fields.get(name) or Coded.blank(len(self))

    def assigned(self, name: str, cells: Coded) -> "Catalogue":
        """With other values of an attribute."""
        column = self.own[name].changed(np.arange(len(self)), cells)
        return Catalogue({**self.own, name: column}, self.fields, self.was)

    def same_as(self, earlier: "Catalogue", *names: str) -> Mask:
        """Which documents an earlier state of this catalogue has, with the same attributes."""
        if not earlier:
            return np.zeros(len(self), bool)
        rows = earlier.was.searchsorted(self.was).clip(max=len(earlier) - 1)
        same = earlier.was[rows] == self.was
        for name in names:
            same &= earlier.own[name].codes[rows] == self.own[name].codes
        return same

    def row_of(self, id: str) -> int | None:
        return next(iter(self.own["id"].rows_of(id).tolist()), None)


def _columns(artifact: Artifact) -> tuple[dict[str, Coded], dict[str, Coded]]:
    groups: dict[str, dict[str, Coded]] = {"own": {}, "fields": {}}
    for key, places in artifact["index"].items():
        lines, codes = (np.frombuffer(artifact["columns"], *place) for place in places.values())
        group, _, name = key.partition(".")
        groups[group][name] = Coded(Values(lines.tobytes()), codes.astype(np.int32))
    return groups["own"], groups["fields"]


def _columns_of_format_3(artifact: Artifact) -> tuple[dict[str, Coded], dict[str, Coded]]:
    """Or of an earlier one, which lacks the last attributes, or the fields."""
    size = artifact["codes"].shape[1]
    own = dict.fromkeys(_OWN, Coded.blank(size))
    for (name, values), codes in zip(artifact["fields"].items(), artifact["codes"]):
        own[name] = Coded(Values.of(values), codes)
    fields = {
        name: Coded(
            Values.of(decode(artifact[f"given.{number}.values"].tobytes())),
            artifact[f"given.{number}.codes"],
        )
        for number, name in enumerate(artifact.get("given", ()))
    }
    return own, fields


def no_document(id: str, known: Iterable[str]) -> WorkspaceError:
    near = nearest(id, list(known), 3)
    return WorkspaceError(
        f'no document has the id "{id[:200]}"',
        f"the nearest ids are {near}" if near else "build some documents first",
        private=False,
    )
