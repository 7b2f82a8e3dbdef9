"""Dropped files and labels, which are built one after another while questions go on."""

import json
import shutil
import subprocess
import sys
import threading
from collections import deque
from collections.abc import Callable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

from textmine.api import announce
from textmine.store.folder import BusyError, Folder
from textmine.web.changing import failure
from textmine.workspace import Workspace
from textmine.workspace.workspace import turn_to_change

_NO_STEP = dict.fromkeys(("step", "done", "total"))
_IDLE: dict[str, Any] = {
    "state": "idle",
    **_NO_STEP,
    **dict.fromkeys(("changes", "error", "hint")),
    "skipped": [],
    "notes": [],
}


class Background:
    """A build has a process of its own: it slows no question, and a file cannot crash the server.

    `after` is called when one has ended.
    """

    def __init__(self, workspace: Workspace, after: Callable[[], None]) -> None:
        self._workspace, self._after = workspace, after
        self._lock = threading.RLock()
        self._folders: deque[Path] = deque()
        self._labels: dict[str, str | None] = {}
        self._news = dict(_IDLE)
        self._thread: threading.Thread | None = None
        self._reading: subprocess.Popen[str] | None = None
        self._stopping = False

    def add(self, folder: Path) -> None:
        with self._lock:
            self._folders.append(folder)
            self._start()

    def label(self, labels: Mapping[str, str | None]) -> None:
        """All the labels that come during one build are stored by the next."""
        with self._lock:
            self._labels.update(labels)
            self._start()

    def progress(self) -> dict[str, Any]:
        """`labels` are those that are not stored yet, and `build` is the present build's number."""
        number = self._workspace.built.manifest.number
        with self._lock:
            state = "building" if self._thread else self._news["state"]
            waiting = {"labels": dict(self._labels), "uploads": len(self._folders)}
            return {**self._news, "state": state, **waiting, "build": number}

    def stop(self) -> None:
        """Files can be dropped again, so their build is given up. Labels are stored first."""
        with self._lock:
            self._stopping, thread = True, self._thread
            if self._reading:
                self._reading.terminate()
            if self._labels:
                announce("storing the last labels")
        if thread:
            thread.join()

    def _start(self) -> None:
        if not self._thread:
            self._news = dict(_IDLE)
            self._thread = threading.Thread(target=self._work, daemon=True)
            self._thread.start()

    def _work(self) -> None:
        while True:
            with self._lock:
                labels = dict(self._labels)
                folder = self._folders[0] if self._folders and not labels else None
                if not (labels or folder):
                    self._thread = None
                    return
            try:
                with turn_to_change(self._workspace):
                    news = self._changed(folder, labels)
                if folder and news["state"] == "failed":
                    self._discard(folder)
                self._after()
            except BusyError:
                continue
            except Exception as error:
                news = failure(error)
            if labels and news["state"] == "failed":
                announce(f"{len(labels):,} labels were not stored: {news['error']}")
            with self._lock:
                self._note(news)
                if folder:
                    self._folders.popleft()
                self._labels = dict(self._labels.items() - labels.items())

    def _changed(self, folder: Path | None, labels: Mapping[str, str | None]) -> dict[str, Any]:
        """The last that the build's process said."""
        job = {
            "path": str(self._workspace.path.absolute()),
            "plugins": [*map(str, self._workspace.host.files)],
            "folder": folder and str(folder),
            "labels": labels,
        }
        news = {"state": "failed", "error": "the build was cut short", "hint": "try fewer files"}
        with self._lock:
            if folder and self._stopping:
                return news
            process = subprocess.Popen(
                [sys.executable, "-P", "-m", "textmine.web.changing"],
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                text=True,
                errors="replace",
                start_new_session=True,  # Ctrl-C is the server's to answer.
            )
            self._reading = process if folder else None
        with process:
            assert process.stdin and process.stdout
            with suppress(BrokenPipeError), process.stdin:
                json.dump(job, process.stdin)
            for line in process.stdout:
                with suppress(ValueError, TypeError):  # A library may print.
                    if "state" in (said := json.loads(line)):
                        return said
                    self._news.update(said)
        return news

    def _note(self, news: dict[str, Any]) -> None:
        """What was skipped and what failed stay in view until all that is waiting is done."""
        before = self._news
        both = {name: before[name] + news.get(name, []) for name in ("skipped", "notes")}
        state = "failed" if before["error"] else news["state"]
        self._news = {**before, **news, **both, "state": state, **_NO_STEP}

    def _discard(self, folder: Path) -> None:
        """Files that gave no document are not kept, unless the same drop gave some before."""
        sources = Folder(self._workspace.path.absolute()).sources()
        if not any(Path(source).is_relative_to(folder.resolve()) for source in sources):
            shutil.rmtree(folder.parent, ignore_errors=True)
