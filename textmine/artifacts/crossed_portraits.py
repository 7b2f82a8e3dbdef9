"""Portraits in another language's terms, so that what reads portraits works across languages."""

from collections.abc import Iterator
from typing import TYPE_CHECKING

import numpy as np

from textmine.artifacts.crossing import SURE, Crossing, Translation
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Ints, Vector, bounds_of, gather, row_ids
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

if TYPE_CHECKING:
    from textmine.api import Snapshot

# A word is spread over so many translations.
_SPREAD = 4


class CrossedPortraits:
    """Takes the `source` portraits' terms to the `target`'s. It keeps those that it has taken."""

    def __init__(self, crossing: Crossing, source: Portraits, target: Portraits) -> None:
        self.crossing, self.source, self.target = crossing, source, target
        self._taken: dict[int, dict[int, float]] = {}

    @classmethod
    def of(cls, built: "Snapshot", source: str, target: str) -> "CrossedPortraits":
        """With portraits of its own. It fails where the languages are not joined."""
        return cls(built.needed_crossing(source, target), *map(built.portraits, (source, target)))

    def rows(self, rows: Rows) -> Rows:
        """These portraits, translated."""
        distinct, places = np.unique(rows.terms, return_inverse=True)
        bounds, terms, shares = self.table(distinct)
        spread, at = gather(bounds, places)
        sources = row_ids(spread)
        keys = row_ids(rows.bounds)[sources].astype(np.int64) << 32 | terms[at]
        keys, cells = np.unique(keys, return_inverse=True)
        weights = np.sqrt(np.bincount(cells, (rows.weights[sources] * shares[at]) ** 2))
        return Rows.of(keys >> 32, keys & 0xFFFFFFFF, weights, len(rows))

    def table(self, terms: Ints) -> tuple[Ints, Ints, Vector]:
        """Ragged rows: the target's terms for each of these, and their shares of its weight."""
        new = {term: self._words(term) for term in terms.tolist() if term not in self._taken}
        self.crossing.translations([word for words in new.values() for word in words])
        for term, words in new.items():
            found = self._taken[term] = {}
            for number, share in self._translated(term, words):
                found[number] = max(share, found.get(number, 0))
        taken = [self._taken[term] for term in terms.tolist()]
        return (
            bounds_of([*map(len, taken)]),
            np.array([number for found in taken for number in found], np.int64),
            np.array([share for found in taken for share in found.values()], np.float32),
        )

    def _words(self, term: int) -> list[str]:
        """What is translated: the term itself if the dictionary has it, or else its words."""
        kind = self.source.kind(term)
        if kind == "NEGATION":
            return self._words(int(self.source.affirmed(np.array([term]))[0]))
        text = self.source.text(term)
        if " " in text and fold(text) in self.crossing:
            return [text]
        return [] if kind == "PAIR" else self.crossing.words(text)

    def _translated(self, term: int, words: list[str]) -> Iterator[tuple[int, float]]:
        kind, own = self.source.kind(term), self.target.space.own
        choices = self.crossing.translations(words, _SPREAD)
        if kind in NAMES:
            named = (self.crossing.named(word) for word in words)
            choices = [n[:2] if n and n[0].score >= SURE else c for n, c in zip(named, choices)]
        for found in choices:
            for each, share in _shares(found):
                if (number := self.target.spelt(each.text, kind if kind in NAMES else "NOUN")) >= 0:
                    number = self._negated(number) if kind == "NEGATION" else number
                    yield from [(number, share / len(words) ** 0.5)] * (number >= 0)
        if own and len(words) > 1 and all(choices) and kind != "NEGATION":
            row = own.find(fold(" ".join(found[0].text for found in choices)))
            yield from [] if row is None else [(row, 1.0)]

    def _negated(self, number: int) -> int:
        """The corpus's "not good" for "good", or -1: the word alone would say the opposite."""
        places = np.flatnonzero((self.target.negated == number).all(axis=1))
        return self.target.first_negation + int(places[0]) if len(places) else -1


def _shares(found: list[Translation]) -> Iterator[tuple[Translation, float]]:
    """Their squares add up to less for a word with no good translation."""
    total = sum(each.score**2 for each in found)
    for each in found:
        yield each, each.score / max(total, 1e-12) ** 0.5 * found[0].score ** 0.25
