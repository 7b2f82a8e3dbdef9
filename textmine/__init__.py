"""Text mining for English and Russian documents.

>>> workspace = textmine.build("articles/")
>>> workspace.similar("river").terms
"""

import os
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Any

from textmine.pipeline.gc_pause import gc_paused

# OpenBLAS reads this as numpy loads. Its idle threads would spin for 2**28 cycles after each call.
os.environ.setdefault("OPENBLAS_THREAD_TIMEOUT", "20")

with gc_paused(collect=False):  # Importing makes many objects, and no garbage.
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


def open(
    path: str | os.PathLike[str] | None = None, *, plugins: Sequence[object] = ()
) -> Workspace:
    """Open a workspace. With no path: `./textmine-workspace`, or else the base vectors."""
    return Workspace(path, plugins)


def build(
    *inputs: Input | Iterable[Any],
    workspace: str | os.PathLike[str] | None = None,
    plugins: Sequence[object] = (),
    **options: Any,
) -> Workspace:
    """Add files, folders, `{"text": ...}` records, DataFrames or `Doc`s to a workspace."""
    opened = Workspace(workspace, plugins)
    opened.run("build", *inputs, **options)
    return opened
