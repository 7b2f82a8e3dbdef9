"""Many documents read as one, so that an annotator's array work is done once for all of them.

    documents = Joined.of(documents)
    return documents.split(noun_groups(documents.whole))

The pipeline gives each annotator its documents joined, and keeps what `split` returns as it is, so
a layer is cut up by document only if some stage reads it so.
"""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import chain
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from textmine.document import UNDETERMINED, Document, Layer
from textmine.toolkit.arrays import Ints, Mask, bounds_of, encode
from textmine.toolkit.words_met import Words, words_met

BETWEEN = "\n\n"


def offsets_of(texts: Iterable[str]) -> Ints:
    """Where each text starts when they are joined, and where one more would."""
    return bounds_of(np.fromiter(map(len, texts), np.int64) + len(BETWEEN)).astype(np.int32)


def taken(column: Sequence[Any], rows: Ints) -> list[Any]:
    """These rows of a column."""
    return [column[row] for row in rows.tolist()]


class Layers(Sequence[Layer]):
    """One layer of each of several documents, from those layers or from the `whole` of them.

    The spans of the whole are over the joined text, in which the documents start at `offsets`.
    """

    def __init__(self, layers: Layer | Sequence[Layer], offsets: Ints) -> None:
        self.offsets = offsets
        self.bounds: Ints
        self._coded: dict[str, tuple[list[Any], Ints]] = {}
        self._empty = Layer()
        self._numbered: dict[str, tuple[Words, Ints]] = {}
        if isinstance(layers, Layer):
            self.whole, self.bounds = layers, np.searchsorted(layers.start, offsets)
        else:
            self.each, self.bounds = layers, bounds_of([len(layer.start) for layer in layers])

    @cached_property
    def whole(self) -> Layer:
        if len(self) == 1:  # One document may be too long to hold twice.
            return self.each[0]
        full = [layer for layer in self.each if len(layer.start)]
        if not full:
            return Layer()
        names = dict.fromkeys(chain.from_iterable([layer.columns for layer in full]))
        columns: dict[str, list[Any]] = {name: [] for name in names}
        for name, values in columns.items():
            for layer in full:
                values.extend(layer.columns[name] if name in layer.columns else [None] * len(layer))
        start = np.concatenate([layer.start for layer in full]) + self.shifts
        return Layer(start, np.concatenate([layer.end for layer in full]) + self.shifts, **columns)

    @cached_property
    def each(self) -> Sequence[Layer]:
        if len(self) == 1:
            return [self.whole]
        return [*map(self._cut, range(len(self)))]

    def _cut(self, place: int) -> Layer:
        start, end, bounds = self._own
        if (first := bounds[place]) == (stop := bounds[place + 1]):
            return self._empty
        layer = Layer.__new__(Layer)
        layer.start, layer.end = start[first:stop], end[first:stop]
        layer.columns = {name: column[first:stop] for name, column in self.whole.columns.items()}
        return layer

    @cached_property
    def _own(self) -> tuple[Any, Any, list[int]]:
        """The spans within their documents, and the bounds."""
        return self.whole.start - self.shifts, self.whole.end - self.shifts, self.bounds.tolist()

    @cached_property
    def shifts(self) -> Ints:
        """For each row of the whole, where its document starts."""
        return self.offsets[:-1].repeat(np.diff(self.bounds))

    def coded(self, column: str) -> tuple[list[Any], Ints]:
        """The distinct values of a column of the whole, and each row's place among them."""
        if column not in self._coded:
            self._coded[column] = encode(self.whole[column])
        return self._coded[column]

    def mapped(self, column: str, function: Callable[[Any], object], dtype: DTypeLike) -> Any:
        """An array of a function of each row of the whole. It is called once for each value."""
        values, codes = self.coded(column)
        return np.fromiter(map(function, values), dtype, len(values))[codes]

    def recalled(self, column: str, function: Callable[[str], object], dtype: DTypeLike) -> Any:
        """As `mapped`, for a column of words. The function must last, as its values are kept."""
        values, codes = self.coded(column)
        if column not in self._numbered:
            self._numbered[column] = (words := words_met()), words.numbering.codes(values)
        words, ids = self._numbered[column]
        return words.mapped(function, dtype, values, ids)[codes]

    def passing(self, column: str, test: Callable[[Any], object]) -> Mask:
        """Which rows of the whole have a value that passes."""
        return self.mapped(column, test, bool)

    def owners(self, rows: Ints) -> Ints:
        """The documents that have these rows of the whole."""
        return np.searchsorted(self.bounds, rows, "right") - 1

    def __len__(self) -> int:
        return len(self.offsets) - 1

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice) or place < 0 or "each" in vars(self):
            return self.each[place]
        return self._cut(place)

    def __iter__(self) -> Iterator[Layer]:
        return iter(self.each)


class Joined(Sequence[Document]):
    """Documents of one language and class, which are also one `whole` document.

    Its text has theirs with a blank line between them, so no sentence is of two documents. A value
    that is a row or an offset, such as a link's `head`, stays that of its own document.
    """

    def __init__(
        self,
        texts: Sequence[str],
        lang: str,
        layers: Mapping[str, Layers],
        label: str | None = None,
    ) -> None:
        self.texts, self.lang, self.layers, self.label = texts, lang, layers, label

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Joined":
        if isinstance(documents, Joined):
            return documents
        first = documents[0] if documents else Document("", "", UNDETERMINED)
        texts = [document.text for document in documents]
        offsets = offsets_of(texts)
        layers = {name: Layers([d[name] for d in documents], offsets) for name in first.layers}
        return cls(texts, first.lang, layers, first.label)

    @cached_property
    def offsets(self) -> Ints:
        """Where each document starts in the whole text, and where one more would."""
        return offsets_of(self.texts)

    @cached_property
    def whole(self) -> Document:
        return Document("", BETWEEN.join(self.texts), self.lang, _Wholes(self.layers), self.label)

    @cached_property
    def opening(self) -> Ints:
        """The first token of each sentence of the whole."""
        return np.searchsorted(self.whole["tokens"].start, self.whole["sentences"].start)

    def split(self, layer: Layer) -> Layers:
        """Each document's part of a layer of the whole, whose spans are in text order."""
        return Layers(layer, self.offsets)

    def __len__(self) -> int:
        return len(self.texts)

    def __getitem__(self, place: Any) -> Any:
        if isinstance(place, slice):
            return [self[at] for at in range(len(self))[place]]
        return Document("", self.texts[place], self.lang, _Parts(self.layers, place), self.label)

    def __iter__(self) -> Iterator[Document]:
        names, lang, label = [*self.layers], self.lang, self.label
        for text, *layers in zip(self.texts, *self.layers.values()):
            yield Document("", text, lang, dict(zip(names, layers)), label)


class _Wholes(Mapping[str, Layer]):
    """A layer is joined only when it is asked for."""

    def __init__(self, layers: Mapping[str, Layers]) -> None:
        self._layers = layers

    def __getitem__(self, name: str) -> Layer:
        return self._layers[name].whole

    def __iter__(self) -> Iterator[str]:
        return iter(self._layers)

    def __len__(self) -> int:
        return len(self._layers)


class _Parts(_Wholes):
    """One document's layers, each cut out when it is first asked for."""

    def __init__(self, layers: Mapping[str, Layers], place: int) -> None:
        self._layers, self._place = layers, place
        self._cut: dict[str, Layer] = {}

    def __getitem__(self, name: str) -> Layer:
        if name not in self._cut:
            self._cut[name] = self._layers[name][self._place]
        return self._cut[name]
