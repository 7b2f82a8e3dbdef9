"""The chat's two loops: prompt_toolkit on a terminal, plain lines on a pipe."""

import sys
import traceback
from contextlib import suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from textmine.api import Conversation, Turn
from textmine.chat import Bot, Reply
from textmine.chat.bot import LONGEST_LINE
from textmine.errors import TextmineError, explained
from textmine.output.render import print_result, printable, show, to_json
from textmine.output.views import Say, views_of
from textmine.workspace import Workspace

if TYPE_CHECKING:
    from prompt_toolkit.history import History


def converse(
    result: Conversation | Turn,
    workspace: Workspace,
    command: str,
    lang: str | None,
    as_json: bool,
    debug: bool,
) -> None:
    """Show a command's result, and hold the chat that it leads into."""
    terminal = sys.stdin.isatty() and sys.stdout.isatty()
    if isinstance(result, Turn):
        bot, piped = Bot(workspace, lang=lang), True
        bot.expect(command, result)
    else:
        bot, piped = result.bot, result.piped
    if piped and isinstance(result, Conversation) and (as_json or not terminal):
        show(
            views_of(result), sys.stderr
        )  # Standard output has a reply for each line, and no more.
    else:
        print_result(result, as_json)
    if terminal and (piped or not as_json):
        chat_in_terminal(bot, as_json, debug)
    elif piped:
        chat_on_pipe(bot, as_json, debug)


def chat_on_pipe(bot: Bot, as_json: bool, debug: bool) -> None:
    longest = 4 * LONGEST_LINE + 4
    while raw := sys.stdin.buffer.readline(longest):
        rest = raw
        while rest and not rest.endswith(b"\n") and len(rest) == longest:
            rest = sys.stdin.buffer.readline(
                longest
            )  # The bot refuses such a line, so none is kept.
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
    show([Say("Ask a question, or type /help. Tab completes; Ctrl-D leaves.", "quiet")])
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
    try:
        if as_json:
            print(to_json(reply))
        else:
            show([*reply.view(), Say("")])
    except BrokenPipeError:
        raise
    except Exception as error:  # A result that cannot be shown fails the question, not the chat.
        if reply.error:
            raise
        _say(replace(reply, error=explained(error)), as_json, debug)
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
