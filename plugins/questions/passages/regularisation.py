"""Score regularisation: documents that are alike tend to answer the same queries."""

import numpy as np

from textmine.artifacts.portraits import Rows
from textmine.toolkit.arrays import Ints, Vector, row_ids

from .tables import numbered

_NEIGHBOURS, _WEIGHT = 6, 1.3
# Neighbours whose squared cosines add up to this count half.
_FAINT = 0.02
# A query of the first number of words is matched literally, and one of the second is a subject.
_SHORT, _LONG = 2, 7


def regularised(scores: Vector, places: Ints, portraits: Rows, words: int) -> Vector:
    """Sentences' scores, dealt out again in an order that heeds their documents' neighbours.

    `places` are their documents' among the portraits. The best sentence stays first, as a fact may
    stand in one odd document.
    """
    if words <= _SHORT or len(portraits) <= _NEIGHBOURS:
        return scores
    best = np.full(len(portraits), -np.inf)
    np.maximum.at(best, places, scores)
    near = _cosines(portraits)
    near = (near * (near >= np.partition(near, -_NEIGHBOURS)[:, -_NEIGHBOURS, None])) ** 2
    pull = near @ (best - np.median(best)) / (near.sum(axis=1) + _FAINT)
    moved = scores + _WEIGHT * min((words - _SHORT) / (_LONG - _SHORT), 1) * pull[places]
    moved[scores.argmax()] = np.inf
    dealt = np.empty_like(scores)
    dealt[np.argsort(-moved, kind="stable")] = np.sort(scores)[::-1]
    return dealt


def _cosines(stored: Rows) -> Vector:
    """Of each portrait with each other."""
    holders = np.bincount(terms := numbered(stored.terms)[1])
    shared = holders[terms] > 1
    columns = (np.cumsum(holders > 1) - 1)[terms[shared]]
    table = np.zeros((len(stored), np.count_nonzero(holders > 1)), np.float32)
    table[row_ids(stored.bounds)[shared], columns] = stored.weights[shared]
    cosines = table @ table.T
    np.fill_diagonal(cosines, 0)
    return cosines
