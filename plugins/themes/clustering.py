"""Grouping unit vectors by direction: spherical k-means, and then average linkage."""

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, unit
from textmine.toolkit.neighbours import nearest_rows

_NEIGHBOURS, _ATTEMPTS = 10, 4
# Groups whose centroids have this cosine are of one theme, unless a number is asked for.
TWINS = 0.6
# A group with less than this share of an even one's points, or with so few, is no theme.
_SMALLEST, _FEWEST = 0.1, 6


def readable_count(size: int) -> int:
    """The most groups that so many points are given: 6 for 100, 11 for 1,000, 18 for 5,000."""
    return max(1, min(round(1.5 * size**0.29), size // 2))


def cluster(points: Matrix, count: int | None, seed: int) -> Ints:
    """Each point's group, numbered from 0.

    k-means alone cuts a large theme up and lumps small ones together, so it makes twice as many
    groups, and the most alike are joined.
    """
    most = min(count or readable_count(len(points)), len(points))
    smooth = _smoothed(points, min(_NEIGHBOURS, len(points) // (4 * most)))
    pieces = _kmeans(smooth, min(2 * most, len(points)), np.random.default_rng(seed))
    groups = _joined(smooth, pieces, most, exactly=bool(count))
    nearest = (points @ unit(sums_of(points, groups)).T).argmax(axis=1)
    return nearest if len(np.unique(nearest)) > groups.max() else groups


def sums_of(points: Matrix, groups: Ints) -> Matrix:
    """The sum of each group's points."""
    return np.eye(groups.max() + 1, dtype=np.float32)[groups].T @ points


def _smoothed(points: Matrix, neighbours: int) -> Matrix:
    """Two steps of a random walk on the graph of nearest neighbours."""
    from scipy.sparse import csr_array

    near = nearest_rows(points, points, neighbours + 1)[0]
    bounds = np.arange(len(points) + 1) * near.shape[1]
    graph = csr_array((np.ones(near.size, "f"), near.ravel(), bounds), (len(points),) * 2)
    graph = graph + graph.T
    return unit(graph @ unit(graph @ points))


def _kmeans(points: Matrix, count: int, random: np.random.Generator) -> Ints:
    attempts = []
    for _ in range(_ATTEMPTS if count < 50 else 1):
        chosen = [int(random.integers(len(points)))]
        far = np.full(len(points), 2.0)
        while len(chosen) < count:
            far = np.minimum(far, 1 - points @ points[chosen[-1]]).clip(1e-9)
            chosen.append(int(random.choice(len(points), p=far**2 / (far**2).sum())))
        centroids, groups = points[chosen], np.full(len(points), -1)
        for _ in range(30):
            before, groups = groups, (points @ centroids.T).argmax(axis=1)
            sums = sums_of(points, groups)
            centroids = unit(sums)
            if np.count_nonzero(before != groups) <= len(points) // 500:
                break
        attempts.append((np.linalg.norm(sums, axis=1).sum(), groups))
    return np.unique(max(attempts, key=lambda attempt: attempt[0])[1], return_inverse=True)[1]


def _joined(points: Matrix, pieces: Ints, most: int, exactly: bool) -> Ints:
    sums, sizes = sums_of(points, pieces), np.bincount(pieces).astype(float)
    products, owners = (sums @ sums.T).astype(float), np.arange(len(sizes))
    even = len(points) / most
    smallest = max(_SMALLEST * even, 0 if exactly else min(_FEWEST, 0.6 * even))
    while len(sizes) > (most if exactly else min(most, 2)):
        likeness = products / np.outer(sizes, sizes)
        if sizes.min() < smallest:
            likeness[np.arange(len(sizes)) != sizes.argmin()] = -np.inf
        elif len(sizes) <= most:
            lengths = np.sqrt(products.diagonal().clip(1e-12))
            likeness = products / np.outer(lengths, lengths)
            if likeness[np.triu_indices(len(sizes), 1)].max() < TWINS:
                break
        np.fill_diagonal(likeness, -np.inf)
        kept, gone = sorted(divmod(int(likeness.argmax()), len(sizes)))
        products[kept] += products[gone]
        products[:, kept] += products[:, gone]
        sizes[kept] += sizes[gone]
        products, sizes = np.delete(np.delete(products, gone, 0), gone, 1), np.delete(sizes, gone)
        owners = np.where(owners == gone, kept, owners - (owners > gone))
    return owners[pieces]
