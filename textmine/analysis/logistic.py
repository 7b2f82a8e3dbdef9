"""Multinomial logistic regression on named features and a dense vector, in numpy alone."""

from collections.abc import Sequence

import numpy as np

from textmine.analysis.arrays import Artifact, Ints, Matrix, bounds_of, encode, owners, softmax

_STEPS, _RATE = 120, 0.15


def fit_logistic(
    named: Sequence[Sequence[str]], dense: Matrix, classes: Ints, count: int, penalty: float
) -> Artifact:
    """Each example has a list of the features that hold for it, never empty, and a dense row."""
    features, codes = encode([feature for row in named for feature in row])
    bounds = bounds_of([len(row) for row in named])
    by_feature = np.argsort(codes, kind="stable")
    examples, starts = owners(bounds)[by_feature], bounds_of(np.bincount(codes))[:-1]
    size = len(features)
    weights = np.zeros((size + dense.shape[1], count), np.float32)
    mean, square = np.zeros_like(weights), np.zeros_like(weights)
    for step in range(1, _STEPS + 1):  # Adam, on all the examples at once.
        scores = np.add.reduceat(weights.take(codes, axis=0), bounds[:-1]) + dense @ weights[size:]
        errors = softmax(scores)
        errors[np.arange(len(classes)), classes] -= 1
        gradient = np.vstack(
            [np.add.reduceat(errors.take(examples, axis=0), starts), dense.T @ errors]
        )
        gradient += penalty * weights
        mean += 0.2 * (gradient - mean)
        square += 0.02 * (gradient**2 - square)
        rate = _RATE * (1 - step / (_STEPS + 1)) * (1 - 0.98**step) ** 0.5 / (1 - 0.8**step)
        weights -= rate * mean / (np.sqrt(square) + 1e-6)
    return {"features": features, "weights": weights}


class Logistic:
    def __init__(self, features: Sequence[str], weights: Matrix) -> None:
        self._rows = {feature: row for row, feature in enumerate(features)}
        self._weights = weights

    def __call__(self, named: Sequence[Sequence[str]], dense: Matrix) -> Matrix:
        """Each example's probabilities. A feature that training never saw counts for nothing."""
        scores = dense @ self._weights[len(self._rows) :]
        for row, features in zip(scores, named):
            row += self._weights[[self._rows[f] for f in features if f in self._rows]].sum(axis=0)
        return softmax(scores)
