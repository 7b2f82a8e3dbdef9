"""A document: its untouched text, and named layers of spans over character offsets."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from types import SimpleNamespace
from typing import Any

import numpy as np
from numpy.typing import ArrayLike

from textmine.errors import MissingLayerError

UNDETERMINED = "und"


class Span(SimpleNamespace):
    """One row of a layer: `start`, `end` (exclusive) and the layer's own fields."""

    start: int
    end: int

    def __init__(self, start: int, end: int, **fields: Any) -> None:
        super().__init__(start=start, end=end, **fields)


class Layer:
    """Spans held by column. Iterate for rows; index by name for a column of JSON values."""

    __slots__ = ("columns", "end", "start")

    def __init__(self, start: ArrayLike = (), end: ArrayLike = (), **columns: Sequence[Any]):
        self.start = np.asarray(start, dtype=np.int32)
        self.end = np.asarray(end, dtype=np.int32)
        self.columns = columns
        if len({len(self.start), len(self.end), *map(len, columns.values())}) > 1:
            raise ValueError("the columns of a layer differ in length")

    @classmethod
    def of(cls, spans: Iterable[Span]) -> "Layer":
        """The layer of these spans, in text order. A field that a span lacks is None."""
        rows = [vars(span) for span in sorted(spans, key=lambda span: (span.start, -span.end))]
        names = dict.fromkeys(name for row in rows for name in row)
        columns: dict[str, Any] = {name: [row.get(name) for row in rows] for name in names}
        return cls(**columns)

    def __len__(self) -> int:
        return len(self.start)

    def __getitem__(self, name: str) -> Sequence[Any]:
        return self.columns[name] if len(self) else ()

    def __iter__(self) -> Iterator[Span]:
        names = ("start", "end", *self.columns)
        for row in zip(self.start.tolist(), self.end.tolist(), *self.columns.values()):
            span = Span.__new__(Span)
            vars(span).update(zip(names, row))
            yield span

    def __repr__(self) -> str:
        return f"Layer({len(self)} spans: {', '.join(['start', 'end', *self.columns])})"

    def covering(self, other: "Layer") -> list[tuple[int, int]]:
        """For each span of this layer, the range of `other`'s rows that lie inside it."""
        first = np.searchsorted(other.start, self.start)
        stop = np.searchsorted(other.end, self.end, side="right")
        return list(zip(first.tolist(), stop.tolist()))


@dataclass(frozen=True)
class Document:
    """A text with its layers. `document["tokens"]` is the layer of that name."""

    id: str
    text: str = field(repr=False)
    lang: str = UNDETERMINED
    layers: Mapping[str, Layer] = field(default_factory=dict)
    label: str | None = None

    def __getitem__(self, name: str) -> Layer:
        try:
            return self.layers[name]
        except KeyError:
            raise MissingLayerError(name, self.layers) from None

    def with_layers(self, layers: Mapping[str, Layer]) -> "Document":
        return replace(self, layers={**self.layers, **layers})


def in_batches(documents: Iterable[Document], size: int = 1_000_000) -> Iterator[list[Document]]:
    """Enough documents at a time for array work to pay, and few enough to hold.

    `size` is in characters, and a document counts for a hundred more than its text.
    """
    batch: list[Document] = []
    held = 0
    for document in documents:
        batch.append(document)
        held += len(document.text) + 100
        if held >= size:
            yield batch
            batch, held = [], 0
    if batch:
        yield batch
