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
    FieldName,
    Lang,
    Result,
    Say,
    Selection,
    Source,
    UnknownWordError,
    UsageError,
    View,
    Workers,
    Workspace,
    command,
    in_batches,
    notice,
)

from .model import Classifier, Prediction
from .naming import model_of_names, parse_names
from .own_documents import stored_predictions
from .target import Target
from .third_party import third_party_predictions

ClassifierName = Annotated[
    str | None, "A plugin's classifier, in place of the built-in one.", Effect.TAKES_LONG
]
LabelField = Annotated[
    FieldName | None,
    "A field whose values are the classes, in place of the label.",
    Effect.TAKES_LONG,
]


@command(section="Text", says=Path(__file__).parent, reads="workspace")
def classify(
    workspace: Workspace,
    selection: Selection,
    source: Source,
    *,
    labels: Annotated[Sequence[str], "Classes by name alone: sport,money=bank shares."] = (),
    stored: Annotated[bool, "Classify the workspace's own documents.", Effect.TAKES_LONG] = False,
    unlabelled: Annotated[bool, "With --stored: only those that have no label."] = False,
    label_field: LabelField = None,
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
    if label_field and labels:
        raise UsageError("--label-field and --labels both name the classes", "leave out one")
    if selection.title and not stored:
        raise UsageError("--where and --by pick among the workspace's documents", "add --stored")
    if stored and source.label_column != Source.label_column:
        raise UsageError("--label-column is of an input", "with --stored, write --label-field")
    names, target = parse_names(labels) if labels else {}, Target(workspace, label_field)
    if stored:
        yield from stored_predictions(target, classifier, names, selection, unlabelled)
    elif classifier:
        yield from third_party_predictions(
            target, classifier, workspace.analyse(source, lang, workers)
        )
    else:
        yield from predictions(target, workspace.analyse(source, lang, workers), names)


def predictions(
    target: Target, documents: Iterator[Document], names: dict[str, str]
) -> Iterator[Prediction]:
    """One for each document. Where no model reads its language, that is the commonest class."""
    workspace, models = target.workspace, {} if names else target.models()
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
