"""Serbian in either script: lemmas by dictionary and endings, and names by their capitals."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from textmine.api import Layer, language_data, word_list
from textmine.toolkit.people import name_parts
from textmine.toolkit.rules import one_of

from .light import Light, Mention
from .serbian_scripts import in_latin, in_script_of

_BARE = str.maketrans({"č": "c", "ć": "c", "š": "s", "ž": "z", "đ": "dj"})
# The dictionary's lemma gives way to one that is commoner by this many powers of ten.
_TRUST = 0.5


@dataclass(frozen=True)
class Serbian(Light):
    code: str = "sr"

    def split(self, run: str) -> list[str]:
        """An ordinal number keeps its dot."""
        if ordinal := re.match(r"(\d\d?|[12]\d{3})\.(?![\d.])", run):
            return [ordinal[0], *Light.split(self, run[ordinal.end() :])]
        return Light.split(self, run)

    def abbreviations(self) -> frozenset[str]:
        return frozenset(_data()["abbreviations"].split())

    def lemma(self, form: str) -> str:
        return in_script_of(_lemma(in_latin(form)), form)

    def part(self, lemma: str) -> str:
        latin = in_latin(lemma)
        return "PROPN" if latin[0].isupper() else "VERB" if latin.endswith(("ti", "ći")) else "X"

    def mentions(self, tokens: Layer, opening: set[int]) -> Iterator[Mention]:
        forms, stop = tokens["form"], 0
        words = [in_latin(form) for form in forms]
        for first, word in enumerate(words):
            if first < stop or not _is_capital(word):
                continue
            stop = first + 1
            while stop < len(words) and stop not in opening and _is_capital(words[stop]):
                stop += 1
            if first in opening and _lemma(word).islower() and not _is_adjective(words[first:stop]):
                first += 1
            if stop - first > 2 and _rules("PLACE").fullmatch(_name(words[first])):
                stop = first + 1  # predsednik Srbije Boris Tadić
            before = words[first - 1].lower() if first not in opening else ""
            if stop - first == 1 and stop < len(words) and _rules("ORG").fullmatch(words[stop]):
                stop += bool(_rules("adjective").fullmatch(words[first]))
            if 0 < stop - first < 5 and (kind := _kind(words[first:stop], before)):
                normal = _nominative(words[first:stop], kind)
                text = " ".join(map(in_script_of, normal, forms[first:stop]))
                yield first, stop, kind, text, name_parts(text) if kind == "PERSON" else None, None


def guesses(word: str) -> Iterator[str]:
    """What a query may stand for: it may be in Cyrillic, inflected, or typed without diacritics."""
    latin = in_latin(word).lower()
    if not latin.strip():
        return
    yield latin
    yield " ".join(_lemma(part).lower() for part in latin.split())
    yield " ".join(_nominative(latin.title().split(), "PLACE")).lower()
    if latin.isascii() and (marked := _with_diacritics().get(latin)):
        yield from (marked, _lemma(marked))


def _data() -> dict[str, Any]:
    return language_data(Path(__file__).with_suffix(".toml"))


@cache
def _rules(name: str) -> re.Pattern[str]:
    return one_of(_data()["words"][name])


@cache
def _dictionary() -> Mapping[str, str]:
    from simplemma.strategies.dictionaries import DefaultDictionaryFactory

    return DefaultDictionaryFactory().get_dictionary("hbs")


@cache
def _frequencies() -> dict[str, float]:
    from wordfreq import get_frequency_dict

    return get_frequency_dict("sh")


@cache
def _with_diacritics() -> dict[str, str]:
    return {w.translate(_BARE): w for w in reversed(_frequencies()) if not w.isascii()}


def _fame(word: str) -> float:
    return math.log10(_frequencies().get(word.lower(), 1e-7))


@cache
def _endings(table: str) -> list[tuple[str, str]]:
    return [(old, new) for old, new in (rule.split(">") for rule in _data()[table].split())]


def _stripped(word: str, table: str) -> list[str]:
    return [
        word.removesuffix(old) + new
        for old, new in _endings(table)
        if word.endswith(old) and len(word) > len(old) + 1
    ]


@lru_cache(400_000)
def _lemma(form: str) -> str:
    word, known = form.lower(), _dictionary()
    if word in _data()["lemmas"] or word in word_list(
        Path(__file__).with_name("stop_words.sr.txt")
    ):
        return _data()["lemmas"].get(word, word)
    listed = known.get(word)
    if listed is None and form != word:
        return form if form.isupper() and len(form) < 6 else _name(form.title())
    if verbal := re.fullmatch(r"(\w{2,}[ae]nj)(e|a|u|em|ima)", word):
        return listed if listed and not listed.endswith("ti") else verbal[1] + "e"
    if listed is None:
        found = _stripped(word, "endings")
        headword = next((other for other in found if known.get(other) == other), None)
        sure = next(iter(_stripped(word, "sure_endings")), None)
        return headword or sure or max([word, *found], key=_support)
    rivals = [other for other in _stripped(word, "rivals") if known.get(other) == other]
    return max([listed, *rivals], key=lambda other: _support(other) + _TRUST * (other == listed))


def _support(lemma: str) -> float:
    """How well the frequent words bear a lemma out: the mean fame of the forms it would have."""
    ending, others = next((e, o) for e, o in _data()["paradigms"].items() if lemma.endswith(e))
    forms = [lemma, *(lemma.removesuffix(ending) + other for other in others.split())]
    return sum(map(_fame, forms)) / len(forms)


def _name(word: str) -> str:
    """Of the forms that a name may be a case of, the one that is written most often."""
    if listed := _dictionary().get(word):
        return listed
    if sure := _stripped(word, "name_endings"):
        return sure[0]
    found = [other for other in _stripped(word, "cases") if _fame(other) > -7]
    return max(
        [word, *found], key=lambda w: _fame(w) + 0.6 * (w[-1] not in "eiu") - (w[-2:] == "om")
    )


def _is_capital(word: str) -> bool:
    return len(word) > 1 and word[0].isupper() and (len(word) < 6 or not word.isupper())


def _is_adjective(words: Sequence[str]) -> bool:
    return len(words) == 2 and bool(_rules("adjective").fullmatch(words[0]))


def _kind(words: Sequence[str], before: str) -> str | None:
    if any(_rules("ORG").fullmatch(word.lower()) for word in words):
        return "ORG"
    if words[0].isupper():
        return "ORG" if len(words) == 1 and not _lemma(words[0]).islower() else None
    if _rules("surname").fullmatch(words[-1]) or _rules("before_person").fullmatch(before):
        return "PERSON"
    if _is_adjective(words) or _rules("before_place").fullmatch(before):
        return "PLACE"
    if len(words) > 1:
        return "PERSON"
    return "PLACE" if _rules("PLACE").fullmatch(_name(words[0])) else None


def _nominative(words: Sequence[str], kind: str) -> list[str]:
    if kind == "PERSON":
        # Nobody's first name declines without the surname's, unless she is a woman.
        plain = len(words) > 1 and words[0][-1] not in "eumi" and _name(words[-1]) == words[-1]
        return list(words) if plain else [_name(word) for word in words]
    if not _is_adjective(words):
        return [_name(words[0]), *words[1:]] if words and not words[0].isupper() else list(words)
    head = _lemma(words[1].lower())
    head = head.capitalize() if words[1][0].isupper() else head
    stem = re.sub("(oga?|ome?|oj|im|ih|[aeiou])$", "", words[0])
    if words[0].endswith(("ih", "im", "e")) and head[-1] == "a" and not words[1].endswith("e"):
        return [stem + "e", head[:-1] + "e"]
    return [stem + {"a": "a", "o": "o", "e": "o"}.get(head[-1], "i"), head]
