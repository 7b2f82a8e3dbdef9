"""Reading a record's title as the first sentence of its text."""

import re
from functools import lru_cache

from textmine.api import Record, Source, column_key, is_title
from textmine.api.readers import cell_text
from textmine.ingest.column_types import is_marker
from textmine.toolkit.spelling import fold

_MARKS_BEFORE = 20
_WORD = re.compile(r"\w+")


def titled(record: Record, source: Source) -> str:
    """The record's own text if it has no title, or starts with it."""
    for name in _titles(tuple(record.fields), source.label_column):
        if isinstance(value := record.fields[name], (list, dict)):
            continue
        title = " ".join(cell_text(value).split())
        if (words := _WORD.findall(fold(title))) and not is_marker(title):
            start = fold(record.text[: 2 * len(title) + _MARKS_BEFORE])
            if words[-1] in start and _WORD.findall(start)[: len(words)] == words:
                break
            return f"{title}\n\n{record.text}" if record.text.strip() else title
    return record.text


@lru_cache(1 << 8)
def _titles(names: tuple[str, ...], label: str) -> list[str]:
    """A label inside the text would give the classifier its answer."""
    return [name for name in names if is_title(name) and column_key(name) != column_key(label)]
