"""How a document uses its people's names: the parts of each mention, and the rows of each name."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from textmine.api import Document, Span
from textmine.toolkit.people import given_name

from .evidence import Evidence
from .persons import Person, Title, formal_names, parsed, title_of

# Somebody is frequent from so many mentions on, and a main character from so many.
FREQUENT, MAIN = 10, 40
# A document that mentions people so often is a book, and has a cast of its own.
BOOK = 400
# So many uses of a name are no accident.
SEVERAL = 3
# So many times more mentions outweigh the others.
DOMINANT = 4


class Use(NamedTuple):
    """A name, with the `calling` or `office` before its surname: Captain Reed, President Reed."""

    name: Person
    calling: str | None = None
    office: str | None = None


class Usage:
    """Row i is a mention: `written[i]` has the surname last, and `names[i]` its parts."""

    def __init__(self, document: Document, spans: Sequence[Span], written: Sequence[str]) -> None:
        self.spans, self.written, lang = spans, written, document.lang
        self.evidence = Evidence(document.text, spans, lang)
        self.titles: list[Title | None] = [title_of(lang, span.title) for span in spans]
        self.names = [
            parsed(lang, text, span.title, span.gender if " " in text else None)
            for text, span in zip(written, spans)
        ]
        self._genders: dict[str, str] = {}
        if len(spans) > 1:
            self._read_single_words()
        if len(spans) >= FREQUENT:
            self._read_genders()
        self.uses: dict[Use, list[int]] = defaultdict(list)
        for row, (name, span, known) in enumerate(zip(self.names, spans, self.titles)):
            if name.first or not span.title:
                self.uses[Use(name)].append(row)
            else:
                self.uses[
                    Use(name, known.calling) if known else Use(name, None, span.title)
                ].append(row)

    @cached_property
    def _by_word(self) -> dict[str, list[Use]]:
        found = defaultdict(list)
        for use in self.uses:
            for word in {use.name.last, *formal_names(use.name.first)} - {""}:
                found[word].append(use)
        return found

    def with_surname(self, last: str) -> list[Use]:
        return [use for use in self._by_word.get(last, ()) if use.name.last == last]

    def with_given_name(self, first: str) -> list[Use]:
        """Also those with its short and formal forms."""
        found = (use for word in formal_names(first) for use in self._by_word.get(word, ()))
        return [use for use in dict.fromkeys(found) if use.name.last != first and use.name.first]

    def rows(self, uses: Sequence[Use]) -> list[int]:
        return sorted(row for use in uses for row in self.uses[use])

    def is_wife(self, name: Person) -> bool:
        """Whether a woman goes by her husband's given name, as Mrs John Reed does."""
        if name.gender != "female" or name.rank not in ("mrs", "lady"):
            return False
        listed = given_name(name.first)
        return (self._genders.get(name.first) or (listed and listed.gender)) == "male"

    def _read_single_words(self) -> None:
        """The text's full names show whether Hareton and Howard are given names or surnames."""
        full = [name for name in self.names if name.is_full]
        firsts, surnames = Counter(n.first for n in full), Counter(n.last for n in full if n.last)
        lasts = {word for word, times in surnames.items() if DOMINANT * times > firsts[word]}
        single = [row for row, name in enumerate(self.names) if not name.is_full]
        formal = {row for row in single if self.spans[row].title}
        formal -= {row for row in formal if (known := self.titles[row]) and known.given}
        titled = Counter(self.names[row].word for row in formal)
        times = Counter(self.names[row].word for row in single) if titled else titled
        # Servants say "Mr Edgar" now and then.
        lasts |= {w for w in titled if w not in firsts or DOMINANT * titled[w] > times[w]}
        for row in single:
            name = self.names[row]
            if name.last in firsts and name.last not in lasts:
                if row not in formal or name.rank:
                    self.names[row] = name._replace(first=name.last, last="")
            elif name.first in lasts and name.first not in firsts and not self.spans[row].title:
                self.names[row] = Person(last=name.first)

    def _read_genders(self) -> None:
        """The pronouns and verbs after a frequent name know better than a table of names."""
        bare: dict[str, list[int]] = defaultdict(list)
        for row, name in enumerate(self.names):
            if not (name.is_full or self.spans[row].title):
                bare[name.word].append(row)
        for word, rows in bare.items():
            if len(rows) >= FREQUENT and (gender := self.evidence.gender(rows)):
                self._genders[word] = gender
        for row, name in enumerate(self.names if self._genders else ()):
            gender, title = self._genders.get(name.first or name.last), self.titles[row]
            told = title and (title.gender or not name.first)
            if gender and gender != name.gender and not told and not name.middle:
                self.names[row] = name._replace(gender=gender)
