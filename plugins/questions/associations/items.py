"""Reading files of puzzles, word pairs and analogies."""

import csv
from collections.abc import Collection, Sequence
from pathlib import Path

from textmine.api import InputError, Source, Workspace, column_key

Row = tuple[int, list[str]]


def read_rows(
    workspace: Workspace, file: Path, headers: Collection[str]
) -> tuple[list[str], list[Row]]:
    """The header, if a first row has one of these names, and each other row with its line.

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
        rated = any(key.replace(".", "").replace(",", "").isdecimal() for key in keys)
        if len(keys) > 1 and not rated and any(key in headers for key in keys):
            return keys, rows[place + 1 :]
    return [], rows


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
