"""The stage that learns the workspace's labels, from its labelled and unlabelled documents."""

from pathlib import Path

import numpy as np

from textmine.api import LABELS, Artifact, Corpus, File, Source, UsageError, builder
from textmine.artifacts.fields import labels_in
from textmine.artifacts.portraits import Portraits
from textmine.toolkit.arrays import Ints

from .calibration import calibrated, probabilities
from .corpus_features import FEATURES, Features, features_of
from .examples import Examples
from .features import DENSE, allowed_terms
from .learning import learn, learn_from
from .model import chosen
from .novelty import nearness, reach_of, usual_words

MOST_CLASSES = 300
FOLDS = 3
_LEAST_HELD_OUT = 10


@builder(provides="classifier", requires=(FEATURES, LABELS))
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
    return trained(corpus, corpus.artifact(FEATURES), penalty, vocabulary, seed)


def trained(
    corpus: Corpus,
    stored: Artifact,
    penalty: float = 1.0,
    vocabulary: Path | list[str] | None = None,
    seed: int = 0,
) -> Artifact:
    """A model, with its own features unless it is of the `stored` ones."""
    count = len({name for label in set(corpus.labels) for name in labels_in(label)})
    if count > MOST_CLASSES:
        return {"summary": {"classifier": f"none: over {MOST_CLASSES} classes"}}
    if count < 2 or not (portraits := corpus.portraits()).documents:
        return {}
    if penalty <= 0:
        raise UsageError("the classifier's penalty must be above 0", "mend it in textmine.toml")
    own: Artifact = {}
    if vocabulary is not None or not stored:
        own = features_of(
            corpus, seed, None if vocabulary is None else _allowed(portraits, vocabulary)
        )
    features = Features(portraits, own or stored)
    examples = Examples.of(corpus.labels, features.originals, seed)
    return {
        **own,
        **_learnt(corpus, features, examples, penalty, seed),
        **_kind(features, examples),
    }


def _learnt(
    corpus: Corpus, features: Features, examples: Examples, penalty: float, seed: int
) -> Artifact:
    """A fit without each fold, then one of all the examples, and the classes that they give."""
    tables, folds, members = features.tables, examples.folds(FOLDS, seed), examples.members
    taught, pool = tables.take(examples.rows), tables.dense[examples.pool]
    fits = [whole := learn(taught, members, pool, penalty)] * (FOLDS + 1)
    # Which fit answers for each document, or -1 where none can.
    answering = np.where(examples.places < 0, FOLDS, folds[examples.places]).astype(np.int8)
    scores = tables.scores(whole.weights(taught))
    for fold in np.unique(folds[folds >= 0]).tolist():
        corpus.advance(1 / (FOLDS + 1))
        fits[fold] = learn_from(taught, members, folds != fold, pool, penalty)
        rows = np.flatnonzero(answering == fold)
        scores[rows] = tables.take(rows).scores(fits[fold].weights(taught))
    held, truth = scores[examples.rows[folds >= 0]], members[folds >= 0]
    calibration = calibrated(members, len(pool), held, truth)
    right = truth[np.arange(len(held)), held.argmax(axis=1)]
    given = chosen(probabilities(scores, calibration), examples.several) & (answering >= 0)[:, None]
    return {
        "labels": examples.labels,
        "sizes": members.sum(axis=0).tolist(),
        "penalty": penalty,
        "calibration": calibration,
        "examples": examples.rows,
        "fits.dense": np.stack([found.dense for found in fits]),
        "fits.dual": np.stack([found.dual for found in fits]),
        "fits.tags": [found.tags for found in fits],
        "answering": answering,
        "predicted": np.packbits(given, axis=1),
        "summary": {
            "classes": len(examples.labels),
            "accuracy": float(right.mean()) if len(right) >= _LEAST_HELD_OUT else None,
        },
    }


def _kind(features: Features, examples: Examples) -> Artifact:
    """What tells the texts that belong to no class, and which of the corpus's own are `far`."""
    centres, members = features.tables.dense[:, DENSE["centre"]], examples.members
    sums = members.T.astype(np.float32) @ centres[examples.rows]
    nearest, labelled = nearness(centres, sums), examples.places >= 0
    nearest[labelled] = nearness(centres[examples.rows], sums, members)[examples.places[labelled]]
    usual, strange = usual_words(features.words, examples.rows, examples.unlabelled)
    reach = reach_of(nearest[np.r_[examples.rows, examples.unlabelled]])
    return {**usual, "centroids": sums, "reach": reach, "far": strange | (nearest < reach)}


def _allowed(portraits: Portraits, vocabulary: Path | list[str]) -> Ints:
    if not isinstance(vocabulary, list):
        with vocabulary.open("rb") as stream:
            vocabulary = list(File(str(vocabulary), stream, Source()).lines())
    return allowed_terms(portraits, map(str, vocabulary))
