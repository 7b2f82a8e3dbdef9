"""Shards: a batch of annotated texts of one language, stored by column."""

import json
from collections.abc import Iterable, Iterator, Sequence
from typing import Any

import numpy as np

from textmine.analysis.arrays import Artifact, Ints, bounds_of, encode
from textmine.analysis.strings import Strings
from textmine.document import Document, Layer


def pack_shard(documents: Sequence[Document]) -> Artifact:
    """Each column becomes its distinct values and an array of codes."""
    artifact = dict(Strings.pack("text", (document.text for document in documents)))
    schema: dict[str, dict[str, list[Any]]] = {}
    for name in documents[0].layers if documents else ():
        layers = [document[name] for document in documents]
        start = np.concatenate([layer.start for layer in layers])
        end = np.concatenate([layer.end for layer in layers])
        artifact[f"{name}.bounds"] = bounds_of([len(layer) for layer in layers])
        arrays = {"start": start, "length": end - start}
        schema[name] = {}
        for column in dict.fromkeys(column for layer in layers for column in layer.columns):
            values: list[Any] = []
            for layer in layers:
                values.extend(layer.columns.get(column, [None] * len(layer)))
            schema[name][column], arrays[f"column.{column}"] = _encoded(values)
        for part, array in arrays.items():
            artifact[f"{name}.{part}"] = array.astype(np.min_scalar_type(array.max(initial=0)))
    return {**artifact, "layers": schema}


def _encoded(values: list[Any]) -> tuple[list[Any], Ints]:
    if set(map(type, values)) <= {str, type(None)}:
        return encode(values)
    distinct, codes = encode([json.dumps(value, allow_nan=False) for value in values])
    return [json.loads(value) for value in distinct], codes


class Shard:
    """A stored shard."""

    def __init__(self, artifact: Artifact) -> None:
        self._artifact = artifact
        self.texts = Strings(artifact, "text")

    def bounds(self, layer: str) -> Ints:
        """Where each document's rows of the layer start."""
        return self._artifact[f"{layer}.bounds"]

    def column(self, layer: str, column: str) -> tuple[list[Any], Ints]:
        """The distinct values of a column, and each row's code."""
        if not self.bounds(layer)[-1]:
            return [], np.zeros(0, np.int32)
        return self._artifact["layers"][layer][column], self._artifact[f"{layer}.column.{column}"]

    def documents(self, rows: Iterable[int], lang: str) -> Iterator[Document]:
        """The documents in these rows. Their ids are the catalogue's to give."""
        for row in rows:
            layers = {name: self._layer(name, row) for name in self._artifact["layers"]}
            yield Document("", self.texts[row], lang, layers)

    def _layer(self, name: str, row: int) -> Layer:
        span = slice(*self.bounds(name)[row : row + 2])
        start = self._artifact[f"{name}.start"][span].astype(np.int32)
        columns = {}
        for column in self._artifact["layers"][name]:
            values, codes = self.column(name, column)
            columns[column] = [values[code] for code in codes[span].tolist()]
        return Layer(start, start + self._artifact[f"{name}.length"][span], **columns)
