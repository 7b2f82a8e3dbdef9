"""Getting texts into shards: annotating those that no current shard holds, and only those."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path

from textmine.output.progress import progress
from textmine.pipeline.annotation import BATCH_CHARACTERS, Batch, Chain
from textmine.store.catalogue import Content, Entry
from textmine.store.folder import Folder
from textmine.store.objects import digest
from textmine.store.shards import Shard, pack_shard

# A language, and the class where that makes a difference: what the texts of a shard share.
Group = tuple[str, str | None]


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:24]


@dataclass(frozen=True)
class _Spooled:
    group: Group
    digests: list[str]
    file: Path
    size: int

    def batch(self) -> Batch:
        return Batch(self.group[0], json.loads(self.file.read_bytes()), self.group[1])


class Shelver:
    """Texts wait on disk until all input has been read, so that bad input fails early."""

    def __init__(self, folder: Folder, chain: Chain, current: Iterable[Entry]) -> None:
        self._folder = folder
        self._chain = chain
        self._places = {entry.content: (entry.shard, entry.row) for entry in current}
        self._wanted = set(self._places)
        self._open: defaultdict[Group, dict[str, str]] = defaultdict(dict)
        self._sizes: defaultdict[Group, int] = defaultdict(int)
        self._spooled: list[_Spooled] = []
        self.annotated = 0
        self.failures: dict[Content, str] = {}

    def want(self, content: Content, text: str) -> None:
        if content not in self._wanted:
            self._wanted.add(content)
            group = content[:2]
            self._open[group][content[2]] = text
            self._sizes[group] += len(text)
            if self._sizes[group] >= BATCH_CHARACTERS:
                self._spool(group)

    def want_again(self, entries: Iterable[Entry]) -> None:
        """Annotate stored texts afresh, as the chain and their labels now require."""
        for entry, text in self._texts(entries):
            entry.variant = self._chain.plans[entry.lang].variant(entry.label)
            self.want(entry.content, text)

    def annotate(self, workers: int) -> None:
        for group in list(self._open):
            self._spool(group)
        waiting, self._spooled = sorted(self._spooled, key=lambda item: item.group[0]), []
        if not waiting:
            return
        for lang in {item.group[0] for item in waiting}:
            self._chain.plans[lang].prepare()
        with progress("annotating", sum(item.size for item in waiting)) as advance:
            results = self._chain.annotate((item.batch() for item in waiting), workers)
            for result, item in zip(results, waiting):
                for place, cause in result.failures.items():
                    self.failures[*item.group, item.digests[place]] = cause
                digests = [key for i, key in enumerate(item.digests) if i not in result.failures]
                self._folder.put(self._shelved(item.group, digests), result.shard)
                self.annotated += len(digests)
                advance(item.size)

    def place(self, entries: Sequence[Entry]) -> None:
        """Give each entry its shard and row. A shard is rewritten without texts that have gone."""
        live: defaultdict[str, dict[int, Content]] = defaultdict(dict)
        for entry in entries:
            shard, row = self._places[entry.content]
            live[shard][row] = entry.content
        for key, rows in live.items():
            self._trim(Shard(self._folder.get(key)), rows)
        for entry in entries:
            entry.shard, entry.row = self._places[entry.content]

    def _texts(self, entries: Iterable[Entry]) -> Iterator[tuple[Entry, str]]:
        by_shard = defaultdict(list)
        for entry in entries:
            shard, row = self._places.get(entry.content, (entry.shard, entry.row))
            by_shard[shard].append((entry, row))
        for key, held in by_shard.items():
            texts = Shard(self._folder.get(key)).texts
            yield from ((entry, texts[row]) for entry, row in held)

    def _trim(self, shard: Shard, live: Mapping[int, Content]) -> None:
        if len(live) < len(shard.texts):
            rows = sorted(live)
            group = live[rows[0]][:2]
            key = self._shelved(group, [live[row][2] for row in rows])
            self._folder.put(key, pack_shard(list(shard.documents(rows, group[0]))))

    def _spool(self, group: Group) -> None:
        texts, size = self._open.pop(group), self._sizes.pop(group)
        if self._folder.has(self._key(group, list(texts))):
            self._shelved(group, list(texts))  # An interrupted build got this far.
            return
        file = self._folder.scratch / f"{len(self._spooled)}.json"
        content = json.dumps(list(texts.values()), ensure_ascii=False)
        file.write_bytes(content.encode("utf-8", "surrogatepass"))
        self._spooled.append(_Spooled(group, list(texts), file, size))

    def _key(self, group: Group, digests: list[str]) -> str:
        return f"shard-{digest(group, self._chain.plans[group[0]].chain, digests)}"

    def _shelved(self, group: Group, digests: list[str]) -> str:
        key = self._key(group, digests)
        self._places.update({(*group, text): (key, row) for row, text in enumerate(digests)})
        return key
