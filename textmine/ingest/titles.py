"""Reading a record's title as the first sentence of its text."""

import re

from textmine.api import Record, Source, column_key, is_title
from textmine.api.readers import cell_text
from textmine.ingest.column_types import is_marker
from textmine.toolkit.spelling import fold

_MARKS_BEFORE = 20


def titled(record: Record, source: Source) -> str:
    """The record's own text if it has no title, or starts with it."""
    for name, value in record.fields.items():
        if not is_title(name) or isinstance(value, list | dict):
            continue
        # A label inside the text would give the classifier its answer.
        if column_key(name) == column_key(source.label_column):
            continue
        title = " ".join(cell_text(value).split())
        if (words := _words(title)) and not is_marker(title):
            if _words(record.text[: 2 * len(title) + _MARKS_BEFORE])[: len(words)] == words:
                break
            return f"{title}\n\n{record.text}" if record.text.strip() else title
    return record.text


def _words(text: str) -> list[str]:
    return re.findall(r"\w+", fold(text))
