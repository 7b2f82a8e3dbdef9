"""A corpus's entities, and the links between them."""

from bisect import bisect_right
from collections.abc import Iterator, Sequence
from functools import cached_property
from typing import TYPE_CHECKING, Any

import numpy as np

from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Artifact, Ints, Mask, gather, row_ids
from textmine.toolkit.numbering import key_counts
from textmine.toolkit.spelling import fold
from textmine.toolkit.streams import Columns, pair_key
from textmine.toolkit.strings import StringMap, Strings
from textmine.toolkit.terms import NOT_NAMES

if TYPE_CHECKING:
    from textmine.api import Corpus

# In a sentence that lists many names, each goes with only this many of those after it.
_NEIGHBOURS = 10
_LOW = 2**32 - 1
_BLOCK = 1 << 18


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

    def types_of(self, nodes: Ints) -> Ints:
        """Each node's place in `types`."""
        return self._type[nodes]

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
    def corrected(self) -> dict[str, int]:
        """If a correction made this network, how many mentions it changed, by their old terms."""
        return dict(self._artifact.get("corrected", {}))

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


def _blocks(sources: Ints) -> Iterator[slice]:
    """The mentions of a few whole documents at a time."""
    start, documents = 0, sources[:, 0]
    while start < len(documents):
        last = min(start + _BLOCK, len(documents)) - 1
        stop = bisect_right(documents, documents[last], last)
        yield slice(start, stop)
        start = stop


def node_counts(node: Ints, sources: Ints, size: int, among: Mask | None = None) -> Artifact:
    """Each node's mentions, documents and first sentence, from each mention's node and sentence.

    Only those `among` some nodes are counted, if that is given.
    """
    (mentions, documents), first = np.zeros((2, size), np.int64), np.zeros((size, 3), np.int64)
    for block in _blocks(sources):
        at = np.arange(block.start, block.stop)
        at = at if among is None else at[among[node[block]]]
        pairs = np.sort(node[at].astype(np.int64) << 32 | at)
        nodes, places = pairs >> 32, pairs & _LOW
        opens = np.diff(nodes, prepend=-1) != 0
        new = opens & (mentions[nodes] == 0)
        first[nodes[new]] = sources[places[new]]
        np.add.at(mentions, nodes, 1)
        np.add.at(documents, nodes[opens | (np.diff(sources[places, 0], prepend=-1) != 0)], 1)
    return {"mentions": mentions, "documents": documents, "first": first}


def edge_counts(
    node: Ints, sources: Ints, named: Mask, typed: Ints, label: int, among: Mask | None = None
) -> Artifact:
    """The edges of these mentions, or those `among` some nodes, the heaviest first.

    A row of `typed` is an edge and a mention in its sentence.
    """
    among = np.ones(len(named), bool) if among is None else among
    typed = typed[among[typed[:, :2]].all(axis=1)]
    typed = typed[np.lexsort(typed.T[::-1])]
    opens = np.flatnonzero(np.diff(typed[:, :4], axis=0, prepend=-2).any(axis=1))
    pairs, together, first = key_counts(
        _cooccurring(node[block], sources[block], named, among, block.start)
        for block in _blocks(sources)
    )
    # Two names with a typed link have no other.
    free = ~np.isin(pairs, pair_key(typed[:, 0], typed[:, 1]), kind="sort")
    edges = np.full((len(opens) + np.count_nonzero(free), 5), [0, 0, label, -1, 0], np.int32)
    edges[: len(opens)], plain = typed[opens], edges[len(opens) :]
    plain[:, 0], plain[:, 1], plain[:, 4] = pairs[free] >> 32, pairs[free] & _LOW, first[free]
    weights = np.r_[np.diff(opens, append=len(typed)), together[free]]
    order = np.lexsort((edges[:, 0].astype(np.int64) << 32 | edges[:, 1], -weights))
    return {
        "edges": edges[order, :4],
        "weights": weights[order],
        "sources": sources[edges[order, 4]],
    }


def _cooccurring(
    node: Ints, sources: Ints, named: Mask, among: Mask, start: int
) -> tuple[Ints, Ints]:
    """The pairs of names in each sentence, and a mention there. The first mention is `start`."""
    opens = np.zeros(len(node), bool)
    for column in sources.T:
        opens[1:] |= column[1:] != column[:-1]
    sentence = opens.cumsum()
    shared = np.bincount(sentence[(named & among)[node]], minlength=len(node)) > 1
    places = np.flatnonzero(shared[sentence] & named[node])
    places = places[np.sort(np.unique(sentence[places] << 32 | node[places], True)[1])]
    sentence, node, found = sentence[places], node[places], []
    for step in range(1, _NEIGHBOURS + 1):
        at = np.flatnonzero(sentence[:-step] == sentence[step:])
        at = at[among[node[at]] & among[node[at + step]]]
        found.append((pair_key(node[at], node[at + step]), places[at].astype(np.int32)))
    pairs, places = map(np.concatenate, zip(*found))
    return pairs, places + start
