"""The chat's loops: prompt_toolkit or single keys on a terminal, plain lines on a pipe."""

import sys
import traceback
from collections.abc import Iterator
from contextlib import closing, suppress
from dataclasses import replace
from typing import TYPE_CHECKING

from textmine.api import Conversation, KeyedTurn, Turn
from textmine.chat import Bot, Reply
from textmine.chat.bot import LONGEST_LINE
from textmine.errors import TextmineError, explained
from textmine.output.render import failure, print_result, printable, show, to_json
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
    if isinstance(result, KeyedTurn):
        if terminal and not as_json:
            bot = Bot(workspace, lang=lang)
            bot.expect(command, result)
            answer_by_keys(bot, result, debug, shown=False)
        else:
            print_result(replace(result, move=None), as_json)
        return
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
    with closing(_Talk(bot, as_json, debug)) as talk:
        for line in _piped_lines():
            if line.startswith("/") and bot.is_farewell(line):
                break
            if line or as_json:
                talk.say(line)


def _piped_lines() -> Iterator[str]:
    longest = 4 * LONGEST_LINE + 4
    while raw := sys.stdin.buffer.readline(longest):
        rest = raw
        while rest and not rest.endswith(b"\n") and len(rest) == longest:
            rest = sys.stdin.buffer.readline(
                longest
            )  # The bot refuses such a line, so none is kept.
        yield raw.decode("utf-8", "replace").strip()


class _Talk:
    """Replies to lines. The answers to a `KeyedTurn` are saved when the talk leaves it."""

    def __init__(self, bot: Bot, as_json: bool, debug: bool) -> None:
        self._bot, self._as_json, self._debug = bot, as_json, debug
        self.turn: KeyedTurn | None = None

    def say(self, line: str) -> None:
        if self.turn and line.lstrip().startswith("/"):  # The turn never sees such a line.
            self._saved()
        reply = self._bot.reply(line)
        if isinstance(reply.result, KeyedTurn):
            self.follow(reply.result)
        _say(reply, self._as_json, self._debug)

    def follow(self, turn: KeyedTurn) -> None:
        turn.defer()
        self.turn = turn if turn.move else None

    def _saved(self) -> None:
        try:
            self.close()
        except TextmineError as error:  # The question can still be answered.
            show(failure(error), sys.stderr)

    def close(self) -> None:
        if self.turn:
            self.turn.save()


def answer_by_keys(bot: Bot, turn: KeyedTurn, debug: bool, shown: bool = True) -> None:
    """Until the questions end, or Ctrl-C or Ctrl-D ends them as the key q does."""
    from textmine.terminal.keyboard import Keyboard

    with closing(_Talk(bot, False, debug)) as talk:
        talk.follow(turn)
        with Keyboard() as keyboard:
            if not shown:
                show([*views_of(turn), Say("")])
            while talk.turn:
                key = keyboard.key()
                line = talk.turn.keys.get(key.lower(), "") if key else None
                if line and line.endswith(" "):
                    rest = keyboard.line("› ")
                    line = None if rest is None else rest and line + rest
                if line is None or line == talk.turn.keys.get("q"):
                    break
                if line:
                    talk.say(line)
        # From here Ctrl-C interrupts again, since saving may take long.
        if last := talk.turn:
            talk.turn = None
            print_result(last.save(), False)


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
    with closing(_Talk(bot, as_json, debug)) as talk:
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
                    talk.say(line)
                if (turn := talk.turn) and not as_json:
                    talk.turn = None
                    try:
                        answer_by_keys(bot, turn, debug)
                    finally:
                        bot.expect("", replace(turn, move=None))
            except KeyboardInterrupt:
                show([Say("\ncancelled", "warning")])
            except TextmineError as error:
                show(failure(error))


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
