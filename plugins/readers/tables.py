"""CSV and TSV, as spreadsheets save them."""

import csv
from collections.abc import Iterator, Sequence
from itertools import chain, islice

from textmine.api import (
    LONGEST_DOCUMENT,
    File,
    InputError,
    Record,
    Unreadable,
    column_key,
    reader,
    to_record,
)

_DELIMITERS = ",;\t|"
_HEADER_WITHIN = 30


@reader(".csv", ".tsv")
def table(file: File) -> Iterator[Record | Unreadable]:
    """One document a row. The header is the first row that names the text column."""
    csv.field_size_limit(LONGEST_DOCUMENT + 1)
    lines = file.lines()
    head = list(islice(lines, _HEADER_WITHIN))
    if not "".join(head).strip():
        return
    above, delimiter, header = _header(file, head)
    rows = _rows(chain(head[above:], lines), delimiter)
    line = above + 1
    try:
        for row, length in rows:
            if any(cell.strip() for cell in row[len(header) :]):
                yield Unreadable(line, f"{len(row)} cells under {len(header)} headers")
            elif any(cell.strip() for cell in row) and row != header:
                yield to_record(dict(zip(header, row + [""] * len(header))), file.source, line)
            line += length
    except csv.Error as error:
        raise InputError(
            f"{file.name}, line {line}: {error}",
            'a cell that starts with " must end with it, and double any " inside it',
        ) from error


def _rows(lines: Iterator[str], delimiter: str) -> Iterator[tuple[list[str], int]]:
    """Each row, with the number of lines that it takes."""
    parser = csv.reader(lines, delimiter=delimiter, skipinitialspace=True, strict=True)
    done = 0
    for row in parser:
        yield row, parser.line_num - done
        done = parser.line_num


def _header(file: File, head: Sequence[str]) -> tuple[int, str, list[str]]:
    """How many lines end with the header, its delimiter, and its cells."""
    wanted = column_key(file.source.text_column)
    delimiters = "\t" + _DELIMITERS if ".tsv" in file.name.lower() else _DELIMITERS
    candidates = [
        (
            number,
            delimiter,
            next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), []),
        )
        for number, line in enumerate(head, 1)
        for delimiter in delimiters
    ]
    for number, delimiter, cells in candidates:
        keys = [column_key(cell) for cell in cells]
        if keys.count(wanted) > 1:
            raise InputError(f'{file.name} has two columns named "{wanted}"', "rename one")
        if wanted in keys:
            return number, delimiter, cells
    named = ([cell.strip() for cell in cells if cell.strip()] for *_, cells in candidates)
    columns = next((cells for cells in named if len(cells) > 1), [head[0].strip()])
    likely = next((c for c in columns if column_key(c) not in ("id", "label")), "NAME")
    raise InputError(
        f'{file.name} has no column named "{file.source.text_column}"',
        f"its columns are {', '.join(columns)[:300]}; pass --text-column {likely[:40]}",
    )
