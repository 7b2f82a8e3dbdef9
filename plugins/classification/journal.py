"""Answers that are on disk before the workspace has them, so that no crash loses one."""

import json
import os
from collections.abc import Mapping
from contextlib import suppress
from threading import Lock

from textmine.api import Extension, Workspace, notice
from textmine.toolkit.strings import several

_JOURNAL = "unsaved-labels.jsonl"
# One thread may take an answer while another saves those before it.
writing = Lock()


def note(workspace: Workspace, id: str, label: str | None) -> None:
    with writing, workspace.file(_JOURNAL).open("a", encoding="ascii") as file:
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
    with writing:
        if written and path.exists() and path.read_bytes() == written:  # Or it has grown.
            path.unlink()
    return len(changes)


def recover(workspace: Workspace, workers: int | None) -> None:
    """Save the answers that a killed process has left, and erase them from the journal."""
    if workspace.file(_JOURNAL).exists() and (found := store(workspace, {}, workers)):
        notice(f"saved {several(found, 'answer')} that an interrupted `label --next` had left")


# `remove` runs the extensions of this kind, so that nothing of its documents stays behind.
unsaved_labels = Extension("unsaved", "labels", recover)
