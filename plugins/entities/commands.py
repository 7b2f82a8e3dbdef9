"""The `entities` and `connection` commands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Effect,
    Name,
    Result,
    Say,
    Selection,
    Table,
    TextmineError,
    Top,
    UsageError,
    View,
    Workspace,
    choices,
    command,
    progress,
)
from textmine.artifacts.entity_counts import EntityCounts
from textmine.toolkit.graphml import write_graphml
from textmine.toolkit.strings import shortened
from textmine.toolkit.terms import NAMES, VALUES

from .network import CO_OCCURS, LONGEST_PATH, Entity, Link, Search

_SAYS = Path(__file__).parent
_QUOTED = 200
_TITLES = ("the", "mr", "mrs", "ms", "dr", "господин", "госпожа")
_NODE_KEYS = dict.fromkeys(("label", "name", "type", "lang", "aliases"), str) | {
    "mentions": int,
    "documents": int,
}
_EDGE_KEYS = dict.fromkeys(("type", "at", "role", "sentence", "document"), str) | {"weight": int}


@dataclass(frozen=True)
class Entities(Result):
    """Asked for a name, `entities` has those who bear it, and `links` are the first one's.

    Its first `sentence` is in `document`.
    """

    entities: list[Entity]
    links: list[Link] = field(default_factory=list)
    sentence: str | None = None
    file: str | None = None
    document: str | None = None

    def view(self) -> Iterator[View]:
        if self.sentence is None:
            rows = [(e.name, e.type, e.mentions, e.documents, _also(e)) for e in self.entities]
            headers = ["entity", "type", "mentions", "documents", "also"]
            yield Table(rows, headers) if rows else Say("no such entities were found")
        else:
            yield from self._one(*self.entities)
        if self.file:
            yield Say(f"wrote the network to {self.file}", "quiet")

    def _one(self, entity: Entity, *others: Entity) -> Iterator[View]:
        yield Say(f"{entity.name} ({entity.type})", "title")
        also = f"; also {_also(entity)}" if entity.aliases else ""
        yield Say(f"mentions: {entity.mentions:,}; documents: {entity.documents:,}{also}", "quiet")
        # A position that says where it is held tells the workplace too.
        told = {(link.head, link.at) for link in self.links}
        typed = [k for k in self.links if k.type != CO_OCCURS and (k.head, k.tail) not in told]
        quoted = Say(f"{self.document}: {shortened(self.sentence or '', _QUOTED)}")
        yield from _told(typed) if typed else [quoted]
        shared = [link for link in self.links if link.type == CO_OCCURS]
        if shared:
            named = (f"{k.tail if k.head == entity.name else k.head} ({k.weight})" for k in shared)
            yield Say("mentioned with: " + ", ".join(named))
        if others:
            yield Say("others of that name: " + ", ".join(other.name for other in others), "quiet")


@dataclass(frozen=True)
class Connection(Result):
    """The links along a shortest chain from one entity to the other. There may be none."""

    entities: list[Entity]
    links: list[Link]
    title: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield Say(self.title, "title")
        yield from _told(self.links)


def _also(entity: Entity) -> str:
    return ", ".join(entity.aliases[:4])


def _told(links: Sequence[Link]) -> Iterator[View]:
    for link in links:
        said = f"kinship ({link.role})" if link.role else link.type.replace("_", " ")
        where, times = f", {link.at}" * bool(link.at), f" ×{link.weight}" * (link.weight > 1)
        yield Say(f"{link.head} — {said} — {link.tail}{where}{times}")
        yield Say(f"  {link.document}: {shortened(link.sentence, _QUOTED)}", "quiet")


@command("entities", section="Documents", says=_SAYS, reads="workspace")
def show_entities(
    workspace: Workspace,
    selection: Selection,
    name: Name | None = None,
    *,
    type: Annotated[str | None, "One type, such as PERSON or DATE. Without it, names."] = None,
    out: Annotated[
        Path | None, "A GraphML file to write the whole network to.", Effect.WRITES_FILES
    ] = None,
    top: Top = 10,
) -> Entities:
    """List the most mentioned entities, or show one with its links and their sentences."""
    counts, searches = _searches(workspace, selection)
    kind = type and _type(type, searches)
    file = _export(searches, out) if out else None
    if name is None:
        of = {search.language.code: search for search in searches}
        found = counts.commonest(top, *filter(None, [kind]))
        return Entities([of[each.lang].entity(each.node) for each in found], file=file)
    bearers = _bearers(searches, selection, name, kind)
    search, node = bearers[0]
    sentence, document = search.first_sentence(node)
    links = [*search.links(search.touching(node, top))]
    return Entities([s.entity(n) for s, n in bearers[:top]], links, sentence, file, document)


@command(section="Documents", says=_SAYS, reads="workspace")
def connection(workspace: Workspace, selection: Selection, a: Name, b: Name) -> Connection:
    """Show how two entities are connected, with the sentence behind each step."""
    _, searches = _searches(workspace, selection)
    firsts, seconds = (_bearers(searches, selection, name) for name in (a, b))
    pairs = ((first, second) for first in firsts for second in seconds if first[0] is second[0])
    (search, source), (other, target) = next(pairs, (firsts[0], seconds[0]))
    ends = [search.entity(source), other.entity(target)]
    if (search, source) == (other, target):
        return Connection(ends, [], f"{a} and {b} are both {ends[0].name}")
    links = [*search.links(search.path(source, target))] if search is other else []
    unlinked = f" are not connected within {LONGEST_PATH} steps" * (not links)
    return Connection(ends, links, f"{ends[0].name} and {ends[1].name}{unlinked}")


def _searches(workspace: Workspace, selection: Selection) -> tuple[EntityCounts, list[Search]]:
    built = workspace.built
    counts = EntityCounts(built, selection)
    return counts, [Search(counts, workspace.language(code), built) for code in counts.networks]


def _type(given: str, searches: Sequence[Search]) -> str:
    valid = {*NAMES, *VALUES, "POSITION", *(kind for s in searches for kind in s.network.types)}
    if given.upper() not in valid:
        raise UsageError(
            f'there is no type "{given}"', f"the types are {choices(given.upper(), valid, 20)}"
        )
    return given.upper()


def _bearers(
    searches: Sequence[Search], selection: Selection, name: str, kind: str | None = None
) -> list[tuple[Search, int]]:
    """The entities that a name may stand for, the most often recognised first."""
    for spelling in dict.fromkeys([name, name.partition(" ")[2] or name]):  # "Mr Smith"
        for inflected in (False, True):
            found = [(s, node) for s in searches for node in s.find(spelling, inflected)]
            found = [(s, node) for s, node in found if kind in (None, s.network.type(node))]
            if held := [(s, node) for s, node in found if s.entity(node).mentions]:
                return sorted(held, key=lambda pair: -pair[0].network.mentions[pair[1]])
            if found:
                raise TextmineError(
                    f'no document with {selection.title} mentions "{name[:100]}"',
                    "other documents do; widen --where",
                )
        if name.partition(" ")[0].lower().rstrip(".") not in _TITLES:
            break
    near = dict.fromkeys(other for s in searches for other in s.resembling(name[:100]))
    hint = f"did you mean {', '.join(near)}?" if near else "`entities` lists those that were found"
    raise TextmineError(f'no entity is called "{name[:100]}"', hint)


def _export(searches: Sequence[Search], out: Path) -> str:
    """The names, and whatever else has a link."""
    if out.suffix.lower() != ".graphml":
        raise UsageError(f"{out} is not a GraphML file", "give a name that ends with .graphml")
    nodes: list[dict[str, str | int]] = []
    edges = []
    for search in searches:
        pairs = search.network.edges[:, :2]
        kept = np.union1d(search.network.of_type(), pairs)
        ends = (np.searchsorted(kept, pairs) + len(nodes)).tolist()
        with progress("counting names", len(kept)) as advance:
            for entity in map(search.entity, kept.tolist()):
                aliases = "; ".join(entity.aliases)
                nodes.append(vars(entity) | {"label": entity.name, "aliases": aliases})
                advance(1)
        for (head, tail), link in zip(ends, search.links(range(len(ends)))):
            edges.append((head, tail, {key: getattr(link, key) for key in _EDGE_KEYS}))
    write_graphml(out, nodes, edges, node_keys=_NODE_KEYS, edge_keys=_EDGE_KEYS)
    return str(out)
