"""A person's name as its parts, and which names can be one person's."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache, lru_cache
from typing import NamedTuple

from textmine.toolkit.aliases import PARTICLES, SUFFIXES
from textmine.toolkit.memo import memoize
from textmine.toolkit.people import given_name
from textmine.toolkit.spelling import fold

from .grammar import tables

_WORD = re.compile(r"[\w'-]+")
_SAINT = re.compile(r"\bSt\.? (?=\w)")
_PATRONYMIC = re.compile(r"(\w{2,}?)ь?(?:(?:[ое]в)?ич|ыч|[ое]вна|(?:ин)?и[чш]на)")
# A name is compared with no more than this many people who share a word of it.
_NAMESAKES = 100


class Title(NamedTuple):
    """The fields are explained in en.toml. Any other title is an office, such as "President"."""

    gender: str | None = None
    rank: str | None = None
    calling: str | None = None
    given: bool = False
    kept: bool = False
    kin: bool = False


@cache
def titles(lang: str) -> dict[str, Title]:
    return {word: Title(**facts) for word, facts in tables(lang).get("titles", {}).items()}


def title_of(lang: str, word: str | None) -> Title | None:
    return titles(lang).get(word.lower().rstrip(".")) if word else None


class Person(NamedTuple):
    """Folded words. One word by itself is `last`, unless it is known to be a given name."""

    first: str = ""
    middle: tuple[str, ...] = ()
    last: str = ""
    suffix: str = ""
    gender: str | None = None
    rank: str | None = None

    @property
    def is_full(self) -> bool:
        return bool(self.first and (self.last or self.middle))

    @property
    def word(self) -> str:
        """The one that it is likeliest to be shortened to."""
        return self.last or (self.middle or (self.first,))[-1]


@lru_cache(100_000)
def parsed(lang: str, name: str, title: str | None = None, gender: str | None = None) -> Person:
    """A name with the surname last, and perhaps with its title before it."""
    name = _SAINT.sub("St-", name) if "St" in name else name
    words = ((" " in name or "." in name) and _WORD.findall(fold(name))) or [fold(name)]
    if len(words) > 1 and title_of(lang, words[0]):
        title = words.pop(0)
    known = title_of(lang, title)
    suffix = words.pop() if len(words) > 1 and words[-1] in SUFFIXES else ""
    *given, last = words
    given = [word for at, word in enumerate(given) if word not in PARTICLES or _is_given(given, at)]
    if len(words) == 1 and _may_be_given(last, title, known):
        given, last = [last], ""
    elif len(given) == 1 and len(given[0]) > 1 and _PATRONYMIC.fullmatch(last):
        given, last = [*given, last], ""
    listed = given_name(given[0]) if given else None
    gender = (known.gender if known else None) or (listed.gender if listed else gender)
    first, *middle = given or [""]
    return Person(first, tuple(middle), last, suffix, gender, known.rank if known else None)


def _may_be_given(word: str, title: str | None, known: Title | None) -> bool:
    """Unlike "Lady Jane", "Lady Russell" and "Mr Howard" have surnames."""
    listed = given_name(word)
    if not (listed and title):
        return bool(listed)
    return bool(known and known.given and listed.gender in (None, known.gender))


def _is_given(given: list[str], at: int) -> bool:
    """Бен Аффлек and Al Gore are not "bin Laden"."""
    return not at and given[0] in ("бен", "al", "ван")


def has_father(person: Person) -> bool:
    """Whether what follows the given name is a patronymic, and no surname such as Джокович."""
    stem = _father(person.word)
    return stem != person.word and any(given_name(stem + end) for end in ("", "й", "ий", "а", "я"))


def _father(word: str) -> str:
    """Романович and Романыч are alike."""
    found = not word.isascii() and _PATRONYMIC.fullmatch(word)
    return found[1] if found else word


@memoize
def formal_names(first: str) -> frozenset[str]:
    """What a given name is, or is short for."""
    known = given_name(first)
    return known.formal if known else frozenset([first])


def _alike(a: str, b: str) -> bool:
    """Whether two given names or patronymics can be one, as an initial or a short form is."""
    if len(a) == 1 or len(b) == 1:
        return a[0] == b[0]
    return a == b or _father(a) == _father(b) or not formal_names(a).isdisjoint(formal_names(b))


@dataclass(eq=False, slots=True)
class Bearer:
    """Somebody, with all that their `names` say of them in `person`."""

    person: Person
    names: list[Person] = field(default_factory=list)

    def fits(self, name: Person) -> bool:
        own = self.person
        if own.gender and name.gender and own.gender != name.gender:
            return False
        if own.rank and name.rank and own.rank != name.rank:
            return False
        other = own.last and name.last and own.last != name.last
        if other and (name.first or _father(name.last) not in map(_father, own.middle)):
            return False
        if own.suffix != name.suffix and (name.suffix or (name.is_full and own.is_full)):
            return False
        if not name.first:
            return True
        given = zip((own.first, *own.middle), (name.first, *name.middle))
        return all(_alike(a, b) for a, b in given if a and b)


class Register:
    """People by the words of their names."""

    def __init__(self) -> None:
        self.bearers: list[Bearer] = []
        self._by_word: dict[tuple[str, str], list[Bearer]] = defaultdict(list)

    def add(self, name: Person, bearer: Bearer | None = None) -> Bearer:
        """Give somebody one more name, or make a new person of it."""
        if bearer is None:
            self.bearers.append(bearer := Bearer(name))
        else:
            own = bearer.person
            first = own.first if len(own.first) > 1 else name.first or own.first
            last = own.last or name.last * (name.is_full or not own.middle)
            bearer.person = Person(
                first,
                own.middle or name.middle,
                last,
                own.suffix,
                own.gender or name.gender,
                own.rank or name.rank,
            )
        bearer.names.append(name)
        for key in _keys(name):
            if len(namesakes := self._by_word[key]) < _NAMESAKES and bearer not in namesakes:
                namesakes.append(bearer)
        return bearer

    def fitting(self, name: Person) -> list[Bearer]:
        """Those who may go by a name."""
        if name.first and name.last:
            keys = [(name.last, initial) for initial in _initials(name.first)]
        elif name.first:
            return [bearer for bearer in self.sharing_given_name(name) if bearer.fits(name)]
        else:
            keys = [(name.last, ""), (_father(name.last), name.last[-1])]
        return [bearer for bearer in self._under(keys) if bearer.fits(name)]

    def sharing_given_name(self, name: Person) -> Iterable[Bearer]:
        return self._under([("", formal) for formal in sorted(formal_names(name.first))])

    def _under(self, keys: Sequence[tuple[str, str]]) -> Iterable[Bearer]:
        if len(keys) == 1:
            return self._by_word.get(keys[0], ())
        return {bearer: None for key in keys for bearer in self._by_word.get(key, ())}


@memoize
def _initials(first: str) -> list[str]:
    return sorted({word[0] for word in (first, *formal_names(first))})


def _keys(name: Person) -> Iterator[tuple[str, str]]:
    if name.last:
        yield name.last, ""
        yield from (
            (name.last, initial) for initial in (_initials(name.first) if name.first else ())
        )
    elif name.middle:
        yield _father(name.word), name.word[-1]
    if len(name.first) > 1:
        yield from (("", formal) for formal in formal_names(name.first))
