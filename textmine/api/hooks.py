"""The pluggy hooks. They only declare; none runs per document."""

from collections.abc import Iterable, Mapping
from typing import TYPE_CHECKING, Any

import pluggy

from textmine.api.commands import Command
from textmine.api.languages import Language
from textmine.api.readers import Reader
from textmine.api.stages import Stage

if TYPE_CHECKING:
    from concurrent.futures import Executor

hookspec = pluggy.HookspecMarker("textmine")
hookimpl = pluggy.HookimplMarker("textmine")


@hookspec
def textmine_languages(languages: Mapping[str, Mapping[str, Any]]) -> Iterable[Language] | None:
    """The languages that the plugin adds. `languages` has the settings' `[languages.CODE]`."""


@hookspec
def textmine_readers() -> Iterable[Reader] | None:
    """The kinds of file that the plugin reads."""


@hookspec
def textmine_stages(languages: Mapping[str, Mapping[str, Any]]) -> Iterable[Stage] | None:
    """The plugin's routers, annotators and builders."""


@hookspec
def textmine_commands() -> Iterable[Command] | None:
    """The plugin's commands."""


@hookspec(firstresult=True)
def textmine_executor(workers: int, scheduler: str | None) -> "Executor | None":
    """An executor to annotate shards on, or None to leave the choice to another plugin.

    `scheduler` is the address that `--scheduler` gave. A task whose worker dies raises
    `BrokenExecutor`. An attribute `slots` says how many tasks can run at once, if not `workers`.
    """
