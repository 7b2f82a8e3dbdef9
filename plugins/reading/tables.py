"""From the rows of a sheet or a CSV file to records: the header, and what lies under it."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain, islice, repeat

from textmine.api import File, InputError, Record, Source, Unreadable, column_key, to_record

from .columns import SAMPLE_ROWS, is_prose, is_usual, no_column, settled, text_key
from .surveys import survey_header

_HEADER_WITHIN = 30

# A row's line or number, and its cells.
Row = tuple[int, list[str]]


class Unclosed(list[str]):
    """The cells of a row that cannot be trusted, as a quotation mark in it is never closed."""


def records(
    file: File, rows: Iterable[Row], *, delimiter: str | None = None
) -> Iterator[Record | Unreadable]:
    """One document a row. Blank rows, a title above the header and its repeats are passed over.

    Where a cell may spill at a stray `delimiter`, a row longer than the header cannot be trusted.
    """
    rows = (row for row in rows if any(map(str.strip, row[1])))
    head = list(islice(rows, SAMPLE_ROWS))
    if not head:
        return
    top = [cells for _, cells in head]
    if survey := survey_header(top, {*map(column_key, file.source.text_columns)} - {"text"}):
        head[: survey[1]] = [(head[0][0], survey[0])]
    place, named = (0, True) if survey else header_of(top, file.source)
    header = [cell.strip() or f"column {n}" for n, cell in enumerate(head[place][1], 1)]
    body = head[place + 1 :]
    columns = {
        column: [cells[n] for _, cells in body if n < len(cells)] for n, column in enumerate(header)
    }
    if not named and _is_data(head[place][1], [cells for _, cells in body]):
        raise no_column(file, columns, ", or add a header if that row is data")
    source = settled(file, columns)
    keys = [column_key(column) for column in header]
    wanted = [column_key(c) for c in (*source.text_columns, source.id_column, source.label_column)]
    for key in wanted:
        if keys.count(key) > 1:
            raise InputError(f'{file.name} has two columns named "{key}"', "rename one")
    repeats = Counter[str]()
    for n, key in enumerate(keys):
        repeats[key] += 1
        header[n] += f" {repeats[key]}" * (repeats[key] > 1)
    if delimiter == ";":
        source = replace(source, decimal_mark=source.decimal_mark or "comma")
    for line, cells in chain(body, rows):
        if isinstance(cells, Unclosed):
            yield Unreadable(line, 'a cell starts with " and never ends')
        elif delimiter and any(map(str.strip, cells[len(header) :])):
            yield Unreadable(line, f"{len(cells)} cells under {len(header)} headers")
        elif cells != head[place][1]:
            yield to_record(dict(zip(header, chain(cells, repeat("")))), source, line)


def header_of(rows: Sequence[Sequence[str]], source: Source) -> tuple[int, bool]:
    """Which of these rows, none of them blank, is the header, and whether it names the text."""
    wanted = text_key(source)
    filled = [sum(bool(cell.strip()) for cell in cells) for cells in rows]
    top = range(min(len(rows), _HEADER_WITHIN))
    # Under a row as full as its own, a cell that says "text" may be a mere value.
    possible = [
        n
        for n in top
        if filled[n] > max(filled[:n], default=0)
        or not any(_is_value(cell) and column_key(cell) != wanted for cell in rows[n])
    ]
    if naming := [n for n in possible if wanted in map(column_key, rows[n])]:
        return next((n for n in naming if filled[n] > 1), naming[0]), True
    width = max(Counter(filled).items(), key=lambda pair: pair[::-1])[0]
    full = [n for n in top if filled[n] + (not rows[n][0].strip()) >= width] or [0]
    usual = (
        n for n in full[:3] if any(map(is_usual, rows[n])) and not any(map(_is_value, rows[n]))
    )
    return next(usual, full[0]), False


def _is_value(cell: str) -> bool:
    return is_prose(cell) or cell.strip().lstrip("-").replace(".", "", 1).isdigit()


def _is_data(header: Sequence[str], body: Sequence[Sequence[str]]) -> bool:
    """Whether the first row looks like those under it, so that to drop it would lose a document."""
    if any(is_usual(cell) and not is_prose(cell) for cell in header):
        return False
    repeated = (
        a == b and a.strip() for cells in body if cells != header for a, b in zip(header, cells)
    )
    return any(map(_is_value, header)) or any(repeated)
