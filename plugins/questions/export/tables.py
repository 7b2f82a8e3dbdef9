"""The `export` command: documents, terms, entities, links and predictions as tables."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import ExitStack
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path
from typing import Annotated, Any, Literal

from textmine.api import (
    By,
    Document,
    Effect,
    Limits,
    Result,
    Selection,
    Span,
    Table,
    UsageError,
    View,
    Workspace,
    command,
    in_batches,
    own_output,
    progress,
)
from textmine.artifacts import Portraits
from textmine.interop import plugin_layers
from textmine.toolkit.terms import NAMES

from .contents import entities_of, links_of, predictions_of
from .table_files import SHEET_ROWS, SUFFIXES, Row, is_workbook, table_file

_COLUMNS = {
    "documents": ("id", "lang", "label", "text"),
    "terms": ("id", "term", "kind", "weight"),
    "entities": ("id", "start", "end", "type", "text", "normal", "name", "value"),
    "links": ("id", "type", "head", "tail", "at", "start", "end", "sentence"),
    "predictions": (
        "id",
        "label",
        "score",
        "confident",
        "none_of_these",
        "because",
        "held_out",
        "labels",
    ),
    "layers": ("id", "layer", "start", "end", "text", "value"),
}
# The last columns of `documents`.
_FOUND = ("key_terms", "named_entities")


@dataclass(frozen=True)
class Exported(Result):
    """Each file that was written, with its number of rows."""

    files: dict[str, int]

    def view(self) -> Iterator[View]:
        yield Table(list(self.files.items()), ["file", "rows"])


@command(section="Corpus", says=Path(__file__).parent, reads="workspace", writes="files", slow=True)
def export(
    workspace: Workspace,
    selection: Selection,
    *,
    out: Annotated[
        Path,
        "A folder, or a .csv, .jsonl or .xlsx file for the documents alone.",
        Effect.WRITES_FILES,
    ] = Path("textmine-export"),
    format: Annotated[Literal["both", "csv", "jsonl", "xlsx"], "The kind of file."] = "both",
    top: Annotated[int, "How many terms of each document.", Limits(1)] = 10,
    by: By = None,
) -> Exported:
    """Write the documents with their fields, and their terms, entities, links and predictions.

    With --by, each group gets a folder or a file of its own.
    """
    single = out.suffix.lower() in SUFFIXES and not out.is_dir()
    if single and format not in ("both", out.suffix.lower()[1:]):
        raise UsageError(f"{out} is not a {format} file", "leave out --format")
    if out.exists() and not (single or out.is_dir()):
        raise UsageError(f"{out} is not a folder", f"or end a file with {' or '.join(SUFFIXES)}")
    if ".xlsx" in (f".{format}", out.suffix.lower()) and len(selection) > SHEET_ROWS:
        raise UsageError(
            f"a sheet holds {SHEET_ROWS:,} rows", "write .csv, or narrow it with --where"
        )
    names = [name for name in _COLUMNS if name != "layers" or plugin_layers(workspace)]
    names = names[:1] if format == "xlsx" else names
    suffixes = ("csv", "jsonl") if format == "both" else (format,)
    selection.languages  # noqa: B018  This fails if there is nothing to write.
    written: dict[str, int] = {}
    fields, predictions = _fields(selection), cache(partial(predictions_of, workspace))
    for group, part in _groups(selection, by) if by else [("", selection)]:
        if single:
            paths = {"documents": [out.with_stem(f"{out.stem}-{group}") if group else out]}
        else:
            (out / group).mkdir(parents=True, exist_ok=True)
            paths = {name: [out / group / f"{name}.{s}" for s in suffixes] for name in names}
        written |= _write(workspace, part, fields, predictions, paths, top)
    return Exported(written)


def _groups(selection: Selection, by: str) -> Iterator[tuple[str, Selection]]:
    """Each group under a name that any file system takes, and tells from the others'."""
    taken = set()
    for number, (value, part) in enumerate(selection.groups(by)):
        name = re.sub(r"[^\w-]+", "_", f"{by}-{'none' if value is None else value}")[:60]
        yield f"{name}.{number}" if name.lower() in taken else name, part
        taken.add(name.lower())


def _fields(selection: Selection) -> dict[str, list[Any]]:
    """The columns of `documents` that are fields. Of ours, those that no document has are out."""
    fields, found = selection.fields, {}
    for name in dict.fromkeys(["lang", "label", *fields]):
        if name != "id" and (name in ("label", *fields.given) or fields[name].values):
            found[name + "_given" * (name in _FOUND)] = fields[name].column(fields.size)
    return found


def _write(
    workspace: Workspace,
    selection: Selection,
    fields: Mapping[str, list[Any]],
    predictions: Callable[[str], Mapping[str, Any]],
    paths: Mapping[str, list[Path]],
    top: int,
) -> dict[str, int]:
    built, layers, counts = workspace.built, plugin_layers(workspace), dict.fromkeys(paths, 0)
    columns = {**_COLUMNS, "documents": (*_COLUMNS["documents"], *[*fields][2:], *_FOUND)}
    with ExitStack() as files, progress("exporting", len(selection)) as advance:
        writers = {
            name: [files.enter_context(table_file(path, columns[name])) for path in paths[name]]
            for name in paths
        }
        for code in selection.languages:
            portraits, rows = built.portraits(code), selection.rows(code).tolist()
            predicted = predictions(code) if "predictions" in paths else {}
            network = built.network(code)
            first, places = selection.fields.spans[code].start, iter(rows)
            for batch in in_batches(built.corpus(code, rows).documents()):
                tables: dict[str, list[Row]] = {name: [] for name in _COLUMNS}
                for document, place in zip(batch, places):
                    own = [column[first + place] for column in fields.values()]
                    prediction = predicted.get(document.id)
                    found = entities_of(document)
                    entities = [*(network.identified(place, found) if network else found)]
                    for name, row in _rows(
                        document, own, entities, portraits, place, top, prediction, layers
                    ):
                        tables[name].append((document.id, *row))
                for name in filter(tables.get, paths):
                    counts[name] += len(tables[name])
                    for write in writers[name]:
                        write(tables[name])
                advance(len(batch))
    return {str(path): count for name, count in counts.items() for path in paths[name]}


def _rows(
    document: Document,
    fields: Row,
    entities: Sequence[Span | None],
    portraits: Portraits,
    place: int,
    top: int,
    prediction: Any,
    layers: Sequence[str],
) -> Iterator[tuple[str, Row]]:
    text, portrait, kept = document.text, portraits.of_document(place), [*filter(None, entities)]
    terms = portrait.terms[:top].tolist()
    spelt, names = [*map(portraits.text, terms)], (e.name for e in kept if e.type in NAMES)
    yield "documents", (*fields[:2], text, *fields[2:], spelt, [*dict.fromkeys(names)])
    for term, spelling, weight in zip(terms, spelt, portrait.weights.tolist()):
        yield "terms", (spelling, portraits.kind(term), round(weight, 6))
    for e in kept:
        yield "entities", (e.start, e.end, e.type, text[e.start : e.end], e.normal, e.name, e.value)
    for link in links_of(document):
        places = link.head, link.tail, link.at
        ends = [None if at is None else getattr(entities[at], "name", None) for at in places]
        if all(ends[:2]):
            yield "links", (link.type, *ends, link.start, link.end, text[link.start : link.end])
    if prediction:
        yield "predictions", [getattr(prediction, name) for name in _COLUMNS["predictions"][1:]]
    for name in layers:
        for span in document.layers.get(name, ()):
            value = {key: item for key, item in vars(span).items() if key not in ("start", "end")}
            yield "layers", (name, span.start, span.end, text[span.start : span.end], value)


@own_output("export")
def is_exported(path: Path) -> bool:
    """By its columns. Those of `documents` may be anybody's, unless other tables lie beside it."""
    name, _, suffix = path.name.partition(".")
    if path.name.endswith(".xlsx"):
        return is_workbook(path)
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
    if table.name.endswith(".csv"):  # An older export lacks the last columns, and the fields.
        return first.startswith(",".join(columns).removesuffix(",held_out,labels"))
    return not first or re.findall(r'[{ ]"(\w+)": ', first)[:3] == list(columns[:3])
