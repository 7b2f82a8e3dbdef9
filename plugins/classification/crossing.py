"""One language's classifier and class names, for texts in another."""

from collections.abc import Iterator, Sequence

import numpy as np

from textmine.api import Document, Snapshot, Workspace, notice
from textmine.artifacts.crossed_portraits import CrossedPortraits
from textmine.artifacts.crossing import POSSIBLE
from textmine.artifacts.portraits import Rows
from textmine.toolkit.arrays import Ints, Vector

from .features import tempered_weights
from .model import Prediction
from .stored import ROWS_AT_ONCE, Classifier
from .tones import tone_of


class CrossedClassifier:
    """The `lender`'s classifier, given the translated portraits of texts in `lang`."""

    def __init__(
        self, workspace: Workspace, lang: str, lender: str, classifier: Classifier
    ) -> None:
        built = workspace.built
        self._workspace, self._built, self._lang, self._classifier = (
            workspace,
            built,
            lang,
            classifier,
        )
        crossing, target = built.needed_crossing(lang, lender), classifier.portraits
        self._crossed = CrossedPortraits(crossing, built.portraits(lang), target)
        self.note = f"{crossing.note}, whose labels classify these texts"

    def of_documents(self, documents: Sequence[Document]) -> Iterator[Prediction]:
        ids, tone = [document.id for document in documents], tone_of(self._workspace, documents)
        return self._predict(ids, self._crossed.source.read(documents), tone)

    def of_rows(self, rows: Ints) -> Iterator[Prediction]:
        entries, tone = self._built.entries(self._lang), self._built.tone(self._lang)
        for part in np.array_split(rows, 1 + len(rows) // ROWS_AT_ONCE) if len(rows) else ():
            ids = entries.take(part).cells("id")
            scores = tone.documents[part] if tone else None
            yield from self._predict(ids, self._crossed.source.stored.take(part), scores)

    def _predict(self, ids: list[str], rows: Rows, tone: Vector | None) -> Iterator[Prediction]:
        crossed = self._crossed
        terms, weights = tempered_weights(crossed.source, rows, None)
        centres = weights @ crossed.crossing.carried(crossed.source.vectors(terms))
        return self._classifier.of_translated(ids, crossed.rows(rows), centres, tone)


def names_in(built: Snapshot, lang: str, names: dict[str, str]) -> dict[str, str]:
    """Each class with words of this language, where it was described in another's."""
    found = dict(names)
    for name, text in names.items():
        if crossing := built.crossing(built.language_of(text.split()), lang):
            words = [text] if crossing.listed(text) else crossing.words(text)
            best = (each for some in crossing.translations(words, 2) for each in some)
            if known := [each.text for each in best if each.score >= POSSIBLE]:
                found[name] = " ".join(known)
                notice(f"{crossing.note}: {name} is {', '.join(known)}")
    return found
