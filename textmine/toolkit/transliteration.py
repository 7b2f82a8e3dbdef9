"""Telling that spellings in two alphabets sound alike, as names and loanwords do."""

import re
import tomllib
import unicodedata
from collections.abc import Iterable, Sequence
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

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

    def __init__(self, words: Iterable[str]) -> None:
        listed = list(dict.fromkeys(words))
        self._words: dict[str, list[tuple[str, str]]] = {}
        spoken = sounds(listed)
        for word, heard, key in zip(listed, spoken, _consonants(spoken)):
            self._words.setdefault(key, []).append((word, heard))

    def like(self, word: str) -> dict[str, float]:
        """Each with its `likeness`."""
        heard = sound(word)
        found = self._words.get(_consonants([heard])[0], ()) if heard else ()
        return {other: likeness(heard, theirs) for other, theirs in found}


def _consonants(spoken: Sequence[str]) -> list[str]:
    text = "\n".join(spoken).translate(str.maketrans(*_tables()["alike"]))
    return re.sub("[aeiou]", "", re.sub(r"(?m)[aeiou]$", "-", text)).split("\n")
