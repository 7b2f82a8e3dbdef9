"""A Russian person's name in the nominative: the one case and gender that all its words share."""

import math
import re
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import product
from operator import add
from pathlib import Path
from typing import NamedTuple

from textmine.api import language_data
from textmine.toolkit.memo import memoize
from textmine.toolkit.people import given_name

from .dictionary import Tag
from .morphology import grammemes, parses, recased

_CASES = ("nomn", "gent", "datv", "accs", "ablt", "loct")
_GENDERS = ("masc", "femn")
_WAYS = tuple(product(_CASES, _GENDERS))
GENDERS = {"masc": "male", "femn": "female"}
_GENDERED = re.compile(r".{3,}(?:(?P<male>[оеё]в|[сц]кий)|(?P<female>[оеё]ва|[сц]кая))")
# In merit: what a listed given name gains, what makes a reading unlikely, and what parts two words.
_LISTED, _UNLIKELY, _DISCORD = 1.5, 5.0, 1.2
_ROLES = {"Name": "first", "Patr": "middle", "Surn": "last"}
# No rule looks at more of a word's last letters.
_TAIL = 4
_Ending = tuple[re.Pattern[str], str, Sequence[str], Sequence[str], float]


class Reading(NamedTuple):
    """One word of a name in one case and gender. `role` is "first", "middle" or "last"."""

    merit: float
    nominative: str
    role: str


class Person(NamedTuple):
    """A whole name in one gender, and in the case that suits it best."""

    merit: float
    words: tuple[Reading, ...]
    gender: str


def people(forms: Sequence[str], tags: Sequence[str]) -> list[Person]:
    """Who the words may name, the likeliest first."""
    words, each = zip(*[_by_way(form.lower()) for form in forms])
    own = map(sum, zip(*each))
    merits = [*map(add, own, _heard(tuple([t for f, t in zip(forms, tags) if len(f) > 2])))]
    found: dict[tuple[str, ...], Person] = {}
    least = max(merits) - _UNLIKELY
    for way in sorted(range(len(_WAYS)), key=merits.__getitem__, reverse=True):
        if merits[way] <= least:
            break
        gender, chosen = _WAYS[way][1], [word[way] for word in words]
        if (key := (gender, *[reading.nominative for reading in chosen])) not in found:
            spelt = [
                Reading(merit, recased(nominative, form), role)
                for (merit, nominative, role), form in zip(chosen, forms)
            ]
            found[key] = Person(merits[way], tuple(spelt), gender)
    return [*found.values()]


@lru_cache(50_000)
def _by_way(word: str) -> tuple[list[Reading], list[float]]:
    """The word's `readings` and their merits."""
    found = [*readings(word).values()]
    return found, [reading.merit for reading in found]


@memoize
def _heard(tags: tuple[str, ...]) -> list[float]:
    """How far the tagger speaks for each case and gender."""
    tagged, scale = [*map(grammemes, tags)], max(len(tags), 1) ** 0.5
    return [
        sum(1.5 * (case in tag) + 0.7 * (gender in tag) for tag in tagged) / scale
        for case, gender in _WAYS
    ]


def person(forms: Sequence[str], tags: Sequence[str]) -> tuple[Sequence[Reading], str]:
    """The best reading of each word, and the gender."""
    return people(forms, tags)[0][1:]


@lru_cache(50_000)
def disagree(a: str, b: str) -> bool:
    """Whether two words have no case and gender in common, as in "сказал Аркадию Базаров"."""
    (_, first), (_, second) = _by_way(a.lower()), _by_way(b.lower())
    return max(first) + max(second) - max(map(add, first, second)) > _DISCORD


@lru_cache(50_000)
def readings(word: str) -> dict[tuple[str, str], Reading]:
    """The word's best reading in each case and gender. At worst it does not decline."""
    if "-" in word.strip("-") and not any(parse.is_known for parse in parses(word)):
        parts = [readings(part) for part in word.split("-")]
        return {
            way: Reading(
                sum(part[way].merit for part in parts),
                "-".join(part[way].nominative for part in parts),
                last.role,
            )
            for way, last in parts[-1].items()
        }
    ways = parses(word) if len(word) > 2 else ()
    declines = bool(ways)
    found = dict.fromkeys(_WAYS, Reading(-6.0 * declines, word, "last"))

    def offer(cases: Sequence[str], genders: Sequence[str], reading: Reading) -> None:
        for way in product(cases, genders):
            if reading.merit > found.get(way, reading).merit:
                found[way] = reading

    for pattern, ending, cases, genders, merit in _endings_after(word[-_TAIL:]) if declines else ():
        if match := pattern.fullmatch(word):
            stem = word[: match.start(2)] if match.lastindex and match.re.groups > 1 else word
            if ending == "ый" and any(p.normal_form == stem + "ой" for p in parses(word)):
                ending = "ой"  # The stress is on the ending, as in the adjective "лесной".
            role = "middle" if (stem + ending).endswith(("вич", "вна", "ична")) else "last"
            given, shown = given_name(stem + ending), _GENDERED.fullmatch(stem + ending)
            sex = given.gender if given else shown and shown.lastgroup
            fitting = [gender for gender in genders if sex in (None, GENDERS[gender])]
            offer(
                cases,
                fitting,
                Reading(merit + _LISTED * bool(given), stem + ending, "first" if given else role),
            )
    for parse in ways:
        if parse.is_known and (role := _role(parse.tag)) and (form := parse.inflect({"nomn"})):
            genders = _GENDERS if {"ms-f", "Ms-f"} & parse.tag.grammemes else [parse.tag.gender]
            merit = 1.0 + 0.15 * math.log(parse.score + 1e-3) + 0.5 * (role == "first")
            merit -= 0.3 * ("Fixd" in parse.tag)  # "Анне" is of "Анна" before it is Anne.
            offer([parse.tag.case], genders, Reading(merit, _spelt_as(form.word, word), role))
    return found


@cache
def _role(tag: Tag) -> str:
    """The part of one person's name that a word with this tag is, if any."""
    return next((role for name, role in _ROLES.items() if name in tag and "plur" not in tag), "")


@cache
def _endings() -> list[_Ending]:
    rules = language_data(Path(__file__).with_suffix(".toml"))["endings"]
    return [
        (re.compile(f"(.+{pattern})"), ending, cases.split() or _CASES, genders.split(), merit)
        for pattern, ending, cases, genders, merit in rules
    ]


@memoize
def _endings_after(tail: str) -> list[_Ending]:
    return [ending for ending in _endings() if ending[0].fullmatch(f" {tail}")]


def nominatives(word: str) -> list[str]:
    """What a word would be in the nominative, were it a name that the dictionary lacks."""
    if any(parse.is_known for parse in parses(word)):
        return []
    likely = sorted((r for r in readings(word).values() if r.merit > 0), reverse=True)
    return [reading.nominative for reading in likely]


def _spelt_as(nominative: str, word: str) -> str:
    """The dictionary writes ё wherever it is spoken. A name keeps the text's spelling."""
    if "ё" in word or nominative.replace("ё", "е")[:3] != word[:3]:
        return nominative
    return nominative.replace("ё", "е")
