"""Learning classes from a few examples or many, and from the unlabelled documents around them."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from textmine.toolkit.arrays import Mask, Matrix, Vector, unit

from .features import DENSE, WEIGHTS
from .tables import Tables, Weights

_LEARNER = WEIGHTS["learner"]
_LEARNERS_VIEWS = ("ridge_views", "svm_views")
# The strengths of tone and of tags where they say nothing of the classes, and where they tell them.
_TONE, _TAGS = (0.08, 0.8), (0.2, 2.2)
# Where classes go by tone, this share of its variance lies between them.
_TONE_SHARE = 0.4
_ROUNDS, _MOST_STEPS, _TOLERANCE = 8, 60, 0.01


class Fit(NamedTuple):
    """A model: the dense block's weights, and for the other views a multiple of each example.

    `tags` is the strength of that view.
    """

    dense: Matrix
    dual: Matrix
    tags: float

    def weights(self, examples: Tables) -> Weights:
        return {**examples.primal(self.dual, _svm_strengths(0, self.tags)), "dense": self.dense}


def learn(examples: Tables, members: Mask, pool: Matrix, penalty: float = 1.0) -> Fit:
    """`members` has each example's classes, and `pool` the dense block of unlabelled documents."""
    count, trust = members.shape[1], tone_trust(examples.dense, members, pool)
    strengths, fine = (strengths_of(examples.dense, views, trust) for views in _LEARNERS_VIEWS)
    known = examples.dense * strengths
    targets = members - np.float32(1 / count)
    gram, sums = known.T @ known, known.T @ targets
    first = _solved(gram, sums, _LEARNER["first_penalty"] * penalty)
    each = len(members) / count
    svm_vote = each / (each + _LEARNER["equal_vote_examples"])
    # Self-training gives each text one class, and so would unlearn the second labels.
    if svm_vote < 0.9 and members.sum() < 1.1 * len(members):
        first = _self_trained(pool * strengths, gram, sums, first, penalty)
    balance = each / members.sum(axis=0).clip(1)
    costs = np.where(members, balance, balance[::-1] if count == 2 else 1) / penalty
    tags = float(np.interp(_agreement(examples, members) ** 2, [0, 1], _TAGS))
    dual = svm(
        examples.kernel(_svm_strengths(fine[:, None], tags)), np.where(members, 1, -1), costs
    )
    dual *= svm_vote / 2  # A margin spans 2, and a ridge's targets 1.
    dense = first.T * strengths * np.float32(1 - svm_vote) + dual.T @ examples.dense * fine**2
    return Fit(dense.T, dual, tags)


def learn_from(examples: Tables, members: Mask, seen: Mask, pool: Matrix, penalty: float) -> Fit:
    """A model of some of the examples."""
    fit = learn(examples.take(np.flatnonzero(seen)), members[seen], pool, penalty)
    dual = np.zeros(members.shape, np.float32)
    dual[seen] = fit.dual
    return fit._replace(dual=dual)


def _agreement(examples: Tables, members: Mask) -> float:
    """Cohen's kappa of the classes of examples that share a @handle or a #tag."""
    tags, sizes = examples.style["tags"], members.sum(axis=0)
    own = float((tags.data**2).sum())
    alike, every = ((tags.T @ members) ** 2).sum() - own, (tags.sum(axis=0) ** 2).sum() - own
    chance = (sizes * (sizes - 1)).sum() / max(sizes.sum() ** 2 - sizes.sum(), 1)
    return float(np.clip((alike - chance * every) / ((1 - chance) * every + 4), 0, 1))


def tone_trust(dense: Matrix, members: Mask, pool: Matrix) -> float:
    """The probability that the classes differ in tone, by the Bayes factor of a one-way ANOVA."""
    column = DENSE["tone"].start
    every = np.r_[dense[:, column], pool[:, column]]
    scores, sizes = (dense[:, column] - every.mean()) / (every.std() + 0.05), members.sum(axis=0)
    between, within = _TONE_SHARE, 1 - _TONE_SHARE
    spread, squares = within + sizes * between, scores**2 @ members
    apart = (squares - between * (scores @ members) ** 2 / spread) / within
    odds = (squares - apart - (sizes - 1) * np.log(within) - np.log(spread)).sum() / 2
    # Classes that go by tone are few.
    odds -= max(len(sizes) - 3, 0)
    return float(1 + np.tanh(odds / 2)) / 2


def learn_names(pool: Matrix, names: Matrix) -> Matrix:
    """Dense weights for classes that have no examples: only the centre of each name's portrait."""
    strengths = strengths_of(pool, "ridge_views", 0)
    table, first = pool * strengths, np.zeros((len(strengths), len(names)), np.float32)
    first[DENSE["centre"]] = 2 * (names - names.mean(axis=0)).T / WEIGHTS["ridge_views"]["centre"]
    # Some names lie nearer than others to every text, which says nothing of any one text.
    mean = unit(table.mean(axis=0))
    first -= np.outer(mean, mean @ first)
    nothing = np.zeros((len(strengths), len(strengths)), np.float32)
    return _self_trained(table, nothing, 0 * first, first, 1.0) * strengths[:, None]


def strengths_of(dense: Matrix, views: str, trust: float) -> Vector:
    """What each column of the dense block is multiplied by, given the `tone_trust`."""
    found = np.zeros(dense.shape[1], np.float32)
    for view, columns in DENSE.items():
        found[columns] = WEIGHTS[views].get(view, 0)
    found[DENSE["tone"]] = np.interp(trust, [0, 1], _TONE)
    return found


def _svm_strengths(dense: Matrix | float, tags: float) -> dict[str, Any]:
    return {**WEIGHTS["svm_views"], "dense": dense, "tags": tags, "bias": 1}


def _solved(gram: Matrix, sums: Matrix, penalty: float) -> Matrix:
    from scipy.linalg import cho_factor, cho_solve

    # Rounding grows with the number of rows, and must not outweigh the penalty.
    ridge = max(penalty, 1e-6 * float(gram.trace())) * np.eye(len(gram), dtype=np.float32)
    return cho_solve(cho_factor(gram + ridge, check_finite=False), sums, check_finite=False)


def _self_trained(
    pool: Matrix, gram: Matrix, sums: Matrix, first: Matrix, penalty: float
) -> Matrix:
    """Learn from a growing share of the surest guesses. The first model anchors the classes.

    `gram` and `sums` are the normal equations of the true examples.
    """
    count = first.shape[1]
    if len(pool) < 5 * count:
        return first
    # Together the pseudo-labels weigh as much as so many true ones a class.
    mass = min(_LEARNER["pseudo_labels"] * count, 0.5 * len(pool))
    anchor = weights = first / ((pool @ first).std() + 1e-9)
    scores, sure, sure_gram = pool @ first, np.zeros(len(pool), bool), np.zeros_like(gram)
    for share in np.linspace(0.1, 0.9, _ROUNDS):
        guesses, was, sure = scores.argmax(axis=1), sure, np.zeros(len(pool), bool)
        runner, winner = np.partition(scores, -2, axis=1)[:, -2:].T
        for label in range(count):
            rows = np.flatnonzero((guesses == label) & (winner > runner))
            sure[rows[np.argsort((runner - winner)[rows])[: int(share * len(rows))]]] = True
        joined, left = pool[sure & ~was], pool[was & ~sure]
        sure_gram += joined.T @ joined - left.T @ left
        targets = (np.eye(count, dtype=np.float32)[guesses] - np.float32(1 / count)) * sure[:, None]
        vote = np.float32(mass / max(sure.sum(), mass))
        learnt = _solved(gram + vote * sure_gram, sums + vote * (targets.T @ pool).T, penalty)
        deviation = (pool @ learnt).std() + 1e-9
        weights = learnt / deviation + _LEARNER["anchor"] * anchor
        scores = pool @ weights
    return weights * deviation / (1 + _LEARNER["anchor"])


def svm(kernel: Callable[[Matrix], Matrix], signs: Any, costs: Matrix) -> Matrix:
    """A squared-hinge SVM for each column, by conjugate gradients in the primal (Chapelle 2007).

    `kernel` multiplies by the examples' Gram matrix, and their scores are `kernel(result)`.
    """
    signs, costs = signs.astype(np.float32), 2 * costs.astype(np.float32)
    dual, scores, step, moved, last = (np.zeros_like(signs) for _ in range(5))
    size: Vector | None = None
    start: Vector | None = None

    def dot(a: Matrix, b: Matrix) -> Vector:
        return np.einsum("ij,ij->j", a, b)

    for _ in range(_MOST_STEPS):
        gradient = dual + costs * (signs * scores < 1) * (scores - signs)
        pushed = kernel(gradient)
        before, size = size, dot(gradient, pushed).clip(1e-20)
        if start is not None and (size <= _TOLERANCE**2 * start).all():
            break
        # The first gradient is mostly the classes' sizes, which grow with the examples.
        start = np.minimum(size, len(signs)) if start is None else start
        memory = 0 if before is None else ((size - dot(last, pushed)) / before).clip(0)
        step, moved, last = memory * step - gradient, memory * moved - pushed, gradient
        slope, curve, length = dot(dual, moved), dot(step, moved).clip(1e-20), np.float32(0)
        for _ in range(3):  # Newton's method along the step.
            there = scores + length * moved
            active = costs * (signs * there < 1) * moved
            length -= (slope + length * curve + dot(active, there - signs)) / (
                curve + dot(active, moved)
            )
        dual, scores = dual + length * step, scores + length * moved
    return dual
