"""Training the classifier on the labelled documents' portraits."""

from typing import Any

import numpy as np

from textmine.analysis.arrays import Ints, Matrix, encode, softmax, unit
from textmine.analysis.space import Vectors
from textmine.api import LABELS, Artifact, Corpus, builder

from .model import CENTRE, NEIGHBOURS

_WIDTH = 5
# Neighbours are sought among this many of the commonest terms.
_CANDIDATES = 8_000
_FOLDS = 3
_MOST_CLASSES = 300


@builder(provides="classifier", requires=("portraits", "space", LABELS))
def classifier(corpus: Corpus, *, penalty: float = 1.0, seed: int = 0) -> Artifact | None:
    """Learn the labels from the portraits, where there are two classes or more."""
    from scipy.sparse import csr_array, hstack
    from sklearn.preprocessing import normalize

    portraits, space = corpus.artifact("portraits"), corpus.space().own
    labelled = [row for row, label in enumerate(corpus.labels) if label]
    labels, classes = encode([corpus.labels[row] for row in labelled])
    if len(labels) > _MOST_CLASSES:
        return {"summary": {"classifier": f"none: over {_MOST_CLASSES} classes"}}
    if len(labels) < 2 or space is None:
        return None
    size = len(space)
    terms = csr_array(
        (portraits["weights"], portraits["terms"], portraits["bounds"]), (len(corpus), size)
    )[labelled]
    neighbours, closeness = _nearest(space)
    corpus.advance(0.3)
    rows = np.arange(size + 1) * neighbours.shape[1]
    graph = csr_array((closeness.ravel(), neighbours.ravel(), rows), (size, size))
    centres = unit(terms @ space.vectors)
    features = hstack([terms, NEIGHBOURS * normalize(terms @ graph), CENTRE * centres], "csr")

    weights, bias = _fit(features, classes, len(labels), penalty)
    corpus.advance(0.3)
    sharpness, accuracy = _calibrate(features, classes, len(labels), penalty, seed)
    sums = np.array([centres[classes == label].sum(axis=0) for label in range(len(labels))])
    # How near to its class, itself aside, all but the most unusual of documents lie.
    nearness = np.einsum("ij,ij->i", centres, unit(sums[classes] - centres))
    return {
        "labels": labels,
        "sizes": np.bincount(classes).tolist(),
        "neighbours": neighbours,
        "closeness": closeness,
        "by_term": weights[:size],
        "by_neighbour": weights[size : 2 * size],
        "by_centre": weights[2 * size :],
        "bias": bias,
        "sharpness": sharpness,
        "centres": unit(sums),
        "reach": max(0.15, 0.4 * float(np.quantile(nearness, 0.05))),
        "summary": {"classes": len(labels), "accuracy": accuracy},
    }


def _nearest(space: Vectors) -> tuple[Ints, Matrix]:
    """The second level of every portrait: each term's nearest terms in the corpus."""
    candidates = (space.vectors[: len(space.weight)] * space.weight[:, None])[:_CANDIDATES]
    neighbours = np.zeros((len(space), _WIDTH), np.int32)
    closeness = np.zeros((len(space), _WIDTH), np.float32)
    for start in range(0, len(space) if len(candidates) else 0, 512):
        scores = space.vectors[start : start + 512] @ candidates.T
        each = np.arange(len(scores))
        among = each[each + start < len(candidates)]
        scores[among, among + start] = 0
        for rank in range(_WIDTH):
            nearest = neighbours[start + each, rank] = scores.argmax(axis=1)
            closeness[start + each, rank] = scores[each, nearest].clip(0)
            scores[each, nearest] = 0
    return neighbours, closeness


def _fit(features: Any, classes: Ints, count: int, penalty: float) -> tuple[Matrix, Matrix]:
    """A linear SVM's weights and bias, a column for each class."""
    import warnings

    from sklearn.svm import LinearSVC

    features.indices, features.indptr = (
        a.astype(np.int32) for a in (features.indices, features.indptr)
    )
    with warnings.catch_warnings(action="ignore"):  # One example a class is a fair request.
        model = LinearSVC(C=0.5 / penalty, dual=True, tol=0.05, random_state=0).fit(
            features, classes
        )
    weights, bias = model.coef_.T, model.intercept_
    if count == 2:
        weights, bias = np.hstack([-weights, weights]), np.hstack([-bias, bias])
    return weights.astype(np.float32), bias.astype(np.float32)


def _calibrate(
    features: Any, classes: Ints, count: int, penalty: float, seed: int
) -> tuple[float, float | None]:
    """The factor that turns scores into probabilities, and the accuracy, on held-out documents."""
    order = np.lexsort((np.random.default_rng(seed).random(len(classes)), classes))
    folds = np.empty(len(classes), np.int32)
    folds[order] = np.arange(len(classes)) % _FOLDS
    folds[np.bincount(classes)[classes] < 2] = -1
    scores, truth = [], []
    # One fold of a large corpus says enough.
    for fold in range(1 if len(classes) > 1500 else _FOLDS):
        held = folds == fold
        if held.any():
            weights, bias = _fit(features[~held], classes[~held], count, penalty)
            scores.append(features[held] @ weights + bias)
            truth.append(classes[held])
    if sum(map(len, truth)) < 10:
        return 4.0, None
    tried, right = np.concatenate(scores), np.concatenate(truth)

    def loss(factor: float) -> float:
        chances = softmax(tried * factor)
        # Smoothed as Platt does, so that a small flawless sample does not give certainty.
        surprise, doubt = -np.log(chances + 1e-9), 1 / (len(right) + 2)
        return float(
            (1 - doubt) * surprise[np.arange(len(right)), right].mean() + doubt * surprise.mean()
        )

    sharpness = min(np.geomspace(0.5, 12, 40).tolist(), key=loss)
    return sharpness, float((tried.argmax(axis=1) == right).mean())
