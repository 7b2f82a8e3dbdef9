"""`why`: the evidence that words go together."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache
from itertools import islice
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Lang,
    Limits,
    Result,
    Say,
    Space,
    Table,
    Term,
    Top,
    View,
    Workspace,
    command,
)
from textmine.toolkit.terms import terms_of

_DOCUMENTS_READ = 12
_LONGEST_QUOTE = 600


@dataclass(frozen=True)
class Quote:
    """A sentence of a document, and which of the terms it has."""

    id: str
    start: int
    end: int
    text: str
    terms: list[str]


@dataclass(frozen=True)
class Reasons(Result):
    """`cosines` are the first term's with the others. `through` are terms near both sides."""

    term: str
    cosines: dict[str, float]
    through: list[str]
    quotes: list[Quote]

    def view(self) -> Iterator[View]:
        if self.cosines:
            closeness = ", ".join(f"{term} {cosine:.2f}" for term, cosine in self.cosines.items())
            yield Say(f"{self.term} ~ {closeness}", "title")
            yield Say(f"near both: {', '.join(self.through)}")
        if self.quotes:
            yield Table([(quote.id, " ".join(quote.text.split())) for quote in self.quotes])
        else:
            yield Say("No document here has them together; the link is the vectors' own.", "quiet")


@command(role="why", section="Words", says=Path(__file__).parent, reads="workspace")
def why(
    workspace: Workspace,
    space: Space,
    words: Annotated[list[Term], Limits(1, 100)],
    *,
    lang: Lang = None,
    top: Top = 3,
) -> Reasons:
    """Show why the first word goes with the others: shared neighbours, and sentences."""
    assert lang
    term, *others = words
    through = []
    if others:
        cosines = space.cosines(np.array([word.vector for word in words]))
        near_both = np.minimum(cosines[0], cosines[1:].max(axis=0)) * space.weight
        through = [other.text for other, _ in space.best(near_both, 6, words)]
    quotes = sorted(_quotes(workspace, lang, words), key=lambda q: (-len(q.terms), q.end - q.start))
    distinct = {quote.text: quote for quote in quotes}
    return Reasons(
        term.text,
        {other.text: float(term.vector @ other.vector) for other in others},
        through,
        list(islice(distinct.values(), top)),
    )


def _quotes(workspace: Workspace, lang: str, words: list[Term]) -> Iterator[Quote]:
    """Sentences from the documents in which the first term comes closest to another."""
    built = workspace.built
    space, lexicon = built.space(lang), built.lexicon(lang)
    held = {
        word.text: term.row
        for word in words
        if (term := space.find(word.text)) and term.row is not None
    }
    if words[0].text not in held or (len(words) > 1 and len(held) < 2):
        return
    first, *others = held.values()
    places, bounds = np.flatnonzero(lexicon.stream == first), lexicon.bounds
    if others:
        partners = np.flatnonzero(np.isin(lexicon.stream, others))
        after = np.searchsorted(partners, places)
        nearest = partners[np.stack([after - 1, after]).clip(0, len(partners) - 1)]
        together = np.searchsorted(bounds, nearest, "right") == np.searchsorted(
            bounds, places, "right"
        )
        gaps = np.where(together, np.abs(nearest - places), np.inf).min(axis=0)
        places = places[np.argsort(gaps, kind="stable")[: np.count_nonzero(gaps < np.inf)]]
    rows = list(dict.fromkeys((np.searchsorted(bounds, places, "right") - 1).tolist()))
    stop_words, find = workspace.language(lang).stop_words, cache(space.find)
    for document in built.corpus(lang, rows[:_DOCUMENTS_READ]).documents():
        sentences, present = document["sentences"], defaultdict(set)
        for span in terms_of(document, stop_words, space.own):
            if (term := find(span.term)) and term.row in (first, *others):
                present[np.searchsorted(sentences.start, span.start, "right") - 1].add(term.row)
        for sentence, found in present.items():
            if first in found:
                start, end = int(sentences.start[sentence]), int(sentences.end[sentence])
                text = document.text[start : min(end, start + _LONGEST_QUOTE)]
                terms = [name for name, row in held.items() if row in found]
                yield Quote(document.id, start, start + len(text), text, terms)
