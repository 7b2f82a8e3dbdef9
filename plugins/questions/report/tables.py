"""The `export` command: documents, terms, entities, links and predictions as tables."""

import csv
import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from itertools import groupby
from operator import itemgetter
from pathlib import Path
from typing import Annotated, Any, Literal

from textmine.api import (
    Document,
    Effect,
    Lang,
    Limits,
    Result,
    Table,
    UsageError,
    View,
    Workspace,
    command,
    own_output,
    printable,
    progress,
)
from textmine.artifacts import Portraits
from textmine.toolkit.files import replacing
from textmine.toolkit.json_rows import dumps, json_lines

from .contents import entities_of, languages_of, links_of, predictions_of

_COLUMNS = {
    "documents": ("id", "lang", "label", "text"),
    "terms": ("id", "term", "kind", "weight"),
    "entities": ("id", "start", "end", "type", "text", "normal", "name", "value"),
    "links": ("id", "type", "head", "tail", "at", "start", "end", "sentence"),
    "predictions": ("id", "label", "score", "confident", "none_of_these", "because", "held_out"),
}
# A spreadsheet runs a cell that opens with one of these.
_FORMULA = ("=", "+", "-", "@")
Row = Sequence[Any]


@dataclass(frozen=True)
class Exported(Result):
    """Each file that was written, with its number of rows."""

    files: dict[str, int]

    def view(self) -> Iterator[View]:
        yield Table(list(self.files.items()), ["file", "rows"])


@command(section="Corpus", says=Path(__file__).parent, reads="workspace", writes="files", slow=True)
def export(
    workspace: Workspace,
    *,
    out: Annotated[Path, "The folder to write to.", Effect.WRITES_FILES] = Path("textmine-export"),
    format: Annotated[Literal["both", "csv", "jsonl"], "The kind of file."] = "both",
    top: Annotated[int, "How many terms of each document.", Limits(1)] = 10,
    lang: Lang = None,
) -> Exported:
    """Write documents, terms, entities, links and predictions as CSV and JSON Lines."""
    built, codes = workspace.built, languages_of(workspace, lang)
    if (out.exists() and not out.is_dir()) or (
        not out.exists() and out.suffix in (".csv", ".jsonl")
    ):
        raise UsageError(f"{out} is not a folder", "--out names a folder, and --format the kind")
    out.mkdir(parents=True, exist_ok=True)
    suffixes = ("csv", "jsonl") if format == "both" else (format,)
    counts = dict.fromkeys(_COLUMNS, 0)
    total = sum(built.languages[code].documents for code in codes)
    with ExitStack() as files, progress("exporting", total) as advance:
        writers = {
            name: [files.enter_context(_table(out / f"{name}.{s}", columns)) for s in suffixes]
            for name, columns in _COLUMNS.items()
        }
        for code in codes:
            portraits, predicted = workspace.built.portraits(code), predictions_of(workspace, code)
            for place, document in enumerate(built.corpus(code).documents()):
                found = _rows(document, portraits, place, top, predicted.get(document.id))
                for name, group in groupby(found, itemgetter(0)):
                    rows = [(document.id, *row) for _, row in group]
                    counts[name] += len(rows)
                    for write in writers[name]:
                        write(rows)
                advance(1)
    return Exported({str(out / f"{n}.{s}"): count for n, count in counts.items() for s in suffixes})


@own_output("export")
def is_exported(path: Path) -> bool:
    """By its columns. Those of `documents` may be anybody's, unless other tables lie beside it."""
    name, _, suffix = path.name.partition(".")
    if name not in _COLUMNS or suffix not in ("csv", "jsonl"):
        return False
    tables = {name: path.parent / f"{name}.{suffix}" for name in _COLUMNS}
    ours = {name for name, table in tables.items() if _has_columns(table, _COLUMNS[name])}
    return name in ours and bool(ours - {"documents"})


def _has_columns(table: Path, columns: Sequence[str]) -> bool:
    if not table.is_file():
        return False
    with table.open("rb") as file:
        first = file.readline(1 << 16).decode("utf-8-sig", "replace")
    if table.name.endswith(".csv"):  # An older export has no `held_out`.
        return first.rstrip() in (",".join(columns), ",".join(columns).removesuffix(",held_out"))
    return not first or re.findall(r'[{ ]"(\w+)": ', first)[:3] == list(columns[:3])


def _rows(
    document: Document, portraits: Portraits, place: int, top: int, prediction: Any
) -> Iterator[tuple[str, Row]]:
    text = document.text
    yield "documents", (document.lang, document.label, text)
    row = portraits.of_document(place)
    for term, weight in zip(row.terms[:top].tolist(), row.weights.tolist()):
        yield "terms", (portraits.text(term), portraits.kind(term), round(weight, 6))
    entities = entities_of(document)
    for e in entities:
        yield "entities", (e.start, e.end, e.type, text[e.start : e.end], e.normal, e.name, e.value)
    for link in links_of(document):
        ends = (None if i is None else entities[i].name for i in (link.head, link.tail, link.at))
        yield "links", (link.type, *ends, link.start, link.end, text[link.start : link.end])
    if prediction:
        yield "predictions", [getattr(prediction, name) for name in _COLUMNS["predictions"][1:]]


@contextmanager
def _table(path: Path, columns: Sequence[str]) -> Iterator[Callable[[Sequence[Row]], object]]:
    # Excel reads a CSV file as UTF-8 only after a byte order mark.
    encoding = "utf-8-sig" if path.suffix == ".csv" else "utf-8"
    with (
        replacing(path) as partial,
        partial.open("w", encoding=encoding, errors="replace", newline="") as file,
    ):
        if path.suffix == ".csv":
            writer = csv.writer(file)
            writer.writerow(columns)
            yield lambda rows: writer.writerows(zip(*map(_cells, zip(*rows))))
        else:
            yield lambda rows: file.write(_escaped(json_lines(dict(zip(columns, zip(*rows))))))


def _escaped(text: str) -> str:
    return printable(text).replace("\u2028", "\\u2028").replace("\u2029", "\\u2029")


def _cells(column: Sequence[object]) -> Iterable[object]:
    return column if set(map(type, column)) <= {int, float} else map(_cell, column)


def _cell(value: object) -> object:
    if not isinstance(value, str):
        if not isinstance(value, list | dict):
            return value
        value = "; ".join(map(str, value)) if isinstance(value, list) else _escaped(dumps(value))
    return f"'{value}" if value.lstrip().startswith(_FORMULA) else value
