"""Learning classes from a few examples or many, and from the unlabelled documents around them."""

import warnings
from collections.abc import Iterator, Mapping

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, ridge, softmax, unit

from .features import WEIGHTS, Table

Features = Mapping[str, Table]
# For each view a column of weights a class, and the "bias".
Weights = dict[str, Matrix]

_RIDGE_VIEWS, _SVM_VIEWS, _LEARNER = (
    WEIGHTS[name] for name in ("ridge_views", "svm_views", "learner")
)
_ROUNDS = 8


def learn(features: Features, classes: Ints, count: int, penalty: float = 1.0) -> Weights:
    """`classes` is -1 for an unlabelled row."""
    known = np.flatnonzero(classes >= 0)
    broad = _joined(features, _RIDGE_VIEWS)
    targets = np.eye(count, dtype=np.float32)[classes[known]] - np.float32(1 / count)
    first = ridge(broad[known], targets, _LEARNER["first_penalty"] * penalty)
    each = len(known) / count
    svm_vote = each / (each + _LEARNER["equal_vote_examples"])
    if svm_vote < 0.9:
        first = _self_trained(broad, classes, first, penalty)
    weights = _split(first * np.float32(1 - svm_vote), features, _RIDGE_VIEWS)
    fine, bias = _svm(
        _joined({k: v[known] for k, v in features.items()}, _SVM_VIEWS),
        classes[known],
        count,
        penalty,
    )
    # A margin spans 2, and a ridge's targets 1.
    for name, part in _split(fine * np.float32(svm_vote / 2), features, _SVM_VIEWS).items():
        weights[name] = weights.get(name, 0) + part
    return {**weights, "bias": bias * np.float32(svm_vote / 2)}


def learn_names(features: Features, names: Matrix) -> Weights:
    """Classes that have no examples: only the centre of each name's portrait."""
    broad = _joined(features, _RIDGE_VIEWS)
    first = np.zeros((broad.shape[1], len(names)), np.float32)
    first[-names.shape[1] :] = 2 * (names - names.mean(axis=0)).T / _RIDGE_VIEWS["centre"]
    # Some names lie nearer than others to every text, which says nothing of any one text.
    mean = unit(broad.mean(axis=0))
    first -= np.outer(mean, mean @ first)
    found = _self_trained(broad, np.full(len(broad), -1), first, 1.0)
    return {**_split(found, features, _RIDGE_VIEWS), "bias": np.zeros(len(names), np.float32)}


def scores_of(features: Features, weights: Mapping[str, Matrix]) -> Matrix:
    return sum((features[v] @ weights[v] for v in features if v in weights), weights["bias"][None])


def _self_trained(table: Matrix, classes: Ints, first: Matrix, penalty: float) -> Matrix:
    """Learn from a growing share of the surest guesses. The first model anchors the classes."""
    count, unknown = first.shape[1], classes < 0
    if unknown.sum() < 5 * count:
        return first
    # Together the pseudo-labels weigh as much as so many true ones a class.
    mass = min(_LEARNER["pseudo_labels"] * count, 0.5 * unknown.sum())
    anchor = weights = first / ((table @ first)[unknown].std() + 1e-9)
    for share in np.linspace(0.1, 0.9, _ROUNDS):
        scores = table @ weights
        guesses = np.where(unknown, scores.argmax(axis=1), classes)
        runner, winner = np.partition(scores, -2, axis=1)[:, -2:].T
        sure = np.zeros(len(table), bool)
        for label in range(count):
            rows = np.flatnonzero(unknown & (guesses == label) & (winner > runner))
            sure[rows[np.argsort((runner - winner)[rows])[: int(share * len(rows))]]] = True
        votes = np.where(sure, mass / max(sure.sum(), mass), ~unknown).astype(np.float32)
        rows = np.flatnonzero(votes)
        targets = np.eye(count, dtype=np.float32)[guesses[rows]] - np.float32(1 / count)
        roots = np.sqrt(votes[rows, None])
        learnt = ridge(table[rows] * roots, targets * roots, penalty)
        deviation = (table @ learnt)[unknown].std() + 1e-9
        weights = learnt / deviation + _LEARNER["anchor"] * anchor
    return weights * deviation / (1 + _LEARNER["anchor"])


def _svm(table: Table, classes: Ints, count: int, penalty: float) -> tuple[Matrix, Matrix]:
    from sklearn.svm import LinearSVC

    table.indices, table.indptr = (a.astype(np.int32) for a in (table.indices, table.indptr))
    model = LinearSVC(C=1 / penalty, dual=True, tol=0.05, random_state=0, class_weight="balanced")
    with warnings.catch_warnings(action="ignore"):  # One example a class is a fair request.
        model.fit(table, classes)
    weights, bias = model.coef_.T, model.intercept_
    if count == 2:
        weights, bias = np.hstack([-weights, weights]), np.hstack([-bias, bias])
    return weights.astype(np.float32), (bias - bias.mean()).astype(np.float32)


def _joined(features: Features, view_weights: Mapping[str, float]) -> Table:
    from scipy.sparse import hstack

    parts = [
        features[name] * np.float32(view_weights[name]) for name in view_weights if name in features
    ]
    return (
        np.hstack(parts) if view_weights is _RIDGE_VIEWS else hstack([*map(_sparse, parts)], "csr")
    )


def _sparse(table: Table) -> Table:
    """With its zeros: looking for them takes SciPy longer than they cost."""
    from scipy.sparse import csr_array

    if not isinstance(table, np.ndarray):
        return table
    rows, width = table.shape
    columns = np.tile(np.arange(width, dtype=np.int32), rows)
    return csr_array((table.ravel(), columns, np.arange(rows + 1) * width), table.shape)


def _split(weights: Matrix, features: Features, view_weights: Mapping[str, float]) -> Weights:
    names = [name for name in view_weights if name in features]
    parts = np.split(weights, np.cumsum([features[name].shape[1] for name in names])[:-1])
    return {name: part * np.float32(view_weights[name]) for name, part in zip(names, parts)}


def held_out(
    features: Features, classes: Ints, folds: Ints, penalty: float
) -> Iterator[tuple[Ints, Matrix]]:
    """Each fold's rows and their scores, from a model that has not seen them."""
    for fold in np.unique(folds[folds >= 0]):
        held, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        seen = {name: table[rest] for name, table in features.items()}
        weights = learn(seen, classes[rest], classes.max() + 1, penalty)
        yield held, scores_of({name: table[held] for name, table in features.items()}, weights)


def inverse_temperature(
    each: float, scores: Matrix | None = None, truth: Ints | None = None
) -> float:
    """The factor that turns scores into probabilities, with this many examples of each class.

    Held-out scores correct the usual one, and the more so the more of them there are.
    """
    usual = WEIGHTS["calibration"]["inverse_temperature"] * each / (each + 1)
    if scores is None:
        return usual

    def loss(factor: float) -> float:
        chances = softmax(scores * factor)[np.arange(len(scores)), truth]
        return float(-np.log(chances + 1e-6).sum() + 8 * np.log(factor / usual) ** 2)

    return min(np.geomspace(0.5, 30, 60).tolist(), key=loss)
