"""A filter that stands over many questions, as a page's filter bar does."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from textmine.api import Command, Effect, UsageError, notice
from textmine.workspace.workspace import Workspace


def filtered(
    workspace: Workspace,
    command: Command,
    options: Mapping[str, Any],
    where: Sequence[str],
    bot_lang: str | None = None,
) -> Any:
    """A command's result, with the filter's conditions beside its own where it takes any."""
    if not (where and command.selects):
        return workspace.call(command, (), options, bot_lang)
    own = options.get("where") or []
    effects = (p.effects for name, p in command.parameters.items() if options.get(name))
    # A filter may narrow what a command is to change, but must never be what picks it.
    if own or not any(Effect.CHANGES_WORKSPACE in each for each in (command.effects, *effects)):
        both = [*where, *(own if isinstance(own, list | tuple) else [own])]
        try:
            result = workspace.call(command, (), {**options, "where": both}, bot_lang)
            return iter(list(result)) if isinstance(result, Iterator) else result
        except UsageError as error:
            if own or "--where" not in error.message:
                raise
    notice("the filter does not apply to this question")
    return workspace.call(command, (), options, bot_lang)
