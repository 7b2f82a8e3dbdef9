"""Placing a corpus's terms among the base vectors, as far as the corpus's evidence goes."""

from collections.abc import Callable

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, blocks, ridge, unit

# The most that a corpus moves a word that the base knows, and the count at which it moves it half.
_MOST_SHIFT, _HALF_SHIFT = 0.7, 25
# The count at which a term that only the corpus knows is half trusted.
_HALF_TRUST = 2.0
_RIDGE, _MOST_EXAMPLES = 8.0, 30_000


def corpus_mean(vectors: Matrix, counts: Ints) -> Vector:
    """What the whole corpus has in common. With few terms it is mostly their own, and is shrunk."""
    total, mass = np.zeros(vectors.shape[1], np.float32), 20.0
    for rows in blocks(len(vectors)):
        block = vectors[rows].astype(np.float32)
        weights = np.sqrt(counts[rows], dtype=np.float32) * block.any(axis=1)
        total += weights @ block
        mass += float(weights.sum())
    return total / np.float32(mass)


def join(
    vectors: Matrix,
    confidence: Vector,
    counts: Ints,
    context: Matrix,
    shared: Vector,
    trained: Matrix,
) -> Vector:
    """Move the `vectors` towards their terms' contexts, and say how far to trust each.

    They start as the base's unit vectors times `confidence`, which says from 0 to 1 how well each
    stands for its term. `trained` has word2vec's vectors for the first terms.
    """
    trained_mean = corpus_mean(trained, counts)

    def features(rows: slice | Ints) -> Matrix:
        return np.hstack([_centred(context[rows], shared), _centred(trained[rows], trained_mean)])

    mapping = _linear_map(features, vectors, ((confidence == 1) & (counts >= 3))[: len(trained)])
    evidence = (counts / (counts + _HALF_TRUST)).astype(np.float32)
    shift = (_MOST_SHIFT * counts / (counts + _HALF_SHIFT)).astype(np.float32)
    for rows in blocks(len(vectors)):
        learnt = _centred(context[rows], shared)
        evidence[rows] *= learnt.any(axis=1)
        if seen := len(trained[rows]):
            learnt[:seen] += unit(features(slice(rows.start, rows.start + seen)) @ mapping)
        share = confidence[rows] * shift[rows] + (1 - confidence[rows]) * evidence[rows]
        vectors[rows] = unit(vectors[rows] + unit(learnt) * share[:, None])
    return confidence + (1 - confidence) * evidence


def _centred(vectors: Matrix, mean: Vector) -> Matrix:
    """A zero vector stays zero."""
    vectors = vectors.astype(np.float32)
    vectors -= mean * vectors.any(axis=1, keepdims=True)
    return unit(vectors)


def _linear_map(features: Callable[[Ints], Matrix], prior: Matrix, known: Mask) -> Matrix:
    """A ridge regression from features to base vectors, over the terms that have both."""
    rows = np.flatnonzero(known)[:_MOST_EXAMPLES]
    seen = features(rows)
    start = np.eye(seen.shape[1], prior.shape[1], dtype=np.float32) * np.float32(0.3)
    return ridge(seen, prior[rows], _RIDGE, start)
