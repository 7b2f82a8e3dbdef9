"""Finding the column or field that holds the text."""

import re
import shlex
import tomllib
from collections.abc import Mapping, Sequence
from dataclasses import replace
from functools import cache
from pathlib import Path

from textmine.api import File, InputError, Source, column_key, is_title

SAMPLE_ROWS = 200
_PROSE_WORDS, _DOCUMENT_WORDS = 4, 30

Columns = Mapping[str, Sequence[object]]


class OwnTextError(InputError):
    """A table holds documents, where one that only describes files was asked for."""


def settled(file: File, columns: Columns) -> Source:
    """The options with the text column that these first values of each column point to."""
    source, keys = file.source, {column_key(column) for column in columns}
    if not source.text_columns:
        if Source.text_column in keys or any(_holds_documents(c, columns[c]) for c in columns):
            raise OwnTextError(f"{file.name} has a text of its own")
        return source
    if any(column_key(name) not in keys for name in source.text_columns):
        found = _candidates(columns, source) if source.text_column == Source.text_column else []
        found = [column for column in found if not is_title(column)] or found
        if len(found) != 1:
            raise no_column(file, columns)
        file.tell(f'the text is taken from "{found[0]}"; --text-column names another')
        source = replace(source, text_column=found[0])
    for column in {source.id_column, source.label_column} - {Source.id_column, Source.label_column}:
        if column_key(column) not in keys:
            file.tell(f'no column named "{column}"; its columns are {_listed(columns)}')
    return source


def no_column(file: File, columns: Columns, more: str = "") -> InputError:
    def words(column: str) -> tuple[bool, int]:
        return is_usual(column), sum(map(_words, columns[column]))

    likely = " ".join(max(_free(columns, file.source), key=words, default="NAME").split())
    keys = {column_key(column) for column in columns}
    missing = next((n for n in file.source.text_columns if column_key(n) not in keys), "text")
    return InputError(
        f'{file.name} has no column named "{missing}"',
        f"its columns are {_listed(columns)}; pass --text-column {shlex.quote(likely[:80])}{more}",
    )


def text_key(source: Source) -> str:
    """The first column that is named as the text."""
    return column_key(next(iter(source.text_columns), Source.text_column))


def is_usual(column: str) -> bool:
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", column[:100]).casefold())
    return 0 < len(words) <= 3 and (words[-1] in _usual()["last"] or words[0] in _usual()["first"])


def is_prose(value: object) -> bool:
    return _words(value) >= _PROSE_WORDS


def _candidates(columns: Columns, source: Source) -> list[str]:
    """Prose under a usual name; else, where names and contents do not disagree, either."""
    counts = {
        column: [count for count in map(_words, columns[column]) if count]
        for column in _free(columns, source)
    }
    prose = [c for c, found in counts.items() if found and sum(found) >= _PROSE_WORDS * len(found)]
    usual = [column for column, found in counts.items() if found and is_usual(column)]
    # A few remarks are not the text of a table whose other prose is in every row.
    fullest = max((len(counts[column]) for column in prose), default=0)
    both = [c for c in usual if c in prose and 2 * len(counts[c]) > fullest]
    return both or list(dict.fromkeys([*prose, *usual]))


def _holds_documents(column: str, values: Sequence[object]) -> bool:
    if is_title(column) or column_key(column) in _usual()["about"]:
        return False
    least = _PROSE_WORDS if is_usual(column) else _DOCUMENT_WORDS
    return sum(map(_words, values)) >= least * max(len(values), 1)


def _free(columns: Columns, source: Source) -> list[str]:
    taken = {column_key(source.id_column), column_key(source.label_column)}
    return [column for column in columns if column_key(column) not in taken]


def _words(value: object) -> int:
    words = value[:1000].split() if isinstance(value, str) else []
    return sum(any(map(str.isalpha, word)) for word in words)


def _listed(columns: Columns) -> str:
    listed = ", ".join(" ".join(column[:60].split()) for column in columns)
    return listed if len(listed) <= 600 else listed[:600] + "..."


@cache
def _usual() -> dict[str, list[str]]:
    return tomllib.loads(Path(__file__).with_name("columns.toml").read_text("utf-8"))
