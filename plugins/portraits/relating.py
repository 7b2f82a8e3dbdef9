"""The `related` command."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import partial
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Bar,
    DocumentId,
    Joined,
    Lang,
    Ref,
    Result,
    Say,
    Selection,
    Snapshot,
    Table,
    Top,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.toolkit.arrays import Ints
from textmine.toolkit.minhash import set_keys

from .across import matched, nearest_across, shared_terms
from .commands import File, Label, Text
from .comparing import SHARED
from .likeness import graded, nearest
from .subjects import Subject, Subjects

# Texts of fewer terms may have the same ones by chance.
_FEWEST_TERMS = 3


@dataclass(frozen=True)
class Neighbour:
    """It stands for so many `copies` of its text besides."""

    id: str
    score: float
    shared: list[str]
    label: str | None
    title: str
    copies: int


@dataclass(frozen=True)
class Related(Result):
    documents: list[Neighbour]
    title: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield Say(
            f"{'related' if self.documents else 'nothing is related'} to {self.title}", "title"
        )
        rows = [
            (
                Ref(d.id, id=d.id),
                f"{d.title} (×{d.copies + 1:,})" if d.copies else d.title,
                d.label,
                Bar(d.score),
            )
            for d in self.documents
        ]
        yield Table([(*row, Joined.terms(d.shared)) for row, d in zip(rows, self.documents)])


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def related(
    workspace: Workspace,
    selection: Selection,
    id: DocumentId | None = None,
    *,
    file: File = None,
    text: Text = None,
    term: Annotated[str | None, "A word, name or phrase."] = None,
    label: Label = None,
    top: Top = 10,
    lang: Lang = None,
) -> Related:
    """Find the documents nearest to a document, a file, a typed query, a term or a class.

    --where and --by say among which documents to look. Copies of one text are shown once.
    Documents in another language are found through the translations of its terms.
    """
    built = workspace.built
    built.require()
    if sum(item is not None for item in (id, file, text, term, label)) != 1:
        raise UsageError(
            "related takes one thing", "give an id, or --file, --text, --term or --label"
        )
    known = Subjects(workspace, lang)
    named = known.named([id], [file], [text], [term])
    subjects = named[0] if named else known.selected(workspace.select(lang=lang), label)
    title, found = subjects[0].title, []
    title += f", among {selection.title}" * bool(selection.title)
    # --lang may name only the language of a text that the workspace has no like of.
    selection = selection if len(selection) else workspace.select()
    for subject in _in_each(built, known, subjects, selection):
        portraits, one = subject.portraits, subject.terms
        # Terms that have no vector, and that no document has, are near nothing.
        placed = (one.terms < portraits.own_size).any() or portraits.centre(one).any()
        if not portraits.documents or not (placed or subject.original):
            continue
        texts = built.keep((related, subject.lang), partial(_texts, built, subject.lang))
        among = selection.rows(subject.lang)
        copies = _copies(texts, among[among != subject.row])
        if subject.original:
            rows, scores = nearest_across(
                subject, built.index(subject.lang), top, np.flatnonzero(copies)
            )
        else:
            rows, scores = nearest(portraits, one, top, among=np.flatnonzero(copies))
        entries = built.entries(subject.lang)
        for row, score in zip(rows.tolist(), graded(scores).tolist()):
            entry, other = entries[row], portraits.of_document(row)
            shared = shared_terms(subject, other, matched(subject, other)[:SHARED])
            (heading,), more = built.titles([entry.id]), int(copies[row]) - 1
            found.append(Neighbour(entry.id, score, shared, entry.label, heading, more))
    return Related(sorted(found, key=lambda item: -item.score)[:top], title)


def _in_each(
    built: Snapshot, known: Subjects, subjects: list[Subject], selection: Selection
) -> list[Subject]:
    """The thing in each language of the selection, translated where it has no part in one."""
    own, largest = {s.lang: s for s in subjects}, max(subjects, key=lambda s: s.documents)
    codes = [
        code for code in selection.languages if code in own or built.crossing(largest.lang, code)
    ]
    return [own.get(c) or known.translated(largest, c) for c in codes or selection.languages[:1]]


def _texts(built: Snapshot, lang: str) -> Ints:
    """A number for each row, which repeats share, and those that differ in no term."""
    stored = built.portraits(lang).stored
    keys, few = set_keys(stored.terms, stored.bounds), np.diff(stored.bounds) < _FEWEST_TERMS
    keys[few] = np.flatnonzero(few)
    return np.unique(keys[built.duplicates(lang).first(len(keys))], return_inverse=True)[1]


def _copies(texts: Ints, rows: Ints) -> Ints:
    """For the first of these rows with each text, how many of them have it. Others get 0."""
    first = np.full(len(texts), len(texts))
    np.minimum.at(first, texts[rows], rows)
    return np.bincount(first[texts[rows]], minlength=len(texts))
