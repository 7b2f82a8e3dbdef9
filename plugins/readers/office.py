"""Word documents and Excel workbooks."""

import warnings
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from datetime import datetime
from itertools import chain, islice
from typing import Any

from textmine.api import File, InputError, Record, Unreadable, notice, reader

from .columns import SAMPLE_ROWS
from .tables import Row, header_of, records

MOST_MARKUP = 100_000_000
_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What was deleted or moved away, a paragraph's settings, and the second copy of a text box.
_UNSEEN = ("del", "moveFrom", "pPr", "Fallback")


@reader(".docx")
def docx(file: File) -> Iterator[Record]:
    """The body, tables and notes, with tracked changes accepted and no running headers."""
    from docx import Document
    from docx.oxml.parser import parse_xml

    if _markup_bytes(file, "DOCX") > MOST_MARKUP:
        raise InputError(f"{file.name} has over {MOST_MARKUP // 10**6} MB of markup", "split it")
    document = Document(file.stream)
    notes = [
        parse_xml(link.target_part.blob)
        for link in document.part.rels.values()
        if link.reltype.endswith(("/footnotes", "/endnotes"))
    ]
    paragraphs: list[list[str]] = []
    for root in (document.element, *notes):
        _gather(root, [], paragraphs)
    yield Record("\n\n".join(filter(None, ("".join(runs).strip() for runs in paragraphs))))


def _gather(element: Any, runs: list[str], paragraphs: list[list[str]]) -> None:
    """python-docx's own `text` leaves out insertions, content controls and text boxes."""
    for child in element:
        tag = str(child.tag).rpartition("}")[2]
        if tag == "p":
            paragraphs.append([])
            _gather(child, paragraphs[-1], paragraphs)
        elif tag == "t":
            runs.append(child.text or "")
        elif tag in _MARKS:
            runs.append(_MARKS[tag])
        elif tag not in _UNSEEN:
            _gather(child, runs, paragraphs)


def _markup_bytes(file: File, kind: str) -> int:
    if not zipfile.is_zipfile(file.stream):
        raise InputError(
            f"{file.name} is not {kind}, or is locked with a password",
            f"save it as {kind}, with no password",
        )
    with zipfile.ZipFile(file.stream) as package:
        return sum(info.file_size for info in package.infolist() if info.filename.endswith(".xml"))


@reader(".xlsx", ".xlsm")
def xlsx(file: File) -> Iterator[Record | Unreadable]:
    """One document a row, of each visible sheet that has a text column."""
    from openpyxl import load_workbook  # type: ignore[import-untyped]

    _markup_bytes(file, "XLSX")
    # openpyxl warns of each feature that it would drop on saving.
    warnings.filterwarnings("ignore", module="openpyxl")
    book = load_workbook(file.stream, read_only=True, data_only=True, keep_links=False)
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
        part = title if len(sheets) > 1 and title != next(iter(sheets)) else None
        try:
            for record in records(
                f"{file.name}/{part}" if part else file.name, content, file.source
            ):
                yield replace(record, part=part)
        except InputError as error:
            if named:
                raise
            passed.append(title)
            failures.append(error)
    if failures and len(failures) == len(sheets):
        raise failures[0]
    if passed:
        notice(
            f"{file.name}: no text column in these sheets, which are left out: {', '.join(passed)}"
        )


def _rows(sheet: Any) -> Iterator[Row]:
    """Rows that are not blank. A sheet may misstate its size."""
    sheet.reset_dimensions()
    for number, cells in enumerate(sheet.iter_rows(), 1):
        shown = ["" if cell.value is None else _shown(cell) for cell in cells]
        if any(map(str.strip, shown)):
            yield number, shown


def _shown(cell: Any) -> str:
    from openpyxl.utils.escape import unescape  # type: ignore[import-untyped]

    value = cell.value
    if isinstance(value, str):
        return "" if cell.data_type == "e" else unescape(value)
    if isinstance(value, datetime):
        return str(value).removesuffix(" 00:00:00")
    if isinstance(value, int | float) and not isinstance(value, bool) and value == int(value):
        zeros = cell.number_format if set(cell.number_format) == {"0"} else ""
        return str(int(value)).zfill(len(zeros))
    return str(value)
