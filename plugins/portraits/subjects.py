"""The significant terms of each thing that has a portrait."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from pathlib import Path

import numpy as np

from textmine.api import InputError, Selection, Source, Workspace
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Ints
from textmine.toolkit.strings import shortened

from .group_likeness import Profile, sample_of

_LONGEST_TITLE = 60


@dataclass(frozen=True)
class Subject:
    """One portrait's first level. `row` is its document's, if the corpus holds it."""

    title: str
    lang: str
    portraits: Portraits
    terms: Rows
    row: int | None = None
    documents: int = 1
    # A group's rows, with one of each text that is repeated.
    members: Ints | None = None

    @cached_property
    def texts(self) -> Rows:
        """Its own portrait, or those of the documents that stand for a group."""
        return self.terms if self.members is None else sample_of(self.portraits, self.members)

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.portraits, self.texts)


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
    ) -> list[list[Subject]]:
        """For each thing given, a list of its one subject."""
        return [
            *([self._document(id)] for id in ids if id is not None),
            *([self._input(str(f), Source([f]))] for f in files if f is not None),
            *([self._input(text, Source(text=text))] for text in texts if text is not None),
            *([self._term(word)] for word in terms if word is not None),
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

    def selected(self, selection: Selection, label: str | None = None) -> list[Subject]:
        """The terms of some documents, or of a class among them, in each of their languages."""
        title = ", ".join(filter(None, (label, selection.title))) or self._workspace.path.name
        if label is not None:
            selection = selection.where({"label": label})
        subjects = []
        for code in selection.languages:
            if (portraits := self._portraits(code)).documents:
                members, rows = selection.mask(code), selection.rows(code)
                distinct = np.unique(self._built.duplicates(code).stand_ins(rows, len(members)))
                terms = portraits.typical(members)
                subjects.append(Subject(title, code, portraits, terms, None, len(rows), distinct))
        if not subjects:
            raise InputError("these documents have no terms", "see `textmine status`")
        return subjects
