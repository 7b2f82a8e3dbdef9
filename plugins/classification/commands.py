"""The `classify` command."""

from collections.abc import Iterator, Sequence
from functools import cache
from itertools import chain
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Artifact,
    Document,
    Effect,
    FieldName,
    Lang,
    Selection,
    Source,
    UnknownWordError,
    UsageError,
    Workers,
    Workspace,
    command,
    in_batches,
    notice,
)

from .crossing import CrossedClassifier
from .model import Prediction
from .naming import NamedClasses, parse_names
from .own_documents import named_classes, stored_predictions
from .stored import Classifier
from .target import Target
from .third_party import third_party_predictions
from .tones import ToneClasses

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
    neither from it nor from its duplicates. One language's labels serve the other too.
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
    ready: dict[str, Classifier | CrossedClassifier | NamedClasses | ToneClasses] = {}
    tell = cache(notice)
    for batch in in_batches(documents):
        codes = [document.lang for document in batch if document.layers]
        answers: dict[str, Iterator[Prediction]] = {}
        for code in sorted(set(codes), key=lambda code: (-codes.count(code), code)):
            texts = [document for document in batch if document.layers and document.lang == code]
            if code not in ready and names:
                try:
                    ready[code] = named_classes(workspace, code, names, texts)
                except UnknownWordError:
                    if not ready:
                        raise
            elif code not in ready and (serving := target.serving(code)):
                ready[code] = serving
            if code in ready:
                answers[code] = ready[code].of_documents(texts)
            else:
                tell(f"no class is known in {code}, so its texts belong to none")
        for document in batch:
            found = answers.get(document.lang, ()) if document.layers else ()
            yield next(chain(found, [Prediction(document.id, *usual, False, [], True)]))
