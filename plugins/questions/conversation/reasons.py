"""`why`: the evidence that words go together."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import compress, islice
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

# Some may be copies. Below so many tokens, a sentence is no better for being short.
_SPARE_QUOTES, _SHORTEST_QUOTE = 20, 12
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
    distinct = {quote.text: quote for quote in _quotes(workspace, lang, words, top)}
    return Reasons(
        term.text,
        {other.text: float(term.vector @ other.vector) for other in others},
        through,
        list(islice(distinct.values(), top)),
    )


def _quotes(workspace: Workspace, lang: str, words: list[Term], top: int) -> Iterator[Quote]:
    """The shortest of the sentences that have the first term and the most of the others."""
    built = workspace.built
    if lang not in built.languages:
        return
    index = built.index(lang)
    holders = {word.text: index.sentences_at(index.find(word.text).starts) for word in words}
    sentences = np.unique(holders[words[0].text])
    has = np.array([np.isin(sentences, held) for held in holders.values()])
    first, stop = index.sentence_bounds[sentences], index.sentence_bounds[sentences + 1]
    order = np.lexsort([np.maximum(stop - first, _SHORTEST_QUOTE), -has.sum(axis=0)])
    order = order[has.sum(axis=0)[order] >= min(len(holders), 2)][: top + _SPARE_QUOTES]
    rows = index.documents_at(first[order]).tolist()
    texts = dict(zip(distinct := sorted(set(rows)), built.corpus(lang, distinct).texts()))
    for row, start, end, found in zip(
        rows, *index.offsets(first[order], stop[order]), has.T[order]
    ):
        text = texts[row][start : min(end, start + _LONGEST_QUOTE)]
        terms = list(compress(holders, found))
        yield Quote(built.entries(lang)[row].id, int(start), int(start) + len(text), text, terms)
