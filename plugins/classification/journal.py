"""Answers that are on disk before the workspace has them, so that no crash loses one."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress

from textmine.api import Workspace

_JOURNAL = "unsaved-labels.jsonl"


def note(workspace: Workspace, id: str, label: str | None) -> None:
    with workspace.file(_JOURNAL).open("a", encoding="ascii") as file:
        # A line that a crash cut short must not run into this one.
        file.write("\n" + json.dumps([id, label]))
        file.flush()
        os.fsync(file.fileno())


def store(workspace: Workspace, labels: Mapping[str, str | None], workers: int | None) -> int:
    """Give the documents the journal's labels, and then these. Returns how many that changed."""
    path, built, noted = workspace.file(_JOURNAL), workspace.built, dict[str, str | None]()
    written = path.read_bytes() if path.exists() else b""
    for line in written.splitlines():
        with suppress(ValueError, TypeError):
            id, label = json.loads(line)
            noted[str(id)] = label and str(label)
    changes = {}
    for id, label in {**noted, **labels}.items():
        place = built.ids.get(id)
        if place and built.entries(place[0])[place[1]].label != label:
            changes[id] = label
    if changes:
        workspace.change(labels=changes, workers=workers)
    if written and path.exists() and path.read_bytes() == written:  # Or another process is at it.
        path.unlink()
    return len(changes)
