"""Which of a document's mentions are of one person, by their names and by their use."""

from bisect import bisect_left
from collections import defaultdict
from collections.abc import Callable, Mapping, Sequence

from textmine.api import Document, Language, Span
from textmine.toolkit.people import given_name

from .evidence import turning_point
from .grammar import Grammar, grammar
from .naming import chosen_names
from .persons import Bearer, Person, Register, formal_names
from .relatives import WOMEN, has_the_title
from .usage import DOMINANT, FREQUENT, MAIN, SEVERAL, Usage, Use


def name_people(document: Document, spans: Sequence[Span], language: Language) -> None:
    """Give each mention the `name` and the `gender` of its person."""
    usage = Usage(document, spans, [language.script(_in_order(span)) for span in spans])
    cast = _Cast(usage, grammar(language.code, language.script))
    names = chosen_names(usage, cast.register, cast.mentions)
    for (bearer, rows), name in zip(cast.mentions.items(), names):
        gender = bearer.person.gender or next(filter(None, (spans[r].gender for r in rows)), None)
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

    def __init__(self, usage: Usage, rules: Grammar) -> None:
        self._usage, self._names, self._evidence = usage, usage.names, usage.evidence
        self.register, self._rules = Register(), rules
        self.mentions: dict[Bearer, list[int]] = defaultdict(list)
        for use in sorted(usage.uses, key=self._turn):
            self._place(use, usage.uses[use])
        if len(self.mentions) > 1 and any(
            b.person.first and not b.person.last for b in self.mentions
        ):
            self._join_by_given_names()
        if len(usage.names) >= MAIN:
            self._join_initials()
            self._join_clipped()
            for bearer in [b for b in self.mentions if len(self.mentions[b]) >= MAIN]:
                self._hand_down(bearer)

    def _turn(self, use: Use) -> tuple[int, ...]:
        """Fuller names come first, given names before surnames, and then the commoner."""
        name, rows = use.name, self._usage.uses[use]
        title = self._usage.titles[rows[0]]
        return (
            not (name.first and name.last),
            len(name.first) == 1,
            -(bool(name.first) + len(name.middle) + bool(name.last)),
            not name.first,
            not (title and (title.kept or name.last)),
            bool(use.office),
            -len(rows),
        )

    def _place(self, use: Use, rows: list[int]) -> None:
        name = use.name
        family = self.register.fitting(name)
        fitting = [b for b in family if self._may_be(b, use, rows)]
        if len(family) > 1 and name.rank in ("mr", "mrs") and not name.first:
            # That the elder sons are not "Mr Reed" does not make the youngest so.
            fitting = [b for b in fitting if b.person.rank or len(rows) < FREQUENT]
        if len(fitting) > 1:
            fitting = self._likeliest(fitting, name)
        if len(fitting) > 1 and name.rank and not name.first and len(rows) >= FREQUENT:
            fitting = []  # Of several brothers or sisters, one is "Mr Reed" or "Miss Reed".
        if len(fitting) > 1:
            support = {bearer: self._support(bearer, name) for bearer in fitting}
            usual = _dominant(support, _margin(name, rows)) or self._commonest(fitting, name, rows)
            # A name that is used far more than its bearers' is somebody's own, and stays whole.
            most = min(max(FREQUENT, DOMINANT * sum(support.values())), MAIN)
            if not name.is_full and len(rows) < most:
                rows = self._by_context(fitting, rows)
            elif not name.is_full and not usual:
                # A biography opens with its subject.
                usual = next((b for b in fitting if self.mentions[b][0] == 0), None)
            fitting = [usual] if usual else []
        if rows:
            self._give(self.register.add(name, fitting[0] if fitting else None), rows)

    def _support(self, bearer: Bearer, name: Person) -> int:
        """How many of somebody's mentions have a name's part: a given name, or else the surname."""
        names = map(self._names.__getitem__, self.mentions[bearer])
        return sum(bool(each.first if name.first else each.last) for each in names) or 1

    def _commonest(self, fitting: list[Bearer], name: Person, rows: list[int]) -> Bearer | None:
        """The one with by far the most mentions, unless the name is used in the others' scenes."""
        sizes = {bearer: len(self.mentions[bearer]) for bearer in fitting}
        main = name.first and len(rows) >= MAIN
        # A heroine has her husband's surname once.
        best = _dominant({b: size for b, size in sizes.items() if size > 1} if main else sizes)
        if name.is_full or len(rows) < FREQUENT or not (best or main):
            return best
        best = best or max(fitting, key=sizes.__getitem__)
        nearest = self._evidence.nearest(rows, [self.mentions[bearer] for bearer in fitting])
        return best if _dominant(dict(zip(fitting, nearest))) is best else None

    def _join_by_given_names(self) -> None:
        """Now that all their mentions are known, Маша Миронова may join Марья Ивановна."""
        for bearer in sorted(self.mentions, key=lambda bearer: len(self.mentions[bearer])):
            other = self._partner(bearer)
            if other and (not bearer.person.is_full or self._partner(other) is bearer):
                self._give(self.register.add(bearer.person, other), self.mentions.pop(bearer))

    def _partner(self, bearer: Bearer) -> Bearer | None:
        """The only one, or by far the commonest, who has somebody's given name and may be them."""
        person, rows = bearer.person, self.mentions[bearer]
        if len(person.first) < 2:
            return None
        sizes = {
            other: len(self.mentions[other])
            for other in self.register.sharing_given_name(person)
            if other is not bearer and other in self.mentions
            if not (person.last and other.person.last) and other.fits(person)
        }
        if not (best := _dominant(sizes, _margin(person, rows))):
            return None
        others = self.mentions[best]
        # Two whom the narrator calls "Алексей Александрович" and "Вронский" are two.
        main = person.is_full and min(len(rows), len(others)) >= MAIN
        if main and not any(map(self._evidence.is_spoken, (rows, others))):
            return None
        given = Use(Person(person.first, rank=person.rank))
        return best if self._may_be(best, given, rows) else None

    def _join_initials(self) -> None:
        """Letters are signed with the initials of the only main character who has them."""
        main = [bearer for bearer, rows in self.mentions.items() if len(rows) >= MAIN]
        for bearer in [*self.mentions] if main else ():
            initials = bearer.person.first, bearer.person.last
            found = [b for b in main if (b.person.first[:1], b.person.last[:1]) == initials]
            if all(initials) and len(found) == 1 and bearer not in main:
                self._give(found[0], self.mentions.pop(bearer))

    def _join_clipped(self) -> None:
        """Huck Reed is Huckleberry Reed, though no table has that short form."""
        for bearer in [b for b in self.mentions if b.person.last and len(b.person.first) > 2]:
            short, last = bearer.person.first, bearer.person.last
            longer = [
                other
                for other in ([] if given_name(short) else self.register.fitting(Person(last=last)))
                if other in self.mentions and other.person.first[:-2].startswith(short)
            ]
            fits = len(longer) == 1 and longer[0].fits(bearer.person._replace(first=""))
            if fits and not self._evidence.together(
                *map(self.mentions.__getitem__, (bearer, *longer))
            ):
                self._give(longer[0], self.mentions.pop(bearer))

    def _hand_down(self, bearer: Bearer) -> None:
        """A bare surname passes from father to son, if one leaves the story as the other enters."""
        person, rows = bearer.person, self.mentions[bearer]
        if person.first or person.rank:
            return
        kin = {
            other: own
            for other in self.register.fitting(person)
            if len(own := self.mentions.get(other, [])) >= FREQUENT
            if other.person.first and other.person.gender != "female"
        }
        if len(kin) != 2 or any(self._evidence.together(own, rows) for own in kin.values()):
            return
        elder, heir = sorted(kin, key=lambda other: sum(kin[other]) / len(kin[other]))
        if turn := turning_point(kin[elder], kin[heir]):
            cut = bisect_left(self.mentions.pop(bearer), turn)
            self._give(elder, rows[:cut])
            self._give(heir, rows[cut:])

    def _give(self, bearer: Bearer, rows: list[int]) -> None:
        self.mentions[bearer] += rows
        self.mentions[bearer].sort()

    def _may_be(self, bearer: Bearer, use: Use, rows: list[int]) -> bool:
        name, person = use.name, bearer.person
        if name.first == "m" and person.gender == "female" and len(person.first) > 1:
            return False  # M. may be Monsieur.
        if name.is_full:
            if name.first != person.first and not name.rank and self._is_knight(bearer):
                return False  # Tom Reed is Sir Thomas's son.
            return bool(name.last or person.middle or not person.last)
        if len(rows) >= FREQUENT and self._evidence.together(self._otherwise(bearer, name), rows):
            return False
        if name.first:
            return self._has_given_name(bearer, name, rows)
        return self._has_surname(bearer, use, rows)

    def _is_knight(self, bearer: Bearer) -> bool:
        """Whether somebody often goes by a given name with a title that is never left out."""
        usage, person = self._usage, bearer.person
        uses = [use for use in usage.with_given_name(person.first) if use.name.rank == person.rank]
        titles = map(usage.titles.__getitem__, usage.rows(uses) if person.rank else ())
        return sum(bool(title and title.kept) for title in titles) >= FREQUENT

    def _otherwise(self, bearer: Bearer, name: Person) -> list[int]:
        """The mentions of somebody without this name, and of their given name by itself."""
        rows = [row for row in self.mentions[bearer] if name.word not in self._names[row]]
        alone = self._usage.with_surname(bearer.person.first) if not name.first else []
        return sorted([*rows, *self._usage.rows([use for use in alone if not use.name.rank])])

    def _has_given_name(self, bearer: Bearer, name: Person, rows: list[int]) -> bool:
        own, person, titles = self.mentions[bearer], bearer.person, self._usage.titles
        kept = sum(bool((title := titles[row]) and title.kept) for row in own)
        if not name.rank and len(own) > 2 and 2 * kept > len(own):
            return False
        title, often = titles[rows[0]], len(rows) >= FREQUENT or len(own) >= MAIN
        if often and title and title.kept and title.rank != person.rank:
            return False
        if len(rows) >= FREQUENT:
            if self._rules.has("coarse", name.first) and all(
                each.first in formal_names(each.first) for each in bearer.names
            ):
                return False
            # Tom is not the "Mr Gradgrind" of half the book, but his son.
            formal = sum(bool(titles[row] and not self._names[row].first) for row in own)
            if min(len(rows), formal) >= MAIN and person.rank in ("mr", "mrs"):
                return False
            family = self._usage.rows(self._usage.with_surname(person.last))
            if not self._evidence.accompanies(sorted([*own, *family]), rows):
                return False
            if min(len(rows), sum(not self._names[row].last for row in own)) >= MAIN:
                return True  # Some call her Ellen, and others Nelly.
        return self._evidence.near(own, rows)

    def _has_surname(self, bearer: Bearer, use: Use, rows: list[int]) -> bool:
        name, own, person = use.name, self.mentions[bearer], bearer.person
        if name.last != person.last:  # A servant goes by a patronymic alone, and a master does not.
            return not FREQUENT <= len(rows) <= len(own) and self._evidence.near(own, rows)
        if max(len(rows), len(own)) >= FREQUENT and self._is_odd(bearer, rows):
            return False
        # "Colonel Forster" is not "Mrs Forster", though "Thatcher" may be "Mrs Thatcher".
        if not name.gender and not person.first and person.rank in WOMEN:
            return not (use.calling or use.office) and max(len(rows), len(own)) < FREQUENT
        if use.office:
            # Somebody is named in full before "President Reed" is, and not long before.
            introduced = own[0] < rows[0] and self._evidence.near(own, rows)
            holds = any(self._usage.spans[row].title == use.office for row in own)
            support = self._support(bearer, name)
            # Nobody who goes by Becky or Jeff is the narrator's Bishop Reed.
            familiar = len(own) - support >= (SEVERAL if len(rows) >= FREQUENT else MAIN)
            return holds or (not familiar and (introduced or support > 2))
        if name.rank or use.calling:
            return has_the_title(self._usage, person, own, use)
        # A heroine's surname is now and then that of her house or her father.
        stray = person.gender == "female" and not (name.gender or self._usage.spans[rows[0]].gender)
        return not (stray and len(rows) < FREQUENT <= len(own) - self._support(bearer, name))

    def _is_odd(self, bearer: Bearer, rows: list[int]) -> bool:
        """Whether one span in passing is all that gives somebody the surname of these rows."""
        own, person = self.mentions[bearer], bearer.person
        named = [row for row in own if self._names[row].last]
        if len(named) > 1 or person.middle or not person.first or named[0] <= min(rows[0], own[0]):
            return False
        namesakes = self.register.sharing_given_name(person)
        unused = len(own) == 1 and all(other.person.last for other in namesakes)
        return unused or not given_name(person.first)

    def _likeliest(self, fitting: list[Bearer], name: Person) -> list[Bearer]:
        """Those who have the very title or given name. A bare surname is no Mrs's or Miss's."""
        tests: list[Callable[[Bearer], object]] = [
            lambda bearer: name.rank and bearer.person.rank == name.rank,
            lambda bearer: name.first and any(each.first == name.first for each in bearer.names),
            lambda bearer: not (name.first or name.rank) and bearer.person.rank not in WOMEN,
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


def _margin(name: Person, rows: Sequence[int]) -> int:
    """Of two Toms, the one who is oftener named in full is seldom the hero."""
    return DOMINANT * (2 if name.first and not name.is_full and len(rows) >= MAIN else 1)


def _dominant(sizes: Mapping[Bearer, int], margin: int = DOMINANT) -> Bearer | None:
    """The one who outweighs all the others."""
    best = max(sizes, key=sizes.__getitem__, default=None)
    most = sizes[best] if best else 0
    return best if most and most >= margin * (sum(sizes.values()) - most) else None
