"""Documents that a program holds, as a `Source`'s records: tables, strings and spaCy's `Doc`s."""

import io
import json
import os
import re
from collections.abc import Iterable, Iterator, Mapping
from difflib import get_close_matches
from typing import Any

from textmine.api import File, InputError, Source, Unreadable
from textmine.api.parameters import names_a_file
from textmine.api.readers import cell_text, column_key, is_title
from textmine.host import Host
from textmine.output.effects import is_public

_LONGEST_PATH = 1000
# It starts at a root, or ends in a slash or a suffix.
_PATH = re.compile(
    r"(?!.*://)(?:[~.]*/\w.*|[A-Z]:\\.*|.*\w[\\/]|.+\.(?:[a-z][a-z\d]{1,4}|[A-Z]{3,4}))"
)
# It has several lines, four words, or two words and a full stop.
_SENTENCE = re.compile(r"\n|(?:[^\W\d][^\s\\/]*\s+){3}|\w\W*\s.*[.!?…]\W*$")


def inputs_of(value: Any, source: Source) -> list[Any]:
    """The paths and records in one of a caller's inputs. A string by itself is a path."""
    if hasattr(value, "vocab") and hasattr(value, "text"):
        return [{source.text_column: value.text}]
    if isinstance(value, str | bytes | Mapping) or not isinstance(value, Iterable):
        return [value]
    if hasattr(value, "columns"):
        return list(_rows(value, source))
    items = list(value)
    if _are_texts(items, series=hasattr(value, "to_numpy")):
        return [{source.text_column: cell_text(item)} for item in items]
    return [found for item in items for found in inputs_of(item, source)]


def _are_texts(items: list[Any], series: bool) -> bool:
    """A Series is of texts unless it is mostly of paths; a list needs a sentence, and no path."""
    if any(isinstance(i, Iterable | os.PathLike) and not isinstance(i, str) for i in items):
        return False
    strings = [item for item in items if isinstance(item, str)]
    paths = [text for text in strings if _is_path(text)]
    if series:
        return 2 * len(paths) < len(items)
    texts = any(map(_is_sentence, set(strings).difference(paths)))
    if texts and paths:
        raise InputError(
            f'the list mixes texts with what may be a path: "{paths[0][:200]}"',
            'give texts as a Series or as {"text": ...} records, and each path by itself',
        )
    return texts


def _is_path(text: str) -> bool:
    possible = len(text) < _LONGEST_PATH and any(map(str.isalpha, text))
    return possible and bool(_PATH.fullmatch(text) or names_a_file(text))


def _is_sentence(text: str) -> bool:
    """Whether it reads as one, and is not the long name of a folder with a typo in it."""
    if len(text) >= _LONGEST_PATH or not _SENTENCE.search(text):
        return len(text) >= _LONGEST_PATH
    folder, name = os.path.split(text)
    near = os.listdir(folder or ".") if os.path.isdir(folder or ".") and not is_public() else []
    return not get_close_matches(name, near, 1, 0.8)


def _rows(table: Any, source: Source) -> Iterator[dict[str, Any]]:
    """The reader of JSON Lines reads a table, so its columns are found as a file's are."""
    names = list(table.columns)
    if len(set(map(column_key, names))) < len(names):
        raise InputError("the table has two columns of one name", "rename one")
    columns = {str(name): table[name] for name in names}
    if index := getattr(getattr(table, "index", None), "name", None):
        columns.setdefault(str(index), table.index)
    rows = (dict(zip(columns, map(_as_json, cells))) for cells in zip(*columns.values()))
    lines = io.BytesIO("\n".join(map(json.dumps, rows)).encode())
    for row in Host().readers[".jsonl"].read(File("the table", lines, source)):
        if isinstance(row, Unreadable):
            raise InputError(f"the table, row {row.line}: {row.reason}", "mend it, or drop it")
        own = {source.id_column: row.id, source.label_column: row.label}
        yield {
            **dict.fromkeys(source.text_columns, ""),
            **{name: value for name, value in own.items() if value is not None},
            **row.fields,
            min(source.text_columns, key=is_title): row.text,
        }


def _as_json(cell: Any) -> Any:
    """Lists, objects and fractions keep their types, and all else is text."""
    if isinstance(cell, dict):
        return {str(key): _as_json(inner) for key, inner in cell.items()}
    if isinstance(cell, list | tuple) or getattr(cell, "ndim", 0) > 0:
        return [*map(_as_json, cell)]
    return cell if isinstance(cell, float) and cell % 1 > 0 else cell_text(cell)
