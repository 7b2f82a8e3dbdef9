"""The `report` command: one HTML file that needs nothing else."""

import base64
import hashlib
import html
import json
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from string import Template
from types import SimpleNamespace
from typing import Annotated

from textmine.api import (
    By,
    Effect,
    Result,
    Say,
    Seed,
    Selection,
    TextmineError,
    View,
    Workspace,
    command,
    notice,
    own_output,
    printable,
    to_html,
)
from textmine.toolkit.files import check_output, replacing

from .gathering import Gathering

_HERE = Path(__file__).parent
_SCRIPTS = ("common", "portrait", "network", "map", "documents", "overview")
_SUFFIXES = (".html", ".htm")
# Every report has had these near its top.
_MARKS = (b"style-src 'unsafe-inline'; script-src 'sha256-", b"<noscript>This report needs Java")
_HEAD_BYTES = 20_000


@dataclass(frozen=True)
class Report(Result):
    file: str
    documents: int
    bytes: int

    def view(self) -> Iterator[View]:
        yield Say(f"wrote {self.file}, {self.bytes / 1e6:.1f} MB; open it in a browser")


@command(section="Corpus", says=_HERE, reads="workspace", writes="files", slow=True)
def report(
    workspace: Workspace,
    selection: Selection,
    *,
    by: By = None,
    out: Annotated[Path, "The file to write.", Effect.WRITES_FILES] = Path("report.html"),
    title: Annotated[str | None, "Its heading. Without it, the workspace's name."] = None,
    seed: Seed = None,
) -> Report:
    """Write one HTML file that works offline: portraits, entities, a map and the documents.

    With --by, its classes are the groups of that field.
    """
    check_output(out, _SUFFIXES)
    data = Gathering(workspace, selection, by, seed or 0).data
    script = "".join(_asset(f"{name}.js") for name in _SCRIPTS)
    # With no "<" in the data, no text can close its element; and only this script may run.
    packed = json.dumps(data, ensure_ascii=False, separators=(",", ":")).replace("<", "\\u003c")
    page = Template(_asset("page.html")).substitute(
        title=html.escape(
            printable(title or (workspace.path.name if workspace.named else "Corpus report"))
        ),
        sections="".join(_added_sections(workspace, " (all documents)" * bool(selection.title))),
        style=_asset("page.css"),
        data=printable(packed),
        script=script,
        digest=base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    )
    with replacing(out) as partial:
        size = partial.write_bytes(page.encode())
    return Report(str(out), len(data["documents"]), size)


@own_output("report")
def is_report(path: Path) -> bool:
    if not path.name.lower().endswith(_SUFFIXES):
        return False
    with path.open("rb") as file:
        head = file.read(_HEAD_BYTES)
    return all(mark in head for mark in _MARKS)


def _added_sections(workspace: Workspace, note: str) -> Iterator[str]:
    """Plugins' sections, which know of no selection. One that fails is named and left out."""
    for number, (title, section) in enumerate(workspace.extensions("section").items(), 1):
        try:
            made = section.run(workspace)
            views = [made] if isinstance(made, View) else made
            several = isinstance(views, list | tuple | Iterator)
            shown = to_html(SimpleNamespace(view=lambda views=views: views) if several else made)
        except TextmineError as error:
            notice(f"the report goes without a section: {error.message}")
            continue
        heading = f"<h2>{html.escape(printable(title))}{note}</h2>"
        yield f'<section id="added-{number}">{heading}<div class="card">{shown}</div></section>\n'


def _asset(name: str) -> str:
    return (_HERE / "assets" / name).read_text(encoding="utf-8")
