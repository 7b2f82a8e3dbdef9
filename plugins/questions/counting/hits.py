"""A query's mentions in a selection, through all its languages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from textmine.api import Say, Selection, Snapshot, UnknownWordError, View
from textmine.artifacts import Mentions
from textmine.artifacts.crossed_mentions import mentions_in
from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import fold

_OTHERS_NAMED = 4


@dataclass(frozen=True)
class Hits:
    """Mention i is in `documents[i]`, as `Fields` numbers them. They are in order."""

    term: str
    by_language: dict[str, Mentions]
    documents: Ints
    others: dict[str, int]
    # The mentions of each translation that is counted, and of each that is too doubtful.
    translations: dict[str, int]
    doubtful: dict[str, int]


def hits_of(built: Snapshot, selection: Selection, query: str) -> Hits:
    """Every language is searched, for the query as it is written and for its translations."""
    found = {c: mentions_in(built, c, query, selection.mask(c)) for c in selection.languages}
    spans = selection.fields.spans

    def added(name: str) -> dict[str, int]:
        tables = (Counter[str](getattr(each, name)) for each in found.values())
        return dict(sum(tables, Counter[str]()).most_common())

    return Hits(
        max(found.values(), key=lambda each: len(each) - sum(each.translations.values())).term,
        dict(found),
        np.concatenate([each.documents + spans[code].start for code, each in found.items()]),
        *map(added, ("others", "translations", "doubtful")),
    )


def misspelling(built: Snapshot, query: str) -> UnknownWordError | None:
    """The error for a query with a word that neither the documents nor the language has."""
    for word in (word for word in query.split() if word.isalpha()):
        if not any(built.index(code).keys.get(fold(word)) is not None for code in built.languages):
            if (lang := built.language_of([word])) not in built.languages:
                continue  # Its vectors might have to be fetched.
            space = built.space(lang)
            if not space.find(word):
                return UnknownWordError(word, space.suggestions(word))
    return None


def passed_over(others: dict[str, int]) -> Iterator[View]:
    if others:
        yield Say(f"not counted: {_named(others)}", "quiet")


def translated(term: str, translations: dict[str, int], doubtful: dict[str, int]) -> Iterator[str]:
    """What there is to say of a term in the other languages."""
    if translations:
        yield f"{term} is counted across languages as {_named(translations, len(translations))}"
    if doubtful:
        yield f"not counted, as doubtful translations of {term}: {_named(doubtful)}"


def _named(counts: dict[str, int], most: int = _OTHERS_NAMED) -> str:
    named = ", ".join(f"{term} {n:,}" for term, n in islice(counts.items(), most))
    return named + ", …" * (len(counts) > most)
