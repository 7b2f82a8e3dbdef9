"""The built-in classifier, for other texts and for the workspace's own."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache, cached_property

import numpy as np

from textmine.api import Artifact, Document, progress
from textmine.artifacts.portraits import Rows
from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, unit

from .corpus_features import Features, ToneOf
from .examples import FOLDS, Examples
from .features import DENSE, read
from .fits import Fits
from .learning import learn
from .model import Linear, Prediction
from .novelty import has_strange_words, nearness
from .tables import Tables, Weights

ROWS_AT_ONCE = 10_000
_CARRIED = 1.5
# Learns from each of several sets of the examples, and with each fit predicts some of the rows.
Refit = Callable[[Mask, Sequence[Ints]], Iterator[Iterator[Prediction]]]
# So many fits are learnt side by side.
_FITS_AT_ONCE = 5


def unanswered(id: str) -> Prediction:
    """For the only example of a class."""
    return Prediction(id, None, 0.0, False, [], False)


def held_out_predictions(examples: Examples, folds: Ints, refit: Refit) -> dict[int, Prediction]:
    """For each labelled row of the corpus that is in a fold."""
    rows, found = np.flatnonzero(examples.places >= 0), dict[int, Prediction]()
    used = np.unique(folds[folds >= 0])
    held = [rows[folds[examples.places[rows]] == fold] for fold in used]
    with progress("cross-validating", len(used)) as advance:
        for part, answers in zip(held, refit(folds != used[:, None], held)):
            found.update(zip(part.tolist(), (replace(p, held_out=True) for p in answers)))
            advance(1)
    return found


class Classifier:
    """A `trained` model with its features. `ids` gives those of the corpus's documents."""

    def __init__(
        self, features: Features, model: Artifact, ids: Callable[[], Sequence[str]], tone_of: ToneOf
    ) -> None:
        self._features, self._model, self._ids, self._tone_of = features, model, cache(ids), tone_of
        self.portraits, self._stored = features.portraits, cache(self._fit)

    @cached_property
    def _examples(self) -> Tables:
        return self._features.tables.take(self._model["examples"], dense=False)

    def _fit(self, number: int) -> Linear:
        return self._linear(Fits.unpacked(self._model).weights(number, self._examples))

    def _linear(self, weights: Weights) -> Linear:
        features, model = self._features, self._model
        return Linear(
            features.portraits, features.basis, model["labels"], weights, model["calibration"]
        )

    def of_documents(self, documents: Sequence[Document]) -> Iterator[Prediction]:
        (tables, words), model = self._features.read(documents, self._tone_of), self._model
        far = nearness(tables.dense[:, DENSE["centre"]], model["centroids"]) < model["reach"]
        far |= has_strange_words(words, self._features.lemmas, model)
        return self._stored(FOLDS).predict([document.id for document in documents], tables, far)

    def of_translated(
        self, ids: Sequence[str], rows: Rows, centres: Matrix, tone: Vector | None
    ) -> Iterator[Prediction]:
        """Portraits that have come from another language, and have no style in this one.

        Their `centres` came by the map alone, and so err otherwise than their translated terms.
        """
        basis, model = self._features.basis, self._model
        style = {
            view: type(table)((len(rows), table.shape[1]), dtype=table.dtype)
            for view, table in self._examples.style.items()
        }
        tables = read(self.portraits, rows, basis, style, tone if basis["has_tone"] else None)
        own = tables.dense[:, DENSE["centre"]]
        if "vocabulary" not in basis:
            own[:] = unit(own + _CARRIED * self.portraits.centred(centres))
        far = nearness(own, model["centroids"]) < model["reach"]
        return self._stored(FOLDS).predict(ids, tables, far)

    def of_rows(self, rows: Ints) -> Iterator[Prediction]:
        """A labelled document's answer comes from the fit that has not seen its fold."""
        for start in range(0, len(rows), ROWS_AT_ONCE):
            part = rows[start : start + ROWS_AT_ONCE]
            fits = self._model["answering"][part]
            answers = {
                fit: self._predict(self._stored(fit), part[fits == fit], fit != FOLDS)
                for fit in np.unique(fits[fits >= 0]).tolist()
            }
            for row, fit in zip(part.tolist(), fits.tolist()):
                yield unanswered(self._ids()[row]) if fit < 0 else next(answers[fit])

    def _predict(self, linear: Linear, rows: Ints, held_out: bool = False) -> Iterator[Prediction]:
        ids, tables = map(self._ids().__getitem__, rows.tolist()), self._features.tables.take(rows)
        return linear.predict([*ids], tables, self._model["far"][rows], held_out)

    def refit(self, examples: Examples) -> Refit:
        tables, penalty = self._features.tables, self._model["penalty"]
        taught, pool = tables.take(examples.rows, dense=False), tables.dense[examples.pool]

        def predict(seen: Mask, held: Sequence[Ints]) -> Iterator[Iterator[Prediction]]:
            for start in range(0, len(seen), _FITS_AT_ONCE):
                some = seen[start : start + _FITS_AT_ONCE]
                fits = learn(tables, examples.rows, examples.members, some, pool, penalty)
                for number, rows in enumerate(held[start : start + _FITS_AT_ONCE]):
                    yield self._predict(self._linear(fits.weights(number, taught)), rows)

        return predict
