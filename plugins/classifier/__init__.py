"""Classification from portraits."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from textmine.analysis.portraits import weighted_terms
from textmine.api import (
    Bar,
    Lang,
    Result,
    Source,
    Table,
    TextmineError,
    View,
    Workers,
    command,
    notice,
)
from textmine.workspace import Workspace

from .model import Classifier
from .training import classifier

__all__ = ["classifier", "classify"]


@dataclass(frozen=True)
class Prediction(Result):
    """`label` is the best class, and `because` the terms that spoke for it."""

    id: str
    label: str
    score: float
    confident: bool
    because: list[str]

    def view(self) -> Iterator[View]:
        label = self.label if self.confident else f"{self.label}? (unsure)"
        yield Table([(self.id, label, Bar(self.score), ", ".join(self.because))])


@command(section="Text", says=Path(__file__).parent)
def classify(
    workspace: Workspace, source: Source, *, lang: Lang = None, workers: Workers = None
) -> Iterator[Prediction]:
    """Give each document the likeliest of the workspace's labels."""
    built = workspace.built
    built.require()
    models = {
        code: Classifier(trained)
        for code in built.languages
        if "labels" in (trained := built.artifact(code, "classifier"))
    }
    if not models:
        raise TextmineError(
            "the workspace has no classifier: that takes two classes in one language",
            "build records that have a label field, or class folders with --label-folders",
        )
    told = set()
    for document in workspace.analyse(source, lang, workers):
        code = document.lang
        if code not in models:
            if document.layers and code not in told:
                told.add(code)
                notice(f"no labelled documents are in {code}, so its texts get the commonest label")
            model = next(iter(models.values()))
            yield Prediction(document.id, model.commonest, model.prior, False, [])
            continue
        stop_words = workspace.host.language(code).stop_words
        found = weighted_terms(
            document, built.space(code), stop_words, built.artifact(code, "portraits")
        )
        yield Prediction(document.id, *models[code].predict(found))
