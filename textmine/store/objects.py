"""Immutable objects: folders of `.npy` and JSON files that appear whole or not at all."""

import hashlib
import io
import json
import mmap
import os
import re
import shutil
import sys
import weakref
import zlib
from collections.abc import Iterable, Iterator, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textmine.errors import PluginError, WorkspaceError
from textmine.toolkit.arrays import Artifact, Ints

_VALUES = "values.json"
_CHECKS = "checks.json"
PARTIAL = ".partial"
_NAME = re.compile(r"\w[\w.-]*")
# A mapped file stays open, and a process may be allowed as few as 256.
_LEAST_MAPPED = 1 << 18
_BLOCK = 1 << 22
# Syncs wait for the disk, and do so together.
_WRITERS = 4
# The file of each array that is mapped just now, by the array's id.
_mapped_from: dict[int, Path] = {}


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
                # Given a Path, numpy would resolve it, which takes as long as all the rest.
                array = np.asarray(np.load(str(file), mmap_mode="r" if mapped else None))
                array.flags.writeable = False
                self._values[name] = array
                if mapped:
                    _mapped_from[id(array)] = file
                    weakref.finalize(array, _mapped_from.pop, id(array)).atexit = False
            except Exception as error:  # A damaged header fails in any way that parsing can.
                raise DamagedError(self.path, error) from error
        return self._values[name]

    def __contains__(self, name: object) -> bool:
        return name in self._names

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def checks_of(path: Path) -> dict[str, int]:
    """Each file of an object, with the CRC-32 that it was written with."""
    checks = json.loads((path / _CHECKS).read_bytes())
    if _VALUES not in checks or not all(map(_NAME.fullmatch, checks)):
        raise ValueError("it names a file outside itself")
    return dict(checks)


def checksum(path: Path) -> int:
    total = 0
    with path.open("rb", buffering=0) as file:
        while block := file.read(1 << 20):
            total = zlib.crc32(block, total)
    return total


def in_one_array(groups: Mapping[str, Mapping[str, Ints]]) -> tuple[Ints, dict[str, Any]]:
    """Many arrays' bytes, with each one's arguments for `frombuffer`. Each file costs a sync."""
    data, index = bytearray(), dict[str, Any]()
    for name, parts in groups.items():
        index[name] = {}
        for part, array in parts.items():
            index[name][part] = array.dtype.str, len(array), len(data)
            data += array.tobytes() + bytes(-array.nbytes % 8)
    return np.frombuffer(data, np.uint8), index


def _write(path: Path, blocks: Iterable[bytes | memoryview]) -> int:
    """Write and sync a file, and return its sum."""
    total = 0
    with path.open("wb") as file:
        for block in blocks:
            file.write(block)
            total = zlib.crc32(block, total)
        file.flush()
        os.fsync(file.fileno())
    return total


def _npy(array: NDArray[Any]) -> Iterator[bytes | memoryview]:
    """What `np.save` writes. That would copy the array, and hide a full disk's errno."""
    if array.dtype.hasobject:
        raise ValueError("an array of objects cannot be stored")
    array, header = np.ascontiguousarray(array), io.BytesIO()
    np.lib.format.write_array_header_1_0(header, np.lib.format.header_data_from_array_1_0(array))
    yield header.getvalue()
    owner: object = array
    while isinstance(owner, np.ndarray) and not owner.flags.writeable:
        owner = owner.base
    data = array.reshape(-1).view(np.uint8).data if array.nbytes else b""
    for start in range(0, len(data), _BLOCK):
        yield data[start : start + _BLOCK]
        if isinstance(owner, mmap.mmap) and sys.platform != "win32":
            owner.madvise(mmap.MADV_DONTNEED)


def _write_array(path: Path, array: NDArray[Any]) -> int:
    """One that another object holds is shared with that, by a hard link."""
    if stored := _mapped_from.get(id(array)):
        with suppress(OSError, ValueError, KeyError):
            if stored.parent.parent == path.parent.parent:
                total = checks_of(stored.parent)[stored.name]
                os.link(stored, path)
                return total
    return _write(path, _npy(array))


def write_object(path: Path, artifact: Artifact) -> str:
    """Write, sync and rename, and return the fingerprint. The caller must be the only writer."""
    from concurrent.futures import ThreadPoolExecutor

    arrays = [name for name, value in artifact.items() if isinstance(value, np.ndarray)]
    values = {name: value for name, value in artifact.items() if name not in arrays}
    partial = path.with_name(path.name + PARTIAL)
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir()
    try:
        if odd := [name for name in arrays if not _NAME.fullmatch(name)]:
            raise PluginError(f'"{odd[0]}" cannot name an array', "use letters, digits and dots")
        files = [partial / f"{name}.npy" for name in arrays]
        with ThreadPoolExecutor(_WRITERS) as pool:
            sums = pool.map(_write_array, files, [artifact[name] for name in arrays])
            own = _write(partial / _VALUES, [to_json({"arrays": arrays, "values": values})])
            checks = {**{file.name: total for file, total in zip(files, sums)}, _VALUES: own}
        _write(partial / _CHECKS, [to_json(checks)])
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
        _write(partial, [content])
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
