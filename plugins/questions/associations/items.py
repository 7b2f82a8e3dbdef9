"""Reading files of puzzles, word pairs and analogies."""

import csv
import re
import tomllib
from collections.abc import Sequence
from functools import cache
from pathlib import Path

from textmine.api import InputError, Source, Workspace, column_key

Row = tuple[int, list[str]]


def read_rows(workspace: Workspace, file: Path, *roles: str) -> tuple[list[str], list[Row]]:
    """The header, if a first row names such columns, and each other row with its line.

    Tabs, semicolons, commas or spaces part the cells. A line that starts with # or : is a note.
    """
    documents = workspace.documents(Source([file], lines=True, format="txt"))
    lines = [
        (number, document.text)
        for number, document in enumerate(documents, 1)
        if document.text.strip(" \t,;") and document.text.lstrip()[0] not in "#:"
    ]
    if not lines:
        raise InputError(f"{file} has no rows", "check the file")
    sample = [text for _, text in lines[-20:]]
    delimiter = next((mark for mark in "\t;," if all(mark in text for text in sample)), None)
    rows = [(number, _cells(text, delimiter)) for number, text in lines]
    for place, (_, cells) in enumerate(rows[:10]):
        keys = [column_key(cell) for cell in cells]
        if len(keys) < 2 or any(map(_is_number, keys)):
            continue
        # One such name may be a mere word of an item, unless numbers stand under it.
        rated = "rating" in roles and place == 0 and any(map(_is_number, rows[-1][1]))
        known = [keys[n] for role in roles for n in named(keys, role)]
        if len(known) > 1 or (place == 0 and "solution" in known) or (rated and all(keys[1:])):
            return keys, rows[place + 1 :]
    return [], rows


def named(header: Sequence[str], role: str) -> list[int]:
    """The columns whose headers say that they hold this, in the order of those headers."""
    places = (n for n, key in enumerate(header) if re.fullmatch(_headers()[role], key))
    return sorted(places, key=lambda n: re.sub(r"[ _-]", "", header[n]))


def word_columns(header: Sequence[str], rows: Sequence[Row], count: int) -> list[int]:
    """Those that are named as words, or else the first that hold no numbers, ids or classes."""
    if len(words := named(header, "word")) == count:
        return words
    others = {*named(header, "other"), *_numeric(rows)}
    free = [n for n in range(len(rows[-1][1]) if rows else 0) if n not in others]
    return free[:count] if len(free) >= count else [*range(count)]


def rating_column(header: Sequence[str], rows: Sequence[Row], words: Sequence[int]) -> int:
    """The one that is named so, or else the first column of numbers after the words."""
    numeric = [n for n in _numeric(rows) if n not in (*named(header, "other"), *words)]
    after = [n for n in numeric if n > max(words)]
    return [*sorted(named(header, "rating")), *after, *numeric, max(words) + 1][0]


def _numeric(rows: Sequence[Row]) -> list[int]:
    columns = enumerate(zip(*(cells for _, cells in rows[-20:])))
    return [n for n, cells in columns if 2 * sum(map(_is_number, cells)) > len(cells)]


def _is_number(cell: str) -> bool:
    return bool(re.fullmatch(r"[-+]?[\d.,]*\d(?:[eE][-+]?\d+)?", cell))


@cache
def _headers() -> dict[str, str]:
    return tomllib.loads(Path(__file__).with_name("headers.toml").read_text("utf-8"))


def _cells(text: str, delimiter: str | None) -> list[str]:
    if delimiter is None:
        return text.split()
    cells = text.split("\t") if delimiter == "\t" else next(csv.reader([text], delimiter=delimiter))
    return [cell.strip().strip('"') for cell in cells]


def picked(file: Path, rows: Sequence[Row], columns: Sequence[int], shape: str) -> list[list[str]]:
    """These cells of each row."""
    for line, cells in rows:
        if len(cells) <= max(columns):
            raise InputError(f"{file}, line {line}: only {len(cells)} cells", f"a row is {shape}")
    if not rows:
        raise InputError(f"{file} has only a header", f"a row is {shape}")
    return [[cells[column] for column in columns] for _, cells in rows]
