"""Which entity of the corpus each mention is of."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Mapping, Sequence
from dataclasses import dataclass

import numpy as np

from textmine.api import Column, Corpus
from textmine.toolkit.aliases import Name, is_acronym, name_key
from textmine.toolkit.arrays import Ints, commonest, row_ids
from textmine.toolkit.people import given_name
from textmine.toolkit.terms import NAMES, NOT_NAMES

from .grammar import grammar, tables
from .namesakes import Figure, identities
from .persons import title_of
from .spellings import merged, sound_key

# A name has the type that is so many times as common, and is a person's alias at so many.
_MAJORITY, _DWARFED = 2, 5
_CHARACTER = 15
# The corpus is about a company that has this share of its organisations' and places' mentions.
_SUBJECT = 0.02


@dataclass
class Identified:
    """Mention i is written `spellings[spelt[i]]`, and is of `entities[nodes[i]]`, or of none at -1.

    The `local` entities belong to their documents alone, and `parted` ones were split off by hand.
    """

    entities: list[Name]
    nodes: Ints
    spellings: list[str]
    spelt: Ints
    local: set[int]
    parted: set[int]


def identified(corpus: Corpus) -> Identified:
    kinds, kind, bounds = corpus.column("entities", "type")
    names, name, _ = corpus.column("entities", "name")
    normals, normal, _ = corpus.column("entities", "normal")
    pairs, mention = np.unique(name.astype(np.int64) * len(kinds) + kind, return_inverse=True)
    written = [(kinds[pair % len(kinds)], names[pair // len(kinds)]) for pair in pairs.tolist()]
    counts = dict(zip(written, np.bincount(mention).tolist()))
    things = {n: count for n, count in counts.items() if n[0] not in (*NOT_NAMES, "PERSON")}
    leads = merged(things, one_text=False)
    leads |= _attested(written, mention, normals, normal, leads)

    titles, title, _ = _column(corpus, "title", bounds)
    genders, gender, _ = _column(corpus, "gender", bounds)
    rows = np.flatnonzero(np.array([of == "PERSON" for of, _ in written])[mention])
    held, first, figure, sizes = np.unique(
        row_ids(bounds)[rows].astype(np.int64) << 32 | mention[rows],
        return_index=True,
        return_inverse=True,
        return_counts=True,
    )
    usual = commonest(figure, normal[rows], len(held)).tolist()
    credit = np.array([1.0 if each else 0.05 for each in titles])
    worn = commonest(figure, title[rows], len(held), credit).tolist()
    facts = zip(held.tolist(), usual, worn, gender[rows[first]].tolist(), sizes.tolist())
    figures = [
        Figure(both >> 32, written[both & 2**32 - 1][1], normals[u], titles[t], genders[g], size)
        for both, u, t, g, size in facts
    ]
    people = identities(figures, corpus.language.code)
    types = _Types(corpus, counts, leads, figures, [(who.name, who.key) for who in people])

    # An entity is its name, and what tells it from its namesakes.
    numbers: dict[tuple[Name, Hashable] | None, int] = {None: -1}

    def number(entity: tuple[Name, Hashable] | None) -> int:
        return numbers.setdefault(entity, len(numbers) - 1)

    of_written = [-1 if each[0] == "PERSON" else number(types.of_thing(each)) for each in written]
    nodes = np.array(of_written, np.int64)[mention]
    nodes[rows] = np.array([*map(number, map(types.of_figure, range(len(figures))))], int)[figure]
    entities = [entity[0] for entity in numbers if entity]
    local = {numbers.get((("PERSON", who.name), who.key), -1) for who in people if who.local}
    worn_by, spelt = np.unique(normal.astype(np.int64) * len(titles) + title, return_inverse=True)
    lang = corpus.language.code
    spellings = [
        _titled(lang, titles[pair % len(titles)], normals[pair // len(titles)])
        for pair in worn_by.tolist()
    ]
    return Identified(entities, nodes, spellings, spelt, local, set())


def _column(corpus: Corpus, name: str, bounds: Ints) -> Column:
    try:
        return corpus.column("entities", name)
    except KeyError:  # A workspace of format 1 lacks it.
        return Column([None], np.zeros(bounds[-1], np.int32), bounds)


def _titled(lang: str, title: str | None, normal: str) -> str:
    """Mr and Mrs Collins do not share an alias."""
    return f"{title} {normal}" if title_of(lang, title) and " " not in normal else normal


def _attested(
    written: Sequence[Name],
    mention: Ints,
    normals: Sequence[str],
    normal: Ints,
    leads: Mapping[Name, Name],
) -> dict[Name, Name]:
    """An acronym goes with its expansion everywhere, if the texts that give one all agree."""
    given: dict[str, set[Name]] = defaultdict(set)
    for pair in np.unique(mention.astype(np.int64) * len(normals) + normal).tolist():
        name, spelling = written[pair // len(normals)], normals[pair % len(normals)]
        if name in leads and spelling != name[1] and is_acronym(spelling):
            given[spelling].add(leads[name])
    return {name: min(given[lead[1]]) for name, lead in leads.items() if len(given[lead[1]]) == 1}


class _Types:
    """The corpus's majority decides whether a name is a person's, a thing's, or only a word."""

    def __init__(
        self,
        corpus: Corpus,
        counts: Mapping[Name, int],
        leads: Mapping[Name, Name],
        figures: Sequence[Figure],
        people: Sequence[tuple[str, Hashable]],
    ) -> None:
        self._counts, self._leads, self._figures, self._people = counts, leads, figures, people
        self._rules = grammar(corpus.language.code, corpus.language.script)
        self._lemmas = corpus.counts("morphology", "lemma")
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
            for trade in trades
            if kind == "ORG" and key.endswith(trade)
        }
        self._called: dict[str, Counter[tuple[str, Hashable]]] = defaultdict(Counter)
        for figure, who in zip(figures, people):
            if (key := sound_key(figure.usual)) in self._things:
                self._called[key][who] += figure.mentions

    def of_thing(self, name: Name) -> tuple[Name, Hashable]:
        lead = self._leads.get(name, name)
        if lead[0] in NAMES:
            key = sound_key(lead[1])
            for (person, who), times in (
                self._called[key].most_common(1) if key in self._called else ()
            ):
                if times > (_MAJORITY if person == lead[1] else _DWARFED) * self._sizes[key]:
                    return ("PERSON", person), who
            if lead[0] == "PLACE":
                lead = self._company(key, self._sizes[key]) or lead
        return lead, None

    def of_figure(self, at: int) -> tuple[Name, Hashable] | None:
        figure, (name, who) = self._figures[at], self._people[at]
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
