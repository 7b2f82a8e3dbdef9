"""The catalogue: every document's id, label, fields and origin, and where its text is stored."""

import dataclasses
import json
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from textmine.artifacts.fields import labels_in
from textmine.errors import WorkspaceError, nearest
from textmine.store.objects import to_json
from textmine.toolkit.arrays import Artifact, Ints, encode
from textmine.toolkit.dates import Date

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


# These are stored in this order, and then `fields` by column.
_OWN = [own.name for own in dataclasses.fields(Entry)][:-1]


def pack_catalogue(entries: Sequence[Entry]) -> Artifact:
    values, codes = zip(*(encode([getattr(e, name) for e in entries]) for name in _OWN))
    names = list(dict.fromkeys(name for entry in entries for name in entry.fields))
    packed = {"fields": dict(zip(_OWN, values)), "codes": np.stack(codes), "given": names}
    dates = []
    for number, name in enumerate(names):
        distinct, places = encode([_spelt(entry.fields.get(name)) for entry in entries])
        spelt = [
            {"date": v[1]} if v[0] is Date else list(v[1]) if v[0] is list else v[1]
            for v in distinct
        ]
        packed[f"given.{number}.values"] = np.frombuffer(to_json(spelt), np.uint8)
        packed[f"given.{number}.codes"] = places
        if {kind for kind, _ in distinct} - {type(None)} == {Date}:
            dates.append(name)
    return {**packed, "dates": dates}


def _spelt(value: Any) -> tuple[type, Any]:
    return type(value), tuple(value) if isinstance(value, list) else value


def _given(artifact: Artifact, name: str) -> tuple[list[Any], Ints]:
    number = artifact["given"].index(name)
    values = json.loads(artifact[f"given.{number}.values"].tobytes())
    typed = [Date(value["date"]) if isinstance(value, dict) else value for value in values]
    return typed, artifact[f"given.{number}.codes"]


def unpack_catalogue(artifact: Artifact, with_fields: bool = False) -> list[Entry]:
    """Only a writer needs each entry's fields. A catalogue of format 1 has none."""
    columns = [
        map(values.__getitem__, codes.tolist())
        for values, codes in zip(artifact["fields"].values(), artifact["codes"])
    ]
    entries = [Entry(*values) for values in zip(*columns)]
    for name in artifact.get("given", ()) if with_fields else ():
        values, codes = _given(artifact, name)
        for entry, value in zip(entries, map(values.__getitem__, codes.tolist())):
            if value is not None:
                entry.fields[name] = value
    return entries


class Columns:
    """A catalogue by column: the documents that commands see, one language after another."""

    def __init__(self, artifact: Artifact, languages: Sequence[str]) -> None:
        self._artifact = artifact
        self.names: list[str] = artifact.get("given", [])
        self.dates: list[str] = artifact.get("dates", [])
        (langs, lang), (faults, fault) = self._own("lang"), self._own("fault")
        rank = np.array([[*languages, code].index(code) for code in langs], np.int32)[lang]
        rows = np.argsort(rank, kind="stable")
        self._rows = rows[np.array([not cause for cause in faults], bool)[fault[rows]]]

    def own(self, name: str) -> tuple[list[Any], Ints]:
        """The distinct values of one of `Entry`'s attributes, and each document's place in them."""
        values, codes = self._own(name)
        if name == "label" and any(len(labels_in(label)) > 1 for label in values):
            values = [labels_in(label) or None for label in values]
        return values, codes[self._rows]

    def given(self, name: str) -> tuple[list[Any], Ints]:
        """The same for a field that documents came with."""
        values, codes = _given(self._artifact, name)
        return values, codes[self._rows]

    def _own(self, name: str) -> tuple[list[Any], Ints]:
        return self._artifact["fields"][name], self._artifact["codes"][_OWN.index(name)]


def no_document(id: str, known: Iterable[str]) -> WorkspaceError:
    near = nearest(id, list(known), 3)
    return WorkspaceError(
        f'no document has the id "{id[:200]}"',
        f"the nearest ids are {near}" if near else "build some documents first",
        private=False,
    )
