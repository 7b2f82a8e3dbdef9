"""Tab completion in bash, zsh and fish, through click's protocol."""

import os
import re
import shlex
from typing import Any

import click
from click.shell_completion import CompletionItem, shell_complete

from textmine.api import Command, Term
from textmine.chat import Bot
from textmine.terminal.completion import ChatCompleter, field_completions, names_field
from textmine.workspace import Workspace, options


def complete(instruction: str, workspace: Workspace, extra: Any) -> int:
    """Print a shell's script, or the completions of the line in the environment."""
    root, glued = click.Group("textmine"), instruction == "bash_complete" and _glue_condition()
    for name, command in workspace.host.commands.items():
        if command.section:
            leaf = _leaf(workspace, command, extra, glued)
            first, _, second = name.partition(" ")
            parent = root.commands.get(first)
            if second and not isinstance(parent, click.Group):
                parent = root.commands[first] = click.Group(first, help=parent and parent.help)
            (parent if isinstance(parent, click.Group) and second else root).add_command(
                leaf, second or first
            )
    return shell_complete(root, {}, "textmine", "_TEXTMINE_COMPLETE", instruction)


def _glue_condition() -> bool:
    """bash splits `party=Wh` into three words. If the cursor is in such, make them one again."""
    words = os.environ["COMP_WORDS"].split("\n")[: int(os.environ["COMP_CWORD"]) + 1]
    match = re.fullmatch(r"(?s)(.*\n--where\n[^\n]+)\n=\n?([^\n]*)", "\n".join(words))
    if match:
        os.environ["COMP_WORDS"] = f"{match[1]}={match[2]}"
        os.environ["COMP_CWORD"] = str(match[1].count("\n"))
    return bool(match)


def _leaf(workspace: Workspace, command: Command, extra: Any, glued: bool) -> click.Command:
    def named(context: click.Context) -> Workspace:
        return Workspace(path) if (path := context.params.get("workspace")) else workspace

    def words(context: click.Context, _: Any, typed: str) -> list[str]:
        return ChatCompleter(Bot(named(context))).terms(typed)

    def fields(context: click.Context, option: click.Parameter, typed: str) -> list[str]:
        found = field_completions(named(context), command.parameters[str(option.name)], typed)
        # bash replaces only what follows the sign, and does not quote it.
        return [shlex.quote(text.split("=", 1)[1]) for text in found] if glued else found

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
