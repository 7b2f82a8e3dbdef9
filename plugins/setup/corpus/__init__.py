"""Putting documents into a workspace, taking them out, and saying what it holds."""

from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import Annotated

from textmine.api import (
    DocumentId,
    Lang,
    Seed,
    Selection,
    Source,
    UsageError,
    Workers,
    Workspace,
    command,
)

from .summary import Status, summarise


@command(section="Corpus", writes="workspace", slow=True)
def build(
    workspace: Workspace,
    source: Source,
    *,
    lang: Lang = None,
    workers: Workers = None,
    seed: Seed = None,
    retrain: Annotated[bool, "Train on all documents afresh, not only on the new ones."] = False,
    prune: Annotated[bool, "Remove the documents that these inputs no longer hold."] = False,
    scheduler: Annotated[
        str | None, "A Dask scheduler's address, to annotate on its workers."
    ] = None,
) -> Status:
    """Add documents to the workspace, and run the chain on what is new.

    With no input, it reruns what changed settings or plugins have made stale, and rebuilds what is
    damaged.
    """
    if prune and not source.inputs:
        raise UsageError("--prune needs the inputs to compare with", "name the files or folders")
    nothing = not source.inputs and source.text is None and workspace.exists()
    if nothing and replace(source, inputs=()) != Source():
        raise UsageError("options such as --split need an input", "name the files or folders")
    if prune and workspace.exists():
        _store_unsaved(workspace, workers)
    added = None if nothing else source
    workspace.change(
        added,
        lang=lang,
        workers=workers,
        seed=seed,
        retrain=retrain,
        prune=prune,
        scheduler=scheduler,
    )
    return summarise(workspace)


@command(section="Corpus", says=Path(__file__).parent, reads=True, slow=True)
def status(
    workspace: Workspace,
    *,
    verify: Annotated[bool, "Read every stored byte, which finds a disk's faults too."] = False,
) -> Status:
    """Show what the workspace holds, and what the last build did.

    It also checks that no stored file has gone or changed.
    """
    workspace.built.verify(thorough=verify)
    return summarise(workspace)


@command(section="Corpus", writes="workspace", slow=True)
def remove(
    workspace: Workspace,
    selection: Selection,
    ids: Annotated[Sequence[DocumentId], "The documents' ids."] = (),
    *,
    workers: Workers = None,
) -> Status:
    """Take documents out of the workspace, and erase their text from it."""
    built = workspace.built
    if bool(ids) == bool(selection.title):
        raise UsageError("remove needs IDS or --where, and not both", "usage: remove IDS...")
    built.require()
    chosen = (built.entries(lang).take(selection.rows(lang)) for lang in selection.languages)
    ids = ids or [id for entries in chosen for id in entries.cells("id")]
    _store_unsaved(workspace, workers)
    workspace.change(remove=ids, workers=workers)
    return summarise(workspace)


def _store_unsaved(workspace: Workspace, workers: int | None) -> None:
    """What a plugin has noted of documents outside the catalogue must not outlive them."""
    for unsaved in workspace.extensions("unsaved").values():
        unsaved.run(workspace, workers)
