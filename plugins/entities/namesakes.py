"""Which people of different documents are one."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator, Sequence
from dataclasses import dataclass, field
from itertools import groupby, islice
from typing import NamedTuple

from textmine.toolkit.people import given_name

from .persons import Bearer, Person, Register, has_father, parsed, title_of
from .relatives import WOMEN
from .usage import BOOK

# With so many mentions in a document, a name with no surname, or any other, is somebody of its own.
_OWN_GIVEN, _OWN = 3, 15
# Beside a person with so many mentions, a common given name is no evidence of the same company.
_HERO = 50
# A document's company is its most mentioned people, and one in so many documents is well known.
_COMPANY, _KNOWN = 5, 3
_DOMINANT, _COMPARED = 4, 50


class Figure(NamedTuple):
    """A person in one document, with the `usual` form of their name there and their title."""

    document: int
    name: str
    usual: str
    title: str | None
    gender: str | None
    mentions: int


class Identity(NamedTuple):
    """`key` tells namesakes apart. One that is `local` belongs to its documents alone."""

    name: str
    key: Hashable
    local: bool


@dataclass(eq=False, slots=True)
class _Group:
    """Somebody who has a full name nowhere, as the first of their `documents` calls them."""

    person: Person
    local: bool
    documents: set[int] = field(default_factory=set)


def identities(figures: Sequence[Figure], lang: str) -> list[Identity]:
    """Who each figure is. They are in the order of their documents.

    Full names that fit are one person's. A shorter name joins one whose documents have the same
    company, and a surname also its only or usual bearer.
    """
    names = [parsed(lang, f.name, f.title, f.gender if " " in f.name else None) for f in figures]
    sizes: Counter[int] = Counter()
    for figure in figures:
        sizes[figure.document] += figure.mentions
    books = {document for document, size in sizes.items() if size >= BOOK}
    own = [_is_own(name, f, f.document in books) for name, f in zip(names, figures)]
    bearers = _Bearers(figures, names, own, books, lang)
    passing = Counter(name.word for name, is_own in zip(names, own) if not is_own)
    # A name that many documents have in passing, as they have Michelle, takes more to be one's own.
    own = [
        is_own
        and (passing[name.word] < _KNOWN or f.mentions >= _often(name)[1] or f.document in books)
        for name, f, is_own in zip(names, figures, own)
    ]
    unsure = [not name.is_full or is_own for name, is_own in zip(names, own)]
    keys: list[Hashable] = [bearers.of.get(name) for name in names]
    groups: dict[Hashable, list[_Group]] = defaultdict(list)
    for circle in _circles(figures, unsure, books):
        known = {keys[at]: None for at in circle if not unsure[at]}
        local = any(own[at] for at in circle)
        for at in sorted((at for at in circle if unsure[at]), key=lambda at: -figures[at].mentions):
            name = names[at]
            fitting = [
                b
                for b in islice(known, _COMPARED)
                if isinstance(b, Bearer) and bearers.may_be(b, at)
            ]
            bearer = fitting[0] if len(fitting) == 1 else bearers.usual(at, local)
            alike = groups[circle[0] if local else (name.first, name.word)]
            keys[at] = bearer or _join(alike, name, figures[at].document, local)
    del bearers, groups
    called: Counter[tuple[Hashable, str]] = Counter()
    for figure, name, key in zip(figures, names, keys):
        if name.is_full or not isinstance(key, Bearer):
            called[key, figure.name] += figure.mentions * (1 if len(name.first) == 1 else 100)
    found: dict[Hashable, Identity] = {}
    for (key, text), weight in called.items():
        if key not in found or weight > called[key, found[key].name]:
            found[key] = Identity(text, key, isinstance(key, _Group) and key.local)
    return [found[key] for key in keys]


def _join(alike: list[_Group], name: Person, document: int, local: bool) -> _Group:
    """Of those who are called alike, the first that the titles and the document do not rule out."""

    def fits(group: _Group) -> bool:
        ranks = {group.person.rank, name.rank}
        same = len(ranks) == 1 or (None in ranks and not (name.last and ranks & {*WOMEN}))
        genders = {group.person.gender, name.gender} - {None}
        return same and len(genders) < 2 and document not in group.documents

    if not (found := next(filter(fits, alike), None)):
        alike.append(found := _Group(name, local))
    found.documents.add(document)
    return found


def _is_own(name: Person, figure: Figure, in_book: bool) -> bool:
    """Whether a document says so much of a short name that it is not merely another's."""
    if name.is_full and (name.last or not (in_book or has_father(name))):
        return False
    return in_book or figure.mentions >= _often(name)[0]


def _often(name: Person) -> tuple[int, int]:
    """How many mentions make a name a document's own: any name, and a well-known one."""
    return _OWN if name.last else _OWN_GIVEN, _HERO if name.middle or name.last else _OWN


class _Bearers:
    """The people who have a full name somewhere in the corpus."""

    def __init__(
        self,
        figures: Sequence[Figure],
        names: Sequence[Person],
        own: Sequence[bool],
        books: set[int],
        lang: str,
    ) -> None:
        self._figures, self._names, self._lang = figures, names, lang
        self._register = Register()
        self.of: dict[Person, Bearer] = {}
        # In order. A set for each would take most of a large corpus's memory.
        self._documents: dict[Bearer, list[int]] = defaultdict(list)
        self._titles: set[tuple[Bearer, str | None]] = set()
        self._fitting: dict[Person, list[Bearer]] = {}
        full = [at for at, name in enumerate(names) if name.is_full and not own[at]]
        self._bare = Counter(name.word for name in names if not name.is_full)
        counts = Counter(names[at] for at in full)
        # Sir Thomas Reed and Tom Reed stay two, if a book has kept them apart.
        casts: dict[Hashable, set[int]] = defaultdict(set)
        for at in (at for at in full if figures[at].document in books):
            casts[names[at]].add(figures[at].document)
        for name in sorted(
            counts, key=lambda n: (self._is_odd(n, counts), *_fullness(n), -counts[n])
        ):
            short = _without_first(name) if self._is_odd(name, counts) else name
            fitting = [b for b in self._register.fitting(short) if short.last or b.person.middle]
            fitting = [b for b in fitting if name not in casts or casts[name].isdisjoint(casts[b])]
            self.of[name] = self._register.add(short, fitting[0] if len(fitting) == 1 else None)
            if name in casts:
                casts[self.of[name]] |= casts[name]
        for at in full:
            bearer, figure = self.of[names[at]], figures[at]
            if self._documents[bearer][-1:] != [figure.document]:
                self._documents[bearer].append(figure.document)
            if figure.title:
                self._titles.add((bearer, figure.title))
        self._characters = {b for b, own in self._documents.items() if books.issuperset(own)}

    @staticmethod
    def _is_odd(name: Person, counts: Counter[Person]) -> bool:
        """Whether it is a common name after a stray word, as "Thanks Barack Obama" is."""
        if not (name.middle and name.last) or given_name(name.first) or len(name.first) == 1:
            return False
        return counts[_without_first(name)] >= _DOMINANT * counts[name]

    def may_be(self, bearer: Bearer, at: int) -> bool:
        """Those whom a document has kept apart stay so."""
        figure, name = self._figures[at], self._names[at]
        apart = self._is_in(bearer, figure.document)
        return not apart and bearer.fits(name) and self._may_hold(bearer, figure.title)

    def _is_in(self, bearer: Bearer, document: int) -> bool:
        own = self._documents[bearer]
        return document <= own[-1] and own[bisect_left(own, document)] == document

    def _is_office(self, title: str | None) -> bool:
        return bool(title and not title_of(self._lang, title))

    def _may_hold(self, bearer: Bearer, title: str | None) -> bool:
        """An office-holder's wife is often named too, so a woman needs the title somewhere."""
        held = not self._is_office(title) or (bearer, title) in self._titles
        return held or bearer.person.gender != "female"

    def usual(self, at: int, local: bool) -> Bearer | None:
        """The only bearer of a surname, or the one that nearly all documents mean."""
        figure, name = self._figures[at], self._names[at]
        if name.is_full:
            return None
        # "Howard" is a surname only beside a well-known man of that name.
        surname = name if name.last else Person(last=name.first, gender=None)
        if surname not in self._fitting:
            found = self._register.fitting(surname)
            self._fitting[surname] = sorted(found, key=lambda b: -len(self._documents[b]))
        fitting = self._fitting[surname]
        if any(self._is_in(bearer, figure.document) for bearer in fitting):
            return None
        if self._is_office(figure.title):
            holders = [bearer for bearer in fitting if (bearer, figure.title) in self._titles]
            fitting = holders or [b for b in fitting if self._may_hold(b, figure.title)]
        if not fitting or (not name.last and len(fitting[0].person.first) == 1):
            return None
        most, *others = [len(self._documents[bearer]) for bearer in fitting]
        # One span that may be a mistake does not name somebody whom many documents have.
        odd = self._bare[name.word] > _DOMINANT and not given_name(fitting[0].person.first)
        character = fitting[0] in self._characters
        least = _KNOWN if local or character or not name.last else 1 + odd
        return fitting[0] if most >= max(least, _DOMINANT * sum(others)) else None


def _fullness(name: Person) -> tuple[bool, bool, int]:
    return not name.last, len(name.first) == 1, -len(name.middle)


def _without_first(name: Person) -> Person:
    first, *middle = name.middle
    listed = given_name(first)
    return name._replace(
        first=first, middle=tuple(middle), gender=listed.gender if listed else None
    )


def _circles(
    figures: Sequence[Figure], unsure: Sequence[bool], books: set[int]
) -> Iterator[list[int]]:
    """The groups of figures who are called alike and have the same company, as chapters do."""
    wanted = {figure.usual for figure, doubtful in zip(figures, unsure) if doubtful}
    parent = {at: at for at, figure in enumerate(figures) if figure.usual in wanted}

    def root(at: int) -> int:
        while parent[at] != at:
            parent[at] = parent[parent[at]]
            at = parent[at]
        return at

    first: dict[tuple[str, str], int] = {}
    for document, group in groupby(range(len(figures)), lambda at: figures[at].document):
        cast = sorted(group, key=lambda at: -figures[at].mentions)
        company = [figures[at].usual for at in cast[:_COMPANY]]
        for at in (at for at in cast if at in parent):
            usual, hero = figures[at].usual, document in books or figures[at].mentions >= _HERO
            for other in company:
                if other != usual and not (hero and given_name(other)):
                    parent[root(at)] = root(first.setdefault((usual, other), at))
    circles: dict[int, list[int]] = defaultdict(list)
    for at in parent:
        circles[root(at)].append(at)
    return iter(circles.values())
