"""Mapping two languages' vectors into one space, from pairs of words that mean the same."""

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, unit
from textmine.toolkit.neighbours import nearest_rows

# So many neighbours say how much of a hub a word is, as in CSLS (Conneau et al. 2018).
HUB_NEIGHBOURS = 10


def shared_space(x: Matrix, y: Matrix) -> tuple[Matrix, Matrix]:
    """The two matrices that take paired rows close together, as VecMap does (Artetxe et al. 2018).

    Each side is whitened and rotated, and each direction is weighted by how well the sides agree.
    """
    a, b = _whitening(x), _whitening(y)
    left, agreement, right = np.linalg.svd((x @ a).T @ (y @ b), full_matrices=False)
    # A direction's sign is arbitrary, and differs between libraries.
    weights = agreement / max(agreement[0], 1e-12) * np.where(left.sum(axis=0) < 0, -1, 1)
    return (a @ left * weights).astype(np.float32), (b @ right.T * weights).astype(np.float32)


def _whitening(rows: Matrix) -> Matrix:
    """The fewer the rows, the less it changes."""
    variances, directions = np.linalg.eigh((rows.T @ rows).astype(np.float64))
    floor = variances.mean() * (0.1 + rows.shape[1] / len(rows)) + 1e-12
    return (directions / np.sqrt(variances + floor)) @ directions.T


def mutual_neighbours(x: Matrix, y: Matrix) -> Ints:
    """The pairs of rows that are each other's nearest by CSLS."""
    (of_x, near_x), (of_y, near_y) = (nearest_rows(*s, HUB_NEIGHBOURS) for s in ((x, y), (y, x)))

    def best(found: Ints, cosines: Matrix, theirs: Matrix) -> Ints:
        places = (2 * cosines - theirs.mean(axis=1)[found]).argmax(axis=1)
        return found[np.arange(len(found)), places]

    forth, back = best(of_x, near_x, near_y), best(of_y, near_y, near_x)
    rows = np.flatnonzero(back[forth] == np.arange(len(x)))
    return np.column_stack([rows, forth[rows]])


def self_learnt(x: Matrix, y: Matrix, seeds: Ints, words: int, rounds: int) -> Ints:
    """The seed pairs of rows, and the mutual neighbours that they lead to among the first words."""
    pairs = seeds
    for _ in range(rounds):
        a, b = shared_space(x[pairs[:, 0]], y[pairs[:, 1]])
        found = mutual_neighbours(unit(x[:words] @ a), unit(y[:words] @ b))
        pairs = np.r_[seeds, found[~np.isin(found[:, 0], seeds[:, 0])]]
    return pairs
