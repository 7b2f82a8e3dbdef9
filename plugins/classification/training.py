"""The stage that learns the workspace's labels, from its labelled and unlabelled documents."""

from pathlib import Path

import numpy as np

from textmine.api import LABELS, Artifact, Corpus, File, Source, UsageError, builder
from textmine.artifacts.fields import labels_in
from textmine.artifacts.portraits import Portraits
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks
from textmine.toolkit.incremental import carried

from .calibration import calibrated, probabilities
from .corpus_features import FEATURES, Features, features_of
from .examples import FOLDS, Examples, seen_by
from .features import DENSE, allowed_terms
from .learning import learn
from .model import chosen
from .novelty import nearness, reach_of, revised_words, usual_words
from .revision import Revision, are_many, revised
from .tables import Tables, Weights

MOST_CLASSES = 300
_LEAST_HELD_OUT = 10


@builder(provides="classifier", requires=(FEATURES, LABELS), edits=True)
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
    if count < 2 or not (stored or corpus.portraits().documents):
        return {}
    if penalty <= 0:
        raise UsageError("the classifier's penalty must be above 0", "mend it in textmine.toml")
    own: Artifact = {}
    if vocabulary is not None or not stored:
        allowed = None if vocabulary is None else _allowed(corpus.portraits(), vocabulary)
        own = features_of(corpus, seed, allowed)
    features = Features(corpus.portraits, own or stored)
    tables, examples = features.tables, Examples.of(corpus.labels, features.originals, seed)
    past = corpus.previous("classifier") if are_many(examples) and not own else {}
    was = np.where(corpus.origins < corpus.before, corpus.origins, -1)
    same = past.get("basis") == features.key
    if revision := revised(tables, examples, past, was, seed) if same else None:
        folds, fits, spelt = revision.folds, revision.fits, revision.spelt_out
        kind = _revised_kind(features, examples, past, was, revision)
    else:
        folds, pool, past = examples.folds(FOLDS, seed), tables.dense[examples.pool], {}
        fits = learn(tables, examples.rows, examples.members, seen_by(folds), pool, penalty)
        corpus.advance(0.8)
        spelt, kind = fits.spelt_out(tables, examples.rows), _kind(features, examples)
    return {
        **own,
        **fits.packed(),
        **_answers(*spelt, examples, folds, past.get("calibration", [])),
        **kind,
        "labels": examples.labels,
        "sizes": examples.sizes.tolist(),
        "penalty": penalty,
        "examples": examples.rows,
        "members": np.packbits(examples.members, axis=1),
        "basis": features.key,
        "changed": revision.changed if revision else 0,
    }


def _answers(
    tables: Tables, weights: Weights, examples: Examples, folds: Ints, calibration: list[float]
) -> Artifact:
    """Each document's classes, by a fit that has not seen it. A `calibration` may be kept."""
    # Which fit answers for each document, or -1 where none can.
    answering = np.where(examples.places < 0, FOLDS, folds[examples.places]).astype(np.int8)
    scores = tables.scores_by(answering, weights, len(examples.labels))
    tested = np.flatnonzero(folds >= 0)
    held, truth = scores.take(examples.rows[tested], 0), examples.members.take(tested, 0)
    if len(calibration) != 1 + examples.several:
        calibration = calibrated(examples.members, len(examples.pool), held, truth)
    right = truth[np.arange(len(held)), held.argmax(axis=1)]
    given = chosen(
        probabilities(scores, calibration) if examples.several else scores, examples.several
    )
    given[answering < 0] = False
    return {
        "calibration": calibration,
        "answering": answering,
        "predicted": np.packbits(given, axis=1),
        "unlabelled_scores": scores[answering == FOLDS],
        "summary": {
            "classes": len(examples.labels),
            "accuracy": float(right.mean()) if len(right) >= _LEAST_HELD_OUT else None,
        },
    }


def _kind(features: Features, examples: Examples) -> Artifact:
    """What tells the texts that belong to no class, and which of the corpus's own are `far`."""
    sums = _centroids(features, examples, np.arange(len(examples.labels)))
    nearest = _nearness(features, examples, sums, np.arange(len(examples.places)))
    usual = usual_words(features.words, examples.rows, examples.unlabelled)
    reach = reach_of(nearest[np.r_[examples.rows, examples.unlabelled]])
    return {**usual, "centroids": sums, "reach": reach, "far": usual["strange"] | (nearest < reach)}


def _revised_kind(
    features: Features, examples: Examples, past: Artifact, was: Ints, revision: Revision
) -> Artifact:
    """`_kind` by the past's thresholds, for the documents and classes that have changed."""
    sums, unsettled = carried(past["centroids"], revision.classes), revision.classes < 0
    sums[unsettled] = _centroids(features, examples, np.flatnonzero(unsettled))
    judged = was < 0
    judged[revision.rows] = True
    usual = revised_words(features.words, past, was, examples.rows, np.flatnonzero(judged))
    far = usual["strange"].copy()
    rows = np.flatnonzero((judged | carried(past["far"], was)) & ~far)
    far[rows] = _nearness(features, examples, sums, rows) < past["reach"]
    return {**usual, "centroids": sums, "reach": past["reach"], "far": far}


def _centroids(features: Features, examples: Examples, classes: Ints) -> Matrix:
    """The sum of each of these classes' centres."""
    centres, members = features.tables.dense[:, DENSE["centre"]], examples.members[:, classes]
    places = np.flatnonzero(members.any(axis=1))
    sums = np.zeros((len(classes), centres.shape[1]), np.float32)
    for block in map(places.__getitem__, blocks(len(places))):
        sums += members[block].T.astype(np.float32) @ centres[examples.rows[block]]
    return sums


def _nearness(features: Features, examples: Examples, sums: Matrix, rows: Ints) -> Vector:
    """Of these documents to the classes, each less its own part in them."""
    centres, found = features.tables.dense[:, DENSE["centre"]], np.zeros(len(rows), np.float32)
    for block in blocks(len(rows)):
        members = carried(examples.members, examples.places[rows[block]])
        found[block] = nearness(centres[rows[block]], sums, members)
    return found


def _allowed(portraits: Portraits, vocabulary: Path | list[str]) -> Ints:
    if not isinstance(vocabulary, list):
        with vocabulary.open("rb") as stream:
            vocabulary = list(File(str(vocabulary), stream, Source()).lines())
    return allowed_terms(portraits, map(str, vocabulary))
