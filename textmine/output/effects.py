"""What a command may do, and for whom. Whatever opens, writes or changes anything asks here."""

import math
import os
import time
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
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
    CONNECTS = auto()


class RefusedError(UsageError):
    """The call is sound, but not for this caller to make."""


@dataclass(frozen=True)
class Caller:
    """Whom commands run for, and what that one may not ask."""

    closed: Effect
    # The largest number, and the longest list, among a call's arguments.
    most: float
    # The processor's seconds after which a call starts no further search or group.
    seconds: float


_BEYOND_THE_WORKSPACE = Effect.READS_FILES | Effect.WRITES_FILES | Effect.CONNECTS
OWNER = Caller(Effect.NONE, math.inf, math.inf)
REMOTE_OWNER = Caller(_BEYOND_THE_WORKSPACE, 1_000_000, 300)
ASSISTANT = Caller(_BEYOND_THE_WORKSPACE | Effect.CHANGES_WORKSPACE, 1_000_000, 300)
STRANGER = Caller(~Effect.READS_WORKSPACE, 100, 3)
_DOES = {
    Effect.CHANGES_WORKSPACE: "changes the workspace",
    Effect.WRITES_FILES: "writes files",
    Effect.READS_FILES: "opens files",
    Effect.CONNECTS: "reaches a folder or another machine",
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
_caller: ContextVar[Caller] = ContextVar("caller", default=OWNER)
current_call, current_caller = _call.get, _caller.get


def is_public() -> bool:
    return _caller.get() is STRANGER


def is_remote() -> bool:
    """Whether the caller's words must never be taken for a path on this machine."""
    return _caller.get() is not OWNER


@contextmanager
def running(call: Call) -> Iterator[None]:
    token = _call.set(call)
    try:
        yield
    finally:
        _call.reset(token)


@contextmanager
def acting_for(caller: Caller) -> Iterator[None]:
    token = _caller.set(caller)
    try:
        yield
    finally:
        _caller.reset(token)


def serving(public: bool) -> AbstractContextManager[None]:
    """With `public`, all that runs in here does so for a stranger."""
    return acting_for(STRANGER if public else _caller.get())


def refusal(subject: str, cause: str) -> RefusedError:
    if is_public():
        return RefusedError(
            f"{subject} is not open to everyone: it {cause}",
            "ask about words or documents, and for less at a time",
        )
    instead = ', or send a text as "text" or records as "inputs"'
    remedy = "run it in a shell" + instead * (cause == _DOES[Effect.READS_FILES])
    return RefusedError(f"{subject} is not open to a request: it {cause}", remedy)


def require(effects: Effect, subject: str = "") -> None:
    """Fail if the caller may not ask for this. A stranger may only read the workspace.

    For anyone, fail if a command that declared its effects is about to write without that one.
    """
    call = _call.get()
    for effect in (effect for effect in _DOES if effect in effects):
        if effect in _caller.get().closed:
            raise refusal(subject or call.name, _DOES[effect])
        writes = effect in Effect.WRITES_FILES | Effect.CHANGES_WORKSPACE
        if writes and call.effects and effect not in call.effects:
            raise PluginError(
                f"{call.name} {_DOES[effect]}, and does not declare that",
                "give its @command a writes=",
            )


def require_time() -> None:
    """Fail if a remote call has used up its time. For steps whose number the caller picks."""
    call, seconds = _call.get(), _caller.get().seconds
    if call.name != Call.name and time.thread_time() - call.started > seconds:
        raise refusal(f"so large a {call.name}", _DOES[Effect.TAKES_LONG])
