"""Classifying with another plugin's classifier. It learns when first asked, and is not stored."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from textmine.api import Document, PluginError, Workspace, progress
from textmine.toolkit.arrays import Ints, softmax

from .examples import Examples, examples_of
from .model import CONFIDENT, Prediction
from .stored import Refit
from .target import Target

Predict = Callable[[Document], Prediction]


def third_party_predictions(
    target: Target, name: str, documents: Iterable[Document]
) -> Iterator[Prediction]:
    built, learn = target.workspace.built, target.workspace.extension("classifier", name)
    langs = target.languages()
    sizes = Counter(filter(None, target.corpus(langs[0]).labels))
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

    def predict(self, rows: Ints) -> Iterator[Prediction]:
        return third_party_predictions(self._target, self._name, self._documents(rows))

    def refit(self, examples: Examples) -> Refit:
        def predict(seen: Ints, rows: Ints) -> Iterator[Prediction]:
            taught = self._documents(examples.rows[seen[examples.classes[seen] >= 0]])
            return map(
                _fitted(self._target.workspace, self._name, [*taught]), self._documents(rows)
            )

        return predict


def _fitted_on_all(target: Target, name: str, lang: str) -> Predict:
    corpus = target.corpus(lang)
    rows = examples_of(corpus, 0, unlabelled=0).rows
    return _fitted(target.workspace, name, list(corpus.take(rows.tolist()).documents()))


def _fitted(workspace: Workspace, name: str, documents: Sequence[Document]) -> Predict:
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
