"""One definition of a command for the shell, the bot, Python and JSON."""

import inspect
from collections.abc import Callable, Sequence
from dataclasses import dataclass, is_dataclass
from functools import cache, cached_property
from pathlib import Path
from typing import Any, Literal, get_type_hints

from textmine.api.languages import language_data
from textmine.api.parameters import REQUIRED, Parameter, parameters_of
from textmine.api.selection import By, Selection, Where
from textmine.api.stages import as_names, named
from textmine.artifacts.space import Term
from textmine.output.effects import Effect

# What the shell and the bot call by itself, with the first argument as the words or the id.
Role = Literal["help", "greeting", "why", "ask", "search", "count", "show"]
Places = Literal["workspace", "files"] | bool
# Parameters with these names are filled in by the host. `which_space` is the value of --space.
# `bot_lang` is the language that the user is chatting in, and None outside the bot.
# A command of two words that takes `crossing` may be given a word of each of two languages.
SUPPLIED = ("workspace", "space", "which_space", "bot_lang", "crossing")


@dataclass(frozen=True)
class Command:
    """A typed function that returns a dataclass, or yields one a document, and never prints."""

    name: str
    run: Callable[..., Any]
    # The heading under which help lists it. Without one, it is the bot's alone and not listed.
    section: str | None = "Plugins"
    says: Sequence[str] | Path = ()
    # With none, it has declared nothing, and is closed to strangers.
    effects: Effect = Effect.NONE
    # The layers and artifacts that it reads, and the languages that it works in.
    needs: tuple[str, ...] = ()
    languages: tuple[str, ...] = ()
    role: Role | None = None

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
            if name not in ("return", *SUPPLIED)
            and is_dataclass(hint)
            and hint not in (Term, Selection)
        }

    @cached_property
    def selects(self) -> str | None:
        """The name of its parameter that is a `Selection`, if it has one."""
        return next((n for n, hint in get_type_hints(self.run).items() if hint is Selection), None)

    @cached_property
    def takes(self) -> list[str]:
        """The names in the function's own signature."""
        return list(inspect.signature(self.run).parameters)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        return {
            name: parameter
            for owner in (*[_selecting] * bool(self.selects), self.run, *self.groups.values())
            for name, parameter in parameters_of(owner).items()
            if name not in (*SUPPLIED, *self.groups, self.selects)
        }

    @cached_property
    def arguments(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters.values() if parameter.positional]

    @property
    def usage(self) -> str:
        """The arguments as help writes them: `A B [WORD...]`."""
        names = [(p, p.name.upper() + "..." * p.many) for p in self.arguments]
        return " ".join(name if p.default is REQUIRED else f"[{name}]" for p, name in names)

    @cached_property
    def asks_space(self) -> bool:
        words = any(parameter.kind is Term for parameter in self.parameters.values())
        return words or bool({"space", "which_space"} & set(self.takes))

    @cached_property
    def returns(self) -> Any:
        return get_type_hints(self.run).get("return")

    def phrasings(self, kind: str, lang: str = "*") -> list[str]:
        """Its "says", "cues", "asked", "examples" or "suggests", in one language or in all."""
        if not isinstance(self.says, Path):
            return list(self.says) if kind == "says" else []
        if kind == "asked":
            return asked_in(self.says, lang).get(self.name, [])
        tables = (language_data(path) for path in sorted(self.says.glob(f"says.{lang}.toml")))
        return [item for table in tables for item in table.get(self.name, {}).get(kind, ())]


def _selecting(*, where: Where = (), by: By = None) -> None:
    """Carries the options of a command that takes a selection."""


@cache
def asked_in(folder: Path, lang: str) -> dict[str, list[str]]:
    """The questions in a folder's `asked.LANG.tsv`, by command. Their arguments are in braces."""
    found: dict[str, list[str]] = {}
    for path in folder.glob(f"asked.{lang}.tsv"):
        for line in path.read_text(encoding="utf-8").splitlines():
            name, tab, question = line.partition("\t")
            if tab and not name.startswith("#"):
                found.setdefault(name, []).append(question)
    return found


def command(
    name: Any = None,
    *,
    section: str | None = "Plugins",
    says: Sequence[str] | Path = (),
    reads: Places = False,
    writes: Places = False,
    slow: bool = False,
    needs: str | Sequence[str] = (),
    languages: str | Sequence[str] = (),
    role: Role | None = None,
) -> Callable[[Callable[..., Any]], Command]:
    """Declare a command. `says` lists its phrasings, or is a folder of `says.LANG.toml` files.

    It `reads` and `writes` the "workspace", "files" or, with True, both. A `Path` or a `Source`
    among its parameters speaks for itself. Strangers may only read the workspace, and not slowly.
    It `needs` these layers and artifacts, and is given a `lang`, among `languages`, that has them.
    """
    effects = (
        _effects(reads, Effect.READS_WORKSPACE, Effect.READS_FILES)
        | _effects(writes, Effect.CHANGES_WORKSPACE, Effect.WRITES_FILES)
        | (Effect.TAKES_LONG if slow else Effect.NONE)
    )
    declared = section, says, effects, as_names(needs), as_names(languages), role
    return named(name, lambda name, run: Command(name, run, *declared))


def _effects(places: Places, workspace: Effect, files: Effect) -> Effect:
    known = {False: Effect.NONE, "workspace": workspace, "files": files, True: workspace | files}
    if places not in known:
        raise ValueError(f'reads= and writes= take "workspace", "files" or True, not {places!r}')
    return known[places]
