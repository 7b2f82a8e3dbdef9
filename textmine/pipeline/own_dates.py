"""Which of a document's fields is its date."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import Any

import numpy as np

from textmine.api.readers import cell_text, flattened
from textmine.artifacts.fields import Fields
from textmine.document import Document
from textmine.ingest.column_types import Customs, typed
from textmine.ingest.fields import Cells
from textmine.pipeline.dating import LAYERS, dated
from textmine.store.catalogue import Entry
from textmine.toolkit.dates import Date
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


def give_dates(entries: Sequence[Entry]) -> None:
    """Note each stored document's date, from its fields."""
    for entry, today in zip(entries, _own_dates([entry.fields for entry in entries])):
        entry.date = today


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
    return _own_dates(fields)


def _own_dates(documents: Sequence[Mapping[str, Any]]) -> list[str | None]:
    kinds = dict.fromkeys((name, type(v)) for fields in documents for name, v in fields.items())
    mixed = {name for name, kind in kinds if kind is not Date}
    name = Fields({}, {}, {}, [name for name, _ in kinds if name not in mixed]).date or next(
        (name for name, kind in kinds if kind is int and name.lower() in ("year", "год")), None
    )
    return [str(fields[name])[:10] if name and name in fields else None for fields in documents]
