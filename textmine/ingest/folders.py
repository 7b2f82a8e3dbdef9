"""From what the user named to the files to read, each once."""

import os
import sys
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import IO

from textmine.api import (
    Skipped,
)
from textmine.errors import InputError
from textmine.ingest.archives import spooled
from textmine.ingest.incoming import ZIP, Fault, Found, Reading
from textmine.output.effects import current_call
from textmine.store.folder import is_workspace

HIDDEN = (".", "~$", "__MACOSX")


def files_of(
    item: str | os.PathLike[str], seen: set[Path], reading: Reading
) -> Iterator[Found | Skipped]:
    if item == "-":
        with suppress(OSError, ValueError):
            current_call().reads(os.fstat(sys.stdin.fileno()))
        yield Found("stdin", partial(spooled, sys.stdin.buffer), None, None, named=True)
    elif (path := Path(item).expanduser()).is_dir():
        yield from _folder(path, seen, reading)
    elif _first_visit(path, seen):
        folder = path.resolve().parent.name
        found = replace(_on_disk(path, path.name, None, folder), named=True)
        yield found if reading.suffix(found) == ZIP else replace(found, label=folder)


def _folder(root: Path, seen: set[Path], reading: Reading) -> Iterator[Found | Skipped]:
    if is_workspace(root):
        raise InputError(f"{root} is a workspace, not documents", "name it with --workspace")
    reading.coverage.folders.append(root.resolve())
    # Loose files are of the folder's own class, unless its subfolders are the classes.
    nested = any(path.is_dir() and _wanted(path) for path in root.iterdir())
    own = root.resolve().name
    loose = None if nested else own
    for path in _walk(root, seen):
        name = path.relative_to(root).as_posix()
        if path.is_dir():
            yield Fault(name, "the folder cannot be listed")
        elif not path.is_file():
            yield Skipped(name, "not a regular file")
        else:
            label = name.partition("/")[0] if "/" in name else loose
            found = _on_disk(path, name, label, name.rpartition("/")[0] or own)
            yield reading.own_output(found, path) or found


def _on_disk(path: Path, name: str, label: str | None, folder: str) -> Found:
    if path.is_file():
        return Found(name, partial(_opened, path), str(path.resolve()), label, folder)
    return Found(name, partial(_pipe, path), None, label)


def _opened(path: Path) -> IO[bytes]:
    current_call().reads(path.stat())
    return path.open("rb")


@contextmanager
def _pipe(path: Path) -> Iterator[IO[bytes]]:
    with path.open("rb") as stream, spooled(stream) as copy:
        yield copy


def _wanted(path: Path) -> bool:
    return not (path.name.startswith(HIDDEN) or is_workspace(path))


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
