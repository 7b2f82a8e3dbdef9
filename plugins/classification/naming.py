"""A classifier from class names alone, taught further by the documents at hand."""

import re
from collections.abc import Sequence

import numpy as np

from textmine.api import Artifact, Document, Effect, UsageError, Workspace, require
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Vector, bounds_of, unit

from .features import INVERSE_TEMPERATURE, STYLE, TOPICS, basis_of, centroids, read
from .learning import Features, learn_names, scores_of
from .model import reach_of

_MOST_DOCUMENTS, _QUICK_DOCUMENTS = 6_000, 2_000
# With fewer documents than this a class, the names are all there is to go by.
_LEAST_EACH = 25
# Inverse temperatures.
_NAMES_ALONE, _TAUGHT = 11.0, 4.5
_NAME_REACH = 0.06


def parse_names(given: Sequence[str]) -> dict[str, str]:
    """Each class with the words that describe it: "sport, money=bank shares"."""
    items = (item.partition("=") for text in given for item in text.split(","))
    names = {name.strip(): words.strip() or name for name, _, words in items if name.strip()}
    if not 2 <= len(names) <= 300:
        raise UsageError("--labels takes from 2 to 300 classes", "write --labels sport,politics")
    return names


def model_of_names(
    workspace: Workspace, portraits: Portraits, names: dict[str, str], texts: Sequence[Document]
) -> Artifact:
    points = np.array([_point(portraits, words) for words in names.values()])
    least = _LEAST_EACH * len(names)
    if min(portraits.documents, _MOST_DOCUMENTS) >= least:
        # A large workspace teaches by itself, so that no answer depends on the other inputs.
        if portraits.documents > _QUICK_DOCUMENTS:
            require(Effect.TAKES_LONG, "--labels on so many documents")
        key = (_views, portraits.space)
        basis, features = workspace.built.keep(key, lambda: _views(portraits, _sample(portraits)))
    else:
        rows = portraits.read(texts)
        basis, features = _views(
            portraits, _joined(_sample(portraits), rows) if portraits.documents else rows
        )
    model, centres = {"labels": list(names), STYLE: [], **basis}, features["centre"]
    if len(centres) < least:
        alone = {"by.centre": points.T, "by.bias": np.zeros(len(names), np.float32)}
        return {
            **model,
            **alone,
            INVERSE_TEMPERATURE: _NAMES_ALONE,
            "centroids": points,
            "reach": _NAME_REACH,
        }
    weights = learn_names(features, points)
    sums = centroids(centres, scores_of(features, weights).argmax(axis=1), len(names))
    middles = unit(unit(sums) + points)
    return {
        **model,
        **{f"by.{view}": table for view, table in weights.items()},
        INVERSE_TEMPERATURE: _TAUGHT,
        "centroids": middles,
        "reach": reach_of(centres, np.full(len(centres), -1), middles),
    }


def _sample(portraits: Portraits) -> Rows:
    stored = portraits.stored
    return stored.take(np.random.default_rng(0).permutation(len(stored))[:_MOST_DOCUMENTS])


def _views(portraits: Portraits, rows: Rows) -> tuple[Artifact, Features]:
    """The basis of these portraits, and the views of them that names are learnt from."""
    basis = basis_of(portraits, rows, 0)
    features = read(portraits, rows, basis).features
    return basis, {name: features[name] for name in (*TOPICS, "centre")}


def _point(portraits: Portraits, words: str) -> Vector:
    """The centre of a name's portrait: its words, and their neighbours."""
    whole = portraits.space.listed(" ".join(words.lower().split()))
    terms = (
        [whole] if whole else [*map(portraits.space.term, re.findall(r"[^\W_]+", words) or [words])]
    )
    numbers = np.array([*map(portraits.number, terms)])
    below, closeness = portraits.trees(numbers)
    around = unit(closeness.ravel() ** 2 @ portraits.vectors(below.ravel()))
    return portraits.centred(unit(portraits.vectors(numbers).sum(axis=0)) + around)


def _joined(a: Rows, b: Rows) -> Rows:
    bounds = bounds_of(np.r_[np.diff(a.bounds), np.diff(b.bounds)])
    return Rows(bounds, np.r_[a.terms, b.terms], np.r_[a.weights, b.weights])
