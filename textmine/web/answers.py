"""Running commands and the bot for a remote caller, from any number of threads."""

import threading
import traceback
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager, suppress
from typing import Any
from weakref import WeakValueDictionary

from textmine.api import Command, TextmineError, UsageError
from textmine.chat import Bot, Reply
from textmine.errors import explained
from textmine.output.effects import STRANGER, Caller, acting_for, is_public
from textmine.output.progress import collecting, watching
from textmine.output.render import to_json
from textmine.store.objects import DamagedError
from textmine.web.schema import options_from, schema_of
from textmine.workspace import Workspace
from textmine.workspace.filtering import filtered
from textmine.workspace.guards import check_access, is_open


class NotFoundError(UsageError):
    """There is no such command or address."""


class Answers:
    """Its methods block, so a route that calls them is a plain `def` or uses a thread."""

    def __init__(self, workspace: Workspace, caller: Caller) -> None:
        self.workspace = workspace
        self.caller = caller
        self.public = caller is STRANGER
        _ = workspace.plugins  # They load on first use, which is not safe in threads.
        self.bot = Bot(workspace, public=self.public)
        self._talking: WeakValueDictionary[object, threading.RLock] = WeakValueDictionary()
        self._lock = threading.Lock()

    @contextmanager
    def acting(self) -> Iterator[list[str]]:
        """All that runs in here has the caller's rights and prints nothing. Yields the notices."""
        caller = STRANGER if is_public() else self.caller  # A route may have lowered them already.
        with acting_for(caller), watching(lambda *progress: None), collecting() as notes:
            yield notes

    def run(
        self, name: str, arguments: Mapping[str, Any] | None = None, where: Sequence[str] = ()
    ) -> Reply:
        """A command's `result` or its `error`, with `notes`. This never raises.

        A command that answers for each document gives a list. `where` is a page's filter.
        """
        with self.acting() as notes:
            try:
                command = self.command(name)
                check_access(command, {})  # Before a closed command asks for its arguments.
                options = options_from(command, arguments or {})
                return Reply(command.name, result=self._whole(command, options, where), notes=notes)
            except Exception as error:
                return Reply(name, error=self.told(error), notes=notes)

    def _whole(self, command: Command, options: Mapping[str, Any], where: Sequence[str]) -> Any:
        while isinstance(result := filtered(self.workspace, command, options, where), Iterator):
            built = self.workspace.built
            try:
                return list(result)
            except DamagedError:
                if self.workspace.built is built:  # Otherwise a new build deleted what it read.
                    raise
        return result

    def reply(self, line: str, conversation: str | None, where: Sequence[str] = ()) -> Reply:
        """The bot's reply. A conversation's lines take turns, and a line of none stands alone."""
        key = conversation or object()
        with self._lock:
            turn = self._talking.setdefault(key, threading.RLock())
        with turn, self.acting():
            return self.bot.reply(line, key, where)

    def completions(self, line: str) -> list[dict[str, Any]]:
        """Each `text` takes the place of the line from `start` on."""
        from prompt_toolkit.completion import CompleteEvent
        from prompt_toolkit.document import Document

        from textmine.terminal.completion import ChatCompleter

        with self.acting():
            found = ChatCompleter(self.bot).get_completions(Document(line), CompleteEvent())
            return [
                {
                    "text": c.text,
                    "start": len(line) + c.start_position,
                    "about": c.display_meta_text,
                }
                for c in found
            ]

    def command(self, name: str) -> Command:
        """A two-word name may have a slash, a hyphen or an underscore for its space."""
        method = name.translate(str.maketrans("/- ", "___"))
        commands = self.workspace.commands
        try:
            return next((c for c in commands.values() if c.method == method), None) or (
                self.workspace.command(name.replace("/", " "))
            )
        except UsageError as error:
            raise NotFoundError(error.message, error.hint) from None

    def offered(self) -> list[tuple[Command, dict[str, Any]]]:
        """The commands that the caller may run, each with the JSON Schema of its arguments."""
        with self.acting():
            listed = (command for command in self.workspace.commands.values() if command.section)
            return [(command, schema_of(command)) for command in listed if is_open(command)]

    def told(self, error: Exception) -> TextmineError:
        """A failure as the caller may hear it. One that is nobody's mistake is logged whole."""
        if not isinstance(error, TextmineError):
            traceback.print_exception(error)
        if self.public and (not isinstance(error, TextmineError) or error.private):
            told = TextmineError("the server cannot answer that just now", "tell its owner")
        elif isinstance(error, TextmineError):
            return error
        else:
            told = TextmineError(explained(error).message, "the server's log has the traceback")
        told.__cause__ = error
        return told

    def warm(self) -> None:
        """Open what most questions need, before the first is asked."""
        with self.acting(), suppress(TextmineError):
            built = self.workspace.built
            if built.languages:
                _ = self.workspace.select().fields, built.ids
            for lang in built.languages:
                built.index(lang)


def as_json_lines(reply: Reply) -> str:
    """What `--json` prints."""
    results = reply.result if isinstance(reply.result, list) else [reply.result]
    return "".join(to_json(result) + "\n" for result in results)
