"""From the cells that documents came with to their fields, typed by column over each table."""

import sys
from array import array
from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping
from dataclasses import dataclass, field
from itertools import chain, compress, count, groupby, islice
from typing import Any, NamedTuple

import numpy as np

from textmine.api import Source, column_key, is_title
from textmine.api.readers import cell_text, flattened
from textmine.ingest.column_types import Cell, Customs, Typed, as_text, decimal_marks, typed
from textmine.output.progress import notice
from textmine.store.catalogue import Entry
from textmine.toolkit.dates import Date
from textmine.toolkit.numbers import Numeral
from textmine.toolkit.spelling import fold

FOLDER = "folder"
MOST_FIELDS = 1000
_MOST_TOLD, _SAMPLE, _BATCH = 3, 200, 200
_EXACT = (Numeral, float, np.floating)
# Every document has these, so a column of such a name that serves as none of them gets another.
_RESERVED = ("id", "label", "text")
_MARKS = {"point": ".", "comma": ","}


class Cells(NamedTuple):
    """A document's fields as they were found. Whole files count as rows of one `table`."""

    given: Mapping[str, Any]
    table: Hashable
    name: str
    # The options that its file was read with.
    options: Source
    line: int | None = None
    folder: str | None = None
    decimal_comma: bool = False


@dataclass(slots=True)
class _Column:
    """Row `rows[i]` has the cell whose number is `codes[i]`."""

    name: str
    cells: dict[Cell, int] = field(default_factory=lambda: defaultdict(count().__next__))
    rows: "array[int]" = field(default_factory=lambda: array("i"))
    codes: "array[int]" = field(default_factory=lambda: array("i"))
    # Whether its file marks some of its fractions as numbers.
    exact: bool = False


@dataclass(slots=True)
class _Table:
    decimal_comma: bool
    options: Source
    entries: list[Entry] = field(default_factory=list)
    # Where each row stands: its table's name or a whole file's, and its line or else 0.
    names: list[str] = field(default_factory=list)
    lines: "array[int]" = field(default_factory=lambda: array("q"))
    columns: dict[str, _Column] = field(default_factory=dict)
    waiting: list[Mapping[str, Any]] = field(default_factory=list)
    full: bool = False


class FieldTables:
    """Gathers cells as documents are read, and gives the documents their fields at the end."""

    def __init__(self, stored: Mapping[str, bool]) -> None:
        """`stored` has the fields that are known, and says which of them are dates."""
        self._tables: dict[Hashable, _Table] = {}
        # Names that differ only in case are one field, spelt as it first was.
        self._spelt = {fold(name): name for name in stored}
        self._dated = {name for name in stored if stored[name]}
        self._names: dict[str, str] = {}
        self._told = Counter[str]()
        self._last: _Table | None = None

    def add(self, entry: Entry, cells: Cells) -> None:
        if cells.folder:
            entry.fields[self._name(FOLDER)] = sys.intern(cells.folder)
        if not cells.given:
            return
        table = self._tables.get(cells.table)
        if table is None:
            table = self._tables[cells.table] = _Table(cells.decimal_comma, cells.options)
        if self._last and (self._last is not table or len(table.waiting) == _BATCH):
            self._gather(self._last)
        self._last = table
        table.waiting.append(dict(cells.given))
        table.entries.append(entry)
        table.names.append(cells.name)
        table.lines.append(cells.line or 0)

    def _gather(self, table: _Table) -> None:
        """Code the waiting rows a column at a time, which is much quicker than by cell."""
        row = len(table.entries) - len(table.waiting)
        plain = {*map(type, chain.from_iterable(cells.values() for cells in table.waiting))} == {
            str
        }
        for names, alike in groupby(
            table.waiting if plain else map(flattened, table.waiting), tuple
        ):
            rows = [cells.values() for cells in alike]
            for given, values in zip(names, zip(*rows)):
                cells = [*map(str.strip if plain else _cell, values)]
                if any(cells) and (column := self._column(table, given)):
                    column.rows.extend(compress(count(row), cells))
                    column.codes.extend(map(column.cells.__getitem__, filter(None, cells)))
                    column.exact |= not plain and any(isinstance(v, _EXACT) for v in values)
            row += len(rows)
        table.waiting.clear()

    def _column(self, table: _Table, given: str) -> _Column | None:
        if (name := self._names.get(given) or self._name(given)) not in table.columns:
            if len(table.columns) < MOST_FIELDS:
                table.columns[name] = _Column(name)
            elif not table.full:
                table.full = True
                notice(f"{table.names[-1]}: only the first {MOST_FIELDS:,} fields are kept")
        return table.columns.get(name)

    def fill(self) -> None:
        """Type each column. Documents with equal values share them."""
        undecided = []
        while self._tables:
            self._gather(table := self._tables.pop(next(iter(self._tables))))
            mark, usual = _MARKS.get(table.options.decimal_mark or ""), ".,"[table.decimal_comma]
            customs = Customs(table.options.date_order, mark, _shown_mark(table), usual)
            while table.columns:
                column = table.columns.pop(next(iter(table.columns)))
                found = _typed(column, customs)
                if isinstance(next(iter(found.values.values()), None), Date):
                    self._dated.add(column.name)
                _give(table, column, column.name, found)
                if found.undecided:
                    undecided.append((table, column, found))
                else:
                    self._remark(table, column, found)
        for table, column, found in undecided:
            # Text among the other documents' dates would make text of them all.
            name = self._name(column.name + "_text" * (column.name in self._dated))
            _give(table, column, name, as_text(found.strays))
            cell, doubt = found.doubt or ("", "")
            remedy = "build again with --date-order dmy or --date-order mdy"
            self._tell(table, column, cell, f"{doubt}, and is kept as text in {name}", remedy)

    def _remark(self, table: _Table, column: _Column, found: Typed) -> None:
        if found.doubt:
            self._tell(table, column, *found.doubt)
        if found.strays:
            aside = self._name(f"{column.name}_text")
            _give(table, column, aside, as_text(found.strays))
            number = np.bincount(column.codes)[[column.cells[c] for c in found.strays]].sum()
            kind = "date" if column.name in self._dated else "number"
            kept = f"such cells, {number:,} in all, are in the field {aside}"
            self._tell(table, column, found.strays[0], f"is not a {kind}", kept)

    def _name(self, given: str) -> str:
        name = " ".join(str(given).strip("\ufeff").split()) or "unnamed"
        name += "_given" * (column_key(name) in _RESERVED)
        return self._names.setdefault(given, self._spelt.setdefault(fold(name), name))

    def _tell(self, table: _Table, column: _Column, cell: str, *clauses: str) -> None:
        """Say something of a cell, unless its column has been spoken of in several files."""
        self._told[column.name] += 1
        if self._told[column.name] <= _MOST_TOLD:
            row = column.rows[column.codes.index(column.cells[cell])]
            place = table.names[row] + f":{table.lines[row]}" * bool(table.lines[row])
            notice(f'{place}: {column.name} "{" ".join(cell[:60].split())}" {"; ".join(clauses)}')
        elif self._told[column.name] == _MOST_TOLD + 1:
            notice(f"{column.name} has such cells in more files")


def _typed(column: _Column, customs: Customs) -> Typed:
    if is_title(column.name) or fold(column.name) == FOLDER:
        return as_text(column.cells)
    counts = dict(zip(column.cells, np.bincount(column.codes).tolist()))
    return typed(column.name, counts, customs._replace(mark=".") if column.exact else customs)


def _give(table: _Table, column: _Column, name: str, found: Typed) -> None:
    """Give the documents these values of a column's cells."""
    values = [found.values.get(cell) for cell in column.cells]
    for row, code in zip(column.rows, column.codes):
        if (value := values[code]) is not None:
            table.entries[row].fields[name] = value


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
