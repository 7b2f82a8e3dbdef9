"""Sentences ranked against a query: BM25 makes a short list, and fitted weights order it."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from textmine.api import Snapshot, language_data
from textmine.toolkit.arrays import Ints, Mask, Vector, are_in, softmax

from .asking import asked
from .context import Context
from .crossing import CrossedMatcher
from .features import Candidates
from .matching import Matcher
from .regularisation import regularised
from .shortlist import FirstPass

WEIGHTS = Path(__file__).with_name("weights.toml")
# Of the short list, so many are read token by token, and so many bring the sentences beside them.
SHORTLIST, _READ, _LEADING = 150, 60, 10
# Whoever names a topic in up to so many words expects those very words, and each adds this.
_TOPIC, _LITERAL = 4, 4
# The kinds of question that many documents may answer.
_OPEN = ("", "thing", "reason")
# A score of this is shown as one half, and one that is higher by the second as 0.73.
_MIDDLE, _SPREAD = 6, 6


@dataclass(frozen=True)
class Ranked:
    """`sentences` of a language's index, best first, with `scores` between 0 and 1.

    `candidates` are the likeliest, or None if nothing matched. `chances` has, for each of those,
    the chance that it is the right one.
    """

    sentences: Ints
    scores: Vector
    candidates: Candidates | None = None
    chances: Mapping[int, float] = field(default_factory=dict)

    def led_by(self, sentence: int) -> "Ranked":
        """With one of its sentences moved to the front. The scores stay in their places."""
        order = (self.sentences != sentence).argsort(kind="stable")
        return replace(self, sentences=self.sentences[order])


class Ranker:
    """A text, read against one language's index. `crossed` says so if it is in another language.

    `loosely` lets a word match its nearest terms however far they are.
    """

    def __init__(self, built: Snapshot, lang: str, text: str, loosely: bool = False) -> None:
        matcher = Matcher.of(built, lang)
        if crossing := built.crossing_for(text, lang):
            matcher = crossed = built.keep(crossing, partial(CrossedMatcher, matcher, crossing))
        self.asked = crossed.asked(text) if crossing else asked(text, lang)
        self.wording = matcher.read(self.asked.text, self.asked.lemmas["idle"], loosely)
        self.tables, self.words = matcher.tables, self.wording.words
        self.crossed = crossed.note(self.words) if crossing else ""
        self._first = FirstPass(self.tables, self.words) if self.words else None

    def rank(self, documents: Mask, top: int, sentences: Ints | None = None) -> Ranked:
        """The best sentences of these documents that have a word of the text, or one like it.

        Given `sentences`, it ranks those, whatever they have. A larger `top` only adds to the end.
        """
        if not (first := self._first):
            found = np.zeros(0, int) if sentences is None else sentences
            found = found[documents[self.tables.rows[found]]][:top]
            return Ranked(found, np.zeros(len(found)))
        found, rough = first.best(documents, sentences, max(top, SHORTLIST))
        if not len(found):
            return Ranked(found, rough)
        listed, rest = found[:SHORTLIST], found[SHORTLIST:]
        if self.asked.kind and sentences is None:
            # An answer may have none of its question's words, and stand beside them.
            beside = first.beside(listed[:_LEADING])
            listed = np.concatenate([listed, beside[~are_in(beside, np.sort(listed))]])
        raw, candidates, chances = self._scored(Context(self.asked, self.wording, first, listed))
        if len(rest):
            below = raw.min() + rough[SHORTLIST:] - rough[SHORTLIST - 1]
            kept = ~are_in(rest, np.sort(listed))
            listed, raw = np.concatenate([listed, rest[kept]]), np.concatenate([raw, below[kept]])
        order = (-raw).argsort(kind="stable")[:top]
        scores = 1 / (1 + np.exp((_MIDDLE - raw[order]) / _SPREAD))
        likely = dict(zip(candidates.sentences.tolist(), chances.tolist()))
        return Ranked(listed[order], scores, candidates, likely)

    def _scored(self, context: Context) -> tuple[Vector, Candidates, Vector]:
        held, literal = context.held, self.asked.is_topic and len(self.words) <= _TOPIC
        bonus = _LITERAL * literal * np.square(held * held).sum(axis=0)
        scores = weighed(context.features | context.of_words(held, held), "ranking") + bonus
        read = np.sort((-scores).argsort(kind="stable")[:_READ])
        candidates = Candidates(context.take(read))
        fine = weighed(candidates.features, "ranking") + bonus[read]
        scores += (fine - scores[read]).min()  # So the others stay below all that were read.
        scores[read] = fine
        if self.asked.kind in _OPEN and not literal and context.portraits:
            scores = regularised(scores, context.places, context.portraits, len(self.words))
        return scores, candidates, softmax(fine)

    def matched(self, sentences: Ints) -> Ints:
        """The positions of each word's best matches in each of these sentences."""
        if not (self._first and len(sentences)):
            return np.zeros(0, int)
        bounds, positions, matches = self._first.matches(sentences)
        best = np.maximum.reduceat(matches, bounds[:-1], axis=1).repeat(np.diff(bounds), axis=1)
        return positions[((matches == best) & (matches > 0)).any(axis=0)]


def weighed(features: Mapping[str, Any], table: str) -> Any:
    """The sum of features by a table of `weights.toml`."""
    weights = language_data(WEIGHTS)[table]
    return np.array([weights.get(name, 0.0) for name in features]) @ np.array([*features.values()])
