"""Classifying a selection of the workspace's documents, and the field `predicted`."""

from collections.abc import Iterator, Sequence
from functools import partial

import numpy as np

from textmine.api import Document, Selection, Workspace, document_field
from textmine.artifacts import Tone

from .model import Prediction
from .naming import NamedClasses
from .stored import Classifier
from .target import Target
from .third_party import ThirdPartyClassifier
from .tones import ToneClasses, tone_of, tones_named


@document_field
def predicted(workspace: Workspace, lang: str) -> list[str | list[str] | None] | None:
    """The class that `classify --stored` gives, or its classes where labels are several."""
    if "labels" not in (model := Target(workspace).model(lang)):
        return None
    labels, several = model["labels"], len(model["calibration"]) > 1
    sets, places = np.unique(model["predicted"], axis=0, return_inverse=True)
    named = ([labels[c] for c in np.flatnonzero(bits)] for bits in np.unpackbits(sets, axis=1))
    values = [(names if several else names[0]) if names else None for names in named]
    return [values[place] for place in places.ravel().tolist()]


def named_classes(
    workspace: Workspace, lang: str, names: dict[str, str], texts: Sequence[Document] = ()
) -> NamedClasses | ToneClasses:
    """For these texts, or else for the workspace's own."""
    if signs := tones_named(names):
        stored = workspace.built.artifact(lang, Tone.NAME)
        if tone_of(workspace, texts[:1]) is not None if texts else stored:
            return ToneClasses(workspace, lang, [*names], signs)
    return NamedClasses(workspace, lang, names, texts)


def learners(
    target: Target, third_party: str | None, selection: Selection
) -> Iterator[tuple[str, Classifier | ThirdPartyClassifier]]:
    """Each of the selection's languages that can be classified, with its classifier."""
    built, models = target.workspace.built, {} if third_party else target.models()
    for code in selection.languages:
        if third_party:
            opened = partial(ThirdPartyClassifier, target, third_party, code)
            yield code, built.keep((target, third_party, code), opened)
        elif code in models:
            yield code, target.classifier(code)


def stored_predictions(
    target: Target,
    third_party: str | None,
    names: dict[str, str],
    selection: Selection,
    unlabelled: bool,
) -> Iterator[Prediction]:
    workspace, built = target.workspace, target.workspace.built
    built.require()
    named = (
        (code, built.keep((code, *names.items()), partial(named_classes, workspace, code, names)))
        for code in selection.languages
        if built.portraits(code).documents
    )
    for code, model in named if names else learners(target, third_party, selection):
        rows = selection.rows(code)
        if unlabelled:
            rows = rows[~np.array([*map(bool, target.corpus(code).labels)])[rows]]
        yield from model.of_rows(rows)
