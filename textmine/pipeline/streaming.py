"""Annotating an input in its own order, without storing it."""

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

from textmine.document import UNDETERMINED, Document
from textmine.errors import PluginError
from textmine.output.progress import notice
from textmine.pipeline.annotation import BATCH_CHARACTERS, Batch, Chain
from textmine.pipeline.inputs import Incoming
from textmine.store.shards import Shard


def annotated(
    items: Iterable[Incoming], chain: Chain, lang: str | None, workers: int
) -> Iterator[Document]:
    """One document for each that was read. A blank or foreign one has no layers."""
    waiting: deque[list[Document]] = deque()

    def batches() -> Iterator[Batch]:
        for window in _windows(_routed(items, chain, lang)):
            waiting.append(window)
            for code in _languages(window):
                yield Batch(code, [document.text for document in window if document.lang == code])

    def finished() -> Iterator[Document]:
        while waiting and not _languages(waiting[0]):
            yield from waiting.popleft()

    for result in chain.annotate(batches(), workers):
        yield from finished()
        window = waiting[0]
        code = _languages(window)[0]
        places = [place for place, document in enumerate(window) if document.lang == code]
        for row, cause in result.failures.items():
            raise PluginError(f"{window[places[row]].id}: {cause}", "tell the plugin's author")
        for place, document in zip(places, Shard(result.shard).documents(range(len(places)), code)):
            window[place] = replace(document, id=window[place].id)
        yield from finished()
    yield from finished()


def _languages(window: list[Document]) -> list[str]:
    """The languages in which the window still has documents to annotate."""
    return sorted({d.lang for d in window if not d.layers and d.lang != UNDETERMINED})


def _routed(items: Iterable[Incoming], chain: Chain, lang: str | None) -> Iterator[Document]:
    for item in items:
        code = lang or chain.route(item.text)
        if code is None and any(map(str.isalpha, item.text)):
            notice(f"{item.id} is {chain.foreign}; --lang names its language")
        yield Document(item.id, item.text, code or UNDETERMINED)


def _windows(documents: Iterable[Document]) -> Iterator[list[Document]]:
    window: list[Document] = []
    size = 0
    for document in documents:
        window.append(document)
        size += len(document.text) + 1
        if size >= BATCH_CHARACTERS:
            yield window
            window, size = [], 0
    if window:
        yield window
