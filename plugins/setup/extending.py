"""Listing and reloading plugins, and extending the shell."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from textmine.api import (
    Command,
    Extension,
    Language,
    Reader,
    Result,
    Say,
    Stage,
    Table,
    TextmineError,
    View,
    Workspace,
    command,
    notice,
)


@dataclass(frozen=True)
class PluginState:
    name: str
    origin: str
    provides: list[str]
    milliseconds: float
    error: str | None


@dataclass(frozen=True)
class Plugins(Result):
    """`chains` has each language's stages in their planned order, with their options."""

    plugins: list[PluginState]
    chains: dict[str, dict[str, dict[str, object]]]

    def view(self) -> Iterator[View]:
        rows = [
            (
                p.name,
                p.origin,
                round(p.milliseconds),
                f"failed: {p.error}" if p.error else ", ".join(p.provides),
            )
            for p in self.plugins
        ]
        yield Table(rows, ["plugin", "origin", "ms", "provides"])
        options = {}
        for code, chain in self.chains.items():
            yield Say(f"{code}: {' → '.join(chain)}")
            options.update({stage: values for stage, values in chain.items() if values})
        for stage, values in options.items():
            yield Say(f"{stage}: {', '.join(f'{k} = {v}' for k, v in values.items())}", "quiet")


@command("plugins list", section="Setup", reads=True)
def plugins_list(workspace: Workspace) -> Plugins:
    """List the plugins, what each provides, and the planned chains."""
    kinds: dict[Any, str] = {
        Language: "language",
        Reader: "reader",
        Stage: "stage",
        Command: "command",
        Extension: "",
    }
    states = [
        PluginState(
            plugin.name,
            plugin.origin,
            [
                f"{word or item.kind} {item.name}"
                for item in plugin.declares
                for kind, word in kinds.items()
                if isinstance(item, kind)
            ],
            1000 * plugin.seconds,
            plugin.error,
        )
        for plugin in workspace.plugins
    ]
    try:
        plans = workspace.chain().plans
    except TextmineError as error:  # This is the command that helps to mend that.
        notice(f"the chain cannot be planned: {error}")
        plans = {}
    chains = {
        code: {
            s.stage.name: dict(s.options) for s in (plan.router, *plan.annotators, *plan.builders)
        }
        for code, plan in plans.items()
    }
    return Plugins(states, chains)


@dataclass(frozen=True)
class Reloaded(Result):
    """The plugins that are not built in. One that failed has its error."""

    plugins: dict[str, str | None]

    def view(self) -> Iterator[View]:
        loaded = [name for name, error in self.plugins.items() if not error]
        yield Say(f"reloaded {', '.join(loaded) or 'the settings'}; /build reruns what is stale")


@command(section="Setup", reads=True)
def reload(workspace: Workspace) -> Reloaded:
    """Pick up edits to plugins and settings, without leaving the bot."""
    workspace.reload()
    return Reloaded({p.name: p.error for p in workspace.plugins if p.origin != "built in"})


@dataclass(frozen=True)
class Script(Result):
    script: str

    def view(self) -> Iterator[View]:
        yield Say(self.script)


@command(section="Setup", reads="files")
def completion(shell: Literal["bash", "zsh", "fish"]) -> Script:
    """Print a shell's tab completion. In ~/.bashrc: eval "$(textmine completion bash)"."""
    import click
    from click.shell_completion import get_completion_class

    completer = get_completion_class(shell)
    assert completer
    return Script(completer(click.Group(), {}, "textmine", "_TEXTMINE_COMPLETE").source())
