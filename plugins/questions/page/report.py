"""The `report` command: one HTML file that needs nothing else."""

import base64
import gzip
import json
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

from textmine.api import (
    By,
    Effect,
    Result,
    Say,
    Seed,
    Selection,
    View,
    Workers,
    Workspace,
    command,
    own_output,
    progress,
    tag,
)
from textmine.toolkit.files import check_output, replacing

from .frame import whole_file
from .page import HERE, Page
from .saving import Saving

_SUFFIXES = (".html", ".htm")
# A report has one of these near its top. The second is that of release 0.1.
_MARKS = (b'<meta name="generator" content="textmine">', b"<noscript>This report needs Java")
_HEAD_BYTES = 20_000


@dataclass(frozen=True)
class Report(Result):
    file: str
    documents: int
    bytes: int

    def view(self) -> Iterator[View]:
        yield Say(f"wrote {self.file}, {self.bytes / 1e6:.1f} MB; open it in a browser")


@command(section="Corpus", says=HERE, reads="workspace", writes="files", slow=True)
def report(
    workspace: Workspace,
    selection: Selection,
    *,
    where: Annotated[Sequence[str], "Only the documents with FIELD=VALUE."] = (),
    by: By = None,
    out: Annotated[Path, "The file to write.", Effect.WRITES_FILES] = Path("report.html"),
    title: Annotated[str | None, "Its heading. Without it, the workspace's name."] = None,
    seed: Seed = None,
    workers: Workers = None,
) -> Report:
    """Save the page as one HTML file that works offline, with the documents and a search.

    With --by, its portraits and the colours of its map are those of that field's groups.
    """
    check_output(out, _SUFFIXES)
    _ = selection.languages  # It fails where there is nothing to show.
    title = title or (workspace.path.name if workspace.named else "Corpus report")
    field = by and selection.grouping(by).field
    page = Page(workspace, within=where, lang=selection.lang, by=field, title=title, seed=seed or 0)
    with progress("writing the report"):
        data = Saving(page, workers).data()
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).encode(errors="replace")
    stored = base64.b64encode(gzip.compress(packed, 3, mtime=0)).decode()
    html, _ = whole_file(
        "saved",
        title,
        tag("noscript", data["screens"]["en"]["#screen=overview"]),
        tag("script", stored, type="application/gzip", id="data"),
    )
    with replacing(out) as partial:
        size = partial.write_bytes(html.encode())
    return Report(str(out), len(selection), size)


@own_output("report")
def is_report(path: Path) -> bool:
    if not path.name.lower().endswith(_SUFFIXES):
        return False
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return any(mark in head for mark in _MARKS)
