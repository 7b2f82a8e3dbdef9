"""Classes whose names are tones, such as positive and negative. The tone's score decides them."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from textmine.api import Document, Workspace, language_data
from textmine.artifacts import Tone
from textmine.toolkit.arrays import Ints, Vector, softmax
from textmine.toolkit.spelling import fold

from .model import CONFIDENT, Prediction

_INVERSE_TEMPERATURE = 3.0


def _scored(workspace: Workspace, documents: Sequence[Document]) -> list[Any]:
    """The `score` and the words `because` of annotated texts, if their language's tone is known."""
    scorer = workspace.extensions("scorer").get(Tone.NAME)
    return [t for t in scorer.run(workspace, documents) if t.score is not None] if scorer else []


def tone_of(workspace: Workspace, documents: Sequence[Document]) -> Vector | None:
    found = _scored(workspace, documents)
    return np.array([text.score for text in found], np.float32) if found else None


def tones_named(names: dict[str, str]) -> list[int] | None:
    """Each class's sign, if every one is described by a word for a tone of its own."""
    tables = [*map(language_data, sorted(Path(__file__).parent.glob("tones.*.toml")))]
    signs = [
        place - 1
        for words in names.values()
        for place, tone in enumerate(Tone.CLASSES)
        if any(re.fullmatch(table[tone], fold(words)) for table in tables)
    ]
    return signs if len(signs) == len(set(signs)) == len(names) else None


class ToneClasses:
    """With all three tones named, the answers are those of the field `tone`."""

    def __init__(
        self, workspace: Workspace, lang: str, labels: list[str], signs: list[int]
    ) -> None:
        self._workspace, self._labels, self._signs = workspace, labels, np.array(signs)
        self._stored = Tone(workspace.built.artifact(lang, Tone.NAME)).documents
        self._entries = partial(workspace.built.entries, lang)

    def of_documents(self, documents: Sequence[Document]) -> Iterator[Prediction]:
        found = _scored(self._workspace, documents)
        answers = self._predict([d.id for d in documents], np.array([text.score for text in found]))
        return (replace(answer, because=text.because) for answer, text in zip(answers, found))

    def of_rows(self, rows: Ints) -> Iterator[Prediction]:
        return self._predict(self._entries().take(rows).cells("id"), self._stored[rows])

    def _predict(self, ids: Sequence[str], scores: Vector) -> Iterator[Prediction]:
        margins = np.outer(scores, self._signs) - Tone.NEUTRAL * np.abs(self._signs)
        # Where nothing speaks for either, the order of the names must not decide.
        chances = softmax(_INVERSE_TEMPERATURE * margins - 1e-6 * self._signs)
        for id, winner, chance in zip(ids, chances.argmax(axis=1), chances.max(axis=1).tolist()):
            yield Prediction(id, self._labels[winner], chance, chance >= CONFIDENT, [], False)
