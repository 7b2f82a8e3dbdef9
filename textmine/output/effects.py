"""What a command may do, and for whom. Whatever opens, writes or changes anything asks here."""

import os
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from dataclasses import dataclass, field
from enum import Flag, auto
from pathlib import Path

from textmine.errors import PluginError, UsageError


class Effect(Flag):
    """Annotates a parameter whose use makes a command do more than the command declares."""

    NONE = 0
    READS_WORKSPACE = auto()
    READS_FILES = auto()
    WRITES_FILES = auto()
    CHANGES_WORKSPACE = auto()
    TAKES_LONG = auto()


# The processor's seconds after which a stranger's call starts no further search or group.
PUBLIC_SECONDS = 3.0
_DOES = {
    Effect.CHANGES_WORKSPACE: "changes the workspace",
    Effect.WRITES_FILES: "writes files",
    Effect.READS_FILES: "opens files",
    Effect.TAKES_LONG: "may take long",
}


@dataclass(frozen=True)
class Call:
    """A running command. One with no `effects` has declared nothing."""

    name: str = "this"
    effects: Effect = Effect.NONE
    # Fails if the command must not write this file.
    protect: Callable[["Call", Path], None] = lambda call, path: None
    # The device and inode of each file that it has been given or has read.
    inputs: set[tuple[int, int]] = field(default_factory=set)
    started: float = field(default_factory=time.thread_time)

    def reads(self, file: os.stat_result) -> None:
        if self.name != Call.name:
            self.inputs.add((file.st_dev, file.st_ino))


_call: ContextVar[Call] = ContextVar("call", default=Call())  # noqa: B039  It is never filled.
_public: ContextVar[bool] = ContextVar("public", default=False)
current_call, is_public = _call.get, _public.get


@contextmanager
def running(call: Call) -> Iterator[None]:
    token = _call.set(call)
    try:
        yield
    finally:
        _call.reset(token)


@contextmanager
def serving(public: bool) -> Iterator[None]:
    """With `public`, all that runs in here does so for a stranger."""
    token = _public.set(public or _public.get())
    try:
        yield
    finally:
        _public.reset(token)


def require(effects: Effect, subject: str = "") -> None:
    """Fail if a stranger is asking for more than to read the workspace.

    For anyone, fail if a command that declared its effects is about to write without that one.
    """
    call = _call.get()
    for effect in (effect for effect in _DOES if effect in effects):
        if _public.get():
            raise UsageError(
                f"{subject or call.name} is not open to everyone: it {_DOES[effect]}",
                "ask about words or documents, and for less at a time",
            )
        writes = effect in Effect.WRITES_FILES | Effect.CHANGES_WORKSPACE
        if writes and call.effects and effect not in call.effects:
            raise PluginError(
                f"{call.name} {_DOES[effect]}, and does not declare that",
                "give its @command a writes=",
            )


def require_time() -> None:
    """Fail if a stranger's call has used up its time. For steps whose number the caller picks."""
    call = _call.get()
    if call.name != Call.name and time.thread_time() - call.started > PUBLIC_SECONDS:
        require(Effect.TAKES_LONG, f"so large a {call.name}")
