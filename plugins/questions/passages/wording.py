"""A language's words for summaries and quotations, from `wording.LANG.toml`."""

from functools import cache
from pathlib import Path

from textmine.api import language_data


@cache
def words_for(lang: str) -> dict[str, frozenset[str]]:
    """Each list by its name. A language with no file has none."""
    path = Path(__file__).with_name(f"wording.{lang}.toml")
    lists = language_data(path) if path.exists() else {}
    return {name: frozenset(words.split()) for name, words in lists.items()}
