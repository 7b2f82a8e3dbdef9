"""The files that were dropped on a workspace's page, and which go when their documents do."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import numpy as np

from textmine.output.progress import notice
from textmine.store.folder import Folder
from textmine.store.manifest import Manifest
from textmine.store.objects import DamagedError

UPLOADS = "uploads"


@contextmanager
def erasing_uploads(folder: Folder, ids: Collection[str]) -> Iterator[None]:
    """Once these documents have been removed, delete the dropped files that held no others."""
    files: set[str] = set()
    if ids and (folder.path / UPLOADS).is_dir():
        with suppress(DamagedError):
            manifest = folder.manifest() or Manifest()
            held = folder.catalogue(manifest.catalogue)
            rows = (row for row in map(held.row_of, ids) if row is not None)
            files = {*filter(None, held.take(np.fromiter(rows, int)).distinct("source"))}
            files |= set(folder.moved(files, manifest.home).values())
    yield
    uploads, needed = folder.path.resolve() / UPLOADS, folder.sources() if files else ()
    for file in (file for file in sorted(files) if Path(file).resolve().is_relative_to(uploads)):
        if file in needed:
            notice(f"{file} holds other documents too, and so still has the removed text")
        else:
            Path(file).unlink(missing_ok=True)
