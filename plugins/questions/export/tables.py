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
    Effect,
    Limits,
    Result,
    Selection,
    Table,
    UsageError,
    View,
    Workers,
    Workspace,
    command,
    own_output,
    progress,
)
from textmine.interop import plugin_layers
from textmine.toolkit.arrays import Ints
from textmine.toolkit.files import replacing

from .contents import PREDICTED, Run, predictions_of, runs_of
from .table_files import SHEET_ROWS, SUFFIXES, Batch, Columns, is_workbook, table_file

_COLUMNS = {
    "documents": ("id", "lang", "label", "text"),
    "terms": ("id", "term", "kind", "weight"),
    "entities": ("id", "start", "end", "type", "text", "normal", "name", "value"),
    "links": ("id", "type", "head", "tail", "at", "start", "end", "sentence"),
    "predictions": ("id", *PREDICTED),
    "layers": ("id", "layer", "start", "end", "text", "value"),
}
# The last columns of `documents`.
_FOUND = ("key_terms", "named_entities")
# From so many words, another process writes these tables, which are half of the work.
_WORTH_A_PROCESS, _ASIDE = 1_000_000, ("entities", "links")
# Each language's rows, and each table's files.
_Job = tuple[Mapping[str, Ints], Mapping[str, Sequence[Path]]]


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
    workers: Workers = None,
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
    jobs = []
    for group, part in _groups(selection, by) if by else [("", selection)]:
        if single:
            paths = {"documents": [out.with_stem(f"{out.stem}-{group}") if group else out]}
        else:
            (out / group).mkdir(parents=True, exist_ok=True)
            paths = {name: [out / group / f"{name}.{s}" for s in suffixes] for name in names}
        jobs.append(({lang: part.rows(lang) for lang in part.languages}, paths))
    shown = [str(path) for _, paths in jobs for own in paths.values() for path in own]
    words = sum(each.summary.get("words", 0) for each in workspace.built.languages.values())
    large = words * len(selection) > _WORTH_A_PROCESS * len(workspace.select())
    with ExitStack() as files:
        # The files are checked here, and take their places only when all are whole.
        safe = {name: files.enter_context(replacing(Path(name), SUFFIXES)) for name in shown}
        ours, theirs = list[_Job](), list[_Job]()
        for rows, paths in jobs:
            own = {name: [safe[str(path)] for path in paths[name]] for name in paths}
            theirs.append((rows, {name: own.pop(name) for name in _ASIDE if name in own}))
            ours.append((rows, own))
        workers = workers if large and theirs[0][1] else 1
        with workspace.aside(_write, theirs, top, workers=workers) as others:
            counts = _write(workspace, ours, top) | others()
    return Exported({name: counts[safe[name]] for name in shown})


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


def _write(workspace: Workspace, jobs: Sequence[_Job], top: int) -> dict[Path, int]:
    """Returns each file's number of rows."""
    built, everything, headers = workspace.built, workspace.select(), dict(_COLUMNS)
    names, predictions = list(jobs[0][1]), cache(partial(predictions_of, workspace))
    if not names:
        return {}
    fields = _fields(everything) if "documents" in names else {}
    headers["documents"] = (*_COLUMNS["documents"], *[*fields][2:], *_FOUND)
    tables: dict[str, Callable[[Run], Columns]] = {
        "documents": lambda run: run.documents(fields, everything.fields.spans[run.lang].start),
        "terms": Run.terms,
        "entities": Run.entities,
        "links": Run.links,
        "predictions": lambda run: run.predictions(predictions(run.lang)),
        "layers": lambda run: run.layers(plugin_layers(workspace)),
    }
    counts = {path: 0 for _, paths in jobs for own in paths.values() for path in own}
    total = sum(len(own) for rows, _ in jobs for own in rows.values())
    with progress(f"exporting {', '.join(names)}", total) as advance:
        for rows, paths in jobs:
            with ExitStack() as files:
                writers = {
                    path: files.enter_context(table_file(path, headers[name]))
                    for name in names
                    for path in paths[name]
                }
                for run in (run for lang in rows for run in runs_of(built, lang, rows[lang], top)):
                    for name in names:
                        batch = Batch(tables[name](run))
                        for path in paths[name] if batch else ():
                            writers[path](batch)
                            counts[path] += len(batch)
                    advance(len(run.rows))
    return counts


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
