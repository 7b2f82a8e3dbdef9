"""Classifying with another plugin's classifier. It learns when first asked, and is not stored."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from functools import partial

import numpy as np

from textmine.analysis.arrays import encode, softmax
from textmine.api import Document, TextmineError, progress
from textmine.errors import PluginError
from textmine.workspace import Workspace

from .learning import folds_of
from .model import CONFIDENT, Prediction

Predict = Callable[[Document], Prediction]


def guest_predictions(
    workspace: Workspace, name: str, documents: Iterable[Document]
) -> Iterator[Prediction]:
    built, learn = workspace.built, workspace.host.extension("classifier", name)
    langs = _labelled_languages(workspace)
    usual, count = next(iter(built.languages[langs[0]].labels.items()))
    share = count / sum(built.languages[langs[0]].labels.values())
    for document in documents:
        if document.layers and document.lang in langs:
            fit = partial(_fitted, workspace, name, document.lang)
            yield built.keep((learn, document.lang), fit)(document)
        else:
            yield Prediction(document.id, usual, share, False, [], True)


def guest_answers(
    workspace: Workspace, name: str, lang: str | None, count: int, seed: int
) -> Iterator[tuple[str, str]]:
    """Each labelled document's class, and the one that it gets when held out."""
    for code in _labelled_languages(workspace):
        if lang in (None, code):
            documents = _labelled(workspace, code)
            folds = folds_of(
                encode([document.label for document in documents])[1], count, seed
            ).tolist()
            for fold in range(max(folds) + 1):
                predict = _fitted(
                    workspace, name, code, [d for d, f in zip(documents, folds) if f != fold]
                )
                yield from (
                    (str(d.label), predict(d).label) for d, f in zip(documents, folds) if f == fold
                )


def _labelled_languages(workspace: Workspace) -> list[str]:
    workspace.built.require()
    if langs := [
        code for code, built in workspace.built.languages.items() if len(built.labels) > 1
    ]:
        return langs
    raise TextmineError("no language has two classes to learn from", "build labelled documents")


def _labelled(workspace: Workspace, lang: str) -> list[Document]:
    rows = [row for row, entry in enumerate(workspace.built.entries(lang)) if entry.label]
    return list(workspace.built.corpus(lang, rows).documents())


def _fitted(
    workspace: Workspace, name: str, lang: str, documents: Sequence[Document] = ()
) -> Predict:
    with progress(f"training {name}"):
        score = workspace.host.extension("classifier", name).run(
            documents or _labelled(workspace, lang)
        )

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
