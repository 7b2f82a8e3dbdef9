"""What a question makes of a build at some cost, and keeps in the workspace for the next."""

import time
from collections.abc import Callable, Iterable
from pathlib import Path

from textmine.output.effects import Effect, current_caller
from textmine.store import derived
from textmine.store.folder import Folder
from textmine.store.manifest import Manifest
from textmine.store.objects import digest
from textmine.toolkit.arrays import Artifact

# What took fewer seconds than this is made again as quickly as it would be written.
WORTH_KEEPING = 0.05


def derive(
    folder: Folder,
    manifest: Manifest,
    make: Callable[[], Artifact],
    made_from: Iterable[tuple[str, str]],
    key: object,
) -> Artifact:
    """See `Snapshot.derived`. An artifact that the build lacks ties it to the catalogue."""
    from textmine.pipeline.provenance import of_code

    if not manifest.catalogue:
        return make()
    built = manifest.languages
    sources = [built[lang].artifacts.get(name, manifest.catalogue) for lang, name in made_from]
    sources = sources or [manifest.catalogue]
    name = derived.PREFIX + digest(sources, key, of_code(Path(make.__code__.co_filename)))
    may_write = Effect.CHANGES_WORKSPACE not in current_caller().closed
    if (found := derived.read(folder, name)) is None:
        started = time.thread_time()
        found = make()
        if may_write and time.thread_time() - started >= WORTH_KEEPING:
            derived.write(folder, name, found, sources)
    elif may_write:
        derived.touch(folder, name)
    return found
