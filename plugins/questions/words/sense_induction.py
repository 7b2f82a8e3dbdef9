"""Splitting a word's neighbours by meaning."""

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, Vector, unit

# Groups whose members are on average at least this alike, the word aside, are one sense.
_ALIKE = 0.02


def split_by_meaning(word: Vector, neighbours: Matrix) -> list[Ints]:
    """Groups of rows, by average linkage on what the neighbours have besides the word."""
    rest = unit(neighbours - np.outer(neighbours @ word, word))
    alike = (rest @ rest.T).astype(np.float64)
    np.fill_diagonal(alike, -np.inf)
    groups = {row: [row] for row in range(len(rest))}
    while len(groups) > 1:
        a, b = sorted(map(int, np.unravel_index(alike.argmax(), alike.shape)))
        if alike[a, b] < _ALIKE:
            break
        sizes = len(groups[a]), len(groups[b])
        alike[a] = alike[:, a] = (sizes[0] * alike[a] + sizes[1] * alike[b]) / sum(sizes)
        alike[b] = alike[:, b] = -np.inf
        groups[a] += groups.pop(b)
    return [np.sort(rows) for rows in groups.values()]
