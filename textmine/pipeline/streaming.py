"""Annotating an input in its own order, without storing it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from textmine.document import UNDETERMINED, Document, in_batches
from textmine.errors import PluginError
from textmine.ingest.fields import Cells
from textmine.ingest.incoming import Incoming
from textmine.output.progress import notice
from textmine.pipeline.annotation import BATCH_CHARACTERS, Batch
from textmine.pipeline.chain import Chain
from textmine.pipeline.dispatch import Dispatcher
from textmine.pipeline.own_dates import dated_records
from textmine.store.shards import Shard


def annotated(
    items: Iterable[Incoming], chain: Chain, lang: str | None, workers: int
) -> Iterator[Document]:
    """One document for each that was read. A blank or foreign one has no layers."""
    waiting: deque[list[Document]] = deque()
    records: deque[Cells] = deque()

    cores = chain.cores(workers)
    # A larger batch meets each word fewer times, but is harder to share out.
    size = BATCH_CHARACTERS * (4 if cores == 1 else 1)

    def batches() -> Iterator[Batch]:
        for window in in_batches(_routed(items, chain, lang, records), size):
            waiting.append(window)
            for (code, label), places in _groups(window).items():
                yield Batch(code, [window[place].text for place in places], label)

    def finished() -> Iterator[Document]:
        while waiting and not _groups(waiting[0]):
            window = waiting.popleft()
            yield from dated_records(window, [records.popleft() for _ in window])

    for result in Dispatcher(chain, cores, packs=False).annotate(batches()):
        yield from finished()
        window = waiting[0]
        (code, _), places = next(iter(_groups(window).items()))
        for row, cause in result.failures.items():
            raise PluginError(f"{window[places[row]].id}: {cause}", "tell the plugin's author")
        made = result.documents or Shard(result.shard).documents(range(result.size), code)
        for place, document in zip(places, made):
            window[place] = replace(document, id=window[place].id)
        yield from finished()
    yield from finished()


def _groups(window: list[Document]) -> dict[tuple[str, str | None], list[int]]:
    """The places of the documents that are still to be annotated, by language and class."""
    groups: dict[tuple[str, str | None], list[int]] = {}
    for place, document in enumerate(window):
        if not document.layers and document.lang != UNDETERMINED:
            groups.setdefault((document.lang, document.label), []).append(place)
    return groups


def _routed(
    items: Iterable[Incoming], chain: Chain, lang: str | None, records: deque[Cells]
) -> Iterator[Document]:
    for item in items:
        records.append(item.cells)
        code = lang or chain.route(item.text)
        if code is None and any(map(str.isalpha, item.text)):
            notice(f"{item.id} is {chain.foreign}; --lang names its language")
        variant = chain.plans[code].variant(item.label) if code else None
        yield Document(item.id, item.text, code or UNDETERMINED, label=variant)
