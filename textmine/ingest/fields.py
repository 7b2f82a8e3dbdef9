"""From the cells that documents came with to their fields, typed by column over each table."""

import sys
from array import array
from collections import Counter
from collections.abc import Hashable, Iterable, Mapping
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

import numpy as np

from textmine.api import Source, column_key, is_title
from textmine.api.readers import cell_text, flattened
from textmine.ingest.column_types import Cell, Typed, as_text, decimal_marks, typed
from textmine.output.progress import notice
from textmine.store.catalogue import Entry
from textmine.toolkit.numbers import Numeral
from textmine.toolkit.spelling import fold

FOLDER = "folder"
MOST_FIELDS = 1000
_MOST_TOLD, _SAMPLE = 3, 200
# Every document has these, so a column of such a name that serves as none of them gets another.
_RESERVED = ("id", "label", "text")
_MARKS = {"point": ".", "comma": ","}


class Cells(NamedTuple):
    """A document's fields as they were found. Whole files are all of one `table`, None."""

    given: Mapping[str, Any]
    table: Hashable
    name: str
    line: int | None = None
    folder: str | None = None
    decimal_comma: bool = False


@dataclass(slots=True)
class _Column:
    """Row `rows[i]` has the cell whose number is `codes[i]`."""

    cells: dict[Cell, int] = field(default_factory=dict)
    rows: "array[int]" = field(default_factory=lambda: array("i"))
    codes: "array[int]" = field(default_factory=lambda: array("i"))
    # Whether its file marks some of its fractions as numbers.
    exact: bool = False


@dataclass(slots=True)
class _Table:
    decimal_comma: bool
    entries: list[Entry] = field(default_factory=list)
    # Where each row stands: its table's name or a whole file's, and its line or else 0.
    names: list[str] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("q"))
    columns: dict[str, _Column] = field(default_factory=dict)


class FieldTables:
    """Gathers cells as documents are read, and gives the documents their fields at the end."""

    def __init__(self, source: Source, stored: Iterable[Entry]) -> None:
        self._source = source
        self._tables: dict[Hashable, _Table] = {}
        # Names that differ only in case are one field, spelt as it first was.
        self._spelt = {fold(name): name for name in {n for entry in stored for n in entry.fields}}
        self._names: dict[str, str] = {}
        self._told = Counter[object]()

    def add(self, entry: Entry, cells: Cells) -> None:
        if cells.folder:
            entry.fields[self._name(FOLDER)] = sys.intern(cells.folder)
        if not cells.given:
            return
        table = self._tables.get(cells.table)
        if table is None:
            table = self._tables[cells.table] = _Table(cells.decimal_comma)
        for given, value in flattened(cells.given).items():
            if not (cell := _cell(value)):
                continue
            name = self._names.get(given) or self._name(given)
            if (column := table.columns.get(name)) is None:
                if len(table.columns) == MOST_FIELDS:
                    self._tell(None, f"{cells.name}: only {MOST_FIELDS:,} fields are kept", 1)
                    continue
                column = table.columns[name] = _Column()
            column.rows.append(len(table.entries))
            column.codes.append(column.cells.setdefault(cell, len(column.cells)))
            if type(value) is not str and isinstance(value, Numeral | float | np.floating):
                column.exact = True
        table.entries.append(entry)
        table.names.append(cells.name)
        table.lines.append(cells.line or 0)

    def fill(self) -> None:
        """Type each column. Documents with equal values share them."""
        while self._tables:
            table = self._tables.pop(next(iter(self._tables)))
            mark = _MARKS.get(self._source.decimal_mark or "") or _shown_mark(table)
            while table.columns:
                name = next(iter(table.columns))
                self._fill(table, name, table.columns.pop(name), mark)

    def _fill(self, table: _Table, name: str, column: _Column, mark: str | None) -> None:
        counts = dict(zip(column.cells, np.bincount(column.codes).tolist()))
        mark, order = "." if column.exact else mark, self._source.date_order
        found = (
            as_text(counts)
            if is_title(name) or fold(name) == FOLDER
            else typed(name, counts, order, mark, table.decimal_comma)
        )

        def give(name: str, found: Typed) -> None:
            values = [found.values.get(cell) for cell in column.cells]
            for row, code in zip(column.rows, column.codes):
                if (value := values[code]) is not None:
                    table.entries[row].fields[name] = value

        def tell(kind: str, cell: str, text: str) -> None:
            row = column.rows[column.codes.index(column.cells[cell])]
            place = table.names[row] + f":{table.lines[row]}" * bool(table.lines[row])
            self._tell((name, kind), f'{place}: {name} "{" ".join(cell[:60].split())}" {text}')

        give(name, found)
        if found.doubt:
            tell("doubt", *found.doubt)
        if found.strays:
            aside, count = self._name(f"{name}_text"), sum(map(counts.__getitem__, found.strays))
            give(aside, as_text(found.strays))
            kind = "date" if isinstance(next(iter(found.values.values())), str) else "number"
            text = f"is not a {kind}; such cells, {count:,} in all, are in the field {aside}"
            tell("strays", found.strays[0], text)

    def _name(self, given: str) -> str:
        name = " ".join(str(given).strip("\ufeff").split()) or "unnamed"
        name += "_given" * (column_key(name) in _RESERVED)
        return self._names.setdefault(given, self._spelt.setdefault(fold(name), name))

    def _tell(self, topic: object, text: str, most: int = _MOST_TOLD) -> None:
        self._told[topic] += 1
        if self._told[topic] <= most:
            notice(text + " (and so in any later file)" * (self._told[topic] == _MOST_TOLD))


def _shown_mark(table: _Table) -> str | None:
    """The decimal mark of a table's other numbers, by the first cells of each column."""
    marks = {m for c in table.columns.values() for m in decimal_marks(islice(c.cells, _SAMPLE))}
    return marks.pop() if len(marks) == 1 else None


def _cell(value: Any) -> Cell:
    if isinstance(value, str):
        return value.strip()
    if isinstance(value, list | tuple | set | frozenset) or getattr(value, "ndim", 0) > 0:
        items = (cell_text(item).strip() for item in value)
        return tuple(filter(None, sorted(items) if isinstance(value, set | frozenset) else items))
    return cell_text(value).strip()
