"""Shards: a batch of annotated texts of one language, stored and counted by column."""

import json
from collections.abc import Callable, Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import suppress
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textmine.document import Document, Layer
from textmine.store.objects import in_one_array, to_json
from textmine.toolkit.arrays import Artifact, Ints, encode, gather
from textmine.toolkit.joined import Joined, Layers, taken
from textmine.toolkit.strings import Strings

# One layer of many documents: "bounds", "start", "length", and for each column its distinct
# "values.NAME" as JSON, each row's code in "codes.NAME", and "counts.NAME".
Packed = Mapping[str, Ints]
# A layer's parts, and each column's values and codes.
_Opened = tuple[Packed, dict[str, tuple[NDArray[np.object_], Ints]]]
_CODES = "codes."


def pack_layer(layers: Layers) -> Packed:
    whole = layers.whole
    start = whole.start - layers.shifts
    parts = {"bounds": layers.bounds, "start": start, "length": whole.end - whole.start}
    return _with_columns(parts, {column: _encoded(layers, column) for column in whole.columns})


def _with_columns(parts: dict[str, Ints], columns: Mapping[str, tuple[list[Any], Ints]]) -> Packed:
    for column, (distinct, codes) in columns.items() if len(parts["start"]) else ():
        parts[f"values.{column}"] = np.frombuffer(to_json(distinct), np.uint8)
        parts[_CODES + column], parts[f"counts.{column}"] = codes, np.bincount(codes)
    return {
        name: part.astype(np.min_scalar_type(part.max(initial=0))) for name, part in parts.items()
    }


def _encoded(layers: Layers, column: str) -> tuple[list[Any], Ints]:
    with suppress(TypeError):  # Lists and dictionaries cannot be hashed.
        distinct, codes = layers.coded(column)
        if set(map(type, distinct)) <= {str, type(None)}:
            return distinct, codes
    values = layers.whole[column]
    _, codes = encode(map(repr, values))  # Equal values such as 1 and True must stay apart.
    firsts = taken(values, np.unique(codes, return_index=True)[1])
    return json.loads(json.dumps(firsts, allow_nan=False)), codes


def join_shard(
    texts: Iterable[str], layers: Mapping[str, Packed], recipes: Mapping[str, str]
) -> Artifact:
    data, index = in_one_array(layers)
    return {
        **Strings.pack("text", texts),
        "layers": data,
        "index": index,
        "recipes": dict(recipes),
    }


def pack_shard(documents: Sequence[Document], recipes: Mapping[str, str] | None = None) -> Artifact:
    joined = Joined.of(documents)
    layers = {name: pack_layer(layers) for name, layers in joined.layers.items()}
    return join_shard(joined.texts, layers, recipes or {})


class Shard:
    """A stored shard. `recipes` has, for each layer, a key for the stages that led to it."""

    def __init__(self, artifact: Artifact) -> None:
        self._artifact = artifact
        self.recipes: Mapping[str, str] = artifact["recipes"]

    @property
    def texts(self) -> Strings:
        return Strings(self._artifact, "text")

    @property
    def sizes(self) -> Ints:
        """Each text's length in bytes."""
        return np.diff(self._artifact["text.bounds"])

    def packed(self, layer: str) -> Packed:
        data, index = self._artifact["layers"], self._artifact["index"][layer]
        return {part: np.frombuffer(data, *place) for part, place in index.items()}

    def bounds(self, layer: str) -> Ints:
        """Where each document's rows of the layer start."""
        return self.packed(layer)["bounds"].astype(np.int64)

    def column(self, layer: str, column: str) -> tuple[list[Any], Ints]:
        """The distinct values of a column, and each row's code."""
        parts = self.packed(layer)
        if not len(parts["start"]):
            return [], np.zeros(0, np.int32)
        return json.loads(parts[f"values.{column}"].tobytes()), parts[_CODES + column]

    def counts(self, layer: str, column: str) -> Ints:
        """How many rows have each of a column's distinct values."""
        return self.packed(layer).get(f"counts.{column}", np.zeros(0, np.int32))

    def select(self, rows: Sequence[int]) -> Artifact:
        """A shard of these rows, with no trace of the others."""
        if list(rows) == list(range(len(self.texts))):
            return dict(self._artifact)
        chosen, texts = np.array(rows, np.int64), self.texts
        layers = {name: self._selected(name, chosen) for name in self._artifact["index"]}
        return join_shard((texts[row] for row in rows), layers, self.recipes)

    def _selected(self, layer: str, rows: Ints) -> Packed:
        parts, (bounds, items), columns = self.packed(layer), gather(self.bounds(layer), rows), {}
        for name in (part.removeprefix(_CODES) for part in parts if part.startswith(_CODES)):
            values, codes = self.column(layer, name)
            used, codes = encode(codes[items].tolist())
            columns[name] = [values[code] for code in used], codes
        spans = {"start": parts["start"][items], "length": parts["length"][items]}
        return _with_columns({"bounds": bounds, **spans}, columns)

    def documents(
        self, rows: Iterable[int], lang: str, layers: Collection[str] | None = None
    ) -> Iterator[Document]:
        """The documents in these rows, with all layers or those named. They have no ids."""
        wanted = [name for name in self._artifact["index"] if layers is None or name in layers]
        opened, texts = cache(self._opened), self.texts
        for row in rows:
            yield Document("", texts[row], lang, _Layers(wanted, opened, row))

    def _opened(self, layer: str) -> _Opened:
        parts, columns = self.packed(layer), {}
        for name in (part.removeprefix(_CODES) for part in parts if part.startswith(_CODES)):
            values, codes = self.column(layer, name)
            columns[name] = np.fromiter(values, object, len(values)), codes
        return parts, columns


class _Layers(Mapping[str, Layer]):
    """One row's layers, each decoded when it is first asked for. Most readers want few."""

    def __init__(self, names: Iterable[str], opened: Callable[[str], _Opened], row: int) -> None:
        self._made: dict[str, Layer | None] = dict.fromkeys(names)
        self._opened, self._row = opened, row

    def __getitem__(self, name: str) -> Layer:
        if (layer := self._made[name]) is None:
            parts, columns = self._opened(name)
            span = slice(*parts["bounds"][self._row : self._row + 2].tolist())
            start = parts["start"][span].astype(np.int32)
            decoded = {
                key: values[codes[span]].tolist() for key, (values, codes) in columns.items()
            }
            layer = self._made[name] = Layer(start, start + parts["length"][span], **decoded)
        return layer

    def __iter__(self) -> Iterator[str]:
        return iter(self._made)

    def __len__(self) -> int:
        return len(self._made)

    def __reduce__(self) -> tuple[Any, ...]:
        return dict, (dict(self),)
