"""Rows as JSON, made by column, with no dictionary for each row."""

import json
import math
from collections.abc import Callable, Iterator, Sequence
from json.encoder import encode_basestring
from typing import Any

from textmine.document import Layer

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
    spans = {"start": layer.start[rows].tolist(), "end": layer.end[rows].tolist()}
    columns = spans | {name: column[rows] for name, column in layer.columns.items()}
    row = [piece for name in columns for piece in (f", {dumps(name)}: ", "")]
    row[0] = f"}}, {{{row[0].removeprefix(', ')}"
    pieces = row * len(spans["start"])
    for place, column in enumerate(columns.values()):
        pieces[2 * place + 1 :: len(row)] = json_cells(column)
    return "".join(pieces).removeprefix("}, ") + "}" if pieces else ""


def json_cells(values: Sequence[Any]) -> Iterator[str]:
    """The JSON of each value."""
    kinds = set(map(type, values))
    if kinds in ({str}, {int}):
        return map(encode_basestring if str in kinds else repr, values)
    return map(_spelt, values)
