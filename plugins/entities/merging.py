"""Which of a document's mentions are of one person, by their names and by their use."""

from bisect import bisect_left
from collections import Counter, defaultdict
from collections.abc import Callable, Sequence

from textmine.api import Document, Language, Span
from textmine.toolkit.people import given_name

from .evidence import Evidence
from .grammar import Grammar, grammar
from .persons import Bearer, Person, Register, formal_names, parsed, title_of

# Somebody is frequent from so many mentions on, and a main character from so many.
_FREQUENT, _MAIN = 10, 40
# So many times more mentions outweigh the others.
_DOMINANT = 4
_YOUNGER = 3
_WOMEN = ("mrs", "miss", "lady")


def name_people(document: Document, spans: Sequence[Span], language: Language) -> None:
    """Give each mention the `name` and the `gender` of its person."""
    written = [language.script(_in_order(span)) for span in spans]
    cast = _Cast(document, spans, written, grammar(language.code, language.script))
    for bearer, rows in cast.mentions.items():
        name = cast.name(bearer)
        told = (spans[row].gender for row in rows)
        gender = bearer.person.gender or next(filter(None, told), None)
        for row in rows:
            spans[row].name, spans[row].gender = name, gender


def _in_order(span: Span) -> str:
    """A person's name with the surname last."""
    last = span.value and span.value.get("last")
    if last and span.normal.startswith(f"{last} ") and "first" in span.value:
        return f"{span.normal.removeprefix(last).strip()} {last}"
    return span.normal


class _Cast:
    """The fullest names make people, whom the shorter ones then join where the evidence allows."""

    def __init__(
        self, document: Document, spans: Sequence[Span], written: Sequence[str], rules: Grammar
    ) -> None:
        self._document, self._spans, self._written = document, spans, written
        self._evidence = Evidence(document.text, spans)
        self._register, self._rules = Register(), rules
        self.mentions: dict[Bearer, list[int]] = defaultdict(list)
        lang = document.lang
        self._names = [
            parsed(lang, text, span.title, span.gender if " " in text else None)
            for text, span in zip(written, spans)
        ]
        self._read_single_words()
        uses: dict[tuple[Person, str | None], list[int]] = defaultdict(list)
        for row, (name, span) in enumerate(zip(self._names, spans)):
            is_office = span.title and not name.first and not title_of(lang, span.title)
            uses[name, span.title if is_office else None].append(row)
        self._uses = uses
        self._by_given_name: dict[str, list[tuple[Person, list[int]]]] = defaultdict(list)
        for (name, _), rows in uses.items():
            for first in formal_names(name.first) if name.first else ():
                self._by_given_name[first].append((name, rows))
        for (name, office), rows in sorted(
            uses.items(), key=lambda use: _turn(use[0][0], use[0][1], use[1])
        ):
            self._place(name, office, rows)
        if len(self.mentions) > 1:
            self._join_by_given_names()

    def _read_single_words(self) -> None:
        """The text's full names show whether Hareton and Howard are given names or surnames."""
        names = set(self._names)
        firsts = {name.first for name in names if name.is_full}
        lasts = {n.last for n, span in zip(self._names, self._spans) if n.first or span.title}
        for row, name in enumerate(self._names):
            if name.is_full:
                continue
            title = self._spans[row].title
            known = title_of(self._document.lang, title)
            may_be_given = not title or (known and known.given)
            if name.last in firsts and name.last not in lasts and may_be_given:
                self._names[row] = name._replace(first=name.last, last="")
            elif name.first and name.first in lasts and name.first not in firsts and not title:
                self._names[row] = Person(last=name.first)

    def _place(self, name: Person, office: str | None, rows: list[int]) -> None:
        fitting = [b for b in self._register.fitting(name) if self._may_be(b, name, office, rows)]
        if len(fitting) > 1:
            fitting = self._likeliest(fitting, name)
        if len(fitting) > 1 and name.rank and not name.first and len(rows) >= _FREQUENT:
            fitting = []  # Of several brothers or sisters, one is "Mr Reed" or "Miss Reed".
        if len(fitting) > 1:
            support = {bearer: self._support(bearer, name) for bearer in fitting}
            fitting.sort(key=lambda bearer: -support[bearer])
            sizes = [support[bearer] for bearer in fitting]
            totals = [len(self.mentions[bearer]) for bearer in fitting]
            usual = fitting[:1] * any(n[0] >= _DOMINANT * sum(n[1:]) for n in (sizes, totals))
            # A name that is used far more than its bearers' is somebody's own, and stays whole.
            if not name.is_full and len(rows) < min(max(_FREQUENT, _DOMINANT * sum(sizes)), _MAIN):
                rows = self._by_context(fitting, rows)
            elif not name.is_full and not usual:
                # A biography opens with its subject.
                usual = [bearer for bearer in fitting if self.mentions[bearer][0] == 0]
            fitting = usual
        if rows:
            self._give(self._register.add(name, fitting[0] if fitting else None), rows)

    def _support(self, bearer: Bearer, name: Person) -> int:
        """How many of somebody's mentions have a name's part: a given name, or else the surname."""
        names = map(self._names.__getitem__, self.mentions[bearer])
        return sum(bool(each.first if name.first else each.last) for each in names) or 1

    def _join_by_given_names(self) -> None:
        """Now that all their mentions are known, Маша Миронова may join Марья Ивановна."""
        for bearer in sorted(self.mentions, key=lambda bearer: len(self.mentions[bearer])):
            other = self._partner(bearer)
            if other and (not bearer.person.is_full or self._partner(other) is bearer):
                self._give(self._register.add(bearer.person, other), self.mentions.pop(bearer))

    def _partner(self, bearer: Bearer) -> Bearer | None:
        """The only one, or by far the commonest, who has somebody's given name and may be them."""
        person, rows = bearer.person, self.mentions[bearer]
        if len(person.first) < 2:
            return None
        sizes = {
            other: len(self.mentions[other])
            for other in self._register.fitting(person._replace(last=""))
            if other is not bearer and other in self.mentions and other.fits(person)
            if not (person.last and other.person.last)
        }
        best = max(sizes, key=sizes.__getitem__, default=None)
        if not best or sizes.pop(best) < _DOMINANT * sum(sizes.values()):
            return None
        others = self.mentions[best]
        # Two whom the narrator calls "Алексей Александрович" and "Вронский" are two.
        main = person.is_full and min(len(rows), len(others)) >= _MAIN
        if main and not any(map(self._evidence.is_spoken, (rows, others))):
            return None
        given = Person(person.first, rank=person.rank)
        return best if self._may_be(best, given, None, rows) else None

    def _give(self, bearer: Bearer, rows: list[int]) -> None:
        self.mentions[bearer] += rows
        self.mentions[bearer].sort()

    def _may_be(self, bearer: Bearer, name: Person, office: str | None, rows: list[int]) -> bool:
        own, person = self.mentions[bearer], bearer.person
        if name.is_full:
            return bool(name.last or person.middle or not person.last)
        if len(rows) >= _FREQUENT and self._evidence.together(self._otherwise(bearer, name), rows):
            return False
        if name.first:
            kept = sum(self._has_kept_title(row) for row in own)
            formal = not name.rank and len(own) > 2 and 2 * kept > len(own)
            if self._rules.has("coarse", name.first) and len(rows) >= _FREQUENT:
                formal = all(each.first in formal_names(each.first) for each in bearer.names)
            if len(rows) >= _MAIN and person.rank in ("mr", "mrs"):
                # Tom is not the "Mr Gradgrind" of half the book, but his son.
                formal |= sum(bool(self._names[row].rank) for row in own) >= _MAIN
            return not formal and self._evidence.near(own, rows)
        if not name.gender and not person.first and person.rank in _WOMEN:
            # "Colonel Forster" is not "Mrs Forster", though "Thatcher" may be "Mrs Thatcher".
            return not self._spans[rows[0]].title and len(rows) < _FREQUENT
        if office:
            # Somebody is named in full before "President Reed" is, and not long before.
            introduced = own[0] < rows[0] and self._evidence.near(own, rows)
            return introduced or self._support(bearer, name) > 2 or self._holds(own, office)
        return (
            not name.rank or len(rows) < _FREQUENT or self._has_the_title(bearer, name, len(rows))
        )

    def _otherwise(self, bearer: Bearer, name: Person) -> list[int]:
        """The mentions of somebody without this name, and of their given name by itself."""
        rows = [row for row in self.mentions[bearer] if name.word not in self._names[row]]
        first = bearer.person.first * (not name.first)
        return sorted([*rows, *self._uses.get((Person(last=first), None), ())])

    def _has_the_title(self, bearer: Bearer, name: Person, times: int) -> bool:
        """Whether a frequent "Mr Reed" or "Mrs Reed" is this Reed, and no relative."""
        own, formal = self.mentions[bearer], formal_names(bearer.person.first)
        titled = [row for row in own if self._names[row].rank == name.rank]
        called = [
            (each, len(rows))
            for first in formal
            for each, rows in self._by_given_name[first]
            if each.last in ("", name.last)
        ]
        if name.rank == "miss":
            # A younger sister is "Miss Jane".
            return sum(count for each, count in called if each.rank == "miss") < _YOUNGER
        # "Mr John Reed" is often said only to tell him from "Mr Reed".
        if _FREQUENT <= len(titled) <= times / _DOMINANT:
            return False
        familiar = sum(count for each, count in called if not each.last)
        if name.gender == "female" and not titled:
            return not familiar and len(own) > 2
        return min(familiar, times) < _MAIN

    def _has_kept_title(self, row: int) -> bool:
        title = title_of(self._document.lang, self._spans[row].title)
        return bool(title and title.kept)

    def _holds(self, rows: Sequence[int], office: str) -> bool:
        return any(self._spans[row].title == office for row in rows)

    def _likeliest(self, fitting: list[Bearer], name: Person) -> list[Bearer]:
        """Those who have the very title or given name. A bare surname is no Mrs's or Miss's."""
        tests: list[Callable[[Bearer], object]] = [
            lambda bearer: name.rank and bearer.person.rank == name.rank,
            lambda bearer: name.first and any(each.first == name.first for each in bearer.names),
            lambda bearer: not (name.first or name.gender) and bearer.person.rank not in _WOMEN,
        ]
        for test in tests:
            fitting = [*filter(test, fitting)] or fitting
        return fitting

    def _by_context(self, fitting: list[Bearer], rows: list[int]) -> list[int]:
        """Give each mention to the only bearer who is in mind. The others are returned."""
        given: dict[Bearer, list[int]] = defaultdict(list)
        left = []
        for row in rows:
            last = {
                bearer: max([own[at - 1], *given[bearer][-1:]])
                for bearer in fitting
                if (at := bisect_left(own := self.mentions[bearer], row))
            }
            recent = [b for b in last if self._evidence.is_recent(last[b], row)]
            if len(met := recent if len(last) > 1 else [*last]) == 1:
                given[met[0]].append(row)
            else:
                left.append(row)
        for bearer, own in given.items():
            self._give(bearer, own)
        return left

    def name(self, bearer: Bearer) -> str:
        """The fullest name that the text really uses: not one that it has once, in passing."""
        rows = self.mentions[bearer]
        if len(rows) == 1 and not self._spans[rows[0]].title:
            return self._written[rows[0]]
        counts = Counter(self._written[row] for row in rows)
        example = {self._written[row]: row for row in reversed(rows)}

        def fullness(text: str) -> tuple[int, int]:
            name = self._names[example[text]]
            introduces = example[text] == rows[0] and bool(
                given_name(name.first) or len(rows) < _MAIN
            )
            doubtful = len(rows) >= _MAIN and not given_name(name.first)
            if counts[text] <= 1 + doubtful and len(rows) >= _FREQUENT and not introduces:
                return -1, 0
            spelt = len(name.first) > 1 and name.is_full
            formal = 3 if name.is_full and name.first in formal_names(name.first) else 1
            return 2 * spelt + bool(name.is_full and name.last), counts[text] * max(
                formal, 2 * (name.first == usual.first)
            )

        usual = self._names[example[counts.most_common(1)[0][0]]]
        # One who is mostly Базаров or Louisa does not go by "Евгений Васильич" or "Loo Reed".
        every = {self._names[row].first for row in example.values()}
        is_short = usual.first not in formal_names(usual.first) or len(usual.first) == 1
        firsts = every if is_short else {usual.first}
        names = {text: self._names[row] for text, row in example.items()}
        fitting = (t for t in counts if (names[t].last if usual.last else names[t].first in firsts))
        text = max(fitting, key=fullness)
        name = self._names[example[text]]
        worn = Counter(self._spans[row].title for row in rows if self._written[row] == text)
        title, times = worn.most_common(1)[0]
        known = title_of(self._document.lang, title)
        if name.is_full:
            # "Mrs John Dashwood"
            own = given_name(name.first)
            wife = known and own and own.gender and known.gender not in (None, own.gender)
            titled = wife or (known and known.kept)
        else:
            shared = len(self._register.fitting(name._replace(gender=None, rank=None))) > 1
            titled = known and (shared or known.kept or known.gender == "female" or times > 2)
            titled = titled and (text.isascii() or shared)
        return f"{title} {text}" if titled else text


def _turn(name: Person, office: str | None, rows: Sequence[int]) -> tuple[int, ...]:
    """Fuller names come first, given names before surnames, and then the commoner."""
    titled = bool(name.rank or (name.gender and not name.first))
    words = bool(name.first) + len(name.middle) + bool(name.last)
    initial = len(name.first) == 1
    return (
        not (name.first and name.last),
        initial,
        -words,
        not name.first,
        not titled,
        bool(office),
        -len(rows),
    )
