"""The stage that learns the workspace's labels, from its labelled and unlabelled documents."""

from pathlib import Path

import numpy as np

from textmine.api import LABELS, Artifact, Corpus, File, Source, UsageError, builder
from textmine.artifacts.portraits import Portraits
from textmine.toolkit.arrays import Ints

from .examples import Examples, examples_of
from .features import INVERSE_TEMPERATURE, STYLE, allowed_terms, basis_of, read, style_features
from .learning import Features, held_out, inverse_temperature
from .model import fitted

MOST_CLASSES = 300
_FOLDS = 3


@builder(provides="classifier", requires=("morphology", "portraits", "space", LABELS))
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
    if len(labels) > MOST_CLASSES:
        return {"summary": {"classifier": f"none: over {MOST_CLASSES} classes"}}
    if len(labels) < 2 or not (portraits := corpus.portraits()).documents:
        return None
    if penalty <= 0:
        raise UsageError("the classifier's penalty must be above 0", "mend it in textmine.toml")
    examples = examples_of(corpus, seed)
    rows, classes = examples.rows, examples.classes
    allowed = None if vocabulary is None else _allowed(portraits, vocabulary)
    stored = portraits.stored.take(rows)
    basis = basis_of(portraits, stored, seed, allowed)
    style, words = style_features(corpus.column, None if allowed is None else [])
    tables = read(portraits, stored, basis, style[rows])
    corpus.advance(0.3)
    model = fitted(tables, classes, penalty)
    corpus.advance(0.3)
    factor, accuracy = _calibrated(tables.features, examples, penalty, seed)
    return {
        **basis,
        **model,
        STYLE: words,
        "labels": labels,
        "sizes": np.bincount(classes[classes >= 0]).tolist(),
        "penalty": penalty,
        INVERSE_TEMPERATURE: factor,
        "summary": {"classes": len(labels), "accuracy": accuracy},
    }


def _allowed(portraits: Portraits, vocabulary: Path | list[str]) -> Ints:
    if not isinstance(vocabulary, list):
        with vocabulary.open("rb") as stream:
            vocabulary = list(File(str(vocabulary), stream, Source()).lines())
    return allowed_terms(portraits, map(str, vocabulary))


def _calibrated(
    features: Features, examples: Examples, penalty: float, seed: int
) -> tuple[float, float | None]:
    """The factor that turns scores into probabilities, and the accuracy, on held-out documents."""
    classes, folds = examples.classes, examples.folds(_FOLDS, seed)
    if np.count_nonzero(folds >= 0) > 1500:  # Then one fold says enough.
        folds[folds < folds.max()] = -1
    each = np.count_nonzero(classes >= 0) / (classes.max() + 1)
    if np.count_nonzero(folds >= 0) < 10:
        return inverse_temperature(each), None
    rows, scores = map(np.concatenate, zip(*held_out(features, classes, folds, penalty)))
    right = scores.argmax(axis=1) == classes[rows]
    return inverse_temperature(each, scores, classes[rows]), float(right.mean())
