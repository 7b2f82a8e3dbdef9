"""The name, date, sum or number in a sentence that answers a question."""

import re
from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .attachment import Clauses, Frame
from .features import Candidates
from .ranking import Ranked, Ranker, weighed

# The words of "two-thirds" and "24-10" are one number.
_JOINERS = ("-", "–", "/", ":")
# For a short question, so many sentences are tried, of which so many are opened for their names.
_TRIED, _OPENED = 20, 3


class Span(NamedTuple):
    """Offsets in the document of a `sentence`, and what the table `[answer]` weighs."""

    sentence: int
    start: int
    end: int
    features: dict[str, float]


class Marker:
    """Finds the answer in the sentences that were ranked for a question."""

    def __init__(self, built: Snapshot, ranker: Ranker, ranked: Ranked) -> None:
        assert ranked.candidates
        self._built, self._ranker, self._ranked = built, ranker, ranked
        self._candidates: Candidates = ranked.candidates
        self.frame = Frame.of(ranker)

    def best(self) -> Span | None:
        """The likeliest span, if it is more likely right than wrong.

        A short question's has to be in a clause that says what is asked. If the first sentence
        only has the question's words, one of the next may say it.
        """
        (first, *others), chances = self._ranked.sentences.tolist(), dict(self._ranked.chances)
        found = [*self.spans(first, chances[first])]
        if self.frame.is_short:
            found = [span for span in found if span.features["said"]]
            later = (n for n in others[:_TRIED] if n in chances and self.clauses(n).may_say)
            for sentence in () if found else islice(later, _OPENED):
                chance = chances[sentence] / sum(
                    c for c in chances.values() if c <= chances[sentence]
                )
                if found := [*self.spans(sentence, chance, plainly=True)]:
                    break
        odds = [(weighed(span.features, "answer"), span) for span in found]
        best, span = max(odds, key=lambda pair: pair[0], default=(0, None))
        return span if best > 0 else None

    def clauses(self, sentence: int) -> Clauses:
        return Clauses(self._ranker, self.frame, self._candidates, sentence)

    def spans(self, sentence: int, chance: float, plainly: bool = False) -> Iterator[Span]:
        """A sentence's entities of the types asked for, but for those in the question."""
        candidates, asked, tables = self._candidates, self._ranker.asked, self._ranker.tables
        index, tokens = tables.index, candidates.tokens_of(sentence)
        positions, matches = candidates.positions[tokens], candidates.matches[:, tokens]
        starts, ends = index.offsets(positions, positions + 1)
        (document,) = self._built.corpus(tables.language.code, [tables.rows[sentence]]).documents()
        layer, clauses = document["entities"], self.clauses(sentence)
        held = np.flatnonzero((layer.start >= starts[0]) & (layer.end <= ends[-1])).tolist()
        edges = starts.searchsorted([layer.start[held], layer.end[held]]).tolist()
        entities = [*zip((layer["type"][i] for i in held), *edges)]
        figures = np.array(index.parts)[index.type_parts[index.types[positions]]] == "NUM"
        bare, own = figures.copy(), matches.max(axis=0) == 1
        for _, first, stop in entities:
            bare[first:stop] = False
        entities += [("NUMBER", first, stop) for first, stop in _numbers(index, positions, bare)]

        def is_new(type: str, inside: slice) -> bool:
            whole = type in NAMES or not figures[inside].any()
            text = fold(document.text[starts[inside.start] : ends[inside.stop - 1]])
            told = (own if whole else own & figures)[inside].any()
            return not (told or re.fullmatch(asked.barred, text))

        fitting = [(t, slice(a, b)) for t, a, b in entities if t in asked.entities and a < b]
        fitting = [(type, inside) for type, inside in fitting if is_new(type, inside)]
        density, units = candidates.density[tokens], candidates.before_unit[tokens]
        nearest = max((density[inside].max() for _, inside in fitting), default=0)
        for type, inside in fitting:
            if plainly and not clauses.says_plainly(inside):
                continue
            after = index.forms[index.types[positions[min(inside.stop, len(positions) - 1)]]]
            yield Span(
                sentence,
                int(starts[inside.start]),
                int(ends[inside.stop - 1]),
                {
                    "bias": 1.0,
                    "sentence": chance,
                    "said": clauses.says(inside),
                    "near": density[inside].max(),
                    "farther": nearest - density[inside].max(),
                    "rivals": np.log(len(fitting)),
                    "first_type": type == asked.entities[0] and asked.kind != "number",
                    "date": type == "DATE",
                    "place": type == "PLACE",
                    "number": asked.kind == "number",
                    "unit": units[inside].max() * (asked.kind == "number"),
                    "possessive": after in ("'s", "’s"),
                },
            )


def _numbers(index: Index, positions: Ints, figures: Mask) -> Ints:
    """The first token and the stop of each run of figures, with the words joined to them."""
    (starts, ends), taken = index.offsets(positions, positions + 1), figures.copy()
    for i in range(1, len(taken) - 1):
        tight = ends[i - 1] == starts[i] and ends[i] == starts[i + 1]
        if taken[i - 1] and tight and index.forms[index.types[positions[i]]] in _JOINERS:
            taken[i : i + 2] = True
    return np.flatnonzero(np.diff(taken, prepend=False, append=False)).reshape(-1, 2)
