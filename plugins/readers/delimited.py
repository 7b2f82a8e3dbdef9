"""CSV and TSV, as spreadsheets and scripts save them."""

import csv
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
    rows = _rows(file.name, chain(head, lines), delimiter)
    return records(file, rows, spills=True)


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


def _rows(name: str, lines: Iterator[str], delimiter: str) -> Iterator[Row]:
    taken: list[str] = []

    def noted() -> Iterator[str]:
        for line in lines:
            taken.append(line)
            yield line

    number = 1
    try:
        for cells in csv.reader(noted(), delimiter=delimiter, skipinitialspace=True, strict=True):
            yield number, cells
            number += len(taken)
            taken.clear()
    except csv.Error as error:
        if delimiter != "\t" or "field limit" in str(error):
            raise InputError(
                f"{name}, line {number}: {error}",
                'a cell that starts with " must end with it, and double any " inside it',
            ) from error
        # Many TSV files have no quoting: a quotation mark in them is text.
        for later, line in enumerate(chain(taken, lines), number):
            yield later, line.rstrip("\r\n").split("\t")
