"""From a caller's arguments to a command's: counted, checked, and with words looked up."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from pathlib import Path
from typing import Any

from textmine.analysis.space import Space, Term
from textmine.api import Command, KnownTerms
from textmine.api.commands import COMMON, REQUIRED, Limits, Parameter
from textmine.errors import UnknownWordError, UsageError, choices
from textmine.output.progress import notice
from textmine.workspace.reading import Snapshot


@dataclass(frozen=True)
class Call:
    """A command's keyword arguments, and its words in dictionary form."""

    keywords: dict[str, Any]
    terms: list[str]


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
            given[name] = _listed(given[name])
        if parameter.default is REQUIRED and given.get(name) in (None, []):
            missing = name.upper() if parameter.positional else parameter.flag
            raise UsageError(f"{command.name} needs {missing}", usage)
        if name in given:
            given[name] = _checked(parameter, given[name], usage)
    return given


def _listed(value: Any) -> list[Any]:
    """Callers may pass several values one by one, or in a list."""
    if isinstance(value, str | PathLike | Mapping) or not isinstance(value, Iterable):
        return [value]
    return [item for inner in value for item in _listed(inner)]


def _checked(parameter: Parameter, value: Any, usage: str) -> Any:
    limits = parameter.limits or Limits(float("-inf"))
    if parameter.many:
        if len(value) not in limits:
            raise UsageError(f"{parameter.name} must number {limits}, not {len(value)}", usage)
        return [_converted(parameter, item) for item in value]
    value = _converted(parameter, value)
    if parameter.limits and value not in limits:
        raise UsageError(f"{parameter.flag} must be {limits}, not {value}", usage)
    return value


def _converted(parameter: Parameter, value: Any) -> Any:
    if parameter.choices and value not in parameter.choices:
        valid = choices(str(value), parameter.choices)
        raise UsageError(f'{parameter.flag} cannot be "{value}"', f"the choices are {valid}")
    if parameter.kind not in (int, float, Path):
        return str(value) if issubclass(parameter.kind, str) and type(value) is int else value
    try:
        return parameter.kind(value)
    except (TypeError, ValueError):
        what = "path" if parameter.kind is Path else "number"
        raise UsageError(f"{parameter.name} must be a {what}", f"it was {value!r:.80}") from None


def prepare(command: Command, given: Mapping[str, Any], built: Snapshot) -> Call:
    """Look the words up in the one language that they are of, and gather grouped options."""
    keywords = {name: value for name, value in given.items() if name in command.parameters}
    wordy = [p for p in command.parameters.values() if p.kind is Term and p.name in keywords]
    terms: list[str] = []
    if wordy or "space" in command.takes:
        words = [str(word) for p in wordy for word in _listed(keywords[p.name])]
        lang = given.get("lang") or built.language_of(words)
        space = built.space(lang)
        for parameter in wordy:
            found = _looked_up(space, _listed(keywords[parameter.name]), parameter.lenient)
            keywords[parameter.name] = found if parameter.many else found[0]
            terms += [term.text for term in found]
        supplied = {"space": space, "lang": lang}
        keywords.update({name: supplied[name] for name in supplied if name in command.takes})
    for name, group in command.groups.items():
        members = [field.name for field in fields(group) if field.name in keywords]
        keywords[name] = group(**{member: keywords.pop(member) for member in members})
    return Call(keywords, terms)


def _looked_up(space: Space, words: Sequence[object], lenient: bool) -> KnownTerms:
    found, errors = KnownTerms(), []
    for word in words:
        try:
            found.append(word if isinstance(word, Term) else space.term(str(word)))
        except UnknownWordError as error:
            if not lenient:
                raise
            errors.append(error)
    if errors and not found:
        raise errors[0]
    for unknown in errors:
        notice(f"going on without the {unknown}")
    found.unknown = [unknown.word for unknown in errors]
    return found
