"""A command's arguments and options, as its signature declares them."""

import inspect
import os
import types
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from os import PathLike
from pathlib import Path
from typing import Annotated, Any, Literal, TypeVar, Union, get_args, get_origin, get_type_hints

from textmine.artifacts.space import Space, Term
from textmine.errors import UnknownWordError, UsageError, choices
from textmine.output.effects import Effect, is_remote
from textmine.output.progress import notice

REQUIRED = inspect.Parameter.empty
Options = TypeVar("Options")
# Text under these names says where something is: in a folder, on a hub or on another machine.
_ADDRESSES = ("model", "scheduler")


class KnownTerms(list[Term]):
    """Terms of which only one need be known. The others are in `unknown`."""

    unknown: Sequence[str] = ()


def known_terms(
    space: Space, words: Sequence[object], lenient: bool = True, context: Sequence[str] = ()
) -> KnownTerms:
    """The words as terms. If lenient, an unknown one is announced and left out, unless all are.

    A form of several lemmas is the one that fits the `context`, or else the other words.
    """
    found, errors, context = KnownTerms(), [], context or [*map(str, words)]
    for word in words:
        try:
            found.append(word if isinstance(word, Term) else space.among(str(word), context))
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


class Name(str):
    """Annotates an argument that is a proper name. In a plain question, no other word fills it."""


class FieldName(str):
    """Annotates an option that names a field of the documents, for completion."""


class DocumentId(str):
    """Annotates an argument that names a stored document."""


@dataclass(frozen=True)
class Limits:
    """Annotates a number with its range, or a list with the range of its length."""

    least: float
    most: float = float("inf")

    def __contains__(self, value: float) -> bool:
        return self.least <= value <= self.most

    def __str__(self) -> str:
        if self.most == float("inf"):
            return f"at least {self.least:,}"
        return f"from {self.least:,} to {self.most:,}"


# The options that every command accepts. One that uses any declares it under this name.
Top = Annotated[int, "How many to show.", Limits(1)]
Lang = Annotated[str | None, "The language's code. Without it, the language is detected."]
Workers = Annotated[
    int | None, "How many cores to use. Without it, all.", Limits(1, 256), Effect.TAKES_LONG
]
Seed = Annotated[int | None, "The seed of everything random.", Limits(0, 2**32 - 1)]


@dataclass(frozen=True)
class Parameter:
    """An argument or option as callers see it. `kind` is the type of one value."""

    name: str
    kind: Any
    many: bool
    positional: bool
    default: Any
    help: str = ""
    limits: Limits | None = None
    choices: tuple[str, ...] = ()
    lenient: bool = False
    # What giving it makes the command do.
    effects: Effect = Effect.NONE
    # Whether it is `Path | str`: a Path where it names a file, and else the text itself.
    or_file: bool = False

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")

    @property
    def takes_records(self) -> bool:
        """Whether it lists inputs, each a path or a record."""
        return self.many and self.kind is str and Effect.READS_FILES in self.effects

    def checked(self, value: Any, hint: str) -> Any:
        """The value as its type, or an error that says what is wrong with it."""
        limits = self.limits or Limits(float("-inf"))
        if self.many:
            if len(value) not in limits:
                raise UsageError(f"{self.name} must number {limits}, not {len(value)}", hint)
            return [self._converted(item) for item in value]
        value = self._converted(value)
        if self.limits and value not in limits:
            raise UsageError(f"{self.flag} must be {limits}, not {value}", hint)
        return value

    def _converted(self, value: Any) -> Any:
        if self.choices and value not in self.choices:
            valid = choices(str(value), self.choices)
            raise UsageError(f'{self.flag} cannot be "{value}"', f"the choices are {valid}")
        if self.or_file and (isinstance(value, PathLike) or names_a_file(value)):
            return Path(value).expanduser()
        if self.kind not in (int, float, Path):
            return str(value) if issubclass(self.kind, str) and type(value) is int else value
        try:
            return Path(os.path.expanduser(value)) if self.kind is Path else self.kind(value)
        except (TypeError, ValueError):
            what = "path" if self.kind is Path else "number"
            raise UsageError(f"{self.name} must be a {what}", f"it was {value!r:.80}") from None


def names_a_file(word: object) -> bool:
    """A remote caller's word never does, so that no answer tells which files exist."""
    return not is_remote() and os.path.exists(os.path.expanduser(str(word)))


def parameters_of(function: Callable[..., Any]) -> dict[str, Parameter]:
    hints = get_type_hints(function, include_extras=True)
    declared = inspect.signature(function).parameters
    return {name: _parameter(declared[name], hints.get(name, str)) for name in declared}


def checked_options(kind: type[Options], given: Mapping[str, Any], table: str) -> Options:
    """A dataclass of options from a table of the settings, checked as a command's would be."""
    parameters, hint = parameters_of(kind), f"see [{table}] in textmine.toml"
    return kind(**{k: v if v is None else parameters[k].checked(v, hint) for k, v in given.items()})


def _parameter(declared: inspect.Parameter, hint: Any) -> Parameter:
    notes: list[Any] = []
    if get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
    union = get_origin(hint) in (Union, types.UnionType)
    or_file = union and {Path, str} <= set(get_args(hint))
    if union:
        hint = str if or_file else get_args(hint)[0]
    lenient = hint is KnownTerms
    many = lenient or get_origin(hint) in (list, Sequence)
    if many:
        hint = Term if lenient else get_args(hint)[0]
    files = hint is Path or PathLike[str] in get_args(hint)
    address = hint is str and declared.name in _ADDRESSES
    implied = Effect.READS_FILES if files else Effect.CONNECTS if address else Effect.NONE
    return Parameter(
        declared.name,
        hint if isinstance(hint, type) else str,
        many,
        positional=declared.kind is not declared.KEYWORD_ONLY,
        default=declared.default,
        help=next((note for note in notes if isinstance(note, str)), ""),
        limits=next((note for note in notes if isinstance(note, Limits)), None),
        choices=get_args(hint) if get_origin(hint) is Literal else (),
        lenient=lenient,
        effects=next((note for note in notes if isinstance(note, Effect)), implied),
        or_file=or_file,
    )


def _common(
    *, lang: Lang = None, top: Top = 10, workers: Workers = None, seed: Seed = None
) -> None:
    """Carries the options that every command accepts."""


COMMON = {
    **parameters_of(_common),
    "space": Parameter(
        "space",
        str,
        many=False,
        positional=False,
        default="joined",
        help="Ask the corpus's own word2vec, the base vectors, or both joined.",
        choices=("joined", "corpus", "base"),
    ),
}
