"""A word's several meanings, and how a corpus's use of it differs from the general one."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textmine.api import (
    Joined,
    Lang,
    Result,
    Say,
    Scored,
    Space,
    Table,
    Term,
    TextmineError,
    Top,
    View,
    Workspace,
    command,
)
from textmine.toolkit.arrays import top_k
from textmine.toolkit.spelling import fold

from .sense_induction import split_by_meaning

_SAYS = Path(__file__).parent
_NEIGHBOURS, _MOST_SENSES, _SMALLEST_SENSE = 200, 6, 5


@dataclass(frozen=True)
class Sense:
    words: list[Scored]


@dataclass(frozen=True)
class Senses(Result):
    term: str
    senses: list[Sense]

    def view(self) -> Iterator[View]:
        yield Say(self.term, "title")
        groups = (Joined.terms(word.term for word in sense.words) for sense in self.senses)
        yield Table(list(enumerate(groups, 1)))


@command(section="Words", says=_SAYS, reads="workspace")
def senses(space: Space, word: Term, *, top: Top = 10) -> Senses:
    """Split a word's neighbours by meaning."""
    space.require_used(word)
    near = space.neighbours(word, _NEIGHBOURS).others
    if not near:
        return Senses(word.text, [])
    groups = split_by_meaning(word.vector, np.array([term.vector for term, _ in near]))
    groups.sort(key=lambda rows: -sum(near[row][1] for row in rows[:_SMALLEST_SENSE]))
    groups = [rows for rows in groups if len(rows) >= _SMALLEST_SENSE] or groups[:1]
    found = [[Scored(near[row][0].text, near[row][1]) for row in rows[:top]] for rows in groups]
    return Senses(word.text, [Sense(words) for words in found[:_MOST_SENSES]])


@dataclass(frozen=True)
class Usage(Result):
    """Neighbours that a word has `here` and not in general, the reverse, and those of both."""

    term: str
    count: int
    here: list[str]
    general: list[str]
    shared: list[str]

    def view(self) -> Iterator[View]:
        yield Say(f"{self.term} ×{self.count:,}", "title")
        rows = {"only here": self.here, "only in general": self.general, "both": self.shared}
        yield Table([(name, Joined.terms(terms)) for name, terms in rows.items() if terms])


@command(section="Words", says=_SAYS, reads="workspace")
def usage(workspace: Workspace, word: Term, *, lang: Lang = None, top: Top = 10) -> Usage:
    """Show how this corpus uses a word differently from general language."""
    assert lang
    workspace.built.require()
    space = workspace.built.space(lang)
    term = space.term(word.text)
    if space.own is None or term.row is None:
        raise TextmineError(f'the corpus never uses "{word}"', "`similar` gives its general use")
    places, strengths = space.cooccurrences(term)
    kept = (
        space.own_term(int(places[i])) for i in top_k(strengths * space.weight[places], 10 * top)
    )
    here, usual = [other.text for other in kept if not space.is_obscene(other.text)], []
    stock = workspace.built.space(lang, "base") if space.base else None
    if stock and (general := stock.find(term.text)):
        usual = [other.text for other, _ in stock.nearest(general.vector, 10 * top, [general])]
    known, met = set(map(fold, usual)), set(map(fold, here))
    # A general neighbour holds here too if it co-occurs with the word, or with the same terms.
    alike = {
        fold(text)
        for text in usual[: 3 * top]
        if len(np.intersect1d(space.cooccurrences(space.term(text))[0], places)) > len(places) / 8
    }
    return Usage(
        term.text,
        int(space.own.counts[term.row]),
        [text for text in here if fold(text) not in known][:top],
        [text for text in usual if fold(text) not in met | alike][:top],
        [text for text in usual if fold(text) in met | alike][:top],
    )
