"""The bot's own words: those that it passes over in a question, and those that it says."""

from functools import cache
from pathlib import Path
from typing import Any

from textmine.api import language_data
from textmine.toolkit.spelling import fold

_FOLDER = Path(__file__).parent


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return {
        path.suffixes[0][1:]: language_data(path) for path in sorted(_FOLDER.glob("words.*.toml"))
    }


@cache
def words(kind: str, folded: bool = True) -> frozenset[str]:
    """The words of one kind, in all languages."""
    text = " ".join(table.get(kind, "") for table in _tables().values())
    return frozenset((fold(text) if folded else text).split())


def pattern(kind: str) -> str:
    """A regular expression for lines of one kind, in any language."""
    return "|".join(table["patterns"][kind] for table in _tables().values())


def languages() -> list[str]:
    """The languages that the bot speaks."""
    return list(_tables())


@cache
def numbers() -> dict[str, int]:
    return {word: value for table in _tables().values() for word, value in table["numbers"].items()}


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
