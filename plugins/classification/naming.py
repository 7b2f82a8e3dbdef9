"""A classifier from class names alone, taught further by the documents at hand."""

import re
from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from textmine.api import Artifact, Document, Effect, UsageError, Workspace, require
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Ints, Matrix, Vector, bounds_of, unit

from .corpus_features import FEATURES
from .crossing import names_in
from .features import DENSE, basis_of, read
from .learning import learn_names
from .model import Linear, Prediction
from .novelty import nearness, reach_of
from .stored import ROWS_AT_ONCE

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


class NamedClasses:
    """Classes that are known by their names' portraits. The `texts` may help to teach them."""

    def __init__(
        self, workspace: Workspace, lang: str, names: dict[str, str], texts: Sequence[Document] = ()
    ) -> None:
        built, least = workspace.built, _LEAST_EACH * len(names)
        self._portraits = portraits = built.portraits(lang)
        self._entries = partial(built.entries, lang)
        points = np.array([_point(portraits, w) for w in names_in(built, lang, names).values()])
        if min(portraits.documents, _MOST_DOCUMENTS) >= least:
            # A large workspace teaches by itself, so that no answer depends on the other inputs.
            if portraits.documents > _QUICK_DOCUMENTS:
                require(Effect.TAKES_LONG, "--labels on so many documents")
            stored = built.artifact(lang, FEATURES)
            basis, pool = built.keep((_views, lang), partial(_own_views, portraits, stored))
        else:
            rows = portraits.read(texts)
            rows = _joined(_taken(portraits), rows) if portraits.documents else rows
            basis, pool = _views(portraits, rows)
        centres, weights = pool[:, DENSE["centre"]], np.zeros((pool.shape[1], len(names)), "f")
        if len(pool) < least:
            weights[DENSE["centre"]], factor = points.T, _NAMES_ALONE
            self._middles, self._reach = points, _NAME_REACH
        else:
            weights, factor = learn_names(pool, points), _TAUGHT
            members = np.eye(len(names), dtype=np.float32)[(pool @ weights).argmax(axis=1)]
            self._middles = unit(unit(members.T @ centres) + points)
            self._reach = reach_of(nearness(centres, self._middles))
        bias = np.zeros(len(names), np.float32)
        self._linear = Linear(
            portraits, basis, [*names], {"dense": weights, "bias": bias}, [factor]
        )

    def of_documents(self, documents: Sequence[Document]) -> Iterator[Prediction]:
        return self._predict(
            [document.id for document in documents], self._portraits.read(documents)
        )

    def of_rows(self, rows: Ints) -> Iterator[Prediction]:
        for start in range(0, len(rows), ROWS_AT_ONCE):
            part = rows[start : start + ROWS_AT_ONCE]
            ids = self._entries().take(part).cells("id")
            yield from self._predict(ids, self._portraits.stored.take(part))

    def _predict(self, ids: Sequence[str], rows: Rows) -> Iterator[Prediction]:
        tables = read(self._portraits, rows, self._linear.basis, {})
        far = nearness(tables.dense[:, DENSE["centre"]], self._middles) < self._reach
        return self._linear.predict(ids, tables, far)


def _sample(portraits: Portraits) -> Ints:
    return np.random.default_rng(0).permutation(portraits.documents)[:_MOST_DOCUMENTS]


def _taken(portraits: Portraits) -> Rows:
    return portraits.stored.take(_sample(portraits))


def _own_views(portraits: Portraits, stored: Artifact) -> tuple[Artifact, Matrix]:
    """Those of the workspace's documents. Many are not read again if they are `stored`."""
    if not stored or portraits.documents <= _QUICK_DOCUMENTS:
        return _views(portraits, _taken(portraits))
    pool = stored["dense"][_sample(portraits)]
    pool[:, DENSE["tone"]] = 0
    return stored, pool


def _views(portraits: Portraits, rows: Rows) -> tuple[Artifact, Matrix]:
    """The basis of these portraits, and their dense block, which names are learnt from."""
    basis = basis_of(portraits, rows, 0)
    return basis, read(portraits, rows, basis, {}).dense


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
