"""Text mining for English and Russian documents.

>>> workspace = textmine.build("articles/")
>>> workspace.similar("river").terms
"""

from collections.abc import Iterable, Sequence
from os import PathLike
from typing import TYPE_CHECKING, Any

from textmine.pipeline.gc_pause import gc_paused

with gc_paused():  # Importing makes many objects, and no garbage.
    from textmine.api import Input
    from textmine.errors import TextmineError
    from textmine.workspace import Workspace

if TYPE_CHECKING:
    from textmine.chat import Bot

__all__ = ["Bot", "TextmineError", "Workspace", "build", "open"]


def __getattr__(name: str) -> Any:
    if name != "Bot":
        raise AttributeError(name)
    from textmine import chat  # Most commands never need it.

    return chat.Bot


def open(path: str | PathLike[str] | None = None, *, plugins: Sequence[object] = ()) -> Workspace:
    """Open a workspace. With no path: `./textmine-workspace`, or else the base vectors."""
    return Workspace(path, plugins)


def build(
    *inputs: Input | Iterable[Any],
    workspace: str | PathLike[str] | None = None,
    plugins: Sequence[object] = (),
    **options: Any,
) -> Workspace:
    """Add files, folders, `{"text": ...}` records, DataFrames or `Doc`s to a workspace."""
    opened = Workspace(workspace, plugins)
    opened.run("build", *inputs, **options)
    return opened
