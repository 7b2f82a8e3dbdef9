"""Classifying a selection of the workspace's documents, and the field `predicted`."""

from collections.abc import Iterator
from functools import partial

import numpy as np

from textmine.api import (
    Effect,
    Selection,
    Workspace,
    document_field,
    require,
)
from textmine.toolkit.arrays import Ints

from .examples import Examples, examples_of
from .model import Prediction
from .naming import model_of_names
from .stored import StoredClassifier, held_out_predictions
from .target import Target
from .third_party import ThirdPartyClassifier

_FOLDS = 3
# `predicted` of more documents than this takes long.
_QUICK_DOCUMENTS = 2_000


@document_field
def predicted(workspace: Workspace, lang: str) -> list[str | None] | None:
    """The class that `classify --stored` gives."""
    language = workspace.built.languages[lang]
    if "classes" not in language.summary:
        return None
    if language.documents > _QUICK_DOCUMENTS:
        require(Effect.TAKES_LONG, "the field predicted")
    found = stored_predictions(Target(workspace), None, {}, workspace.select(lang=lang), False)
    return [prediction.label for prediction in found]


def stored_classifiers(
    target: Target, third_party: str | None, names: dict[str, str], selection: Selection
) -> Iterator[tuple[str, list[str], StoredClassifier | ThirdPartyClassifier]]:
    """Each of the selection's languages that can be classified, with all its documents' ids."""
    workspace, built = target.workspace, target.workspace.built
    built.require()
    models = {} if names or third_party else target.models()

    def opened(code: str) -> tuple[str, list[str], StoredClassifier | ThirdPartyClassifier]:
        ids, portraits = [entry.id for entry in built.entries(code)], built.portraits(code)
        if third_party:
            return code, ids, ThirdPartyClassifier(target, third_party, code)
        model = models.get(code) or model_of_names(workspace, portraits, names, [])
        return code, ids, StoredClassifier(ids, built.corpus(code), portraits, model)

    for code in selection.languages:
        if third_party or ((names or code in models) and built.portraits(code).documents):
            key = opened.__name__, target, third_party, code, *names.items()
            yield built.keep(key, partial(opened, code))


def stored_predictions(
    target: Target,
    third_party: str | None,
    names: dict[str, str],
    selection: Selection,
    unlabelled: bool,
) -> Iterator[Prediction]:
    for code, ids, model in stored_classifiers(target, third_party, names, selection):
        labels, held = target.corpus(code).labels, {}
        rows = [row for row in selection.rows(code).tolist() if not (unlabelled and labels[row])]
        if not names and any(labels[row] for row in rows) and code in target.languages():
            held = cross_validated(target, code, ids, model, _FOLDS, 0)[2]
        others = model.predict(np.array([row for row in rows if row not in held], int))
        yield from (held.get(row) or next(others) for row in rows)


def cross_validated(
    target: Target,
    lang: str,
    ids: list[str],
    model: StoredClassifier | ThirdPartyClassifier,
    folds: int,
    seed: int,
) -> tuple[Examples, Ints, dict[int, Prediction]]:
    """A language's examples, their folds, and each labelled row's held-out prediction."""

    def validate() -> tuple[Examples, Ints, dict[int, Prediction]]:
        examples = examples_of(target.corpus(lang), seed)
        dealt = examples.folds(folds, seed)
        return examples, dealt, held_out_predictions(ids, examples, dealt, model.refit(examples))

    return target.workspace.built.keep((model, folds, seed), validate)
