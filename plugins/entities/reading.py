"""A corpus's mentions, read a part at a time. Only their distinct uses stay in memory."""

from collections import Counter
from collections.abc import Container
from typing import NamedTuple

import numpy as np

from textmine.api import Column, Corpus
from textmine.toolkit.arrays import Ints, bounds_of, encode, row_ids
from textmine.toolkit.incremental import renumbering
from textmine.toolkit.numbering import Coded, Numbering, distinct_rows

_COLUMNS = ("normal", "name", "type", "title", "gender")


class _Part(NamedTuple):
    """As in `Reading`, but `links` lack their labels.

    A row of `uses` has codes among the part's own `values`, a document and a count.
    """

    bounds: Ints
    rows: Ints
    places: Ints
    values: list[list[str | None]]
    uses: Ints
    labels: Coded
    links: Ints
    references: Ints


class Reading:
    """A use stands for the mentions of a part that are worded alike, and for a person's in one
    document. Uses are in the order of their first mentions, and `rows` has each mention's.

    Each part has a piece of three tables, which number its mentions from zero. A row of `places`
    is a mention's document, the start and end of its sentence and of itself, and its name.
    One of `links` is a head, a tail, where or -1, and a label. One of `references` is the mention
    that it stands for, a start and an end.
    """

    def __init__(self, corpus: Corpus) -> None:
        self.rows, self.places, self.links, self.references = map(corpus.spool, [np.int32] * 4)
        values, labels = [Numbering() for _ in _COLUMNS], Numbering()
        uses, lengths = corpus.spool(np.int32), [np.zeros(0, np.int64)]
        documents = 0
        for part in corpus.map(_read):
            own = [each.codes(v)[codes] for each, v, codes in zip(values, part.values, part.uses.T)]
            places, label = part.places, labels.codes(part.labels[0])[part.labels[1]]
            self.rows.append(part.rows + len(uses))
            self.places.append(np.c_[places[:, 0] + documents, places[:, 1:], own[1][part.rows]])
            self.links.append(np.c_[part.links, label])
            self.references.append(part.references)
            uses.append(np.column_stack([*own, part.uses[:, -2] + documents, part.uses[:, -1]]))
            lengths.append(np.diff(part.bounds))
            documents += len(lengths[-1])
        self.bounds, self.labels = bounds_of(np.concatenate(lengths)), labels.values()
        *codes, self.documents, self.counts = uses.array().reshape(-1, len(_COLUMNS) + 2).T
        self.columns: dict[str, Coded] = {
            name: (each.values(), own) for name, each, own in zip(_COLUMNS, values, codes)
        }


def _read(part: Corpus) -> _Part:
    starts, ends, bounds = part.spans("entities")
    columns, documents = [_column(part, name, bounds) for name in _COLUMNS], row_ids(bounds)
    kinds, kind, _ = columns[_COLUMNS.index("type")]
    homes = documents * np.array([of == "PERSON" for of in kinds], bool)[kind]
    rows, _ = distinct_rows([*columns, ([*range(len(part))], homes, bounds)])
    _, first, counts = np.unique(rows, return_index=True, return_counts=True)
    order = np.argsort(first)
    uses = [*(column.codes[first] for column in columns), documents[first], counts]
    types, roles = part.column("links", "type"), part.column("links", "role")
    labels, label = encode(zip(types.codes.tolist(), roles.codes.tolist()))
    head, tail, at = (_linked(part, "links", column, bounds) for column in ("head", "tail", "at"))
    return _Part(
        bounds,
        renumbering(order)[rows],
        np.column_stack([documents, *_sentences(part, documents, starts), starts, ends]),
        [column.values for column in columns],
        np.column_stack(uses)[order].astype(np.int32),
        ([(types.values[kind], roles.values[role]) for kind, role in labels], label),
        np.column_stack([head, tail, at]),
        _references(part, bounds),
    )


def _column(part: Corpus, name: str, bounds: Ints) -> Column:
    try:
        return part.column("entities", name)
    except KeyError:  # A workspace of format 1 lacks titles and genders.
        return Column([None], np.zeros(bounds[-1], np.int32), bounds)


def _sentences(part: Corpus, documents: Ints, starts: Ints) -> tuple[Ints, Ints]:
    """For each offset in a document, the start and end of its sentence."""
    openings, closings, held = part.spans("sentences")
    keys = row_ids(held).astype(np.int64) << 32 | openings
    at = keys.searchsorted(documents.astype(np.int64) << 32 | starts, "right") - 1
    at = np.maximum(at, held[documents])
    return openings[at], closings[at]


def _linked(part: Corpus, layer: str, column: str, bounds: Ints) -> Ints:
    """For a column of the entities' rows in their documents, those in the part, or -1."""
    values, codes, own_bounds = part.column(layer, column)
    rows = np.array([-1 if value is None else value for value in values], np.int64)[codes]
    return np.where(rows < 0, -1, rows + bounds[row_ids(own_bounds)])


def _references(part: Corpus, bounds: Ints) -> Ints:
    try:
        starts, ends, _ = part.spans("references")
    except KeyError:  # A workspace of format 1 lacks them.
        return np.zeros((0, 3), np.int32)
    return np.column_stack([_linked(part, "references", "entity", bounds), starts, ends])


def lemma_counts(corpus: Corpus, wanted: set[str]) -> Counter[str]:
    """How often the corpus has each of these lemmas."""
    total: Counter[str] = Counter()
    for counts in corpus.map(_lemma_counts, wanted) if wanted else ():
        total.update(counts)
    return total


def _lemma_counts(part: Corpus, wanted: Container[str]) -> dict[str, int]:
    return {lemma: n for lemma, n in part.counts("morphology", "lemma").items() if lemma in wanted}
