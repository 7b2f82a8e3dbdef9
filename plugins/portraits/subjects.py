"""The significant terms of each thing that has a portrait."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property, partial
from pathlib import Path

import numpy as np

from textmine.api import InputError, Selection, Source, Workspace, notice
from textmine.artifacts.crossed_portraits import CrossedPortraits
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Ints
from textmine.toolkit.strings import shortened

from .group_likeness import Profile, sample_of
from .literal import SHORT, lemmas_of

_LONGEST_TITLE, _TRANSLATED = 60, 1000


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
    # The tokens of a short text.
    lemmas: Callable[[], list[str]] = list
    # What it was translated from, and how.
    original: "tuple[Subject, CrossedPortraits] | None" = None

    @cached_property
    def texts(self) -> Rows:
        """Its own portrait, or those of the documents that stand for a group."""
        if self.original:
            texts = self.original[1].rows(self.original[0].texts)
            return texts.take(np.flatnonzero(np.diff(texts.bounds)))
        return self.terms if self.members is None else sample_of(self.portraits, self.members)

    @cached_property
    def profile(self) -> Profile:
        return Profile.of(self.portraits, self.texts)


class Subjects:
    """Makes subjects whose terms are numbered alike, so that they can be compared."""

    def __init__(self, workspace: Workspace, lang: str | None) -> None:
        self._workspace, self._built, self._lang = workspace, workspace.built, lang
        self._portraits = cache(workspace.built.portraits)
        self._crossed = cache(self._crossing)
        self._told: list[set[str]] = []

    def _crossing(self, source: str, target: str) -> CrossedPortraits:
        crossing = self._built.needed_crossing(source, target)
        if (languages := {source, target}) not in self._told:
            self._told.append(languages)
            notice(crossing.note)
        return CrossedPortraits(crossing, *map(self._portraits, (source, target)))

    def translated(self, subject: Subject, lang: str) -> Subject:
        """The subject in another language's terms. A group's are its first ones."""
        crossed = self._crossed(subject.lang, lang)
        first = Rows.one(subject.terms.terms[:_TRANSLATED], subject.terms.weights[:_TRANSLATED])
        subject = replace(subject, terms=first)
        terms, original = crossed.rows(first), (subject, crossed)
        return Subject(
            subject.title, lang, crossed.target, terms, None, subject.documents, original=original
        )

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
        lemmas = partial(lemmas_of, self._built, lang, row)
        return Subject(id, lang, portraits, portraits.of_document(row), row, lemmas=lemmas)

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
        lemmas = list(document["morphology"]["lemma"])
        lemmas = lemmas if len(lemmas) <= SHORT else []
        return Subject(
            title, document.lang, portraits, portraits.read([document]), lemmas=lemmas.copy
        )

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
