"""Where the report draws things: the map's documents, and the network's entities."""

import numpy as np

from textmine.toolkit.arrays import Matrix, unit
from textmine.toolkit.neighbours import nearest_rows

_LANDMARKS = 1_200


def document_map(centres: Matrix, seed: int) -> Matrix:
    """Points in the unit square: t-SNE of a sample, and each other among its nearest of those."""
    random = np.random.default_rng(seed)
    if len(centres) < 5 or np.allclose(centres, centres[0]):
        return 0.2 + 0.6 * random.random((len(centres), 2))
    from sklearn.manifold import TSNE
    from threadpoolctl import threadpool_limits  # type: ignore[import-untyped]

    chosen = random.permutation(len(centres))[:_LANDMARKS]
    sample = centres[chosen] - centres[chosen].mean(axis=0)
    points = unit(centres @ np.linalg.eigh(sample.T @ sample)[1][:, -50:])
    embedding = TSNE(
        perplexity=min(30, len(chosen) / 5), max_iter=400, angle=0.7, random_state=seed
    )
    with threadpool_limits(1):  # Threads gain little here, and spin on a busy machine.
        marks = embedding.fit_transform(points[chosen])
    near, cosines = nearest_rows(points, points[chosen], 4)
    around = marks[near]
    # A landmark across the map from the nearest would leave the point in the void between.
    apart = np.linalg.norm(around - around[:, :1], axis=2) / marks.std()
    pull = np.exp(6 * cosines - 4 * apart)[:, :, None]
    placed = (around * pull).sum(axis=1) / pull.sum(axis=1)
    placed += random.normal(0, 0.03 * marks.std(), placed.shape)
    placed[chosen] = marks
    return _in_unit_square(placed)


def network_layout(ties: Matrix, room: Matrix) -> Matrix:
    """Points in the unit square: ties pull, all repel, and no two boxes of size `room` overlap."""
    size = len(ties)
    points = np.random.default_rng(0).normal(size=(size, 2))
    for step in np.geomspace(0.5, 0.01, 300):
        offsets = points[:, None] - points[None]
        squares = (offsets**2).sum(axis=2) + 1e-3
        force = (offsets * (1 / squares - ties)[:, :, None]).sum(axis=1) - 0.3 * points
        points += step * unit(force)
    # Ranks even out a dense core and far outliers.
    points = (_in_unit_square(points) + _in_unit_square(points.argsort(axis=0).argsort(axis=0))) / 2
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
