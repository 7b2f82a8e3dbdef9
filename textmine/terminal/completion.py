"""Tab completion of commands, options, paths, ids and vocabulary."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from itertools import islice

from prompt_toolkit.completion import CompleteEvent, Completer, Completion, PathCompleter
from prompt_toolkit.document import Document

from textmine.api import Command, DocumentId, FieldName, Source
from textmine.api.parameters import Parameter
from textmine.chat import Bot
from textmine.errors import TextmineError
from textmine.output.effects import is_remote, serving
from textmine.output.render import printable
from textmine.toolkit.spelling import fold
from textmine.workspace import Workspace, options

_MOST = 30


def names_field(option: Parameter) -> bool:
    return option.kind is FieldName or option.name == "where"


def field_completions(workspace: Workspace, option: Parameter, typed: str) -> list[str]:
    """The fields' names or, after the sign of a condition, that field's values."""
    found: Iterable[str] = ()
    # A key press must not start long work, which is never done for a stranger.
    with serving(public=True), suppress(TextmineError):
        fields = workspace.select().fields
        if option.kind is FieldName:
            found = fields
        elif match := re.fullmatch(r"((.+?)[=!<>]+(.*,)?).*", typed):
            found = (f"{match[1]}{value}" for value in fields[match[2]].values)
        else:
            found = (f"{name}=" for name in (*fields, "mentions"))
    fitting = (text for text in found if fold(text).startswith(fold(typed)) and text.isprintable())
    return list(islice(fitting, _MOST))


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
        before = line.split()[-2 if word else -1 :][:1]
        flags = {p.flag: p for p in command.parameters.values()} if command else {}
        if before and (option := flags.get(before[0])) and names_field(option):
            for text in field_completions(
                self._bot.workspace, option, options.unquoted(word).lstrip('"')
            ):
                yield Completion(f'"{text}"' if " " in text else text, -len(word))
        elif command and word.startswith("-"):
            for parameter in command.parameters.values():
                if not parameter.positional and parameter.flag.startswith(word):
                    yield Completion(parameter.flag, -len(word), display_meta=parameter.help)
        elif command and Source in command.groups.values():
            if not is_remote():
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
