"""A document's terms as a corpus counts them: stop words out, and phrases joined."""

from collections.abc import Container, Iterable
from itertools import compress

import numpy as np

from textmine.document import Document, Layer
from textmine.toolkit.spelling import fold, folded
from textmine.toolkit.vocabulary import Vocabulary

NAMES = ("PERSON", "ORG", "PLACE")
VALUES = ("DATE", "MONEY", "MEASURE", "PHONE", "EMAIL", "URL", "ADDRESS", "LAW", "BANK", "PASSPORT")
# Any other type of entity, such as a gazetteer's, is a name of something.
NOT_NAMES = frozenset({*VALUES, "POSITION", "CONCEPT", "DEFINITION"})


def is_stop_word(term: str, stop_words: Container[str], base: Vocabulary | None = None) -> bool:
    """An acronym such as "WHO" is not one, nor is a name that the base knows, such as "May"."""
    if fold(term) not in stop_words or (term.isupper() and len(term) > 1):
        return False
    return not (base and (twins := base.twins(fold(term))) and base.terms[twins[1]] == term)


def without_overlaps(openers: Iterable[int]) -> list[int]:
    """Of the places where a two-term phrase could open, those that do, from left to right."""
    kept: list[int] = []
    for place in openers:
        if not kept or place > kept[-1] + 1:
            kept.append(place)
    return kept


def terms_of(document: Document, stop_words: Container[str], corpus: Vocabulary | None) -> Layer:
    """Spans with a `term` and its `kind`. The phrases are those that the corpus has."""
    layer = document["terms"]
    terms, kinds, phrases = list(layer["term"]), list(layer["kind"]), layer["phrase"]
    distinct = set(terms)
    listed = compress(distinct, map(stop_words.__contains__, map(folded, distinct)))
    stopped = {term for term in listed if is_stop_word(term, stop_words)}
    if corpus:
        stopped -= {corpus.terms[row] for row in map(corpus.spelt, stopped) if row is not None}
    kept, ends = [term not in stopped for term in terms], layer.end.copy()
    for place in without_overlaps(
        place
        for place, phrase in enumerate(phrases if corpus else ())
        if phrase and corpus and corpus.term(fold(phrase)) is not None
    ):
        terms[place], kinds[place], ends[place] = phrases[place], "PHRASE", ends[place + 1]
        kept[place], kept[place + 1] = True, False
    rows = np.flatnonzero(kept)
    terms, kinds = list(compress(terms, kept)), list(compress(kinds, kept))
    return Layer(layer.start[rows], ends[rows], term=terms, kind=kinds)
