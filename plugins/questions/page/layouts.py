"""Where the page draws things: the map's documents, and the network's names."""

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Matrix, unit
from textmine.toolkit.neighbours import nearest_rows

_NEIGHBOURS, _EXAGGERATED, _STEPS = 15, 60, 220


def tsne(vectors: Matrix, seed: int) -> Matrix:
    """t-SNE with exact gradients, whose affinities are a nearest-neighbour graph."""
    size, random = len(vectors), np.random.default_rng(seed)
    affinities, pairs = np.zeros((2, size, size), np.float32)
    near, _ = nearest_rows(vectors, vectors, min(_NEIGHBOURS, size // 4 + 1) + 1)
    np.put_along_axis(affinities, near, 1 / np.arange(2, near.shape[1] + 2), axis=1)
    affinities += affinities.T
    affinities /= affinities.sum()
    points = random.normal(0, 1e-2, (size, 2)).astype(np.float32)
    velocity, ones = np.zeros_like(points), np.ones((size, 1), np.float32)
    for step in range(_STEPS if size > 2 else 0):
        boost = 6 if step < _EXAGGERATED else 1
        squares = (points**2).sum(axis=1, keepdims=True)
        # One product gives 1 + the squared distance of every pair.
        np.matmul(np.c_[points, squares + 1, ones], np.c_[-2 * points, ones, squares].T, out=pairs)
        np.reciprocal(pairs, out=pairs)
        forces = pairs * np.float32(-1 / boost / (pairs.sum() - size))
        forces += affinities
        forces *= pairs
        pulled = forces @ np.c_[points, ones]
        velocity = 0.8 * velocity + 0.8 * size * (pulled[:, :2] - pulled[:, 2:] * points)
        points += velocity
    return points


def network_layout(ties: Mask, lengths: Ints) -> Matrix:
    """Points in the unit square: ties pull, all repel, and names so long are moved apart."""
    points = np.random.default_rng(0).normal(size=(len(ties), 2))
    for step in np.geomspace(0.5, 0.01, 300):
        offsets = points[:, None] - points[None]
        squares = (offsets**2).sum(axis=2) + 1e-3
        force = (offsets * (1 / squares - ties)[:, :, None]).sum(axis=1) - 0.3 * points
        points += step * unit(force)
    # Ranks even out a dense core and far outliers.
    points = (_in_unit_square(points) + _in_unit_square(points.argsort(axis=0).argsort(axis=0))) / 2
    room = np.c_[0.03 + 0.024 * lengths.clip(3, 24), np.full(len(ties), 0.085)]
    for _ in range(300):
        offsets = points[:, None] - points[None]
        overlap = ((room[:, None] + room[None]) / 2 - np.abs(offsets)).clip(0)
        clash = overlap.all(axis=2, keepdims=True)
        shorter = overlap == overlap.min(axis=2, keepdims=True)
        points += 0.55 * (np.sign(offsets) * overlap * clash * shorter).sum(axis=1)
        points = points.clip(0, 1)
    return points


def _in_unit_square(points: np.ndarray) -> Matrix:
    middle = (points.max(axis=0) + points.min(axis=0)) / 2
    return 0.5 + (points - middle) / np.maximum(np.ptp(points, axis=0), 1e-9)
