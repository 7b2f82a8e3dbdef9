"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
import re
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from textmine.api import LONGEST_DOCUMENT, File, InputError, Record, Unreadable, reader

from .columns import SAMPLE_ROWS
from .tables import Row, header_of, records

_DELIMITERS = ",;\t|"
_SAMPLE_CHARACTERS = 1 << 20


@reader(".csv", ".tsv", ".tab")
def table(file: File) -> Iterator[Record | Unreadable]:
    """One document a row."""
    csv.field_size_limit(LONGEST_DOCUMENT + 1)
    lines = (line.lstrip("\ufeff").rstrip("\x1a") for line in file.lines())
    head: list[str] = []
    size = 0
    for line in islice(lines, SAMPLE_ROWS):
        head.append("\n" if not head and line.lstrip('"').startswith("sep=") else line)
        if (size := size + len(line)) > _SAMPLE_CHARACTERS:
            break
    delimiters = _DELIMITERS if ".csv" in file.name.lower() else "\t" + _DELIMITERS
    delimiter = max(delimiters, key=lambda mark: _fit(file, head, mark))
    return records(file, _rows(file, head, lines, delimiter), delimiter=delimiter)


def _fit(file: File, head: Sequence[str], delimiter: str) -> tuple[bool, bool, float]:
    """How much like a table the first lines are when this parts their cells."""
    lines = (line[:_SAMPLE_CHARACTERS] for line in head)
    rows = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    filled = [cells for cells in rows if any(map(str.strip, cells))]
    if not filled:
        return False, False, 0
    place, named = header_of(filled, file.source)
    width = len(filled[place])
    share = sum(len(cells) == width for cells in filled[place:]) / len(filled)
    return named, width > 1 and (named or share > 0.5), share


def _rows(file: File, head: Sequence[str], rest: Iterator[str], delimiter: str) -> Iterator[Row]:
    """Quoting is CSV's own, until a quotation mark is seen to be text."""
    lines = chain(head, rest)
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    sample = [_alone(line[:_SAMPLE_CHARACTERS], delimiter) for line in head]
    filled = [cells for cells in sample if any(map(str.strip, cells))]
    header = filled[header_of(filled, file.source)[0]] if filled else []
    # A program that puts quotation marks around a delimiter seldom leaves one bare.
    quoting = any(delimiter in cell for row in filled if len(row) == len(header) for cell in row)
    parser = csv.reader(noted(), delimiter=delimiter, skipinitialspace=True, strict=True)
    number = 1
    while True:
        try:
            if (cells := next(parser, None)) is None:
                return
            bare = _swallows(file, taken, cells, len(header), delimiter, quoting)
        except csv.Error as error:
            bare = "field limit" not in str(error) and (
                delimiter == "\t" or _widths(taken, delimiter) == {len(header)}
            )
            if not bare:
                raise InputError(
                    f"{file.name}, line {number}: {error}",
                    'a cell that starts with " must end with it, and double any " inside it',
                ) from error
        if not bare:
            yield number, cells or []
        elif delimiter == "\t" and not quoting:  # Many TSV files have no quoting at all.
            yield from enumerate((_split(line, "\t") for line in chain(taken, lines)), number)
        else:
            yield from enumerate((_alone(line, delimiter) for line in taken), number)
        number += len(taken)
        taken.clear()


def _swallows(
    file: File, lines: list[str], cells: list[str], width: int, delimiter: str, quoting: bool
) -> bool:
    """Whether two quotation marks that are text have made one cell of what lies between them."""
    if len(lines) == 1:
        short = delimiter == "\t" and len(cells) < width == lines[0].count("\t") + 1
        return short and not quoting
    rows = [_split(line, delimiter) for line in lines if line.strip()]
    if width == 1 or not any(len(row) == width for row in rows[1:]):
        return False
    # In prose a comma has a space after it, and what stands before it is unlike an id or a label.
    other = -1 if rows[0][0].lstrip().startswith('"') else 0
    kinds = {(bool(row[other].strip()), bool(re.search(r"\d", row[other]))) for row in rows}
    spaced = any(cell.startswith(" ") for row in rows for cell in row[1:])
    alike = len(kinds) == 1 and (delimiter == "\t" or not spaced)
    full = all(len(row) == width for row in rows)
    if quoting:
        sure, doubtful = full and alike and width > 2, full and alike
    else:
        sure = (full or alike) if delimiter == "\t" and width > 2 else (full and alike)
        doubtful = len(kinds) == 1
    if doubtful and not sure:
        file.tell('a cell in "quotation marks" spans lines that look like rows; it is one cell')
    return sure


def _widths(lines: Sequence[str], delimiter: str) -> set[int]:
    return {len(_alone(line, delimiter)) for line in lines if line.strip()}


def _alone(line: str, delimiter: str) -> list[str]:
    """A line as a row. Quotation marks that do not enclose cells are text."""
    try:
        return next(csv.reader([line], delimiter=delimiter, skipinitialspace=True, strict=True))
    except csv.Error:
        return _split(line, delimiter)


def _split(line: str, delimiter: str) -> list[str]:
    return line.rstrip("\r\n").split(delimiter)
