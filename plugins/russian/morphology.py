"""Russian lemmas: of the dictionary's readings of a word, the one that fits its tag."""

import math
import re
from functools import cache, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from textmine.api import language_data

_RUSSIAN = re.compile(r"(?:[a-z\d]+-)?[а-яё]+(?:-[а-яё]+)*")
_LONGEST_WORD = 50


class Word(NamedTuple):
    lemma: str
    pos: str
    # pymorphy3's reading, for a word that has one.
    parse: Any = None


@cache
def analyzer() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


@cache
def _data() -> dict[str, Any]:
    return language_data(Path(__file__).with_suffix(".toml"))


@lru_cache(100_000)
def parses(word: str) -> tuple[Any, ...]:
    """The readings of a lower-case Russian word. Anything else has none."""
    if len(word) > _LONGEST_WORD or not _RUSSIAN.fullmatch(word):
        return ()
    return tuple(parse for parse in analyzer().parse(word) if parse.tag.POS)


def guesses(word: str) -> list[str]:
    """The word's possible lemmas, the likeliest first."""
    return list(dict.fromkeys(map(lemma_of, parses(word))))


def lemma_of(parse: Any) -> str:
    """The dictionary form as people write it."""
    lemma = parse.normal_form
    if lemma.endswith("ие") and parse.word[len(lemma) - 2 : len(lemma) - 1] == "ь":
        return lemma[:-2] + "ье"  # The dictionary files "счастья" under "счастие".
    return _data()["lemmas"].get(lemma, lemma)


@cache
def grammemes(tag: str) -> frozenset[str]:
    """The features of one of natasha's tags, in pymorphy3's names."""
    names = _data()["features"]
    return frozenset(names[feature] for feature in tag.split("|") if feature in names)


@cache
def agreement(dictionary_tag: Any, tag: str) -> float:
    """How well a dictionary reading fits the tagger's opinion."""
    data, wanted = _data(), grammemes(tag)
    has = {data["same"].get(grammeme, grammeme) for grammeme in dictionary_tag.grammemes}
    fit = 3.0 * (dictionary_tag.POS in data["parts"].get(tag.partition("|")[0], ""))
    proper = bool(has & {"Name", "Surn", "Patr", "Geox", "Orgn", "Trad"})
    fit += 1.5 * proper if tag.startswith("PROPN") else -2.0 * proper
    return fit + len(wanted & has) - 2.0 * bool(has & {"Abbr", "Arch", "Erro", "Dist", "Init"})


@lru_cache(300_000)
def analyse(form: str, tag: str) -> Word:
    word, pos = form.lower(), tag.partition("|")[0]
    if not any(map(str.isalpha, word)):
        return Word(
            word, "NUM" if any(map(str.isdigit, word)) else "SYM" if pos == "SYM" else "PUNCT"
        )
    readings = parses(word)
    if not readings:
        return Word(
            form if form[0].isupper() else word, pos if pos in ("NOUN", "PROPN", "ADJ") else "X"
        )
    parse = max(readings, key=lambda p: agreement(p.tag, tag) + 0.5 * math.log(p.score + 1e-4))
    if parse.tag.POS not in _data()["parts"].get(pos, "") and (parse.is_known or pos == "PUNCT"):
        pos = _data()["universal"][str(parse.tag.POS)]
    lemma = lemma_of(parse)
    if form.isupper() and len(form) < 6 and not (parse.is_known and "Abbr" not in parse.tag):
        return Word(form, pos)
    return Word(recased(lemma, form) if pos == "PROPN" else lemma, pos, parse)


def recased(word: str, like: str) -> str:
    """A lower-case word with the capitals of another form of it."""
    if like.isupper() and len(like) > 1:
        return word.upper()
    if "-" in word and word.count("-") == like.count("-"):
        return "-".join(map(recased, word.split("-"), like.split("-")))
    return "".join(
        new.upper() if old.isupper() else new for new, old in zip(word, like.ljust(len(word)))
    )
