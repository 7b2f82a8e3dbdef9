"""Grouping unit vectors by direction, into as many groups as fit."""

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, Vector, unit

_SAMPLE = 4_000
_AXES = 30
_COUNTS = (2, 3, 4, 5, 6, 7, 8, 10, 12, 15, 20)


def cluster(vectors: Matrix, count: int | None, seed: int) -> tuple[Ints, Vector]:
    """Each vector's group, and its cosine to the centroid, by spherical k-means on a sample."""
    random = np.random.default_rng(seed)
    rows = np.sort(random.permutation(len(vectors))[: max(_SAMPLE, 20 * (count or 0))])
    mean = vectors[rows].mean(axis=0)
    sample = vectors[rows] - mean
    # Topics lie along the main axes; the others hold what is peculiar to each document.
    size = max(count or 0, min(_AXES, 2 + len(rows) // 8))
    axes = np.linalg.eigh(sample.T @ sample)[1][:, -size:]
    points = unit(vectors @ axes - mean @ axes)
    most = min(len(rows) / 3, max(6, (len(rows) / 2) ** 0.5))
    counts = [count] if count else [k for k in _COUNTS if k <= most] or [1]
    tried = [_kmeans(points[rows], min(k, len(rows)), random) for k in counts]
    scores = np.array([_silhouette(points[rows], centroids) for centroids in tried])
    # Where the fit is much the same for any number, finer groups tell more; then the fewest do.
    scores *= np.array(counts) ** 0.06
    cosines = points @ tried[int(np.argmax(scores >= scores.max() - 0.03 * abs(scores.max())))].T
    return cosines.argmax(axis=1), cosines.max(axis=1)


def _kmeans(points: Matrix, count: int, random: np.random.Generator) -> Matrix:
    attempts = []
    for _ in range(8 if count < 50 else 1):
        chosen = [int(random.integers(len(points)))]
        far = np.full(len(points), 2.0)
        while len(chosen) < count:
            far = np.minimum(far, 1 - points @ points[chosen[-1]]).clip(1e-9)
            chosen.append(int(random.choice(len(points), p=far**2 / (far**2).sum())))
        centroids, groups = points[chosen], np.full(len(points), -1)
        for _ in range(40):
            before, groups = groups, (points @ centroids.T).argmax(axis=1)
            centroids = unit(np.eye(count, dtype=np.float32)[groups].T @ points)
            if np.count_nonzero(before != groups) <= len(points) // 500:
                break
        attempts.append(centroids)
    return max(attempts, key=lambda centroids: (points @ centroids.T).max(axis=1).sum())


def _silhouette(points: Matrix, centroids: Matrix) -> float:
    """Under cosine distance, the mean distance to a group is that to its mean."""
    members = np.eye(len(centroids), dtype=np.float32)[(points @ centroids.T).argmax(axis=1)]
    others = members.sum(axis=0) - members
    distances = 1 - (points @ (points.T @ members) - members) / np.maximum(others, 1)
    own, rival = (distances * members).sum(axis=1), (distances + 9 * members).min(axis=1)
    return float(((rival - own) / np.maximum(np.maximum(own, rival), 1e-9)).mean())
