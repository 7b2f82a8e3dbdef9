"""A workspace's folder: the manifest, the objects that it names, and the writer's lock."""

import json
import os
import re
import shutil
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from textmine.analysis.arrays import Artifact
from textmine.errors import WorkspaceError
from textmine.store.catalogue import Entry, unpack_catalogue
from textmine.store.objects import DamagedError, Stored, discard, write_json, write_object

FORMAT = 1
SETTINGS = "textmine.toml"
_OBJECT = re.compile(r"[\w-]+-[0-9a-f]{24}(\.partial)?")
_NEW_SETTINGS = """\
# This workspace's settings. `textmine plugins list` shows the stages and their options.
#
# disable = ["classifier"]
#
# [stages.word2vec]
# window = 8
"""


@dataclass
class Built:
    """One language of a workspace.

    `chain` is the key of the annotators that made its shards; `recipes` has what each artifact was
    made from.
    """

    documents: int
    labels: dict[str, int]
    chain: str
    artifacts: dict[str, str]
    recipes: dict[str, str]
    summary: dict[str, Any]


@dataclass
class Manifest:
    """The last finished build."""

    format: int = FORMAT
    catalogue: str = ""
    report: str = ""
    seed: int = 0
    # Imported vectors, which stand in for a language's base vectors.
    bases: dict[str, str] = field(default_factory=dict)
    languages: dict[str, Built] = field(default_factory=dict)


def is_workspace(path: Path) -> bool:
    return (path / SETTINGS).is_file() and (path / "objects").is_dir()


class Folder:
    """Reads take no lock: objects never change, and the manifest is replaced in one step."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self.scratch = path / "objects" / "scratch"
        self._manifest = path / "manifest.json"

    def manifest(self) -> Manifest | None:
        """The manifest, or None before the first build has finished."""
        if not self._manifest.is_file():
            return None
        try:
            data = json.loads(self._manifest.read_bytes())
            if data["format"] > FORMAT:
                raise WorkspaceError(
                    f"{self.path} has format {data['format']}; this textmine reads up to {FORMAT}",
                    "upgrade textmine",
                )
            languages = {code: Built(**built) for code, built in data["languages"].items()}
            return Manifest(**{**data, "languages": languages})
        except (ValueError, KeyError, TypeError) as error:
            raise DamagedError(self._manifest, repr(error)) from error

    def entries(self, manifest: Manifest) -> list[Entry]:
        return unpack_catalogue(self.get(manifest.catalogue)) if manifest.catalogue else []

    def has(self, key: str) -> bool:
        return self._object(key).is_dir()

    def get(self, key: str) -> Stored:
        return Stored(self._object(key))

    def put(self, key: str, artifact: Artifact) -> None:
        if not self.has(key):
            write_object(self._object(key), artifact)

    def commit(self, manifest: Manifest, shards: set[str]) -> None:
        """Publish a build, then delete every object that it does not use."""
        write_json(self._manifest, asdict(manifest), indent=1)
        used = {manifest.catalogue, manifest.report, *manifest.bases.values(), *shards}
        used.update(
            key for built in manifest.languages.values() for key in built.artifacts.values()
        )
        for path in sorted((self.path / "objects").iterdir(), reverse=True):
            if _OBJECT.fullmatch(path.name) and path.name not in used:
                with suppress(OSError):  # Windows keeps a file that a reader has mapped.
                    discard(path)

    @contextmanager
    def writing(self) -> Iterator[None]:
        """Be the only writer, making the folder if need be."""
        from filelock import FileLock, Timeout

        new = not self.path.exists()
        self._create()
        holder = self.scratch / "writer"
        try:
            lock = FileLock(self.path / "objects" / "lock").acquire(timeout=0)
        except Timeout:
            who = f"process {holder.read_text()}" if holder.exists() else "another process"
            raise WorkspaceError(
                f"{who} is writing to {self.path}", "wait for it to finish; questions still work"
            ) from None
        with lock:
            try:
                shutil.rmtree(self.scratch, ignore_errors=True)
                self.scratch.mkdir()
                holder.write_text(str(os.getpid()))
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)
                if new and not any(map(_OBJECT.fullmatch, os.listdir(self.path / "objects"))):
                    shutil.rmtree(self.path, ignore_errors=True)

    def _create(self) -> None:
        settings = self.path / SETTINGS
        if not (settings.is_file() or self._manifest.is_file()):
            if self.path.exists() and (self.path.is_file() or any(self.path.iterdir())):
                raise WorkspaceError(
                    f"{self.path} is not a workspace, and is not empty",
                    "name a new or empty folder with --workspace",
                )
            self.path.mkdir(parents=True, exist_ok=True)
            settings.write_text(_NEW_SETTINGS, encoding="utf-8")
        (self.path / "objects").mkdir(exist_ok=True)

    def _object(self, key: str) -> Path:
        if not _OBJECT.fullmatch(key):
            raise DamagedError(self._manifest, f"{key!r} is not the name of an object")
        return self.path / "objects" / key
