"""Searching a network: entities by any of their names, and their links."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.api import Language, Selection, Snapshot, TextmineError, Workspace, notice
from textmine.artifacts import Network
from textmine.artifacts.entity_counts import EntityCounts
from textmine.artifacts.space import LONGEST_TERM
from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Ints
from textmine.toolkit.terms import NOT_NAMES

from .gazetteer import stems
from .persons import title_of

CO_OCCURS = "co_occurs"


@dataclass(frozen=True)
class Entity:
    """One who has namesakes has a `home`: the id of the first document with them."""

    name: str
    type: str
    lang: str
    mentions: int
    documents: int
    aliases: list[str]
    home: str | None = None


@dataclass(frozen=True)
class Link:
    """`at` is where a position is held, and `role` what the head is to a relative."""

    type: str
    head: str
    tail: str
    at: str | None
    role: str | None
    weight: int
    sentence: str
    document: str


def lookup_keys(name: str, language: Language, surname: bool = False) -> list[str]:
    """What a name is looked up by, the surest first: itself, and its words without endings."""
    key = name_key(language.script(name))
    wholes = [key, key.rpartition(" ")[2]] if surname else [key]
    return wholes + ["~" + " ".join(stems(language.code, whole)) for whole in wholes]


@dataclass(frozen=True, eq=False)
class Search:
    """One language's network in a selection, with the documents that its sentences are in."""

    counts: EntityCounts
    language: Language
    built: Snapshot

    @property
    def network(self) -> Network:
        return self.counts.networks[self.language.code]

    def find(self, name: str, inflected: bool) -> list[int]:
        """The nodes of this name, or else of its spellings in this language."""

        def nodes(spelling: str) -> list[int]:
            return self.network.find(lookup_keys(spelling, self.language)[inflected])

        if found := nodes(name):
            return found
        spellings = self.translations(name, self.language.code)
        return list(dict.fromkeys(node for each in spellings for node in nodes(each)))

    def translations(self, name: str, *langs: str) -> list[str]:
        """How the documents of these languages, or of any, spell another language's name."""
        if not (0 < len(name) <= LONGEST_TERM and any(map(str.isalpha, name))) or "*" in name:
            return []
        found = self.counts.found(name)
        return [text for code in langs or found for text in found[code][0].translations]

    def shares(self, node: int, other: "Search", theirs: int) -> bool:
        """Whether a node's mentions take in those of a node of another language."""
        code = other.language.code
        ours = self.counts.found(self.network.names[node])[code][0].starts
        return bool(np.isin(other.counts.positions(code, theirs), ours).any())

    def resembling(self, name: str) -> list[str]:
        """The entities with a name or surname that is a slip or two from this one."""
        from rapidfuzz import fuzz, process

        index, wanted = self.network.keys, lookup_keys(name, self.language)[0]
        keys = [key.partition("\t")[0] for key in index.keys]
        hits = process.extract(wanted, keys, scorer=fuzz.ratio, score_cutoff=80, limit=4)
        return [self.network.names[index.rows[place]] for _, _, place in hits]

    def entity(self, node: int) -> Entity:
        net, lang = self.network, self.language.code
        counts = self.counts.count(lang, node)[2:]
        apart = net.mentions[node] and net.has_namesakes(node)
        home = self.built.entries(lang)[net.first[node, 0]].id if apart else None
        name, kind = net.names[node], net.type(node)
        foreign = [] if kind in NOT_NAMES or apart else self.translations(name)
        return Entity(name, kind, lang, *counts, [*foreign, *net.aliases(node)], home)

    def alias(self, node: int, name: str) -> str | None:
        """The one of a node's other spellings that is this name, in any inflection."""
        for inflected in (False, True):
            wanted = lookup_keys(name, self.language)[inflected]
            for each in (self.network.names[node], *self.network.aliases(node)):
                if lookup_keys(each, self.language)[inflected] == wanted:
                    return None if each == self.network.names[node] else each
        return None

    def first_sentence(self, node: int) -> tuple[str, str]:
        """A sentence that mentions the node, and its document's id."""
        if self.network.mentions[node]:
            return self.quoted(self.network.first[[node]])[0]
        found = self.counts.found(self.network.names[node]).items()
        lang, (every, own) = next(item for item in found if len(item[1][1]))
        index = self.built.index(lang)
        sentence = index.sentences_at(every.starts[own[:1]])
        span = index.offsets(index.sentence_bounds[sentence], index.sentence_bounds[sentence + 1])
        return self.quoted(np.column_stack([every.documents[own[:1]], *span]), lang)[0]

    def touching(self, node: int, top: int) -> list[int]:
        """The node's heaviest edges: so many typed ones, and then so many of the others."""
        edges = self.network.edges
        rows = np.flatnonzero((edges[:, 0] == node) | (edges[:, 1] == node))
        typed = self.network.is_typed[rows]
        return [*rows[typed][:top].tolist(), *rows[~typed][:top].tolist()]

    def links(self, rows: Sequence[int]) -> Iterator[Link]:
        net, rows = self.network, list(rows)
        found = zip(net.edges[rows].tolist(), net.weights[rows].tolist())
        for (edge, weight), source in zip(found, self.quoted(net.sources[rows])):
            (kind, role), (head, tail, _, at) = net.labels[edge[2]], edge
            where = net.names[at] if at >= 0 else None
            yield Link(kind, net.names[head], net.names[tail], where, role, weight, *source)

    def quoted(self, sources: Ints, lang: str | None = None) -> list[tuple[str, str]]:
        """For each (document, start, end), the sentence and the document's id."""
        lang, rows = lang or self.language.code, np.unique(sources[:, 0]).tolist()
        texts = dict(zip(rows, self.built.corpus(lang, rows).texts()))
        entries = self.built.entries(lang)
        return [
            (" ".join(texts[row][start:end].split()), entries[row].id)
            for row, start, end in sources.tolist()
        ]


def searches(workspace: Workspace, selection: Selection) -> list[Search]:
    built = workspace.built
    counts = EntityCounts(built, selection)
    return [Search(counts, workspace.language(code), built) for code in counts.networks]


def tell_crossing(among: Sequence[Search], *names: str) -> None:
    """Say which other language's spellings these names were found by."""
    for name in names:
        for search in among:
            if search.translations(name, search.language.code):
                notice(search.counts.found(name)[search.language.code][0].note)


def bearers(
    among: Sequence[Search], selection: Selection, name: str, kind: str | None = None
) -> list[tuple[Search, int]]:
    """The entities that a name may stand for, the most often recognised first."""
    for spelling in dict.fromkeys([name, name.partition(" ")[2] or name]):  # "Mr Smith"
        for inflected in (False, True):
            found = [(s, node) for s in among for node in s.find(spelling, inflected)]
            found = [(s, node) for s, node in found if kind in (None, s.network.type(node))]
            if held := [(s, node) for s, node in found if s.entity(node).mentions]:
                return sorted(held, key=lambda pair: -pair[0].network.mentions[pair[1]])
            if found:
                raise TextmineError(
                    f'no document with {selection.title} mentions "{name[:100]}"',
                    "other documents do; widen --where",
                )
        word = name.partition(" ")[0].lower()
        if word != "the" and not any(title_of(s.language.code, word) for s in among):
            break
    near = dict.fromkeys(other for s in among for other in s.resembling(name[:100]))
    hint = f"did you mean {', '.join(near)}?" if near else "`entities` lists those that were found"
    raise TextmineError(f'no entity is called "{name[:100]}"', hint)
