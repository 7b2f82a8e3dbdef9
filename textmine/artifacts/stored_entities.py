"""Stored documents' entities by column, as the corpus and its users have named and typed them."""

from collections.abc import Container, Sequence
from functools import cached_property
from itertools import compress
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from textmine.artifacts.network import Network
from textmine.toolkit.arrays import Ints, Mask, bounds_of, encode, row_ids
from textmine.toolkit.terms import NOT_NAMES

if TYPE_CHECKING:
    from textmine.api import Snapshot


class Cells(NamedTuple):
    """Row i has `values[codes[i]]`."""

    values: Any
    codes: Ints

    def take(self, rows: Ints | Mask) -> "Cells":
        """Some rows, with only the values that they have."""
        codes = self.codes[rows]
        used = np.bincount(codes, minlength=len(self.values)) > 0
        values = [*map(self.values.__getitem__, np.flatnonzero(used).tolist())]
        return Cells(values, (used.cumsum(dtype=np.int32) - 1)[codes])

    def tolist(self) -> list[Any]:
        """Each row's value."""
        return [*map(self.values.__getitem__, self.codes.tolist())]

    def among(self, wanted: Container[Any]) -> Mask:
        """Which rows have one of these values."""
        return np.array([value in wanted for value in self.values], bool)[self.codes]


class StoredLayer:
    """A layer of the documents in some rising rows of a language. It is empty if none was built.

    Span i is from `starts[i]` to `ends[i]` in the document at `documents[i]` among those rows.
    """

    def __init__(self, built: "Snapshot", lang: str, rows: Sequence[int], name: str) -> None:
        self._corpus, self._name = built.corpus(lang, rows), name
        self.starts: Ints = np.zeros(0, np.int32)
        self.ends: Ints = self.starts
        self.bounds: Ints = np.zeros(len(rows) + 1, np.int64)
        if name in built.languages[lang].stages:
            self.starts, self.ends, self.bounds = self._corpus.spans(name)
        self.documents = row_ids(self.bounds)

    def column(self, name: str, default: str = "") -> Cells:
        """Where a plugin's layer lacks it, the `default` column, or else None."""
        if not len(self.starts):
            return Cells([], self.starts)
        try:
            return Cells(*self._corpus.column(self._name, name)[:2])
        except KeyError:
            spans = (span for each in self._corpus.documents() for span in each[self._name])
            cells = [own.get(name, own.get(default)) for own in map(vars, spans)]
            return Cells(cells, np.arange(len(cells)))


class StoredEntities(StoredLayer):
    """All the mentions of one entity have one of `names`. A name that was dropped is not `kept`."""

    def __init__(
        self, built: "Snapshot", lang: str, rows: Sequence[int], network: Network | None
    ) -> None:
        super().__init__(built, lang, rows, "entities")
        self._network, recognised = network, self.column("type")
        self._nodes, self.kept = np.full(len(self.starts), -1), np.ones(len(self.starts), bool)
        self.types, self._retyped = recognised, ~self.kept
        if network:
            named = ~recognised.among(NOT_NAMES)
            starts, bounds = self.starts[named], bounds_of(named)[self.bounds]
            self._nodes[named] = network.nodes_at(np.asarray(rows, np.int64), starts, bounds)
            self.kept = ~named | (self._nodes >= 0)
            types, codes = encode([*network.types, *recognised.values])
            was = codes[len(network.types) + recognised.codes]
            now = np.where(self._nodes >= 0, network.types_of(self._nodes), was)
            self.types, self._retyped = Cells(types, now), now != was

    @cached_property
    def names(self) -> Cells:
        own, known = self.column("name", "normal"), self._nodes >= 0
        if not self._network:
            return own
        nodes, places = np.unique(self._nodes[known], return_inverse=True)
        codes = own.codes.copy()
        codes[known] = places + len(own.values)
        return Cells([*own.values, *map(self._network.names.__getitem__, nodes.tolist())], codes)

    def listed(self) -> list[tuple[int, int, str, str, str]]:
        """The start, end, type, normal form and name of each that is kept."""
        told = self.types.tolist(), self.column("normal").tolist(), self.names.tolist()
        return [*compress(zip(self.starts.tolist(), self.ends.tolist(), *told), self.kept)]

    def names_at(self, rows: Ints | Mask) -> list[str]:
        """Of some kept entities that are names, for which no column need be read."""
        if not self._network:
            return self.names.take(rows).tolist()
        nodes, places = np.unique(self._nodes[rows], return_inverse=True)
        return Cells([*map(self._network.names.__getitem__, nodes.tolist())], places).tolist()

    @cached_property
    def values(self) -> Cells:
        """A name that was given another type has lost its value."""
        values, codes = self.column("value")
        return Cells([*values, None], np.where(self._retyped, len(values), codes))
