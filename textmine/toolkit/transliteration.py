"""Telling that spellings in two alphabets sound alike, as names and loanwords do."""

import re
import tomllib
import unicodedata
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from textmine.toolkit.arrays import Artifact
from textmine.toolkit.strings import Strings

_ACCENT = re.compile("(?<![csz])[\u0300-\u036f]|[\u0300\u0302-\u030b\u030d-\u036f]")


@cache
def _tables() -> dict[str, Any]:
    return tomllib.loads(Path(__file__).with_suffix(".toml").read_text(encoding="utf-8"))


def sounds(words: Sequence[str]) -> list[str]:
    """Each word in one rough spelling of its sounds. Many at once are far quicker."""
    text = "\n".join(word.replace("\n", " ") for word in words).lower()
    text = unicodedata.normalize("NFC", _ACCENT.sub("", unicodedata.normalize("NFD", text)))
    for pattern, sound in _tables()["rules"]:
        text = re.sub(pattern, sound, text)
    text = text.translate(str.maketrans(*_tables()["letters"]))
    return re.sub(r"(.)\1+", r"\1", re.sub(r"[^\w\n]", "", text)).split("\n")[: len(words)]


@lru_cache(100_000)
def sound(word: str) -> str:
    return sounds([word])[0]


def likeness(a: str, b: str) -> float:
    """Of two `sounds`, from 0 to 1."""
    from rapidfuzz.distance import Indel

    return Indel.normalized_similarity(a, b)


class SoundIndex:
    """Finds the words that have another's consonants, and a final vowel only if that one has."""

    def __init__(self, artifact: Artifact) -> None:
        self._words, self._keys = Strings(artifact, "words"), Strings(artifact, "keys")
        self._sounds = Strings(artifact, "sounds")

    @staticmethod
    def pack(words: Iterable[str]) -> Artifact:
        """The words and their sounds, in the order of their consonants."""
        listed = list(dict.fromkeys(words))
        keys = _consonants(spoken := sounds(listed))
        order = sorted(range(len(listed)), key=keys.__getitem__)
        both = {"words": listed, "sounds": spoken, "keys": keys}.items()
        parts = (Strings.pack(name, map(texts.__getitem__, order)) for name, texts in both)
        return {name: array for part in parts for name, array in part.items()}

    def like(self, word: str) -> dict[str, float]:
        """Each with its `likeness`."""
        (key,) = _consonants([heard := sound(word)])
        rows = range(bisect_left(self._keys, key), bisect_right(self._keys, key)) if heard else ()
        return {self._words[row]: likeness(heard, self._sounds[row]) for row in rows}


def _consonants(spoken: Sequence[str]) -> list[str]:
    text = "\n".join(spoken).translate(str.maketrans(*_tables()["alike"]))
    return re.sub("[aeiou]", "", re.sub(r"(?m)[aeiou]$", "-", text)).split("\n")
