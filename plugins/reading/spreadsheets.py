"""Excel's and LibreOffice's workbooks, known by their content whatever their suffix."""

import warnings
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice
from typing import IO, Any

from textmine.api import File, InputError, Record, Unreadable, reader
from textmine.toolkit.numbers import Numeral

from .calamine_rows import visible_sheets
from .columns import SAMPLE_ROWS, OwnTextError
from .false_workbooks import text_rows
from .formulas import marked, unmarked
from .tables import Row, header_of, records


@reader(".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
def workbook(file: File) -> Iterator[Record | Unreadable]:
    """One document a row, of each visible sheet that has a text column."""
    sheets = {}
    for title, rows in _sheets(file).items():
        filled = (row for row in rows if any(map(str.strip, row[1])))
        if head := list(islice(filled, SAMPLE_ROWS)):
            named = header_of([cells for _, cells in head], file.source)[1]
            sheets[title] = named, chain(head, filled)
    any_named = any(named for named, _ in sheets.values())
    passed, failures = [], []
    for title, (named, content) in sheets.items():
        if any_named and not named:
            passed.append(title)
            continue
        part = title if title != next(iter(sheets)) else None
        try:
            sheet_file = replace(file, name=f"{file.name}/{part}") if part else file
            for record in records(sheet_file, content):
                yield unmarked(file, replace(record, part=part) if part else record)
        except InputError as error:
            if named or isinstance(error, OwnTextError):
                raise
            passed.append(title)
            failures.append(error)
    if failures and len(failures) == len(sheets):
        raise failures[0]
    if passed:
        file.tell(f"no text column in these sheets, which are left out: {', '.join(passed)}")


def _sheets(file: File) -> dict[str, Iterable[Row]]:
    if (rows := text_rows(file)) is not None:
        return rows
    stream = marked(file.stream) if zipfile.is_zipfile(file.stream) else file.stream
    if streamed := _streamed(stream):
        return streamed
    stream.seek(0)
    try:
        found = visible_sheets(stream.read()).items()
    except ValueError as error:
        raise InputError(f"is no workbook that can be read: {error}", "save it as CSV") from None
    return {title: ((n, [*map(_shown, row)]) for n, row in rows) for title, rows in found}


def _streamed(stream: IO[bytes]) -> dict[str, Iterable[Row]]:
    """Unlike calamine, openpyxl reads XLSX of any size and sees that 8 is shown as 008."""
    from openpyxl import load_workbook

    # openpyxl warns of each feature that it would drop on saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    with suppress(Exception):  # It fails in many ways on other kinds, and on styles that are odd.
        book = load_workbook(stream, read_only=True, data_only=True, keep_links=False)
        return {s.title: _rows(s) for s in book.worksheets if s.sheet_state == "visible"}
    return {}


def _rows(sheet: Any) -> Iterator[Row]:
    from openpyxl.utils.escape import unescape

    sheet.reset_dimensions()  # A sheet may misstate its size.
    for number, row in enumerate(sheet.iter_rows(), 1):
        cells = (None if c.value is None or c.data_type == "e" else c for c in row)
        shown = (_shown(cell.value, cell.number_format) if cell else "" for cell in cells)
        yield number, [unescape(text) if "_x" in text else text for text in shown]


def _shown(value: object, form: str = "") -> str:
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool) and value % 1 == 0:
        return str(int(value)).zfill(len(form) * (set(form) == {"0"}))
    return Numeral(value) if isinstance(value, float) else str(value)
