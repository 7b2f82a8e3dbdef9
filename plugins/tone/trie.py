"""Finding many expressions at once in a stream of tokens, each by its form or its lemma."""

from collections.abc import Mapping
from itertools import count

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Mask


class Trie:
    """Of expressions with spaces between their words. `words` numbers those from 1.

    The first nodes are the words themselves.
    """

    def __init__(self, artifact: Artifact) -> None:
        self.words = dict(zip(artifact["words"].split(), count(1)))
        self._width = len(self.words) + 1
        self._values: Ints = artifact["values"]
        self._edges, self._children = artifact["edges"].T.copy()
        self._branches = np.zeros(len(self._values), bool)
        self._branches[self._edges // self._width] = True
        self._continues = np.zeros(self._width, bool)
        self._continues[self._edges % self._width] = True

    @staticmethod
    def pack(values: Mapping[str, int]) -> Artifact:
        """The tables of a trie that gives each expression its value."""
        words = dict(zip(dict.fromkeys(" ".join(values).split()), count(1)))
        width, edges, ends = len(words) + 1, dict[int, int](), []
        for expression in values:
            node, *rest = map(words.__getitem__, expression.split())
            for word in rest:
                node = edges.setdefault(node * width + word, width + len(edges))
            ends.append(node)
        by_node = np.full(width + len(edges), -1, np.int32)
        by_node[ends] = list(values.values())
        ordered = np.array(sorted(edges.items()), np.int64).reshape(-1, 2)
        return {"words": " ".join(words), "values": by_node, "edges": ordered}

    def find(self, forms: Ints, lemmas: Ints, opens: Mask) -> tuple[Ints, Ints, Ints]:
        """The starts, stops and values of the leftmost longest matches. A form beats a lemma.

        No match goes on into a token that `opens`, which has one more item, true, at its end.
        """
        values = self._values[forms]
        values = np.where(values < 0, self._values[lemmas], values)
        stops = np.arange(1, len(forms) + 1, dtype=np.int32)
        # A lemma that is the same word as the form would find everything twice.
        readings = np.where(lemmas == forms, 0, lemmas), forms
        found = [np.flatnonzero(self._branches[words]) for words in readings]
        starts = np.concatenate(found)
        nodes = np.concatenate([words[at] for words, at in zip(readings, found)]).astype(np.int64)
        length = 1
        while len(starts):
            going = self._branches[nodes] & ~opens[starts + length]
            starts, nodes = starts[going], nodes[going]
            steps = [self._step(starts, nodes, words[starts + length]) for words in readings]
            starts, nodes = map(np.concatenate, zip(*steps))
            length += 1
            whole = self._values[nodes] >= 0
            values[starts[whole]] = self._values[nodes[whole]]
            stops[starts[whole]] = starts[whole] + length
        starts = np.flatnonzero(values >= 0)
        stops = stops[starts]
        free = starts >= np.r_[0, np.maximum.accumulate(stops)][:-1]
        return starts[free], stops[free], values[starts[free]]

    def _step(self, starts: Ints, nodes: Ints, words: Ints) -> tuple[Ints, Ints]:
        may = self._continues[words]
        keys = nodes[may] * self._width + words[may]
        places = np.minimum(self._edges.searchsorted(keys), len(self._edges) - 1)
        fits = self._edges[places] == keys
        return starts[may][fits], self._children[places[fits]]
