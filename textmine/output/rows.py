"""A layer's rows as JSON, made by column, with no dictionary for each row."""

import json
from collections.abc import Iterator, Sequence
from json.encoder import encode_basestring
from typing import Any

from textmine.document import Layer

_dumps = json.JSONEncoder(ensure_ascii=False).encode


def json_rows(layer: Layer, rows: slice) -> str:
    """What `json.dumps` would put between the brackets of a list of these rows."""
    cells: dict[str, Iterator[str]] = {
        "start": map(repr, layer.start[rows].tolist()),
        "end": map(repr, layer.end[rows].tolist()),
        **{name: _cells(column[rows]) for name, column in layer.columns.items()},
    }
    row = [piece for name in cells for piece in (f", {_dumps(name)}: ", "")]
    row[0] = '}, {"start": '
    pieces = row * len(layer.start[rows])
    for place, column in enumerate(cells.values()):
        pieces[2 * place + 1 :: len(row)] = column
    return "".join(pieces).removeprefix("}, ") + "}" if pieces else ""


def _cells(values: Sequence[Any]) -> Iterator[str]:
    return map(encode_basestring if set(map(type, values)) == {str} else _dumps, values)
