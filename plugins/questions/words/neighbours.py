"""Questions about words: neighbours, closeness, analogies and the odd one out."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    Bar,
    Joined,
    Limits,
    Ranking,
    Ref,
    Result,
    Say,
    Scored,
    Space,
    Table,
    Term,
    Top,
    View,
    command,
    notice,
)
from textmine.artifacts.crossing import Crossing
from textmine.toolkit.arrays import unit
from textmine.toolkit.spelling import fold

_SAYS = Path(__file__).parent
_MOST_WORDS = 1000


@dataclass(frozen=True)
class Similar(Ranking):
    """`parts` are the term's own words, and `phrases` hold it. Neither are among the `words`."""

    parts: list[Scored] = field(default_factory=list)
    phrases: list[Scored] = field(default_factory=list)

    def view(self) -> Iterator[View]:
        yield from super().view()
        for name, terms in ("its parts: ", self.parts), ("in phrases: ", self.phrases):
            if terms:
                yield Say(Joined([name, Joined.terms(word.term for word in terms)]), "quiet")


@command(section="Words", says=_SAYS, reads="workspace")
def similar(space: Space, word: Term, *, top: Top = 10) -> Similar:
    """List the terms nearest to a word."""
    space.require_used(word)
    if space.is_guessed_name(word):
        notice(f'no documents here use "{word}": these are the neighbours of its words')
    elif space.own and word.row is None and not word.text.islower():
        notice(f'the corpus never names "{word}": this is its use in general')
    for twin in (space.twins(fold(word.text)) or ()) if word.row is None else ():
        if twin.row is not None:
            notice(f'the corpus has "{twin}", which is another term than "{word}"')
    others, parts, phrases = (Ranking.of(found).words for found in space.neighbours(word, top))
    return Similar(others, [], f"≈ {word}", parts, phrases)


@dataclass(frozen=True)
class Similarity(Result):
    """The cosine of two terms' vectors."""

    a: str
    b: str
    score: float

    def view(self) -> Iterator[View]:
        yield Table([(f"{self.a} ~ {self.b}", Bar(self.score))])


@command(section="Words", says=_SAYS, reads="workspace")
def similarity(space: Space, a: Term, b: Term, *, crossing: Crossing | None = None) -> Similarity:
    """Say how close two words are: 1 for the same, about 0 for unrelated ones.

    They may be of two languages.
    """
    if crossing:
        notice(crossing.note)
        return Similarity(a.text, b.text, crossing.cosine(a, b))
    for term in (a, b):
        space.require_used(term)
    return Similarity(a.text, b.text, float(np.clip(a.vector @ b.vector, -1, 1)))


@command(section="Words", says=_SAYS, reads="workspace")
def analogy(
    space: Space,
    a: Term,
    b: Term,
    c: Term,
    *,
    keep: Annotated[bool, "Let the three words be answers too."] = False,
    top: Top = 10,
) -> Ranking:
    """A is to B as C is to what?"""
    for term in (a, b, c):
        space.require_used(term)
    found = space.nearest(b.vector - a.vector + c.vector, top, [] if keep else [a, b, c])
    return Ranking.of(found, f"{a} : {b} = {c} : ?")


@dataclass(frozen=True)
class Odd(Result):
    """`words` has each word with its closeness to the others, the odd one first."""

    answers_in = "words"
    odd: str
    words: list[Scored]

    def view(self) -> Iterator[View]:
        yield Say(f"≠ {self.odd}", "title")
        yield Table([(Ref.to_term(word.term), Bar(word.score)) for word in self.words])


@command(section="Words", says=_SAYS, reads="workspace")
def odd(words: Annotated[list[Term], Limits(3, _MOST_WORDS)]) -> Odd:
    """Find the word that does not belong with the others."""
    vectors = np.array([word.vector for word in words])
    fits = np.einsum("ij,ij->i", vectors, unit(vectors.sum(axis=0) - vectors))
    ranked = [Scored(words[i].text, float(fits[i])) for i in np.argsort(fits, kind="stable")]
    return Odd(ranked[0].term, ranked)
