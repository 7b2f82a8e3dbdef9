"""Immutable objects: folders of `.npy` and JSON files that appear whole or not at all."""

import hashlib
import json
import os
import re
import shutil
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from textmine.analysis.arrays import Artifact
from textmine.errors import PluginError, WorkspaceError

_VALUES = "values.json"
PARTIAL = ".partial"


class DamagedError(WorkspaceError):
    """An object is missing or cannot be read."""

    def __init__(self, path: Path, cause: object) -> None:
        super().__init__(
            f"{path} is damaged: {cause}", "restore it from a copy, or build a new workspace"
        )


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
        except (OSError, ValueError, KeyError) as error:
            raise DamagedError(path, error) from error
        self._names = [*self._values, *self._arrays]

    def __getitem__(self, name: str) -> Any:
        if name not in self._values and name in self._arrays:
            try:
                self._values[name] = np.asarray(np.load(self.path / f"{name}.npy", mmap_mode="r"))
            except (OSError, ValueError, EOFError) as error:
                raise DamagedError(self.path, error) from error
        return self._values[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._names)

    def __len__(self) -> int:
        return len(self._names)


def write_object(path: Path, artifact: Artifact) -> None:
    """Write, sync and rename. The caller holds the lock that makes it the only writer."""
    arrays = [name for name, value in artifact.items() if isinstance(value, np.ndarray)]
    values = {name: value for name, value in artifact.items() if name not in arrays}
    partial = path.with_name(path.name + PARTIAL)
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        for name in arrays:
            if not re.fullmatch(r"\w[\w.-]*", name):
                raise PluginError(f'"{name}" cannot name an array', "use letters, digits and dots")
            with (partial / f"{name}.npy").open("wb") as file:
                np.save(file, np.ascontiguousarray(artifact[name]), allow_pickle=False)
                file.flush()
                os.fsync(file.fileno())
        write_json(partial / _VALUES, {"arrays": arrays, "values": values})
        partial.rename(path)
        _sync_folder(path.parent)
    finally:
        shutil.rmtree(partial, ignore_errors=True)


def write_json(path: Path, value: object, indent: int | None = None) -> None:
    """Replace a JSON file in one step."""
    partial = path.with_name(path.name + PARTIAL)
    with partial.open("wb") as file:
        text = json.dumps(value, ensure_ascii=False, indent=indent)
        file.write(text.encode("utf-8", "surrogatepass"))
        file.flush()
        os.fsync(file.fileno())
    partial.replace(path)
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
