"""The `classify` and `label` commands."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Artifact,
    Document,
    DocumentId,
    Effect,
    Lang,
    Result,
    Say,
    Source,
    TextmineError,
    UnknownWordError,
    UsageError,
    View,
    Workers,
    Workspace,
    command,
    in_batches,
    notice,
)

from .examples import examples_of
from .model import Classifier, Prediction
from .naming import model_of_names, parse_names
from .stored import StoredClassifier, held_out_predictions
from .third_party import ThirdPartyClassifier, labelled_languages, third_party_predictions

_FOLDS = 3
ClassifierName = Annotated[
    str | None, "A plugin's classifier, in place of the built-in one.", Effect.TAKES_LONG
]


def trained(workspace: Workspace) -> dict[str, Artifact]:
    """The model of each language that has one."""
    built = workspace.built
    built.require()
    found = {code: built.artifact(code, "classifier") for code in built.languages}
    if models := {code: model for code, model in found.items() if "labels" in model}:
        return models
    raise TextmineError(
        "the workspace has no classifier: that takes from 2 to 300 classes in one language",
        "build records that have a label field, or class folders with --label-folders;"
        " or name classes with --labels sport,politics",
    )


@command(section="Text", says=Path(__file__).parent, reads="workspace")
def classify(
    workspace: Workspace,
    source: Source,
    *,
    labels: Annotated[Sequence[str], "Classes by name alone: sport,money=bank shares."] = (),
    stored: Annotated[bool, "Classify the workspace's own documents.", Effect.TAKES_LONG] = False,
    unlabelled: Annotated[bool, "With --stored: only those that have no label."] = False,
    classifier: ClassifierName = None,
    lang: Lang = None,
    workers: Workers = None,
) -> Iterator[Prediction]:
    """Give each document the likeliest of the workspace's labels, or of --labels.

    With --stored, a labelled document is held out: its answer comes from a model that learnt
    neither from it nor from its duplicates.
    """
    if stored and (source.inputs or source.text is not None):
        raise UsageError("--stored takes no input", "leave out one or the other")
    if unlabelled and not stored:
        raise UsageError("--unlabelled picks among the workspace's documents", "add --stored")
    if classifier and labels:
        raise UsageError("--classifier learns from the workspace's labels", "leave out --labels")
    names = parse_names(labels) if labels else {}
    if stored:
        yield from _stored_predictions(workspace, classifier, names, lang, unlabelled)
    elif classifier:
        yield from third_party_predictions(
            workspace, classifier, workspace.analyse(source, lang, workers)
        )
    else:
        yield from predictions(workspace, workspace.analyse(source, lang, workers), names)


def stored_classifiers(
    workspace: Workspace, third_party: str | None, names: dict[str, str], lang: str | None
) -> Iterator[tuple[str, list[str], StoredClassifier | ThirdPartyClassifier]]:
    """Each language that can be classified, with its documents' ids."""
    built = workspace.built
    built.require()
    models = {} if names or third_party else trained(workspace)
    for code in (code for code in built.languages if lang in (None, code)):
        ids = [entry.id for entry in built.entries(code)]
        if third_party:
            yield code, ids, ThirdPartyClassifier(workspace, third_party, code)
        elif (names or code in models) and (portraits := workspace.built.portraits(code)).documents:
            model = models.get(code) or model_of_names(workspace, portraits, names, [])
            yield code, ids, StoredClassifier(ids, built.corpus(code), portraits, model)


def _stored_predictions(
    workspace: Workspace,
    third_party: str | None,
    names: dict[str, str],
    lang: str | None,
    unlabelled: bool,
) -> Iterator[Prediction]:
    for code, ids, model in stored_classifiers(workspace, third_party, names, lang):
        corpus, held = workspace.built.corpus(code), {}
        rows = [row for row, label in enumerate(corpus.labels) if not (unlabelled and label)]
        if not (names or unlabelled) and code in labelled_languages(workspace):
            examples = examples_of(corpus, 0)
            folds = examples.folds(_FOLDS, 0)
            held = held_out_predictions(ids, examples, folds, model.refit(examples))
        others = model.predict(np.array([row for row in rows if row not in held], int))
        yield from (held.get(row) or next(others) for row in rows)


def predictions(
    workspace: Workspace, documents: Iterator[Document], names: dict[str, str]
) -> Iterator[Prediction]:
    """One for each document. Where no model reads its language, that is the commonest class."""
    models = {} if names else trained(workspace)
    even: Artifact = {"labels": list(names), "sizes": [1] * len(names)}
    first = next(iter(models.values()), even)
    usual = first["labels"][np.argmax(first["sizes"])], max(first["sizes"]) / sum(first["sizes"])
    ready: dict[str, Classifier] = {}
    tell = cache(notice)
    for batch in in_batches(documents):
        codes = [document.lang for document in batch if document.layers]
        answers: dict[str, Iterator[Prediction]] = {}
        for code in sorted(set(codes), key=lambda code: (-codes.count(code), code)):
            texts = [document for document in batch if document.layers and document.lang == code]
            if code not in ready and (names or code in models):
                portraits = workspace.built.portraits(code)
                try:
                    model = models.get(code) or model_of_names(workspace, portraits, names, texts)
                    ready[code] = Classifier(portraits, model)
                except UnknownWordError:
                    if not ready:
                        raise
            if code in ready:
                answers[code] = ready[code].of_documents(texts)
            else:
                tell(f"no class is known in {code}, so its texts belong to none")
        for document in batch:
            found = answers.get(document.lang, ()) if document.layers else ()
            yield next(chain(found, [Prediction(document.id, *usual, False, [], True)]))


@dataclass(frozen=True)
class Labelled(Result):
    """`classes` counts the labelled documents of the document's language."""

    id: str
    label: str | None
    classes: dict[str, int]

    def view(self) -> Iterator[View]:
        yield Say(
            f"{self.id} is labelled {self.label}" if self.label else f"{self.id} has no label"
        )
        if len(self.classes) == 1:
            yield Say("label a document of another class, and classify will work", "quiet")


@command(section="Documents", says=Path(__file__).parent, writes="workspace", slow=True)
def label(
    workspace: Workspace,
    id: DocumentId,
    name: Annotated[str | None, "The class."] = None,
    *,
    clear: Annotated[bool, "Take the document's label away."] = False,
    workers: Workers = None,
) -> Labelled:
    """Put a document in a class, and let the classifier learn from it."""
    name = " ".join((name or "").split())
    if clear == bool(name):
        raise UsageError("label takes a class or --clear", "usage: label ID NAME")
    workspace.built.locate(id)
    workspace.change(labels={id: name or None}, workers=workers)
    built = workspace.built
    lang, row = built.locate(id)
    return Labelled(id, built.entries(lang)[row].label, built.languages[lang].labels)
