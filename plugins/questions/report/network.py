"""The report's entity network: the commonest names, their links, and who is named with whom."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from itertools import combinations
from typing import Any

import numpy as np

from textmine.api import Document, Space, Span
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .contents import links_of
from .layouts import network_layout

_NODES, _TIES_EACH = 60, 3
# A sentence with more names than this is a list, and ties none of them.
_CROWD = 8


class Network:
    def __init__(self) -> None:
        self.documents: Counter[str] = Counter()
        self._readings: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        self._names: dict[tuple[str, str], str] = {}
        self._together: Counter[tuple[str, str]] = Counter()
        self._links: defaultdict[tuple[str, str], Counter[str]] = defaultdict(Counter)

    def add(self, document: Document, entities: Sequence[Span], space: Space) -> None:
        for entity in entities:
            if entity.type in NAMES and (document.lang, entity.name) not in self._names:
                self._names[document.lang, entity.name] = _usual(entity.name, space)
        names = [self._names[document.lang, e.name] if e.type in NAMES else "" for e in entities]
        keys = [*map(fold, names)]
        sentences = document["sentences"].start.searchsorted([e.start for e in entities], "right")
        by_sentence = defaultdict(set)
        for key, name, entity, sentence in zip(keys, names, entities, sentences.tolist()):
            if key:
                self._readings[key][name, entity.type] += 1
                by_sentence[sentence].add(key)
        self.documents.update(filter(None, dict.fromkeys(keys)))
        groups = (sorted(group) for group in by_sentence.values() if len(group) <= _CROWD)
        self._together.update({pair for group in groups for pair in combinations(group, 2)})
        for link in links_of(document):
            # A position ties its holder to where it is held.
            other, kind = (
                (link.tail, link.type) if link.at is None else (link.at, entities[link.tail].normal)
            )
            if keys[link.head] and keys[other] and keys[link.head] != keys[other]:
                self._links[keys[link.head], keys[other]][kind.replace("_", " ")] += 1

    def drawn(self) -> dict[str, Any]:
        """Nodes are [name, type, documents, x, y], and edges [a, b, documents, link or ""]."""
        keys = [key for key, _ in self.documents.most_common(_NODES)]
        if not keys:
            return {"nodes": [], "edges": []}
        counts = np.array([self.documents[key] for key in keys])
        together = np.array([[self._together[min(a, b), max(a, b)] for b in keys] for a in keys])
        ties = together / np.sqrt(np.outer(counts, counts))
        kept = ties >= np.sort(ties, axis=1)[:, -_TIES_EACH:][:, :1]
        edges = {
            (min(a, b), max(a, b)): (a, b, "") for a, b in np.argwhere(kept & (ties > 0)).tolist()
        }
        for a, b in np.ndindex(ties.shape):
            if kinds := self._links.get((keys[a], keys[b])):
                edges[min(a, b), max(a, b)] = a, b, kinds.most_common(1)[0][0]
        names = [self._readings[key].most_common(1)[0][0] for key in keys]
        room = np.array([[0.02 + 0.0078 * min(len(name), 24), 0.092] for name, _ in names])
        points = network_layout(2.5 * ties * (kept | kept.T), room).round(3).tolist()
        return {
            "nodes": [[*name, n, *point] for name, n, point in zip(names, counts.tolist(), points)],
            "edges": [[a, b, int(together[a, b]), kind] for a, b, kind in edges.values()],
        }


def _usual(name: str, space: Space) -> str:
    """The name as the corpus knows it: "Yasser Arafat" for "Arafat"."""
    row = space.own.find(fold(name)) if space.own else None
    if space.own and row is not None and space.own.artifact["kinds"][row] in NAMES:
        return space.own.terms[row]
    return name
