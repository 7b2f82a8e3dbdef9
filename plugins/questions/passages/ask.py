"""The `ask` command: a question, answered in the documents' own words."""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Result,
    Say,
    Selection,
    Snapshot,
    Top,
    UsageError,
    View,
    Workspace,
    command,
    notice,
)
from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, Mask

from .answers import answer_span
from .copies import count_copies, fingerprints
from .ranking import SHORTLIST, Ranked, rank, weighed
from .results import Passage, Unused, passages_at, unused

_MOST_UNUSED, _SURE, _BOTH_WORDS = 8, 0.8, 0.9
# A translated question has fewer of its answer's very words. This makes up for it in the log odds.
_CROSSED = 0.6


@dataclass(frozen=True)
class Answer(Result):
    """`answer` is a span of the first passage, from `answer_start` to `answer_end` of its document.

    Unless one is `found`, the passages are only the nearest. `unused` has the question's words
    that the documents never use.
    """

    answers_in = "passages"
    found: bool
    answer: str | None
    passages: list[Passage]
    confidence: float
    unused: list[Unused]
    answer_start: int | None = None
    answer_end: int | None = None
    # The kind of answer that was asked for, where none could be marked.
    wanted: str = field(default="", metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        if self.answer:
            yield Say(self.answer, "title")
        elif not self.found:
            yield Say("the documents do not seem to answer this", "title")
        elif self.wanted:
            yield Say(f"no {self.wanted} stands out as the answer; these come nearest", "title")
        elif self.confidence < _SURE:
            yield Say("these sentences come nearest, and may not answer this", "title")
        yield from (word.view() for word in self.unused)
        if self.passages and not self.found:
            yield Say("the nearest sentences:", "quiet")
        for number, passage in enumerate(self.passages, 1):
            if number == 1 and self.answer_start is not None and self.answer_end:
                passage = replace(passage, marks=[(self.answer_start, self.answer_end)])
            yield passage.excerpt(number)


@command(section="Reading", says=Path(__file__).parent, reads="workspace", role="ask")
def ask(
    workspace: Workspace,
    selection: Selection,
    question: Annotated[list[str], "A question about what the documents say."],
    *,
    top: Top = 10,
) -> Answer:
    """Answer a question with the documents' own sentences, or say that they hold no answer.

    Where the answer is a name, a date, a sum or a number, it is marked.
    """
    built, text = workspace.built, " ".join(map(str, question))
    if not any(map(str.isalnum, text)):
        raise UsageError("the question has no words", 'ask one such as "who founded the company?"')
    readings = [Reading.of(built, selection.mask(c), c, text, top) for c in selection.languages]
    reading = max(readings, key=lambda each: (each.confidence, -len(each.lacking)))
    lang, ranked, found = reading.lang, reading.ranked, reading.found
    index, documents = built.index(lang), selection.mask(lang)
    while len(kept := _distinct(index, ranked)[:top]) < top and len(ranked.sentences) >= top:
        deeper = rank(built, lang, text, documents=documents, top=8 * len(ranked.sentences))
        if len(deeper.sentences) <= len(ranked.sentences):
            break
        ranked = deeper
    if ranked.crossed:
        notice(ranked.crossed)
    sentences = ranked.sentences[kept]
    passages = passages_at(
        built,
        selection,
        lang,
        sentences,
        ranked.scores[kept],
        [ranked.matched(sentence) for sentence in sentences],
        copies=count_copies(built, lang, sentences, documents) if len(kept) else (),
    )
    lacking = [w for w in reading.lacking if all(w in each.lacking for each in readings)]
    named = [unused(built, word) for word in lacking[:_MOST_UNUSED]]
    answer = Answer(found, None, passages, reading.confidence, named)
    if not (span := found and answer_span(built, lang, ranked)):
        return replace(answer, wanted=ranked.asked.kind * bool(ranked.asked.entities))
    (start, end, _), first = span, passages[0]
    quoted = first.text[start - first.start : end - first.start]
    return replace(answer, answer=quoted, answer_start=start, answer_end=end)


@dataclass(frozen=True)
class Reading:
    """The question in one language's documents, which lack some of its words."""

    lang: str
    ranked: Ranked
    confidence: float
    lacking: list[str]

    @property
    def found(self) -> bool:
        return self.confidence > 0.5

    @classmethod
    def of(cls, built: Snapshot, documents: Mask, lang: str, text: str, top: int) -> "Reading":
        ranked = rank(built, lang, text, documents=documents, top=top + SHORTLIST)
        lacking = [w.text for w in ranked.words if not w.is_in(documents, built.index(lang))]
        if not ranked.candidates:
            ranked = rank(built, lang, text, documents=documents, top=top + SHORTLIST, loosely=True)
            return cls(lang, ranked, 0.0, lacking)
        signs = evidence(built, lang, ranked, documents)
        odds = weighed(signs, "found") + _CROSSED * bool(ranked.crossed)
        if ranked.asked.entities and len(ranked.words) <= 2 and signs["near"] < _BOTH_WORDS:
            odds = min(odds, -1)  # A mention of Hamlet does not say who wrote it.
        if ranked.candidates.lacks_name(ranked.sentences[0]):
            odds = min(odds, -1)  # However well it fits, it is about someone else.
        return cls(lang, ranked, float(1 / (1 + np.exp(-odds))), lacking)


def evidence(built: Snapshot, lang: str, ranked: Ranked, documents: Mask) -> dict[str, float]:
    """What says whether the first sentence answers the question."""
    assert ranked.candidates
    lacking = [not word.is_in(documents, built.index(lang)) for word in ranked.words]
    return ranked.candidates.evidence(ranked.sentences[0], np.array(lacking))


def _distinct(index: Index, ranked: Ranked) -> Ints:
    """The places of the sentences that are no copies of a better one."""
    return np.sort(np.unique(fingerprints(index, ranked.sentences), return_index=True)[1])
