"""Sign sketches: a bit for each side of a plane, so that a large table is searched in a few words.

A query's heights above the planes, summed with a row's signs, are in proportion to their cosine,
give or take chance. The search itself is compiled, and importing that takes a third of a second.
"""

import math

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Matrix, Vector, blocks

BITS = 512
# A smaller table is scanned whole about as fast.
_WORTH_A_SKETCH = 60_000
# How many standard deviations of bad luck a true neighbour may have and still be looked at.
_MARGIN = 4.0
# The step at which sixteen levels follow a normal distribution best.
_STEP = 0.335
_DIGITS = np.array([[1], [2], [4], [8]], np.uint8)


def sketched(vectors: Matrix) -> Artifact:
    """What `ceilings` needs, if the table is large enough to gain by it."""
    if len(vectors) < _WORTH_A_SKETCH:
        return {}
    random, dim = np.random.default_rng(0), vectors.shape[1]
    turns = [np.linalg.qr(random.normal(size=(dim, dim)))[0] for _ in range(-(-BITS // dim))]
    planes = np.hstack(turns)[:, :BITS].astype(np.float32)
    sides = (vectors[rows] @ planes > 0 for rows in blocks(len(vectors)))
    words = [np.packbits(block, axis=-1).view(np.uint64) for block in sides]
    return {"sketch": np.concatenate(words).T.copy(), "sketch.planes": planes}


def ceilings(artifact: Artifact, query: Vector, weight: Vector, out: Vector) -> None:
    """Write what each row's weighted cosine with a unit vector will not exceed, bad luck aside."""
    from textmine.toolkit.sketch_kernel import bound

    # The compiled loops check no bounds, and stored arrays may be damaged.
    if artifact["sketch"].shape != (BITS // 64, len(weight)) or len(out) != len(weight):
        raise ValueError("the sketch is not of these vectors")
    heights = query @ artifact["sketch.planes"] * np.float32(math.sqrt(len(query)))
    levels = np.clip(np.floor(heights / _STEP + 8), 0, 15).astype(np.uint8)
    digits = np.packbits(levels.reshape(BITS) & _DIGITS, axis=-1).view(np.uint64)
    scale = math.sqrt(math.pi / 2) / max(float((2.0 * levels - 15) @ heights), 1e-6)
    # Signs err, and so do four digits, and so do the planes that make up no whole turn.
    spare = BITS % len(query)
    variance = math.pi / 2 - 1 + 0.02 + spare * (1 - spare / len(query)) / BITS
    margin = _MARGIN * math.sqrt(variance / BITS)
    bound(artifact["sketch"], digits, np.float32(scale), np.float32(margin), weight, out)


def exact_cosines(vectors: Matrix, rows: Ints, query: Vector) -> Vector:
    from textmine.toolkit.sketch_kernel import dots

    if vectors.shape[1] != len(query) or rows.max(initial=-1) >= len(vectors):
        raise ValueError("these vectors have no such rows")
    return dots(vectors.reshape(-1), rows, query)
