"""Immutable objects: folders of `.npy` and JSON files that appear whole or not at all."""

import hashlib
import json
import os
import re
import shutil
import zlib
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from textmine.errors import PluginError, WorkspaceError
from textmine.toolkit.arrays import Artifact

_VALUES = "values.json"
_CHECKS = "checks.json"
PARTIAL = ".partial"
_NAME = re.compile(r"\w[\w.-]*")
# A mapped file stays open, and a process may be allowed as few as 256.
_LEAST_MAPPED = 1 << 18


class DamagedError(WorkspaceError):
    """An object is missing or cannot be read."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(f"{path} is damaged: {cause}", "`textmine build` rebuilds what is damaged")


def digest(*parts: object) -> str:
    """A key for these JSON values."""
    return hashlib.sha256(json.dumps(parts, sort_keys=True).encode()).hexdigest()[:24]


def content_digest(artifact: Artifact) -> str:
    """A key for an artifact that has no inputs to be known by."""
    return digest(
        {
            name: hashlib.sha256(value.tobytes()).hexdigest()
            if isinstance(value, np.ndarray)
            else value
            for name, value in artifact.items()
        }
    )


class Stored(Mapping[str, Any]):
    """An artifact on disk. Arrays are mapped into memory when first asked for."""

    def __init__(self, path: Path) -> None:
        self.path = path
        try:
            content = json.loads((path / _VALUES).read_bytes())
            self._values: dict[str, Any] = content["values"]
            self._arrays: list[str] = content["arrays"]
            if not all(map(_NAME.fullmatch, self._arrays)):
                raise ValueError("it names a file outside itself")
        except (OSError, ValueError, KeyError, TypeError) as error:
            raise DamagedError(path, error) from error
        self._names = [*self._values, *self._arrays]

    def __getitem__(self, name: str) -> Any:
        if name not in self._values and name in self._arrays:
            try:
                file = self.path / f"{name}.npy"
                mapped = file.stat().st_size >= _LEAST_MAPPED
                array = np.asarray(np.load(file, mmap_mode="r" if mapped else None))
                array.flags.writeable = False
                self._values[name] = array
            except Exception as error:  # A damaged header fails in any way that parsing can.
                raise DamagedError(self.path, error) from error
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def fingerprint(path: Path) -> str | None:
    """A key for an object's content, or None unless every byte of it is as it was written."""
    try:
        checks = json.loads((path / _CHECKS).read_bytes())
        sound = _VALUES in checks and all(map(_NAME.fullmatch, checks))
        sound = sound and all(checksum(path / name) == checks[name] for name in checks)
    except (OSError, ValueError, TypeError):
        return None
    return digest(checks) if sound else None


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total


class _Summing:
    """A file that sums what is written. Given a real one, numpy would hide a full disk's errno."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self.checksum = 0

    def write(self, block: bytes) -> None:
        self._file.write(block)
        self.checksum = zlib.crc32(block, self.checksum)


@contextmanager
def _synced(path: Path) -> Iterator[_Summing]:
    with path.open("wb") as file:
        yield _Summing(file)
        file.flush()
        os.fsync(file.fileno())


def write_object(path: Path, artifact: Artifact) -> str:
    """Write, sync and rename, and return the fingerprint. The caller must be the only writer."""
    arrays = [name for name, value in artifact.items() if isinstance(value, np.ndarray)]
    values = {name: value for name, value in artifact.items() if name not in arrays}
    partial = path.with_name(path.name + PARTIAL)
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    checks = {}
    try:
        for name in arrays:
            if not _NAME.fullmatch(name):
                raise PluginError(f'"{name}" cannot name an array', "use letters, digits and dots")
            with _synced(partial / f"{name}.npy") as file:
                np.save(file, np.ascontiguousarray(artifact[name]), allow_pickle=False)
            checks[f"{name}.npy"] = file.checksum
        with _synced(partial / _VALUES) as file:
            file.write(to_json({"arrays": arrays, "values": values}))
        checks[_VALUES] = file.checksum
        with _synced(partial / _CHECKS) as file:
            file.write(to_json(checks))
        if path.is_dir():  # It is damaged, but may hold the only copy of some texts.
            for name in (*checks, _CHECKS):
                (partial / name).replace(path / name)
            _sync_folder(path)
        else:
            _sync_folder(partial)
            partial.rename(path)
            _sync_folder(path.parent)
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return digest(checks)


def to_json(value: object, indent: int | None = None) -> bytes:
    return json.dumps(value, ensure_ascii=False, indent=indent).encode("utf-8", "surrogatepass")


def write_file(path: Path, content: bytes) -> None:
    """Replace a file in one step."""
    partial = path.with_name(path.name + PARTIAL)
    try:
        with _synced(partial) as file:
            file.write(content)
        partial.replace(path)
    finally:
        partial.unlink(missing_ok=True)
    _sync_folder(path.parent)


def discard(path: Path) -> None:
    """Delete an object so that no half of it is ever seen under its name."""
    if not path.name.endswith(PARTIAL):
        doomed = path.with_name(path.name + PARTIAL)
        shutil.rmtree(doomed, ignore_errors=True)
        path = path.rename(doomed)
    shutil.rmtree(path, ignore_errors=True)


def _sync_folder(path: Path) -> None:
    if os.name == "posix":
        descriptor = os.open(path, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
