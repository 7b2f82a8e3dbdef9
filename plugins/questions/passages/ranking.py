"""Sentences ranked against a query: BM25 makes a short list, and fitted weights order it."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from textmine.api import Snapshot, language_data
from textmine.toolkit.arrays import Ints, Mask, Vector, softmax

from .asking import Asked, asked
from .crossing import CrossedMatcher
from .features import Candidates
from .matching import Matcher, Word
from .regularisation import regularised
from .shortlist import FirstPass

WEIGHTS = Path(__file__).with_name("weights.toml")
SHORTLIST, _LEADING = 150, 10
# Whoever names a topic in up to so many words expects those very words, and each adds this.
_TOPIC, _LITERAL = 4, 4
# The kinds of question that many documents may answer.
_OPEN = ("", "thing", "reason")
# A score of this is shown as one half, and one that is higher by the second as 0.73.
_MIDDLE, _SPREAD = 6, 6


@dataclass(frozen=True)
class Ranked:
    """`sentences` of a language's index, best first, with `scores` between 0 and 1.

    `share` is the chance that the first is the right one of the short list.
    `words` are the query's. `candidates` is the short list, or None if nothing matched.
    """

    sentences: Ints
    scores: Vector
    share: float
    asked: Asked
    words: list[Word]
    candidates: Candidates | None
    _bounds: Ints
    # What to say if the query was in another language.
    crossed: str = ""

    def matched(self, sentence: int) -> Ints:
        """The positions of a sentence's tokens that the query's words match."""
        positions = np.arange(self._bounds[sentence], self._bounds[sentence + 1])
        strengths = np.zeros(len(positions))
        for word in self.words:
            at = word.at(positions)
            strengths += at * (at == at.max())
        return positions[strengths > 0]


def rank(
    built: Snapshot,
    lang: str,
    text: str,
    *,
    documents: Mask,
    sentences: Ints | None = None,
    top: int,
    loosely: bool = False,
) -> Ranked:
    """The best sentences of these documents that have a word of the text, or one like it.

    Given `sentences`, it ranks those, whatever they have. `loosely` lets a word match its nearest
    terms however far they are. A larger `top` only adds to the end.
    """
    matcher, question = built.keep((Matcher, lang), lambda: Matcher(built, lang)), asked(text, lang)
    if crossing := built.crossing_for(text, lang):
        crossed = built.keep(crossing, partial(CrossedMatcher, built, matcher, crossing))
        matcher, question = crossed, crossed.asked(text)
    index, wording = matcher.index, matcher.read(question.text, question.lemmas["idle"], loosely)
    found: Ints = np.asarray([] if sentences is None else sentences, np.int64)
    found = found[documents[index.documents_at(index.sentence_bounds[found])]]
    scores, share, candidates = np.zeros(len(found)), 0.0, None
    if wording.words:
        first = FirstPass(index, wording.words)
        found, rough = first.best(documents, sentences, max(top, SHORTLIST))
    if wording.words and len(found):
        listed, rest = found[:SHORTLIST], found[SHORTLIST:]
        if question.kind and sentences is None:
            # An answer may have none of its question's words, and stand beside them.
            listed = np.r_[listed, np.setdiff1d(first.beside(listed[:_LEADING]), listed)]
        candidates = Candidates(matcher, question, wording, first, listed)
        fine = weighed(candidates.features, "ranking")
        if literal := question.is_topic and len(wording.words) <= _TOPIC:
            fine = fine + _LITERAL * candidates.literal
        share, kept = float(softmax(fine).max()), ~np.isin(rest, listed)
        rows = index.documents_at(index.sentence_bounds[listed])
        if question.kind in _OPEN and not literal:
            fine = regularised(fine, rows, matcher.portraits, len(wording.words))
        below = fine.min() + rough[SHORTLIST:][kept] - rough[:SHORTLIST][-1]
        found, raw = np.r_[listed, rest[kept]], np.r_[fine, below]
        order = np.argsort(-raw, kind="stable")
        found, scores = found[order], 1 / (1 + np.exp((_MIDDLE - raw[order]) / _SPREAD))
    bounds, words = index.sentence_bounds, wording.words
    note = crossed.note(words) if crossing else ""
    return Ranked(found[:top], scores[:top], share, question, words, candidates, bounds, note)


def weighed(features: Mapping[str, Any], table: str) -> Any:
    """The sum of features by a table of `weights.toml`."""
    weights = language_data(WEIGHTS)[table]
    return sum(weights.get(name, 0) * values for name, values in features.items())
