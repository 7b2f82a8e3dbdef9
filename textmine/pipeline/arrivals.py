"""Reading an input into a draft of the catalogue: what is new, what is known and what has gone."""

from collections.abc import Callable, Iterator, Sequence

import numpy as np

from textmine.api import Skipped, Source
from textmine.errors import InputError, PluginError
from textmine.ingest.fields import FieldTables
from textmine.ingest.incoming import Coverage
from textmine.ingest.inputs import read
from textmine.ingest.reconcile import Arrival, Merged, reconcile
from textmine.ingest.remembered import Remembered
from textmine.output.progress import progress
from textmine.pipeline.chain import Chain
from textmine.pipeline.draft import Draft
from textmine.pipeline.recovery import reading_of
from textmine.pipeline.shard_writer import MEND, ShardWriter, text_digest
from textmine.toolkit.arrays import Mask

Speller = Callable[[str, str | None], str | None]


class Arrivals:
    """The documents of one input. Their texts go to the shard writer as they are read."""

    def __init__(self, draft: Draft, chain: Chain, shards: ShardWriter, prune: bool) -> None:
        self._draft, self._chain, self._shards, self._prune = draft, chain, shards, prune
        self._coverage = Coverage()
        self.entries: list[Arrival] = []
        self.skipped: list[Skipped] = []

    def read(self, source: Source, lang: str | None, spell: Speller) -> None:
        self.entries = list(self._read(source, lang, spell))
        pruning = self._prune and self._draft.stored.where(self._coverage.lacks, "source").any()
        if self.skipped and not (self.entries or pruning):
            first, count = self.skipped[0], len(self.skipped)
            raise InputError(
                f"no documents found; {count} skipped, first {first.id}: {first.reason}",
                "check the files; --lang overrides the detected language",
            )

    def _read(self, options: Source, lang: str | None, spell: Speller) -> Iterator[Arrival]:
        stored, host, skipped = self._draft.stored, self._chain.host, self.skipped
        reading, tables = reading_of(options), FieldTables(stored.kinds())
        items = read(options, host.readers, host.writer_of, self._coverage, Remembered(stored))
        with progress("reading") as advance:
            for item in items:
                advance(1)
                if isinstance(item, Skipped):
                    skipped.append(item)
                    continue
                if not any(map(str.isalpha, item.text)):
                    skipped.append(Skipped(item.id, "no words" if item.text.strip() else "empty"))
                    continue
                key = former = text_digest(item.text)
                # A stored text may be this one from before it had a title.
                if not (routed := self._language_of(key)) and item.body and stored:
                    routed = self._language_of(former := text_digest(item.body))
                try:
                    code = lang or routed or self._chain.route(item.text)
                except PluginError as error:
                    skipped.append(Skipped(item.id, error.message))
                    self._coverage.files[item.source] = False
                    continue
                if code is None:
                    skipped.append(Skipped(item.id, self._chain.foreign))
                    continue
                if item.cells.options is not options:
                    options, reading = item.cells.options, reading_of(item.cells.options)
                label, given = spell(code, item.label), item.id if item.named else ""
                entry = Arrival(item.id, code, label, key, item.source, given, reading)
                entry.whole, entry.blank = item.whole, item.blank
                entry.former = former if former != key and routed else None
                tables.add(entry, item.cells)
                self._shards.want(entry, item.text)
                yield entry
        tables.fill()

    def _language_of(self, digest: str) -> str | None:
        own = self._draft.stored.own
        rows = own["digest"].rows_of(digest)
        return own["lang"].values[own["lang"].codes[rows[-1]]] if len(rows) else None

    def merge(self) -> Merged:
        """Put those that were annotated into the draft."""
        arrivals, stored = self._survivors(), self._draft.stored
        if not (arrivals or self._coverage.files or self._coverage.folders):
            return Merged({})
        old = self._draft.open(self._concerned(arrivals))

        def is_taken(id: str) -> bool:
            return (
                len(old) < len(stored) and (row := stored.row_of(id)) is not None and row not in old
            )

        ids = {row: entry.id for row, entry in old.items()}
        merged = reconcile(
            [*old.values()], arrivals, self._coverage, self._shards.text_of, self._prune, is_taken
        )
        self._draft.replace({row: merged.kept.get(id) for row, id in ids.items()}, merged.new)
        return merged

    def _concerned(self, arrivals: Sequence[Arrival]) -> Mask:
        """The stored documents that have an arrival's text, and all of each file in question."""
        stored, coverage = self._draft.stored, self._coverage
        alike = np.zeros(len(stored), bool)
        for arrival in arrivals if stored else ():
            alike[stored.own["digest"].rows_of(arrival.former or arrival.digest)] = True
        files = {*stored.take(alike).distinct("source"), *(a.source for a in arrivals)} - {None}
        return alike | stored.where(lambda file: file in files or coverage.lacks(file), "source")

    def _survivors(self) -> list[Arrival]:
        """The arrivals that every stage could read."""
        if not (failures := self._shards.failures):
            return self.entries
        failed = [entry for entry in self.entries if entry.content in failures]
        if failed and len(failed) == len(self.entries):
            raise PluginError(f"{failed[0].id}: {failures[failed[0].content]}", MEND)
        self.skipped += [Skipped(entry.id, failures[entry.content]) for entry in failed]
        self._coverage.files.update((entry.source, False) for entry in failed)
        return [entry for entry in self.entries if entry.content not in failures]
