"""The `names` commands, with which users merge, split, retype and drop names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Annotated

from textmine.api import (
    VIEW_ONLY,
    Lang,
    Name,
    Result,
    Say,
    Table,
    TextmineError,
    UsageError,
    View,
    Workers,
    Workspace,
    choices,
    command,
)
from textmine.toolkit.aliases import name_key
from textmine.toolkit.terms import NAMES, NOT_NAMES

from .corrections import TOPIC, Correction, corrections_in
from .network import Entity, Search, bearers, searches

_SAYS = Path(__file__).parent


@dataclass(frozen=True)
class Corrections(Result):
    """All the corrections, numbered from 1, and the `entities` that the last change left."""

    corrections: list[Correction]
    entities: list[Entity] = field(default_factory=list)
    done: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        if self.done:
            yield Say(self.done)
            for each in self.entities:
                counts = f"mentions: {each.mentions:,}; documents: {each.documents:,}"
                yield Say(f"{each.name} ({each.type}): {counts}", "quiet")
        elif self.corrections:
            rows = [(n, each.lang, str(each)) for n, each in enumerate(self.corrections, 1)]
            yield Table(rows, ["number", "language", "correction"])
        else:
            yield Say("no name has been corrected")


@command("names merge", section="Documents", says=_SAYS, writes="workspace", slow=True)
def merge_names(
    workspace: Workspace, name: Name, into: Name, *, lang: Lang = None, workers: Workers = None
) -> Corrections:
    """Make two entities one, which goes by the second's name.

    Given one name twice, it joins all who go by it.
    """
    firsts = _named(workspace, name, lang)
    seconds = {s.language.code: nodes for s, nodes in _named(workspace, into, lang).items()}
    made = []
    for search, nodes in firsts.items():
        if others := seconds.get(search.language.code):
            network = search.network
            if len({*nodes, *others}) == 1:
                raise TextmineError(
                    f'"{name}" and "{into}" are both {network.names[nodes[0]]} already',
                    "`names split` parts them",
                )
            names = network.names[nodes[0]], network.names[others[0]]
            made.append(Correction("merge", search.language.code, *names, network.type(others[0])))
    if not made:
        raise UsageError(
            f'"{name}" and "{into}" are in documents of different languages',
            "each language has its own entities; merge two of one language",
        )
    return _add(workspace, made, workers)


@command("names split", section="Documents", says=_SAYS, writes="workspace", slow=True)
def split_name(
    workspace: Workspace,
    alias: Name,
    name: Annotated[Name | None, "The entity that has it. Needed only if several have."] = None,
    *,
    lang: Lang = None,
    workers: Workers = None,
) -> Corrections:
    """Make the mentions that have one of an entity's other names an entity of their own."""
    made = []
    for search, nodes in _named(workspace, name or alias, lang, holding=name is None).items():
        network = search.network
        spelt = [(node, search.alias(node, alias)) for node in nodes]
        node, spelling = next(((n, text) for n, text in spelt if text), (nodes[0], None))
        if not spelling and name and (swapped := _swapped(workspace, alias, name, lang)):
            return split_name.run(workspace, *swapped, lang=lang, workers=workers)
        if spelling:
            code = search.language.code
            made.append(
                Correction("split", code, spelling, network.names[node], network.type(node))
            )
    if not made:
        others = ", ".join(network.aliases(node)[:10])
        raise TextmineError(
            f'"{alias[:100]}" is not among the other names of {network.names[node]}',
            f"they are {others}" if others else "it has none, so there is nothing to split",
        )
    return _add(workspace, made, workers)


def _swapped(workspace: Workspace, a: str, b: str, lang: str | None) -> tuple[str, str] | None:
    """ "A is not B" may name the entity first."""
    found = _named(workspace, a, lang, holding=True).items()
    return (b, a) if any(search.alias(n, b) for search, nodes in found for n in nodes) else None


@command("names retype", section="Documents", says=_SAYS, writes="workspace", slow=True)
def retype_name(
    workspace: Workspace,
    name: Name,
    type: Annotated[str, "PERSON, ORG, PLACE, or a type of your own such as PRODUCT."],
    *,
    lang: Lang = None,
    workers: Workers = None,
) -> Corrections:
    """Give an entity another type."""
    kind = type.upper()
    if kind in NOT_NAMES or not re.fullmatch(r"[A-Z][A-Z_]{1,29}", kind):
        raise UsageError(
            f'"{type[:100]}" is no type of name',
            f"give one of {choices(kind, NAMES)}, or a word of your own in Latin letters",
        )
    found = _named(workspace, name, lang)
    made = [
        Correction("retype", search.language.code, search.network.names[nodes[0]], None, kind)
        for search, nodes in found.items()
        if any(search.network.type(node) != kind for node in nodes)
    ]
    if not made:
        raise TextmineError(f'"{name}" is of the type {kind} already', "nothing was changed")
    return _add(workspace, made, workers)


@command("names drop", section="Documents", says=_SAYS, writes="workspace", slow=True)
def drop_name(
    workspace: Workspace, name: Name, *, lang: Lang = None, workers: Workers = None
) -> Corrections:
    """Say that what was taken for a name is none."""
    made = [
        Correction("drop", search.language.code, search.network.names[nodes[0]])
        for search, nodes in _named(workspace, name, lang).items()
    ]
    return _add(workspace, made, workers)


@command("names corrections", section="Documents", says=_SAYS, reads="workspace")
def list_corrections(workspace: Workspace) -> Corrections:
    """List the corrections of names, in the order in which they apply."""
    workspace.built.require()
    return Corrections(corrections_in(workspace.built.decisions(TOPIC)))


@command("names undo", section="Documents", says=_SAYS, writes="workspace", slow=True)
def undo_correction(
    workspace: Workspace,
    number: Annotated[int | None, "As `names corrections` lists it. Without it, the last."] = None,
    *,
    workers: Workers = None,
) -> Corrections:
    """Take back a correction of a name."""
    workspace.built.require()
    kept = corrections_in(workspace.built.decisions(TOPIC))
    if not kept and number is None:
        return Corrections([], done="no name has been corrected, so there is nothing to undo")
    if number is not None and not 0 < number <= len(kept):
        raise UsageError(f"there is no correction {number}", "`names corrections` lists them")
    undone = kept.pop((number or len(kept)) - 1)
    _store(workspace, kept, workers)
    return Corrections(kept, done=f"taken back: {undone}")


def _named(
    workspace: Workspace, name: str, lang: str | None, holding: bool = False
) -> dict[Search, list[int]]:
    """In each language, the entities of the one name that is meant. A doubtful name is refused.

    Those that go by it come first, or with `holding` those that have it as an alias.
    """
    selection = workspace.select(lang=lang)
    every = bearers(searches(workspace, selection), selection, name)
    every = [(s, node) for s, node in every if s.network.type(node) not in NOT_NAMES]
    if not every:
        raise UsageError(f'"{name}" is a value or a position', "only names can be corrected")
    own = [(s, n) for s, n in every if name_key(s.network.names[n]) == name_key(name)]
    aliased = [(s, n) for s, n in every if s.alias(n, name)]
    found: dict[Search, list[int]] = {}
    for search, node in ((aliased or own) if holding else own) or every:
        found.setdefault(search, []).append(node)
    for search, nodes in found.items():
        if len(names := [*dict.fromkeys(search.network.names[node] for node in nodes)]) > 1:
            raise UsageError(
                f'"{name}" may be {" or ".join(names[:5])}', "give the whole name that you mean"
            )
    return found


def _add(workspace: Workspace, made: Sequence[Correction], workers: int | None) -> Corrections:
    every = [*corrections_in(workspace.built.decisions(TOPIC)), *made]
    _store(workspace, every, workers)
    last = made[-1]
    names = [last.other] if last.action == "merge" else [last.name, last.other]
    entities = [
        search.entity(node)
        for search in searches(workspace, workspace.select(lang=last.lang))
        for name in filter(None, names)
        for node in search.network.named(name)
    ]
    return Corrections(every, entities, f"correction {len(every)}: {last}")


def _store(workspace: Workspace, every: Sequence[Correction], workers: int | None) -> None:
    workspace.change(decisions={TOPIC: [*map(asdict, every)] or None}, workers=workers)
