"""Answers that are on disk before the workspace has them, so that no crash loses one."""

import json
import os
from contextlib import suppress
from threading import Lock

from textmine.api import Extension, Workspace, notice
from textmine.toolkit.strings import several

_JOURNAL = "unsaved-labels.jsonl"
# One thread may take an answer while another saves those before it.
_writing = Lock()


def note(workspace: Workspace, id: str, label: str | None) -> None:
    with _writing, workspace.file(_JOURNAL).open("a", encoding="ascii") as file:
        # A line that a crash cut short must not run into this one.
        file.write("\n" + json.dumps([id, label]))
        file.flush()
        os.fsync(file.fileno())


def noted(workspace: Workspace) -> dict[str, str | None]:
    """The last answer about each document."""
    return _answers(_written(workspace))


def _written(workspace: Workspace) -> bytes:
    with suppress(FileNotFoundError):
        return workspace.file(_JOURNAL).read_bytes()
    return b""


def _answers(written: bytes) -> dict[str, str | None]:
    found = {}
    for line in written.splitlines():
        with suppress(ValueError, TypeError):
            id, label = json.loads(line)
            found[str(id)] = label and str(label)
    return found


def store(workspace: Workspace, workers: int | None) -> int:
    """Give the documents the journal's labels. Returns how many that changed."""
    if not (written := _written(workspace)):
        return 0
    built, changes = workspace.built, {}
    for id, label in _answers(written).items():
        place = built.ids.get(id)
        if place and built.entries(place[0])[place[1]].label != label:
            changes[id] = label
    if changes:
        workspace.change(labels=changes, workers=workers)
    with _writing:
        if _written(workspace) == written:  # Otherwise more answers have come.
            workspace.file(_JOURNAL).unlink(missing_ok=True)
    return len(changes)


def recover(workspace: Workspace, workers: int | None) -> None:
    """Save the answers that another process has left, and erase them from the journal."""
    if found := store(workspace, workers):
        notice(f"saved {several(found, 'answer')} that `label --next` had left unsaved")


# `remove` runs the extensions of this kind, so that nothing of its documents stays behind.
unsaved_labels = Extension("unsaved", "labels", recover)
