"""Getting texts into shards: annotating those that no current shard holds, and only those."""

import hashlib
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path

from textmine.output.progress import progress
from textmine.pipeline.annotation import BATCH_CHARACTERS, Batch, Chain
from textmine.store.catalogue import Entry
from textmine.store.folder import Folder
from textmine.store.objects import digest
from textmine.store.shards import Shard, pack_shard

Content = tuple[str, str]


def text_digest(text: str) -> str:
    return hashlib.sha256(text.encode("utf-8", "surrogatepass")).hexdigest()[:24]


class Shelver:
    """Texts wait on disk until all input has been read, so that bad input fails early."""

    def __init__(self, folder: Folder, chain: Chain, current: Iterable[Entry]) -> None:
        self._folder = folder
        self._chain = chain
        self._places = {entry.content: (entry.shard, entry.row) for entry in current}
        self._wanted = set(self._places)
        self._open: defaultdict[str, dict[str, str]] = defaultdict(dict)
        self._sizes: defaultdict[str, int] = defaultdict(int)
        self._spooled: list[tuple[str, list[str], Path, int]] = []
        self.annotated = 0
        self.failures: dict[Content, str] = {}

    def want(self, content: Content, text: str) -> None:
        if content not in self._wanted:
            self._wanted.add(content)
            lang, key = content
            self._open[lang][key] = text
            self._sizes[lang] += len(text)
            if self._sizes[lang] >= BATCH_CHARACTERS:
                self._spool(lang)

    def annotate(self, workers: int) -> None:
        for lang in list(self._open):
            self._spool(lang)
        if not self._spooled:
            return
        self._spooled.sort(key=lambda spooled: spooled[0])
        for lang in {lang for lang, *_ in self._spooled}:
            self._chain.plans[lang].prepare()
        batches = (Batch(lang, json.loads(file.read_bytes())) for lang, _, file, _ in self._spooled)
        with progress("annotating", sum(size for *_, size in self._spooled)) as advance:
            for place, result in enumerate(self._chain.annotate(batches, workers)):
                lang, digests, _, size = self._spooled[place]
                self.failures.update(
                    {(lang, digests[i]): why for i, why in result.failures.items()}
                )
                digests = [key for i, key in enumerate(digests) if i not in result.failures]
                self._folder.put(self._shelved(lang, digests), result.shard)
                self.annotated += len(digests)
                advance(size)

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

    def _trim(self, shard: Shard, live: Mapping[int, Content]) -> None:
        if len(live) < len(shard.texts):
            rows = sorted(live)
            lang = live[rows[0]][0]
            key = self._shelved(lang, [live[row][1] for row in rows])
            self._folder.put(key, pack_shard(list(shard.documents(rows, lang))))

    def _spool(self, lang: str) -> None:
        texts, size = self._open.pop(lang), self._sizes.pop(lang)
        if self._folder.has(self._key(lang, list(texts))):
            self._shelved(lang, list(texts))  # An interrupted build got this far.
            return
        file = self._folder.scratch / f"{len(self._spooled)}.json"
        content = json.dumps(list(texts.values()), ensure_ascii=False)
        file.write_bytes(content.encode("utf-8", "surrogatepass"))
        self._spooled.append((lang, list(texts), file, size))

    def _key(self, lang: str, digests: list[str]) -> str:
        return f"shard-{digest(lang, self._chain.plans[lang].chain, digests)}"

    def _shelved(self, lang: str, digests: list[str]) -> str:
        key = self._key(lang, digests)
        self._places.update({(lang, text): (key, row) for row, text in enumerate(digests)})
        return key


def stored_texts(folder: Folder, entries: Iterable[Entry]) -> Iterator[tuple[Content, str]]:
    """The texts of these documents, a shard at a time."""
    by_shard = defaultdict(list)
    for entry in entries:
        by_shard[entry.shard].append(entry)
    for key, held in by_shard.items():
        texts = Shard(folder.get(key)).texts
        yield from ((entry.content, texts[entry.row]) for entry in held)
