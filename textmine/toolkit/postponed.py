"""Work that waits for a pause, so that the reply which leads to it need not wait."""

import threading
from collections.abc import Callable, Hashable
from contextvars import Context
from functools import partial

from textmine.errors import TextmineError
from textmine.output.progress import notice, watching

PAUSE_SECONDS = 1.0
_waiting: dict[Hashable, dict[Callable[[], object], threading.Timer]] = {}
_working: "dict[Hashable, threading.RLock]" = {}


def postpone(key: Hashable, work: Callable[[], object]) -> None:
    """Do this once it has not been asked for during a pause, or at `settle` if that is sooner.

    The process does not end before it is done. If it fails, it must have lost nothing.
    """
    timer = threading.Timer(PAUSE_SECONDS, settle, [key])
    if key not in _waiting:
        _before_exit(partial(settle, key))
    waiting = _waiting.setdefault(key, {})
    if earlier := waiting.get(work):
        earlier.cancel()
    waiting[work] = timer
    timer.start()


def settle(key: Hashable) -> None:
    """Do what has been postponed under this key, or wait for the thread that is doing it."""
    if key not in _waiting:
        return
    with _working.setdefault(key, threading.RLock()):
        while _waiting[key]:
            work, timer = _waiting[key].popitem()
            timer.cancel()
            Context().run(_quietly, work)  # It is no part of the command that waits for it.


def _quietly(work: Callable[[], object]) -> None:
    try:
        with watching(lambda *_: None):
            work()
    except (TextmineError, OSError) as error:
        notice(f"left for later: {error}")


def _before_exit(work: Callable[[], object]) -> None:
    """By the time of `atexit`, pools take no more tasks. Of these hooks, the last runs first."""
    import concurrent.futures.process
    import concurrent.futures.thread  # noqa: F401

    threading._register_atexit(work)  # type: ignore[attr-defined]
