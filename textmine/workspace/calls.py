"""From a caller's arguments to a command's: counted, checked, and with words looked up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import fields
from itertools import repeat
from os import PathLike
from typing import Any

from textmine.api import Command, Effect, Source, known_terms
from textmine.api.parameters import COMMON, REQUIRED
from textmine.artifacts.space import Term
from textmine.errors import UsageError, choices
from textmine.workspace.in_memory import inputs_of
from textmine.workspace.snapshot import Snapshot

_COLUMN_OPTIONS = {"text_column", "id_column", "label_column"}


def bind(command: Command, arguments: Sequence[Any], options: Mapping[str, Any]) -> dict[str, Any]:
    """Name each argument, and check it against the command's signature."""
    valid = {**COMMON, **command.parameters}
    given = {name: value for name, value in options.items() if value is not None}
    for name in given:
        if name not in valid:
            raise UsageError(
                f'{command.name} has no option "{name}"', f"it has {choices(name, valid)}"
            )
    usage = f"usage: {command.name} {command.usage}".rstrip()
    rest = list(arguments)
    for parameter in command.arguments:
        if rest and parameter.name not in given:
            taken, rest = (rest, []) if parameter.many else (rest[0], rest[1:])
            given[parameter.name] = taken
    if rest:
        raise UsageError(
            f"{command.name} got an extra argument: {str(rest[0])[:80]}",
            f"{usage}; put a phrase in quotes",
        )
    for name, parameter in valid.items():
        if parameter.many and name in given:
            value = given[name]
            given[name] = _inputs(value, given) if parameter.takes_records else _listed(value)
        if parameter.default is REQUIRED and given.get(name) in (None, []):
            missing = name.upper() if parameter.positional else parameter.flag
            hint = usage if parameter.positional else f"{usage} {missing} ...; {parameter.help}"
            raise UsageError(f"{command.name} needs {missing}", hint)
        if name in given:
            given[name] = parameter.checked(given[name], usage)
    return given


def _listed(value: Any) -> list[Any]:
    """Callers may pass several values one by one, or in a list."""
    if isinstance(value, str | PathLike | Mapping) or not isinstance(value, Iterable):
        return [value]
    return [item for inner in value for item in _listed(inner)]


def _inputs(value: Any, options: Mapping[str, Any]) -> list[Any]:
    source = Source(**{name: options[name] for name in options.keys() & _COLUMN_OPTIONS})
    values = value if isinstance(value, list | tuple) else [value]
    return [found for item in values for found in inputs_of(item, source)]


def prepare(
    command: Command, given: Mapping[str, Any], built: Snapshot, bot_lang: str | None
) -> dict[str, Any]:
    """Look the words up in the one language that they are of, and gather grouped options."""
    keywords = {name: value for name, value in given.items() if name in command.parameters}
    wordy = [p for p in command.parameters.values() if p.kind is Term and p.name in keywords]
    lang = given.get("lang")
    if wordy or "space" in command.takes:
        words = [str(word) for p in wordy for word in _listed(keywords[p.name])]
        if built.named:
            built.require()  # A mistyped path must not answer from the base vectors.
        if not words and (command.needs or command.languages):
            lang = _language(command, built, lang, bot_lang)
        own = [built.language_of([w]) for w in words if "crossing" in command.takes and not lang]
        if len(own) == 2 and (crossing := built.crossing(*own)):
            if given.get("space") == "corpus":
                raise UsageError("a corpus's own vectors are of one language", "leave out --space")
            keywords["crossing"] = crossing
        lang = lang or (built.language_of(words) if words or not bot_lang else bot_lang)
        for parameter, code in zip(wordy, own if "crossing" in keywords else repeat(lang)):
            space = built.space(code, given.get("space", "joined"))
            found = known_terms(space, _listed(keywords[parameter.name]), parameter.lenient, words)
            keywords[parameter.name] = found if parameter.many else found[0]
        if "space" in command.takes:
            keywords["space"] = built.space(lang, given.get("space", "joined"))
    if command.needs or command.languages:
        lang = _language(command, built, lang, bot_lang)
    elif len(built.languages) == 1 and _is_about_the_corpus(command):
        lang = lang or built.language()
    if lang and "lang" in command.takes:
        keywords["lang"] = lang
    for name in {"where", "by"}.difference(command.takes) if command.selects else ():
        keywords.pop(name, None)
    for name, group in command.groups.items():
        members = [field.name for field in fields(group) if field.name in keywords]
        keywords[name] = group(**{member: keywords.pop(member) for member in members})
    return keywords


def _is_about_the_corpus(command: Command) -> bool:
    """Whether it reads the workspace, and takes no text or file whose language could be another."""
    given = (p for p in command.parameters.values() if p.name != "lang" and not p.choices)
    reads = not command.effects or Effect.READS_WORKSPACE in command.effects
    return reads and all(parameter.kind in (int, float, bool) for parameter in given)


def _language(command: Command, built: Snapshot, lang: str | None, bot_lang: str | None) -> str:
    """The language to run in: one of the command's, in which all that it needs has been built."""
    fit = command.languages or tuple(built.languages)
    if lang and command.languages and lang not in fit:
        raise UsageError(f"{command.name} does not work in {lang}", f"use {' or '.join(fit)}")
    if not lang:
        built_for = [code for code in fit if code in built.languages]
        ready = [
            code for code in built_for if built.languages[code].stages.keys() >= {*command.needs}
        ]
        among = ready or built_for[:1] or fit
        lang = bot_lang if bot_lang and bot_lang in among else built.language(among=among)
    for name in command.needs:
        built.require(lang, name)
    return lang
