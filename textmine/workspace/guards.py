"""The checks that every call passes: who may make it, and which files it may overwrite."""

import os
from collections.abc import Iterator, Mapping
from contextlib import suppress
from functools import cache
from pathlib import Path
from typing import Any

from textmine.api import Command, Conversation
from textmine.api.parameters import COMMON, REQUIRED, Parameter
from textmine.errors import UsageError
from textmine.host import Host
from textmine.output.effects import (
    Call,
    Effect,
    RefusedError,
    current_caller,
    is_public,
    is_remote,
    refusal,
    require,
)
from textmine.store.folder import Folder, is_stored

_NO_NAMES = ("lang", "where")


def check_access(command: Command, given: Mapping[str, Any]) -> None:
    """Fail unless the caller may make this call. A stranger's must be harmless and cheap."""
    if not is_remote():
        return
    caller = current_caller()
    if not command.effects and Effect.CHANGES_WORKSPACE in caller.closed:
        raise refusal(command.name, "does not declare that it only reads")
    # Its owner may let a command open the files that it knows, but may give it no name to open.
    own_files = Effect.NONE if is_public() else command.effects & Effect.READS_FILES
    require(command.effects & ~own_files, command.name)
    if isinstance(command.returns, type) and issubclass(command.returns, Conversation):
        raise refusal(command.name, "holds a chat in a terminal")
    for parameter, values in _arguments(command, given):
        name = parameter.name.upper() if parameter.positional else parameter.flag
        free = parameter.kind is str and not (parameter.choices or parameter.name in _NO_NAMES)
        for value in values:
            require(_effects(parameter, value) | (own_files if free else Effect.NONE), name)
        counts = [abs(n) for n in values if isinstance(n, int) and parameter.name != "seed"]
        if max([len(values), *counts]) > caller.most:
            raise RefusedError(f"at most {caller.most:,} are taken for {name}", "ask for fewer")


def is_open(command: Command, parameter: Parameter | None = None) -> bool:
    """Whether the caller may run a command at all, or may give it this parameter."""
    needed = [p for p in command.parameters.values() if p.default is REQUIRED]
    asked = [*needed, parameter] if parameter else needed
    try:
        check_access(command, {p.name: {} if p.takes_records else "" for p in asked})
    except RefusedError:
        return False
    return True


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
    if parameter.takes_records and isinstance(value, Mapping):
        return Effect.NONE
    return parameter.effects or (Effect.READS_FILES if isinstance(value, Path) else Effect.NONE)
