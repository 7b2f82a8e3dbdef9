"""Placing a corpus's terms among the base vectors, as far as the corpus's evidence goes."""

from collections.abc import Callable

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, blocks, ridge, unit

# The most that a corpus moves a word that the base knows, and the count at which it moves it half.
_MOST_SHIFT, _HALF_SHIFT = 0.7, 25
# The count at which a term that only the corpus knows is half trusted.
_HALF_TRUST = 2.0
# A word has a sense of its own only where it is more than so many times as common as in general.
_KEYNESS = 4
# The cosine with its contexts under which a word is used in another sense than the base's.
_SAME_SENSE = 0.25
# How far a word moves where the corpus narrows its sense, and how much further for another sense.
_NARROWED, _CHANGED = 0.3, 2.0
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
) -> tuple[Vector, Matrix]:
    """Move the `vectors` towards their terms' contexts.

    Gives how far to trust each, and how much of its start and of its contexts each now holds.

    They start as the base's unit vectors times `confidence`, which says from 0 to 1 how well each
    stands for its term. `trained` has word2vec's vectors for the first terms.
    """
    trained_mean = corpus_mean(trained, counts)

    def features(rows: slice | Ints) -> Matrix:
        return np.hstack([centred(context[rows], shared), centred(trained[rows], trained_mean)])

    mapping = _linear_map(features, vectors, ((confidence == 1) & (counts >= 3))[: len(trained)])
    evidence = (counts / (counts + _HALF_TRUST)).astype(np.float32)
    shift = (_MOST_SHIFT * counts / (counts + _HALF_SHIFT)).astype(np.float32)
    held = np.zeros((len(vectors), 2), np.float32)
    for rows in blocks(len(vectors)):
        learnt = centred(context[rows], shared)
        evidence[rows] *= learnt.any(axis=1)
        if seen := len(trained[rows]):
            learnt[:seen] += unit(features(slice(rows.start, rows.start + seen)) @ mapping)
        share = confidence[rows] * shift[rows] + (1 - confidence[rows]) * evidence[rows]
        moved = vectors[rows] + unit(learnt) * share[:, None]
        lengths = np.linalg.norm(moved, axis=1, keepdims=True).clip(1e-12)
        vectors[rows], held[rows] = moved / lengths, np.c_[confidence[rows], share] / lengths
    return confidence + (1 - confidence) * evidence, held


def own_sense(counts: Ints, keyness: Vector, agreement: Vector) -> Vector:
    """How much of its contexts to add to a word's base vector, to have what it means in a corpus.

    `keyness` is how many times as common it is as in general, and `agreement` its base vector's
    cosine with its contexts. A word that is no commoner than usual shows no sense of its own.
    """
    excess = (1 - _KEYNESS / keyness).clip(0)
    unlike = (1 - agreement / _SAME_SENSE).clip(0, 1)
    # Few contexts are unlike any word, so another sense needs more of them.
    evidence = counts / (counts + _HALF_SHIFT)
    return evidence * excess * (_NARROWED + _CHANGED * evidence * unlike**2)


def sense_shares(
    base: Matrix, anchors: Ints, vectors: Matrix, held: Matrix, shifts: Vector
) -> Matrix:
    """The shares of each joined vector and of its anchor in the base that make its `own_sense`."""
    shares = np.tile(np.array([1, 0], np.float32), (len(vectors), 1))
    anchored = np.flatnonzero(anchors >= 0)
    for part in blocks(len(anchored)):
        rows = anchored[part]
        own = shifts[rows] / held[rows, 1].clip(1e-6)
        general = 1 - own * held[rows, 0]
        sense = own[:, None] * vectors[rows] + general[:, None] * base[anchors[rows]]
        shares[rows] = np.c_[own, general] / np.linalg.norm(sense, axis=1, keepdims=True)
    return shares


def centred(vectors: Matrix, mean: Vector) -> Matrix:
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
