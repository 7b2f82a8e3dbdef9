"""pymorphy3's readings of a word, as plain objects that are quick to make, ask and inflect."""

from collections.abc import Set
from dataclasses import dataclass
from functools import cache, lru_cache
from itertools import starmap
from typing import Any

from textmine.toolkit.memo import memoize

_PROPER = frozenset({"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
_Records = tuple[tuple[int, int], ...]


@cache
def _analyzer() -> Any:
    """Without the guessers of numbers, marks and Latin words, which are slow to say no."""
    from pymorphy3 import MorphAnalyzer
    from pymorphy3.lang.ru import DEFAULT_UNITS

    return MorphAnalyzer(units=[unit for unit in DEFAULT_UNITS if "by_shape" not in _home(unit)])


def _home(unit: Any) -> str:
    return type(unit[0] if isinstance(unit, list) else unit).__module__


class Tag:
    """There is one for each of the dictionary's tags, which work these out at every look."""

    def __init__(self, source: Any) -> None:
        self.source, self.spelt = source, str(source)
        self.grammemes: frozenset[str] = source.grammemes
        values = source.POS, source.case, source.number, source.gender, source.animacy
        self.is_proper = not _PROPER.isdisjoint(self.grammemes)
        self.POS, self.case, self.number, self.gender, self.animacy = (v and str(v) for v in values)

    def __contains__(self, grammeme: str) -> bool:
        return grammeme in self.grammemes


_tags: dict[str, Tag] = {}


def _tag(source: Any) -> Tag:
    """pymorphy3's tags are slow to hash and to compare."""
    return _tags.get(spelt := str(source)) or _tags.setdefault(spelt, Tag(source))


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
            guess = _analyzer()._result_type(*self.origin).inflect(wanted)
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
def _paradigm(number: int) -> list[frozenset[str]]:
    """The grammemes of each form."""
    dictionary = _analyzer().dictionary
    row = dictionary.paradigms[number]
    return [dictionary.gramtab[tag].grammemes for tag in row[len(row) // 3 : 2 * len(row) // 3]]


@cache
def _nearest(place: _Place, wanted: frozenset[str]) -> _Place | None:
    own, forms = place.tag.source, _paradigm(place.paradigm)
    if not any(map(wanted.issubset, forms)):
        wanted = own.fix_rare_cases(wanted)
    ideal = own.updated_grammemes(wanted)
    nearness = {
        index: len(ideal & form) - 0.1 * len(ideal ^ form)
        for index, form in enumerate(forms)
        if wanted <= form
    }
    return _place(place.paradigm, max(nearness, key=nearness.__getitem__)) if nearness else None


def _guessed(guess: Any, unknown: str = "") -> Parse:
    word, tag, normal_form, score, _ = guess
    known = word != unknown and _analyzer().word_is_known(word)
    return Parse(word, _tag(tag), normal_form, score, known, guess)


def _guesses(word: str) -> list[Parse]:
    """What the first group of guessers that has anything to say makes of an unknown word."""
    found: list[Parse] = []
    seen: set[Any] = set()
    for unit, ends_group in _analyzer()._units[1:]:  # The first is the dictionary.
        found += [_guessed(guess, word) for guess in unit.parse(word, word, seen)]
        if ends_group and found:
            break
    return found


@lru_cache(1)  # A word that is no `only_word` is looked up next.
def _found(word: str) -> list[tuple[str, list[tuple[int, int]]]]:
    """A word's spellings, with ё or without, each with its paradigms and its places in them."""
    analyzer = _analyzer()
    return analyzer.dictionary.words.similar_items(word, analyzer.char_substitutes)


@memoize
def _one_word(records: _Records) -> tuple[_Place, tuple[Tag, ...]] | None:
    """The first place and all their tags, if they are of one common word and part of speech."""
    places = [_place(*record) for record in records]
    tags = tuple([place.tag for place in places])
    kinds = {(place.paradigm, place.tag.POS, "Supr" in place.tag) for place in places}
    odd = any(tag.is_proper or "Abbr" in tag or not tag.POS for tag in tags)
    return None if odd or len(kinds) > 1 else (places[0], tags)


def only_word(word: str) -> tuple[Parse, tuple[Tag, ...]] | None:
    """For a form of just one common word, as most are: any one reading, and the tags of all."""
    if len(found := _found(word)) == 1 and (one := _one_word(tuple(found[0][1]))):
        spelt, (place, tags) = found[0][0], one
        return Parse(spelt, place.tag, place.moved(spelt, place.normal), 1.0, True, place), tags
    return None


def look_up(word: str) -> list[Parse]:
    """The readings of a lower-case word, the likeliest first."""
    found = [
        Parse(spelt, place.tag, place.moved(spelt, place.normal), 1.0, True, place)
        for spelt, records in _found(word)
        for place in starmap(_place, records)
    ] or _guesses(word)
    likelihoods = _analyzer().prob_estimator.p_t_given_w
    if likelihoods.has_keys_with_prefix(f"{word}:"):
        shares = [likelihoods.get(f"{word}:{parse.tag.spelt}", 0) for parse in found]
        if any(shares):
            for parse, share in zip(found, shares):
                parse.score = share / likelihoods.MULTIPLIER
            return sorted(found, key=lambda parse: -parse.score)
    scale = 1 / sum([parse.score for parse in found])
    for parse in found:
        parse.score *= scale
    return found
