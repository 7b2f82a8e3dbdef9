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
from textmine.toolkit.arrays import Ints, Mask

from .answers import Marker, Span
from .copies import count_copies, fingerprints
from .ranking import Ranked, Ranker, weighed
from .results import Passage, Unused, passages_at, unused
from .tables import Tables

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
    reading = max(readings, key=lambda each: each.merit)
    lang, ranker, ranked, found = reading.lang, reading.ranker, reading.ranked, reading.found
    tables, documents = ranker.tables, selection.mask(lang)
    while len(kept := _distinct(tables, ranked)[:top]) < top and len(ranked.sentences) >= top:
        deeper = ranker.rank(documents, 8 * len(ranked.sentences))
        if len(deeper.sentences) <= len(ranked.sentences):
            break
        ranked = deeper.led_by(ranked.sentences[0])
    if ranker.crossed:
        notice(ranker.crossed)
    sentences, scores = ranked.sentences[kept], ranked.scores[kept]
    marked, copies = ranker.matched(sentences), count_copies(tables, sentences, documents)
    passages = passages_at(built, selection, lang, sentences, scores, marked, copies=copies)
    lacking = [w for w in reading.lacking if all(w in each.lacking for each in readings)]
    named = [unused(built, word) for word in lacking[:_MOST_UNUSED]]
    answer = Answer(found, None, passages, reading.confidence, named)
    if not (span := reading.span):
        return replace(answer, wanted=ranker.asked.kind * bool(ranker.asked.entities))
    (_, start, end, _), first = span, passages[0]
    quoted = first.text[start - first.start : end - first.start]
    return replace(answer, answer=quoted, answer_start=start, answer_end=end)


@dataclass(frozen=True)
class Reading:
    """The question in one language's documents, which lack some of its words."""

    lang: str
    ranker: Ranker
    ranked: Ranked
    lacking: list[str]
    # The log odds that the first sentence is about it, and whether it lacks what an answer needs.
    odds: float = -np.inf
    deficient: bool = False
    span: Span | None = None

    @property
    def confidence(self) -> float:
        return float(1 / (1 + np.exp(-min(self.odds, -1 if self.deficient else np.inf))))

    @property
    def merit(self) -> tuple[float, ...]:
        return self.found, self.odds, -len(self.lacking)

    @property
    def found(self) -> bool:
        return self.confidence > 0.5

    @classmethod
    def of(cls, built: Snapshot, documents: Mask, lang: str, text: str, top: int) -> "Reading":
        ranker, depth = Ranker(built, lang, text), 2 * top + 20
        ranked = ranker.rank(documents, depth)
        lacking = [word.text for word in ranker.words if not word.is_in(documents)]
        if not ranked.candidates:
            ranker = Ranker(built, lang, text, loosely=True)
            return cls(lang, ranker, ranker.rank(documents, depth), lacking)
        marker = Marker(built, ranker, ranked) if ranker.asked.entities else None
        if marker and (span := marker.best()):
            led = ranked.led_by(span.sentence)
            marked = cls(lang, ranker, led, lacking, *_judged(ranker, led, documents, marker), span)
            if marked.found:
                return marked
        return cls(lang, ranker, ranked, lacking, *_judged(ranker, ranked, documents, marker))


def _judged(
    ranker: Ranker, ranked: Ranked, documents: Mask, marker: Marker | None
) -> tuple[float, bool]:
    assert ranked.candidates
    signs, first = evidence(ranker, ranked, documents), ranked.sentences[0]
    # However well it fits, it may be about someone else.
    deficient = ranked.candidates.lacks_name(first)
    if marker:  # A mention of Hamlet does not say who wrote it.
        deficient |= len(ranker.words) <= 2 and signs["near"] < _BOTH_WORDS
        deficient |= len(marker.frame.things) == 1 and not marker.clauses(first).has_verb
    return weighed(signs, "found") + _CROSSED * bool(ranker.crossed), bool(deficient)


def evidence(ranker: Ranker, ranked: Ranked, documents: Mask) -> dict[str, float]:
    """What says whether the first sentence answers the question."""
    assert ranked.candidates
    lacking = [not word.is_in(documents) for word in ranker.words]
    return ranked.candidates.evidence(ranked.sentences[0], np.array(lacking))


def _distinct(tables: Tables, ranked: Ranked) -> Ints:
    """The places of the sentences that are no copies of a better one."""
    return np.sort(np.unique(fingerprints(tables, ranked.sentences), return_index=True)[1])
