"""Whom "he", "she" and "the company" stand for, where just one candidate fits."""

from bisect import bisect_left, bisect_right
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from functools import cache, cached_property
from typing import NamedTuple

import numpy as np

from textmine.api import Document, Language, Layer, annotator
from textmine.toolkit.aliases import name_key
from textmine.toolkit.batches import over_tokens
from textmine.toolkit.joined import Joined
from textmine.toolkit.rules import sentence_bounds

from .datelines import in_datelines
from .grammar import Grammar, grammar, tables
from .speech import speech_edges

# A candidate is sought in the narration of so many sentences, and within so many tokens.
_SENTENCES, _REACH = 3, 150
# A noun this many tokens from a name may describe its bearer.
_APPOSITION = 7
_MAIN = 3
_GENDERS = {"Gender=Masc": "male", "Gender=Fem": "female"}
_NOMINAL = ("NOUN", "PROPN", "ADJ", "DET", "ADP", "NUM", "X", "CCONJ", "PART")


class _Candidate(NamedTuple):
    """A name or an earlier reference. `row` is its entity's, or None for a reference to nobody."""

    first: int
    stop: int
    row: int | None
    gender: str | None


@annotator(provides="references", requires=("tokens", "sentences", "morphology", "entities"))
def references(documents: Sequence[Document], language: Language) -> Sequence[Layer]:
    """Resolve "he", "she" and "the company". `entity` is a row of the entities."""
    joined, rules = Joined.of(documents), grammar(language.code, language.script)
    tokens, entities = joined.layers["tokens"], joined.layers["entities"]
    found = [Layer()] * len(joined)
    if "references" not in tables(language.code):
        return found
    named = entities.passing("type", ("PERSON", "ORG").__contains__)
    places = np.flatnonzero(tokens.recalled("form", _is_reference(language.code), bool))
    owners, filed = tokens.owners(places), in_datelines(joined)
    for at in np.intersect1d(owners, entities.owners(np.flatnonzero(named))).tolist():
        document, rows = joined[at], range(*entities.bounds[at : at + 2].tolist())
        own = places[slice(*owners.searchsorted([at, at + 1]))] - tokens.bounds[at]
        resolver = _Resolver(document, rules, {row - rows[0] for row in filed.intersection(rows)})
        found[at] = over_tokens(document["tokens"], [*resolver.resolved(own.tolist())], "entity")
    return found


@cache
def _is_reference(lang: str) -> Callable[[str], bool]:
    data = tables(lang)["references"]
    pronouns = {data["male"], data["female"], *data["possessive"]}
    nouns = tuple(noun[:-1] for noun in data["companies"])
    return lambda form: (word := form.lower()) in pronouns or word.startswith(nouns)


class _Resolver:
    def __init__(self, document: Document, rules: Grammar, skipped: set[int]) -> None:
        self._document, self._rules = document, rules
        self._data, words = tables(document.lang)["references"], document["morphology"]
        self._forms, self._lemmas = document["tokens"]["form"], words["lemma"]
        self._parts, self._tags = words["pos"], words.columns.get("tag") or words["pos"]
        self._bounds, entities = sentence_bounds(document), document["entities"]
        self._names = entities["name"]
        found: dict[str, list[_Candidate]] = {"PERSON": [], "ORG": []}
        self._in_names: set[int] = set()
        rows = entities.covering(document["tokens"])
        for row, (kind, span, gender) in enumerate(zip(entities["type"], rows, entities["gender"])):
            if kind in found and row not in skipped:
                found[kind].append(_Candidate(*span, row, gender))
            if kind in ("PERSON", "ORG", "PLACE"):
                self._in_names.update(range(*span))
        self._people, self._companies = found["PERSON"], found["ORG"]
        self._times = Counter(n for n, kind in zip(self._names, entities["type"]) if kind == "ORG")

    @cached_property
    def _edges(self) -> list[int]:
        """The tokens at which speech starts and stops."""
        edges = speech_edges(self._document.text)
        return self._document["tokens"].start.searchsorted(edges).tolist()

    def resolved(self, places: Sequence[int]) -> Iterator[tuple[int, int, int]]:
        data = self._data
        pronouns = {data["male"]: "male", data["female"]: "female"}
        earlier: dict[bool, list[_Candidate]] = {True: [], False: []}
        for at in (at for at in places if at not in self._in_names):
            form = self._forms[at].lower()
            gender = (
                pronouns.get(form) or (self._is_kin(at) and data["possessive"].get(form)) or None
            )
            if gender:
                row = self._person(at, gender, earlier[True])
            elif self._lemmas[at].lower() in data["companies"] and self._is_bare(at):
                row = self._company(at, earlier[False])
            else:
                continue
            earlier[bool(gender)].append(_Candidate(at, at + 1, row, gender))
            if row is not None:
                yield at, at + 1, row

    def _is_kin(self, at: int) -> bool:
        return any(self._rules.is_in("kin", lemma) for lemma in self._lemmas[at + 1 : at + 3])

    def _is_bare(self, at: int) -> bool:
        """Whether the noun is singular, and nothing beside it says which company is meant."""
        forms, article = self._forms, self._data.get("article")
        before, after = forms[at - 1].lower() if at else "", forms[at + 1 : at + 2] or [""]
        place = bisect_left(self._people, (at + 1,))
        person = self._people[place : place + 1]
        if at + 1 in self._in_names and not (person and person[0].first == at + 1):
            return False
        if after[0] in ("«", '"', "of") or self._tags[at] == "NNS":
            return False
        if article:
            return before == article and forms[at].islower()
        described = at > 0 and self._parts[at - 1] in ("ADJ", "DET", "NUM")
        return not described and "Number=Plur" not in self._tags[at]

    def _speech(self, at: int) -> int:
        """The number of the speech that a token is in, which is odd, or 0 in the narration."""
        number = bisect_right(self._edges, at)
        return number * (number % 2)

    def _windows(self, at: int) -> Iterator[int]:
        """Where to look back to: the sentence before, and then one more at a time."""
        sentence, voice, seen = bisect_right(self._bounds, at) - 1, self._speech(at), 0
        if not sentence:
            yield 0
        while sentence and seen < _SENTENCES and at - self._bounds[sentence] < _REACH:
            sentence -= 1
            start, end = self._bounds[sentence : sentence + 2]
            if not sentence or voice in (self._speech(start), self._speech(end - 2)):
                seen += 1
                yield start
            elif voice:
                break
        yield self._bounds[sentence]

    def _only(
        self, at: int, lists: Sequence[list[_Candidate]], fits: Callable[[_Candidate], bool]
    ) -> _Candidate | None:
        """The last mention, if the nearest window that has any candidate has just one."""
        voice = self._speech(at)
        for start in self._windows(at):
            near = [
                each
                for some in lists
                for each in some[bisect_left(some, (start,)) : bisect_left(some, (at,))]
                if fits(each) and self._speech(each.first) == voice
            ]
            if near:
                names = {None if each.row is None else self._names[each.row] for each in near}
                return max(near) if len(names) == 1 and None not in names else None
        return None

    def _person(self, at: int, gender: str, earlier: list[_Candidate]) -> int | None:
        found = self._only(at, (self._people, earlier), lambda c: c.gender in (None, gender))
        if not found:
            return None
        start, voice = self._bounds[bisect_right(self._bounds, found.first) - 1], self._speech(at)
        for place in range(start, at):
            rival = self._parts[place] == "NOUN" and self._may_be(place, gender)
            if rival and self._speech(place) == voice and not self._describes(place):
                return None
        return found.row

    def _may_be(self, at: int, gender: str) -> bool:
        """Whether a noun is for one person of this gender."""
        tag, lemma, rules = self._tags[at], self._lemmas[at].lower(), self._rules
        if "Animacy" in tag:
            own = next(filter(None, map(_GENDERS.get, tag.split("|"))), None)
            anybody = rules.is_position(lemma)
            return "Animacy=Anim" in tag and "Number=Sing" in tag and (own == gender or anybody)
        if tag != "NN":
            return False
        own = next((each for each in ("female", "male") if rules.has(each, lemma)), None)
        return own == gender if own else rules.is_position(lemma) or rules.has("anybody", lemma)

    def _describes(self, at: int) -> bool:
        """Whether a noun is of a named person, as in "the mayor, Tom Reed" but not "Reed's son"."""
        forms, place = self._forms, bisect_left(self._people, (at + 1,))
        if place and self._people[place - 1].stop > at:
            return True
        for name in self._people[place : place + 1]:
            between = range(at + 1, name.first)
            nominal = all(self._parts[p] in _NOMINAL or forms[p] in ",.-«»'s" for p in between)
            cases = {"Case=Nom" in self._tags[p] for p in (at, name.first)}
            governed = self._parts[name.first - 1] == "ADP" or len(cases) > 1
            if len(between) < _APPOSITION and nominal and not governed:
                return True
        for name in self._people[max(place - 1, 0) : place]:
            link = self._lemmas[name.stop]
            said = link in ",—–" or any(self._rules.is_in(c, link) for c in ("be", "serve", "have"))
            if said and at - name.stop < 2 * _APPOSITION:
                return True
        before = self._lemmas[max(at - 4, 0) : at]  # "She was the mayor."
        return any(self._rules.is_in(c, lemma) for lemma in before for c in ("be", "as", "appoint"))

    def _company(self, at: int, earlier: list[_Candidate]) -> int | None:
        def fits(each: _Candidate) -> bool:
            words = name_key(self._names[each.row]).split() if each.row is not None else ()
            return not any(self._rules.has("not_companies", word) for word in words)

        found = self._only(at, (self._companies, earlier), fits)
        if not found or found.row is None:
            return None
        # In a text about one company, another that is named in passing is not "the company".
        passing = self._times[self._names[found.row]] * _MAIN < max(self._times.values())
        return None if passing else found.row
