"""The `ask` command: a question, answered in the documents' own words."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Result,
    Say,
    Selection,
    Snapshot,
    Top,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.toolkit.arrays import Mask

from .answers import answer_span
from .ranking import Ranked, rank, weighed
from .results import Passage, passages_at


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
    unused: list[str]
    answer_start: int | None = None
    answer_end: int | None = None

    def view(self) -> Iterator[View]:
        if self.answer:
            yield Say(self.answer, "title")
        elif not self.found:
            yield Say("the documents do not seem to answer this", "title")
        if self.unused:
            named = ", ".join(f'"{word}"' for word in self.unused)
            yield Say(f"they never use {named}" if not self.found else f"no document has {named}")
        if self.passages and not self.found:
            yield Say("the nearest sentences:", "quiet")
        for number, passage in enumerate(self.passages, 1):
            if number == 1 and self.answer_start is not None and self.answer_end:
                passage = replace(passage, marks=[(self.answer_start, self.answer_end)])
            yield passage.excerpt(number)


@command(section="Reading", says=Path(__file__).parent, reads="workspace")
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
    answers = (_answer(built, selection, lang, text, top) for lang in selection.languages)
    return max(answers, key=lambda answer: (answer.confidence, -len(answer.unused)))


def evidence(built: Snapshot, lang: str, ranked: Ranked, documents: Mask) -> dict[str, float]:
    """What says whether the first sentence answers the question."""
    assert ranked.candidates
    unused = [not word.is_in(documents, built.index(lang)) for word in ranked.words]
    return ranked.candidates.evidence(ranked.sentences[0], np.array(unused))


def _answer(built: Snapshot, selection: Selection, lang: str, text: str, top: int) -> Answer:
    index, documents = built.index(lang), selection.mask(lang)
    ranked, confidence = rank(built, lang, text, documents=documents, top=top), 0.0
    unused = [word.text for word in ranked.words if not word.is_in(documents, index)]
    if ranked.candidates:
        confidence = 1 / (1 + np.exp(-weighed(evidence(built, lang, ranked, documents), "found")))
    else:
        ranked = rank(built, lang, text, documents=documents, top=top, loosely=True)
    matched = [ranked.matched(sentence) for sentence in ranked.sentences]
    passages = passages_at(built, selection, lang, ranked.sentences, ranked.scores, matched)
    answer = Answer(bool(confidence > 0.5), None, passages, float(confidence), unused)
    if not (span := answer.found and answer_span(built, lang, ranked)):
        return answer
    (start, end), first = span, passages[0]
    quoted = first.text[start - first.start : end - first.start]
    return replace(answer, answer=quoted, answer_start=start, answer_end=end)
