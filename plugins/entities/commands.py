"""The `entities` and `connection` commands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Effect,
    Joined,
    Name,
    Ref,
    Result,
    Say,
    Selection,
    Table,
    Top,
    UsageError,
    View,
    Workspace,
    choices,
    command,
    progress,
)
from textmine.toolkit.graphml import write_graphml
from textmine.toolkit.strings import shortened
from textmine.toolkit.terms import NAMES, VALUES

from .connecting import ADJACENT, LONGEST_PATH, SAME_DOCUMENT, between, remoteness
from .network import CO_OCCURS, Entity, Link, Search, bearers, searches, tell_crossing

_SAYS = Path(__file__).parent
_QUOTED = 200
# So many of those who bear each name are tried, for two who are named together.
_TRIED = 3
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
            rows = [(_label(e), e.type, e.mentions, e.documents, _also(e)) for e in self.entities]
            headers = ["entity", "type", "mentions", "documents", "also"]
            yield Table(rows, headers) if rows else Say("no such entities were found")
        else:
            yield from self._one(*self.entities)
        if self.file:
            yield Say(f"wrote the network to {self.file}", "quiet")

    def _one(self, entity: Entity, *others: Entity) -> Iterator[View]:
        yield Say(Joined([_label(entity), f" ({entity.type})"]), "title")
        also = f"; also {_also(entity)}" if entity.aliases else ""
        yield Say(f"mentions: {entity.mentions:,}; documents: {entity.documents:,}{also}", "quiet")
        # A position that says where it is held tells the workplace too.
        told = {(link.head, link.at) for link in self.links}
        typed = [k for k in self.links if k.type != CO_OCCURS and (k.head, k.tail) not in told]
        quoted = Say(_quoted(self.document or "", self.sentence or "", _QUOTED))
        yield from _told(typed) if typed else [quoted]
        shared = [link for link in self.links if link.type == CO_OCCURS]
        if shared:
            weights = ((k.tail if k.head == entity.name else k.head, k.weight) for k in shared)
            named = (Ref(f"{name} ({weight})", name=name) for name, weight in weights)
            yield Say(Joined(["mentioned with: ", Joined(named, ", ")]))
        if others:
            yield Say("others of that name: " + ", ".join(map(_label, others)), "quiet")


@dataclass(frozen=True)
class Connection(Result):
    """The links along a shortest chain from one entity to the other. There may be none."""

    entities: list[Entity]
    links: list[Link]
    title: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield Say(self.title, "title")
        yield from _told(self.links)


def _label(entity: Entity) -> Ref:
    text = f"{entity.name} (first in {entity.home})" if entity.home else entity.name
    return Ref(text, name=entity.name)


def _quoted(id: str, sentence: str, most: int) -> Ref:
    return Ref(f"{id}: {shortened(sentence, most)}", id=id, quote=sentence)


def _also(entity: Entity) -> str:
    return ", ".join(entity.aliases[:4])


def _told(links: Sequence[Link]) -> Iterator[View]:
    for link in links:
        said = f"kinship ({link.role})" if link.role else link.type.replace("_", " ")
        where, times = f", {link.at}" * bool(link.at), f" ×{link.weight}" * (link.weight > 1)
        ends = (Ref(end, name=end) for end in (link.head, link.tail))
        yield Say(Joined([Joined(ends, f" — {said} — "), where, times]))
        most = _QUOTED * (3 if link.type in (ADJACENT, SAME_DOCUMENT) else 1)
        yield Say(Joined(["  ", _quoted(link.document, link.sentence, most)]), "quiet")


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
    among = searches(workspace, selection)
    kind = type and _type(type, among)
    file = _export(among, out) if out else None
    if name is None:
        of = {search.language.code: search for search in among}
        found = among[0].counts.commonest(top, *filter(None, [kind])) if among else []
        return Entities([of[each.lang].entity(each.node) for each in found], file=file)
    named = bearers(among, selection, name, kind)
    search, node = named[0]
    sentence, document = search.first_sentence(node)
    # The first bearer in each other language is the same one, where their mentions are.
    firsts = {s: n for s, n in reversed(named) if s is search or search.shares(node, s, n)}
    links = [
        _renamed(link, s.network.names[n], search.network.names[node])
        for s, n in sorted(firsts.items(), key=lambda item: item[0] is not search)
        for link in s.links(s.touching(n, top))
    ]
    named = [(s, n) for s, n in named if s is search or firsts.get(s) != n]
    tell_crossing(among, name)
    return Entities([s.entity(n) for s, n in named[:top]], links, sentence, file, document)


@command(section="Documents", says=_SAYS, reads="workspace")
def connection(workspace: Workspace, selection: Selection, a: Name, b: Name) -> Connection:
    """Show how two entities are connected, with the sentence behind each step."""
    among = searches(workspace, selection)
    firsts, seconds = (bearers(among, selection, name) for name in (a, b))
    tell_crossing(among, a, b)
    pairs = [(x, y) for x in firsts[:_TRIED] for y in seconds[:_TRIED] if x[0] is y[0]]
    (search, source), (other, target) = pairs[0] if pairs else (firsts[0], seconds[0])
    if (search, source) == (other, target):
        same = search.entity(source)
        return Connection([same, same], [], f"{a} and {b} are both {same.name}")
    links: list[Link] = []
    if pairs:
        tried = {
            x[0]: [(v[1], w[1]) for v, w in pairs if v[0] is x[0] and v != w] for x, _ in pairs
        }
        ways = {each: between(each, ends) for each, ends in tried.items() if ends}
        # The language whose documents connect them most directly.
        search = other = min(ways, key=lambda each: remoteness(ways[each][1]))
        (source, target), links = ways[search]
    ends = [search.entity(source), other.entity(target)]
    unlinked = f" are not connected within {LONGEST_PATH} steps" * (not links)
    return Connection(ends, links, f"{ends[0].name} and {ends[1].name}{unlinked}")


def _renamed(link: Link, old: str, new: str) -> Link:
    head, tail = (new if end == old else end for end in (link.head, link.tail))
    return replace(link, head=head, tail=tail)


def _type(given: str, among: Sequence[Search]) -> str:
    valid = {*NAMES, *VALUES, "POSITION", *(kind for s in among for kind in s.network.types)}
    if given.upper() not in valid:
        raise UsageError(
            f'there is no type "{given}"', f"the types are {choices(given.upper(), valid, 20)}"
        )
    return given.upper()


def _export(among: Sequence[Search], out: Path) -> str:
    """The names, and whatever else has a link."""
    if out.suffix.lower() != ".graphml":
        raise UsageError(f"{out} is not a GraphML file", "give a name that ends with .graphml")
    nodes: list[dict[str, str | int]] = []
    edges = []
    for search in among:
        pairs = search.network.edges[:, :2]
        kept = np.union1d(search.network.of_type(), pairs)
        ends = (np.searchsorted(kept, pairs) + len(nodes)).tolist()
        with progress("counting names", len(kept)) as advance:
            for entity in map(search.entity, kept.tolist()):
                aliases = "; ".join(entity.aliases)
                nodes.append(vars(entity) | {"label": _label(entity), "aliases": aliases})
                advance(1)
        for (head, tail), link in zip(ends, search.links(range(len(ends)))):
            edges.append((head, tail, {key: getattr(link, key) for key in _EDGE_KEYS}))
    write_graphml(out, nodes, edges, node_keys=_NODE_KEYS, edge_keys=_EDGE_KEYS)
    return str(out)
