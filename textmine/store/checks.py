"""Telling whether objects are as they were written, without reading those that nothing touched."""

import json
import os
import zlib
from collections.abc import Collection
from contextlib import suppress
from functools import cached_property
from pathlib import Path

from textmine.store.objects import PARTIAL, checks_of, checksum, digest

_RECORD = "checked"


class Checks:
    """An object is read unless its files have the sizes, times and inodes of its last check.

    So a copy is read once. With `thorough` all are read, which also finds what a disk has spoilt.
    """

    def __init__(self, objects: Path, thorough: bool) -> None:
        self._record, self._thorough = objects / _RECORD, thorough
        # For each object that was asked about, its stamp and its fingerprint if it is sound.
        self.seen: dict[str, list[str] | None] = {}

    def fingerprint(self, path: Path) -> str | None:
        """A key for an object's content, or None unless it is sound."""
        if path.name not in self.seen:
            self.seen[path.name] = self._checked(path)
        return found[1] if (found := self.seen[path.name]) else None

    def note(self, path: Path, fingerprint: str) -> None:
        """The object was written just now."""
        self.seen[path.name] = [_stamp(path), fingerprint]

    def save(self, keys: Collection[str]) -> None:
        """Remember which of these were sound. With no lock, as a lost record costs only time."""
        sound = {key: found for key in keys if (found := self.seen.get(key))}
        if sound != self._recorded:
            partial = self._record.with_name(_RECORD + PARTIAL)
            with suppress(OSError):
                partial.unlink(missing_ok=True)
                with partial.open("x") as file:
                    file.write(json.dumps([sound, digest(sound)]))
                partial.replace(self._record)

    def _checked(self, path: Path) -> list[str] | None:
        with suppress(OSError, ValueError, TypeError):
            stamp, known = _stamp(path), self._recorded.get(path.name)
            if known and known[0] == stamp and not self._thorough:
                return known
            checks = checks_of(path)
            if all(checksum(path / name) == checks[name] for name in checks):
                return [stamp, digest(checks)]
        return None

    @cached_property
    def _recorded(self) -> dict[str, list[str]]:
        with suppress(OSError, ValueError, TypeError):
            if self._record.is_file() and not self._record.is_symlink():
                sound, check = json.loads(self._record.read_bytes())
                return dict(sound) if digest(sound) == check else {}
        return {}


def _stamp(path: Path) -> str:
    found = ((file.name, file.stat(follow_symlinks=False)) for file in os.scandir(path))
    files = sorted((name, s.st_size, s.st_mtime_ns, s.st_ino) for name, s in found)
    return f"{zlib.crc32(repr(files).encode()):08x}"
