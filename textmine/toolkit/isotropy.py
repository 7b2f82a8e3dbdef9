"""How vectors fill their space: evening out its directions, and finding its crowded places."""

import numpy as np

from textmine.toolkit.arrays import Mask, Matrix, Vector, unit
from textmine.toolkit.neighbours import nearest_rows

PROBES, _NEAREST = 3000, 5


def whitened(vectors: Matrix, typical: Mask, power: float) -> Matrix:
    """Unit vectors without their mean, and with the strongest directions turned down.

    Those directions tell of frequency and style more than of meaning. A power of 0.5 makes all
    directions equal among the typical vectors.
    """
    sample = vectors[typical] if typical.any() else vectors
    mean = sample.mean(axis=0)
    sample = sample - mean
    variances, directions = np.linalg.eigh((sample.T @ sample).astype(np.float64))
    scales = np.maximum(variances, 1e-3 * variances.mean() + 1e-12) ** -power
    # Rotating back makes the result the same whichever signs the eigenvectors came with.
    transform = ((directions * scales) @ directions.T).astype(np.float32)
    changed = vectors @ transform
    changed -= mean @ transform
    return unit(changed)


def hubness(vectors: Matrix, common: Matrix) -> Vector:
    """Each vector's mean cosine with its nearest common words. A hub is near everything."""
    probes = common[:PROBES]
    if len(probes) <= _NEAREST:
        return np.zeros(len(vectors), np.float32)
    # The nearest of all may be the word itself.
    return nearest_rows(vectors, probes, _NEAREST + 1)[1][:, 1:].mean(axis=1)
