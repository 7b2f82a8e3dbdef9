"""The chat's two loops: prompt_toolkit on a terminal, plain lines on a pipe."""

import sys
import traceback
from contextlib import suppress
from typing import TYPE_CHECKING

from textmine.chat import Bot, Reply
from textmine.errors import TextmineError
from textmine.output.render import printable, show, to_json
from textmine.output.views import Say

if TYPE_CHECKING:
    from prompt_toolkit.history import History


def chat_on_pipe(bot: Bot, as_json: bool, debug: bool) -> None:
    for raw in sys.stdin.buffer:
        line = raw.decode("utf-8", "replace").strip()
        if line.startswith("/") and bot.is_farewell(line):
            break
        if line or as_json:
            _say(bot.reply(line), as_json, debug)


def chat_in_terminal(bot: Bot, as_json: bool, debug: bool) -> None:
    from prompt_toolkit import PromptSession

    from textmine.terminal.completion import ChatCompleter

    session: PromptSession[str] = PromptSession(
        [("bold ansicyan", "› ")],
        history=_history(),
        completer=ChatCompleter(bot),
        complete_while_typing=False,
        bottom_toolbar=lambda: status,
    )
    show([Say("Ask about a word, or type /help. Tab completes; Ctrl-D leaves.", "quiet")])
    while True:
        try:
            status = status_line(bot)
            line = session.prompt()
        except KeyboardInterrupt:
            continue
        except EOFError:
            break
        if bot.is_farewell(line):
            break
        try:
            if line.strip():
                _say(bot.reply(line), as_json, debug)
        except KeyboardInterrupt:
            show([Say("\ncancelled", "warning")])


def status_line(bot: Bot) -> str:
    try:
        languages = bot.workspace.built.languages
    except TextmineError as error:
        return printable(f" {error.message}")
    counts = ", ".join(f"{built.documents:,} {code}" for code, built in languages.items())
    about = f"{bot.workspace.path.name} · documents: {counts}" if counts else "base vectors"
    return printable(f" {about} · /help · Ctrl-D leaves")


def _say(reply: Reply, as_json: bool, debug: bool) -> None:
    if debug and reply.error:
        traceback.print_exception(reply.error)
    if as_json:
        print(to_json(reply))
    else:
        show([*reply.view(), Say("")])
    sys.stdout.flush()


def _history() -> "History":
    """Questions quote documents, so only their author may read the file."""
    from platformdirs import user_state_path
    from prompt_toolkit.history import FileHistory, InMemoryHistory

    with suppress(OSError):
        path = user_state_path("textmine", ensure_exists=True) / "history"
        path.touch(mode=0o600)
        return FileHistory(path)
    return InMemoryHistory()
