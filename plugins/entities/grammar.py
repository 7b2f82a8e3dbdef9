"""A language's tables of positions and links, and its patterns over a sentence's symbols."""

import re
from collections.abc import Callable, Iterator
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from textmine.api import language_data
from textmine.toolkit.joined import Layers
from textmine.toolkit.memo import memoize
from textmine.toolkit.models import cached_pattern
from textmine.toolkit.rules import expand, one_of
from textmine.toolkit.spelling import fold, folded

# What stands for an entity, or for a word that no class lists, in a sentence's string of symbols.
SYMBOLS = {"PERSON": "P", "ORG": "O", "PLACE": "L", "POSITION": "J", "DATE": "D"}
_PARTS = {"ADJ": "a", "ADV": "r", "DET": "a", "NOUN": "n", "NUM": "a", "PROPN": "n", "VERB": "v"}
_MARKS = {",": ",", "(": "<", ")": ">", ":": ":", "-": "-", "–": "-", "—": "-", "--": "-"}
_QUOTES = "\"'«»„“”"


@cache
def tables(lang: str) -> dict[str, Any]:
    """Empty for a language that has none."""
    path = Path(__file__).with_name(f"{lang}.toml")
    return language_data(path) if path.is_file() else {}


class Grammar:
    """Each class of words under `[words]` is one symbol, which patterns call `{name}`."""

    def __init__(self, lang: str, script: Callable[[str], str]) -> None:
        self._script, data = script, tables(lang)
        codes = {name: chr(0xE000 + at) for at, name in enumerate(data.get("words", {}))}
        self._classes = {
            word: codes[name] for name in codes for word in fold(data["words"][name]).split()
        }
        self._codes = codes
        parts = codes | data.get("parts", {})
        self._patterns = [
            (kind, cached_pattern(expand(pattern, parts).replace("[^", "[^\n"), re.VERBOSE))
            for kind, patterns in data.get("links", {}).items()
            for pattern in patterns
        ]
        self._lists = {name: one_of(words) for name, words in data.get("lists", {}).items()}
        self.symbol = memoize(self._symbol)
        prefixes, positions = (self._lists.get(n, one_of("")) for n in ("prefixes", "positions"))
        self._lists["positions"] = re.compile(f"(?:{prefixes.pattern})*(?:{positions.pattern})")
        self.has = lru_cache(200_000)(self._has)
        self.is_position = memoize(self._is_position)

    def _has(self, name: str, word: str) -> bool:
        """Whether a list under `[lists]` has the word."""
        listed = self._lists.get(name)
        return bool(listed and listed.fullmatch(folded(self._script(word))))

    def _is_position(self, lemma: str) -> bool:
        return self._has("positions", lemma)

    def positions(self, morphology: Layers) -> NDArray[np.bool_]:
        """Which tokens name a position."""
        return morphology.recalled("lemma", self._is_position, bool)

    def is_in(self, name: str, lemma: str) -> bool:
        """Whether a lemma is of a class under `[words]`."""
        return self.symbol(lemma) == self._codes.get(name)

    def matches(self, symbols: str) -> Iterator[tuple[str, re.Match[str]]]:
        """Each kind of link with the matches of its patterns, which may overlap, within lines."""
        for kind, pattern in self._patterns:
            at = 0
            while match := pattern.search(symbols, at):
                yield kind, match
                at = match.start() + 1

    def symbols(self, morphology: Layers) -> NDArray[np.str_]:
        """Each token's symbol: that of its word, or else of its part of speech."""
        own = morphology.recalled("lemma", self._symbol, "U1")
        return np.where(
            own == "", morphology.mapped("pos", lambda p: _PARTS.get(p, "x"), "U1"), own
        )

    def _symbol(self, lemma: str) -> str:
        if lemma in _QUOTES:
            return "q"
        word = folded(self._script(lemma))
        return self._classes.get(word) or _MARKS.get(word, "")


grammar = cache(Grammar)
