"""The checks that every call passes: who may make it, and which files it may overwrite."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from textmine.api import Command
from textmine.api.parameters import COMMON, Parameter
from textmine.errors import UsageError
from textmine.host import Host
from textmine.output.effects import Call, Effect, is_public, require
from textmine.store.folder import Folder, is_stored

# The most that a stranger may ask for: answers, steps, words in a list.
PUBLIC_LIMIT = 100


def check_access(command: Command, given: Mapping[str, Any]) -> None:
    """Fail if a stranger's call is not known to be harmless and cheap."""
    if not is_public():
        return
    if not command.effects:
        raise UsageError(f"{command.name} is not open to everyone", "ask about words or documents")
    require(command.effects, command.name)
    for parameter, values in _arguments(command, given):
        name = parameter.name.upper() if parameter.positional else parameter.flag
        for value in values:
            require(_effects(parameter, value), name)
        counts = [abs(n) for n in values if isinstance(n, int) and parameter.name != "seed"]
        if max([len(values), *counts]) > PUBLIC_LIMIT:
            raise UsageError(f"this bot takes at most {PUBLIC_LIMIT} for {name}", "ask for fewer")


def admitted(command: Command, given: Mapping[str, Any], folder: Folder, host: Host) -> Call:
    """The call, if it may be made, with what guards the files that it writes."""
    check_access(command, given)
    effects, named = command.effects, set()
    sources = cache(folder.sources)

    def protect(call: Call, path: Path) -> None:
        real = Path(os.path.realpath(path))
        if is_stored(real):
            raise UsageError(f"{path} belongs to a workspace", "name another file to write")
        if real.is_file():
            found = real.stat()
            read = (found.st_dev, found.st_ino) in call.inputs or real in host.files
            if read or str(real) in sources():
                whose = command.name if read else "the workspace"
                raise UsageError(f"{path} is an input of {whose}", "write to another with --out")
        taken = path.is_symlink() or path.exists()
        if taken and path not in named and not host.writer_of(path):
            raise UsageError(
                f"{path} exists, and is not a file that {command.name} wrote",
                "move it away, or write to another place with --out",
            )

    inputs = []
    for parameter, values in _arguments(command, given):
        for value in values:
            effect = _effects(parameter, value)
            effects |= effect
            if Effect.WRITES_FILES in effect:
                named.add(value)
            elif Effect.READS_FILES in effect:
                inputs.append(value)
    call = Call(command.name, effects if command.effects else Effect.NONE, protect)
    for path in inputs:
        with suppress(OSError, ValueError):
            call.reads(os.stat(os.path.expanduser(path)))
    return call


def _arguments(command: Command, given: Mapping[str, Any]) -> Iterator[tuple[Parameter, list[Any]]]:
    for name, value in given.items():
        if value is not None and value is not False:
            values = list(value) if isinstance(value, list | tuple) else [value]
            yield command.parameters.get(name) or COMMON[name], values


def _effects(parameter: Parameter, value: object) -> Effect:
    if isinstance(value, Mapping):  # A record among the inputs.
        return Effect.NONE
    return parameter.effects or (Effect.READS_FILES if isinstance(value, Path) else Effect.NONE)
