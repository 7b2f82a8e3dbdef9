"""From a network's probabilities for each word to the stretches that may be names."""

from collections.abc import Sequence
from typing import NamedTuple, Protocol

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix

TYPES = ("PERSON", "ORG", "PLACE")
_LABELS = (("PER", "PERSON"), ("ORG",), ("LOC", "GPE", "FAC"))
# A word is in a candidate from this probability on; and from this, if it can only be one alone.
_INSIDE, _ALONE = 0.3, 0.1


class Network(Protocol):
    labels: Sequence[str]

    def __call__(self, words: Sequence[str], bounds: Ints) -> Matrix:
        """Each word's probability of each label, such as "B-ORG", "I-ORG" and "O"."""


class Candidate(NamedTuple):
    length: int
    # The mean, over its words, of the probability of each of the TYPES.
    shares: list[float]


class Proposer:
    """Gives, for each word, the candidate that starts there or None."""

    def __init__(self, network: Network) -> None:
        self._network = network
        self._sums = np.array(
            [
                [label != "O", label[0] in "BSU", *(label[2:] in some for some in _LABELS)]
                for label in network.labels
            ],
            np.float32,
        )

    def __call__(self, words: Sequence[str], bounds: Ints) -> list[Candidate | None]:
        sums = self._network(words, bounds) @ self._sums
        named, begins = sums[:, 0], sums[:, 1]
        inside = named > _INSIDE
        goes_on = np.append(inside & np.roll(inside, 1) & (2 * begins < named), False)
        goes_on[bounds] = False
        # A doubtful word is kept for the rest of the document to decide.
        followed = np.roll(inside, -1)
        followed[bounds[1:] - 1] = False
        inside |= (named > _ALONE) & (2 * begins > named) & ~followed
        first = np.flatnonzero(inside & ~goes_on[:-1])
        stop = np.flatnonzero(inside & ~goes_on[1:]) + 1
        found: list[Candidate | None] = [None] * len(words)
        if len(first):
            totals = np.add.reduceat(sums[:, 2:] * inside[:, None], first)
            means = totals / (stop - first)[:, None]
            for at, length, shares in zip(first.tolist(), (stop - first).tolist(), means.tolist()):
                found[at] = Candidate(length, shares)
        return found
