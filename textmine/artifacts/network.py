"""A corpus's entities, and the links between them."""

from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Artifact, Ints, Mask, gather, row_ids
from textmine.toolkit.spelling import fold
from textmine.toolkit.streams import Columns
from textmine.toolkit.strings import StringMap, Strings
from textmine.toolkit.terms import NOT_NAMES

if TYPE_CHECKING:
    from textmine.api import Corpus, Span

# In a sentence that lists many names, each goes with only this many of those after it.
_NEIGHBOURS = 10


class Network:
    """A corpus's entities as nodes, the most mentioned first, and its edges, the heaviest first.

    A row of `edges` is a head, a tail, a place among the (type, role) `labels`, and the node where
    a position is held, or -1. `weights` count sentences. `first` has a sentence for each node and
    `sources` for each edge, as a document's row, a start and an end. `mentions` and `documents`
    count only what the recogniser marked; `EntityCounts` has a name's full count.
    """

    NAME = "network"
    # The node of each mention, in text order. A format-1 workspace lacks it.
    MENTIONS = "mention.nodes"

    def __init__(self, artifact: Artifact, among: Mask | None = None) -> None:
        self.names, self.keys = Strings(artifact, "names"), StringMap(artifact, "keys")
        self.types: list[str] = artifact["kinds"]
        self.labels = artifact["labels"]
        self._type, self._aliases = artifact["kind"], Strings(artifact, "spellings")
        self._artifact, self._kept, counts = artifact, None, artifact
        if among is not None:
            self._kept = among[artifact["mention.sentences"][:, 0]]
            counts = node_counts(*self._selected(), len(self.names))
        self.mentions: Ints = counts["mentions"]
        self.documents: Ints = counts["documents"]
        self.first: Ints = counts["first"]

    def within(self, among: Mask) -> "Network":
        """The network of some of the corpus's documents alone. Nodes keep their numbers."""
        return Network(self._artifact, None if among.all() else among)

    def _selected(self) -> tuple[Ints, Ints]:
        nodes, sentences = self._artifact[self.MENTIONS], self._artifact["mention.sentences"]
        return nodes.compress(self._kept), sentences.compress(self._kept, axis=0)

    @cached_property
    def _edges(self) -> Artifact:
        if self._kept is None:
            return self._artifact
        typed = self._artifact["typed"]
        typed = typed[self._kept[typed[:, 4]]]
        typed[:, 4] = np.flatnonzero(self._kept).searchsorted(typed[:, 4])
        return edge_counts(*self._selected(), self._of_types(()), typed, len(self.labels) - 1)

    @property
    def edges(self) -> Ints:
        return self._edges["edges"]

    @property
    def weights(self) -> Ints:
        return self._edges["weights"]

    @property
    def sources(self) -> Ints:
        return self._edges["sources"]

    @property
    def is_typed(self) -> Mask:
        """Which edges are links of some type, and not mere co-occurrence in a sentence."""
        return self.edges[:, 2] < len(self.labels) - 1

    def type(self, node: int) -> str:
        """The node's type, such as "PERSON"."""
        return self.types[self._type[node]]

    def aliases(self, node: int) -> list[str]:
        """The node's other spellings."""
        return list(filter(None, self._aliases[node].split("\t")))

    def of_type(self, *types: str) -> Ints:
        """The nodes of these types, or else of every type that is a name, the commonest first."""
        nodes = np.flatnonzero(self._of_types(types) & (self.mentions > 0))
        return nodes[np.argsort(-self.mentions[nodes], kind="stable")]

    def _of_types(self, types: tuple[str, ...]) -> Mask:
        fits = [kind in types if types else kind not in NOT_NAMES for kind in self.types]
        return np.array(fits)[self._type]

    def marked(self, name: str) -> Ints:
        """The document, start and end of each mention, by any alias, of those who go by a name."""
        return self.mentions_of(self.named(name))

    def named(self, name: str) -> list[int]:
        """The nodes that go by a name. People of different documents may share one."""
        found = (node for node in self.find(name_key(name)) if self.type(node) not in NOT_NAMES)
        return [node for node in found if _plain(self.names[node]) == _plain(name)]

    def has_namesakes(self, node: int) -> bool:
        """Whether it is a person, and another goes by the same name."""
        people = (n for n in self.named(self.names[node]) if self.type(n) == "PERSON")
        return self.type(node) == "PERSON" and any(other != node for other in people)

    def mentions_of(self, nodes: Sequence[int]) -> Ints:
        """The document, start and end of each mention of these nodes in the whole corpus."""
        every = self._artifact[self.MENTIONS]
        at = np.concatenate([every[:0], *(np.flatnonzero(every == node) for node in nodes)])
        return self._placed(at)

    def _placed(self, mentions: Ints) -> Ints:
        documents = self._artifact["mention.sentences"][mentions, 0]
        return np.column_stack([documents, self._artifact["mention.spans"][mentions]])

    def identified(self, document: int, entities: Iterable["Span"]) -> Iterator["Span | None"]:
        """A stored document's entities, with the `name` and `type` that the corpus and its users
        have given each name, and None for a name that was dropped.
        """
        rows = slice(*self._documents.searchsorted([document, document + 1]))
        places, nodes = (self._artifact[n][rows].tolist() for n in ("mention.spans", self.MENTIONS))
        left = deque(
            (p, node) for p, node in zip(places, nodes) if self.type(node) not in NOT_NAMES
        )
        for span in entities:
            if span.type in NOT_NAMES:
                yield span
            elif left and left[0][0] == [span.start, span.end]:
                node = left.popleft()[1]
                span.name, span.type, was = self.names[node], self.type(node), span.type
                span.value = span.value if was == span.type else None
                yield span
            else:
                yield None

    @cached_property
    def _documents(self) -> Ints:
        return self._artifact["mention.sentences"][:, 0].astype(np.int64)

    def references(self) -> tuple[Ints, Ints]:
        """The document, start and end of each "he", "she" or "the company" that stands for a name,
        and those of that name's mention. An older workspace has none.
        """
        found = self._artifact.get("references", np.zeros((0, 3), np.int32))
        names = self._placed(found[:, 0])
        return np.column_stack([names[:, 0], found[:, 1:]]), names

    def term_nodes(self, corpus: "Corpus", rows: Ints | None = None) -> Ints:
        """For each row of the `terms` layer, its name's node or -1.

        The corpus has these rising `rows` of the network's documents, or else the last ones.
        """
        size, (starts, _, bounds) = self._artifact["size"], corpus.spans("terms")
        rows = np.arange(size - len(corpus), size) if rows is None else rows
        return self.nodes_at(rows, starts, bounds)

    def nodes_at(self, documents: Ints, starts: Ints, bounds: Ints) -> Ints:
        """The node of the name at each offset, or -1. `bounds` part the offsets by document."""
        every = self._artifact[self.MENTIONS]
        spans = self._documents.searchsorted(np.c_[documents, documents + 1].ravel())
        held, names = gather(spans, 2 * np.arange(len(documents)))
        keys = row_ids(held).astype(np.int64) << 32 | self._artifact["mention.spans"][names, 0]
        named = self._of_types(())[every[names]]
        keys, names = keys[named], names[named]
        terms = row_ids(bounds).astype(np.int64) << 32 | starts
        rows, nodes = terms.searchsorted(keys), np.full(len(terms), -1, np.int32)
        met = np.append(terms, -1)[rows] == keys
        nodes[rows[met]] = every[names[met]]
        return nodes

    @property
    def parted(self) -> list[int]:
        """The nodes that users have split from others."""
        return [node for name in self._artifact.get("parted", ()) for node in self.named(name)]

    def find(self, key: str) -> list[int]:
        """The nodes that a name's key leads to."""
        return sorted(int(self.keys.rows[place]) for place in self.keys.starting(f"{key}\t"))


def _plain(name: str) -> str:
    return fold(name).replace(".", "")


def corrected_columns(corpus: "Corpus", rows: Ints | None = None) -> Columns:
    """Reads a corpus's columns, with the terms of the names that users have split from others.

    `rows` are as for `Network.term_nodes`.
    """
    network = corpus.network()

    def column(layer: str, name: str) -> tuple[list[Any], Ints, Ints]:
        values, codes, bounds = corpus.column(layer, name)
        if (layer, name) == ("terms", "term") and network and (parted := network.parted):
            nodes = network.term_nodes(corpus, rows)
            for node in parted:
                codes[nodes == node] = len(values)
                values.append(network.names[node])
        return values, codes, bounds

    return column


def node_counts(node: Ints, sources: Ints, size: int) -> Artifact:
    """Each node's mentions, documents and first sentence, from each mention's node and sentence."""
    pairs = np.sort(node.astype(np.int64) << 32 | np.arange(len(node)))
    nodes, places = pairs >> 32, pairs & 2**32 - 1
    opens = np.diff(nodes, prepend=-1) != 0
    first = np.zeros((size, 3), np.int64)
    first[nodes[opens]] = sources[places[opens]]
    distinct = opens | (np.diff(sources[places, 0], prepend=-1) != 0)
    return {
        "mentions": np.bincount(nodes, minlength=size),
        "documents": np.bincount(nodes[distinct], minlength=size),
        "first": first,
    }


def edge_counts(node: Ints, sources: Ints, named: Mask, typed: Ints, label: int) -> Artifact:
    """The edges of these mentions. A row of `typed` is an edge and a mention in its sentence."""
    edges, weights = _counted(np.r_[typed, _cooccurring(node, sources, named, typed, label)])
    return {
        "edges": edges[:, :4].astype(np.int32),
        "weights": weights,
        "sources": sources[edges[:, 4]],
    }


def _cooccurring(node: Ints, sources: Ints, named: Mask, typed: Ints, label: int) -> Ints:
    """A row like a link's for each sentence that two names with no typed link share."""
    size = np.int64(len(named))
    sentence = np.cumsum(np.diff(sources, axis=0, prepend=-1).any(axis=1))
    places = np.sort(np.unique(sentence * size + node, return_index=True)[1])
    places = places[named[node[places]]]
    linked = typed[:, :2].min(axis=1) * size + typed[:, :2].max(axis=1)
    found = []
    for step in range(1, _NEIGHBOURS + 1):
        together = sentence[places[:-step]] == sentence[places[step:]]
        a, b = places[:-step][together], places[step:][together]
        low, high = np.minimum(node[a], node[b]), np.maximum(node[a], node[b])
        rows = np.column_stack([low, high, np.full(len(a), label), np.full(len(a), -1), a])
        found.append(rows[~np.isin(low * size + high, linked)])
    return np.concatenate(found)


def _counted(edges: Ints) -> tuple[Ints, Ints]:
    """The distinct links with their first mentions, the heaviest first, and their weights."""
    edges = edges[np.lexsort(edges.T[::-1])]
    first = np.flatnonzero(np.diff(edges[:, :4], axis=0, prepend=-2).any(axis=1))
    weights = np.diff(first, append=len(edges))
    order = np.argsort(-weights, kind="stable")
    return edges[first[order]], weights[order]
