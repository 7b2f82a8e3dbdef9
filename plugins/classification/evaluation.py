"""The `evaluate classifier` command."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Limits,
    Result,
    Say,
    Seed,
    Selection,
    Table,
    TextmineError,
    View,
    Workspace,
    command,
    notice,
)

from .commands import ClassifierName, LabelField
from .own_documents import cross_validated, stored_classifiers
from .target import Target

_WIDEST_MATRIX = 20


@dataclass(frozen=True)
class ClassFigures:
    label: str
    documents: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Evaluation(Result):
    """`confusion` has a row for each true class and a column for each answer, as in `classes`.

    `repeats` counts the labelled documents left out as duplicates of an earlier one of their class.
    """

    documents: int
    accuracy: float
    macro_f1: float
    classes: list[ClassFigures]
    confusion: list[list[int]]
    repeats: int

    def view(self) -> Iterator[View]:
        figures = f"accuracy {self.accuracy:.1%}, macro F1 {self.macro_f1:.2f}"
        yield Say(f"{self.documents:,} held-out documents: {figures}", "title")
        if self.repeats:
            yield Say(f"repeats of these, left out: {self.repeats:,}", "quiet")
        rows = [(c.label, c.documents, c.precision, c.recall, c.f1) for c in self.classes]
        yield Table(rows, ["class", "documents", "precision", "recall", "F1"])
        if len(rows) > _WIDEST_MATRIX:
            yield Say("--json has the confusion matrix", "quiet")
            return
        names = [figure.label for figure in self.classes]
        yield Say("")
        yield Table([(a, *row) for a, row in zip(names, self.confusion)], ["true \\ given", *names])


@command(
    "evaluate classifier",
    section="Measuring",
    says=Path(__file__).parent,
    reads="workspace",
    slow=True,
)
def evaluate_classifier(
    workspace: Workspace,
    selection: Selection,
    *,
    folds: Annotated[int, "How many parts to hold out in turn.", Limits(2, 100)] = 5,
    classifier: ClassifierName = None,
    label_field: LabelField = None,
    seed: Seed = None,
) -> Evaluation:
    """Cross-validate the classifier on the workspace's labelled documents, each text once."""
    answers: Counter[tuple[str, str]] = Counter()
    repeats = 0
    target = Target(workspace, label_field)
    for code, ids, model in stored_classifiers(target, classifier, {}, selection):
        if code not in target.languages():
            continue
        examples, dealt, held = cross_validated(target, code, ids, model, folds, seed or 0)
        truth, rows = target.corpus(code).labels, selection.rows(code)
        rows = rows[examples.places[rows] >= 0]
        places = np.unique(examples.places[rows])
        if lone := np.count_nonzero(dealt[places] < 0):
            notice(f"left out {lone:,} of the documents in {code}: a class has no other example")
        scored = examples.rows[places[dealt[places] >= 0]]
        answers.update((str(truth[row]), str(held[row].label)) for row in scored)
        repeats += len(rows) - len(places)
    if not answers:
        raise TextmineError(
            "no class has a second example to hold out", "label more documents that differ"
        )
    labels = sorted({label for pair in answers for label in pair})
    confusion = np.array([[answers[true, given] for given in labels] for true in labels])
    right, sizes, given_as = confusion.diagonal(), confusion.sum(axis=1), confusion.sum(axis=0)
    f1 = 2 * right / (sizes + given_as)
    columns = sizes, right / given_as.clip(1), right / sizes.clip(1), f1
    return Evaluation(
        int(sizes.sum()),
        float(right.sum() / sizes.sum()),
        float(f1[sizes > 0].mean()),
        [ClassFigures(*row) for row in zip(labels, *(column.tolist() for column in columns))],
        confusion.tolist(),
        repeats,
    )
