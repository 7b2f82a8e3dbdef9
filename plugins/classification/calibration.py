"""From scores to probabilities, by temperature scaling with a prior for when examples are few."""

import numpy as np

from textmine.toolkit.arrays import Mask, Matrix, softmax

from .features import WEIGHTS

_FACTORS = np.geomspace(0.5, 40, 40)
# With several labels on a document, each class is judged alone, and from this score it is likely.
_THRESHOLDS = np.linspace(-0.3, 0.6, 19)
_MOST_SCORES, _PRIOR_STRENGTH = 50_000, 8


def predictors(members: Mask, pool: int) -> dict[str, float]:
    """What the usual factor's logarithm is linear in, for these examples and unlabelled texts."""
    examples, count = members.shape
    return {
        "intercept": 1.0,
        "scarcity": count / examples,
        "log_classes": float(np.log(count)),
        "no_pool": float(pool < 5 * count),
    }


def calibrated(members: Mask, pool: int, scores: Matrix, truth: Mask) -> list[float]:
    """The factor and, where labels are several, the threshold: means given the held-out scores."""
    weights = WEIGHTS["calibration"]
    usual = sum(weights[name] * value for name, value in predictors(members, pool).items())
    step, several = 1 + scores.size // _MOST_SCORES, members.sum(axis=1).max() > 1
    scores, truth = scores[::step], truth[::step]
    grid = (
        np.array([(f, t) for f in _FACTORS for t in _THRESHOLDS]) if several else _FACTORS[:, None]
    )

    def log_posterior(point: list[float]) -> float:
        chances = probabilities(scores, point)
        right = np.where(truth, chances, 1 - chances) if several else chances[truth]
        prior = _PRIOR_STRENGTH * np.log(point[0] / np.exp(usual)) ** 2
        return float(
            np.log(right + 1e-3).sum() - prior - sum((t - 0.1) ** 2 / 0.02 for t in point[1:])
        )

    return (softmax(np.array([*map(log_posterior, grid.tolist())])) @ grid).tolist()


def probabilities(scores: Matrix, calibration: list[float]) -> Matrix:
    factor, *threshold = calibration
    if threshold:
        return (1 + np.tanh(factor * (scores - threshold[0]) / 2)) / 2
    return softmax(scores * factor)
