"""Learning classes from a few examples or many, and from the unlabelled documents around them."""

import warnings
from collections.abc import Iterator, Mapping

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, softmax, unit

from .features import Table

Features = Mapping[str, Table]
# For each view a column of weights a class, and the "bias".
Weights = dict[str, Matrix]

# How loudly each view speaks to the learner of topics, and to the learner of details.
_BROAD = {"topics": 0.45, "wide_topics": 0.7, "centre": 0.7}
_FINE = {"terms": 1.0, "neighbours": 0.5, "centre": 0.6, "wide_topics": 0.3, "manner": 0.6}
_ROUNDS = 8
# Together the guessed labels weigh as much as this many true ones a class.
_GUESSES = 25
# How much of the first guess stays in every later one, so that classes do not drift.
_ANCHOR = 0.25
# With this many examples a class, the two learners have an equal say.
_EVEN = 20
_COST = 1.0
_SHARPNESS = 7.5


def learn(features: Features, classes: Ints, count: int, penalty: float = 1.0) -> Weights:
    """`classes` is -1 for an unlabelled row."""
    known = np.flatnonzero(classes >= 0)
    broad = _joined(features, _BROAD)
    targets = np.eye(count, dtype=np.float32)[classes[known]] - np.float32(1 / count)
    first = _ridge(broad[known], targets, np.ones(len(known), np.float32), 0.3 * penalty)
    each = len(known) / count
    detail = each / (each + _EVEN)
    if detail < 0.9:
        first = _self_trained(broad, classes, first, penalty)
    weights = _split(first * np.float32(1 - detail), features, _BROAD)
    fine, bias = _svm(
        _joined({k: v[known] for k, v in features.items()}, _FINE), classes[known], count, penalty
    )
    # A margin spans 2, and a ridge's targets 1.
    for name, part in _split(fine * np.float32(detail / 2), features, _FINE).items():
        weights[name] = weights.get(name, 0) + part
    return {**weights, "bias": bias * np.float32(detail / 2)}


def learn_names(features: Features, names: Matrix) -> Weights:
    """Classes that have no examples: only the centre of each name's portrait."""
    broad = _joined(features, _BROAD)
    first = np.zeros((broad.shape[1], len(names)), np.float32)
    first[-names.shape[1] :] = 2 * (names - names.mean(axis=0)).T / _BROAD["centre"]
    # Some names lie nearer than others to every text, which says nothing of any one text.
    mean = unit(broad.mean(axis=0))
    first -= np.outer(mean, mean @ first)
    found = _self_trained(broad, np.full(len(broad), -1), first, 1.0)
    return {**_split(found, features, _BROAD), "bias": np.zeros(len(names), np.float32)}


def scores_of(features: Features, weights: Mapping[str, Matrix]) -> Matrix:
    return sum((features[v] @ weights[v] for v in features if v in weights), weights["bias"][None])


def _self_trained(table: Matrix, classes: Ints, first: Matrix, penalty: float) -> Matrix:
    """Teach a growing share of the surest guesses back to the model."""
    count, unknown = first.shape[1], classes < 0
    if unknown.sum() < 5 * count:
        return first
    mass = min(_GUESSES * count, 0.5 * unknown.sum())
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
        learnt = _ridge(table[rows], targets, votes[rows], penalty)
        spread = (table @ learnt)[unknown].std() + 1e-9
        weights = learnt / spread + _ANCHOR * anchor
    return weights * spread / (1 + _ANCHOR)


def _ridge(table: Matrix, targets: Matrix, votes: Matrix, penalty: float) -> Matrix:
    roots = np.sqrt(votes)[:, None]
    table = table * roots
    gram = table.T @ table + penalty * np.eye(table.shape[1], dtype=np.float32)
    return np.linalg.solve(gram, table.T @ (targets * roots)).astype(np.float32)


def _svm(table: Table, classes: Ints, count: int, penalty: float) -> tuple[Matrix, Matrix]:
    from sklearn.svm import LinearSVC

    table.indices, table.indptr = (a.astype(np.int32) for a in (table.indices, table.indptr))
    model = LinearSVC(
        C=_COST / penalty, dual=True, tol=0.05, random_state=0, class_weight="balanced"
    )
    with warnings.catch_warnings(action="ignore"):  # One example a class is a fair request.
        model.fit(table, classes)
    weights, bias = model.coef_.T, model.intercept_
    if count == 2:
        weights, bias = np.hstack([-weights, weights]), np.hstack([-bias, bias])
    return weights.astype(np.float32), (bias - bias.mean()).astype(np.float32)


def _joined(features: Features, loudness: Mapping[str, float]) -> Table:
    from scipy.sparse import hstack

    parts = [features[name] * np.float32(loudness[name]) for name in loudness if name in features]
    return np.hstack(parts) if loudness is _BROAD else hstack([*map(_sparse, parts)], "csr")


def _sparse(table: Table) -> Table:
    """With its zeros: looking for them takes SciPy longer than they cost."""
    from scipy.sparse import csr_array

    if not isinstance(table, np.ndarray):
        return table
    rows, width = table.shape
    columns = np.tile(np.arange(width, dtype=np.int32), rows)
    return csr_array((table.ravel(), columns, np.arange(rows + 1) * width), table.shape)


def _split(weights: Matrix, features: Features, loudness: Mapping[str, float]) -> Weights:
    names = [name for name in loudness if name in features]
    parts = np.split(weights, np.cumsum([features[name].shape[1] for name in names])[:-1])
    return {name: part * np.float32(loudness[name]) for name, part in zip(names, parts)}


def held_out(
    features: Features, classes: Ints, folds: Ints, penalty: float
) -> Iterator[tuple[Ints, Matrix]]:
    """Each fold's rows and their scores, from a model that has not seen them."""
    for fold in np.unique(folds[folds >= 0]):
        held, rest = np.flatnonzero(folds == fold), np.flatnonzero(folds != fold)
        seen = {name: table[rest] for name, table in features.items()}
        weights = learn(seen, classes[rest], classes.max() + 1, penalty)
        yield held, scores_of({name: table[held] for name, table in features.items()}, weights)


def sharpness(each: float, scores: Matrix | None = None, truth: Ints | None = None) -> float:
    """The factor that turns scores into probabilities, with this many examples of each class.

    Held-out scores correct the usual one, and the more so the more of them there are.
    """
    usual = _SHARPNESS * each / (each + 1)
    if scores is None:
        return usual

    def loss(factor: float) -> float:
        chances = softmax(scores * factor)[np.arange(len(scores)), truth]
        return float(-np.log(chances + 1e-6).sum() + 8 * np.log(factor / usual) ** 2)

    return min(np.geomspace(0.5, 30, 60).tolist(), key=loss)
