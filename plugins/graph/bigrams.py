"""The weighted directed graph of a corpus's bigrams, with its colouring and its cores."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import pairwise

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, bounds_of, ragged_indices


@dataclass(frozen=True)
class Stream:
    """Documents as codes of `words`. Document i has `codes[bounds[i]:bounds[i+1]]`."""

    words: Sequence[str]
    codes: Ints
    bounds: Ints

    def keeping(self, wanted: Mask) -> "Stream":
        """Only the words marked. Those on both sides of a gap become neighbours."""
        kept = wanted[self.codes]
        return Stream(self.words, self.codes[kept], bounds_of(kept)[self.bounds])

    def joined(self) -> Mask:
        """For each place but the last, whether the next one is in the same document."""
        opens = np.zeros(len(self.codes) + 1, bool)
        opens[self.bounds] = True
        return ~opens[1:-1]

    def after(self, phrase: Sequence[int]) -> Ints:
        """The word that follows each use of a run of words."""
        places, joined = (
            np.flatnonzero(self.codes[:-1] == phrase[0]),
            np.append(self.joined(), False),
        )
        for word in phrase[1:]:
            places = places[joined[places]] + 1
            places = places[self.codes[places] == word]
        return self.codes[places[joined[places]] + 1]


def _pair_counts(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs in order, and how often each occurs."""
    pairs, counts = np.unique(first.astype(np.int64) << 32 | second, return_counts=True)
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32), counts


class BigramGraph:
    """Nodes are the words in alphabetical order, so nothing depends on the order of documents.

    Edge i goes from `tails[i]` to `heads[i]`; those that leave a node lie within its `bounds`.
    Degrees, colours and cores are those of the undirected graph without loops.
    """

    def __init__(self, stream: Stream) -> None:
        counts = np.bincount(stream.codes, minlength=len(stream.words))
        used = sorted(np.flatnonzero(counts).tolist(), key=stream.words.__getitem__)
        node = np.zeros(len(stream.words), np.int32)
        node[used] = np.arange(len(used))
        self.words = [stream.words[code] for code in used]
        self.counts = counts[used]
        self.stream = Stream(self.words, node[stream.codes], stream.bounds)
        codes, joined = self.stream.codes, stream.joined()
        self.tails, self.heads, self.weights = _pair_counts(codes[:-1][joined], codes[1:][joined])
        self.bounds = self._bounds(self.tails)

    def __len__(self) -> int:
        return len(self.words)

    @cached_property
    def nodes(self) -> dict[str, int]:
        return {word: node for node, word in enumerate(self.words)}

    def _bounds(self, rows: Ints) -> Ints:
        return bounds_of(np.bincount(rows, minlength=len(self)))

    @cached_property
    def _neighbours(self) -> tuple[Ints, Ints]:
        """Ragged rows of each node's neighbours: the bounds, and the items."""
        apart = self.tails != self.heads
        tails, heads = self.tails[apart], self.heads[apart]
        rows, others, _ = _pair_counts(np.append(tails, heads), np.append(heads, tails))
        return self._bounds(rows), others

    @cached_property
    def degrees(self) -> Ints:
        return np.diff(self._neighbours[0])

    @cached_property
    def colours(self) -> Ints:
        """From 0. Each node takes the lowest free one: by falling degree, then by alphabet."""
        order = np.argsort(-self.degrees, kind="stable")
        turn = np.argsort(order).astype(np.int32)
        bounds, others = self._neighbours
        others = turn[others[ragged_indices(bounds, order)]]
        rows = np.repeat(np.arange(len(self), dtype=np.int32), self.degrees[order])
        before = others < rows
        earlier = np.ascontiguousarray(others[before]).data
        given: list[int] = []
        for start, stop in pairwise(self._bounds(rows[before]).tolist()):
            taken = set(map(given.__getitem__, earlier[start:stop]))
            colour = 0
            while colour in taken:
                colour += 1
            given.append(colour)
        return np.array(given, np.int32)[turn]

    @property
    def colour_count(self) -> int:
        return int(self.colours.max(initial=-1)) + 1

    @cached_property
    def cores(self) -> Ints:
        """For each node, the largest k whose k-core holds it."""
        bounds, others = self._neighbours
        degrees = self.degrees.copy()
        cores = np.full(len(self), -1, np.int32)
        left = np.arange(len(self))
        while len(left):
            k = degrees[left].min()
            peeled = left[degrees[left] == k]
            while len(peeled):
                cores[peeled] = k
                touched = others[ragged_indices(bounds, peeled)]
                touched, losses = np.unique(touched[cores[touched] < 0], return_counts=True)
                degrees[touched] -= losses
                peeled = touched[degrees[touched] <= k]
            left = left[cores[left] < 0]
        return cores

    @property
    def max_core(self) -> int:
        return int(self.cores.max(initial=0))

    def core(self, k: int | None = None) -> Ints:
        """The nodes of the k-core, or of the deepest one, the commonest words first."""
        nodes = np.flatnonzero(self.cores >= (self.max_core if k is None else k))
        return nodes[np.argsort(-self.counts[nodes], kind="stable")]

    def among(self, nodes: Ints) -> tuple[Ints, Ints, Ints]:
        """The edges between these nodes: tails and heads as places in `nodes`, and weights."""
        place = np.full(len(self), -1, np.int32)
        place[nodes] = np.arange(len(nodes))
        tails, heads = place[self.tails], place[self.heads]
        inside = (tails >= 0) & (heads >= 0)
        return tails[inside], heads[inside], self.weights[inside]

    def embed(self, stream: Stream) -> list[Ints]:
        """Each document as the colours of its words, with -1 for a word that is no node."""
        nodes = np.array([self.nodes.get(word, -1) for word in stream.words], np.int32)
        colours = np.append(self.colours, -1)[nodes][stream.codes]
        return [colours[start:stop] for start, stop in pairwise(stream.bounds.tolist())]
