"""A package with a builder, a command and a report section: which documents are hardest to read.

The measure is Björnsson's LIX: words a sentence, plus the percentage of words over six letters.
"""

from dataclasses import dataclass

import numpy as np

from textmine import Workspace
from textmine.api import (
    Artifact,
    Corpus,
    Result,
    Table,
    Top,
    View,
    builder,
    command,
    report_section,
)


@builder(provides="readability", requires=("tokens", "sentences"))
def readability(corpus: Corpus, *, long: int = 7) -> Artifact:
    """Score every document."""
    scores = []
    for document in corpus.documents():
        words = [form for form in document["tokens"]["form"] if form.isalpha()] or [""]
        share = sum(len(word) >= long for word in words) / len(words)
        scores.append(len(words) / max(len(document["sentences"]), 1) + 100 * share)
    return {"lix": np.array(scores), "summary": {"lix": round(float(np.mean(scores)))}}


@dataclass(frozen=True)
class Hardest(Result):
    documents: dict[str, float]

    def view(self) -> list[View]:
        return [Table(list(self.documents.items()), ["document", "LIX"])]


@command(
    says=["(what|which document) is [the] hardest to read", "что труднее всего читать"],
    reads="workspace",
)
def hardest(workspace: Workspace, *, top: Top = 10) -> Hardest:
    """List the documents that are hardest to read."""
    built = workspace.built
    built.require()
    scores = [
        (entry.id, float(lix))
        for lang in built.languages
        for entry, lix in zip(built.entries(lang), built.needed(lang, "readability")["lix"])
    ]
    return Hardest(dict(sorted(scores, key=lambda score: -score[1])[:top]))


@report_section("Hardest to read")
def section(workspace: Workspace) -> Hardest:
    return workspace.hardest(top=5)
