"""Predictions for the workspace's own documents. Those of the labelled ones are held out."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace

import numpy as np

from textmine.api import Artifact, Corpus, progress
from textmine.artifacts.portraits import Portraits
from textmine.toolkit.arrays import Ints

from .examples import Examples
from .features import INVERSE_TEMPERATURE, STYLE, Tables, read, style_features
from .model import Classifier, Prediction, fitted

_ROWS_AT_ONCE = 5_000
# Learns from some of the examples, given by their places, and predicts some rows of the corpus.
Refit = Callable[[Ints, Ints], Iterator[Prediction]]


def held_out_predictions(
    ids: Sequence[str], examples: Examples, folds: Ints, refit: Refit
) -> dict[int, Prediction]:
    """For each labelled row of the corpus."""
    rows = np.flatnonzero(examples.places >= 0)
    row_folds, used = folds[examples.places[rows]], np.unique(folds[folds >= 0])
    found = {
        row: Prediction(ids[row], None, 0.0, False, [], False)
        for row in rows[row_folds < 0].tolist()
    }
    with progress("cross-validating", len(used)) as advance:
        for fold in used:
            held = rows[row_folds == fold]
            answers = refit(np.flatnonzero(folds != fold), held)
            found.update(zip(held.tolist(), (replace(p, held_out=True) for p in answers)))
            advance(1)
    return found


class StoredClassifier:
    """The built-in classifier over the rows of a corpus."""

    def __init__(
        self, ids: Sequence[str], corpus: Corpus, portraits: Portraits, model: Artifact
    ) -> None:
        self._ids, self._portraits, self._model = ids, portraits, model
        self._style = style_features(corpus.column, model[STYLE])[0]

    def _read(self, rows: Ints) -> Tables:
        return read(
            self._portraits, self._portraits.stored.take(rows), self._model, self._style[rows]
        )

    def predict(self, rows: Ints) -> Iterator[Prediction]:
        classifier = Classifier(self._portraits, self._model)
        for start in range(0, len(rows), _ROWS_AT_ONCE):
            part = rows[start : start + _ROWS_AT_ONCE]
            yield from classifier.of_tables([self._ids[row] for row in part], self._read(part))

    def refit(self, examples: Examples) -> Refit:
        read_rows = np.union1d(examples.rows, np.flatnonzero(examples.places >= 0))
        tables = self._read(read_rows)
        shared = {key: self._model[key] for key in ("labels", INVERSE_TEMPERATURE)}

        def predict(seen: Ints, rows: Ints) -> Iterator[Prediction]:
            taught = tables.take(np.searchsorted(read_rows, examples.rows[seen]))
            model = fitted(taught, examples.classes[seen], self._model["penalty"])
            return Classifier(self._portraits, {**shared, **model}).of_tables(
                [self._ids[row] for row in rows], tables.take(np.searchsorted(read_rows, rows))
            )

        return predict
