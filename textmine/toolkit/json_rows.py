"""Rows as JSON, made by column, with no dictionary for each row."""

import json
import math
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from functools import cache
from json.encoder import encode_basestring
from typing import Any

import numpy as np

from textmine.document import Layer
from textmine.output.render import Printable
from textmine.toolkit.arrays import Ints

# Offsets below this are spelt once for all documents.
_LISTED = 1 << 16
dumps = json.JSONEncoder(ensure_ascii=False).encode
# `dumps` takes longer to set out than these do to finish.
_SPELLERS: dict[type, Callable[[Any], str]] = {
    str: encode_basestring,
    int: repr,
    float: lambda number: repr(number) if math.isfinite(number) else dumps(number),
    bool: {False: "false", True: "true"}.__getitem__,
    type(None): lambda _: "null",
    list: lambda items: f"[{', '.join(map(_spelt, items))}]",
}


def _spelt(value: Any) -> str:
    return _SPELLERS.get(type(value), dumps)(value)


def json_rows(layer: Layer, rows: slice) -> str:
    """What `json.dumps` would put between the brackets of a list of these rows."""
    start, end = layer.start[rows], layer.end[rows]
    row, cells, quote = ['{"start": ', "", ', "end": ', ""], [_numerals(start), _numerals(end)], ""
    plain = True
    for name, column in layer.columns.items():
        closing, quote = quote, '"' * _need_no_escapes(values := column[rows])
        plain = plain and bool(quote) and name.isprintable()
        row += [f"{closing}, {dumps(name)}: {quote}", ""]
        cells.append(values if quote else json_cells(values))
    opening, row[0] = row[0], f"{quote}}}, {row[0]}"
    pieces = row * len(start)
    for place, column_cells in enumerate(cells):
        pieces[2 * place + 1 :: len(row)] = column_cells
    pieces[:1] = [opening]
    pieces.append(quote + "}")
    text = "".join(pieces) if len(start) else ""
    return Printable(text) if plain else text


def _numerals(offsets: Ints) -> Iterable[str]:
    most = int(offsets.max(initial=0))
    return _up_to(most.bit_length())[offsets].tolist() if most < _LISTED else map(str, offsets.data)


@cache
def _up_to(bits: int) -> Any:
    return np.array([*map(str, range(1 << bits))], object)


def _need_no_escapes(values: Sequence[Any]) -> bool:
    """Whether they are all strings that JSON spells as they are."""
    with suppress(TypeError):
        return (text := "".join(values)).isprintable() and '"' not in text and "\\" not in text
    return False


def json_cells(values: Sequence[Any]) -> Iterator[str]:
    """The JSON of each value."""
    kinds = set(map(type, values))
    if kinds in ({str}, {int}):
        return map(encode_basestring if str in kinds else repr, values)
    return map(_spelt, values)
