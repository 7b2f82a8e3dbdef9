"""Getting texts into shards: annotating those that no current shard holds, and only those."""

import hashlib
import json
from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Sequence
from contextlib import closing
from dataclasses import dataclass
from functools import lru_cache, partial
from pathlib import Path

import numpy as np

from textmine.document import Document
from textmine.errors import PluginError
from textmine.output.progress import progress
from textmine.pipeline.annotation import BATCH_CHARACTERS, Annotated, Batch
from textmine.pipeline.dispatch import Dispatcher
from textmine.store.catalogue import Catalogue, Content, Entry
from textmine.store.folder import Folder
from textmine.store.objects import digest, to_json
from textmine.store.shards import Shard, pack_shard

# A language, and the class where that makes a difference: what the texts of a shard share.
Group = tuple[str, str | None]
MEND = "mend the stage, or disable it in textmine.toml; the workspace is as it was"
_LOST = "its stored text is damaged, and its file has gone or changed; build it again, or remove it"
# After this many results of nothing but failures, the stages themselves are suspected.
_PATIENCE = 3
_FIRST_SHARES = 0.2, 0.3, 0.5
_OPEN_SHARDS = 32


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:24]


@dataclass
class _Waiting:
    group: Group
    digests: list[str]
    batch: Callable[[], Batch]
    size: int = BATCH_CHARACTERS


class ShardWriter:
    """Nothing is stored until all input has been read, so that bad input fails early."""

    def __init__(self, folder: Folder, dispatcher: Dispatcher, current: Catalogue) -> None:
        self._folder = folder
        self._dispatcher = dispatcher
        self._plans = dispatcher.chain.plans
        self._current = current.without_fields()
        self._places: dict[Content, tuple[str, int]] = {}
        self._wanted: dict[Content, Entry] = {}
        self._open: defaultdict[Group, dict[str, str]] = defaultdict(dict)
        self._sizes: defaultdict[Group, int] = defaultdict(int)
        self._spooled: Counter[Group] = Counter()
        self._waiting: list[_Waiting] = []
        self._queued = 0
        self._working: set[Group] = set()
        self._texts = lru_cache(_OPEN_SHARDS)(lambda key: Shard(folder.get(key)).texts)
        self.annotated = 0
        self.failures: dict[Content, str] = {}

    def want(self, entry: Entry, text: str) -> None:
        if self._is_new(entry):
            group = entry.content[:2]
            self._open[group][entry.digest] = text
            self._sizes[group] += len(text)
            if self._sizes[group] >= BATCH_CHARACTERS * self._share(group):
                self._spool(group)

    def _share(self, group: Group) -> float:
        """The first batches are small and are annotated last, so that the workers end together."""
        number = self._spooled[group]
        return _FIRST_SHARES[number] if number < len(_FIRST_SHARES) else 1

    def want_again(self, entries: Iterable[Entry]) -> None:
        """Bring stored texts up to the chain and their labels, keeping the layers that are so."""
        held: defaultdict[tuple[str, Group], dict[int, str]] = defaultdict(dict)
        for entry in entries:
            key, row = self._place(entry.content) or (entry.shard, entry.row)
            if self._folder.has(key) and self._is_new(entry):
                held[key, entry.content[:2]][row] = entry.digest
        for (key, group), digests in held.items():
            rows = sorted(digests)
            batch = partial(self._stored, group, key, rows)
            self._wait(_Waiting(group, [digests[row] for row in rows], batch))

    def annotate(self) -> None:
        for group in list(self._open):
            self._spool(group)
        # A language at a time, starting with the one that the workers have begun with.
        first = self._dispatcher.expected
        waiting = sorted(
            self._waiting,
            key=lambda w: (w.group[0] != first, w.group[0], -min(w.size, BATCH_CHARACTERS)),
        )
        self._waiting, self._queued = [], 0
        if not waiting:
            return
        languages = {item.group[0] for item in waiting}
        for lang in languages:
            self._plans[lang].prepare()

        def warm() -> None:
            for lang in languages:
                self._plans[lang].warm()

        batches = (item.batch() for item in waiting)
        last = {item.group: item for item in waiting}
        fruitless: Counter[Group] = Counter()
        with (
            progress("annotating", sum(len(item.digests) for item in waiting)) as advance,
            closing(self._dispatcher.annotate(batches, warm)) as results,
        ):
            for item in waiting:
                done = 0
                while done < len(item.digests):
                    result = next(results)
                    self._store(item, done, result)
                    done += result.size
                    advance(result.size)
                    fruitless[item.group] += item.group not in self._working
                    if fruitless[item.group] == _PATIENCE:
                        self._judge(item.group, last[item.group])
        for group in last:
            self._judge(group, None)

    def text_of(self, entry: Entry) -> str:
        """A stored or an annotated text, or "" for one that is lost."""
        key, row = self._place(entry.content) or (entry.shard, entry.row)
        return self._texts(key)[row] if self._folder.has(key) else ""

    def place(self, entries: Iterable[Entry]) -> None:
        """Give each entry its shard and row."""
        for entry in entries:
            entry.shard, entry.row = self._place(content := entry.content) or ("", 0)
            entry.fault = self.failures.get(content) if entry.shard else _LOST

    def _place(self, content: Content) -> tuple[str, int] | None:
        if content not in self._places and self._current:
            for row in self._current.own["digest"].rows_of(content[2]):
                if (entry := self._current[row]).content == content:
                    self._places[content] = entry.shard, entry.row
                    break
        return self._places.get(content)

    def _is_new(self, entry: Entry) -> bool:
        entry.variant = self._plans[entry.lang].variant(entry.label)
        if new := (content := entry.content) not in self._wanted and not self._place(content):
            self._wanted[content] = entry
        return new

    def _store(self, item: _Waiting, start: int, result: Annotated) -> None:
        """Texts that failed get a shard with no layers, in case the workspace held them."""
        digests = item.digests[start : start + result.size]
        if good := [key for place, key in enumerate(digests) if place not in result.failures]:
            key = self._key(item.group, good)
            self._folder.put(key, result.shard)
            self._record(key, [(*item.group, text) for text in good])
            self._working.add(item.group)
            self.annotated += len(good)
        if result.failures:
            failed = {(*item.group, digests[p]): cause for p, cause in result.failures.items()}
            texts = item.batch().texts
            key = f"shard-{digest(list(failed))}"
            self._folder.put(
                key, pack_shard([Document("", texts[start + p]) for p in result.failures])
            )
            self._record(key, list(failed))
            self.failures.update(failed)

    def _judge(self, group: Group, last: _Waiting | None) -> None:
        """Fail if the fault is the stage's: if a text that has passed, or the last, fails too."""
        failed = [c for c in self.failures if c[:2] == group and not self._wanted[c].fault]
        if group in self._working or not failed:
            return
        alike = self._current.where(lambda *each: each == group, "lang", "variant")
        for entry in (*self._current[:1], *self._current.take(alike)[:1]):
            self._place(entry.content)
        passed = [content for content in self._places if content not in self.failures]
        if known := next((content for content in passed if content[:2] == group), None):
            key, row = self._places[known]
            text = self._texts(key)[row]
        elif last:
            text = last.batch().texts[-1]
        elif passed and len(failed) == 1:
            return
        else:
            text = None
        if text is not None:
            (result,) = self._dispatcher.annotate([Batch(group[0], [text], group[1])])
            if not result.failures:
                self._working.add(group)
                return
        language = self._dispatcher.chain.host.language(group[0]).name
        cause = f"{self._wanted[failed[0]].id}: {self.failures[failed[0]]}"
        if len(failed) > 1 or text:
            cause += f"; every {language} document that was tried failed"
        raise PluginError(cause, MEND)

    def _spool(self, group: Group) -> None:
        texts = self._open.pop(group)
        size = self._sizes.pop(group)
        self._spooled[group] += 1
        file = self._folder.scratch / self._key(group, list(texts))
        batch = Batch(group[0], list(texts.values()), group[1])
        if not self._wait(item := _Waiting(group, list(texts), lambda: batch, size)):
            return
        if size < BATCH_CHARACTERS or not self._dispatcher.begin(self._queued, batch):
            file.write_bytes(to_json(batch.texts))
            item.batch = partial(_spooled, group, file)

    def _wait(self, item: _Waiting) -> bool:
        """Queue a batch, unless an interrupted build got this far."""
        key = self._key(item.group, item.digests)
        if self._folder.has(key):
            self._record(key, [(*item.group, text) for text in item.digests])
            return False
        self._waiting.append(item)
        self._queued += item.size
        return True

    def _stored(self, group: Group, key: str, rows: list[int]) -> Batch:
        stored = Shard(self._folder.get(key)).select(rows)
        return Batch(group[0], list(Shard(stored).texts), group[1], stored)

    def _key(self, group: Group, digests: list[str]) -> str:
        return f"shard-{digest(group, self._plans[group[0]].chain, digests)}"

    def _record(self, key: str, contents: Sequence[Content]) -> None:
        self._places.update({content: (key, row) for row, content in enumerate(contents)})


def trimmed(folder: Folder, catalogue: Catalogue, stored: Catalogue) -> Catalogue:
    """With the shards written again that hold texts which have gone. The `stored` held none."""
    held = stored.counts("shard")
    whole = (
        catalogue.take(catalogue.same_as(stored, "shard", "row")).counts("shard").items()
        & held.items()
    )
    keys, rows = catalogue.own["shard"], catalogue.own["row"]
    moved, entries = [], []
    for key in {*filter(None, catalogue.distinct("shard"))} - {key for (key,), _ in whole}:
        shard, places = Shard(folder.get(key)), keys.rows_of(key)
        live = sorted(set(rows.take(places).cells()))
        if len(live) < len(shard.texts):
            folder.put(name := f"shard-{digest(key, live)}", shard.select(live))
            moved += places.tolist()
            for entry in catalogue.take(places):
                entry.shard, entry.row = name, bisect_left(live, entry.row)
                entries.append(entry)
    return catalogue.changed(np.array(moved, np.int64), entries)


def _spooled(group: Group, file: Path) -> Batch:
    return Batch(group[0], json.loads(file.read_bytes()), group[1])
