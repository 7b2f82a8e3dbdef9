"""One change to a workspace, in a process of its own. It prints how it goes as JSON lines."""

import json
import signal
import sys
import time
from contextlib import suppress
from typing import Any

from textmine.api import Source
from textmine.errors import explained
from textmine.output.progress import collecting, watching
from textmine.store.folder import BusyError
from textmine.workspace import Workspace

_SECONDS_BETWEEN_LINES = 0.2


def change(path: str, plugins: list[str], folder: str | None, labels: dict[str, Any]) -> None:
    last = "", 0.0

    def watch(step: str, done: float, total: float | None) -> None:
        nonlocal last
        if step != last[0] or time.monotonic() - last[1] > _SECONDS_BETWEEN_LINES:
            last = step, time.monotonic()
            _tell(step=step, done=done, total=total)

    with collecting() as notes, watching(watch):
        try:
            workspace = Workspace(path, plugins)
            while True:
                with suppress(BusyError):
                    # A document may have been removed since it was labelled.
                    known = {id: name for id, name in labels.items() if id in workspace.built.ids}
                    workspace.change(Source([folder]) if folder else None, labels=known)
                    break
                watch("waiting for another build", 0, None)
                time.sleep(1)
            report = workspace.built.report
            skipped = [{"id": id, "reason": reason} for id, reason in report["skipped"]]
            _tell(state="done", changes=report["changes"], skipped=skipped, notes=notes)
        except Exception as error:
            _tell(**failure(error), notes=notes)


def failure(error: Exception) -> dict[str, Any]:
    cause = explained(error)
    return {"state": "failed", "error": cause.message, "hint": cause.hint}


def _tell(**news: Any) -> None:
    print(json.dumps(news), file=sys.__stdout__, flush=True)


if __name__ == "__main__":
    sys.stdout = sys.stderr  # A plugin may print.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt, BrokenPipeError):
        change(**json.load(sys.stdin))
