"""The weighted directed graph of a corpus's bigrams, with its colouring and its cores."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import count, pairwise, repeat
from typing import Self

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Mask, Matrix, bounds_of, ragged_indices
from textmine.toolkit.json_rows import dumps
from textmine.toolkit.strings import Strings

# A binary search costs about as much as putting this many words in a dict.
_WORDS_A_SEARCH = 20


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
        places = np.flatnonzero(self.codes == phrase[0])
        ends = self.bounds[self.bounds.searchsorted(places, "right")]
        places = places[places + len(phrase) < ends]
        for step, word in enumerate(phrase[1:], 1):
            places = places[self.codes[places + step] == word]
        return self.codes[places + len(phrase)]


def _sorted_pairs(first: Ints, second: Ints) -> Ints:
    """Each pair as one number."""
    pairs = first.astype(np.int64)
    pairs <<= 32
    pairs |= second
    pairs.sort()
    return pairs


def _pair_counts(first: Ints, second: Ints) -> tuple[Ints, Ints, Ints]:
    """The distinct pairs in order, and how often each occurs."""
    pairs = _sorted_pairs(first, second)
    opens = np.flatnonzero(np.r_[True, pairs[1:] != pairs[:-1]][: len(pairs)])
    counts, pairs = np.diff(opens, append=len(pairs)).astype(np.int32), pairs[opens]
    return (pairs >> 32).astype(np.int32), pairs.astype(np.int32), counts


class BigramGraph:
    """Nodes are the words in alphabetical order, so nothing depends on the order of documents.

    Edge i goes from `tails[i]` to `heads[i]`; those that leave a node lie within its `bounds`.
    Degrees, colours and cores are those of the undirected graph without loops.
    """

    # With its words and their stream, these are all that a stored graph needs.
    _ARRAYS = (
        *("counts", "tails", "heads", "weights", "bounds", "entering", "entering_bounds"),
        *("colours", "colouring_json", "cores", "around_hub"),
    )

    def __init__(self, stream: Stream) -> None:
        counts = np.bincount(stream.codes, minlength=len(stream.words))
        used = sorted(np.flatnonzero(counts).tolist(), key=stream.words.__getitem__)
        node = np.zeros(len(stream.words), np.int32)
        node[used] = np.arange(len(used))
        self.words: Sequence[str] = [stream.words[code] for code in used]
        self.counts = counts[used]
        self.stream = Stream(self.words, node[stream.codes], stream.bounds)
        codes, joined = self.stream.codes, stream.joined()
        self.tails, self.heads, self.weights = _pair_counts(codes[:-1][joined], codes[1:][joined])
        self.bounds = self._bounds(self.tails)

    def packed(self) -> Artifact:
        """The graph with everything worked out."""
        return {
            **Strings.pack("words", self.words),
            "stream": self.stream.codes,
            "stream.bounds": self.stream.bounds,
            **{name: getattr(self, name) for name in self._ARRAYS},
        }

    @classmethod
    def opened(cls, packed: Artifact) -> Self:
        graph = cls.__new__(cls)
        graph.words = Strings(packed, "words")  # type: ignore[assignment]
        graph.stream = Stream(graph.words, packed["stream"], packed["stream.bounds"])
        vars(graph).update({name: packed[name] for name in cls._ARRAYS})
        return graph

    def __len__(self) -> int:
        return len(self.words)

    def nodes(self, words: Sequence[str]) -> Ints:
        """Each word's node, or -1."""
        if words is self.words:
            return np.arange(len(self))
        if len(words) * _WORDS_A_SEARCH > len(self):
            return np.fromiter(map(self._numbers.get, words, repeat(-1)), np.int32)
        places = ((bisect_left(self.words, word, hi=len(self) - 1), word) for word in words)
        return np.array([at if self.words[at] == word else -1 for at, word in places], np.int32)

    @cached_property
    def _numbers(self) -> dict[str, int]:
        return dict(zip(self.words, count()))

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

    @cached_property
    def colouring_json(self) -> Ints:
        """The bytes of an object with each word's colour."""
        text = dumps(dict(zip(self.words, self.colours.tolist())))
        return np.frombuffer(text.encode("utf-8", "surrogatepass"), np.uint8)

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
        inside = (place >= 0).repeat(np.diff(self.bounds))
        inside[inside] = (place >= 0)[self.heads[inside]]
        edges = np.flatnonzero(inside)
        return place[self.tails[edges]], place[self.heads[edges]], self.weights[edges]

    def weights_between(self, nodes: Ints) -> Matrix:
        """The matrix of a few nodes, each of which may have very many edges."""
        found, wanted = np.zeros((len(nodes), len(nodes))), nodes.astype(self.heads.dtype)
        for row, start, stop in zip(found, self.bounds[nodes], self.bounds[nodes + 1]):
            if start < stop:
                edges = start + self.heads[start : stop - 1].searchsorted(wanted)
                row[:] = self.weights[edges] * (self.heads[edges] == wanted)
        return found

    @cached_property
    def entering(self) -> Ints:
        """The edges by their heads. Those that enter a node lie within its `entering_bounds`."""
        return _sorted_pairs(self.heads, np.arange(len(self.heads), dtype=np.int32)).astype("i4")

    @cached_property
    def entering_bounds(self) -> Ints:
        return self._bounds(self.heads)

    def edges_at(self, nodes: Ints, backwards: bool) -> tuple[Ints, Ints]:
        """The edges that leave these nodes, or that enter them, and the far end of each."""
        if not backwards:
            edges = ragged_indices(self.bounds, nodes)
            return edges, self.heads[edges]
        edges = self.entering[ragged_indices(self.entering_bounds, nodes)]
        return edges, self.tails[edges]

    @cached_property
    def around_hub(self) -> Mask:
        """Which nodes can be reached from the commonest word, and which can reach it."""
        hub, none = int(self.counts.argmax()), np.zeros(len(self), bool)
        return np.stack([self._spread(hub, none, backwards) for backwards in (False, True)])

    def within_reach(self, start: int) -> Ints:
        """The other nodes that a path leads to. Nearly always one leads through the hub."""
        after, before = self.around_hub
        reached = self._spread(start, after & before[start], False)
        reached[start] = False
        return np.flatnonzero(reached)

    def _spread(self, start: int, known: Mask, backwards: bool) -> Mask:
        """Breadth-first search, which does not go on from the nodes that are known."""
        reached, last = known.copy(), np.array([start])
        reached[start] = True
        while len(last):
            ends = self.edges_at(last, backwards)[1]
            ends = np.sort(ends[~reached[ends]])
            last = ends[np.diff(ends, prepend=-1) > 0]
            reached[last] = True
        return reached

    def embed(self, stream: Stream) -> Iterator[Ints]:
        """Each document as the colours of its words, with -1 for a word that is no node."""
        colours = np.append(self.colours, -1)[self.nodes(stream.words)]
        return (colours[stream.codes[a:b]] for a, b in pairwise(stream.bounds.tolist()))
