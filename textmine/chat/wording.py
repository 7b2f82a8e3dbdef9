"""The bot's own words: those that it passes over in a question, and those that it says."""

from functools import cache
from pathlib import Path
from typing import Any

from textmine.api import language_data
from textmine.spelling import fold

_FOLDER = Path(__file__).parent


@cache
def _tables() -> dict[str, dict[str, Any]]:
    return {
        path.suffixes[0][1:]: language_data(path) for path in sorted(_FOLDER.glob("words.*.toml"))
    }


@cache
def words(kind: str) -> frozenset[str]:
    """The words of one kind, in all languages."""
    return frozenset(word for table in _tables().values() for word in fold(table[kind]).split())


@cache
def numbers() -> dict[str, int]:
    return {word: value for table in _tables().values() for word, value in table["numbers"].items()}


def message(lang: str, name: str, **values: object) -> str:
    return _tables().get(lang, _tables()["en"])["messages"][name].format(**values)
