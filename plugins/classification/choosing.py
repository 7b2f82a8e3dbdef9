"""Active learning: the documents whose labels would teach the classifier most."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Mask, Vector

from .corpus_features import Features
from .examples import FOLDS, MOST_UNLABELLED, Examples
from .features import strengths_of
from .learning import learn
from .revision import revised
from .tables import Tables

# The design is made on so many principal components, with tone trusted so far.
_COMPONENTS, _TONE_TRUST = 64, 0.3
# Fewer examples than this say too little of where the classes meet.
_LEAST_EXAMPLES = 10
# A margin of this share of the mean leaves 1/e of the doubt. A candidate's own has this power.
_MARGIN, _OWN_DOUBT = 0.5, 0.3
# The classifier is learnt again once it has one new example for so many that it had.
_FRESHNESS = 300


class Chooser:
    """Transductive experimental design, weighted by doubt.

    The best document is the one whose label most lowers a ridge regression's variance at the
    documents that lie between classes. So it is typical of many doubtful ones, and unlike those
    that have labels.
    """

    def __init__(
        self,
        features: Features,
        labels: Sequence[str | None],
        model: Artifact,
        offered: Mask,
        seed: int,
    ) -> None:
        """The stored `model`, which may be empty, has learnt these `labels`."""
        self._features, self._given, self._model, self._seed = features, labels, model, seed
        self._examples = examples = Examples.of(labels, features.originals, seed)
        waiting = offered[examples.unlabelled]
        pool = np.r_[examples.unlabelled[waiting], examples.unlabelled[~waiting]][:MOST_UNLABELLED]
        self._rows, self._open = pool, offered[pool]
        self._places = {row: place for place, row in enumerate(pool.tolist())}
        self._answers = dict[int, str]()
        step = 1 + len(examples.rows) // MOST_UNLABELLED
        strengths = strengths_of(features.dense, "ridge_views", _TONE_TRUST)
        points, known = (features.dense[rows] * strengths for rows in (pool, examples.rows[::step]))
        middle = points.sum(axis=0) / max(len(pool), 1)
        points, known = points - middle, known - middle
        axes = np.linalg.eigh(points.T @ points)[1][:, -_COMPONENTS:]
        self._points, known = points @ axes, known @ axes
        self._precision = step * known.T @ known + np.eye(axes.shape[1], dtype=np.float32)
        # The answers that the scores have been learnt from.
        self._learnt: dict[int, str] | None = None
        self._labels, self._scores = list[str](), np.zeros((len(pool), 0), np.float32)
        if "unlabelled_scores" in model:
            places = np.flatnonzero(model["answering"] == FOLDS).searchsorted(pool)
            self._labels, self._scores = model["labels"], model["unlabelled_scores"][places]
            self._learnt = {}

    def answer(self, row: int, label: str | None) -> None:
        """Learn a document's label. With none, it is only offered no more."""
        if (place := self._places.get(row)) is not None:
            self._open[place] = False
            if label:
                self._answers[place] = label

    def reopen(self, row: int) -> None:
        """Take an answer back."""
        if (place := self._places.get(row)) is not None:
            self._open[place] = True
            self._answers.pop(place, None)
            if place in (self._learnt or ()):
                self._learnt = None

    def likeliest(self, row: int) -> list[str]:
        """The classes, from the likeliest for a document that was chosen."""
        scores = self._scores[self._places[row]] if row in self._places else np.zeros(0)
        return [self._labels[column] for column in np.argsort(-scores, kind="stable")]

    def next(self, top: int) -> list[int]:
        """The best rows, each chosen as if those before it had been labelled."""
        self._learn()
        points, doubt, waiting = self._points, self._doubt(), self._open.copy()
        answered = points[[*self._answers]]
        pulls = points @ np.linalg.inv(self._precision + answered.T @ answered)
        felt, found = pulls @ (points.T * doubt @ points), list[int]()
        for _ in range(min(top, int(waiting.sum()))):
            variances = 1 + np.einsum("ij,ij->i", pulls, points)
            gains = doubt**_OWN_DOUBT * np.einsum("ij,ij->i", pulls, felt) / variances
            best = int(np.where(waiting, gains, -np.inf).argmax())
            found.append(int(self._rows[best]))
            waiting[best], shares = False, (pulls @ points[best] / variances[best])[:, None]
            pulls, felt = pulls - shares * pulls[best], felt - shares * felt[best]
        return found

    def _doubt(self) -> Vector:
        if self._scores.shape[1] < 2 or self._count < _LEAST_EXAMPLES or not len(self._rows):
            return np.ones(len(self._rows), np.float32)
        if self._examples.several:  # Any class near its own boundary leaves doubt.
            margins = np.abs(self._scores - 0.1).min(axis=1)
        else:
            margins = np.diff(np.partition(self._scores, -2, axis=1)[:, -2:]).ravel()
        return np.exp(-margins / (_MARGIN * margins.mean() + 1e-9))

    @property
    def _count(self) -> int:
        return len(self._examples.rows) + len(self._answers)

    def _learn(self) -> None:
        if self._learnt is not None:
            new = len(self._answers) - len(self._learnt)
            if new * _FRESHNESS <= self._count - new:
                return
        self._learnt, labels = dict(self._answers), list(self._given)
        for place, label in self._answers.items():
            labels[self._rows[place]] = label
        examples = Examples.of(labels, self._features.originals, self._seed)
        self._labels, rows = examples.labels, examples.rows
        if len(self._labels) < 2:
            self._scores = np.zeros((len(self._rows), len(self._labels)), np.float32)
            return
        tables, model = self._features.tables, self._model
        past = model if model.get("basis") == self._features.key else {}
        if revision := revised(tables, examples, past, np.arange(len(labels)), self._seed):
            fits = revision.fits
        else:
            pool = tables.dense[np.delete(self._rows, [*self._answers])]
            seen, penalty = np.ones((1, len(rows)), bool), model.get("penalty", 1.0)
            fits = learn(tables, rows, examples.members, seen, pool, penalty)
        self._scores = self._pool.scores(fits.weights(-1, tables.take(rows, dense=False)))

    @cached_property
    def _pool(self) -> Tables:
        return self._features.tables.take(self._rows)
