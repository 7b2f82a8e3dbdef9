"""The random chromatic walker, and the paths that it takes through a bigram graph."""

from typing import Literal

import numpy as np

from textmine.toolkit.arrays import Ints

from .bigrams import BigramGraph

Protocol = Literal["max-weight", "min-weight", "max-density", "min-density"]
# More than any path's weight or density, and a length that no path has.
_STEP, _FAR = 2**40, 2**61


class Walker:
    """A path's weight sums its bigrams' counts; its density sums its words' in- and out-degrees.

    The heaviest simple path is NP-hard to find, so "max" chooses among those of fewest edges.
    """

    def __init__(self, graph: BigramGraph, protocol: Protocol) -> None:
        self._graph = graph
        self._most, self._by_weight = protocol.startswith("max"), protocol.endswith("weight")
        self.out_degrees, self.in_degrees = np.diff(graph.bounds), np.diff(graph.entering_bounds)
        self._density = self.out_degrees + self.in_degrees
        greatest = (graph.counts if self._by_weight else 2 * self._density).max()
        # No edge is shorter.
        self.least = _STEP - int(greatest) if self._most else 1

    def walk(self, colours: Ints, random: np.random.Generator) -> tuple[list[int], list[int]]:
        """The nodes walked, and the stops among them: one of each colour, until a dead end.

        A stop is sampled from the words within reach, of the nearest colour that any of them has.
        """
        within_reach: Ints = np.arange(len(self._graph))
        stops = [self._sample(within_reach, colours[0], random, last=False)]
        walked = stops.copy()
        for turn, colour in enumerate(colours[1:].tolist(), 2):
            within_reach = self._graph.within_reach(stops[-1])
            if not len(within_reach):
                break
            stop = self._sample(within_reach, colour, random, last=turn == len(colours))
            walked += self.path(stops[-1], stop)[1:]
            stops.append(stop)
        return walked, stops

    def _sample(self, nodes: Ints, colour: int, random: np.random.Generator, last: bool) -> int:
        if not last and (leading := (self.out_degrees > 0)[nodes]).any():
            nodes = nodes[leading]
        gaps = np.abs(self._graph.colours[nodes] - colour)
        return int(random.choice(nodes[gaps == gaps.min()]))

    def lengths(self, edges: Ints) -> Ints:
        """Such that the protocol's path is the shortest."""
        graph = self._graph
        if self._by_weight:
            values = graph.weights[edges]
        else:  # Counting both ends keeps the order of paths, and puts a hub far from either search.
            values = self._density[graph.tails[edges]] + self._density[graph.heads[edges]]
        return _STEP - values.astype(np.int64) if self._most else values

    def path(self, start: int, end: int) -> list[int]:
        """The protocol's path to a node within reach, by Dijkstra's search from both ends."""
        ahead, behind = _Search(self, self._graph, start), _Search(self, self._graph, end, True)
        shortest, middle = _FAR, start
        while shortest > ahead.radius + self.least + behind.radius:
            side = min(ahead, behind, key=lambda search: search.work)
            if len(found := side.advance()):
                totals = ahead.distances[found] + behind.distances[found]
                if totals.min() < shortest:
                    shortest, middle = int(totals.min()), int(found[totals.argmin()])
        return ahead.back_from(middle)[::-1] + behind.back_from(middle)[1:]


class _Search:
    """One end's half. It settles at once all the open nodes that no edge could bring nearer."""

    def __init__(self, walker: Walker, graph: BigramGraph, end: int, backwards: bool = False):
        self._walker, self._graph, self._backwards = walker, graph, backwards
        self._degrees = walker.in_degrees if backwards else walker.out_degrees
        self.distances = np.full(len(graph), _FAR)
        self.distances[end] = self._done = 0
        self._parents = np.zeros(len(graph), np.int32)
        self._open = np.array([end])
        self._choose()

    def _choose(self) -> None:
        distances = self.distances[self._open]
        self.radius = int(distances.min(initial=_FAR))
        self._next = distances < self.radius + self._walker.least
        # The edges that it will have followed after the next step.
        self.work = self._done + int(self._degrees[self._open[self._next]].sum())

    def advance(self) -> Ints:
        """Returns the nodes that have come nearer."""
        settled, self._done = self._open[self._next], self.work
        edges, ends = self._graph.edges_at(settled, self._backwards)
        parents = settled.repeat(self._degrees[settled])
        offered, had = self.distances[parents] + self._walker.lengths(edges), self.distances[ends]
        np.minimum.at(self.distances, ends, offered)
        best = np.flatnonzero((offered < had) & (offered == self.distances[ends]))
        found, first = np.unique(ends[best], return_index=True)
        self._parents[found] = parents[best[first]]
        self._open = np.r_[self._open[~self._next], found[had[best[first]] == _FAR]]
        self._choose()
        return found

    def back_from(self, node: int) -> list[int]:
        path = [node]
        while self.distances[path[-1]]:
            path.append(int(self._parents[path[-1]]))
        return path
