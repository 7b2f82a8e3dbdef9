"""Notices and progress, on standard error."""

import sys
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from contextvars import ContextVar

from textmine.output.render import console, printable, show
from textmine.output.views import Say

Advance = Callable[[float], None]
# It is told the work's title, the amount done, and the total if that is known.
Watcher = Callable[[str, float, float | None], None]

_collected: ContextVar[list[str] | None] = ContextVar("notices", default=None)
_drawing: ContextVar[bool] = ContextVar("drawing", default=False)
_watcher: ContextVar[Watcher | None] = ContextVar("watcher", default=None)
_SECONDS_BETWEEN_LINES = 5


def notice(text: str) -> None:
    """Tell the user something that is not the result."""
    collected = _collected.get()
    if collected is None:
        announce(text)
    else:
        collected.append(text)


def announce(text: str) -> None:
    """Tell the user at once, before long work starts."""
    show([Say(text, "warning")], sys.stderr)


@contextmanager
def collecting() -> Iterator[list[str]]:
    """Gather notices in place of printing them."""
    collected: list[str] = []
    token = _collected.set(collected)
    try:
        yield collected
    finally:
        _collected.reset(token)


@contextmanager
def watching(watcher: Watcher) -> Iterator[None]:
    """Tell progress to a function in place of showing it."""
    token = _watcher.set(watcher)
    try:
        yield
    finally:
        _watcher.reset(token)


@contextmanager
def progress(title: str, total: float | None = None) -> Iterator[Advance]:
    """Show long work. The caller reports each amount done to the function that this yields."""
    live = sys.stderr.isatty() and not _drawing.get()
    with (_told if _watcher.get() else _bar if live else _lines)(
        printable(title), total
    ) as advance:
        yield advance


@contextmanager
def _told(title: str, total: float | None) -> Iterator[Advance]:
    done, watcher = 0.0, _watcher.get()
    assert watcher

    def advance(amount: float) -> None:
        nonlocal done
        done += amount
        watcher(title, done, total)

    advance(0)
    yield advance


@contextmanager
def _bar(title: str, total: float | None) -> Iterator[Advance]:
    from rich import progress as bars

    columns = (
        bars.TextColumn("{task.description}", markup=False),
        bars.BarColumn(),
        bars.TaskProgressColumn(),
        bars.TimeElapsedColumn(),
    )
    token = _drawing.set(True)
    try:
        with bars.Progress(
            *columns, console=console(sys.stderr), transient=True, redirect_stdout=False
        ) as display:
            task = display.add_task(title, total=total)
            yield lambda amount: display.advance(task, amount)
    finally:
        _drawing.reset(token)


@contextmanager
def _lines(title: str, total: float | None) -> Iterator[Advance]:
    done, spoke = 0.0, time.monotonic()

    def advance(amount: float) -> None:
        nonlocal done, spoke
        done += amount
        if time.monotonic() - spoke > _SECONDS_BETWEEN_LINES:
            spoke = time.monotonic()
            print(
                f"{title}: {done / total:.0%}" if total else f"{title}: {done:,.0f}",
                file=sys.stderr,
            )

    if not _drawing.get():
        print(f"{title}...", file=sys.stderr)
    yield advance
