"""Placing a corpus's terms among the base vectors, as far as the corpus's evidence goes."""

from dataclasses import dataclass
from typing import Any

import numpy as np

from textmine.analysis.arrays import Ints, Mask, Matrix, Vector, bounds_of, owners, unit

_WINDOW = 6
_CHUNK = 400_000
# The most that a corpus moves a word that the base knows, and the count at which it moves it half.
_PULL, _HALF_PULL = 0.7, 25
# The count at which a term that only the corpus knows is half trusted.
_HALF_TRUST = 2.0
_RIDGE = 8.0


@dataclass(frozen=True)
class Joined:
    vectors: Matrix
    # From 0 to 1: how far each vector can be trusted.
    trust: Vector


def cooccurrence(stream: Ints, bounds: Ints, size: int) -> Any:
    """A sparse symmetric matrix of how often two different terms stand near each other."""
    from scipy.sparse import csr_array

    document = owners(bounds)
    total = csr_array((size, size), dtype=np.float32)
    for start in range(0, len(stream), _CHUNK):
        rows, columns, weights = [], [], []
        for gap in range(1, _WINDOW + 1):
            left = np.arange(start, min(start + _CHUNK, len(stream) - gap))
            left = left[
                (document[left] == document[left + gap]) & (stream[left] != stream[left + gap])
            ]
            rows.append(stream[left])
            columns.append(stream[left + gap])
            weights.append(np.full(len(left), 1 - (gap - 1) / (_WINDOW + 2), np.float32))
        pairs = np.concatenate(rows), np.concatenate(columns)
        total += csr_array((np.concatenate(weights), pairs), (size, size))
    return total + total.T


def associations(counts: Any) -> Any:
    """Co-occurrence weighted by how much more often it happens than by chance."""
    totals = np.asarray(counts.sum(axis=1)) + 1e-9
    smoothed = totals**0.75
    weighted = counts.copy()
    expected = np.repeat(totals.astype(np.float32), np.diff(counts.indptr))
    expected *= (smoothed / smoothed.sum()).astype(np.float32)[counts.indices]
    weighted.data = np.sqrt(counts.data) * np.log(counts.data / expected).clip(0)
    weighted.eliminate_zeros()
    return weighted


def strongest(company: Any, most: int) -> tuple[Ints, Ints, Vector]:
    """Each term's most telling companions, as bounds, terms and strengths."""
    rows = owners(company.indptr)
    order = np.lexsort((-company.data, rows))
    kept = order[np.arange(len(order)) - company.indptr[rows] < most]
    bounds = bounds_of(np.minimum(np.diff(company.indptr), most))
    return bounds, company.indices[kept].astype(np.int32), np.log1p(company.data[kept])


def join(prior: Matrix, sure: Vector, counts: Ints, company: Any, trained: Matrix) -> Joined:
    """Blend what the base says of each term with the company that it keeps in the corpus.

    `prior` has the base's unit vectors, and `sure` says from 0 to 1 how well each stands for its
    term. `trained` has word2vec's vectors for the first terms.
    """
    context = company @ (prior * sure[:, None])
    frequent = np.sqrt(counts) * context.any(axis=1)
    context = _centred(unit(context), frequent)
    learnt = _translated(context, trained, prior, (sure == 1) & (counts >= 3), counts)
    evidence = (counts / (counts + _HALF_TRUST) * context.any(axis=1)).astype(np.float32)
    pull = (_PULL * counts / (counts + _HALF_PULL)).astype(np.float32)
    learnt *= (sure * pull + (1 - sure) * evidence)[:, None]
    learnt += prior * sure[:, None]
    return Joined(unit(learnt), sure + (1 - sure) * evidence)


def _centred(vectors: Matrix, weights: Vector) -> Matrix:
    """Without the direction that the whole corpus shares. A zero vector stays zero."""
    present = vectors.any(axis=1)
    # Small corpora keep part of it: with few terms, the mean is mostly their own.
    mean = weights.astype(np.float32) @ vectors / np.float32(weights.sum() + 20)
    vectors -= mean
    vectors[~present] = 0
    return unit(vectors)


def _translated(
    context: Matrix, trained: Matrix, prior: Matrix, known: Mask, counts: Ints
) -> Matrix:
    """Each term's context, and the base vector that its context and word2vec vector predict.

    The prediction is a ridge regression over the terms that both the corpus and the base know.
    """
    size, width = len(trained), prior.shape[1]
    features = np.hstack([context[:size], _centred(unit(trained), np.sqrt(counts[:size]))])
    rows = np.flatnonzero(known[:size])[:30_000]
    seen = features[rows]
    start = np.eye(features.shape[1], width, dtype=np.float32) * np.float32(0.3)
    gram = seen.T @ seen + _RIDGE * np.eye(features.shape[1], dtype=np.float32)
    mapping = np.linalg.solve(gram, seen.T @ prior[rows] + _RIDGE * start)
    learnt = context.copy()
    learnt[:size] += unit(features @ mapping)
    return unit(learnt)
