"""Score regularisation: documents that are alike tend to answer the same queries."""

import numpy as np

from textmine.artifacts import Portraits
from textmine.toolkit.arrays import Ints, Vector, row_ids

_NEIGHBOURS, _WEIGHT = 6, 1.3
# Neighbours whose squared cosines add up to this count half.
_FAINT = 0.02
# A query of the first number of words is matched literally, and one of the second is a subject.
_SHORT, _LONG = 2, 7


def regularised(scores: Vector, rows: Ints, portraits: Portraits, words: int) -> Vector:
    """Sentences' scores, dealt out again in an order that heeds their documents' neighbours.

    The best sentence stays first, as a fact may stand in one odd document.
    """
    documents, places = np.unique(rows, return_inverse=True)
    if words <= _SHORT or len(documents) <= _NEIGHBOURS or not portraits.documents:
        return scores
    best = np.full(len(documents), -np.inf)
    np.maximum.at(best, places, scores)
    near = _cosines(portraits, documents)
    near = (near * (near >= np.partition(near, -_NEIGHBOURS)[:, -_NEIGHBOURS, None])) ** 2
    pull = near @ (best - np.median(best)) / (near.sum(axis=1) + _FAINT)
    moved = scores + _WEIGHT * min((words - _SHORT) / (_LONG - _SHORT), 1) * pull[places]
    moved[scores.argmax()] = np.inf
    dealt = np.empty_like(scores)
    dealt[np.argsort(-moved, kind="stable")] = np.sort(scores)[::-1]
    return dealt


def _cosines(portraits: Portraits, documents: Ints) -> Vector:
    """Of each document's portrait with each other's."""
    stored = portraits.stored.take(documents)
    _, terms, holders = np.unique(stored.terms, return_inverse=True, return_counts=True)
    shared = holders[terms] > 1
    columns = (np.cumsum(holders > 1) - 1)[terms[shared]]
    table = np.zeros((len(documents), np.count_nonzero(holders > 1)), np.float32)
    table[row_ids(stored.bounds)[shared], columns] = stored.weights[shared]
    cosines = table @ table.T
    np.fill_diagonal(cosines, 0)
    return cosines
