"""What is known of an English word's capital: whether it is a common word, or a name."""

from collections.abc import Mapping
from functools import cache, lru_cache
from pathlib import Path

from textmine.api import language_data
from textmine.toolkit.hash_table import HashTable

from .model import dictionary, tables


@cache
def listed(name: str) -> frozenset[str]:
    """A list of `names.toml`, in lower case. An underscore in it is a space."""
    words = language_data(Path(__file__).with_name("names.toml"))[name].lower().split()
    return frozenset(word.replace("_", " ") for word in words)


@cache
def _spellings() -> Mapping[str, int]:
    """Whether each form's lemma is in lower case. simplemma tells "Glasgow" from "glass"."""
    return HashTable(tables(), "lower_case")


@lru_cache(200_000)
def is_common(form: str) -> bool:
    word = form.lower()
    if form in ("US", "WHO"):
        return False
    named = word in listed("places") or (_is_first_name(word) and word not in listed("also_common"))
    return word in listed("chat") or not (is_only_a_name(word) or named)


def is_only_a_name(word: str) -> bool:
    """Unlike "china", "vietnam" can only be the country."""
    return not _spellings().get(word)


def _is_first_name(form: str) -> bool:
    """Whether it is one of the commonest, which have a capital even in careless text."""
    word = form.lower()
    return word in listed("male") or word in listed("female")


def is_distinct(form: str) -> bool:
    """Whether the word, so written, can stand for somebody by itself."""
    named = form.isupper() or form.lower() in listed("surnames") or not is_common(form)
    return len(form) > 2 and form[0].isupper() and named


@lru_cache(200_000)
def usual(form: str, previous: str) -> str:
    """How running text spells a word that is given in one case."""
    word = form.lower()
    if not word.isalpha() or len(word) < 2:
        return "I" if word == "i" else word
    if word in listed("acronyms"):
        return word.upper()
    after_name = previous.istitle() and _is_first_name(previous)
    if is_common(word):
        continues = previous.istitle() and word in listed("place_ends")
        paired = f"{previous.lower()} {word}" in listed("places")
        return (
            word.title()
            if continues or paired or (after_name and word in listed("surnames"))
            else word
        )
    if (
        after_name
        or _is_first_name(word)
        or word in listed("places")
        or word.title() in _spellings()
    ):
        return word.title()
    if form.isupper():
        return form if len(word) < 5 else word.title()
    return word.title() if len(word) > 4 and word in dictionary().words["noun"] else word
