"""One definition of a command for the shell, the bot, Python and JSON."""

import inspect
import types
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any, Literal, Union, get_args, get_origin, get_type_hints

from textmine.analysis.space import Term
from textmine.api.languages import language_data

# Parameters with these names are filled in by the host. `bot_lang` is the language that the user
# is chatting in, and None outside the bot.
SUPPLIED = ("workspace", "space", "bot_lang")
REQUIRED = inspect.Parameter.empty


class KnownTerms(list[Term]):
    """Terms of which only one need be known. The others are in `unknown`."""

    unknown: Sequence[str] = ()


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
Workers = Annotated[int | None, "How many cores to use. Without it, all.", Limits(1, 256)]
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

    @property
    def flag(self) -> str:
        return "--" + self.name.replace("_", "-")


@dataclass(frozen=True)
class Command:
    """A typed function that returns a dataclass, or yields one a document, and never prints."""

    name: str
    run: Callable[..., Any]
    # The heading under which help lists it. Without one, it is the bot's alone and not listed.
    section: str | None = "Plugins"
    says: Sequence[str] | Path = ()

    @property
    def method(self) -> str:
        """Its name in Python."""
        return self.name.replace(" ", "_").replace("-", "_")

    @property
    def doc(self) -> str:
        return inspect.getdoc(self.run) or ""

    @property
    def summary(self) -> str:
        return self.doc.partition("\n")[0]

    @cached_property
    def groups(self) -> dict[str, Any]:
        """The parameters that are dataclasses: callers give their fields."""
        return {
            name: hint
            for name, hint in get_type_hints(self.run).items()
            if name not in ("return", *SUPPLIED) and is_dataclass(hint) and hint is not Term
        }

    @cached_property
    def takes(self) -> list[str]:
        """The names in the function's own signature."""
        return list(inspect.signature(self.run).parameters)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        found = {}
        for owner in (self.run, *self.groups.values()):
            hints = get_type_hints(owner, include_extras=True)
            for name, declared in inspect.signature(owner).parameters.items():
                if name not in (*SUPPLIED, *self.groups):
                    found[name] = _parameter(declared, hints.get(name, str))
        return found

    @cached_property
    def arguments(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters.values() if parameter.positional]

    @property
    def usage(self) -> str:
        """The arguments as help writes them: `A B [WORD...]`."""
        names = [(p, p.name.upper() + "..." * p.many) for p in self.arguments]
        return " ".join(name if p.default is REQUIRED else f"[{name}]" for p, name in names)

    def phrasings(self, kind: str, lang: str = "*") -> list[str]:
        """Its "says", "cues" or "examples", in one language or in all."""
        if not isinstance(self.says, Path):
            return list(self.says) if kind == "says" else []
        tables = (language_data(path) for path in sorted(self.says.glob(f"says.{lang}.toml")))
        return [item for table in tables for item in table.get(self.name, {}).get(kind, ())]


def command(
    name: str | None = None, *, section: str | None = "Plugins", says: Sequence[str] | Path = ()
) -> Callable[[Callable[..., Any]], Command]:
    """Declare a command. `says` lists its phrasings, or is a folder of `says.LANG.toml` files."""
    return lambda run: Command(name or run.__name__.replace("_", "-"), run, section, says)


def _parameter(declared: inspect.Parameter, hint: Any) -> Parameter:
    notes: list[Any] = []
    if get_origin(hint) is Annotated:
        hint, *notes = get_args(hint)
    if get_origin(hint) in (Union, types.UnionType):
        hint = get_args(hint)[0]
    lenient = hint is KnownTerms
    many = lenient or get_origin(hint) in (list, Sequence)
    if many:
        hint = Term if lenient else get_args(hint)[0]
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
    )


def _common(
    *, lang: Lang = None, top: Top = 10, workers: Workers = None, seed: Seed = None
) -> None:
    """Carries the options that every command accepts."""


COMMON = Command("", _common).parameters
