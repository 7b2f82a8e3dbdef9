"""The commands that rename a theme, split it or make it a label, and the one that undoes them."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Lang,
    Limits,
    Result,
    Say,
    Table,
    UsageError,
    View,
    Workspace,
    choices,
    command,
)
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import several

from .building import TOPIC, decide, themes_of
from .finding import Finder, Theme, Themes

ThemeName = Annotated[str, "The theme's name, or words that only its name has."]
_LONGEST_NAME = 200
_SAYS = Path(__file__).parent


@dataclass(frozen=True)
class Changed(Result):
    """What was `done`, and the number of documents in each of the `themes` that came of it."""

    done: str
    themes: dict[str, int]

    def view(self) -> Iterator[View]:
        yield Say(self.done)
        yield Table(list(self.themes.items()), ["theme", "documents"])


@command("theme rename", section="Documents", says=_SAYS, writes="workspace", slow=True)
def theme_rename(
    workspace: Workspace,
    theme: ThemeName,
    name: Annotated[str, "Its new name. That of another theme joins the two."],
    *,
    lang: Lang = None,
) -> Changed:
    """Give a theme a name of your own, which it keeps through later builds."""
    old, holders = _named(workspace, theme, lang)
    name = _checked(name)
    others = (other for found in holders.values() for other in found.names if other != old)
    twin = next((other for other in others if fold(other) == fold(name)), None)
    renamed = {
        code: [
            replace(each, name=name, decided=True, typed=True) if each.name in (old, twin) else each
            for each in found.themes
        ]
        for code, found in holders.items()
    }
    decide(workspace, renamed)
    done = f"{old} has joined {name}" if twin else f"{old} is now {name}"
    return Changed(done, _sizes(workspace, [name]))


@command("theme split", section="Documents", says=_SAYS, writes="workspace", slow=True)
def theme_split(
    workspace: Workspace,
    theme: ThemeName,
    *,
    count: Annotated[int, "Into how many themes.", Limits(2, 50)] = 2,
    lang: Lang = None,
) -> Changed:
    """Split a theme into narrower ones, which last through later builds."""
    old, holders = _named(workspace, theme, lang)
    built, changed, names = workspace.built, {}, list[str]()
    for code, found in holders.items():
        whole = [each for each in found.themes if each.name == old]
        changed[code] = [each for each in found.themes if each.name != old]
        rows = np.sort(np.concatenate([each.examples for each in whole]))
        parts = Finder(built.corpus(code), rows, built.manifest.seed, count).parts(changed[code])
        if len(parts) < count:
            raise UsageError(
                f"{old} has too few unlike documents for {count} themes",
                "give a smaller --count, or leave it whole",
            )
        names += parts
        changed[code] += [
            Theme(name, shared, (*each.path, number), decided=True)
            for each in whole
            for number, (name, held) in enumerate(parts.items())
            if len(shared := np.intersect1d(each.examples, held))
        ]
    decide(workspace, changed)
    return Changed(f"{old} is split", _sizes(workspace, names))


@command("theme label", section="Documents", says=_SAYS, writes="workspace", slow=True)
def theme_label(
    workspace: Workspace,
    theme: ThemeName,
    name: Annotated[str | None, "The class. Without it, the theme's name."] = None,
    *,
    lang: Lang = None,
) -> Changed:
    """Give all the documents of a theme a label, for the classifier to learn from."""
    old, holders = _named(workspace, theme, lang)
    label = old if name is None else _checked(name)
    entries = [
        workspace.built.entries(code)[row]
        for code, found in holders.items()
        for row in np.flatnonzero(found.codes == found.names.index(old)).tolist()
    ]
    had = sum(entry.label not in (None, label) for entry in entries)
    workspace.change(labels={entry.id: label for entry in entries})
    done = f"{several(len(entries), 'document')} labelled {label}"
    return Changed(done + f", of which {had:,} had another label" * bool(had), {old: len(entries)})


@command("theme reset", section="Documents", says=_SAYS, writes="workspace", slow=True)
def theme_reset(workspace: Workspace, *, lang: Lang = None) -> Changed:
    """Forget the themes that were renamed, split or kept, and find them anew. Labels stay."""
    workspace.built.require(lang)
    decisions = workspace.built.decisions(TOPIC) or {}
    others = {code: kept for code, kept in decisions.items() if lang not in (None, code)}
    workspace.change(decisions={TOPIC: others or None})
    names = [name for found in _all(workspace, lang).values() for name in found.names]
    return Changed("the themes are found anew", _sizes(workspace, names))


def _all(workspace: Workspace, lang: str | None = None) -> dict[str, Themes]:
    built = workspace.built
    built.require(lang)
    codes = [lang] if lang else built.languages
    return {code: found for code in codes if (found := themes_of(built, code))}


def _named(workspace: Workspace, asked: str, lang: str | None) -> tuple[str, dict[str, Themes]]:
    """A theme's whole name, and the themes of each language that has it."""
    every = _all(workspace, lang)
    names = list(dict.fromkeys(name for found in every.values() for name in found.names))
    key = " ".join(fold(asked).split())
    fitting = [name for name in names if fold(name) == key]
    fitting = fitting or [name for name in names if f" {key} " in f" {fold(name)} "]
    if len(fitting) > 1:
        raise UsageError(
            f'"{asked[:80]}" fits {len(fitting)} themes', f"name {' or '.join(fitting)}"
        )
    if not fitting:
        hint = f"the themes are {choices(asked[:80], names, 5)}" if names else "there are none"
        raise UsageError(f'there is no theme "{asked[:80]}"', f"{hint}; see `textmine clusters`")
    return fitting[0], {code: found for code, found in every.items() if fitting[0] in found.names}


def _checked(name: str) -> str:
    name = " ".join(name.split())
    if not 0 < len(name) <= _LONGEST_NAME:
        raise UsageError(
            f"the name has {len(name):,} characters", f"give one of 1 to {_LONGEST_NAME}"
        )
    return name


def _sizes(workspace: Workspace, names: list[str]) -> dict[str, int]:
    sizes = dict.fromkeys(names, 0)
    for found in _all(workspace).values():
        for name, size in zip(found.names, np.bincount(found.codes + 1)[1:].tolist()):
            if name in sizes:
                sizes[name] += size
    return sizes
