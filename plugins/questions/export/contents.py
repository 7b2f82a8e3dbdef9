"""What the tables hold of a run of documents, by column."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cached_property
from itertools import pairwise
from typing import Any

import numpy as np

from textmine.api import Snapshot, Workspace
from textmine.artifacts import Network, Portraits
from textmine.artifacts.portraits import Rows
from textmine.artifacts.stored_entities import Cells, StoredEntities, StoredLayer
from textmine.toolkit.arrays import Ints, encode, row_ids
from textmine.toolkit.terms import NAMES

from .table_files import Columns

PREDICTED = ("label", "score", "confident", "none_of_these", "because", "held_out", "labels")
# The characters of a run. A document counts for so many more than its text.
_RUN, _DOCUMENT = 3_500_000, 300


def predictions_of(workspace: Workspace, lang: str) -> dict[str, Any]:
    """Each stored document's prediction, if its language has a classifier."""
    if "classes" not in workspace.built.languages[lang].summary:
        return {}
    return {each.id: each for each in workspace.run("classify", stored=True, lang=lang)}


def runs_of(built: Snapshot, lang: str, rows: Ints, top: int) -> Iterator["Run"]:
    readers = built.portraits(lang), built.network(lang)
    first, texts, size = 0, [], 0
    for stop, text in enumerate(built.corpus(lang, rows.tolist()).texts(), 1):
        texts.append(text)
        size += len(text) + _DOCUMENT
        if size >= _RUN or stop == len(rows):
            yield Run(built, lang, rows[first:stop].tolist(), texts, top, *readers)
            first, texts, size = stop, [], 0


class Run:
    """The documents in some `rows` of a language. Each table's method gives its columns."""

    def __init__(
        self,
        built: Snapshot,
        lang: str,
        rows: list[int],
        texts: list[str],
        top: int,
        portraits: Portraits,
        network: Network | None,
    ) -> None:
        self._built, self.lang, self.rows, self._texts = built, lang, rows, texts
        self._top, self._portraits, self._network = top, portraits, network
        self._ids = built.entries(lang).take(np.array(rows)).cells("id")

    def documents(self, fields: Mapping[str, Sequence[Any]], first: int) -> Columns:
        """The language's `first` document has that place in each field."""
        own = [[column[first + row] for row in self.rows] for column in fields.values()]
        (documents, terms, _), entities = self._terms, self._entities
        named = entities.kept & entities.types.among(NAMES)
        names = self._by_document(entities.documents[named], entities.names_at(named))
        found = self._by_document(documents, _each(terms, self._portraits.text).tolist())
        distinct = [[*dict.fromkeys(each)] for each in names]
        return [self._ids, *own[:2], self._texts, *own[2:], found, distinct]

    def terms(self) -> Columns:
        documents, terms, weights = self._terms
        told = (_each(terms, tell) for tell in (self._portraits.text, self._portraits.kind))
        return [Cells(self._ids, documents), *told, weights]

    def entities(self) -> Columns:
        found = self._entities
        rows = np.flatnonzero(found.kept)
        told = found.types, found.column("normal"), found.names, found.values
        kind, *others = (cells.take(rows) for cells in told)
        id, start, end, text = self._placed(found, rows)
        return [id, start, end, kind, text, *others]

    def links(self) -> Columns:
        links, entities = StoredLayer(self._built, self.lang, self.rows, "links"), self._entities
        kept = np.r_[entities.kept * (entities.names.codes + 1), 0]
        names, ends = Cells([None, *entities.names.values], kept), []
        for values, codes in map(links.column, ("head", "tail", "at")):
            own = np.array([-1 if place is None else place for place in values], int)[codes]
            ends.append(names.take(np.where(own < 0, -1, own + entities.bounds[links.documents])))
        rows = np.flatnonzero(~(ends[0].among((None, "")) | ends[1].among((None, ""))))
        id, *placed = self._placed(links, rows)
        return [id, *(cells.take(rows) for cells in (links.column("type"), *ends)), *placed]

    def predictions(self, predicted: Mapping[str, Any]) -> Columns:
        found = [predicted[id] for id in self._ids if id in predicted]
        return [[getattr(each, name) for each in found] for name in ("id", *PREDICTED)]

    def layers(self, names: Sequence[str]) -> Columns:
        rows = []
        for document in self._built.corpus(self.lang, self.rows).documents():
            for name in names:
                for value in map(vars, document.layers.get(name, ())):
                    start, end = value.pop("start"), value.pop("end")
                    rows.append((document.id, name, start, end, document.text[start:end], value))
        return [*zip(*rows)] or [[]]

    @cached_property
    def _entities(self) -> StoredEntities:
        return StoredEntities(self._built, self.lang, self.rows, self._network)

    @cached_property
    def _terms(self) -> tuple[Ints, Ints, list[float]]:
        """The document, number and weight of each of the top terms."""
        portraits, none = self._portraits, Rows.one(np.zeros(0, int), np.zeros(0))
        own = portraits.stored.take(self.rows) if portraits.documents else none
        documents = row_ids(own.bounds)
        top = np.arange(len(documents)) - own.bounds[documents] < self._top
        return documents[top], own.terms[top], own.weights[top].astype(float).round(6).tolist()

    def _by_document(self, documents: Ints, items: list[str]) -> list[list[str]]:
        bounds = documents.searchsorted(np.arange(len(self.rows) + 1)).tolist()
        return [items[start:stop] for start, stop in pairwise(bounds)]

    def _placed(self, layer: StoredLayer, rows: Ints) -> Columns:
        """The id, start, end and text of these spans."""
        documents, starts, ends = layer.documents[rows], layer.starts[rows], layer.ends[rows]
        spans = zip(Cells(self._texts, documents).tolist(), starts.tolist(), ends.tolist())
        texts = Cells(*encode([text[start:end] for text, start, end in spans]))
        return [Cells(self._ids, documents), _numbers(starts), _numbers(ends), texts]


def _each(numbers: Ints, tell: Callable[[int], str]) -> Cells:
    distinct, codes = np.unique(numbers, return_inverse=True)
    return Cells([*map(tell, distinct.tolist())], codes)


def _numbers(offsets: Ints) -> Cells | list[int]:
    """A file spells a range once, and keeps it for the next run."""
    size = 1 << int(offsets.max(initial=0)).bit_length()
    return Cells(range(size), offsets) if size <= 4 * len(offsets) else offsets.tolist()
