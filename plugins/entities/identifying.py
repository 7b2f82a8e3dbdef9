"""Which entity of the corpus each mention is of."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.api import Corpus
from textmine.toolkit.aliases import Name, is_acronym, name_key
from textmine.toolkit.arrays import Ints, commonest, summed
from textmine.toolkit.people import given_name
from textmine.toolkit.spool import Spool
from textmine.toolkit.terms import NAMES, NOT_NAMES

from .grammar import grammar, tables
from .namesakes import Figure, Identity, identities
from .persons import title_of
from .reading import Reading, lemma_counts
from .spellings import merged, sound_key

# A name has the type that is so many times as common, and is a person's alias at so many.
_MAJORITY, _DWARFED = 2, 5
_CHARACTER = 15
# The corpus is about a company that has this share of its organisations' and places' mentions.
_SUBJECT = 0.02


@dataclass
class Identified:
    """Use i is written `spellings[spelt[i]]`, and is of `entities[nodes[i]]`, or of none at -1.

    The `local` entities belong to their documents alone, and `parted` ones were split off by hand.
    `rows` has each mention's use, and `counts` each use's mentions.
    """

    entities: list[Name]
    nodes: Ints
    spellings: list[str]
    spelt: Ints
    local: set[int]
    parted: set[int]
    rows: Ints | Spool
    counts: Ints


def identified(corpus: Corpus, read: Reading) -> Identified:
    (kinds, kind), (names, name) = read.columns["type"], read.columns["name"]
    (normals, normal), (titles, title) = read.columns["normal"], read.columns["title"]
    pairs, called = _distinct(name.astype(np.int64) * len(kinds) + kind)
    written = [(kinds[pair % len(kinds)], names[pair // len(kinds)]) for pair in pairs]
    counts = dict(zip(written, summed(called, read.counts, len(written)).tolist()))
    things = {n: count for n, count in counts.items() if n[0] not in (*NOT_NAMES, "PERSON")}
    leads = merged(things, one_text=False)
    leads |= _attested(written, called, normals, normal, leads)

    rows = np.flatnonzero(np.array([of == "PERSON" for of in kinds])[kind])
    figures, figure = _figures(read, rows)
    people = identities(figures, corpus.language.code)
    types = _Types(corpus, counts, leads, figures, people)

    # An entity is its name, and what tells it from its namesakes.
    numbers: dict[tuple[Name, Hashable] | None, int] = {None: -1}

    def number(entity: tuple[Name, Hashable] | None) -> int:
        return numbers.setdefault(entity, len(numbers) - 1)

    of_written = [-1 if each[0] == "PERSON" else number(types.of_thing(each)) for each in written]
    nodes = np.array(of_written, np.int32)[called]
    nodes[rows] = np.fromiter(map(number, map(types.of_figure, figures, people)), np.int32)[figure]
    entities = [entity[0] for entity in numbers if entity]
    local = {numbers.get((("PERSON", who.name), who.key), -1) for who in people if who.local}
    pairs, spelt = _distinct(normal.astype(np.int64) * len(titles) + title)
    lang = corpus.language.code
    spellings = [
        _titled(lang, titles[pair % len(titles)], normals[pair // len(titles)]) for pair in pairs
    ]
    return Identified(entities, nodes, spellings, spelt, local, set(), read.rows, read.counts)


def _distinct(keys: Ints) -> tuple[memoryview, Ints]:
    """The keys in order, and each one's place among those."""
    distinct, places = np.unique(keys, return_inverse=True)
    return distinct.data, places.astype(np.int32)


def _figures(read: Reading, rows: Ints) -> tuple[list[Figure], Ints]:
    """The people of each document, and whom each of these uses is of."""
    (names, name), (normals, normal), (titles, title), (genders, gender) = (
        read.columns[column] for column in ("name", "normal", "title", "gender")
    )
    keys = read.documents[rows].astype(np.int64) << 32 | name[rows]
    _, opening, figure = np.unique(keys, return_index=True, return_inverse=True)
    first, times = rows[opening], read.counts[rows]
    credit = np.array([1.0 if each else 0.05 for each in titles])
    facts = [
        ([*range(len(read.bounds))], read.documents[first]),
        (names, name[first]),
        (normals, commonest(figure, normal[rows], len(first), times=times)),
        (titles, commonest(figure, title[rows], len(first), credit, times)),
        (genders, gender[first]),
    ]
    columns = (map(values.__getitem__, codes.data) for values, codes in facts)
    return [*map(Figure, *columns, summed(figure, times, len(first)).data)], figure


def _titled(lang: str, title: str | None, normal: str) -> str:
    """Mr and Mrs Collins do not share an alias."""
    return f"{title} {normal}" if title_of(lang, title) and " " not in normal else normal


def _attested(
    written: Sequence[Name],
    called: Ints,
    normals: Sequence[str],
    normal: Ints,
    leads: Mapping[Name, Name],
) -> dict[Name, Name]:
    """An acronym goes with its expansion everywhere, if the texts that give one all agree."""
    given: dict[str, set[Name]] = defaultdict(set)
    short = np.fromiter(map(is_acronym, normals), bool)[normal]
    for pair in np.unique(called[short].astype(np.int64) * len(normals) + normal[short]).tolist():
        name, spelling = written[pair // len(normals)], normals[pair % len(normals)]
        if name in leads and spelling != name[1]:
            given[spelling].add(leads[name])
    agreed = {spelling: min(names) for spelling, names in given.items() if len(names) == 1}
    return {name: agreed[lead[1]] for name, lead in leads.items() if lead[1] in agreed}


class _Types:
    """The corpus's majority decides whether a name is a person's, a thing's, or only a word."""

    def __init__(
        self,
        corpus: Corpus,
        counts: Mapping[Name, int],
        leads: Mapping[Name, Name],
        figures: Sequence[Figure],
        people: Sequence[Identity],
    ) -> None:
        self._counts, self._leads = counts, leads
        self._rules = grammar(corpus.language.code, corpus.language.script)
        words = {who.name.lower() for who in people if " " not in who.name}
        self._lemmas = lemma_counts(corpus, words)
        self._things: dict[str, Name] = {}
        self._sizes: Counter[str] = Counter()
        for name, lead in leads.items():
            self._things[key := sound_key(name[1])] = lead
            self._sizes[key] += counts[name]
        least = max(_CHARACTER, _SUBJECT * self._sizes.total())
        self._subjects = {
            k for k, n in self._sizes.items() if n >= least and self._things[k][0] == "ORG"
        }
        # A brand keeps its space: "Singapore Airlines" makes no company of the place Singapore.
        trades = tables(corpus.language.code).get("lists", {}).get("trades", "").split()
        self._brands = {
            key.removesuffix(trade): key
            for key, (kind, _) in self._things.items()
            if kind == "ORG"
            for trade in trades
            if key.endswith(trade)
        }
        called: dict[str, Counter[Identity]] = defaultdict(Counter)
        for figure, who in zip(figures, people):
            if (key := sound_key(figure.usual)) in self._things:
                called[key][who] += figure.mentions
        self._called = {key: tally.most_common(1) for key, tally in called.items()}

    def of_thing(self, name: Name) -> tuple[Name, Hashable]:
        lead = self._leads.get(name, name)
        if lead[0] in NAMES:
            key = sound_key(lead[1])
            for (person, who, _), times in self._called.get(key, ()):
                if times > (_MAJORITY if person == lead[1] else _DWARFED) * self._sizes[key]:
                    return ("PERSON", person), who
            if lead[0] == "PLACE":
                lead = self._company(key, self._sizes[key]) or lead
        return lead, None

    def of_figure(self, figure: Figure, identity: Identity) -> tuple[Name, Hashable] | None:
        name, who, _ = identity
        if figure.title or figure.mentions >= _CHARACTER:
            return ("PERSON", name), who
        key, count = sound_key(figure.name), self._counts["PERSON", figure.name]
        if key in self._things and self._sizes[key] >= _outweighing(figure, name, count):
            return self.of_thing(self._things[key])
        if " " not in name and figure.name == figure.usual and not given_name(name):
            if company := self._company(key, count) or self._company(f"{key} ", count):
                return company, None
            word = not name.islower() and self._lemmas[name.lower()] >= max(count / _MAJORITY, 2)
            if word or self._rules.has("not_people", name):
                return None
        brand = name_key(name).partition(" ")[0] if self._subjects else ""
        if brand and sound_key(brand) in self._subjects and not given_name(brand):
            return ("ORG", name), None  # Its product, such as "Тинькофф Блэк".
        return ("PERSON", name), who

    def _company(self, brand: str, count: int) -> Name | None:
        """The commoner company that a key is short for, as Сбер is for Сбербанк."""
        key = self._brands.get(brand)
        return self._things[key] if key and self._sizes[key] >= count else None


def _outweighing(figure: Figure, name: str, count: int) -> float:
    """How many mentions as a thing make one of a figure, who has so many as a person."""
    first, _, rest = figure.name.partition(" ")
    if rest and not given_name(first):  # "Al Qaida" looks like a person's name.
        return count / _MAJORITY
    if figure.name != figure.usual:
        return _DWARFED * count
    return count + (" " not in name or _MAJORITY * count * (name != figure.name))
