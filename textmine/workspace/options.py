"""A command's options as click parses them, for the shell and for `/commands` alike."""

import re
from collections.abc import Container, Sequence
from pathlib import Path
from typing import Any

import click

from textmine.api import Command
from textmine.api.parameters import COMMON, REQUIRED, Parameter
from textmine.errors import UsageError

# A quote opens only at the start of a word and closes only at its end, so o'clock is a word.
QUOTED = r"""(?<![^\s,=(:/])(?:"[^"]*"|«[^»]*»|“[^”]*”|'[^']*'(?!\w))"""
_WORD = re.compile(rf"(?:{QUOTED}|\S)+")


def split(line: str) -> list[str]:
    """The words of a `/command` line, with their quotes on."""
    return _WORD.findall(line)


def unquoted(word: str) -> str:
    return re.sub(QUOTED, lambda match: match.group()[1:-1], word)


def parser(command: Command, extra: Sequence[click.Parameter] = ()) -> click.Command:
    """Positional arguments stay one list: `calls.bind` names them, as it does for Python."""
    options = [
        _option(
            parameter,
            hidden=name not in (*command.parameters, "lang", *["space"] * command.asks_space),
        )
        for name, parameter in {**COMMON, **command.parameters}.items()
        if not parameter.positional
    ]
    arguments = click.Argument(["arguments"], nargs=-1, metavar=command.usage)
    return click.Command(
        command.name, params=[arguments, *options, *extra], help=command.doc, add_help_option=False
    )


def parse(
    command: Command, words: Sequence[str], extra: Sequence[click.Parameter] = ()
) -> tuple[list[str], dict[str, Any]]:
    """The positional arguments, and the options that were given."""
    if not any(word.startswith("-") for word in words):
        return list(words), {}
    try:
        values = parser(command, extra).make_context(command.name, list(words)).params
    except click.ClickException as error:
        raise UsageError(error.format_message(), f"see help {command.name}") from None
    given = {name: value for name, value in values.items() if value is not None and value != ()}
    return list(given.pop("arguments", ())), given


def named(commands: Container[str], words: Sequence[str]) -> tuple[str, list[str]]:
    """The command that the first word or two name, and the remaining words."""
    length = 2 if " ".join(words[:2]) in commands else 1
    return " ".join(words[:length]), list(words[length:])


def _option(parameter: Parameter, hidden: bool) -> click.Option:
    shown = parameter.default not in (REQUIRED, None, ()) and parameter.kind is not bool
    help = f"{parameter.help} Default: {parameter.default}." if shown else parameter.help
    if parameter.kind is bool:
        flag = parameter.flag + f"/--no-{parameter.flag[2:]}" * (parameter.default is True)
        return click.Option([flag, parameter.name], is_flag=True, default=None, help=help)
    metavar = {int: "N", float: "X", Path: "PATH"}.get(parameter.kind, parameter.name.upper())
    return click.Option(
        [parameter.flag, parameter.name],
        type=parameter.kind if parameter.kind in (int, float) else str,
        metavar="|".join(parameter.choices) or metavar.split("_")[-1],
        multiple=parameter.many,
        help=help,
        hidden=hidden,
    )
