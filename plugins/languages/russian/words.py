"""What is known of a Russian word's capital: whether it is a common word, or a name and whose."""

import re
from functools import cache, lru_cache
from pathlib import Path

from textmine.api import language_data
from textmine.toolkit.memo import memoize
from textmine.toolkit.rules import one_of

from .morphology import choices, parses, unambiguous

_ENDING = re.compile("(?<=...)(?:[иыо]й|ого|ому|[ая]ми?|[оеиы][мй]|[ая]х|ая|ую|[аеиуыьюя])$")
_PARTICLE = re.compile("(?<=[а-яё])(?:-(?:то|с|ка|тка|таки|де))+$")


@cache
def listed(name: str) -> re.Pattern[str]:
    """A list of `names.toml`, whose patterns match whole lower-case words."""
    return one_of(language_data(Path(__file__).with_name("names.toml"))[name])


@lru_cache(200_000)
def share(form: str, mark: str = "") -> float:
    """How much of the dictionary's belief in the word goes to names, or to one kind of them."""
    if unambiguous(word := form.lower()):
        return 0.0
    total = named = 0.0
    for parse in parses(word):
        if parse.is_known:
            total += parse.score
            named += parse.score * (mark in parse.tag if mark else parse.tag.is_proper)
    return named / (total or 1)


@memoize
def bare(form: str) -> str:
    """Without a particle: "Соня-то", "извините-с"."""
    return _PARTICLE.sub("", form)


@memoize
def is_common(form: str) -> bool:
    return any(parse.is_known for parse in choices(form.lower())) and share(form) < 0.3


@memoize
def is_distinct(form: str) -> bool:
    return len(form) > 2 and not form.islower() and form[0].isalpha() and not is_common(form)


@memoize
def stem(form: str) -> str:
    return form if form.isupper() else _ENDING.sub("", bare(form).lower().replace("ё", "е"))


def usual(form: str, previous: str) -> str:
    """How running text spells a word that is given in one case."""
    if previous.istitle() and _leads_to_surname(previous):
        return _spelt(form, after_name=True)
    return _usual(form)


@memoize
def _leads_to_surname(form: str) -> bool:
    return share(form, "Name") + share(form, "Patr") > 0.3


def _spelt(form: str, after_name: bool = False) -> str:
    word = form.lower()
    if listed("acronyms").fullmatch(word):
        return word.upper()
    if unambiguous(word):
        return word
    readings = choices(word)
    if len(word) < 3 or not readings:
        return form if len(word) > 1 and not readings else word
    surname = after_name and (
        share(word, "Surn") > 0 or (not is_common(word) and listed("surname").fullmatch(word))
    )
    tag = readings[0].tag
    usable = "Abbr" not in tag and ("plur" not in tag or "Geox" in tag)
    if (share(word) > 0.7 and usable) or surname:
        return word.title()
    if form.isupper() and not (readings[0].is_known and "Abbr" not in readings[0].tag):
        return form if len(word) < 6 else word.title()
    return word


_usual = memoize(_spelt)
