"""Finding what the last build left, though it be damaged or moved."""

import filecmp
import json
import os
from collections import defaultdict
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import numpy as np

from textmine.api import Reader, Source
from textmine.errors import TextmineError
from textmine.ingest.incoming import Incoming
from textmine.ingest.inputs import read
from textmine.output.progress import notice
from textmine.pipeline.shard_writer import text_digest
from textmine.store.catalogue import Catalogue, Entry
from textmine.store.folder import Folder
from textmine.store.manifest import Manifest
from textmine.store.objects import DamagedError
from textmine.toolkit.strings import Strings

RECOVERED = ("seed", "home", "bases", "decisions")


def last_build(folder: Folder) -> tuple[Manifest, Catalogue]:
    """The manifest and the documents, from whichever copy of each is sound."""
    manifest: Manifest | None
    try:
        manifest = folder.manifest() or Manifest()
        catalogues = [manifest.catalogue, manifest.spare] if manifest.catalogue else []
    except DamagedError:
        manifest, catalogues = None, folder.catalogues()
    sound = next(filter(folder.has, catalogues), "")
    if manifest is None:
        kept = folder.get(sound) if sound else {}
        manifest = Manifest(**{name: kept[name] for name in RECOVERED if name in kept})
        again = "" if "bases" in kept else "; pass --seed and import vectors again, if you had"
        notice(f"the manifest is damaged or missing, and is made again{again}")
    if catalogues and not sound:
        notice("both lists of the documents are damaged; only the files named now can be built")
        kept = {name: getattr(manifest, name) for name in RECOVERED}
        return Manifest(number=manifest.number, **kept), Catalogue.of()
    entries = folder.catalogue(sound)
    keys = manifest.objects | {*filter(None, entries.distinct("shard"))}
    if damaged := sum(not folder.has(key) for key in keys):
        notice(f"rebuilding {damaged:,} damaged object{'s' * (damaged > 1)}")
    twins = folder.moved(filter(None, entries.distinct("source")), manifest.home)
    return manifest, _follow(entries, twins)


def home_of(folder: Folder) -> str:
    return str(folder.path.resolve())


def _follow(entries: Catalogue, twins: Mapping[str, str]) -> Catalogue:
    """Know the files again that were moved or copied along with the workspace."""
    # Another project may merely have files of the same names.
    if any(not os.path.exists(s) or filecmp.cmp(s, twin, False) for s, twin in twins.items()):
        return entries.assigned("source", entries.own["source"].mapped(lambda s: twins.get(s, s)))
    return entries


def reading_of(source: Source) -> str:
    """The options by which a source's files can be read again."""
    options = [field for field in fields(source) if field.name not in ("inputs", "text")]
    given = {f.name: value for f in options if (value := getattr(source, f.name)) != f.default}
    return json.dumps(given)


def salvage(
    folder: Folder, entries: Sequence[Entry], readers: Mapping[str, Reader]
) -> Iterator[tuple[Entry, str]]:
    """The texts of damaged shards, from what is left of those or else from the files."""
    shards: defaultdict[str, list[Entry]] = defaultdict(list)
    for entry in entries:
        shards[entry.shard].append(entry)
    files: defaultdict[tuple[str, str], dict[str, list[Entry]]] = defaultdict(dict)
    for key, held in shards.items():
        texts = _remains(folder.object(key)) if key else None
        for entry in held:
            text = None
            with suppress(IndexError, TypeError, ValueError):
                text = texts[entry.row] if texts else None
            if text is not None and text_digest(text) == entry.digest:
                yield entry, text
            elif entry.source:
                files[entry.source, entry.reading].setdefault(entry.digest, []).append(entry)
    for (file, reading), wanted in files.items():
        with suppress(TextmineError):
            for item in read(Source([file], **json.loads(reading)), readers):
                for text in (
                    filter(None, (item.text, item.body)) if isinstance(item, Incoming) else ()
                ):
                    yield from ((entry, text) for entry in wanted.pop(text_digest(text), ()))


def _remains(shard: Path) -> Strings | None:
    try:
        names = ("text.utf8", "text.bounds")
        return Strings({name: np.load(shard / f"{name}.npy") for name in names}, "text")
    except Exception:  # A damaged header fails in any way that parsing can.
        return None
