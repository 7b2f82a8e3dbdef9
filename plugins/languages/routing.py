"""Routing each document to its language, by its alphabet and by the words that it uses."""

import re
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache

from textmine.api import Language, router
from textmine.toolkit.spelling import fold

Script = Callable[[str], str]
_SAMPLE = 600
_ADDRESS = re.compile(r"(https?://|www\.)\S+|(?<!\S)\S+@\S+|<[^<>]*>")
_WORD = re.compile(r"[^\W\d_]+")
# Russian text often has Latin names in it, while English text seldom has Cyrillic ones.
_NON_LATIN_WEIGHT = 3
# With this share of its words among a language's common ones, a text needs no second opinion.
_FAMILIAR = 0.75
# The languages that a text of each alphabet is told apart from.
_LATIN = "ca cs da de en es fi fr hu id it lt nb nl pl pt ro sh sl sv tr vi"
_CYRILLIC = "bg mk ru uk"
_SERBIAN = re.compile("[ђјљњћџđ]")
# A text of a few words is taken for one of these.
_USUAL = ("en", "ru")
_OTHER_CYRILLIC = re.compile("[ђ-џҐ-ӿ]")


@router(provides="lang")
def routing(text: str, languages: Sequence[Language]) -> str | None:
    """Route a text by its alphabet, unless its words are those of another language."""
    words = _sample(text)
    if not words:
        return None
    latin = [word for word in words if word[0] < "\u0370"]
    others = [word for word in words if word[0] >= "\u0370"]
    script = others if _NON_LATIN_WEIGHT * len(others) >= len(latin) else latin
    written = {
        language.code: sum(map(bool, map(re.compile(f"[{language.letters}]").search, script)))
        for language in languages
    }
    codes = [code for code, count in written.items() if 2 * count > len(script)]
    if not codes and script is others and len(latin) >= len(words) / 3:
        script, codes = latin, [language.code for language in languages if language.writes("a")]
    if not codes:
        return None
    codes.sort(key=lambda code: code not in _USUAL)
    scripts = {language.code: language.script for language in languages}
    code = _likeliest(script, {code: scripts[code] for code in codes})
    return None if _is_foreign(script, code, scripts[code]) else code


def _likeliest(words: Sequence[str], codes: Mapping[str, Script]) -> str:
    """The first language, unless another fits clearly better."""
    distinct, first = set(words), next(iter(codes))
    if "sr" in codes and len(distinct) < 25 * sum(map(bool, map(_SERBIAN.search, distinct))):
        first = "sr"
    common = _common(first)
    if len(codes) == 1 or sum(word in common for word in distinct) >= 0.9 * len(distinct):
        return first
    lead = 0.3 + 3 / len(distinct) if first in (*_USUAL, "sr") else 0
    return max(codes, key=lambda c: _familiarity(distinct, c, codes[c]) + lead * (c == first))


def _sample(text: str) -> list[str]:
    """Words from the start, the middle and the end."""
    if len(text) > 3 * _SAMPLE:
        middle = len(text) // 2
        pieces = text[:_SAMPLE], text[middle : middle + _SAMPLE], text[-_SAMPLE:]
        if words := _sample(" ".join(piece[1:] for piece in pieces)):
            return words
        first = _WORD.search(text)
        text = text[first.start() : first.start() + _SAMPLE] if first else ""
    return _WORD.findall(fold(_ADDRESS.sub(" ", text))) or _WORD.findall(fold(text))


@cache
def _common(code: str) -> dict[str, int]:
    """A language's words down to one in a million, each with minus 100 log10 of its frequency."""
    from wordfreq import available_languages, read_cBpack

    path = available_languages("small").get("sh" if code in ("bs", "hr", "sr") else code)
    bands = read_cBpack(path) if path else []
    return {
        word.replace("ё", "е"): rarity
        for rarity in range(len(bands) - 1, -1, -1)
        for word in bands[rarity]
    }


def _familiarity(words: Collection[str], code: str, script: Script = str) -> float:
    """The mean of how far above one in ten million each word's frequency is, in powers of ten."""
    common = _common(code)
    return sum(7 - common.get(script(word), 700) / 100 for word in words) / len(words)


def _is_foreign(words: Sequence[str], code: str, script: Script) -> bool:
    """Slang and names are unfamiliar too, so another language has to fit clearly better."""
    common, distinct = _common(code), [word for word in set(words) if len(word) > 1]
    familiar = sum(script(word) in common for word in distinct)
    if len(distinct) < 4 or not common or familiar >= _FAMILIAR * len(distinct):
        return False
    cyrillic = re.search("[а-я]", "".join(distinct))
    if (
        code == "ru"
        and sum(map(bool, map(_OTHER_CYRILLIC.search, distinct))) > 1 + len(distinct) / 25
    ):
        return True
    needed = _familiarity(distinct, code, script) + 0.5 + 4 / len(distinct)
    others = _CYRILLIC if cyrillic else _LATIN
    return any(_familiarity(distinct, other) > needed for other in others.split() if other != code)
