"""Multinomial logistic regression on named features and a dense vector, in numpy alone."""

from collections.abc import Sequence

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Matrix, bounds_of, encode, row_ids, softmax

_BATCH, _RATE, _CALM, _DROPOUT = 128, 0.3, 0.1, 0.25


def fit_logistic(
    named: Sequence[Sequence[str]], dense: Matrix, classes: Ints, count: int, epochs: int
) -> Artifact:
    """Each example has a list of the features that hold for it, never empty, and a dense row."""
    features, codes = encode([feature for row in named for feature in row])
    bounds, size = bounds_of([len(row) for row in named]), len(features)
    # Every example's features, padded with a spare one that stays at zero.
    table = np.full((len(named), np.diff(bounds).max()), size, np.int32)
    table[row_ids(bounds), np.arange(len(codes)) - bounds[row_ids(bounds)]] = codes
    sparse, wide = (
        np.zeros((size + 1, count), np.float32),
        np.zeros((dense.shape[1], count), np.float32),
    )
    sparse_squares, wide_squares = np.full_like(sparse, _CALM), np.full_like(wide, _CALM)
    random = np.random.default_rng(0)
    for _ in range(epochs):  # AdaGrad. Features go missing at random, so that none is relied on.
        for batch in np.array_split(random.permutation(len(named)), len(named) // _BATCH + 1):
            rows, vectors = table[batch], dense[batch]
            rows[random.random(rows.shape) < _DROPOUT] = size
            errors = softmax(sparse.take(rows, axis=0).sum(axis=1) + vectors @ wide)
            errors[np.arange(len(batch)), classes[batch]] -= 1
            touched, places = np.unique(rows, return_inverse=True)
            holds = np.zeros((len(touched), len(batch)), np.float32)
            holds[places.reshape(rows.shape), np.arange(len(batch))[:, None]] = 1
            holds[touched == size] = 0
            for weights, squares, at, gradient in (
                (sparse, sparse_squares, touched, holds @ errors),
                (wide, wide_squares, slice(None), vectors.T @ errors),
            ):
                squares[at] += gradient**2
                weights[at] -= _RATE * gradient / np.sqrt(squares[at])
    weights = np.vstack([sparse[:-1] * (1 - _DROPOUT), wide])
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
