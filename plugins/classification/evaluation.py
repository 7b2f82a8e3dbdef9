"""The `evaluate classifier` command."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from itertools import chain, compress
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Bar,
    Limits,
    Ref,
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
    progress,
)
from textmine.toolkit.arrays import Ints

from .commands import ClassifierName, LabelField
from .examples import Examples
from .model import Prediction
from .own_documents import learners
from .stored import Classifier, Refit, held_out_predictions
from .target import Target
from .third_party import ThirdPartyClassifier

_WIDEST_MATRIX = 20
# The curve is drawn from so many folds, each with at most so many documents.
_CURVE_FOLDS, _CURVE_DOCUMENTS = 5, 500
_SAMPLE = 2_000


@dataclass(frozen=True)
class ClassFigures:
    label: str
    documents: int
    precision: float
    recall: float
    f1: float


@dataclass(frozen=True)
class Doubt:
    """A document whose `labels` lack the class that a model which never saw it is sure of."""

    id: str
    labels: list[str]
    predicted: str
    score: float
    title: str


@dataclass(frozen=True)
class CurvePoint:
    """The held-out accuracy of a language's classifier when it learns from so many `labels`."""

    lang: str
    labels: int
    accuracy: float


@dataclass(frozen=True)
class Evaluation(Result):
    """`confusion` has a row for each true class and a column for each answer, as in `classes`.

    An answer is right if its best class is one of the document's. `repeats` counts the labelled
    documents left out as duplicates of an earlier one of their class. `expected` is the mean
    probability of the answers for the unlabelled documents, which may be easier than the labelled.
    """

    answers_in = "doubtful"
    documents: int
    accuracy: float
    macro_f1: float
    classes: list[ClassFigures]
    confusion: list[list[int]]
    repeats: int
    expected: float | None
    doubtful: list[Doubt]
    curve: list[CurvePoint]

    def view(self) -> Iterator[View]:
        figures = f"accuracy {self.accuracy:.1%}, macro F1 {self.macro_f1:.2f}"
        yield Say(f"{self.documents:,} held-out documents: {figures}", "title")
        if self.expected is not None:
            yield Say(f"expected accuracy on the unlabelled ones: {self.expected:.0%}")
        if self.repeats:
            yield Say(f"repeats of these, left out: {self.repeats:,}", "quiet")
        rows = [(c.label, c.documents, c.precision, c.recall, c.f1) for c in self.classes]
        yield Table(rows, ["class", "documents", "precision", "recall", "F1"])
        if len(rows) > _WIDEST_MATRIX:
            yield Say("--json has the confusion matrix", "quiet")
        else:
            names = [figure.label for figure in self.classes]
            yield Say("")
            matrix = [(name, *row) for name, row in zip(names, self.confusion)]
            yield Table(matrix, ["true \\ given", *names])
        if self.doubtful:
            yield Say("\nlabels that are probably wrong", "title")
            doubts = [
                (Ref(d.id, id=d.id), ", ".join(d.labels), d.predicted, d.score, d.title)
                for d in self.doubtful
            ]
            yield Table(doubts, ["id", "label", "predicted", "score", "text"])
        if self.curve:
            yield Say("\nhow accuracy grows", "title")
            points = [(point.lang, point.labels, Bar(point.accuracy)) for point in self.curve]
            yield Table(points, ["lang", "labels", "accuracy"])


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
    curve: Annotated[bool, "Show how accuracy grows with the number of labels."] = False,
    top: Annotated[int, "How many of the probably wrong labels to list.", Limits(1)] = 10,
    classifier: ClassifierName = None,
    label_field: LabelField = None,
    seed: Seed = None,
) -> Evaluation:
    """Cross-validate the classifier on the workspace's labelled documents, each text once.

    It also lists the labels that are probably wrong.
    """
    answers: list[tuple[list[str], Prediction]] = []
    repeats, chances, points = 0, list[float](), list[CurvePoint]()
    target, seed = Target(workspace, label_field), seed or 0
    for code, model in learners(target, classifier, selection):
        if code not in target.languages():
            continue
        validate = partial(_cross_validated, target, code, model, folds, seed)
        examples, dealt, refit, held = workspace.built.keep((model, folds, seed), validate)
        places = examples.places[selection.rows(code)]
        places, copies = np.unique(places[places >= 0], return_counts=True)
        repeats += int(copies.sum()) - len(places)
        if lone := np.count_nonzero(dealt[places] < 0):
            notice(f"left out {lone:,} of the documents in {code}: a class has no other example")
        places = places[dealt[places] >= 0]
        for row, members in zip(examples.rows[places].tolist(), examples.members[places].tolist()):
            answers.append(([*compress(examples.labels, members)], held[row]))
        if not classifier:  # A plugin's scores need not be probabilities.
            others = examples.unlabelled[selection.mask(code)[examples.unlabelled]]
            chances += [p.score for p in model.of_rows(np.sort(others[:_SAMPLE]))]
        if curve and len(places):
            points += _curve(code, examples, dealt, places, refit, seed)
    if not answers:
        raise TextmineError(
            "no class has a second example to hold out", "label more documents that differ"
        )
    wrong = [(truth, p) for truth, p in answers if p.label not in truth]
    wrong, right = sorted(wrong, key=lambda pair: -pair[1].score), len(answers) - len(wrong)
    wrong = [(truth, p) for truth, p in wrong if p.confident][:top]
    titles = workspace.built.titles(p.id for _, p in wrong)
    classes, confusion = _by_class(answers)
    return Evaluation(
        len(answers),
        right / len(answers),
        float(np.mean([figures.f1 for figures in classes if figures.documents])),
        classes,
        confusion,
        repeats,
        float(np.mean(chances)) if chances else None,
        [Doubt(p.id, truth, str(p.label), p.score, t) for (truth, p), t in zip(wrong, titles)],
        points,
    )


def _cross_validated(
    target: Target, lang: str, model: Classifier | ThirdPartyClassifier, folds: int, seed: int
) -> tuple[Examples, Ints, Refit, dict[int, Prediction]]:
    examples = target.examples(lang, seed)
    dealt, refit = examples.folds(folds, seed), model.refit(examples)
    return examples, dealt, refit, held_out_predictions(examples, dealt, refit)


def _by_class(
    answers: list[tuple[list[str], Prediction]],
) -> tuple[list[ClassFigures], list[list[int]]]:
    """Each class's figures, and the confusion matrix of the best classes."""
    sizes = Counter(name for truth, _ in answers for name in truth)
    given = Counter(name for _, p in answers for name in p.labels)
    hits = Counter(name for truth, p in answers for name in p.labels if name in truth)
    pairs = Counter((p.label if p.label in truth else truth[0], p.label) for truth, p in answers)
    labels = sorted(sizes | given)
    classes = [
        ClassFigures(
            name,
            sizes[name],
            hits[name] / max(given[name], 1),
            hits[name] / max(sizes[name], 1),
            2 * hits[name] / (sizes[name] + given[name]),
        )
        for name in labels
    ]
    return classes, [[pairs[true, answer] for answer in labels] for true in labels]


def _curve(
    lang: str, examples: Examples, folds: Ints, tested: Ints, refit: Refit, seed: int
) -> Iterator[CurvePoint]:
    """The examples outside each fold are halved at random, down to one a class."""
    order, used = np.random.default_rng(seed).permutation(len(folds)), np.unique(folds[tested])
    tested, used = order[np.isin(order, tested)], used[:_CURVE_FOLDS]
    most, count = min(int(np.count_nonzero(folds != fold)) for fold in used), len(examples.labels)
    sizes = [n for n in (most >> h for h in range(most.bit_length(), 0, -1)) if n >= count] + [most]
    held, names = [tested[folds[tested] == f][:_CURVE_DOCUMENTS] for f in used], examples.labels
    with progress("drawing the learning curve", len(sizes)) as advance:
        for size in sizes:
            seen = np.zeros((len(used), len(folds)), bool)
            for own, fold in zip(seen, used):
                rest = order[folds[order] != fold]
                own[rest[examples.members[rest].argmax(axis=0)]] = True
                own[rest[~own[rest]][: max(size - np.count_nonzero(own), 0)]] = True
            answers = chain.from_iterable(refit(seen, [examples.rows[places] for places in held]))
            truth = examples.members[np.concatenate(held)]
            right = [p.label in [*compress(names, members)] for p, members in zip(answers, truth)]
            advance(1)
            yield CurvePoint(lang, size, float(np.mean(right)))
