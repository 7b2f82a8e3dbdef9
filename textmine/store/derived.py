"""Objects that questions derive from a build's own and keep beside them, with no lock."""

import os
import secrets
import shutil
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING

from textmine.errors import WorkspaceError
from textmine.store.manifest import Manifest
from textmine.store.objects import PARTIAL, DamagedError, discard, write_object
from textmine.toolkit.arrays import Artifact

if TYPE_CHECKING:
    from textmine.store.folder import Folder

PREFIX = "derived-"
# Each names here the objects that it was made from, and lasts no longer than they do.
_SOURCES = "derived from"
# The least recently used go when there are more, or when all take so many times the largest.
_MOST, _MOST_TIMES_LARGEST = 64, 8


def read(folder: "Folder", key: str) -> Artifact | None:
    """With every array open, as any commit may delete the files."""
    try:
        return {name: value for name, value in folder.get(key).items() if name != _SOURCES}
    except DamagedError:
        return None


def touch(folder: "Folder", key: str) -> None:
    with suppress(OSError):
        os.utime(folder.object(key))


def write(folder: "Folder", key: str, artifact: Artifact, sources: list[str]) -> None:
    """Keep an object, unless the disk refuses it or a commit has outdated it.

    Its folder is made before the manifest is read. So a commit either comes in time to be seen,
    or finds that folder and deletes it, and then nothing more can be written there.
    """
    path = folder.object(key)
    partial = folder.object(f"{PREFIX}{secrets.token_hex(12)}{PARTIAL}")

    def current() -> bool:
        return (folder.manifest() or Manifest()).objects.issuperset(sources)

    with suppress(OSError, WorkspaceError):
        partial.mkdir()
        try:
            if current():
                write_object(partial / key, {**artifact, _SOURCES: sources})
                if path.exists() and read(folder, key) is None:
                    discard(path)
                (partial / key).rename(path)
                if not current():  # The commit looked for it while it moved.
                    discard(path)
                _evict(path.parent)
        finally:
            shutil.rmtree(partial, ignore_errors=True)


def still_current(folder: "Folder", manifest: Manifest) -> Iterator[str]:
    """The keys of the sound ones whose sources are all in this build."""
    for path in _present(folder.scratch.parent):
        with suppress(WorkspaceError, KeyError, TypeError):
            if manifest.objects.issuperset(folder.get(path.name)[_SOURCES]) and folder.has(
                path.name
            ):
                yield path.name


def _present(objects: Path) -> list[Path]:
    return [
        path for path in objects.glob(f"{PREFIX}*") if not path.suffix and not path.is_symlink()
    ]


def _evict(objects: Path) -> None:
    paths = sorted(_present(objects), key=lambda path: -path.stat().st_mtime)
    sizes = [sum(file.stat().st_size for file in path.iterdir()) for path in paths]
    for place, path in enumerate(paths):
        if place >= _MOST or sum(sizes[: place + 1]) > _MOST_TIMES_LARGEST * max(sizes):
            discard(path)
