"""The significant terms of each thing that has a portrait."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textmine.analysis.arrays import best, owners
from textmine.analysis.portraits import typicality, weighted_terms
from textmine.api import InputError, Source, Term, TextmineError
from textmine.errors import choices
from textmine.workspace import Workspace


@dataclass(frozen=True)
class Subject:
    """Terms with their weights, the most significant first."""

    lang: str
    terms: list[tuple[Term, float]]


def of_document(workspace: Workspace, id: str, top: int) -> Subject:
    built = workspace.built
    lang, row = built.locate(id)
    portraits, space = built.artifact(lang, "portraits"), built.space(lang)
    if not portraits:
        return Subject(lang, [])
    held = slice(*portraits["bounds"][row : row + 2])
    terms, weights = portraits["terms"][held].tolist(), portraits["weights"][held]
    return Subject(
        lang, [(space.own_term(terms[i]), float(weights[i])) for i in best(weights, top)]
    )


def of_input(workspace: Workspace, source: Source, lang: str | None, top: int) -> Subject:
    documents = workspace.analyse(source, lang, workers=1)
    document = next(documents, None)
    if next(documents, None):
        raise InputError("the file holds several documents", "build it, and ask for one by its id")
    if document is None or not document.layers:
        raise InputError("the text has no words in a known language", "--lang names its language")
    built, lang = workspace.built, document.lang
    stop_words = workspace.host.language(lang).stop_words
    found = weighted_terms(
        document, built.space(lang), stop_words, built.artifact(lang, "portraits")
    )
    return Subject(
        lang, [(found.terms[i], float(found.weights[i])) for i in best(found.weights, top)]
    )


def of_corpus(workspace: Workspace, label: str | None, lang: str | None, top: int) -> list[Subject]:
    """The terms of all documents or of one class, in each language that has some."""
    built = workspace.built
    built.require()
    subjects = []
    for code in built.languages:
        if lang in (None, code) and built.artifact(code, "portraits"):
            members = None
            if label is not None:
                labels = [(entry.label or "").casefold() for entry in built.entries(code)]
                members = [held == label.strip().casefold() for held in labels]
            if members is None or any(members):
                subjects.append(_typical(workspace, code, members, top))
    if not subjects and label is not None:
        labels = [name for language in built.languages.values() for name in language.labels]
        hint = f"the classes are {choices(label, labels)}" if labels else "no document has a label"
        raise TextmineError(f'no class is named "{label}"', hint)
    if not subjects:
        raise TextmineError("the workspace has no such documents", "see `textmine status`")
    return subjects


def _typical(workspace: Workspace, lang: str, members: Sequence[bool] | None, top: int) -> Subject:
    built = workspace.built
    portraits, space = built.artifact(lang, "portraits"), built.space(lang)
    assert space.own
    held = slice(None) if members is None else np.array(members)[owners(portraits["bounds"])]
    terms, size = portraits["terms"][held], len(space.own)
    counts = np.bincount(terms, portraits["counts"][held], size)
    mass = np.bincount(terms, portraits["weights"][held], size).astype(np.float64)
    words = built.languages[lang].summary["words"] * counts.sum() / portraits["counts"].sum()
    scores = typicality(
        np.bincount(terms, minlength=size), mass, counts, space.own.artifact["general"], words
    )
    # A class is marked by what the other documents lack.
    scores *= (counts / space.own.artifact["counts"]) ** 0.5
    rows = best(scores, min(top, int(np.count_nonzero(scores)))).tolist()
    return Subject(
        lang, [(space.own_term(row), float(scores[row] / scores[rows[0]])) for row in rows]
    )
