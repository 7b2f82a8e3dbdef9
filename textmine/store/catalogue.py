"""The catalogue: every document's id, label and origin, and where its text is stored."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields

import numpy as np

from textmine.errors import WorkspaceError, choices
from textmine.toolkit.arrays import Artifact, encode

Content = tuple[str, str | None, str]


@dataclass(slots=True)
class Entry:
    """One document. `given` is the id that it came with, or "" for a record without one."""

    id: str
    lang: str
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

    @property
    def content(self) -> Content:
        """What decides its annotation. Documents with the same content share a shard's row."""
        return self.lang, self.variant, self.digest


_FIELDS = [field.name for field in fields(Entry)]


def pack_catalogue(entries: Sequence[Entry]) -> Artifact:
    values, codes = zip(*(encode([getattr(e, name) for e in entries]) for name in _FIELDS))
    return {"fields": dict(zip(_FIELDS, values)), "codes": np.stack(codes)}


def unpack_catalogue(artifact: Artifact) -> list[Entry]:
    columns = [
        map(values.__getitem__, codes.tolist())
        for values, codes in zip(artifact["fields"].values(), artifact["codes"])
    ]
    return [Entry(*values) for values in zip(*columns)]


def no_document(id: str, known: Iterable[str]) -> WorkspaceError:
    from rapidfuzz import fuzz, process

    near = [name for name, *_ in process.extract(id[:500], list(known), scorer=fuzz.ratio, limit=3)]
    return WorkspaceError(
        f'no document has the id "{id[:200]}"',
        f"the nearest ids are {choices(id, near)}" if near else "build some documents first",
        private=False,
    )
