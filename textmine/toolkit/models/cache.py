"""The user's cache, and what is derived into it."""

import os
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from textmine.output.progress import announce
from textmine.store.objects import DamagedError, Stored, discard, write_object
from textmine.temporary import temporary_cache
from textmine.toolkit.arrays import Artifact

_RECIPES_KEPT = 4


def cache_folders() -> Iterator[Path]:
    """Where cached things are looked for: the user's cache, and its stand-in if it is read-only."""
    if named := os.environ.get("TEXTMINE_CACHE"):
        own = Path(named).expanduser()
    else:
        from platformdirs import user_cache_path

        own = user_cache_path("textmine")
    yield own
    if not _is_writable(own):
        yield temporary_cache()


def cache_folder() -> Path:
    """The cache that is written to."""
    return list(cache_folders())[-1]


def _is_writable(folder: Path) -> bool:
    nearest = next(path for path in (folder, *folder.absolute().parents) if os.path.exists(path))
    return nearest.is_dir() and os.access(nearest, os.W_OK | os.X_OK)


@contextmanager
def installing(name: str) -> Iterator[None]:
    """Be the only process that puts this name into the cache."""
    from filelock import FileLock, Timeout

    cache_folder().mkdir(parents=True, exist_ok=True)
    lock = FileLock(cache_folder() / f"{name}.lock")
    try:
        held = lock.acquire(timeout=1)
    except Timeout:
        announce(f"waiting for another process to prepare {name}")
        held = lock.acquire()
    with held:
        yield


def evict(path: Path) -> bool:
    """Delete something from the cache, and say whether it was there."""
    with installing(path.name):
        if found := path.is_dir():
            discard(path)
    return found


@dataclass(frozen=True)
class Derived:
    """What `derive` makes on first use. The name ends with the recipe's version."""

    name: str
    about: str
    derive: Callable[[], Artifact]

    def find(self) -> Path | None:
        paths = [folder / self.name for folder in cache_folders()][::-1]
        return next(filter(os.path.isdir, paths), None)

    def fetch(self) -> Path:
        return self.find() or self._make()

    def _make(self) -> Path:
        path = cache_folder() / self.name
        with installing(self.name):
            if not path.is_dir():
                write_object(path, self.derive())
                self._prune()
        return path

    def _prune(self) -> None:
        """Delete what other recipes made, but for the latest few: another install may use them."""
        kind = self.name.rpartition("-")[0]
        others = [p for p in cache_folder().glob(f"{kind}-*") if p.is_dir() and not p.suffix]
        for path in sorted(others, key=lambda other: other.stat().st_mtime)[:-_RECIPES_KEPT]:
            with suppress(OSError):
                discard(path)
                path.with_suffix(".lock").unlink()

    def load(self) -> Artifact:
        try:
            return dict(Stored(self.fetch()))
        except DamagedError:
            announce(f"the cached {self.name} is damaged, and will be made again")
            self.remove()
            return Stored(self._make())

    def remove(self) -> bool:
        return evict(cache_folder() / self.name)
