"""The `evaluate classifier` command."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Lang,
    Limits,
    Result,
    Say,
    Seed,
    Table,
    TextmineError,
    View,
    command,
    notice,
    progress,
)
from textmine.workspace import Workspace
from textmine.workspace.portraying import portraits_of

from .commands import Guest, trained
from .features import manner_of, read
from .guests import guest_answers
from .learning import folds_of, held_out
from .training import examples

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
    """`confusion` has a row for each true class and a column for each answer, as in `classes`."""

    documents: int
    accuracy: float
    macro_f1: float
    classes: list[ClassFigures]
    confusion: list[list[int]]

    def view(self) -> Iterator[View]:
        figures = f"accuracy {self.accuracy:.1%}, macro F1 {self.macro_f1:.2f}"
        yield Say(f"{self.documents:,} held-out documents: {figures}", "title")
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
    *,
    folds: Annotated[int, "How many parts to hold out in turn.", Limits(2, 100)] = 5,
    classifier: Guest = None,
    lang: Lang = None,
    seed: Seed = None,
) -> Evaluation:
    """Cross-validate the classifier on the workspace's labelled documents."""
    if classifier:
        answers = Counter(guest_answers(workspace, classifier, lang, folds, seed or 0))
    else:
        answers = Counter(_cross_validated(workspace, lang, folds, seed or 0))
    if not answers:
        raise TextmineError("no class has a second example to hold out", "label more documents")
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
    )


def _cross_validated(
    workspace: Workspace, lang: str | None, count: int, seed: int
) -> Iterator[tuple[str, str]]:
    """Each labelled document's class, and the one that it gets when held out."""
    for code, model in trained(workspace).items():
        if lang not in (None, code):
            continue
        corpus, drawn = workspace.built.corpus(code), portraits_of(workspace, code)
        rows, classes = examples(corpus, seed)
        manner = manner_of(corpus.column, model["manner"])[0][rows]
        features = read(drawn, drawn.stored.take(rows), model, manner).features
        folds, labels = folds_of(classes, count, seed), model["labels"]
        if lone := np.count_nonzero((classes >= 0) & (folds < 0)):
            notice(f"left out {lone:,} of the classes in {code}: they have one example")
        with progress("cross-validating", folds.max() + 1) as advance:
            for held, scores in held_out(features, classes, folds, model["penalty"]):
                yield from ((labels[a], labels[b]) for a, b in zip(classes[held], scores.argmax(1)))
                advance(1)
