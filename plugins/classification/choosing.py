"""Active learning: the documents whose labels would teach the classifier most."""

from collections.abc import Sequence

import numpy as np

from textmine.toolkit.arrays import Mask, Vector

from .examples import MOST_UNLABELLED, Examples
from .learning import learn, strengths_of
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
        self, tables: Tables, examples: Examples, offered: Mask, penalty: float = 1
    ) -> None:
        self._tables, self._penalty = tables, penalty
        waiting = offered[examples.unlabelled]
        pool = np.r_[examples.unlabelled[waiting], examples.unlabelled[~waiting]][:MOST_UNLABELLED]
        self._rows, self._pool, self._open = pool, tables.take(pool), offered[pool]
        self._places = {row: place for place, row in enumerate(pool.tolist())}
        self._examples, self._answers = examples, dict[int, Sequence[str]]()
        strengths = strengths_of(tables.dense, "ridge_views", _TONE_TRUST)
        points, known = self._pool.dense * strengths, tables.dense[examples.rows] * strengths
        middle = points.sum(axis=0) / max(len(pool), 1)
        points, known = points - middle, known - middle
        axes = np.linalg.eigh(points.T @ points)[1][:, -_COMPONENTS:]
        self._points, known = points @ axes, known @ axes
        self._precision = known.T @ known + np.eye(axes.shape[1], dtype=np.float32)
        self._learnt: int | None = None
        self._labels, self._scores = list[str](), np.zeros((len(pool), 0), np.float32)

    def answer(self, row: int, classes: Sequence[str]) -> None:
        """Learn a document's classes. With none, it is only offered no more."""
        if (place := self._places.get(row)) is not None:
            self._open[place] = False
            if classes:
                self._answers[place] = classes

    def reopen(self, row: int) -> None:
        """Take an answer back."""
        if (place := self._places.get(row)) is not None:
            self._open[place], self._learnt = True, None
            self._answers.pop(place, None)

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
        if self._learnt is not None and (self._count - self._learnt) * _FRESHNESS <= self._learnt:
            return
        self._learnt, given = self._count, self._answers.values()
        labels = [*dict.fromkeys([*self._examples.labels, *(n for names in given for n in names)])]
        self._labels, self._scores = labels, np.zeros((len(self._rows), len(labels)), np.float32)
        if len(labels) < 2:
            return
        members = np.pad(
            self._examples.members, ((0, 0), (0, len(labels) - len(self._examples.labels)))
        )
        new = np.array([[label in names for label in labels] for names in given], bool)
        places = np.array([*self._answers], int)
        taught = self._tables.take(np.r_[self._examples.rows, self._rows[places]])
        pool = np.delete(self._pool.dense, places, axis=0)
        fit = learn(taught, np.r_[members, new.reshape(-1, len(labels))], pool, self._penalty)
        self._scores = self._pool.scores(fit.weights(taught))
