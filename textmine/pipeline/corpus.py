"""One language's stored documents, as builders and commands read them."""

from collections import Counter, defaultdict
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from copy import copy, deepcopy
from dataclasses import replace
from functools import cached_property, lru_cache
from itertools import accumulate, count
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from textmine.api import Column, Corpus, Language, decided
from textmine.api.stages import Part
from textmine.artifacts.space import Space, Vectors
from textmine.document import Document
from textmine.errors import WorkspaceError
from textmine.pipeline.dating import COLUMNS, LAYERS, dated, dated_column
from textmine.store.catalogue import Catalogue
from textmine.store.folder import Folder
from textmine.store.shards import Shard
from textmine.toolkit.arrays import Artifact, Ints, bounds_of, ragged_indices
from textmine.toolkit.numbering import compacted
from textmine.toolkit.spool import Spool

# Below this many bytes of text, or for a change above this share, a whole build is worth it.
LARGE, SMALL_SHARE = 2_000_000, 0.05
# Those of a part, at most two open files each.
_OPEN_SHARDS = 48
# The bytes of text that `map` takes at a time.
_PART = 8_000_000
_PLAIN = {str, int, type(None)}


class StoredCorpus(Corpus):
    """The documents in a workspace's shards."""

    def __init__(
        self,
        folder: Folder,
        language: Language,
        entries: Catalogue,
        artifacts: Mapping[str, str],
        imported: str | None,
        decisions: Mapping[str, Any],
        workers: int = 1,
    ) -> None:
        self.language = language
        self.entries = entries
        self.workers = workers
        self.advance: Callable[[float], None] = lambda share: None
        # Whether a builder was given any of the previous artifacts.
        self.continued = False
        # What the running builder may read. Commands read everything.
        self.reads: Collection[str] | None = None
        # What computes `map`, if this process does not.
        self.mapping: Callable[..., Iterator[Any]] | None = None
        self._folder = folder
        self._artifacts = artifacts
        self._imported = imported
        self._decisions = decisions
        self._opened = lru_cache(_OPEN_SHARDS)(lambda key: Shard(folder.get(key)))
        self._start_afresh()

    def _start_afresh(self) -> None:
        self._past: Mapping[str, str] = {}
        self._removed: Catalogue | None = None
        self.before, self.added = 0, len(self)
        self.origins: Ints = np.arange(len(self))

    def __len__(self) -> int:
        return len(self.entries)

    @cached_property
    def labels(self) -> Sequence[str | None]:  # type: ignore[override]
        return self.entries.cells("label")

    def take(self, rows: Iterable[int]) -> "StoredCorpus":
        chosen = rows if isinstance(rows, np.ndarray) else np.fromiter(rows, np.int64)
        part = self._of(self.entries.take(chosen.astype(np.int64)))
        if "labels" in vars(self):  # A command may have given it others.
            part.labels = [self.labels[row] for row in chosen.tolist()]
        return part

    def _of(self, entries: Catalogue) -> "StoredCorpus":
        part = copy(self)
        part.entries = entries
        vars(part).pop("labels", None)
        part._start_afresh()
        return part

    def addition(self) -> "StoredCorpus | None":
        if self.added == len(self) or not (self.added or self._removed):
            return None
        part = self.take(np.flatnonzero(self.origins >= self.before))
        changed = (n for side in (part, self.removal()) for n in sizes(self._folder, side.entries))
        # Reading stops as soon as the corpus is known to be large enough.
        needed = max(LARGE, sum(changed) / SMALL_SHARE)
        totals = accumulate(sizes(self._folder, self.entries))
        return part if any(total >= needed for total in totals) else None

    def removal(self) -> "StoredCorpus":
        return self._of(self._removed or self.entries[:0])

    def map(self, function: Callable[..., Part], *arguments: Any) -> Iterator[Part]:
        parts, start, end, size = [], 0, 0, 0
        for (_, rows), more in zip(_runs(self.entries), sizes(self._folder, self.entries)):
            end, size = end + len(rows), size + more
            if size >= _PART or end == len(self):
                parts.append(self.take(np.arange(start, end)))
                start, size = end, 0
        if self.mapping:
            return self.mapping(function, parts, arguments)
        return (function(part, *arguments) for part in parts)

    def spool(self, dtype: DTypeLike) -> Spool:
        return Spool(dtype, self._folder.scratch if self.reads is not None else None)

    def documents(self) -> Iterator[Document]:
        known = zip(self.entries.cells("id"), self.labels, self.entries.cells("date"))
        for key, rows in _runs(self.entries):
            shard = self._opened(key)
            stored = shard.documents(rows.tolist(), self.language.code, self.reads)
            for document, (id, label, date) in zip(stored, known):
                yield dated(replace(document, id=id, label=label), date)

    def texts(self) -> Iterator[str]:
        for key, rows in _runs(self.entries):
            yield from map(self._opened(key).texts.__getitem__, rows.tolist())

    def column(self, layer: str, name: str) -> Column:
        stored = self._column(layer, name)
        if layer not in LAYERS or name not in COLUMNS:
            return stored
        if name != "value" and not any(self.entries.distinct("date")):
            return stored
        values = stored if name == "value" else self._column(layer, "value")
        return dated_column(name, stored, values, self.entries.cells("date"))

    def _column(self, layer: str, name: str) -> Column:
        known: defaultdict[object, int] = defaultdict(count().__next__)
        originals: dict[object, Any] = {}
        bounds, pieces = self._pieces(layer)
        joined = np.empty(bounds[-1], np.int32)
        for shard, items, places in pieces:
            distinct, codes = shard.column(layer, name)
            if len(used := codes[items]) < len(codes):
                distinct, used = compacted(distinct, used)
            keys = distinct
            if not _PLAIN.issuperset(map(type, distinct)):
                keys = [value if type(value) in _PLAIN else _key(value) for value in distinct]
                originals.update(zip(keys, distinct))
            shared = np.fromiter(map(known.__getitem__, keys), np.int32, len(keys))
            joined[places] = shared[used]
        return Column([*map(originals.get, known, known)], joined, bounds)

    def spans(self, layer: str) -> tuple[Ints, Ints, Ints]:
        bounds, pieces = self._pieces(layer)
        starts, ends = np.empty((2, bounds[-1]), np.int32)
        for shard, items, places in pieces:
            parts = shard.packed(layer)
            starts[places], ends[places] = parts["start"][items], parts["length"][items]
        ends += starts
        return starts, ends, bounds

    def _pieces(
        self, layer: str
    ) -> tuple[Ints, Iterator[tuple[Shard, Ints | slice, Ints | slice]]]:
        """A layer's bounds; and each shard, with the rows of its layer and their places here."""
        self._check(layer)
        lengths = np.zeros(len(self), np.int64)
        for shard, rows, places in self._shards():
            lengths[places] = np.diff(shard.bounds(layer))[rows]
        bounds = bounds_of(lengths)
        return bounds, (
            (shard, _items(shard.bounds(layer), rows), _items(bounds, places))
            for shard, rows, places in self._shards()
        )

    def counts(self, layer: str, name: str) -> Counter[str]:
        self._check(layer)
        total: Counter[str] = Counter()
        for shard, rows, _ in self._shards():
            distinct, codes = shard.column(layer, name)
            counts, bounds = shard.counts(layer, name), shard.bounds(layer)
            uses = np.bincount(rows, minlength=len(bounds) - 1)
            if (uses != 1).any():
                counts = np.bincount(codes, np.repeat(uses, np.diff(bounds))).astype(np.int64)
            pairs = zip(distinct, counts.tolist())
            total.update({value: n for value, n in pairs if n and isinstance(value, str)})
        return total

    def _shards(self) -> Iterator[tuple[Shard, Ints, Ints]]:
        """Each shard, with its rows that are documents here, and the places of those."""
        keys, rows = self.entries.own["shard"], _rows(self.entries)
        order = np.argsort(keys.codes, kind="stable")
        groups = np.split(order, np.flatnonzero(np.diff(keys.codes[order], prepend=-1)))[1:]
        for places in sorted(groups, key=lambda places: places[0]):
            yield self._opened(keys.values[keys.codes[places[0]]]), rows[places], places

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
        self, artifacts: Mapping[str, str], previous: Catalogue, origins: Ints
    ) -> None:
        """Offer the artifacts that the last build made of the `previous` documents."""
        self._past, self.before, self.origins = artifacts, len(previous), origins
        self.added = int(np.count_nonzero(origins >= self.before))
        gone = np.ones(self.before + self.added, bool)
        gone[origins] = False
        self._removed = previous.take(np.flatnonzero(gone[: self.before]))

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


def sizes(folder: Folder, entries: Catalogue) -> Iterator[int]:
    """The bytes of text in each run of documents that share a shard."""
    return (int(Shard(folder.get(key)).sizes[rows].sum()) for key, rows in _runs(entries))


def _runs(entries: Catalogue) -> Iterator[tuple[str, Ints]]:
    """The shard of each run of documents, and their rows in it."""
    keys, rows = entries.own["shard"], _rows(entries)
    starts = np.flatnonzero(np.diff(keys.codes, prepend=-1))
    return zip(keys.take(starts).cells(), np.split(rows, starts[1:]))


def _rows(entries: Catalogue) -> Ints:
    column = entries.own["row"]
    return np.array(column.values.decoded, np.int64)[column.codes]


def _items(bounds: Ints, rows: Ints) -> Ints | slice:
    """Where the items of ragged rows are. Mostly the rows follow one another."""
    if (np.diff(rows) == 1).all():
        return slice(bounds[rows[0]], bounds[rows[-1] + 1])
    return ragged_indices(bounds, rows)


def _key(value: object) -> tuple[str]:
    """Tells apart what Python holds equal, as 1 and True, and makes a list hashable."""
    return (repr(value),)


def open_base(folder: Folder, language: Language, imported: str | None) -> Artifact | None:
    """The vectors that were imported for a language, or else its own, if it has any."""
    return folder.get(imported) if imported else language.base.load() if language.base else None
