"""Classifying with another plugin's classifier. It learns when first asked, and is not stored."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from textmine.api import Document, PluginError, TextmineError, Workspace, progress
from textmine.toolkit.arrays import Ints, softmax

from .examples import Examples, examples_of
from .model import CONFIDENT, Prediction
from .stored import Refit

Predict = Callable[[Document], Prediction]


def third_party_predictions(
    workspace: Workspace, name: str, documents: Iterable[Document]
) -> Iterator[Prediction]:
    built, learn = workspace.built, workspace.extension("classifier", name)
    langs = labelled_languages(workspace)
    usual, count = next(iter(built.languages[langs[0]].labels.items()))
    share = count / sum(built.languages[langs[0]].labels.values())
    for document in documents:
        if document.layers and document.lang in langs:
            fit = partial(_fitted_on_all, workspace, name, document.lang)
            yield built.keep((learn, document.lang), fit)(document)
        else:
            yield Prediction(document.id, usual, share, False, [], True)


class ThirdPartyClassifier:
    """A plugin's classifier over the rows of a corpus."""

    def __init__(self, workspace: Workspace, name: str, lang: str) -> None:
        self._workspace, self._name, self._lang = workspace, name, lang

    def _documents(self, rows: Ints) -> Iterator[Document]:
        return self._workspace.built.corpus(self._lang, rows.tolist()).documents()

    def predict(self, rows: Ints) -> Iterator[Prediction]:
        return third_party_predictions(self._workspace, self._name, self._documents(rows))

    def refit(self, examples: Examples) -> Refit:
        def predict(seen: Ints, rows: Ints) -> Iterator[Prediction]:
            taught = self._documents(examples.rows[seen[examples.classes[seen] >= 0]])
            return map(_fitted(self._workspace, self._name, [*taught]), self._documents(rows))

        return predict


def labelled_languages(workspace: Workspace) -> list[str]:
    workspace.built.require()
    if langs := [
        code for code, built in workspace.built.languages.items() if len(built.labels) > 1
    ]:
        return langs
    raise TextmineError("no language has two classes to learn from", "build labelled documents")


def _fitted_on_all(workspace: Workspace, name: str, lang: str) -> Predict:
    corpus = workspace.built.corpus(lang)
    rows = examples_of(corpus, 0, unlabelled=0).rows
    return _fitted(workspace, name, list(corpus.take(rows.tolist()).documents()))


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
