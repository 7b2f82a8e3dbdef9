"""A query's mentions in a selection, through all its languages."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import islice

import numpy as np

from textmine.api import Say, Selection, Snapshot, UnknownWordError, View
from textmine.artifacts import Mentions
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


def hits_of(built: Snapshot, selection: Selection, query: str) -> Hits:
    """A name in Latin letters also stands in Russian documents, so every language is searched."""
    found = {c: built.index(c).find(query, selection.mask(c)) for c in selection.languages}
    spans = selection.fields.spans
    return Hits(
        max(found.values(), key=len).term,
        found,
        np.concatenate([each.documents + spans[code].start for code, each in found.items()]),
        dict(sum((Counter(each.others) for each in found.values()), Counter()).most_common()),
    )


def misspelling(built: Snapshot, query: str) -> UnknownWordError | None:
    """The error for a query with a word that neither the documents nor the language has."""
    for word in (word for word in query.split() if word.isalpha()):
        if not any(built.index(code).keys.get(fold(word)) is not None for code in built.languages):
            space = built.space(built.language_of([word]))
            if not space.find(word):
                return UnknownWordError(word, space.suggestions(word))
    return None


def passed_over(others: dict[str, int]) -> Iterator[View]:
    if others:
        named = ", ".join(f"{term} {n:,}" for term, n in islice(others.items(), _OTHERS_NAMED))
        yield Say(f"not counted: {named}{', …' * (len(others) > _OTHERS_NAMED)}", "quiet")
