"""The bot: one line in, one reply out."""

from collections import OrderedDict
from collections.abc import Callable, Hashable, Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from textmine.api import Command, DocumentId, Term, Turn
from textmine.chat import slash, wording
from textmine.chat.follow_ups import Last, follow_up, with_word_replaced
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler
from textmine.chat.readings import Intent
from textmine.chat.reply import Reply
from textmine.chat.suggestions import suggestions
from textmine.chat.tokens import tokenize
from textmine.chat.topics import topic_parameter
from textmine.chat.understanding import Understanding
from textmine.errors import TextmineError, UnknownWordError, UsageError, explained
from textmine.output.effects import serving
from textmine.output.progress import collecting, notice
from textmine.toolkit.spelling import fold
from textmine.workspace import Workspace
from textmine.workspace.calls import bind
from textmine.workspace.filtering import filtered
from textmine.workspace.guards import check_access

LONGEST_LINE, _MOST_IN_CONTEXT = 100_000, 20
MOST_CONVERSATIONS, _SUGGESTED, _SUGGESTED_IN_HELP = 1000, 4, 10
LONGEST_PUBLIC_LINE, LONGEST_PUBLIC_REPLY = 5_000, 30_000


@dataclass
class _Memory:
    """All that the bot remembers of one conversation."""

    lang: str
    last: Last | None = None
    # The command whose turn awaits an answer.
    awaiting: tuple[str, Callable[[str], Turn | None]] | None = None
    # The conditions that came beside the present line.
    where: Sequence[str] = ()


class Bot:
    """Answers `/commands` and plain questions. `defaults` are options for every question.

    A `public` bot is for strangers: it only reads the workspace, and each answer's cost is bounded.
    """

    def __init__(
        self, workspace: Workspace | None = None, *, public: bool = False, **defaults: Any
    ) -> None:
        self.public = public
        self.workspace = workspace or Workspace()
        self.defaults = {name: value for name, value in defaults.items() if value is not None}
        if public:
            self.defaults.pop("workers", None)
        self._lookup = WordLookup(self.workspace, self.defaults.get("lang"))
        self._parser: Understanding | None = None
        self._memories: OrderedDict[Hashable, _Memory] = OrderedDict()

    def reply(self, line: str, conversation: Hashable = None, where: Sequence[str] = ()) -> Reply:
        """Never raises: a failure is a reply with an `error`.

        Each `conversation`, such as a messenger's chat id, has its own follow-ups and games.
        The conditions in `where`, such as a page's filter, narrow whatever takes a selection.
        """
        memory, reply = _Memory("en"), Reply(None)
        with collecting() as notes, serving(self.public):
            try:
                memory = self._memory(conversation)
                memory.where = where
                for reply in self._steps(line.strip().lstrip("\ufeff"), memory):  # noqa: B007
                    pass
                if self.public and len(reply.text) > LONGEST_PUBLIC_REPLY:
                    reply = replace(reply, result=None)
                    raise UsageError("the answer is too long for this bot", "ask for fewer")
            except Exception as error:
                cause = _discreet(error) if self.public else explained(error)
                if cause is not error:
                    cause.__cause__ = error
                reply = replace(reply, error=cause, apology=_apology(cause, memory.lang))
        return replace(reply, notes=notes)

    def expect(self, command: str, turn: Turn, conversation: Hashable = None) -> None:
        """Give the next lines to this turn."""
        self._memory(conversation).awaiting = turn.move and (command, turn.move)

    @staticmethod
    def is_farewell(line: str) -> bool:
        return fold(line[:40]).strip("/!. ") in wording.words("farewells")

    def _memory(self, conversation: Hashable) -> _Memory:
        if conversation not in self._memories:
            wanted = (self.defaults.get("lang"), *self.workspace.built.languages, "en")
            lang = next(code for code in wanted if code in wording.languages())
            self._memories[conversation] = _Memory(lang)
            if len(self._memories) > MOST_CONVERSATIONS:
                self._memories.popitem(last=False)
        self._memories.move_to_end(conversation)
        return self._memories[conversation]

    def _understand(self, line: str, lang: str) -> Intent | None:
        if self._parser is None or self._parser.host is not self.workspace.host:  # After /reload.
            self._parser = Understanding(self.workspace, self._lookup)
        return self._parser(line, lang)

    def _steps(self, line: str, memory: _Memory) -> Iterator[Reply]:
        """The reply as it grows, so that a failure still says how the line was understood."""
        longest = LONGEST_PUBLIC_LINE if self.public else LONGEST_LINE
        if len(line) > longest:
            remedy = "send less at a time" if self.public else "put it in a file"
            raise UsageError(f"the line is longer than {longest:,} characters", remedy)
        host, seen, plain = self.workspace.host, 0, not line.startswith("/")
        if plain and memory.awaiting and (turn := memory.awaiting[1](line)):
            name = memory.awaiting[0]
            memory.awaiting = turn.move and (name, turn.move)
            yield Reply(name, result=turn)
            return
        self._follow_language(line, memory)
        if not plain:
            command, rest = slash.command_of(host, line)
            yield Reply(command.name)
            intent = Intent(
                command, bind(command, *slash.arguments_of(command, rest, self._lookup))
            )
        elif memory.last and (found := follow_up(line, memory.last, host, self._lookup)):
            intent, seen = found
        elif understood := self._understand(line, memory.lang):
            intent = understood
        else:
            yield self._not_understood(memory.lang)
            return
        check_access(intent.command, intent.options)  # Before any word is looked up.
        for word, meant in intent.slips.items():
            notice(wording.message(memory.lang, "respelt", word=word, meant=meant))
        if intent.unread:
            yield self._half_understood(intent, memory.lang)
            return
        intent, doubt = self._in_context(self._settled(intent)), None
        if plain:
            intent, doubt = self._respelt(intent, memory.lang)
        if intent.ignored:
            notice(wording.message(memory.lang, "ignored", words=", ".join(intent.ignored)))
        command, terms = intent.command, self._terms(intent)
        said = slash.line_of(intent)
        shown = said if plain and command.section else None
        reply = Reply(command.name, terms, understood=shown, line=said)
        if intent.other:
            other = slash.line_of(self._settled(intent.other))
            reply = replace(reply, offers=[other], offers_title=wording.message(memory.lang, "or"))
        elif command.role == "greeting" or (command.role == "help" and not intent.options):
            count = _SUGGESTED_IN_HELP if command.role == "help" else _SUGGESTED
            reply = self._suggesting(reply, memory.lang, count)
        yield reply
        result = self._answer(Last(intent, terms, doubt=doubt), seen, memory)
        if command.role == "ask" and not (getattr(result, "found", True) or reply.offers):
            reply = self._suggesting(reply, memory.lang, _SUGGESTED)
        yield replace(reply, result=result)

    def _answer(self, asked: Last, seen: int, memory: _Memory) -> Any:
        # A follow-up may come after a /reload.
        command = self.workspace.host.command(asked.intent.command.name)
        options = {**self.defaults, **asked.intent.options}
        try:
            result = filtered(self.workspace, command, options, memory.where, memory.lang)
        except UnknownWordError as error:
            memory.last = replace(asked, doubt=(error.word, error.suggestions))
            raise
        if isinstance(result, Iterator):
            results = list(result)
            result = results[0] if len(results) == 1 else results
        if isinstance(result, Turn):
            memory.awaiting = result.move and (command.name, result.move)
        if seen and (paged := getattr(result, "answers_in", "")):
            result = replace(result, **{paged: getattr(result, paged)[seen:]})
        # After a look at one of the answers, the talk is still of the list.
        aside = command.role in ("help", "why") or (command.role == "show" and memory.last)
        if command.section and not aside:
            shown = options.get("top") or getattr(command.parameters.get("top"), "default", 0) or 0
            memory.last = replace(asked, result=result, shown=shown)
        elif memory.last:
            memory.last = replace(memory.last, doubt=None)
        return result

    def _follow_language(self, line: str, memory: _Memory) -> None:
        """Speak the language of the first word that has letters, a `/command` aside."""
        languages = self.workspace.host.languages
        for word in line[:200].split():
            if not word.startswith(("/", "-")) and any(map(str.isalpha, word)):
                writers = [code for code in wording.languages() if languages[code].writes(word)]
                memory.lang = writers[0] if writers else memory.lang
                return

    def _settled(self, intent: Intent) -> Intent:
        """In a chat, what is not a document's id is a class, or else a word."""
        command = intent.command
        options = {name: value for name, value in intent.options.items() if value is not None}
        for name in (p.name for p in command.arguments if p.kind is DocumentId and not p.many):
            if name in options and "term" in command.parameters:
                kind = self._lookup.subject(options[name])
                if kind != "id" and kind in command.parameters:
                    value = options.pop(name)
                    many = command.parameters[kind].many
                    options[kind] = [*options.get(kind, ()), value] if many else value
        return replace(intent, options=options)

    def _in_context(self, intent: Intent) -> Intent:
        words = _words(intent.command, intent.options)
        for word in words if 1 < len(words) <= _MOST_IN_CONTEXT else ():
            meant = self._lookup.among(word, [other for other in words if other != word])
            intent = with_word_replaced(intent, word, meant) if meant != word else intent
        return intent

    def _respelt(self, intent: Intent, lang: str) -> tuple[Intent, tuple[str, list[str]] | None]:
        """An unknown word is read as the one word that is a slip away, and the bot says so."""
        words, doubt = _words(intent.command, intent.options), None
        for word in words:
            space = self._lookup.space(*words)
            if space.find(word) or self._lookup.is_word(word):
                continue
            if meant := space.surely_meant(word):
                notice(wording.message(lang, "respelt", word=word, meant=meant))
                intent, doubt = with_word_replaced(intent, word, meant), (meant, [meant])
        return intent, doubt

    def _terms(self, intent: Intent) -> list[str]:
        words = _words(intent.command, intent.options) or _topic(intent)
        if not words:
            return []
        lookup = WordLookup(self.workspace, intent.options.get("lang") or self.defaults.get("lang"))
        space = lookup.space(*words)
        return [
            word if "*" in word or "…" in word else space.dictionary_form(word) for word in words
        ]

    def _not_understood(self, lang: str) -> Reply:
        error = UsageError("the line was not understood", "/help shows what can be asked")
        reply = Reply(None, error=error, apology=wording.message(lang, "not_understood"))
        return self._suggesting(reply, lang, _SUGGESTED)

    def _half_understood(self, intent: Intent, lang: str) -> Reply:
        """What was understood would answer another question, so it is offered and not run."""
        words, fields = " ".join(intent.unread), self._lookup.field_words
        names = [*fields.fields.given, *fields.categories] if fields else []
        apology = wording.message(
            lang, "unread", words=words, fields=", ".join(dict.fromkeys(names))
        )
        error = UsageError(f'"{words}" was not understood', "/help shows what can be asked")
        reply = self._suggesting(Reply(None, error=error, apology=apology), lang, _SUGGESTED - 1)
        return replace(reply, offers=[slash.line_of(self._settled(intent)), *reply.offers])

    def _suggesting(self, reply: Reply, lang: str, count: int) -> Reply:
        offers = suggestions(self.workspace, self._lookup, lang, count)
        return replace(reply, offers=offers, offers_title=wording.message(lang, "try"))


def _words(command: Command, options: dict[str, Any]) -> list[str]:
    values = (options.get(name, []) for name, p in command.parameters.items() if p.kind is Term)
    return [word for value in values for word in ([value] if isinstance(value, str) else value)]


def _topic(intent: Intent) -> list[str]:
    """The words that are to be found in the documents."""
    parameter = topic_parameter(intent.command)
    given = intent.options.get(parameter.name, []) if parameter else []
    words = [given] if isinstance(given, str) else given[:_MOST_IN_CONTEXT]
    if intent.command.role not in ("search", "ask"):
        return words
    return [word.strip('"?') for word in words if not all(map(is_filler, tokenize(word)))]


def _discreet(error: Exception) -> TextmineError:
    """A failure of the machine's or a plugin's may quote paths and files, which are the owner's."""
    if isinstance(error, TextmineError) and not error.private:
        return error
    return TextmineError("the bot cannot answer that just now", "tell its owner")


def _apology(error: TextmineError, lang: str) -> str | None:
    if not isinstance(error, UnknownWordError):
        return None
    name = "suggest" if error.suggestions else "unknown"
    return wording.message(lang, name, word=error.word, suggestions=", ".join(error.suggestions))
