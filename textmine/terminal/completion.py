"""Tab completion of commands, options, paths, ids and vocabulary."""

from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from textmine.api import Command, DocumentId, Source
from textmine.chat import Bot
from textmine.errors import TextmineError
from textmine.output.render import printable
from textmine.workspace import options

_MOST = 30


class ChatCompleter(Completer):
    def __init__(self, bot: Bot) -> None:
        self._bot = bot

    def get_completions(
        self, document: Document, complete_event: CompleteEvent
    ) -> Iterable[Completion]:
        with suppress(TextmineError):
            yield from self._completions(document.text_before_cursor, complete_event)

    def _completions(self, line: str, event: CompleteEvent) -> Iterator[Completion]:
        commands = self._bot.workspace.host.commands
        word = line.rpartition(" ")[2]
        command = None
        if line.startswith("/"):
            for name in sorted(commands):
                if commands[name].section and name.startswith(line[1:]):
                    yield Completion(f"/{name}", -len(line), display_meta=commands[name].summary)
            if " " not in line:
                return
            command = commands.get(options.named(commands, line[1:].split())[0])
        if command and word.startswith("-"):
            for parameter in command.parameters.values():
                if not parameter.positional and parameter.flag.startswith(word):
                    yield Completion(parameter.flag, -len(word), display_meta=parameter.help)
        elif command and Source in command.groups.values():
            yield from PathCompleter(expanduser=True).get_completions(Document(word), event)
        else:
            word = word.lstrip("\"«“'(")
            for text in (*self._ids(command, word), *self.terms(word)):
                yield Completion(printable(text), -len(word))

    def _ids(self, command: Command | None, prefix: str) -> Iterable[str]:
        if not (command and any(p.kind is DocumentId for p in command.arguments)):
            return ()
        return islice((id for id in self._bot.workspace.built.ids if id.startswith(prefix)), _MOST)

    def terms(self, prefix: str) -> list[str]:
        workspace = self._bot.workspace
        lang = self._bot.defaults.get("lang") or workspace.built.language_of([prefix])
        # A key press must not start a download.
        base = workspace.host.language(lang).base
        if not prefix or (base and lang not in workspace.built.manifest.bases and not base.find()):
            return []
        return workspace.built.space(lang).completions(prefix, _MOST)
