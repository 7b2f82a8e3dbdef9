"""A document's terms as a corpus counts them: stop words out, and phrases joined."""

from collections.abc import Container, Iterable, Iterator

from textmine.analysis.vocabulary import Vocabulary
from textmine.document import Document, Span
from textmine.spelling import fold

NAMES = ("PERSON", "ORG", "PLACE")
VALUES = ("DATE", "MONEY", "MEASURE", "PHONE", "EMAIL", "URL", "ADDRESS", "LAW", "BANK", "PASSPORT")
# Any other type of entity, such as a gazetteer's, is a name of something.
NOT_NAMES = frozenset({*VALUES, "POSITION", "CONCEPT", "DEFINITION"})


def is_stop_word(term: str, stop_words: Container[str]) -> bool:
    """An acronym such as "WHO" is not one."""
    return fold(term) in stop_words and not (term.isupper() and len(term) > 1)


def without_overlaps(openers: Iterable[int]) -> list[int]:
    """Of the places where a two-term phrase could open, those that do, from left to right."""
    kept: list[int] = []
    for place in openers:
        if not kept or place > kept[-1] + 1:
            kept.append(place)
    return kept


def terms_of(
    document: Document, stop_words: Container[str], corpus: Vocabulary | None
) -> Iterator[Span]:
    """Spans with a `term` and its `kind`. The phrases are those that the corpus has."""
    layer = document["terms"]
    terms, kinds, phrases = layer["term"], layer["kind"], layer["phrase"]
    openers = set(
        without_overlaps(
            place
            for place, phrase in enumerate(phrases)
            if phrase and corpus and corpus.term(fold(phrase)) is not None
        )
    )
    starts, ends = layer.start.tolist(), layer.end.tolist()
    for place, term in enumerate(terms):
        if place in openers:
            yield Span(starts[place], ends[place + 1], term=phrases[place], kind="PHRASE")
        elif place - 1 not in openers and not is_stop_word(term, stop_words):
            yield Span(starts[place], ends[place], term=term, kind=kinds[place])
