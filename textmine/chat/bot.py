"""The bot: one line in, one reply out."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from textmine.api import VIEW_ONLY, Command, DocumentId, Result
from textmine.chat import slash, wording
from textmine.chat.reply import Reply
from textmine.chat.understanding import Understanding
from textmine.errors import TextmineError, UnknownWordError, UsageError, explained
from textmine.output.progress import collecting
from textmine.spelling import fold
from textmine.workspace import Workspace

LONGEST_LINE = 100_000


class Bot:
    """Answers `/commands` and plain questions. `defaults` are options for every question."""

    def __init__(self, workspace: Workspace | None = None, **defaults: Any) -> None:
        self.workspace = workspace or Workspace()
        self.defaults = {name: value for name, value in defaults.items() if value is not None}
        self.lang: str = self.defaults.get("lang") or next(
            iter(self.workspace.built.languages), "en"
        )

    def reply(self, line: str) -> Reply:
        """Never raises: a failure is a reply with an `error`."""
        command: Command | None = None
        with collecting() as notes:
            try:
                line = line.strip().lstrip("\ufeff")
                if len(line) > LONGEST_LINE:
                    raise UsageError(
                        f"the line is longer than {LONGEST_LINE:,} characters",
                        "put the text in a file",
                    )
                self._follow_language(line)
                arguments: Sequence[str] = ()
                if line.startswith("/"):
                    command, rest = slash.command_of(self.workspace.host, line)
                    arguments, given = slash.arguments_of(command, rest, self._listed)
                elif intent := self._understand(line):
                    command, given = intent.command, intent.options
                else:
                    return self._not_understood()
                result, terms = self._answer(command, arguments, given)
                return Reply(command.name, terms, result, notes=notes)
            except Exception as error:
                cause = explained(error)
                if cause is not error:
                    cause.__cause__ = error
                name = command.name if command else None
                return Reply(name, error=cause, notes=notes, apology=self._apology(cause))

    @staticmethod
    def is_farewell(line: str) -> bool:
        return fold(line[:40]).strip("/!. ") in wording.words("farewells")

    @cached_property
    def _understand(self) -> Understanding:
        return Understanding(self.workspace.host.commands.values(), self._listed)

    def _listed(self, phrase: str) -> bool:
        """Whether a word is a term, or several words are one name."""
        built = self.workspace.built
        space = built.space(self.defaults.get("lang") or built.language_of([phrase]))
        term = space.find(phrase)
        return term is not None and space.exact(fold(term.text)) is not None

    def _follow_language(self, line: str) -> None:
        """Speak the language of the first word that has letters, a `/command` aside."""
        words = [word for word in line[:200].split() if not word.startswith(("/", "-"))]
        for word in words:
            for code, language in self.workspace.host.languages.items():
                if language.writes(word):
                    self.lang = code
                    return

    def _answer(
        self, command: Command, arguments: Sequence[str], options: Mapping[str, Any]
    ) -> tuple[Any, list[str]]:
        given = {**self.defaults, **{k: v for k, v in options.items() if v is not None}}
        if "term" in command.parameters and [p.kind for p in command.arguments] == [DocumentId]:
            # In a chat, what is not a document's id is a word.
            name = command.arguments[0].name
            subject = given.pop(name, None) or (arguments[0] if arguments else None)
            arguments = ()
            if subject:
                given[name if subject in self.workspace.built.ids else "term"] = subject
        result, terms = self.workspace.call(command, arguments, given, self.lang)
        if isinstance(result, Iterator):
            results = list(result)
            return results[0] if len(results) == 1 else results, terms
        return result, terms

    def _not_understood(self) -> Reply:
        commands = self.workspace.host.commands.values()
        examples = [e for command in commands for e in command.phrasings("examples", self.lang)]
        apology = wording.message(
            self.lang, "not_understood", example=next(iter(examples), "/help")
        )
        error = UsageError("the line was not understood", "/help shows what can be asked")
        return Reply(None, error=error, apology=apology)

    def _apology(self, error: TextmineError) -> str | None:
        if not isinstance(error, UnknownWordError):
            return None
        name = "suggest" if error.suggestions else "unknown"
        return wording.message(
            self.lang, name, word=error.word, suggestions=", ".join(error.suggestions)
        )


@dataclass(frozen=True)
class Conversation(Result):
    """The result of a command that ends in a chat. The terminal holds it with this bot."""

    bot: Bot = field(metadata=VIEW_ONLY)
    # Whether to take questions from a pipe where there is no terminal.
    piped: bool = field(metadata=VIEW_ONLY)
