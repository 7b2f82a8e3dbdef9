"""A corpus's entities, and the links between them."""

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Mask
from textmine.toolkit.strings import StringMap, Strings
from textmine.toolkit.terms import NOT_NAMES


class Network:
    """A corpus's entities as nodes, the most mentioned first, and its edges, the heaviest first.

    A row of `edges` is a head, a tail, a place among the (type, role) `labels`, and the node where
    a position is held, or -1. `weights` count sentences. `first` has a sentence for each node and
    `sources` for each edge, as a document's row, a start and an end.
    """

    NAME = "network"

    def __init__(self, artifact: Artifact) -> None:
        self.names, self.keys = Strings(artifact, "names"), StringMap(artifact, "keys")
        self.types: list[str] = artifact["kinds"]
        self.mentions: Ints = artifact["mentions"]
        self.documents: Ints = artifact["documents"]
        self.first: Ints = artifact["first"]
        self.edges: Ints = artifact["edges"]
        self.labels = artifact["labels"]
        self.weights: Ints = artifact["weights"]
        self.sources: Ints = artifact["sources"]
        self._type, self._aliases = artifact["kind"], Strings(artifact, "spellings")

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
        """The nodes of these types, or else of every type that is a name."""
        fits = [kind in types if types else kind not in NOT_NAMES for kind in self.types]
        return np.flatnonzero(np.array(fits)[self._type])

    def find(self, key: str) -> list[int]:
        """The nodes that a name's key leads to."""
        return sorted(int(self.keys.rows[place]) for place in self.keys.starting(f"{key}\t"))
