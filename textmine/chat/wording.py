"""The bot's own words: those that it passes over in a question, and those that it says."""

import re
from collections.abc import Sequence
from functools import cache
from pathlib import Path
from typing import Any

from textmine.api import language_data
from textmine.toolkit.spelling import fold

_FOLDER = Path(__file__).parent
# The most words that a pattern inside a line takes.
_LONGEST = 7


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return {
        path.suffixes[0][1:]: language_data(path) for path in sorted(_FOLDER.glob("words.*.toml"))
    }


@cache
def words(kind: str, folded: bool = True) -> frozenset[str]:
    """The words of one kind, in all languages."""
    text = " ".join(each.get(kind, "") for each in _tables().values())
    return frozenset((fold(text) if folded else text).split())


def listed(kind: str) -> list[str]:
    """Words of one kind whose order and spelling matter."""
    return [word for each in _tables().values() for word in each.get(kind, "").split()]


@cache
def table(name: str) -> dict[str, Any]:
    """The tables of one name, of all languages together."""
    return {key: value for each in _tables().values() for key, value in each.get(name, {}).items()}


@cache
def pattern(kind: str) -> str:
    """A regular expression for words of one kind, in any language."""
    found = (each["patterns"].get(kind) for each in _tables().values())
    return "|".join(filter(None, found)) or "(?!)"


@cache
def _compiled(kind: str, frame: str) -> re.Pattern[str]:
    return re.compile(frame.format(pattern(kind)))


@cache
def vocabulary() -> tuple[str, ...]:
    """The words of asking that are spelt out, in a fixed order."""
    listed = (
        word
        for kind in ("documents", "document", "asking", "filler")
        for word in sorted(words(kind))
    )
    cues = (text for kind, text in _patterns() if kind.startswith("cue_") or kind in table("tones"))
    spelt = (
        word for text in cues for word in re.findall(r"(?<![\w\\])[^\W\d]{4,}(?![\w\\[])", text)
    )
    return tuple(dict.fromkeys([*listed, *spelt, *sorted(words("often_mistyped"))]))


def _patterns() -> list[tuple[str, str]]:
    return [item for each in _tables().values() for item in each["patterns"].items()]


def ahead(kind: str, keys: Sequence[str], place: int) -> int:
    """How many of the keys from this place on fit a pattern."""
    match = _compiled(kind, "(?:{}) ").match(" ".join(keys[place : place + _LONGEST]) + " ")
    return match[0].count(" ") if match else 0


def behind(kind: str, keys: Sequence[str], place: int) -> int:
    """How many of the keys before this place fit a pattern."""
    before = " ".join(keys[max(place - _LONGEST, 0) : place])
    match = _compiled(kind, " (?:{})$").search(f" {before}")
    return match[0].count(" ") if match else 0


@cache
def field_synonyms() -> list[tuple[list[str], list[str]]]:
    """Each set of names for one field, with the names of those that will do in its place."""
    names: dict[str, list[str]] = {}
    for each in _tables().values():
        for name, others in each["fields"].items():
            names.setdefault(name, [name]).extend(others.split())
    wider = table("wider_fields")
    return [
        (own, [word for other in wider.get(name, "").split() for word in names.get(other, [other])])
        for name, own in names.items()
    ]


@cache
def value_synonyms() -> list[list[str]]:
    """Each set of names for one value, such as a country."""
    names: dict[str, list[str]] = {}
    for each in _tables().values():
        for name, others in each["values"].items():
            names.setdefault(name, [name]).extend(others.split(", "))
    return [*names.values()]


def sound(word: str) -> str:
    """A rough spelling that a name keeps in either alphabet."""
    for letters, spelt in table("sounds").items():
        word = word.replace(letters, spelt)
    return re.sub(r"(.)\1", r"\1", word)


def languages() -> list[str]:
    """The languages that the bot speaks."""
    return list(_tables())


def numbers() -> dict[str, int]:
    return table("numbers")


def number(key: str) -> int | float | None:
    """What a number in digits or in a word is."""
    if re.fullmatch(r"-?\d{1,12}(\.\d+)?", key):
        return float(key) if "." in key else int(key)
    return numbers().get(key) or table("small_numbers").get(key)


def ordinal(key: str) -> int | None:
    """The place that "second", "2nd" or "2" is. The last is -1."""
    if digits := re.match(r"[1-9]\d{0,3}(?!\d)", key):
        return int(digits[0])
    return next((place for stem, place in table("ordinals").items() if key.startswith(stem)), None)


def stand_ins(lang: str) -> list[str]:
    """Ordinary nouns, to take the place of arguments in made-up questions."""
    return _tables()[lang]["stand_ins"].split()


def conjunction(lang: str) -> str:
    return _tables()[lang]["conjunctions"].split()[0]


def opening(lang: str, number: int) -> str:
    """One of the ways in which a request starts."""
    openings = _tables()[lang]["openings"]
    return openings[number % len(openings)]


def message(lang: str, name: str, **values: object) -> str:
    return _tables().get(lang, _tables()["en"])["messages"][name].format(**values)
