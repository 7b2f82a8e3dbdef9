"""The significant terms of each thing that has a portrait."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from textmine.api import InputError, Source, TextmineError, Workspace, choices
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.strings import shortened

_LONGEST_TITLE = 60


@dataclass(frozen=True)
class Subject:
    """One portrait's first level. `row` is its document's, if the corpus holds it."""

    title: str
    lang: str
    portraits: Portraits
    terms: Rows
    row: int | None = None


class Subjects:
    """Makes subjects whose terms are numbered alike, so that they can be compared."""

    def __init__(self, workspace: Workspace, lang: str | None) -> None:
        self._workspace, self._built, self._lang = workspace, workspace.built, lang
        self._portraits = cache(workspace.built.portraits)

    def named(
        self,
        ids: Sequence[str | None] = (),
        files: Sequence[Path | None] = (),
        texts: Sequence[str | None] = (),
        terms: Sequence[str | None] = (),
        labels: Sequence[str | None] = (),
    ) -> list[list[Subject]]:
        """For each thing given, its subject; a class has one in each of its languages."""
        return [
            *([self._document(id)] for id in ids if id is not None),
            *([self._input(str(f), Source([f]))] for f in files if f is not None),
            *([self._input(text, Source(text=text))] for text in texts if text is not None),
            *([self._term(word)] for word in terms if word is not None),
            *(self.corpus(label) for label in labels if label is not None),
        ]

    def _document(self, id: str) -> Subject:
        lang, row = self._built.locate(id)
        portraits = self._portraits(lang)
        return Subject(id, lang, portraits, portraits.of_document(row), row)

    def _input(self, title: str, source: Source) -> Subject:
        documents = self._workspace.analyse(source, self._lang, workers=1)
        document = next(documents, None)
        if next(documents, None):
            raise InputError("the file holds several documents", "build it, and name one by its id")
        if document is None or not document.layers:
            raise InputError(
                "the text has no words in a known language", "--lang names its language"
            )
        title = shortened(" ".join(title[: 2 * _LONGEST_TITLE].split()), _LONGEST_TITLE)
        portraits = self._portraits(document.lang)
        return Subject(title, document.lang, portraits, portraits.read([document]))

    def _term(self, word: str) -> Subject:
        lang = self._lang or self._built.language_of([str(word)])
        portraits = self._portraits(lang)
        term = portraits.space.term(str(word))
        return Subject(
            term.text, lang, portraits, Rows.one(np.array([portraits.number(term)]), np.ones(1))
        )

    def corpus(self, label: str | None = None) -> list[Subject]:
        """The terms of all documents or of one class, in each language that has some."""
        built = self._built
        built.require()
        subjects = []
        for code in built.languages:
            if self._lang in (None, code) and (portraits := self._portraits(code)).documents:
                wanted = label and label.strip().casefold()
                labels = [entry.label and entry.label.casefold() for entry in built.entries(code)]
                members = np.array([label is None or held == wanted for held in labels])
                if members.any():
                    title = self._workspace.path.name if label is None else label
                    subjects.append(Subject(title, code, portraits, portraits.typical(members)))
        if not subjects and label is not None:
            names = [name for language in built.languages.values() for name in language.labels]
            hint = (
                f"the classes are {choices(label, names)}" if names else "no document has a label"
            )
            raise TextmineError(f'no class is named "{label}"', hint)
        if not subjects:
            raise TextmineError("the workspace has no such documents", "see `textmine status`")
        return subjects
