"""Writing a table as CSV, JSON Lines or a workbook. Users' text stays text in each."""

import zipfile
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import datetime
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np

from textmine.api import notice, printable
from textmine.artifacts.stored_entities import Cells
from textmine.toolkit.dates import Date
from textmine.toolkit.json_rows import dumps, json_cells

# Each has a value for each row, or else codes.
Columns = Sequence[Cells | Sequence[Any]]
Write = Callable[["Batch"], object]
SUFFIXES = (".csv", ".jsonl", ".xlsx")
# What a sheet holds: rows below the header, characters in a cell, and a number's digits.
SHEET_ROWS, _CELL_LENGTH, _CELL_DIGITS = 1_048_575, 32_767, 15
# A spreadsheet runs a cell of a CSV file that opens with one of these.
_FORMULA = ("=", "+", "-", "@")
_WRITER = "textmine export"
_ROWS_AT_ONCE = 1024


class Batch:
    """Some rows of a table. Each value is spelt once, however many rows have it."""

    def __init__(self, columns: Columns) -> None:
        self.columns = columns
        self.values = [each.values if isinstance(each, Cells) else each for each in columns]
        self._json: dict[int, list[str]] = {}

    def __len__(self) -> int:
        first = self.columns[0]
        return len(first.codes if isinstance(first, Cells) else first)

    def rows(self) -> Iterator[tuple[Any, ...]]:
        return zip(*(each.tolist() if isinstance(each, Cells) else each for each in self.columns))

    def as_json(self, column: int) -> list[str]:
        if column not in self._json:
            self._json[column] = list(json_cells(self.values[column]))
        return self._json[column]

    def as_csv(self, column: int) -> Iterable[str]:
        kinds = set(map(type, values := self.values[column]))
        if kinds <= {int, float}:
            return map(repr, values)
        if dict in kinds:
            both = zip(values, self.as_json(column))
            return [_csv_object(text) if type(v) is dict else _csv_cell(v) for v, text in both]
        return [
            v
            if type(v) is str
            and v[:1].isalnum()
            and not ("," in v or '"' in v or "\n" in v or "\r" in v)
            else _csv_cell(v)
            for v in values
        ]


@contextmanager
def table_file(path: Path, columns: Sequence[str]) -> Iterator[Write]:
    """Yields what writes one row or more."""
    suffix = path.suffix.lower()
    if suffix == ".xlsx":
        yield from _workbook(path, columns)
        return
    with path.open("wb") as file:
        if suffix == ".csv":
            # Excel reads a CSV file as UTF-8 only after a byte order mark.
            header = ",".join(map(_csv_cell, columns)) + "\r\n"
            file.write(header.encode("utf-8-sig", "replace"))
            commas = ["", *"," * len(columns[1:])]
            yield _lines(file, Batch.as_csv, commas, "\r\n", lambda t: t.encode(errors="replace"))
        else:
            keys = [f", {dumps(name)}: " for name in columns]
            yield _lines(file, Batch.as_json, ["{" + keys[0][2:], *keys[1:]], "}\n", _json_bytes)


def _lines(
    file: BinaryIO,
    spelt: Callable[[Batch, int], Iterable[str]],
    before: list[str],
    end: str,
    encoded: Callable[[str], bytes],
) -> Write:
    """A line is each cell with what stands `before` it, and the `end`."""
    after = [*[""] * len(before[1:]), end]
    ranges: dict[int, Any] = {}

    def write(batch: Batch) -> None:
        tables, places, size = [], np.empty((len(batch), len(before)), np.intp), 0
        for column, cells in enumerate(batch.columns):
            values, left, right = batch.values[column], before[column], after[column]
            made: Any = ranges.get(column, ()) if isinstance(values, range) else ()
            if len(made) < len(values):
                made = np.fromiter([f"{left}{cell}{right}" for cell in spelt(batch, column)], "O")
            if isinstance(values, range):
                ranges[column] = made
            places[:, column] = cells.codes if isinstance(cells, Cells) else np.arange(len(made))
            places[:, column] += size
            tables.append(made[: len(values)])
            size += len(values)
        pieces = np.concatenate(tables)
        for start in range(0, len(batch), _ROWS_AT_ONCE):
            file.write(
                encoded("".join(pieces[places[start : start + _ROWS_AT_ONCE].ravel()].tolist()))
            )

    return write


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

    def write(batch: Batch) -> None:
        for row in batch.rows():
            sheet.append([*map(cell, row)])

    sheet.append([*map(cell, columns)])
    yield write
    book.save(path)
    if cut:
        notice(
            f"{path.name}: {cut:,} cells end in … at the {_CELL_LENGTH:,} characters that a"
            " spreadsheet holds; .csv and .jsonl keep them whole"
        )


def _escaped(text: str) -> str:
    return printable(text).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _json_bytes(text: str) -> bytes:
    """`_escaped`, which only looks at the characters that open with the bytes of an unsafe one."""
    data = text.encode("utf-8", "backslashreplace")
    codes = np.frombuffer(data, np.uint8)
    at = np.flatnonzero((codes == 0x7F) | (codes == 0xC2) | (codes == 0xE2))
    threes = codes.take(at[:, None] + np.arange(3), mode="clip").view("S3")
    for sign in {three.decode(errors="ignore")[:1] for three in set(threes.ravel().tolist())}:
        if _escaped(sign) != sign:
            data = data.replace(sign.encode(), _escaped(sign).encode())
    return data


def _csv_cell(value: object) -> str:
    if not isinstance(text := _flat(value), str):
        return "" if text is None else str(text)
    text = "'" + text if text.lstrip().startswith(_FORMULA) else text
    quoted = '"' in text or "," in text or "\n" in text or "\r" in text
    return '"' + text.replace('"', '""') + '"' if quoted else text


def _csv_object(text: str) -> str:
    text = text if text.isprintable() else _escaped(text)
    return text if text == "{}" else '"' + text.replace('"', '""') + '"'


def _flat(value: object) -> object:
    if isinstance(value, list):
        return "; ".join(map(str, value))
    return _escaped(dumps(value)) if isinstance(value, dict) else value
