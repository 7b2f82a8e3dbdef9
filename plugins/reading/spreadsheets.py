"""Spreadsheets."""

import io
import re
import shutil
import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice
from typing import IO, Any

from textmine.api import File, InputError, Record, Unreadable, reader
from textmine.toolkit.numbers import Numeral

from .columns import SAMPLE_ROWS, OwnTextError
from .tables import Row, header_of, records

_STRICT = rb"http://purl\.oclc\.org/ooxml/(\w+)/"


def _require_package(file: File, kind: str) -> None:
    if not zipfile.is_zipfile(file.stream):
        raise InputError(
            f"{file.name} is not {kind}, or is locked with a password",
            f"save it as {kind}, with no password",
        )


@reader(".xlsx", ".xlsm")
def xlsx(file: File) -> Iterator[Record | Unreadable]:
    """One document a row, of each visible sheet that has a text column."""
    from openpyxl import load_workbook

    _require_package(file, "XLSX")
    # openpyxl warns of each feature that it would drop on saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    book = load_workbook(
        _transitional(file.stream), read_only=True, data_only=True, keep_links=False
    )
    if not book.worksheets:
        raise InputError(f"{file.name} has no sheet that can be read", "save it as XLSX or CSV")
    sheets = {}
    for sheet in book.worksheets:
        rows = _rows(sheet)
        if sheet.sheet_state == "visible" and (head := list(islice(rows, SAMPLE_ROWS))):
            named = header_of([cells for _, cells in head], file.source)[1]
            sheets[sheet.title] = named, chain(head, rows)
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
                yield replace(record, part=part)
        except InputError as error:
            if named or isinstance(error, OwnTextError):
                raise
            passed.append(title)
            failures.append(error)
    if failures and len(failures) == len(sheets):
        raise failures[0]
    if passed:
        file.tell(f"no text column in these sheets, which are left out: {', '.join(passed)}")


def _transitional(stream: IO[bytes]) -> IO[bytes]:
    """A Strict workbook under the usual namespaces, as openpyxl finds no sheets in any other."""
    with zipfile.ZipFile(stream) as package:
        links = (name for name in package.namelist() if name.endswith("workbook.xml.rels"))
        if not any(re.search(_STRICT, package.read(name)) for name in links):
            return stream
        copy = io.BytesIO()
        with zipfile.ZipFile(copy, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as usual:
            for name in package.namelist():
                with package.open(name) as part, usual.open(name, "w", force_zip64=True) as out:
                    head = part.read(1 << 20)
                    out.write(re.sub(_STRICT, rb"http://schemas.openxmlformats.org/\1/2006/", head))
                    shutil.copyfileobj(part, out)
    return copy


def _rows(sheet: Any) -> Iterator[Row]:
    """Rows that are not blank. A sheet may misstate its size."""
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        shown = ["" if cell.value is None else _shown(cell) for cell in cells]
        if any(map(str.strip, shown)):
            yield number, shown


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape

    value = cell.value
    if isinstance(value, str):
        return "" if cell.data_type == "e" else unescape(value)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        zeros = cell.number_format if set(cell.number_format) == {"0"} else ""
        return str(int(value)).zfill(len(zeros))
    return Numeral(value) if isinstance(value, float) else str(value)
