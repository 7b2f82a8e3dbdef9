"""How broad and how abstract a word is, as the seed lists teach it."""

from collections.abc import Callable, Sequence
from itertools import compress

import numpy as np

from textmine.toolkit.arrays import Matrix, Vector, ridge, unit

from .fitting import sigmoid, smooth_fit
from .seeds import WEIGHTS, Seeds

_AXIS_SEEDS = 8


class Breadth:
    """One direction of the space leads from members to their classes."""

    def __init__(self, seeds: Seeds) -> None:
        self._seeds = seeds
        pairs = [(kind, head) for head, kinds in seeds.classes.items() for kind in kinds]
        narrow, broad = seeds.sides(pairs)
        self._direction = ridge(
            broad - narrow, np.ones(len(pairs), np.float32), WEIGHTS["hierarchy"]["penalty"]
        )

    def of(self, vectors: Matrix) -> Vector:
        return vectors @ self._direction

    def fits(self, words: Sequence[str], vectors: Matrix) -> Matrix:
        """How well each word does as a kind of each other, or 0 where that is no broader.

        A word that is like the known members of a class is as good as one that is like its name.
        The seed classes have the last word on their own members, and on each other.
        """
        classes, breadth = self._seeds.classes, self.of(vectors)
        steps = breadth - breadth[:, None]
        # A class is about 1 broader than its members.
        broader = steps > WEIGHTS["hierarchy"]["least_step"]
        fits = vectors @ vectors.T * broader
        heads = np.array([word in classes for word in words])
        for place in np.flatnonzero(heads).tolist():
            members = classes[words[place]]
            likeness = (vectors @ self._seeds.vectors(members).T).max(axis=1)
            fits[:, place] = (fits[:, place] + likeness) / 2 * broader[:, place]
            fits[heads, place] = 0
            kinds = self._seeds.kinds(words[place])
            known = np.array([word in kinds for word in words]) & (steps[:, place] > 0)
            fits[known, place] = [1 + (word in members) for word in compress(words, known)]
        return fits


def abstractness_index(seeds: Seeds) -> Callable[[Matrix], Vector]:
    graded = [(w, float(grade)) for grade, words in seeds.headed("abstractness.txt") for w in words]
    words, grades = zip(*graded)
    fitted = smooth_fit(
        seeds.vectors(words), np.array(grades, np.float32), WEIGHTS["abstractness"]["penalty"]
    )
    return lambda vectors: sigmoid(6 * (fitted(vectors) - 0.5))


def poles(seeds: Seeds) -> tuple[list[str], list[str]]:
    """A few of the most concrete words, and of the most abstract."""
    graded = seeds.headed("abstractness.txt")
    abstract = [word for grade, words in graded if float(grade) >= 0.9 for word in words]
    return graded[0][1][:_AXIS_SEEDS], abstract[:_AXIS_SEEDS]


def abstractness_axis(seeds: Seeds) -> Callable[[Matrix], Vector]:
    concrete, abstract = (seeds.vectors(words).mean(axis=0) for words in poles(seeds))
    return lambda vectors: sigmoid(
        6 * (vectors - (abstract + concrete) / 2) @ unit(abstract - concrete)
    )
