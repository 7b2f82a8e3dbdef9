"""Rows as JSON, made by column, with no dictionary for each row."""

import json
from collections.abc import Iterator, Mapping, Sequence
from json.encoder import encode_basestring
from typing import Any

from textmine.document import Layer

dumps = json.JSONEncoder(ensure_ascii=False).encode


def json_rows(layer: Layer, rows: slice) -> str:
    """What `json.dumps` would put between the brackets of a list of these rows."""
    spans = {"start": layer.start[rows].tolist(), "end": layer.end[rows].tolist()}
    return _objects(spans | {name: column[rows] for name, column in layer.columns.items()}, ", ")


def json_lines(columns: Mapping[str, Sequence[Any]]) -> str:
    """An object a line, of one row or more."""
    return _objects(columns, "\n") + "\n"


def _objects(columns: Mapping[str, Sequence[Any]], between: str) -> str:
    row = [piece for name in columns for piece in (f", {dumps(name)}: ", "")]
    row[0] = f"}}{between}{{{row[0].removeprefix(', ')}"
    pieces = row * len(next(iter(columns.values())))
    for place, column in enumerate(columns.values()):
        pieces[2 * place + 1 :: len(row)] = _cells(column)
    return "".join(pieces).removeprefix(f"}}{between}") + "}" if pieces else ""


def _cells(values: Sequence[Any]) -> Iterator[str]:
    kinds = set(map(type, values))
    if kinds in ({str}, {int}):
        return map(encode_basestring if str in kinds else repr, values)
    return ("null" if value is None else dumps(value) for value in values)
