"""Writing a table as CSV, JSON Lines or a workbook. Users' text stays text in each."""

import csv
import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any

from textmine.api import notice, printable
from textmine.toolkit.dates import Date
from textmine.toolkit.files import replacing
from textmine.toolkit.json_rows import dumps, json_lines

Row = Sequence[Any]
Write = Callable[[Sequence[Row]], object]
SUFFIXES = (".csv", ".jsonl", ".xlsx")
# What a sheet holds: rows below the header, characters in a cell, and a number's digits.
SHEET_ROWS, _CELL_LENGTH, _CELL_DIGITS = 1_048_575, 32_767, 15
# A spreadsheet runs a cell of a CSV file that opens with one of these.
_FORMULA = ("=", "+", "-", "@")
_WRITER = "textmine export"


@contextmanager
def table_file(path: Path, columns: Sequence[str]) -> Iterator[Write]:
    """Yields what writes rows, one or more at a time."""
    suffix = path.suffix.lower()
    with replacing(path, SUFFIXES) as partial:
        if suffix == ".xlsx":
            yield from _workbook(partial, columns)
            return
        # Excel reads a CSV file as UTF-8 only after a byte order mark.
        encoding = "utf-8-sig" if suffix == ".csv" else "utf-8"
        with partial.open("w", encoding=encoding, errors="replace", newline="") as file:
            if suffix == ".csv":
                writer = csv.writer(file)
                writer.writerow(_cells(columns))
                yield lambda rows: writer.writerows(zip(*map(_cells, zip(*rows))))
            else:
                yield lambda rows: file.write(_escaped(json_lines(dict(zip(columns, zip(*rows))))))


def is_workbook(path: Path) -> bool:
    """Whether it was written here, and nobody has saved it since."""
    with suppress(zipfile.BadZipFile, KeyError), path.open("rb") as file:
        return f">{_WRITER}<".encode() in zipfile.ZipFile(file).open("docProps/core.xml").read(
            1 << 16
        )
    return False


def _workbook(path: Path, columns: Sequence[str]) -> Iterator[Write]:
    from openpyxl import Workbook
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book, cut = Workbook(write_only=True), 0
    sheet = book.create_sheet("documents")
    sheet.freeze_panes, book.properties.lastModifiedBy = "A2", _WRITER

    def cell(value: Any) -> Any:
        nonlocal cut
        if isinstance(value, Date) and len(value) in (10, 19) and value >= "1900":
            moment = datetime.fromisoformat(value)
            return moment if "T" in value else moment.date()
        if isinstance(value, int) and abs(value) >= 10**_CELL_DIGITS:
            value = str(value)
        if not isinstance(value := _flat(value), str):
            return value
        if len(units := value.encode("utf-16-le", "replace")) > 2 * _CELL_LENGTH:
            units, cut = units[: 2 * _CELL_LENGTH - 2] + "…".encode("utf-16-le"), cut + 1
        text = ILLEGAL_CHARACTERS_RE.sub(" ", units.decode("utf-16-le", "ignore"))
        made = WriteOnlyCell(sheet, text.replace("\ufffe", " ").replace("\uffff", " "))
        made.data_type = "s"
        return made

    def write(rows: Sequence[Row]) -> None:
        for row in rows:
            sheet.append([*map(cell, row)])

    write([columns])
    yield write
    book.save(path)
    if cut:
        notice(
            f"{path.name}: {cut:,} cells end in … at the {_CELL_LENGTH:,} characters that a"
            " spreadsheet holds; .csv and .jsonl keep them whole"
        )


def _escaped(text: str) -> str:
    return printable(text).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _cells(column: Sequence[object]) -> Iterable[object]:
    if set(map(type, column)) <= {int, float}:
        return column
    return (
        f"'{cell}" if isinstance(cell, str) and cell.lstrip().startswith(_FORMULA) else cell
        for cell in map(_flat, column)
    )


def _flat(value: object) -> object:
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return _escaped(dumps(value)) if isinstance(value, dict) else value
