"""Sign sketches: a bit for each side of a plane, so that a large table is searched in a few words.

Two vectors at an angle differ in that share of half a turn of their bits, give or take chance.
"""

import numpy as np

from textmine.analysis.arrays import Artifact, Ints, Matrix, Vector

_BITS = 512
# A smaller table is scanned whole about as fast.
_WORTH_A_SKETCH = 60_000
# How many standard deviations of bad luck a true neighbour may have and still be looked at.
_MARGIN = 4.0


def sketched(vectors: Matrix) -> Artifact:
    """What `differing_bits` needs, if the table is large enough to gain by it."""
    if len(vectors) < _WORTH_A_SKETCH:
        return {}
    random, dim = np.random.default_rng(0), vectors.shape[1]
    turns = [np.linalg.qr(random.normal(size=(dim, dim)))[0] for _ in range(-(-_BITS // dim))]
    planes = np.hstack(turns)[:, :_BITS].astype(np.float32)
    words = [
        _signs(vectors[start : start + 8192], planes) for start in range(0, len(vectors), 8192)
    ]
    return {"sketch": np.concatenate(words).T.copy(), "sketch.planes": planes}


def _signs(vectors: Matrix, planes: Matrix) -> Ints:
    return np.packbits(vectors @ planes > 0, axis=-1).view(np.uint64)


def differing_bits(artifact: Artifact, query: Vector) -> Ints:
    sketch = artifact["sketch"]
    total = np.zeros(sketch.shape[1], np.uint16)
    differing, counts = np.empty(len(total), np.uint64), np.empty(len(total), np.uint8)
    for row, word in zip(sketch, _signs(query, artifact["sketch.planes"])):
        total += np.bitwise_count(np.bitwise_xor(row, word, out=differing), out=counts)
    return total


def most_bits(cosine: float) -> int:
    """The most bits in which a vector at least this close will differ."""
    share = np.arccos(np.clip(cosine, -1, 1)) / np.pi
    # Planes at right angles to each other err less than random ones.
    return int(_BITS * share + 0.85 * _MARGIN * np.sqrt(_BITS * share * (1 - share))) + 1
