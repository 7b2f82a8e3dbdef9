"""pymorphy3's readings of a word, as plain objects that are quick to make, ask and inflect."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cache
from typing import Any


@cache
def _analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


class Tag:
    """There is one for each of the dictionary's tags, which work these out at every look."""

    def __init__(self, source: Any) -> None:
        self.source, self.spelt = source, str(source)
        self.grammemes: frozenset[str] = source.grammemes
        values = source.POS, source.case, source.number, source.gender, source.animacy
        self.POS, self.case, self.number, self.gender, self.animacy = (v and str(v) for v in values)

    def __contains__(self, grammeme: str) -> bool:
        return grammeme in self.grammemes


_tag = cache(Tag)


@dataclass(slots=True, eq=False)
class Parse:
    """`origin` is the word's place in a paradigm, or else pymorphy3's guess at it."""

    word: str
    tag: Tag
    normal_form: str
    score: float
    is_known: bool
    origin: Any

    def inflect(self, wanted: Set[str]) -> "Parse | None":
        """The nearest form that has these grammemes."""
        if not isinstance(self.origin, _Place):
            guess = self.origin.inflect(wanted)
            return guess and _guessed(guess)
        if place := _nearest(self.origin, frozenset(wanted)):
            word = self.origin.moved(self.word, place)
            return Parse(word, place.tag, self.normal_form, 1.0, True, place)
        return None


class _Place:
    """One form of a paradigm."""

    def __init__(self, paradigm: int, index: int) -> None:
        dictionary = _analyzer().dictionary
        suffix, tag, prefix = (row := dictionary.paradigms[paradigm])[index :: len(row) // 3]
        self.paradigm, self.tag = paradigm, _tag(dictionary.gramtab[tag])
        self._prefix, self._suffix = (
            dictionary.paradigm_prefixes[prefix],
            dictionary.suffixes[suffix],
        )
        self._stem = slice(len(self._prefix), -len(self._suffix) or None)
        self.normal: _Place = _place(paradigm, 0) if index else self

    def moved(self, word: str, other: "_Place") -> str:
        return other._prefix + word[self._stem] + other._suffix


_place = cache(_Place)


@cache
def _nearest(place: _Place, wanted: frozenset[str]) -> _Place | None:
    dictionary, own = _analyzer().dictionary, place.tag.source
    row = dictionary.paradigms[place.paradigm]
    forms = [dictionary.gramtab[tag].grammemes for tag in row[len(row) // 3 : 2 * len(row) // 3]]
    if not any(map(wanted.issubset, forms)):
        wanted = own.fix_rare_cases(wanted)
    ideal = own.updated_grammemes(wanted)
    nearness = {
        index: len(ideal & form) - 0.1 * len(ideal ^ form)
        for index, form in enumerate(forms)
        if wanted <= form
    }
    return _place(place.paradigm, max(nearness, key=nearness.__getitem__)) if nearness else None


def _guessed(guess: Any) -> Parse:
    return Parse(guess.word, _tag(guess.tag), guess.normal_form, guess.score, guess.is_known, guess)


def look_up(word: str) -> list[Parse]:
    """The readings of a lower-case word, the likeliest first."""
    analyzer = _analyzer()
    likelihoods = analyzer.prob_estimator.p_t_given_w
    found, total = [], 0
    for spelt, places in analyzer.dictionary.words.similar_items(word, analyzer.char_substitutes):
        for paradigm, index in places:
            place = _place(paradigm, index)
            total += (share := likelihoods.get(f"{word}:{place.tag.spelt}", 0))
            normal, score = place.moved(spelt, place.normal), share / likelihoods.MULTIPLIER
            found.append(Parse(spelt, place.tag, normal, score, True, place))
    if total:
        return sorted(found, key=lambda parse: -parse.score)
    for parse in found:
        parse.score = 1 / len(found)
    return found or list(map(_guessed, analyzer.parse(word)))
