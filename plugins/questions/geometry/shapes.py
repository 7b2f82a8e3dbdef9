"""Shapes among word vectors: simplices, axes and flat projections."""

from collections.abc import Iterator

import numpy as np

from textmine.toolkit.arrays import Mask, Matrix, Vector


def distance_to_flat(candidates: Matrix, members: Matrix) -> Vector:
    """How far each candidate lies from the flat that passes through the members.

    The simplex of n members and a candidate has the volume of theirs times this height over n, so
    heights rank as volumes do, without a determinant's underflow.
    """
    sides = (members[1:] - members[0]).astype(np.float64)
    _, sizes, directions = np.linalg.svd(sides, full_matrices=False)
    basis = directions[sizes > 1e-6]
    offsets = candidates - members[0].astype(np.float64)
    return np.linalg.norm(offsets - offsets @ basis.T @ basis, axis=1)


def lower_cluster(values: Vector) -> Mask:
    """The smaller values, in the split in two that leaves the least variance."""
    if len(values) < 2:
        return np.ones(len(values), bool)
    ordered = np.sort(values)
    sizes = np.arange(1, len(values))
    between = np.cumsum(ordered - ordered.mean())[:-1] ** 2 / (sizes * sizes[::-1])
    return values <= ordered[between.argmax()]


def unlike(directions: Matrix, most: float) -> Iterator[int]:
    """The unit vectors, in order, whose cosine with each one taken before is within ±most."""
    free = np.ones(len(directions), bool)
    for place, direction in enumerate(directions):
        if free[place]:
            free &= np.abs(directions @ direction) <= most
            yield place


def projected(vectors: Matrix) -> tuple[Matrix, float]:
    """Coordinates on the two principal components, and the share of the variance in those."""
    centred = (vectors - vectors.mean(axis=0)).astype(np.float64)
    variances, directions = np.linalg.eigh(centred.T @ centred)
    places = np.pad(centred @ directions[:, :-3:-1], ((0, 0), (0, 1)))[:, :2]
    # An eigenvector's sign is arbitrary.
    places *= np.where(places[0] > 0, -1, 1)
    total = variances.sum()
    return places, float(variances[-2:].sum() / total) if total > 1e-12 else 1.0
