"""Which English words are also names, by the capitals that people give them."""

import calendar
import re
from collections.abc import Iterable, Mapping
from pathlib import Path

import numpy as np

from textmine.api import Artifact, language_data
from textmine.artifacts.vectors import Vectors
from textmine.toolkit.lemma_vectors import ADVERB, VERB
from textmine.toolkit.twins import Senses, Twins, among

from .words import is_only_a_name, listed

# How many times commoner a word is with capitals than without, by the ranks of its spellings:
# for a sure name, at most for a sure common word, and at least for one that may be both.
_NAME, _COMMON, _BOTH = 2, 0.7, 0.85
_NAME_SENSE = 0.43
# An acronym is surely one if its spelling with dots ranks this high.
_DOTTED = 10_000


def twins_in(artifact: Artifact, ranks: Mapping[str, int]) -> dict[str, Twins]:
    base = Vectors(artifact)
    terms, parts = list(base.terms)[: len(base.weight)], artifact["parts"][: len(base.weight)]

    def rank(spelling: str) -> int:
        return ranks.get(spelling, len(ranks)) + 1

    def capitalised(word: str) -> str:
        return min(word.title(), word.upper(), key=rank)

    def lead(term: str) -> float:
        word = term.lower()
        return rank(word) / rank(capitalised(word) if term == word else term)

    leads, lower = np.array([*map(lead, terms)]), np.array([*map(str.islower, terms)])
    senses = Senses(
        artifact, (leads > _NAME) & ~lower & (parts & ADVERB == 0), (leads < _COMMON) & (parts > 0)
    )
    found = {**_of_classes(base), **_acronyms(base, (s for s in ranks if rank(s) < _DOTTED))}
    peoples = re.compile(
        language_data(Path(__file__).with_name("morphology.toml"))["peoples"], re.X
    )
    for row in np.flatnonzero(parts).tolist():
        word = terms[row].lower()
        # "british" is only a careless "British", but "polish" is also a verb.
        both = parts[row] & VERB if peoples.fullmatch(word) else leads[row] > _BOTH
        if not both or is_only_a_name(word):
            continue
        if twins := senses.parted(word, base.vectors[row], _NAME_SENSE):
            found[capitalised(word) if lower[row] else terms[row]] = twins
    return found


def _of_classes(base: Vectors) -> dict[str, Twins]:
    """First names and months that are common words too, each among the rest of its class."""
    found = {}
    months = {month.lower() for month in calendar.month_name[1:]}
    for members in (listed("male"), listed("female"), months):
        rows = {word: row for word in sorted(members) if (row := base.term(word)) is not None}
        common = [word for word, row in rows.items() if base.terms[row].islower()]
        fellows = base.vectors[[row for word, row in rows.items() if word not in common]]
        for word in common:
            if members is months or word in listed("also_common"):
                found[word.title()] = among(base.vectors[rows[word]], fellows)
    return found


def _acronyms(base: Vectors, spellings: Iterable[str]) -> dict[str, Twins]:
    """ "US" has the vector of "U.S."."""
    found = {}
    for dotted in spellings:
        name = dotted.replace(".", "")
        if len(name) > 1 and name.isupper() and dotted == ".".join(name) + ".":
            word, short = base.term(name.lower()), base.find(dotted.lower())
            if word is not None and short is not None and base.terms[word].islower():
                found[name] = Twins(base.vectors[short], base.vectors[word])
    return found
