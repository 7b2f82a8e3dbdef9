"""Joining the rows of a table to the files that they name."""

import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from typing import Any, NamedTuple

from textmine.api.readers import cell_text

SUFFIXES = (
    ".csv",
    ".tsv",
    ".tab",
    ".xlsx",
    ".xlsm",
    ".xls",
    ".ods",
    ".parquet",
    ".json",
    ".jsonl",
    ".ndjson",
)
_LONGEST_PATH, _DEEPEST = 1000, 4


class Row(NamedTuple):
    cells: Mapping[str, Any]
    label: str | None
    # Its table, over which its cells are typed.
    table: str = ""
    decimal_comma: bool = False


NO_ROW = Row({}, None)


class Join(NamedTuple):
    """The column that names files, each such file's row, and how many rows were left over."""

    column: str
    rows: dict[int, Row]
    unmatched: int


class FileNames:
    """Finds a file by the end of its path, in any case, with or without its suffix."""

    def __init__(self, paths: Sequence[str]) -> None:
        self._paths = paths

    def join(self, table: str, rows: Iterable[Row]) -> Join | None:
        """None unless one column of the table at this path mostly names files, each once."""
        found: defaultdict[str, dict[int, Row]] = defaultdict(dict)
        hits, spelt_out, size = Counter[str](), Counter[str](), 0
        home = "/".join(_parts(table)[:-1])
        for row in rows:
            size += 1
            for column, cell in row.cells.items():
                name = "" if isinstance(cell, list) else cell_text(cell)
                if (file := self._named(name, home)) is not None:
                    found[column].setdefault(file, row)
                    hits[column] += 1
                    spelt_out[column] += "." in name
        for column in sorted(found, key=lambda c: (-len(found[c]), -spelt_out[c])):
            files = len(found[column])
            # A table may list more files than are here, but a bare 7 may name 7.txt by chance.
            enough = min(size, len(self._paths)) if spelt_out[column] else size
            if 2 * files >= enough and 2 * files > hits[column]:
                return Join(column, found[column], size - files)
        return None

    def _named(self, name: str, home: str) -> int | None:
        """Of several files with one name, it is the one beside the table."""
        parts = _parts(name.strip()) if len(name) < _LONGEST_PATH else []
        for ending in _endings(parts):
            if files := self._by_ending.get(ending):
                if len(files) > 1:
                    files = self._by_ending.get(f"{home}/{'/'.join(parts)}", [])
                return files[0] if len(files) == 1 else None
        return None

    @cached_property
    def _by_ending(self) -> dict[str, list[int]]:
        files = defaultdict(list)
        for file, path in enumerate(self._paths):
            *folders, name = _parts(path)
            unpacked = name.removesuffix(".gz")
            for form in {name, unpacked, unpacked.rpartition(".")[0] or name}:
                for ending in {"/".join([*folders, form]), *_endings([*folders, form])}:
                    files[ending].append(file)
        return files


def _parts(path: str) -> list[str]:
    folded = unicodedata.normalize("NFC", path).casefold().replace("\\", "/")
    return [part for part in folded.split("/") if part.strip(".")]


def _endings(parts: Sequence[str]) -> Iterator[str]:
    return ("/".join(parts[-length:]) for length in range(min(len(parts), _DEEPEST), 0, -1))
