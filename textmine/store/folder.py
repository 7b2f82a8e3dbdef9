"""A workspace's folder: the manifest, the objects that it names, and the writer's lock."""

import errno
import os
import platform
import re
import shutil
import time
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from textmine.errors import WorkspaceError
from textmine.store.catalogue import Catalogue
from textmine.store.checks import Checks
from textmine.store.derived import still_current
from textmine.store.manifest import Manifest, read_manifest, write_manifest
from textmine.store.objects import (
    PARTIAL,
    DamagedError,
    Stored,
    discard,
    write_file,
    write_object,
)
from textmine.toolkit.arrays import Artifact

SETTINGS = "textmine.toml"
_MANIFEST = "manifest.json"
_OBJECT = re.compile(r"[\w-]+-[0-9a-f]{24}(\.partial)?")
_NO_ROOM = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)
_NEW_SETTINGS = """\
# This workspace's settings. `textmine plugins list` shows the stages and their options.
#
# disable = ["classifier"]
#
# [stages.word2vec]
# window = 8
"""


class BusyError(WorkspaceError):
    """Another process is writing."""


def is_workspace(path: Path) -> bool:
    return (path / SETTINGS).is_file() and (path / "objects").is_dir()


def is_stored(path: Path) -> bool:
    """Whether a path is that of a workspace's own file, which only a build may write."""
    tops = (top for top in (path, *path.parents) if top.name in (SETTINGS, _MANIFEST, "objects"))
    return any(is_workspace(top.parent) for top in tops)


class Folder:
    """Reads take no lock: objects never change, and the manifest is replaced in one step."""

    def __init__(self, path: Path) -> None:
        self.path = path
        self._objects = path / "objects"
        self.scratch = self._objects / "scratch"
        self._manifests = (path / _MANIFEST, self._objects / _MANIFEST)
        # It has a build's number from before that is published until the rest is deleted.
        self._erasing = self._objects / "erasing"
        self._checks = Checks(self._objects, thorough=False)
        self._without_links: set[str] = set()

    def manifest(self) -> Manifest | None:
        """The manifest or else its spare, or None before the first build has finished."""
        self._refuse_links(self._objects, *self._manifests)
        present = [path for path in self._manifests if path.is_file()]
        try:
            for path in present[:-1]:
                with suppress(DamagedError):
                    return read_manifest(path)
            if not present and self.catalogues():
                raise DamagedError(self._manifests[0], "it is missing")
            return read_manifest(present[-1]) if present else None
        except DamagedError:
            if not self._names():
                raise self._foreign() from None
            raise

    def stamp(self) -> bytes | None:
        """What changes with every build, and is quicker to read than `manifest`."""
        with suppress(OSError):
            return self._manifests[0].read_bytes()
        return None

    def catalogue(self, key: str) -> Catalogue:
        """Every document of a catalogue, with those that are set aside."""
        return Catalogue.unpack(self.get(key)) if key else Catalogue.of()

    def sources(self) -> set[str]:
        """The files that the documents came from, also where those went along with a move."""
        with suppress(DamagedError):
            manifest = self.manifest() or Manifest()
            found = {*filter(None, self.catalogue(manifest.catalogue).distinct("source"))}
            return found | set(self.moved(found, manifest.home).values())
        return set()

    def installed_stages(self) -> set[str]:
        """The stages of installed packages that any build here has seen."""
        with suppress(DamagedError):
            return set(self.get((self.manifest() or Manifest()).report).get("installed", ()))
        return set()

    def moved(self, files: Iterable[str], home: str) -> dict[str, str]:
        """The files that lie as these did to the workspace, when that was at `home`."""
        here, twins = str(self.path.resolve()), {}
        for file in files if home and home != here else ():
            with suppress(ValueError):  # On Windows, a file on another drive.
                twin = os.path.normpath(os.path.join(here, os.path.relpath(file, home)))
                if twin != file and os.path.isfile(twin):
                    twins[file] = twin
        return twins

    def catalogues(self) -> list[str]:
        """Every catalogue that is here, the newest first."""
        paths = [*self._objects.glob("catalogue-*"), *self._objects.glob("spare-*")]
        paths.sort(key=lambda path: -path.stat().st_mtime)
        return [path.name for path in paths if not path.suffix]

    def verify(self, manifest: Manifest, thorough: bool) -> None:
        """Fail unless a build is as it was written. `Checks` says which bytes are read."""
        self._checks = Checks(self._objects, thorough)
        if self._erasing.exists():
            with suppress(BusyError), self._locked():
                self._finish_erasing()
        keys = manifest.objects
        if self.has(manifest.catalogue):
            keys |= {*filter(None, self.catalogue(manifest.catalogue).distinct("shard"))}
        damaged = sorted(key for key in keys if not self.has(key))
        self._checks.save(keys)
        if damaged:
            more = f" and {len(damaged) - 3:,} more" if len(damaged) > 3 else ""
            raise DamagedError(self.path, f"changed or missing: {', '.join(damaged[:3])}{more}")
        for path in self._manifests:
            if keys and path.exists():
                read_manifest(path)

    def fingerprint(self, key: str) -> str | None:
        """A key for the content of a sound object. A writer checks each object once for it."""
        return self._checks.fingerprint(self.object(key)) if key else None

    def has(self, key: str) -> bool:
        return self.fingerprint(key) is not None

    def get(self, key: str) -> Stored:
        return Stored(self.object(key))

    def put(self, key: str, artifact: Artifact) -> None:
        if not self.has(key):
            self._checks.note(self.object(key), write_object(self.object(key), artifact))

    def commit(self, manifest: Manifest, shards: set[str]) -> None:
        """Publish a build, then delete every object that it does not use."""
        write_file(self._erasing, b"%d" % manifest.number)
        for path in reversed(self._manifests):
            write_manifest(path, manifest)
        if self._keep_only(used := manifest.objects | shards | {*still_current(self, manifest)}):
            self._erasing.unlink()
        self._checks.save(used)

    def _finish_erasing(self) -> None:
        """A writer that was killed after it published has left the texts that it removed."""
        with suppress(DamagedError, FileNotFoundError):
            manifest, number = self.manifest() or Manifest(), self._erasing.read_bytes()
            if number != b"%d" % manifest.number or not self.has(manifest.catalogue):
                return
            shards = {*self.catalogue(manifest.catalogue).distinct("shard")}
            if not self._keep_only(manifest.objects | shards | {*still_current(self, manifest)}):
                raise WorkspaceError(
                    f"removed texts cannot be erased from {self._objects}",
                    "close the programs that have the workspace open, and check its permissions",
                )
            self._erasing.unlink()

    def abandon(self) -> None:
        """Delete what earlier failed builds left: all that this writer has not asked about."""
        self._keep_only(self._checks.seen)

    def _keep_only(self, used: Container[str]) -> bool:
        """Whether all else is gone."""
        for name in self._names():
            if name not in used:
                with suppress(OSError):  # Windows keeps a file that a reader has mapped.
                    discard(self._objects / name)
        return all(name in used for name in self._names())

    @contextmanager
    def writing(self, thorough: bool = False) -> Iterator[None]:
        """Be the only writer, making the folder if need be."""
        with suppress(DamagedError):
            self.manifest()  # A newer format is refused before anything is touched.
        new = not self.path.exists()
        try:
            self._create()
            with self._locked():
                try:
                    self._checks = Checks(self._objects, thorough)
                    with suppress(WorkspaceError):  # This build's own commit will try again.
                        self._finish_erasing()
                    yield
                finally:
                    if new and not self._names():
                        shutil.rmtree(self.path, ignore_errors=True)
        except OSError as error:
            if error.errno not in _NO_ROOM:
                raise
            raise WorkspaceError(
                f"no room to write to {self.path}: {error.strerror}",
                "free some space and run it again; the last build and the finished work are kept",
            ) from error

    @contextmanager
    def _locked(self) -> Iterator[None]:
        """The system frees the lock of a writer that is killed; what that left is cleared here."""
        from filelock import FileLock, Timeout

        holder = self.scratch / "writer"
        self._refuse_links(self.path / (_MANIFEST + PARTIAL), *self._objects.iterdir(), holder)
        try:
            lock = FileLock(self._objects / "lock").acquire(timeout=0)
        except Timeout:
            who = ""
            with suppress(OSError, ValueError):
                who = holder.read_text("utf-8")
            raise BusyError(
                f"{who or 'another process'} is writing to {self.path}",
                "wait for it to finish; questions still work",
            ) from None
        with lock:
            for name in (self.scratch.name, *(n for n in self._names() if n.endswith(PARTIAL))):
                shutil.rmtree(self._objects / name, ignore_errors=True)
            self.scratch.mkdir(exist_ok=True)
            since = time.strftime("%H:%M")
            holder.write_text(f"process {os.getpid()} ({platform.node()}, since {since})", "utf-8")
            try:
                yield
            finally:
                shutil.rmtree(self.scratch, ignore_errors=True)

    def _names(self) -> list[str]:
        names = os.listdir(self._objects) if self._objects.is_dir() else ()
        return sorted(filter(_OBJECT.fullmatch, names), reverse=True)

    def _foreign(self) -> WorkspaceError:
        return WorkspaceError(
            f"{self.path} is not a workspace, and is not empty",
            "name a new or empty folder with --workspace",
        )

    def _create(self) -> None:
        settings = self.inside(SETTINGS)
        if not (self._names() or any(path.is_file() for path in (settings, *self._manifests))):
            if self.path.exists() and (self.path.is_file() or any(self.path.iterdir())):
                raise self._foreign()
            self.path.mkdir(parents=True, exist_ok=True)
        if not settings.exists():
            settings.write_text(_NEW_SETTINGS, encoding="utf-8")
        self._objects.mkdir(exist_ok=True)

    def inside(self, name: str) -> Path:
        """The path of a file that users keep in the workspace."""
        path = self.path / name
        self._refuse_links(*(path, *path.parents)[: len(Path(name).parts)])
        return path

    def object(self, key: str) -> Path:
        if not _OBJECT.fullmatch(key):
            raise DamagedError(self.path, f"{key!r} is not the name of an object")
        path = self._objects / key
        if key not in self._without_links:
            self._refuse_links(path)
            with suppress(OSError):  # It is yet to be written, or is damaged.
                self._refuse_links(*os.scandir(path))
                self._without_links.add(key)
        return path

    @staticmethod
    def _refuse_links(*paths: Path | os.DirEntry[str]) -> None:
        """In a workspace from someone else, a link may lead to any file of the user's."""
        for link in (path for path in paths if path.is_symlink()):
            raise WorkspaceError(
                f"{os.fspath(link)} is a symbolic link, and a workspace's links are never followed",
                "delete it, or put the file or folder itself there",
            )
