"""Whether a sentence says of a span what a question asks, or only has the question's words.

There is no parser, so it goes by parts of speech: the span, the question's verb and what the
question names have to be of one clause.
"""

from collections.abc import Iterable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from textmine.toolkit.arrays import Mask
from textmine.toolkit.spelling import fold

from .features import Candidates
from .ranking import Ranker
from .speakers import Token, Tokens

# A match of this strength is another word for the same thing.
_SAME = 0.4
# A question that names up to so many things is answered only by a clause of its own. One that
# names more is borne out by its many words.
_FEW = 2
# So many tokens may part a noun from what it is of.
_NEXT_TO = 3
_BRACKETS = {"(": ")", "[": "]"}
_MODIFIERS = ("DET", "ADJ", "NOUN", "PROPN", "NUM")


class Thing(NamedTuple):
    """A word of a question, or the words of a name, as places among the query's words.

    It is `governed` if it follows a preposition or another word, and so is no subject.
    """

    words: list[int]
    is_name: bool
    governed: bool


@dataclass(frozen=True)
class Frame:
    """A question's `verb`, as a place among its words, and the other `things` in it.

    It asks for the verb's `agent` if it opens as "who founded" does.
    """

    verb: int | None
    things: list[Thing]
    agent: bool

    @classmethod
    def of(cls, ranker: Ranker) -> "Frame":
        wording, lists, words = ranker.wording, ranker.asked.lemmas, ranker.words
        places = [
            -1 if lemma in lists["light"] else place
            for lemma, place in zip(wording.lemmas, wording.places.tolist())
        ]
        common = [p for p in places if p >= 0 and not words[p].is_name]
        # "Dock" is the verb in "when did the ship dock?", whatever it is in the documents.
        implied = common[-1:] if lists["auxiliaries"] & {*wording.lemmas} else []
        if lists["light"] & {*wording.lemmas}:
            implied = []
        verb = next(iter([p for p in common if words[p].is_verb] or implied), None)
        things, last = list[Thing](), ("", -1, False)
        for typed, lemma, place in zip(wording.typed, wording.lemmas, places):
            (before, follows, named), capital = last, place >= 0 and typed[0].isupper()
            if capital and named:
                things[-1].words.append(place)
            elif place >= 0 and (capital or (place != verb and before not in lists["choosing"])):
                governed = before in lists["prepositions"] or verb != follows >= 0
                things.append(Thing([place], capital or words[place].is_name, governed))
            last = last if lemma in lists["articles"] else (lemma, place, capital)
        return cls(verb, things, wording.lemmas[0] in lists["agent"] and places[1:2] == [verb])

    @property
    def is_short(self) -> bool:
        return len(self.things) <= _FEW


class Clauses:
    """One of the sentences that were read for a question."""

    def __init__(self, ranker: Ranker, frame: Frame, candidates: Candidates, sentence: int) -> None:
        own, self._so_far = candidates.tokens_of(sentence), candidates.so_far(sentence)
        positions, matches = candidates.positions[own], candidates.matches[:, own]
        index, read = ranker.tables.index, Tokens(ranker.tables.index)
        self._tokens = [read[type] for type in index.types[positions].tolist()]
        self._frame, self._words, self._lemmas = frame, ranker.words, ranker.asked.lemmas
        self._asked = set(np.flatnonzero(matches.max(axis=0) >= _SAME).tolist())
        self._own = set(np.flatnonzero(matches.max(axis=0) == 1).tolist())
        self._is_place = ranker.asked.entities[0] == "PLACE"
        self._things = [self._mentions(matches[t.words] >= _SAME) for t in frame.things]
        self._verbs: list[int] = []
        if frame.verb is not None:
            word, strengths = ranker.words[frame.verb], matches[frame.verb]
            self._verbs = [
                place
                for place in np.flatnonzero(strengths >= _SAME).tolist()
                # "Founded" is not the "found" of finding.
                if strengths[place] < 1
                or ranker.crossed
                or self._tokens[place].lemma == word.lemma
                or self._tokens[place].word == fold(word.text)
            ]

    @property
    def has_verb(self) -> bool:
        return self._frame.verb is None or bool(self._verbs)

    @property
    def may_say(self) -> bool:
        """Whether it plainly says it of any token that could be a name or a number."""
        places = (
            p
            for p, t in enumerate(self._tokens)
            if t.part in ("PROPN", "NUM") or t.word[:1].isdigit()
        )
        return any(self.says_plainly(slice(place, place + 1)) for place in places)

    def says_plainly(self, span: slice) -> bool:
        """As `says`, with the question's own verb, or else with its things next to the span."""
        own = range(span.start, span.stop)
        if self._frame.verb is not None:
            plain = any(self._at(verb).part == "VERB" for verb in self._verbs)
        else:
            plain = any(_distance(own, m) <= _NEXT_TO for ms in self._things for m in ms)
        return plain and all(self._things) and self.says(span)

    def says(self, span: slice) -> bool:
        """Whether it says what is asked of the tokens in a span."""
        own, frame = range(span.start, span.stop), self._frame
        if self._verbs:
            return any(
                self._goes_with(own, verb)
                and all(self._has(*each, verb, own) for each in zip(frame.things, self._things))
                for verb in self._verbs
            )
        # Two things that go with the span make up for a verb that is worded otherwise.
        enough = frame.verb is None or (len(frame.things) > 1 and not frame.agent)
        if self._is_place and len(frame.things) == 1:
            # "Andorra v Portugal" does not say where Andorra is.
            enough &= self._is_governed(own) and self._at(own.stop).word != "'s"
        return enough and all(
            any(self._is_beside(own, m) for m in mentions) or self._is_implied(thing, mentions)
            for thing, mentions in zip(frame.things, self._things)
        )

    def _is_implied(self, thing: Thing, mentions: list[range]) -> bool:
        """Whether a word stands just before the sentence, which has another of the things."""
        unnamed = not (mentions or thing.is_name)
        return unnamed and any(self._things) and self._so_far[thing.words[0]] >= _SAME

    def _is_beside(self, span: range, thing: range) -> bool:
        relative = thing.start > span.stop and self._any("relatives", [span.stop + 1])
        return relative or not self._verbs_between(span, thing)

    def _mentions(self, matched: Mask) -> list[range]:
        """The runs of tokens that are a thing. "Einstein" is Albert, but "Hans Einstein" is not."""
        edges = np.flatnonzero(np.diff(matched.any(axis=0), prepend=False, append=False))
        return [
            range(first, stop)
            for first, stop in edges.reshape(-1, 2).tolist()
            if matched[:, first:stop].any(axis=1).all()
            or (
                matched[-1, stop - 1]
                and self._at(first).is_capitalised
                and self._at(first - 1).part != "PROPN"
            )
        ]

    def _goes_with(self, span: range, verb: int) -> bool:
        """Whether the span is of the verb's clause, and is its agent if that is asked for."""
        if not self._is_linked(span, verb, span):
            return False
        if not self._frame.agent or self._at(verb).part != "VERB":
            return True
        if span.start > verb:
            return self._any("by", range(verb, span.start))
        return not (self._any("by", [verb + 1]) or self._is_governed(span))

    def _has(self, thing: Thing, mentions: list[range], verb: int, span: range) -> bool:
        """Whether the verb is said of one of the question's things."""
        if self._at(verb).part != "VERB":  # "The design of the tower"
            return any(_distance(run, range(verb, verb + 1)) <= _NEXT_TO for run in mentions)
        for run in (run for run in mentions if self._is_linked(run, verb, span)):
            if self._modifies(run) and (thing.is_name or run.start > verb):
                continue
            if thing.governed or (run.start == span.stop and not thing.is_name):  # "four nations"
                return True
            # After the verb it is the object, or the subject of "born in Ulm, Einstein".
            if not (self._is_governed(run) or self._names(range(verb, run.start), span)):
                return True
        if mentions or (self._names(range(verb), span) and not self._any("pronouns", [verb + 1])):
            return False
        referred = self._any("pronouns", range(verb + 2)) and self._so_far[thing.words[-1]] > 0
        return referred or self._is_implied(thing, mentions)

    def _modifies(self, run: range) -> bool:
        """As "Hamlet" does in "the Hamlet letter"."""
        after = self._at(run.stop)
        common = after.part == "NOUN" and not (after.is_capitalised or after.feature("Case"))
        return common and run.stop not in self._own

    def _is_linked(self, run: range, verb: int, span: range) -> bool:
        """Whether some tokens are of a verb's clause. Two verbs may share their subject."""
        between = self._verbs_between(run, range(verb, verb + 1))
        if run.start > verb:
            return not between or all(map(self._is_joined, between))
        if run != span and self._is_apart(range(run.stop, verb), span):
            return False
        return not between or (
            self._is_joined(verb) and not (run == span and self._is_governed(run))
        )

    def _is_apart(self, gap: range, span: range) -> bool:
        """Whether another name stands before the verb, as its subject would."""
        return any(place > gap.start + 1 for place in self._names(gap, span))

    def _verbs_between(self, a: range, b: range) -> list[int]:
        gap = range(min(a.stop, b.stop), max(a.start, b.start))
        return [p for p in self._outside_asides(gap) if self._is_verb(p) and p not in self._asked]

    def _is_verb(self, place: int) -> bool:
        """Whether it is a clause's own, unlike those of "began to build" and "a walled town"."""
        if self._at(place).part != "VERB" or self._at(place - 1).part in ("DET", "ADP", "PART"):
            return False
        if self._any("light", [place]):
            return False
        return not {self._at(place + 1).part, self._at(place + 2).part} >= {"PART", "VERB"} and (
            self._at(place + 1).part != "VERB"
        )

    def _is_joined(self, verb: int) -> bool:
        """Whether a verb follows "and", and so has the subject of the one before."""
        while self._at(verb - 1).part in ("AUX", "ADV"):
            verb -= 1
        return self._at(verb - 1).part == "CCONJ"

    def _names(self, places: range, span: range) -> list[int]:
        """Where names start that the question lacks, and that could be a subject or an object."""
        return [
            place
            for place in self._outside_asides(places)
            if self._at(place).part == "PROPN"
            and self._at(place - 1).part != "PROPN"
            and not (place in self._asked or place in span)
            and self._at(place - 1).part != "CCONJ"
            and not self._is_governed(range(place, place + 1))
            and not (self._at(place - 1).word == "," and self._at(place - 2).part == "PROPN")
        ]

    def _is_governed(self, run: range) -> bool:
        """As in "the son of X", "X's son" and «сын Наполеона»."""
        place, after = run.start - 1, self._at(run.stop)
        if "Case=Gen" in self._at(run.start).features and self._at(place).part == "NOUN":
            return "Case=Gen" not in self._at(place).features or place not in self._asked
        while self._at(place).part in _MODIFIERS and not self._at(place).feature("Case"):
            place -= 1
        owns = after.word == "'s" and not self._own & {run.stop + 1, run.stop + 2}
        of_asked = place - 1 in self._asked and self._at(place - 1).part != "VERB"
        return owns or (self._at(place).part == "ADP" and not of_asked)

    def _outside_asides(self, places: range) -> list[int]:
        """Without what stands in brackets, or in a relative clause between commas."""
        found, skipped, closer = [], list[int](), ""
        for place in places:
            word = self._at(place).word
            if closer:
                skipped.append(place)
                closer = "" if word == closer else closer
            elif word in _BRACKETS or (word == "," and self._any("relatives", [place + 1])):
                skipped, closer = [], _BRACKETS.get(word, ",")
            else:
                found.append(place)
        return found + skipped * bool(closer)

    def _any(self, kind: str, places: Iterable[int]) -> bool:
        return any(self._at(place).lemma in self._lemmas[kind] for place in places)

    def _at(self, place: int) -> Token:
        inside = 0 <= place < len(self._tokens)
        return self._tokens[place] if inside else Token("", "", "", frozenset(), False, False)


def _distance(a: range, b: range) -> int:
    return max(a.start, b.start) - min(a.stop, b.stop)
