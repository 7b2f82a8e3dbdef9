"""Which of a document's fields is its date."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from typing import Any

import numpy as np

from textmine.api.readers import cell_text, flattened
from textmine.artifacts.fields import Fields
from textmine.document import Document
from textmine.ingest.column_types import Customs, typed
from textmine.ingest.fields import Cells
from textmine.pipeline.dating import LAYERS, dated
from textmine.store.catalogue import Catalogue, Entry
from textmine.store.columns import Coded
from textmine.toolkit.relative_dates import is_relative

_SAMPLE = 100


def dated_records(documents: Sequence[Document], records: Sequence[Cells]) -> Iterator[Document]:
    """Documents that are not stored, each as of the date among its record's cells."""
    due = {row for row, document in enumerate(documents) if _has_relative_dates(document)}
    # Some of the others help to tell the order of day and month.
    rows = sorted({*due, *range(0, len(records), 1 + len(records) // _SAMPLE)}) if due else []
    dates = dict(zip(rows, _dates_of([records[row] for row in rows])))
    return (dated(d, dates[row]) if row in due else d for row, d in enumerate(documents))


def _has_relative_dates(document: Document) -> bool:
    layers = (document[name] for name in LAYERS if name in document.layers)
    return any(any(map(is_relative, layer.columns.get("value", ()))) for layer in layers)


def with_dates(catalogue: Catalogue) -> Catalogue:
    """Each document with its date, from its fields."""
    kinds, fields = catalogue.kinds(), catalogue.fields
    years = (name for name in kinds if name.lower() in ("year", "год"))
    name = Fields({}, {}, {}, [name for name in kinds if kinds[name]]).date or next(
        (name for name in years if int in map(type, fields[name].compact.values.decoded)), None
    )
    column = fields[name] if name else Coded.blank(len(catalogue))
    return catalogue.assigned("date", column.mapped(lambda v: v if v is None else str(v)[:10]))


def _dates_of(records: Sequence[Cells]) -> list[str | None]:
    """Their columns are typed as a build would type them."""
    fields: list[dict[str, Any]] = [{} for _ in records]
    columns: defaultdict[tuple[Hashable, str], dict[int, str]] = defaultdict(dict)
    for row, record in enumerate(records):
        for name, value in flattened(record.given).items():
            if np.ndim(value) == 0 and (cell := cell_text(value).strip()):
                columns[record.table, name][row] = cell
    for (_, name), cells in columns.items():
        customs = Customs(records[next(iter(cells))].options.date_order)
        values = typed(name, Counter(cells.values()), customs).values
        for row, cell in cells.items():
            if cell in values:
                fields[row][name] = values[cell]
    held = Catalogue.of([Entry("", "", None, "", None, "", fields=each) for each in fields])
    return with_dates(held).cells("date")
