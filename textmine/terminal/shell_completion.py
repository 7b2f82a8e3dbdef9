"""Tab completion in bash, zsh and fish, through click's protocol."""

from typing import Any

import click
from click.shell_completion import CompletionItem, shell_complete

from textmine.api import Command, Term
from textmine.chat import Bot
from textmine.terminal.completion import ChatCompleter, field_completions, names_field
from textmine.workspace import Workspace, options


def complete(instruction: str, workspace: Workspace, extra: Any) -> int:
    """Print a shell's script, or the completions of the line in the environment."""
    root = click.Group("textmine")
    for name, command in workspace.host.commands.items():
        if command.section:
            leaf = _leaf(workspace, command, extra)
            first, _, second = name.partition(" ")
            parent = root.commands.get(first)
            if second and not isinstance(parent, click.Group):
                parent = root.commands[first] = click.Group(first, help=parent and parent.help)
            (parent if isinstance(parent, click.Group) and second else root).add_command(
                leaf, second or first
            )
    return shell_complete(root, {}, "textmine", "_TEXTMINE_COMPLETE", instruction)


def _leaf(workspace: Workspace, command: Command, extra: Any) -> click.Command:
    def named(context: click.Context) -> Workspace:
        return Workspace(path) if (path := context.params.get("workspace")) else workspace

    def words(context: click.Context, _: Any, typed: str) -> list[str]:
        return ChatCompleter(Bot(named(context))).terms(typed)

    def fields(context: click.Context, option: click.Parameter, typed: str) -> list[str]:
        return field_completions(named(context), command.parameters[str(option.name)], typed)

    def files(_: click.Context, __: Any, typed: str) -> list[CompletionItem]:
        return [CompletionItem(typed, type="file")]

    leaf = options.parser(command, extra)
    wordy = any(argument.kind is Term for argument in command.arguments)
    leaf.params[0] = click.Argument(
        ["arguments"], nargs=-1, shell_complete=words if wordy else files
    )
    for place, option in enumerate(leaf.params):
        if (declared := command.parameters.get(str(option.name))) and names_field(declared):
            leaf.params[place] = click.Option(
                [declared.flag, declared.name],
                multiple=declared.many,
                help=declared.help,
                shell_complete=fields,
            )
    return leaf
