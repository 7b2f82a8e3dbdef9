"""Whether a sentence has a name speak: "said X", "X told us that", "according to X"."""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Literal, NamedTuple

from textmine.artifacts import Index
from textmine.toolkit.spelling import fold

# In tokens: how far a verb may stand from its speaker, and how long an apposition may be.
_REACH, _APPOSITION = 16, 14
# The lists of verbs that can report speech, and that can stand beside a quotation.
REPORTING = ("saying", "reporting")
SPEAKING = (*REPORTING, "speaking")
# The tags of verb forms that no one other person is the subject of.
_UNFIT = re.compile("Person=[12]|Number=Plur|Gender=Neut|Mood=Imp|Tense=Fut|Voice=Pass|VBG")
_NOMINAL = ("PROPN", "NOUN", "ADJ", "DET", "NUM", "X")
_INSIDE_NAMES = frozenset(["-", "«", "»", "'s", "&", "№"])


class Token(NamedTuple):
    """`word` and `lemma` are folded. `features` are the tagger's, as "Case=Nom"."""

    word: str
    lemma: str
    part: str
    features: frozenset[str]
    is_word: bool
    is_capitalised: bool

    def feature(self, name: str) -> str | None:
        return next((f for f in self.features if f.startswith(f"{name}=")), None)

    @property
    def is_finite(self) -> bool:
        """Whether it is a verb that could have one other person for its subject."""
        if self.part not in ("VERB", "AUX") or self.word == self.lemma:
            return False
        finite = self.feature("VerbForm") in (None, "VerbForm=Fin")
        return finite and not any(map(_UNFIT.fullmatch, self.features))


class Tokens(dict[int, Token]):
    """An index's types as tokens, each read once."""

    def __init__(self, index: Index) -> None:
        self._index = index

    def __missing__(self, type: int) -> Token:
        index, (tags, codes) = self._index, self._index.type_tags
        form = index.forms[type]
        token = self[type] = Token(
            fold(form),
            fold(index.lemmas[index.type_lemmas[type]]),
            index.parts[index.type_parts[type]],
            frozenset((tags[codes[type]] or "").split("|")),
            bool(index.type_is_word[type]),
            form[:1].isupper(),
        )
        return token


@dataclass(frozen=True)
class Clause:
    """The tokens from `first` to `stop` say who speaks, and those of `name` name them.

    It is `detached` if it has a mark of punctuation before it and no other subject or verb between.
    """

    first: int
    stop: int
    name: tuple[int, int]
    order: Literal["name first", "verb first", "cited", "headline"]
    verb: Token | None = None
    detached: bool = False


class Sentence:
    """Tokens, read by one language's `words`."""

    def __init__(self, tokens: Sequence[Token], words: Mapping[str, frozenset[str]]) -> None:
        self.tokens, self._words = tokens, words

    def at(self, place: int) -> Token:
        inside = 0 <= place < len(self.tokens)
        return self.tokens[place] if inside else Token("", "", "", frozenset(), False, False)

    def is_verb_of(self, token: Token | None, *kinds: str) -> bool:
        return bool(token) and any(token and token.lemma in self._words[kind] for kind in kinds)

    def has(self, kind: str, places: Iterable[int]) -> bool:
        """Whether one of these tokens is in a list, or opens a pair of words that is."""
        words = self._words[kind]
        pairs = ((self.at(place).word, self.at(place + 1).word) for place in places)
        return any(word in words or f"{word}_{following}" in words for word, following in pairs)

    def clause(self, start: int, stop: int) -> Clause | None:
        """The clause in which the name that has these tokens speaks."""
        while self.has("titles", [start - 1]):
            start -= 1
        if self.at(start - 1).word == "." and self.has("titles", [start - 2]):
            start -= 2
        if self.at(stop).word in ("'s", "'", "-") and self.at(stop + 1).is_word:
            return None
        first, name, after = start, (start, stop), self._after(stop)
        while self._describes(first - 1):
            first -= 1
        for place in range(max(first - 2, 0), start - 1):
            if self.has("citing", [place]) and self.at(after).word in (",", ".", ""):
                return Clause(place, after, name, "cited")
        if self._is_governed(first, start) or not self._is_nominative(start, stop):
            return None
        if not start and self.at(stop).word == ":":
            return Clause(0, stop, name, "headline")
        return self._verb_first(name) or self._name_first(first, name)

    def _after(self, stop: int) -> int:
        """The place after a name, and after its other spelling in brackets."""
        closing = (place + 1 for place in range(stop, stop + 8) if self.at(place).word == ")")
        return next(closing, stop) if self.at(stop).word == "(" else stop

    def _describes(self, place: int) -> bool:
        token = self.at(place)
        if self.has("times", [place]):
            return False
        return token.part in _NOMINAL or token.word in _INSIDE_NAMES

    def _is_governed(self, first: int, start: int) -> bool:
        """As in "a spokesman for X", and unlike "Secretary of State X"."""
        if "*" in self._words["governing"]:
            return self.at(start - 1).part == "ADP"
        titled = self.at(first - 1).word == "of" and self.at(first - 2).is_capitalised
        return self.has("governing", [first - 1]) and not (titled and first > 2)

    def _is_nominative(self, start: int, stop: int) -> bool:
        last = self.tokens[stop - 1]
        if case := last.feature("Case"):
            # The tagger often errs on a rare name, which the verb before it then decides.
            bare = last.word == last.lemma and self.at(start - 1).part in ("VERB", "ADV")
            return (case == "Case=Nom" or bare) and self.at(start - 1).word != "и"
        return True

    def _agrees(self, verb: Token, name: tuple[int, int]) -> bool:
        genders = {token.feature("Gender") for token in self.tokens[slice(*name)]}
        return verb.feature("Gender") in (None, *genders) or genders == {None}

    def _interrupts(self, place: int) -> bool:
        """Whether a token cannot stand between a verb and its subject."""
        token = self.at(place)
        if not token.is_word:
            return token.word not in _INSIDE_NAMES and not (token.word == '"' and self._cased)
        if "VerbForm=Conv" in token.features:
            return False
        if token.part == "PRON":
            return token.feature("Case") in (None, "Case=Nom")
        return token.part in ("VERB", "SCONJ") or self.has("negating", [place])

    @property
    def _cased(self) -> bool:
        return "*" in self._words["governing"]

    def _verb_first(self, name: tuple[int, int]) -> Clause | None:
        place = name[0] - 1
        while not self._interrupts(place) and name[0] - place < _REACH:
            place -= 1
        verb, following = self.at(place), self.at(stop := self._after(name[1]))
        if not verb.is_finite or self.is_verb_of(verb, "transitive", "thinking"):
            return None
        if not self._agrees(verb, name) or following.part in ("VERB", "AUX"):
            return None
        first, detached = self._lead(place)
        if not self._cased and (
            first < place or not detached or following.part in ("NOUN", "PROPN")
        ):
            return None
        lead = self.tokens[first:place]
        # "Он сказал Мелани", and "суд заявил" before a name that does not decline.
        if any("Case=Nom" in t.features and t.part in ("PRON", "PROPN") for t in lead):
            return None
        if self.has("negating", range(first - 1, place)):
            return None
        return Clause(first, stop, name, "verb first", verb, detached)

    def _name_first(self, first: int, name: tuple[int, int]) -> Clause | None:
        place = after = self._after(name[1])
        if self.at(place).word == "," and self.has("relative", [place + 1]):
            place += 2
        elif self.at(place).word == ",":
            rest = range(place + 1, place + _APPOSITION)
            place = 1 + next((p for p in rest if not self._in_apposition(p)), place)
            if self.at(place - 1).word != "," or place == after + 1:
                return None
        elif self.at(place).part in ("NOUN", "PROPN", "CCONJ") and not (
            self._cased or self.has("times", [place])
        ):
            return None
        while not self._interrupts(place) and place - name[1] < _REACH:
            token = self.at(place)
            subject = token.part in ("NOUN", "PROPN") and "Case=Nom" in token.features
            if subject or token.part == "CCONJ" or token.lemma in ("be", "быть"):
                return None
            place += 1
        verb = self.at(place)
        if not (verb.is_finite and self._agrees(verb, name)):
            return None
        if not self.is_verb_of(verb, *SPEAKING):
            return None
        first, detached = self._lead(first)
        if self.has("negating", [first - 1]):
            return None
        return Clause(first, place + 1, name, "name first", verb, detached)

    def _in_apposition(self, place: int) -> bool:
        token = self.at(place)
        return token.is_word or token.word in _INSIDE_NAMES

    def _lead(self, place: int) -> tuple[int, bool]:
        """Where the words before a clause start that go with it, and whether a mark is next."""
        while self.at(place - 1).is_word and not self._interrupts(place - 1):
            place -= 1
        return place, not self.at(place - 1).is_word
