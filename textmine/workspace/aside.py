"""A part of a long question's work, done in another process while this one does the rest."""

import gc
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Any, TypeVar

from textmine.artifacts import Index
from textmine.output.progress import collecting, notice, watching
from textmine.store.objects import DamagedError
from textmine.toolkit.threads import cores

if TYPE_CHECKING:
    from textmine.workspace import Workspace

Made = TypeVar("Made")


@contextmanager
def aside(
    workspace: "Workspace",
    function: Callable[..., Made],
    arguments: Sequence[Any],
    workers: int | None,
) -> Iterator[Callable[[], Made]]:
    """See `Workspace.aside`. A plugin that was given as an object cannot be loaded elsewhere."""
    files = all(isinstance(plugin, Path) for plugin in workspace.host.given)
    executor = workspace.host.executor(1) if files and workers != 1 and cores(workers) > 1 else None
    path, plugins = workspace.path.absolute(), workspace.host.given
    texts = _texts(workspace)
    job = partial(_run, path, plugins, texts, function, arguments)
    future = executor.submit(job) if executor else None

    def result() -> Made:
        with suppress(Exception):  # If the worker is not to blame, the error comes again below.
            if future:
                made, notices = future.result()
                for text in notices:
                    notice(text)
                return made
        _require(workspace, texts)
        return function(workspace, *arguments)

    try:
        yield result
    finally:
        if executor:
            executor.shutdown(cancel_futures=True)


def _run(
    path: Path,
    plugins: Sequence[object],
    texts: object,
    function: Callable[..., Made],
    arguments: Sequence[Any],
) -> tuple[Made, list[str]]:
    from textmine.workspace import Workspace

    gc.set_threshold(50_000)  # As in the shell.
    workspace = Workspace(path, plugins)
    with collecting() as notices, watching(lambda title, done, total: None):
        made = function(workspace, *arguments)
    _require(workspace, texts)
    return made, notices


def _texts(workspace: "Workspace") -> object:
    """What changes with the documents and their rows, but not with a label."""
    return [built.artifacts.get(Index.NAME) for built in workspace.built.languages.values()]


def _require(workspace: "Workspace", texts: object) -> None:
    """On this error, the command starts again with the new build."""
    if _texts(workspace) != texts:
        raise DamagedError(workspace.path, "another build has finished")
