"""Classifying with another plugin's classifier. It learns when first asked, and is not stored."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import cached_property, partial

import numpy as np

from textmine.api import Document, PluginError, Workspace, progress
from textmine.artifacts.fields import labels_in
from textmine.toolkit.arrays import Ints, Mask, softmax

from .examples import FOLDS, Examples
from .model import CONFIDENT, Prediction
from .stored import Refit, held_out_predictions, unanswered
from .target import Target

Predict = Callable[[Document], Prediction]


def third_party_predictions(
    target: Target, name: str, documents: Iterable[Document]
) -> Iterator[Prediction]:
    built, learn = target.workspace.built, target.workspace.extension("classifier", name)
    langs = target.languages()
    sizes = Counter(name for label in target.corpus(langs[0]).labels for name in labels_in(label))
    usual, share = sizes.most_common(1)[0][0], max(sizes.values()) / sizes.total()
    for document in documents:
        if document.layers and document.lang in langs:
            fit = partial(_fitted_on_all, target, name, document.lang)
            yield built.keep((learn, target, document.lang), fit)(document)
        else:
            yield Prediction(document.id, usual, share, False, [], True)


class ThirdPartyClassifier:
    """A plugin's classifier over the rows of a corpus."""

    def __init__(self, target: Target, name: str, lang: str) -> None:
        self._target, self._name, self._lang = target, name, lang

    def _documents(self, rows: Ints) -> Iterator[Document]:
        return self._target.corpus(self._lang).take(rows.tolist()).documents()

    @cached_property
    def _held_out(self) -> dict[int, Prediction]:
        examples = self._target.examples(self._lang)
        return held_out_predictions(examples, examples.folds(FOLDS, 0), self.refit(examples))

    def of_rows(self, rows: Ints) -> Iterator[Prediction]:
        target, ids = self._target, self._target.ids(self._lang)
        known = np.array([*map(bool, target.corpus(self._lang).labels)])[rows]
        known &= self._lang in target.languages()
        others = third_party_predictions(target, self._name, self._documents(rows[~known]))
        for row, labelled in zip(rows.tolist(), known.tolist()):
            yield (self._held_out.get(row) or unanswered(ids[row])) if labelled else next(others)

    def refit(self, examples: Examples) -> Refit:
        def predict(seen: Mask, held: Sequence[Ints]) -> Iterator[Iterator[Prediction]]:
            for own, rows in zip(seen, held):
                taught = self._documents(examples.rows[own])
                yield map(
                    _fitted(self._target.workspace, self._name, taught), self._documents(rows)
                )

        return predict


def _fitted_on_all(target: Target, name: str, lang: str) -> Predict:
    taught = target.corpus(lang).take(target.examples(lang).rows.tolist())
    return _fitted(target.workspace, name, taught.documents())


def _fitted(workspace: Workspace, name: str, examples: Iterable[Document]) -> Predict:
    """A document of several classes is given to it once for each."""
    documents = [replace(d, label=label) for d in examples for label in labels_in(d.label)]
    with progress(f"training {name}"):
        score = workspace.extension("classifier", name).run(documents)

    def predict(document: Document) -> Prediction:
        given = score(replace(document, label=None)) if callable(score) else None
        scores = {given: 1.0} if isinstance(given, str) else given
        if not (isinstance(scores, Mapping) and scores):
            raise PluginError(
                f"classifier {name} gave no scores",
                "it must return a function from a document to a label, or to scores by label",
            )
        values = np.array(list(scores.values()), float)
        # Counts and probabilities become shares, and anything else is taken for log odds.
        chances = values / values.sum() if values.min() >= 0 < values.sum() else softmax(values)
        chance = float(chances.max())
        return Prediction(
            document.id, str(list(scores)[chances.argmax()]), chance, chance >= CONFIDENT, [], False
        )

    return predict
