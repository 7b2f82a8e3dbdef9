"""What a reading of input passes along: the files found, and the documents read from them."""

import os
import zipfile
from collections import Counter
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager
from dataclasses import dataclass, field
from pathlib import Path, PurePosixPath
from typing import IO, NamedTuple

from textmine.api import (
    Reader,
    Skipped,
    Source,
)
from textmine.ingest.archives import Allowance
from textmine.ingest.fields import Cells
from textmine.ingest.remembered import Remembered
from textmine.ingest.side_tables import Row

ZIP = ".zip"


class Incoming(NamedTuple):
    """A document as read. `named` is false where its id only says which line it was on."""

    id: str
    text: str
    label: str | None
    # The file that it came from, by which a later build knows it again.
    source: str | None
    named: bool
    # Whether it is the whole of its file.
    whole: bool
    # Whether it has a place for a label, and that is empty.
    blank: bool
    # Its fields as they were found, and the table over which they are typed.
    cells: Cells
    # Its text without the title, where one was put before it.
    body: str | None


@dataclass
class Coverage:
    """Where a reading looked. `files` says of each whether all of it could be read."""

    folders: list[Path] = field(default_factory=list)
    files: dict[str | None, bool] = field(default_factory=dict)

    def holds(self, source: str) -> bool:
        """Whether the file is in a folder that was read."""
        return any(map(Path(source).is_relative_to, self.folders))

    def lacks(self, source: str | None) -> bool:
        """Whether a document from this file would have been read, if it were still there."""
        if source is None or source in self.files:
            return source is not None and self.files[source]
        if not self.holds(source):
            return False
        try:
            os.stat(source)
        except OSError as error:  # A folder that cannot be entered may still hold it.
            return isinstance(error, FileNotFoundError | NotADirectoryError)
        return False


@dataclass(frozen=True, slots=True)
class Fault(Skipped):
    """Input that should have been a document, unlike a stray file in a folder."""


@dataclass(frozen=True)
class Found:
    """A file to read. `allowance` and `depth` are those of the archive that it is in."""

    name: str
    open: Callable[[], AbstractContextManager[IO[bytes]]]
    origin: str | None
    label: str | None
    folder: str | None = None
    allowance: Allowance | None = None
    depth: int = 0
    # Whether the user named it, and not a folder that holds it.
    named: bool = False

    @property
    def path(self) -> str:
        """Where it is, on the disk or in an archive."""
        return f"{self.origin}/{self.name}" if self.depth else self.origin or ""


@dataclass(frozen=True)
class Reading:
    """What the files of one input share."""

    source: Source
    readers: Mapping[str, Reader]
    writer_of: Callable[[Path | zipfile.Path], str | None]
    coverage: Coverage
    told: Counter[str]
    remembered: Remembered
    # The id and a hash of the text of each message so far.
    messages: set[tuple[str | None, int]] = field(default_factory=set)
    # By their paths: what tables say of files, and those tables.
    described: Mapping[str, Row] = field(default_factory=dict)
    side_tables: frozenset[str] = frozenset()

    def own_output(self, found: Found, path: Path | zipfile.Path) -> Skipped | None:
        """What textmine wrote is no document: it would bring back what was removed."""
        if writer := self.writer_of(path):
            self.coverage.files.setdefault(found.origin, True)
            return Skipped(found.name, f"written by {writer}, and read only when it is named")
        return None

    def suffix(self, found: Found) -> str:
        """`--format` is that of the files in an archive, unless it says "zip"."""
        suffix, forced = own_suffix(found), self.source.format
        if forced and suffix != ZIP and not (forced == "zip" and found.depth):
            return f".{forced}"
        return "" if suffix[1:].isdigit() else suffix

    def knows(self, suffix: str) -> bool:
        return suffix in self.readers or suffix == ZIP


def own_suffix(found: Found) -> str:
    return PurePosixPath(found.name.lower().removesuffix(".gz")).suffix
