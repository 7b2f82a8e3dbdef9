"""Routing each document to its language, by its alphabet and by the words that it uses."""

import gzip
import re
from bisect import bisect_left
from collections.abc import Callable, Collection, Mapping, Sequence
from functools import cache
from importlib.util import find_spec
from itertools import chain
from pathlib import Path

import numpy as np

from textmine.api import Language, router
from textmine.toolkit.memo import memoize
from textmine.toolkit.spelling import fold

Script = Callable[[str], str]
_SAMPLE = 600
_ADDRESS = re.compile(r"(https?://|www\.)\S+|(?<!\S)\S+@\S+|<[^<>]*>")
_IN_ADDRESS = re.compile(r"[@<]|://|www\.")
_WORD = re.compile(r"[^\W\d_]+")
_ASCII_LETTERS = re.sub(b"[^a-z]", b" ", bytes(range(256)).lower())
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
    if text.isascii():
        script, codes = words, _of_latin(languages)
    else:
        script, codes = _by_alphabet(words, languages)
    if not codes:
        return None
    codes.sort(key=lambda code: code not in _USUAL)
    scripts = {language.code: language.script for language in languages}
    code = _likeliest(script, {code: scripts[code] for code in codes})
    return None if _is_foreign(script, code, scripts[code]) else code


def _of_latin(languages: Sequence[Language]) -> list[str]:
    return [each.code for each in languages if _writes(each.letters)("a")]


def _by_alphabet(words: list[str], languages: Sequence[Language]) -> tuple[list[str], list[str]]:
    """The words of the text's main alphabet, and the languages that may write them."""
    latin = [word for word in words if word[0] < "\u0370"]
    others = [word for word in words if word[0] >= "\u0370"]
    script = others if _NON_LATIN_WEIGHT * len(others) >= len(latin) else latin
    codes = [
        each.code for each in languages if 2 * sum(map(_writes(each.letters), script)) > len(script)
    ]
    if not codes and script is others and len(latin) >= len(words) / 3:
        return latin, _of_latin(languages)
    return script, codes


def _likeliest(words: Sequence[str], codes: Mapping[str, Script]) -> str:
    """The first language, unless another fits clearly better."""
    distinct, first = set(words), next(iter(codes))
    serbian = "sr" in codes and _SERBIAN.search("".join(distinct))
    if serbian and len(distinct) < 25 * sum(map(bool, map(_SERBIAN.search, distinct))):
        first = "sr"
    if len(codes) == 1 or sum(map(bool, map(_zipf(first), distinct))) >= 0.9 * len(distinct):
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
    plain = _ADDRESS.sub(" ", text) if _IN_ADDRESS.search(text) else text
    return _words(plain) or _words(text)


def _words(text: str) -> list[str]:
    if text.isascii():
        return text.encode().translate(_ASCII_LETTERS).decode().split()
    return _WORD.findall(fold(text))


@cache
def _writes(letters: str) -> Callable[[str], bool]:
    search = re.compile(f"[{letters}]").search
    return memoize(lambda word: bool(search(word)))


@cache
def _word_list(code: str) -> Path | None:
    """wordfreq's words down to one in a million. Importing it would take longer than reading."""
    package = find_spec("wordfreq")
    name = f"data/small_{'sh' if code in ('bs', 'hr', 'sr') else code}.msgpack.gz"
    path = Path((package and package.origin) or "").parent / name
    return path if path.is_file() else None


@cache
def _zipf(code: str) -> Callable[[str], float]:
    """How far above one in ten million a word's frequency is, in powers of ten, or 0.

    Only the words' hashes are held, as the words of all the languages take 100 MB.
    """
    import msgpack

    path = _word_list(code)
    bands = msgpack.unpackb(gzip.decompress(path.read_bytes()))[1:] if path else []
    words = "\n".join(chain(*bands)).replace("ё", "е").split("\n") if bands else []
    keys, first = np.unique(np.fromiter(map(hash, words), np.int64), return_index=True)
    known = keys.data
    rarities = np.arange(len(bands), dtype=np.int16).repeat([*map(len, bands)])[first].data

    def zipf(word: str) -> float:
        at = bisect_left(known, hash(word))
        return 7 - rarities[at] / 100 if at < len(known) and known[at] == hash(word) else 0

    return memoize(zipf)


def _familiarity(words: Collection[str], code: str, script: Script = str) -> float:
    return sum(map(_zipf(code), map(script, words))) / len(words)


def _is_foreign(words: Sequence[str], code: str, script: Script) -> bool:
    """Slang and names are unfamiliar too, so another language has to fit clearly better."""
    distinct = [word for word in set(words) if len(word) > 1]
    if len(distinct) < 4 or not _word_list(code):
        return False
    if sum(map(bool, map(_zipf(code), map(script, distinct)))) >= _FAMILIAR * len(distinct):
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
