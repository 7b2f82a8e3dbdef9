"""The stage that learns the workspace's labels, from its labelled and unlabelled documents."""

from pathlib import Path

import numpy as np

from textmine.analysis.arrays import Ints, encode, unit
from textmine.analysis.portraits import Portraits
from textmine.api import LABELS, Artifact, Corpus, File, Source, UsageError, builder

from .features import allowed_terms, basis_of, centroids, manner_of, read
from .learning import Features, folds_of, held_out, learn, sharpness
from .model import field_of, reach_of

_MOST_CLASSES = 300
_MOST_UNLABELLED = 10_000
_FOLDS = 3


@builder(provides="classifier", requires=("morphology", "portraits", "space", LABELS), version=3)
def classifier(
    corpus: Corpus,
    *,
    penalty: float = 1.0,
    vocabulary: Path | list[str] | None = None,
    seed: int = 0,
) -> Artifact | None:
    """Learn the labels from the portraits, where there are two classes or more.

    `vocabulary` keeps it to some words: a list, or a file with one a line.
    """
    labels = list(dict.fromkeys(filter(None, corpus.labels)))
    if len(labels) > _MOST_CLASSES:
        return {"summary": {"classifier": f"none: over {_MOST_CLASSES} classes"}}
    if len(labels) < 2 or not corpus.artifact("portraits"):
        return None
    if penalty <= 0:
        raise UsageError("the classifier's penalty must be above 0", "mend it in textmine.toml")
    drawn = Portraits(corpus.space(), corpus.artifact("portraits"), corpus.language.stop_words)
    rows, classes = examples(corpus, seed)
    allowed = None if vocabulary is None else _allowed(drawn, vocabulary)
    portraits = drawn.stored.take(rows)
    basis = basis_of(drawn, portraits, seed, allowed)
    manner, words = manner_of(corpus.column, None if allowed is None else [])
    reading = read(drawn, portraits, basis, manner[rows])
    features = reading.features
    corpus.advance(0.3)
    weights = learn(features, classes, len(labels), penalty)
    corpus.advance(0.3)
    factor, accuracy = _calibrated(features, classes, penalty, seed)
    known = classes >= 0
    sums = centroids(features["centre"][known], classes[known], len(labels))
    return {
        **basis,
        **{f"by.{view}": table for view, table in weights.items()},
        "manner": words,
        "labels": labels,
        "sizes": np.bincount(classes[known]).tolist(),
        "penalty": penalty,
        "sharpness": factor,
        "centroids": unit(sums),
        "reach": reach_of(features["centre"], classes, sums),
        **field_of(reading, classes),
        "summary": {"classes": len(labels), "accuracy": accuracy},
    }


def examples(corpus: Corpus, seed: int) -> tuple[Ints, Ints]:
    """The labelled rows with a sample of the others, and their classes, or -1."""
    classes = encode([None, *(label or None for label in corpus.labels)])[1][1:] - 1
    others = np.random.default_rng(seed).permutation(np.flatnonzero(classes < 0))
    rows = np.union1d(np.flatnonzero(classes >= 0), others[:_MOST_UNLABELLED])
    return rows, classes[rows]


def _allowed(drawn: Portraits, vocabulary: Path | list[str]) -> Ints:
    if not isinstance(vocabulary, list):
        with vocabulary.open("rb") as stream:
            vocabulary = list(File(str(vocabulary), stream, Source()).lines())
    return allowed_terms(drawn, map(str, vocabulary))


def _calibrated(
    features: Features, classes: Ints, penalty: float, seed: int
) -> tuple[float, float | None]:
    """The factor that turns scores into probabilities, and the accuracy, on held-out documents."""
    folds = folds_of(classes, _FOLDS, seed)
    if np.count_nonzero(folds >= 0) > 1500:  # Then one fold says enough.
        folds[folds > 0] = -1
    each = np.count_nonzero(classes >= 0) / (classes.max() + 1)
    if np.count_nonzero(folds >= 0) < 10:
        return sharpness(each), None
    rows, scores = map(np.concatenate, zip(*held_out(features, classes, folds, penalty)))
    right = scores.argmax(axis=1) == classes[rows]
    return sharpness(each, scores, classes[rows]), float(right.mean())
