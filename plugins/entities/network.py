"""Reading a built network: entities by any of their names, their links, and paths between them."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.api import Snapshot
from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import in_main_script
from textmine.toolkit.strings import StringMap, Strings
from textmine.toolkit.terms import NOT_NAMES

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


def lookup_keys(name: str, lang: str, surname: bool = False) -> list[str]:
    """What a name is looked up by, the surest first: itself, and its words without endings."""
    key = name_key(in_main_script(name, lang))
    wholes = [key, key.rpartition(" ")[2]] if surname else [key]
    return [*wholes, *("~" + " ".join(stems(lang, whole)) for whole in wholes)]


class Network:
    """Nodes are numbered from the most mentioned down, and edges from the heaviest."""

    def __init__(self, built: Snapshot, lang: str) -> None:
        self.lang, self._built, self._data = lang, built, built.artifact(lang, "network")
        self.names = Strings(self._data, "names")
        self.edges: Ints = self._data["edges"]
        self._spellings = Strings(self._data, "spellings")

    def of_type(self, kind: str | None) -> Ints:
        """The nodes of a type, or of every type that is a name."""
        fits = [k == kind if kind else k not in NOT_NAMES for k in self._data["kinds"]]
        return np.flatnonzero(np.array(fits)[self._data["kind"]])

    @property
    def types(self) -> list[str]:
        return self._data["kinds"]

    def find(self, name: str, inflected: bool) -> list[int]:
        index, key = StringMap(self._data, "keys"), lookup_keys(name, self.lang)[inflected]
        return sorted(int(index.rows[place]) for place in index.starting(f"{key}\t"))

    def resembling(self, name: str) -> list[str]:
        """The entities with a name or surname that is a slip or two from this one."""
        from rapidfuzz import fuzz, process

        index = StringMap(self._data, "keys")
        keys = [key.partition("\t")[0] for key in index.keys]
        wanted = lookup_keys(name, self.lang)[0]
        hits = process.extract(wanted, keys, scorer=fuzz.ratio, score_cutoff=80, limit=4)
        return [self.names[index.rows[place]] for _, _, place in hits]

    def entity(self, node: int) -> Entity:
        data = self._data
        return Entity(
            self.names[node],
            data["kinds"][data["kind"][node]],
            self.lang,
            int(data["mentions"][node]),
            int(data["documents"][node]),
            list(filter(None, self._spellings[node].split("\t"))),
        )

    def first_sentence(self, node: int) -> str:
        return self._quoted(self._data["first"][[node]])[0][0]

    def touching(self, node: int, top: int) -> list[int]:
        """The node's heaviest edges: so many typed ones, and then so many of the others."""
        rows = np.flatnonzero((self.edges[:, :2] == node).any(axis=1))
        typed = self.edges[rows, 2] < len(self._data["labels"]) - 1
        return [*rows[typed][:top].tolist(), *rows[~typed][:top].tolist()]

    def path(self, source: int, target: int) -> list[int]:
        """The edges along a shortest chain of names, by typed and heavy links where it can."""
        named = np.zeros(len(self.names), bool)
        named[self.of_type(None)] = named[[source, target]] = True
        ends = self.edges[:, :2]
        typed = self.edges[:, 2] < len(self._data["labels"]) - 1
        cost = np.where(typed, 0.3, 1) / np.sqrt(self._data["weights"])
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
            joins = np.isin(self.edges[:, :2], [node, previous]).all(axis=1)
            yield from np.flatnonzero(joins)[:3][::-1].tolist()
            node = previous

    def links(self, rows: Sequence[int]) -> list[Link]:
        rows = list(rows)
        return [
            Link(
                self._data["labels"][label][0],
                self.names[head],
                self.names[tail],
                self.names[at] if at >= 0 else None,
                self._data["labels"][label][1],
                weight,
                *source,
            )
            for (head, tail, label, at), weight, source in zip(
                self.edges[rows].tolist(),
                self._data["weights"][rows].tolist(),
                self._quoted(self._data["sources"][rows]),
            )
        ]

    def _quoted(self, sources: Ints) -> list[tuple[str, str]]:
        """For each (document, start, end), the sentence and the document's id."""
        rows = np.unique(sources[:, 0]).tolist()
        texts = dict(zip(rows, self._built.corpus(self.lang, rows).texts()))
        entries = self._built.entries(self.lang)
        return [
            (" ".join(texts[row][start:end].split()), entries[row].id)
            for row, start, end in sources.tolist()
        ]
