"""From what the user named to documents: walking folders, opening files, giving ids."""

import gzip
import io
import os
import shutil
import sys
import tempfile
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import ExitStack
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from typing import IO

from textmine.api import (
    LONGEST_DOCUMENT,
    File,
    Reader,
    Record,
    Skipped,
    Source,
    Unreadable,
    to_record,
)
from textmine.errors import InputError, UsageError, choices
from textmine.output.progress import notice
from textmine.store.folder import is_workspace


@dataclass(frozen=True, slots=True)
class Incoming:
    """A document as read. `named` is false where its id only says which line it was on."""

    id: str
    text: str
    label: str | None
    # The file that it came from, by which a later build knows it again.
    source: str | None
    named: bool


@dataclass(frozen=True, slots=True)
class Fault(Skipped):
    """Input that should have been a document, unlike a stray file in a folder."""


def read(source: Source, readers: Mapping[str, Reader]) -> Iterator[Incoming | Skipped]:
    """Every document in order. A bad file in a folder is skipped; one that was named fails."""
    _check(source, readers)
    if source.text is not None:
        yield _incoming(Record(source.text), "text", None, None)
    seen: set[Path] = set()
    for number, item in enumerate(source.inputs, 1):
        if isinstance(item, Mapping):
            yield _incoming(to_record(item, source, number), "record", None, None)
        elif item == "-":
            yield from _file(None, "stdin", None, source, readers)
        elif (path := Path(item).expanduser()).is_dir():
            yield from _folder(path, seen, source, readers)
        elif _first_visit(path, seen):
            label = path.resolve().parent.name
            yield from _file(path, path.name, label, source, readers)


def documents(items: Iterable[Incoming | Skipped]) -> Iterator[Incoming]:
    """For a command that answers for each document, where a gap would misplace later answers."""
    for item in items:
        if isinstance(item, Fault):
            raise InputError(f"{item.id}: {item.reason}", "mend it, or leave it out")
        if isinstance(item, Skipped):
            notice(f"skipped {item.id}: {item.reason}")
        else:
            yield item


def _check(source: Source, readers: Mapping[str, Reader]) -> None:
    if not source.inputs and source.text is None:
        raise UsageError("no input", "name a file, a folder or -, or give --text")
    if source.format and f".{source.format}" not in readers:
        formats = choices(source.format, (suffix[1:] for suffix in readers if suffix))
        raise UsageError(f'no reader for "{source.format}"', f"the formats are {formats}")
    try:
        "".encode(source.encoding or "utf-8")
    except LookupError:
        raise UsageError(f'no encoding "{source.encoding}"', "try utf-8 or cp1251") from None
    for item in source.inputs:
        if not (
            isinstance(item, Mapping) or item == "-" or os.path.exists(os.path.expanduser(item))
        ):
            raise InputError(
                f"no such file or folder: {str(item)[:200]}",
                "check the path; a document itself goes after --text",
            )


def _folder(
    root: Path, seen: set[Path], source: Source, readers: Mapping[str, Reader]
) -> Iterator[Incoming | Skipped]:
    if is_workspace(root):
        raise InputError(f"{root} is a workspace, not documents", "name it with --workspace")
    # Loose files are of the folder's own class, unless its subfolders are the classes.
    nested = any(path.is_dir() and _wanted(path) for path in root.iterdir())
    loose = None if nested else root.resolve().name
    for path in _walk(root, seen):
        name = path.relative_to(root).as_posix()
        if path.is_dir():
            yield Fault(name, "the folder cannot be listed")
        elif not path.is_file():
            yield Skipped(name, "not a regular file")
        elif _suffix(name, source) not in readers:
            yield Skipped(name, f"no reader for {_suffix(name, source)} files")
        else:
            label = name.partition("/")[0] if "/" in name else loose
            try:
                yield from _file(path, name, label, source, readers)
            except InputError as error:
                yield Fault(name, str(error).removeprefix(name).lstrip(",: "))


def _wanted(path: Path) -> bool:
    return not (path.name.startswith((".", "~$", "__MACOSX")) or is_workspace(path))


def _walk(folder: Path, seen: set[Path]) -> Iterator[Path]:
    """The files below a folder, and the folders that cannot be listed."""
    if not _first_visit(folder, seen):
        return
    try:
        paths = sorted(filter(_wanted, folder.iterdir()))
    except OSError:
        yield folder
        return
    for path in paths:
        if path.is_dir():
            yield from _walk(path, seen)
        elif _first_visit(path, seen):
            yield path


def _first_visit(path: Path, seen: set[Path]) -> bool:
    """What is named twice, or reached again through a link, is read once."""
    real = Path(os.path.realpath(path))
    first = real not in seen
    seen.add(real)
    return first


def _suffix(name: str, source: Source) -> str:
    if source.format:
        return f".{source.format}"
    suffix = PurePosixPath(name.lower().removesuffix(".gz")).suffix
    return "" if suffix[1:].isdigit() else suffix


def _file(
    path: Path | None, name: str, label: str | None, source: Source, readers: Mapping[str, Reader]
) -> Iterator[Incoming | Skipped]:
    suffix = _suffix(name, source)
    if suffix not in readers:
        raise InputError(
            f"{name}: no reader for {suffix} files",
            f"textmine reads {' '.join(sorted(filter(None, readers)))}; --format picks one",
        )
    origin = str(path.resolve()) if path and path.is_file() else None
    try:
        with ExitStack() as stack:
            file = File(name, _opened(path, stack), source)
            for record in readers[suffix].read(file):
                yield _incoming(record, name, origin, label if source.label_folders else None)
    except UnicodeError as error:
        raise InputError(f"{name} cannot be decoded: {error}", "name its --encoding") from error
    except (OSError, EOFError, zlib.error) as error:
        cause = getattr(error, "strerror", None) or error
        raise InputError(f"{name} cannot be read: {cause}", "check the file") from error


def _opened(path: Path | None, stack: ExitStack) -> IO[bytes]:
    """A stream that can be rewound, unpacked if it is gzipped."""
    stream: IO[bytes] = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
    if not (path and path.is_file()):
        spool = stack.enter_context(tempfile.TemporaryFile())  # noqa: SIM115
        shutil.copyfileobj(stream, spool)
        stream = spool
        stream.seek(0)
    gzipped = stream.read(2) == b"\x1f\x8b"
    stream.seek(0)
    return io.BufferedReader(gzip.GzipFile(fileobj=stream)) if gzipped else stream


def _incoming(
    record: Record | Unreadable, name: str, origin: str | None, label: str | None
) -> Incoming | Skipped:
    place = name if record.line is None else f"{name}:{record.line}"
    if isinstance(record, Unreadable):
        return Fault(place, record.reason)
    if len(record.text) > LONGEST_DOCUMENT:
        return Fault(record.id or place, f"longer than {LONGEST_DOCUMENT:,} characters")
    named = record.id is not None or record.line is None
    return Incoming(record.id or place, record.text, record.label or label, origin, named)
