"""Searching a network: entities by any of their names, their links, and paths between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.api import Language, Snapshot
from textmine.artifacts import Network
from textmine.artifacts.entity_counts import EntityCounts
from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Ints

from .gazetteer import stems

CO_OCCURS = "co_occurs"
LONGEST_PATH = 4


@dataclass(frozen=True)
class Entity:
    name: str
    type: str
    lang: str
    mentions: int
    documents: int
    aliases: list[str]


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
    return [*wholes, *("~" + " ".join(stems(language.code, whole)) for whole in wholes)]


@dataclass(frozen=True)
class Search:
    """One language's network in a selection, with the documents that its sentences are in."""

    counts: EntityCounts
    language: Language
    built: Snapshot

    @property
    def network(self) -> Network:
        return self.counts.networks[self.language.code]

    def find(self, name: str, inflected: bool) -> list[int]:
        return self.network.find(lookup_keys(name, self.language)[inflected])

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
        return Entity(net.names[node], net.type(node), lang, *counts, net.aliases(node))

    def first_sentence(self, node: int) -> tuple[str, str]:
        """A sentence that mentions the node, and its document's id."""
        if self.network.mentions[node]:
            return self._quoted(self.network.first[[node]])[0]
        found = self.counts.found(self.network.names[node]).items()
        lang, (every, own) = next(item for item in found if len(item[1][1]))
        index = self.built.index(lang)
        sentence = index.sentences_at(every.starts[own[:1]])
        span = index.offsets(index.sentence_bounds[sentence], index.sentence_bounds[sentence + 1])
        return self._quoted(np.column_stack([every.documents[own[:1]], *span]), lang)[0]

    def touching(self, node: int, top: int) -> list[int]:
        """The node's heaviest edges: so many typed ones, and then so many of the others."""
        rows = np.flatnonzero((self.network.edges[:, :2] == node).any(axis=1))
        typed = self.network.is_typed[rows]
        return [*rows[typed][:top].tolist(), *rows[~typed][:top].tolist()]

    def path(self, source: int, target: int) -> list[int]:
        """The edges along a shortest chain of names, by typed and heavy links where it can."""
        named = np.zeros(len(self.network.names), bool)
        named[self.network.of_type()] = named[[source, target]] = True
        ends = self.network.edges[:, :2]
        cost = np.where(self.network.is_typed, 0.3, 1) / np.sqrt(self.network.weights)
        usable = named[ends].all(axis=1)
        total, before = np.full(len(named), np.inf), np.full(len(named), -1)
        total[source] = 0
        for _ in range(LONGEST_PATH):
            reached = np.isfinite(total)[ends]
            rows = np.flatnonzero(usable & (reached[:, 0] != reached[:, 1]))
            old, new = (
                ends[rows, side.astype(int)] for side in (reached[rows, 1], reached[rows, 0])
            )
            costs = total[old] + cost[rows]
            order = np.argsort(costs, kind="stable")
            best = order[np.unique(new[order], return_index=True)[1]]
            total[new[best]], before[new[best]] = costs[best], old[best]
            if before[target] >= 0:
                return list(self._back(before, target))[::-1]
        return []

    def _back(self, before: Ints, node: int) -> Iterator[int]:
        while (previous := before[node]) >= 0:
            joins = np.isin(self.network.edges[:, :2], [node, previous]).all(axis=1)
            yield from np.flatnonzero(joins)[:3][::-1].tolist()
            node = previous

    def links(self, rows: Sequence[int]) -> Iterator[Link]:
        net, rows = self.network, list(rows)
        found = zip(net.edges[rows].tolist(), net.weights[rows].tolist())
        for (edge, weight), source in zip(found, self._quoted(net.sources[rows])):
            (kind, role), (head, tail, _, at) = net.labels[edge[2]], edge
            where = net.names[at] if at >= 0 else None
            yield Link(kind, net.names[head], net.names[tail], where, role, weight, *source)

    def _quoted(self, sources: Ints, lang: str | None = None) -> list[tuple[str, str]]:
        """For each (document, start, end), the sentence and the document's id."""
        lang, rows = lang or self.language.code, np.unique(sources[:, 0]).tolist()
        texts = dict(zip(rows, self.built.corpus(lang, rows).texts()))
        entries = self.built.entries(lang)
        return [
            (" ".join(texts[row][start:end].split()), entries[row].id)
            for row, start, end in sources.tolist()
        ]
