"""One language's stored documents, as builders and commands read them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate, count, groupby
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from textmine.api import Column, Corpus, Language, decided
from textmine.api.stages import Part
from textmine.artifacts.space import Space, Vectors
from textmine.document import Document
from textmine.errors import WorkspaceError
from textmine.pipeline.dating import COLUMNS, LAYERS, dated, dated_column
from textmine.store.catalogue import Entry
from textmine.store.folder import Folder
from textmine.store.shards import Shard
from textmine.toolkit.arrays import Artifact, Ints, bounds_of, gather, ragged_indices
from textmine.toolkit.spool import Spool

# Below this many bytes of text, or for an addition above this share, a whole build is worth it.
LARGE, SMALL_SHARE = 10_000_000, 0.05
_OPEN_SHARDS = 16
# The bytes of text that `map` takes at a time.
_PART = 8_000_000
_PLAIN = {str, int, type(None)}


class StoredCorpus(Corpus):
    """The documents in a workspace's shards."""

    def __init__(
        self,
        folder: Folder,
        language: Language,
        entries: Sequence[Entry],
        artifacts: Mapping[str, str],
        imported: str | None,
        decisions: Mapping[str, Any],
        workers: int = 1,
    ) -> None:
        self.language = language
        self.labels: Sequence[str | None] = [entry.label for entry in entries]
        self.workers = workers
        self.advance: Callable[[float], None] = lambda share: None
        self.before, self.added = 0, len(entries)
        self.origins: Ints = np.arange(len(entries))
        self._removed: Sequence[Entry] = ()
        # Whether a builder was given any of the previous artifacts.
        self.continued = False
        # What the running builder may read. Commands read everything.
        self.reads: Collection[str] | None = None
        self._past: Mapping[str, str] = {}
        self._folder = folder
        self._entries = entries
        self._artifacts = artifacts
        self._imported = imported
        self._decisions = decisions
        self._texts_of = lru_cache(_OPEN_SHARDS)(lambda key: Shard(folder.get(key)).texts)

    def __len__(self) -> int:
        return len(self._entries)

    def take(self, rows: Iterable[int]) -> "StoredCorpus":
        rows = list(rows)
        part = self._of([self._entries[row] for row in rows])
        part.labels = [self.labels[row] for row in rows]
        return part

    def _of(self, entries: Sequence[Entry]) -> "StoredCorpus":
        part = copy(self)
        part._entries, part.labels = entries, [entry.label for entry in entries]
        part.continue_from({}, [], np.arange(len(entries)))
        return part

    def removal(self) -> "StoredCorpus":
        return self._of(self._removed)

    def map(self, function: Callable[..., Part], *arguments: Any) -> Iterator[Part]:
        start = end = size = 0
        for key, run in groupby(self._entries, lambda entry: entry.shard):
            rows = [entry.row for entry in run]
            end, size = end + len(rows), size + Shard(self._folder.get(key)).sizes[rows].sum()
            if size >= _PART or end == len(self):
                yield function(self.take(range(start, end)), *arguments)
                start, size = end, 0

    def spool(self, dtype: DTypeLike) -> Spool:
        return Spool(dtype, self._folder.scratch if self.reads is not None else None)

    def addition(self) -> "StoredCorpus | None":
        if self.added == len(self) or not (self.added or self._removed):
            return None
        part = self.take(np.flatnonzero(self.origins >= self.before).tolist())
        # Reading stops as soon as the corpus is known to be large enough.
        needed = max(
            LARGE, sum(sizes(self._folder, [*part._entries, *self._removed])) / SMALL_SHARE
        )
        totals = accumulate(sizes(self._folder, self._entries))
        return part if any(total >= needed for total in totals) else None

    def documents(self) -> Iterator[Document]:
        labels = iter(self.labels)
        for key, run in groupby(self._entries, lambda entry: entry.shard):
            entries = list(run)
            rows = [entry.row for entry in entries]
            stored = Shard(self._folder.get(key)).documents(rows, self.language.code, self.reads)
            yield from (
                dated(replace(document, id=entry.id, label=label), entry.date)
                for entry, document, label in zip(entries, stored, labels)
            )

    def texts(self) -> Iterator[str]:
        return (self._texts_of(entry.shard)[entry.row] for entry in self._entries)

    def column(self, layer: str, name: str) -> Column:
        stored, dates = self._column(layer, name), [entry.date for entry in self._entries]
        if layer not in LAYERS or name not in COLUMNS or not (name == "value" or any(dates)):
            return stored
        values = stored if name == "value" else self._column(layer, "value")
        return dated_column(name, stored, values, dates)

    def _column(self, layer: str, name: str) -> Column:
        self._check(layer)
        known: defaultdict[object, int] = defaultdict(count().__next__)
        originals: dict[object, Any] = {}
        pieces = [np.zeros(0, np.int32)] * len(self)
        for shard, places in self._shards():
            distinct, codes = shard.column(layer, name)
            keys = distinct
            if not _PLAIN.issuperset(map(type, distinct)):
                keys = [value if type(value) in _PLAIN else _key(value) for value in distinct]
                originals.update(zip(keys, distinct))
            shared = np.fromiter(map(known.__getitem__, keys), np.int32, len(keys))
            codes, bounds = shared[codes], shard.bounds(layer).tolist()
            for place in places:
                row = self._entries[place].row
                pieces[place] = codes[bounds[row] : bounds[row + 1]]
        values = [*map(originals.get, known, known)]
        codes = np.concatenate([np.zeros(0, np.int32), *pieces])
        return Column(values, codes, bounds_of([len(piece) for piece in pieces]))

    def spans(self, layer: str) -> tuple[Ints, Ints, Ints]:
        self._check(layer)
        sizes, pieces = np.zeros(len(self), np.int64), []
        for shard, places in self._shards():
            rows = np.array([self._entries[place].row for place in places])
            bounds, items = gather(shard.bounds(layer), rows)
            parts, sizes[places] = shard.packed(layer), np.diff(bounds)
            pieces.append((np.array(places), parts["start"][items], parts["length"][items]))
        bounds = bounds_of(sizes)
        starts, ends = np.zeros((2, bounds[-1]), np.int32)
        for documents, start, length in pieces:
            items = ragged_indices(bounds, documents)
            starts[items], ends[items] = start, start.astype(np.int32) + length
        return starts, ends, bounds

    def counts(self, layer: str, name: str) -> Counter[str]:
        self._check(layer)
        total: Counter[str] = Counter()
        for shard, places in self._shards():
            distinct, codes = shard.column(layer, name)
            counts, bounds = shard.counts(layer, name), shard.bounds(layer)
            uses = np.bincount([self._entries[at].row for at in places], minlength=len(bounds) - 1)
            if (uses != 1).any():
                counts = np.bincount(codes, np.repeat(uses, np.diff(bounds))).astype(np.int64)
            pairs = zip(distinct, counts.tolist())
            total.update({value: n for value, n in pairs if n and isinstance(value, str)})
        return total

    def _shards(self) -> Iterator[tuple[Shard, list[int]]]:
        """Each shard, with the places of the documents that it holds."""
        by_shard: dict[str, list[int]] = {}
        for place, entry in enumerate(self._entries):
            by_shard.setdefault(entry.shard, []).append(place)
        return ((Shard(self._folder.get(key)), places) for key, places in by_shard.items())

    def _check(self, name: str) -> None:
        if self.reads is not None and name not in self.reads:
            raise LookupError(f'it reads "{name}", which is not in its requires')

    def artifact(self, name: str) -> Artifact:
        self._check(name)
        if name not in self._artifacts:
            raise WorkspaceError(f'"{name}" has not been built', "list it in the stage's requires")
        return self._folder.get(self._artifacts[name])

    def decisions(self, topic: str) -> Any:
        self._check(decided(topic))
        return deepcopy(self._decisions.get(topic))

    def continue_from(
        self, artifacts: Mapping[str, str], previous: Sequence[Entry], origins: Ints
    ) -> None:
        """Offer the artifacts that the last build made of the `previous` documents."""
        self._past, self.before, self.origins = artifacts, len(previous), origins
        self.added = int(np.count_nonzero(origins >= self.before))
        gone = np.setdiff1d(np.arange(self.before), origins, assume_unique=True)
        self._removed = [previous[row] for row in gone.tolist()]

    def previous(self, name: str) -> Artifact:
        if name not in self._past:
            return {}
        self.continued = True
        return self._folder.get(self._past[name])

    def space(self) -> Space:
        seen = Space.NAME in self._artifacts and (self.reads is None or Space.NAME in self.reads)
        return Space(self._base, self.artifact(Space.NAME) if seen else None, self.language.lemmas)

    @cached_property
    def _base(self) -> Vectors | None:
        """The builders share it, and so the tables that their many look-ups make."""
        base = open_base(self._folder, self.language, self._imported)
        return Vectors(base) if base else None


def sizes(folder: Folder, entries: Iterable[Entry]) -> Iterator[int]:
    """The bytes of text in each run of documents that share a shard."""
    for key, run in groupby(entries, lambda entry: entry.shard):
        yield int(Shard(folder.get(key)).sizes[[entry.row for entry in run]].sum())


def _key(value: object) -> tuple[str]:
    """Tells apart what Python holds equal, as 1 and True, and makes a list hashable."""
    return (repr(value),)


def open_base(folder: Folder, language: Language, imported: str | None) -> Artifact | None:
    """The vectors that were imported for a language, or else its own, if it has any."""
    return folder.get(imported) if imported else language.base.load() if language.base else None
