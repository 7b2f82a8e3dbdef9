"""This workspace's fields and their values, under the words that a question has for them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from itertools import chain
from typing import Literal

from textmine.api import Selection, is_title
from textmine.chat import wording
from textmine.chat.tokens import Token
from textmine.errors import TextmineError
from textmine.toolkit.dates import PERIODS
from textmine.toolkit.spelling import fold

# A field with more values, or a value of more words, is text and no category.
_MOST_VALUES, _LONGEST_VALUE, _MOST_TITLES = 3000, 7, 100
_MOST_NAMESAKES, _SHORTEST_STEM, _SHORTEST_ROOT = 3, 3, 5
_OPINIONATED = 0.25
_WORD = re.compile(r"[^\W_]+(?:'\w+)?")


@dataclass(frozen=True)
class Named:
    """The tokens up to `stop` name these values: in full, but for a last word, or in part."""

    stop: int
    field: str
    values: list[str]
    how: Literal["whole", "core", "surname", "part"]

    @property
    def condition(self) -> str:
        return f"{self.field}={','.join(self.values)}"


@dataclass(frozen=True)
class _Value:
    field: str
    text: str
    words: tuple[frozenset[str], ...]
    # Whether others of the field end with the same word, as "Business Class" does.
    common_end: bool


class FieldWords:
    """Finds a field or a value in any inflection, in either alphabet, and a field by a synonym."""

    def __init__(self, everything: Selection) -> None:
        self.everything, self.fields = everything, everything.fields
        self.field = lru_cache(2000)(self._field)
        self._by = cache(self._values_by_word)

    def _field(self, word: str) -> str | None:
        """The field that has this word in its name, or else a synonym of it."""
        if not word or fold(word) in wording.words("filler"):
            return None
        if word in self._names:
            return word
        asked = _asked(word)
        own = (name for name, words in self._names.items() if any(asked & each for each in words))
        others = (
            name
            for synonym in self.synonyms(word)
            for name, words in self._names.items()
            if any(synonym in each for each in words)
        )
        # "Resolution" is of `hours_to_resolve`, and "escalation" of `escalated`.
        kin = (
            name
            for name in self.fields.given
            if any(_are_kin(fold(word), own) for own in self.spelling(name))
            and (self.is_number(name) or self.yes_and_no(name))
        )
        return next(chain(own, others, kin), None)

    @staticmethod
    def spelling(field: str) -> list[str]:
        """The words of a field's name."""
        return _WORD.findall(fold(re.sub("(?<=[a-z])(?=[A-Z])", " ", field)))

    def is_number(self, field: str) -> bool:
        return field not in PERIODS and field in self.fields and self.fields[field].kind == "number"

    def is_category(self, field: str) -> bool:
        return field in self.categories or field in wording.words("grouping_fields")

    def yes_and_no(self, field: str) -> tuple[str, str] | None:
        """The two values of a field that is so or not."""
        values = self.fields[field].values if field in self.fields.given else ()
        if len(values) != 2:
            return None
        no, yes = sorted(map(str, values), key=lambda v: fold(v) in wording.words("true"))
        is_flag = fold(yes) in wording.words("true") and fold(no) in wording.words("false")
        return (yes, no) if is_flag and field != self._rating else None

    @cached_property
    def _rating(self) -> str | None:
        names = (name for name in self.fields.given if "rating" in self.synonyms(name)[:1])
        return next(names, None)

    @cached_property
    def moods(self) -> list[str]:
        """The fields that say whether a document is negative or positive."""
        return [name for name in self.categories if "sentiment" in self.synonyms(name)[:1]]

    @cached_property
    def is_opinionated(self) -> bool:
        """Whether complaints are a good part of the documents."""
        for name in self.moods[:1]:
            with suppress(TextmineError):
                return (
                    len(self.everything.where(f"{name}=negative")) > _OPINIONATED * self.fields.size
                )
        return False

    @property
    def tone_score(self) -> str | None:
        return next((name for name in wording.listed("tone_scores") if name in self.fields), None)

    @cached_property
    def spelt(self) -> list[str]:
        """The words of the fields' names and of their values."""
        names = [word for name in self.fields.given for word in self.spelling(name)]
        values = (value.text for some in self._by(None).values() for value in some)
        return sorted({*names, *(w for text in set(values) for w in _WORD.findall(fold(text)))})

    @staticmethod
    def synonyms(word: str) -> list[str]:
        """What a field that this word speaks of may be called, whether or not there is one."""
        found = _stems(word)
        for names, wider in wording.field_synonyms():
            if any(found & _stems(name) for name in names):
                return [*names, *wider]
        return []

    @cached_property
    def categories(self) -> list[str]:
        """The fields whose values a question may name."""
        found = []
        for name in dict.fromkeys([*self.fields.given, "label", *wording.words("added_fields")]):
            if name in self.fields and name != "id":
                field = self.fields[name]
                most = _MOST_TITLES if is_title(name) else _MOST_VALUES
                found += [name] * (field.kind in ("text", "list") and 0 < len(field.values) <= most)
        return found

    def named(self, tokens: Sequence[Token], place: int, field: str | None = None) -> Named | None:
        """The values that the most tokens from this place on name."""
        if field and field not in self.fields:
            return None
        by = self._by(
            field if field in wording.words("grouping_fields") - {*self.categories} else None
        )
        said = [self._words(token, by) for token in tokens[place : place + _LONGEST_VALUE]]
        fits = defaultdict(list)
        starting = (v for key in (said[0][0] if said and said[0] else ()) for v in by.get(key, ()))
        for value in dict.fromkeys(starting):
            count, met = _met(said, value.words)
            if count and field in (None, value.field):
                size = len(value.words)
                whole = len(met) == size
                core = value.common_end and met == list(range(size - 1))
                fits[count, whole, core, met[-1] == size - 1, value.field].append(value.text)
        if not fits:
            return None
        count, whole, core, last, field = best = max(fits, key=lambda fit: fit[:4])
        values = sorted(fits[best])
        if len(values) > _MOST_NAMESAKES or (field == "id" and not whole):
            return None
        surname = last and all(value.istitle() for value in values)
        how = "whole" if whole else "core" if core else "surname" if surname else "part"
        return Named(place + count, field, values, how)  # type: ignore[arg-type]

    @staticmethod
    def _words(token: Token, by: dict[str, list[_Value]]) -> list[frozenset[str]] | None:
        """A name in the other alphabet may be spelt a little otherwise: Рейган is Reagan."""
        from rapidfuzz import fuzz, process

        found = [_asked(word) for word in _WORD.findall(fold(token.text))]
        if len(found) != 1 or not found[0].isdisjoint(by):
            return None if token.text == "/" else found
        for name in _synonyms(token.key):
            if all(word in by for word in name.split()):
                return [frozenset([word]) for word in name.split()]
        if people := re.fullmatch(rf"(\w{{4,}}?)(?:{wording.pattern('people_of')})", token.key):
            # "Canadians" are of Canada.
            homes = (
                key for key in by if key.startswith(people[1]) and len(key) < len(people[1]) + 4
            )
            if home := next((key for key in homes if by[key][0].text.istitle()), None):
                return [frozenset([home])]
        if token.text.isupper() and len(token.text) > 2:  # "FDR"
            for value in (value for some in by.values() for value in some):
                if token.text == "".join(word[0] for word in value.text.split()):
                    return list(value.words)
        if token.text[0].isupper():
            for key in sorted(key for key in found[0] if key[0] in "<>" and len(key) > 5):
                others = [other for other in by if other[:2] == key[:2] and len(other) > 5]
                if near := process.extractOne(key, others, scorer=fuzz.ratio, score_cutoff=83):
                    return [frozenset([near[0]])]
        return found

    @cached_property
    def _names(self) -> dict[str, list[frozenset[str]]]:
        names = (name for name in self.fields if name != "label" or self.fields[name].values)
        return {name: [*map(_held, self._telling(name))] for name in names}

    def _telling(self, field: str) -> list[str]:
        """The words that name a field alone: "customers" is not `customer_country`."""
        words = self.spelling(field)
        if len(words) > 1 and field not in self.fields.given:
            return []
        kept = [word for word in words if word not in wording.words("document")] or words
        general = wording.words("asking")
        own = [word for word in kept if word not in general and f"{word}s" not in general]
        return kept if all(wording.ahead("kind", [word], 0) for word in own) else own

    def _values_by_word(self, only: str | None) -> dict[str, list[_Value]]:
        """The values by the keys of their words. A file's name is a value of `id`."""
        names = [only] if only else self.categories
        spellings = {name: {v: v for v in self.fields[name].values} for name in names}
        if self.fields.size <= _MOST_VALUES and not only:
            files = (re.search(r"([^/.]+)(\.\w+)+$", id) for id in self.fields["id"].values)
            spellings["id"] = {file.string: file[1] for file in files if file}
        found = defaultdict(list)
        for field, texts in spellings.items():
            split = {value: _WORD.findall(fold(text)) for value, text in texts.items()}
            split = {
                v: w for v, w in split.items() if 0 < len(w) <= _LONGEST_VALUE and "//" not in v
            }
            ends = [words[-1] for words in split.values() if len(words) > 1]
            for text, words in split.items():
                common = len(words) > 1 and ends.count(words[-1]) > 1
                value = _Value(field, text, tuple(map(_held, words)), common)
                for key in frozenset().union(*value.words):
                    found[key].append(value)
        return dict(found)


def _met(
    said: list[list[frozenset[str]] | None], words: Sequence[frozenset[str]]
) -> tuple[int, list[int]]:
    """How many tokens are words of a value, in order, and the places of those words."""
    met: list[int] = []
    for count, token in enumerate(said):
        if token is None:  # The slash in "gate / delay".
            continue
        more = list(met)
        for keys in token:
            after = range(more[-1] + 1 if more else 0, len(words))
            more.append(next((place for place in after if keys & words[place]), len(words)))
        if not token or more[-1] >= len(words):
            return count, met
        met = more
    return len(said), met


def _synonyms(word: str) -> list[str]:
    """The other names of a value that this word may stand for."""
    sets = wording.value_synonyms()
    return next((names for names in sets if any(_stems(word) & _stems(n) for n in names)), [])


def _are_kin(word: str, other: str) -> bool:
    size = max(_SHORTEST_ROOT, min(len(word), len(other)) - 3)
    return len(word) >= size and word[:size] == other[:size] and word not in wording.vocabulary()


@lru_cache(20_000)
def _stems(word: str) -> frozenset[str]:
    key, endings = fold(word), wording.words("endings")
    cuts = (cut for cut in range(_SHORTEST_STEM, len(key)) if key[cut:] in endings)
    return frozenset([key, re.sub("ies$", "y", key), *(key[:cut] for cut in cuts)])


def _keys(word: str, mark: str) -> frozenset[str]:
    """Its stems, and how they sound, after a mark that only the other alphabet's words ask for."""
    sounds = (wording.sound(stem) for stem in _stems(word) if len(stem) >= _SHORTEST_STEM)
    return _stems(word) | {mark + sound for sound in sounds}


@lru_cache(20_000)
def _held(word: str) -> frozenset[str]:
    return _keys(word, "<>"[word.isascii()])


@lru_cache(20_000)
def _asked(word: str) -> frozenset[str]:
    return _keys(word, "><"[word.isascii()])
