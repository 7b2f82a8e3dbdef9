"""The random chromatic walker, and the paths that it takes through a bigram graph."""

from functools import cached_property
from typing import Any, Literal

import numpy as np

from textmine.toolkit.arrays import Ints, ragged_indices

from .bigrams import BigramGraph

Protocol = Literal["max-weight", "min-weight", "max-density", "min-density"]


class Walker:
    """A path's weight sums its bigrams' counts; its density sums its words' in- and out-degrees.

    The heaviest simple path is NP-hard to find, so "max" chooses among those of fewest edges.
    """

    def __init__(self, graph: BigramGraph, protocol: Protocol) -> None:
        self._graph = graph
        self._most = protocol.startswith("max")
        self._out_degrees = np.diff(graph.bounds)
        density = self._out_degrees + np.bincount(graph.heads, minlength=len(graph))
        self._values = graph.weights if protocol.endswith("weight") else density[graph.heads]

    def walk(self, colours: Ints, random: np.random.Generator) -> tuple[list[int], list[int]]:
        """The nodes walked, and the stops among them: one of each colour, until a dead end.

        A stop is sampled from the words within reach, of the nearest colour that any of them has.
        """
        within_reach = np.arange(len(self._graph))
        stops = [self._sample(within_reach, colours[0], random, last=False)]
        walked = stops.copy()
        for turn, colour in enumerate(colours[1:].tolist(), 2):
            steps = self.steps(stops[-1])
            within_reach = np.flatnonzero(steps > 0)
            if not len(within_reach):
                break
            stop = self._sample(within_reach, colour, random, last=turn == len(colours))
            walked += self.path(stops[-1], stop, steps)[1:]
            stops.append(stop)
        return walked, stops

    def _sample(self, nodes: Ints, colour: int, random: np.random.Generator, last: bool) -> int:
        if not last and self._out_degrees[nodes].any():
            nodes = nodes[self._out_degrees[nodes] > 0]
        gaps = np.abs(self._graph.colours[nodes] - colour)
        return int(random.choice(nodes[gaps == gaps.min()]))

    def steps(self, start: int) -> Ints:
        """The fewest edges from the start to each node, or -1."""
        from scipy.sparse.csgraph import breadth_first_order

        order, parents = breadth_first_order(self._table, start)
        # Each round doubles how far up the tree every node has counted.
        parents[start], counted = start, np.full(len(parents), -1, np.int32)
        counted[order] = order != start
        while (parents[order] != start).any():
            above = parents[order]
            counted[order], parents[order] = counted[order] + counted[above], parents[above]
        return counted

    def path(self, start: int, end: int, steps: Ints) -> list[int]:
        """The protocol's path to a node within reach, given the `steps` from the start."""
        if not self._most:
            return self._lightest(start, end)
        entering, bounds = self._entering
        tails, heads = self._graph.tails, self._graph.heads
        total, onward = np.zeros(len(steps), np.int64), np.zeros(len(steps), np.int32)
        layer = np.array([end])
        for step in range(steps[end] - 1, -1, -1):
            edges = entering[ragged_indices(bounds, layer)]
            edges = edges[steps[tails[edges]] == step]
            sums = total[heads[edges]] + self._values[edges]
            order = np.argsort(-sums, kind="stable")
            layer, first = np.unique(tails[edges[order]], return_index=True)
            total[layer], onward[layer] = sums[order[first]], heads[edges[order[first]]]
        path = [start]
        while path[-1] != end:
            path.append(int(onward[path[-1]]))
        return path

    def _lightest(self, start: int, end: int) -> list[int]:
        from scipy.sparse.csgraph import dijkstra

        _, parents = dijkstra(self._table, indices=start, return_predecessors=True)
        path = [end]
        while path[-1] != start:
            path.append(int(parents[path[-1]]))
        return path[::-1]

    @cached_property
    def _entering(self) -> tuple[Ints, Ints]:
        """The edges by head, and each head's bounds among them."""
        heads = self._graph.heads
        order = np.argsort(heads, kind="stable")
        return order, np.searchsorted(heads[order], np.arange(len(self._graph) + 1))

    @cached_property
    def _table(self) -> Any:
        from scipy.sparse import csr_array

        graph = self._graph
        parts = self._values.astype(np.float64), graph.heads, graph.bounds.astype(np.int32)
        return csr_array(parts, (len(graph), len(graph)))
