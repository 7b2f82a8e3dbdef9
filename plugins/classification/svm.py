"""Many squared-hinge SVMs over the same examples, in one pass through them a step."""

from collections.abc import Mapping
from typing import Any

import numpy as np

from textmine.toolkit.arrays import Matrix, Vector

from .tables import Tables, Weights

_TOLERANCE = 1e-3
# The loss's curvature at a usual example, for the direct views and for those of the terms.
_CURVATURE, _TERMS_CURVATURE = 0.3, 0.02


def svm(
    examples: Tables,
    strengths: Mapping[str, Any],
    signs: Matrix,
    costs: Matrix,
    offsets: Matrix | float = 0,
    start: Matrix | None = None,
    most_steps: int = 20,
) -> tuple[Weights, Matrix]:
    """An SVM for each column, by preconditioned conjugate gradients in the primal (Chapelle 2007).

    It gives the direct views' weights, and for the terms' views a multiple of each example. The
    `offsets` are added to the examples' scores. The search begins from the multiples in `start`.
    """
    examples, costs = examples.narrowed(), 2 * costs
    gains = {view: np.float32(strength) ** 2 for view, strength in strengths.items()}

    def kernel(dual: Matrix) -> Matrix:
        return examples.scores(examples.primal(dual, strengths))

    def gained(sums: Weights) -> Weights:
        return {view: gains[view] * total for view, total in sums.items()}

    def inner(a: Weights, b: Weights) -> Vector:
        return sum((_dot(a[view], b[view]) for view in b), np.zeros(signs.shape[1], np.float32))

    # Each view's largest eigenvalues grow with the examples, and would take most of the steps.
    used = np.float32(1) * np.any(costs, axis=1)[..., None]
    rate = 1 / (1 + _TERMS_CURVATURE * _dot(used, kernel(used)) / max(used.sum(), 1))
    rates = {v: 1 / (1 + _CURVATURE * x) for v, x in gained(examples.squares(used[:, 0])).items()}

    # The direct weights are `gained(sums)`, and `slack` is each example's way to the margin.
    dual = np.zeros_like(costs) if start is None else start.copy()
    sums: dict[str, Any] = examples.sums(dual)
    slack = 1 - signs * offsets
    if start is not None:
        slack -= signs * (kernel(dual) + examples.scores(gained(sums)))
    step = shift = last = np.zeros_like(costs)
    steps: dict[str, Any]
    steps = lasts = {view: 0 * total for view, total in sums.items()}
    size = first = np.zeros(signs.shape[1], np.float32)
    for count in range(most_steps):
        pull = costs * signs * slack.clip(0)
        descent = pull - dual
        descents = {view: total - sums[view] for view, total in examples.sums(pull).items()}
        shifted = kernel(descent) * rate
        scaled: dict[str, Any] = {view: rates[view] * total for view, total in descents.items()}
        before, size = size, (_dot(descent, shifted) + inner(descents, gained(scaled))).clip(1e-20)
        first = first if count else np.minimum(size, 1)
        if (size <= _TOLERANCE**2 * first).all():
            break
        overlap: Any = _dot(last, shifted) + inner(lasts, gained(scaled))
        memory: Any = ((size - overlap) / before).clip(0) if count else 0 * size
        step, shift = memory * step + rate * descent, memory * shift + shifted
        steps = {view: memory * steps[view] + total for view, total in scaled.items()}
        last, lasts, moves = descent, descents, gained(steps)
        moved = signs * (shift + examples.scores(moves))
        slope, curve = _dot(dual, shift) + inner(sums, moves), _dot(step, shift)
        length: Any = _length(slope, (curve + inner(steps, moves)).clip(1e-20), slack, moved, costs)
        dual += length * step
        slack -= length * moved
        sums = {view: total + length * steps[view] for view, total in sums.items()}
    return gained(sums), dual


def _length(slope: Vector, curve: Vector, slack: Matrix, moved: Matrix, costs: Matrix) -> Vector:
    """Newton's method along a step, on which the penalty has this slope and curvature."""
    length, weighted = np.zeros_like(slope), costs * moved
    for count in range(3):
        left = slack - length * moved if count else slack
        active = weighted * (left > 0)
        length -= (slope + length * curve - _dot(active, left)) / (curve + _dot(active, moved))
    return length


def _dot(a: Matrix, b: Matrix) -> Vector:
    return np.einsum("ij,ij->j", a, b)
