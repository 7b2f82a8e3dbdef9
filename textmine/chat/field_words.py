"""This workspace's fields and their values, under the words that a question has for them."""

import re
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property, lru_cache
from typing import Literal

from textmine.api import Selection, is_title
from textmine.chat import wording
from textmine.chat.tokens import Token
from textmine.toolkit.spelling import fold

# A field with more values, or a value of more words, is text and no category.
_MOST_VALUES, _LONGEST_VALUE, _MOST_TITLES = 3000, 7, 100
_MOST_NAMESAKES, _SHORTEST_STEM = 3, 3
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

    def field(self, word: str) -> str | None:
        """The field that has this word in its name, or else a synonym of it."""
        if fold(word) in wording.words("filler"):
            return None
        if word in self._names:
            return word
        asked = _asked(word)
        own = (name for name, words in self._names.items() if any(asked & each for each in words))
        return next(own, None) or next(
            (
                name
                for synonym in self.synonyms(word)
                for name, words in self._names.items()
                if any(synonym in each for each in words)
            ),
            None,
        )

    @staticmethod
    def synonyms(word: str) -> list[str]:
        """What a field that this word speaks of may be called, whether or not there is one."""
        found = _stems(word)
        for names, wider in wording.field_synonyms():
            if any(found & _stems(name) for name in names):
                return [*names, *wider]
        return []

    def is_word_of(self, word: str, field: str) -> bool:
        return self.field(word) == field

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
        said = [self._words(token) for token in tokens[place : place + _LONGEST_VALUE]]
        fits = defaultdict(list)
        starting = (
            v for key in (said[0][0] if said and said[0] else ()) for v in self._by.get(key, ())
        )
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

    def _words(self, token: Token) -> list[frozenset[str]]:
        """A name in the other alphabet may be spelt a little otherwise: Рейган is Reagan."""
        from rapidfuzz import fuzz, process

        found = [_asked(word) for word in _WORD.findall(fold(token.text))]
        if len(found) == 1 and token.text[0].isupper() and found[0].isdisjoint(self._by):
            for key in sorted(key for key in found[0] if key[0] in "<>" and len(key) > 5):
                others = [other for other in self._by if other[:2] == key[:2] and len(other) > 5]
                if near := process.extractOne(key, others, scorer=fuzz.ratio, score_cutoff=83):
                    return [frozenset([near[0]])]
        return found

    @cached_property
    def _names(self) -> dict[str, list[frozenset[str]]]:
        names = (name for name in self.fields if name != "label" or self.fields[name].values)
        return {name: [*map(_held, _WORD.findall(fold(name)))] for name in names}

    @cached_property
    def _by(self) -> dict[str, list[_Value]]:
        """The values by the keys of their words. A file's name is a value of `id`."""
        spellings = {name: {v: v for v in self.fields[name].values} for name in self.categories}
        if self.fields.size <= _MOST_VALUES:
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
    said: list[list[frozenset[str]]], words: Sequence[frozenset[str]]
) -> tuple[int, list[int]]:
    """How many tokens are words of a value, in order, and the places of those words."""
    met: list[int] = []
    for count, token in enumerate(said):
        more = list(met)
        for keys in token:
            after = range(more[-1] + 1 if more else 0, len(words))
            more.append(next((place for place in after if keys & words[place]), len(words)))
        if not token or more[-1] >= len(words):
            return count, met
        met = more
    return len(said), met


@lru_cache(20_000)
def _stems(word: str) -> frozenset[str]:
    key, endings = fold(word), wording.words("endings")
    cuts = (cut for cut in range(_SHORTEST_STEM, len(key)) if key[cut:] in endings)
    return frozenset([key, re.sub("ies$", "y", key), *(key[:cut] for cut in cuts)])


def _keys(word: str, mark: str) -> frozenset[str]:
    """Its stems, and how they sound, after a mark that only the other alphabet's words ask for."""
    sounds = (wording.sound(stem) for stem in _stems(word) if len(stem) >= _SHORTEST_STEM)
    return _stems(word) | {mark + sound for sound in sounds}


def _held(word: str) -> frozenset[str]:
    return _keys(word, "<>"[word.isascii()])


def _asked(word: str) -> frozenset[str]:
    return _keys(word, "><"[word.isascii()])
