"""Giving "yesterday" its value from a document's date, as the document is read.

Shards hold only the step, so a date that changes leaves nothing stale in them.
"""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from textmine.api import Column
from textmine.document import Document, Layer
from textmine.toolkit.relative_dates import is_relative, resolved

# The layers that may hold such values, and the columns that a date changes.
LAYERS, COLUMNS = frozenset({"values", "entities"}), ("value", "normal", "name")


def dated(document: Document, today: str | None) -> Document:
    """The document as of a day, month or year. With none, its relative dates have no value."""
    return replace(document, layers=_DatedLayers(document.layers, today))


class _DatedLayers(Mapping[str, Layer]):
    """A stored layer is decoded only when it is asked for, and so is dated only then."""

    def __init__(self, layers: Mapping[str, Layer], today: str | None) -> None:
        self._layers, self._today = layers, today
        self._made: dict[str, Layer] = {}

    def __getitem__(self, name: str) -> Layer:
        if name not in LAYERS:
            return self._layers[name]
        if name not in self._made:
            layer = self._layers[name]
            columns = {key: list(column) for key, column in layer.columns.items()}
            for row, value in enumerate(layer.columns.get("value", ())):
                for key in columns.keys() & COLUMNS if is_relative(value) else ():
                    columns[key][row] = _cell(key, columns[key][row], value, self._today)
            self._made[name] = Layer(layer.start, layer.end, **columns)
        return self._made[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._layers)

    def __len__(self) -> int:
        return len(self._layers)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)


def dated_column(name: str, column: Column, values: Column, dates: Sequence[str | None]) -> Column:
    """One of `COLUMNS` over a corpus, given its layer's values and each document's date."""
    cells, codes, bounds = column
    relative = np.array([is_relative(value) for value in values.values], bool)
    rows = np.flatnonzero(relative[values.codes])
    cells, codes = list(cells), codes.copy()
    places = {repr(cell): place for place, cell in enumerate(cells)} if len(rows) else {}
    for row, document in zip(rows.tolist(), (bounds.searchsorted(rows, "right") - 1).tolist()):
        cell = _cell(name, cells[codes[row]], values.values[values.codes[row]], dates[document])
        codes[row] = places.setdefault(repr(cell), len(cells))
        cells += [cell] * int(codes[row] == len(cells))
    used, codes = np.unique(codes, return_inverse=True)
    return Column([cells[place] for place in used.tolist()], codes.astype(np.int32), bounds)


def _cell(column: str, cell: Any, step: dict[str, Any], today: str | None) -> Any:
    value = resolved(step, today)
    return value if column == "value" else "/".join(value.values()) if value else cell
