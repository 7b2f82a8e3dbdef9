"""The `concordance` command: a term in its contexts."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    By,
    Group,
    Grouped,
    InContext,
    Ref,
    Result,
    Say,
    Selection,
    Snapshot,
    Top,
    View,
    Workspace,
    command,
    is_title,
    notice,
)
from textmine.toolkit.arrays import Ints, ragged_indices
from textmine.toolkit.strings import several

from .hits import Hits, hits_of, misspelling, passed_over, translated

# A runaway sentence is cut this many characters from the term.
_LONGEST_REACH = 600
_CONTEXT = 100


@dataclass(frozen=True)
class Line:
    """`start` and `end` place the term in the document, and `sentence_start` its sentence.

    `left` and `right` are the text on either side, whatever sentence it is of.
    """

    id: str
    start: int
    end: int
    text: str
    sentence: str
    sentence_start: int
    left: str
    right: str
    title: str | None


@dataclass(frozen=True)
class Concordance(Result):
    """`total` mentions stand in so many `documents`, and `more` says whether `lines` lacks some.

    `others` counts the places where the term's words stand for something else.
    """

    answers_in = "lines"
    term: str
    lines: list[Line]
    more: bool
    total: int
    documents: int
    others: dict[str, int]

    def view(self) -> Iterator[View]:
        if self.total:
            found = f"{several(self.total, 'mention')} in {several(self.documents, 'document')}"
            yield Say(f"{self.term}: {found}", "title")
            yield InContext([(self._source(n), n.left, n.text, n.right) for n in self.lines])
        else:
            yield Say(f'no document mentions "{self.term}"')
        if self.more:
            yield Say("there are more; --top shows them", "quiet")
        yield from passed_over(self.others)

    def _source(self, line: Line) -> Ref:
        return Ref(line.title or line.id, id=line.id, at=(line.start, line.end), term=self.term)


@command(section="Documents", says=Path(__file__).parent, reads="workspace")
def concordance(
    workspace: Workspace,
    selection: Selection,
    word: Annotated[list[str], "A word, name or phrase in any inflection, or a wildcard: terror*."],
    *,
    by: By = None,
    top: Top = 10,
) -> Concordance | Grouped:
    """Show each mention of a term in its context, with document and offsets.

    Write "score … goal" or "score ... goal" for two terms anywhere in one sentence.
    """
    built, asked = workspace.built, " ".join(map(str, word))
    hits = hits_of(built, selection, asked)
    for remark in translated(hits.term, hits.translations, hits.doubtful):
        notice(remark)
    grouping = selection.grouping(by) if by else None
    if not len(hits.documents) and (error := misspelling(built, asked)):
        raise error

    def listed(documents: Ints, places: Ints, total: int, others: dict[str, int]) -> Concordance:
        lines = list(_lines(built, selection, hits, places[:top]))
        return Concordance(hits.term, lines, total > top, total, len(documents), others)

    counts = np.bincount(hits.documents, minlength=selection.fields.size)
    total = len(hits.documents)
    if not (grouping and total):
        return listed(np.flatnonzero(counts), np.arange(min(top, total)), total, hits.others)
    held = counts[grouping.documents] > 0
    documents, codes = grouping.documents[held], grouping.codes[held]
    bounds, groups = np.r_[0, counts.cumsum()], []
    for code in grouping.used(counts > 0):
        own = documents[codes == code]
        found = listed(own, ragged_indices(bounds, own[:top]), int(counts[own].sum()), {})
        groups.append(Group(grouping.names[code], len(own), found))
    return Grouped(grouping.field, groups)


def _lines(built: Snapshot, selection: Selection, hits: Hits, places: Ints) -> Iterator[Line]:
    """The lines of the mentions at these rising places."""
    fields, before = selection.fields, 0
    titles = next((fields[name] for name in fields.given if is_title(name)), None)
    for lang, mentions in hits.by_language.items():
        own = places[(before <= places) & (places < before + len(mentions))] - before
        before += len(mentions)
        index, starts, rows = built.index(lang), mentions.starts[own], mentions.documents[own]
        sentences = index.sentences_at(starts)
        spans = (
            *index.offsets(starts, mentions.stops[own]),
            *index.offsets(index.sentence_bounds[sentences], index.sentence_bounds[sentences + 1]),
        )
        distinct = np.unique(rows).tolist()
        texts = dict(zip(distinct, built.corpus(lang, distinct).texts()))
        for row, start, end, first, stop in np.column_stack([rows, *spans]).tolist():
            text, first = texts[row], max(first, start - _LONGEST_REACH)
            title = titles and titles.value_of(fields.spans[lang].start + row)
            yield Line(
                built.entries(lang)[row].id,
                start,
                end,
                text[start:end],
                text[first : max(end, min(stop, end + _LONGEST_REACH))],
                first,
                text[max(start - _CONTEXT, 0) : start],
                text[end : end + _CONTEXT],
                str(title) if title else None,
            )
