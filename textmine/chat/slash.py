"""Reading a `/command` line. It is the shell's syntax, more forgiving about quotes."""

import re
from typing import Any

from textmine.api import Command, DocumentId, Name, Term
from textmine.api.parameters import COMMON, names_a_file
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import name_runs, text_of
from textmine.chat.readings import Intent
from textmine.chat.tokens import Token
from textmine.errors import UsageError
from textmine.host import Host
from textmine.workspace import options

_MOST_WORDS_TO_GROUP = 200


def command_of(host: Host, line: str) -> tuple[Command, str]:
    """The command, and the rest of the line."""
    words = line[1:200].lower().split()
    name, rest = options.named(host.names("command"), words)
    if not name or rest in (["-h"], ["--help"]):
        return host.table("role")["help"], name
    return host.command(name), re.sub(r"^/(\s*\S+){%d}\s*" % len(name.split()), "", line)  # noqa: UP031


def arguments_of(
    command: Command, rest: str, lookup: WordLookup
) -> tuple[list[str], dict[str, Any]]:
    words = options.split(rest)
    takes_text = "text" in command.parameters
    takes_text = takes_text and any("{text}" in source for source in command.phrasings("says"))
    takes_text &= not any(argument.kind is DocumentId for argument in command.arguments)
    if takes_text and words and not _is_path_or_option(words):
        flags = {parameter.flag for parameter in (*COMMON.values(), *command.parameters.values())}
        cut = next(
            (i for i, word in enumerate(words) if word.partition("=")[0] in flags), len(words)
        )
        text = rest[: rest.rindex(words[cut])].rstrip() if cut < len(words) else rest
        _, given = options.parse(command, words[cut:])
        given = {name: _unquoted(value) for name, value in given.items()}
        return [], {**given, "text": options.unquoted(text) if cut == 1 else text}
    typed, given = options.parse(command, words)
    given = {name: _unquoted(value) for name, value in given.items()}
    if "-" in typed:
        raise UsageError("the bot cannot read standard input", "name a file, or give --text")
    arguments = list(map(options.unquoted, typed))
    if takes_text and typed and "text" not in given and not _is_path_or_option(typed):
        return [], {**given, "text": arguments[0] if len(typed) == 1 else " ".join(typed)}
    if command.role == "search":  # Its quotation marks make a phrase.
        return [kept if word[0] == "'" else word for word, kept in zip(typed, arguments)], given
    kinds = {parameter.kind for parameter in command.arguments}
    many = any(parameter.many for parameter in command.arguments)
    if arguments and kinds <= {Term, DocumentId, Name} and len(command.arguments) == 1 and not many:
        return [" ".join(arguments)], given
    if kinds == {Term} and (many or len(arguments) > len(command.arguments)):
        return _terms(typed, lookup, many), given
    return [word.rstrip(",") for word in arguments] if kinds == {Term} else arguments, given


def line_of(intent: Intent) -> str:
    """The `/command` line that says the same. A long text is cut short."""
    words = [f"/{intent.command.name}"]
    parameters = {**intent.command.parameters, **{n: p for n, p in COMMON.items() if n == "lang"}}
    for name, parameter in sorted(parameters.items(), key=lambda item: not item[1].positional):
        if intent.options.get(name) is not None:
            values = intent.options[name] if parameter.many else [intent.options[name]]
            for value in values:
                flag = parameter.flag.replace("--", "--no-") if value is False else parameter.flag
                words += [] if parameter.positional else [flag]
                if intent.command.role == "search" and parameter.positional:
                    words.append(value)
                elif not isinstance(value, bool):
                    words.append(_shown(str(value), name == "text"))
    return " ".join(words)


def _shown(value: str, cut: bool) -> str:
    value = f"{value[:57]}..." if cut and len(value) > 60 else value
    quote = "'" if '"' in value else '"'
    return quote + value + quote if " " in value or '"' in value else value


def _terms(typed: list[str], lookup: WordLookup, many: bool) -> list[str]:
    """Commas part the terms. Without them, the words of a known name stay together."""
    items = re.findall(rf"(?:{options.QUOTED}|[^,])+", " ".join(typed))
    if len(items) > 1:
        return [options.unquoted(item.strip()) for item in items if item.strip()]
    tokens = [Token(options.unquoted(word), 0, word != options.unquoted(word)) for word in typed]
    if len(tokens) > _MOST_WORDS_TO_GROUP:
        return [token.text for token in tokens]
    terms = []
    for run in name_runs(tokens, lookup, filler=True):
        # Where any number of words will do, "fire man" are two, and only a name is one.
        whole = len(run) > 1 and (not many or run[-1].text[0].isupper())
        terms += [text_of(run)] if whole else [token.text for token in run]
    return terms


def _unquoted(value: Any) -> Any:
    if isinstance(value, tuple):
        return [_unquoted(item) for item in value]
    return options.unquoted(value) if isinstance(value, str) else value


def _is_path_or_option(words: list[str]) -> bool:
    """A lone word with a slash or a suffix is a path, even a mistyped one."""
    first = options.unquoted(words[0])
    pathlike = len(words) == 1 and re.fullmatch(r"\S*(/\S*|\.\w{2,5})", first)
    return bool(first.startswith("--") or pathlike or names_a_file(first))
