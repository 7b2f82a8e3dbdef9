"""Keeping dropped files in the workspace, where a repair finds them as it finds any input."""

import hashlib
import re
import shutil
import tempfile
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import IO

from textmine.api import UsageError
from textmine.store.folder import SETTINGS, Folder
from textmine.workspace import Workspace
from textmine.workspace.uploads import UPLOADS

_DEEPEST, _LONGEST_NAME_BYTES, _BLOCK = 12, 200, 1 << 20
_UNSAFE = re.compile(r'[\x00-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff<>:"|?*]')
_DEVICE = re.compile(r"(con|prn|aux|nul|com\d|lpt\d)(\.|$)", re.IGNORECASE)
_creating = threading.Lock()


def safe_name(given: str) -> Path:
    """A dropped file's path, as one that stays below any folder on any system."""
    parts = (_UNSAFE.sub("_", part).rstrip(". ") for part in re.split(r"[/\\]", given))
    return Path(*[_safe_part(part) for part in parts if part][-_DEEPEST:] or ["file"])


def _safe_part(part: str) -> str:
    # Its end is kept, as that has the suffix.
    part = part.encode()[-_LONGEST_NAME_BYTES:].decode(errors="ignore")
    return f"_{part}" if _DEVICE.match(part) or part.lower() == SETTINGS else part


def keep(workspace: Workspace, files: Sequence[tuple[str, IO[bytes]]]) -> Path:
    """The folder that now has these files. Each drop has its own, so that none replaces another."""
    if not files:
        raise UsageError("the request has no file", "send files as multipart/form-data")
    with _creating:
        if not workspace.file(SETTINGS).exists():
            workspace.path.mkdir(parents=True, exist_ok=True)
            with Folder(workspace.path.absolute()).writing():  # This makes it a workspace.
                pass
    uploads, digest = workspace.file(UPLOADS), hashlib.sha256()
    uploads.mkdir(exist_ok=True)
    with tempfile.TemporaryDirectory(dir=uploads, prefix=".") as partial:
        for given, stream in sorted(files, key=lambda file: file[0]):
            name = safe_name(given)
            with _created(Path(partial), name) as copy:
                while block := stream.read(_BLOCK):
                    copy.write(block)
                    digest.update(block)
                digest.update(b"\0%b\0%d" % (bytes(name), copy.tell()))
        # The documents get the last name as their field `folder`.
        folder = workspace.file(f"{UPLOADS}/{digest.hexdigest()[:16]}/{UPLOADS}")
        folder.mkdir(parents=True, exist_ok=True)
        shutil.copytree(partial, folder, copy_function=shutil.move, dirs_exist_ok=True)
    return folder


def _created(folder: Path, name: Path) -> IO[bytes]:
    """A second file of one name gets a number."""
    path, number = folder / name, 1
    while path.exists():
        number += 1
        path = path.with_name(f"{name.stem} ({number}){name.suffix}")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
    except (FileExistsError, NotADirectoryError):
        raise UsageError(f"{name.parent} is both a file and a folder", "rename one") from None
    return path.open("xb")
