"""Terms: the names and content words of a document, each as one unit."""

import re
from collections.abc import Iterator, Sequence
from functools import lru_cache

from textmine.analysis.terms import NAMES
from textmine.api import Document, Layer, annotator
from textmine.spelling import fold
from textmine.text.batches import over_tokens, respaced

_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"}
_WORDLIKE = re.compile(r"(?=.*[^\W\d_].*[^\W_]|.*[^\W_].*[^\W\d_])[^\W_][\w'&+.-]{1,39}")
_LONGEST_NAME = 8


@annotator(provides="terms", requires=("tokens", "morphology", "entities", "groups"))
def terms(documents: Sequence[Document]) -> Iterator[Layer]:
    """Make each name and each content word a term.

    `form` is how the text spells it. `phrase` is the dictionary form of the noun group that it
    opens with the next term, if it does.
    """
    return map(_terms, documents)


def _terms(document: Document) -> Layer:
    tokens, morphology, groups = document["tokens"], document["morphology"], document["groups"]
    forms, lemmas, parts = tokens["form"], morphology["lemma"], morphology["pos"]
    names = _names(document)
    phrases = dict(zip(groups.covering(tokens), groups["normal"]))
    rows: list[list[object]] = []
    free = 0
    for place, pos in enumerate(parts):
        if place < free:
            continue
        if place in names:
            free, term, kind = names[place]
            rows.append([place, free, term, kind, respaced(tokens, place, forms[place:free]), None])
        elif pos in _CONTENT and _is_wordlike(lemmas[place]):
            if rows and rows[-1][0] == place - 1 and rows[-1][3] not in NAMES:
                rows[-1][5] = phrases.get((place - 1, place + 1))
            rows.append([place, place + 1, lemmas[place], pos, forms[place], None])
    return over_tokens(tokens, rows, "term", "kind", "form", "phrase")


@lru_cache(200_000)
def _is_wordlike(lemma: str) -> bool:
    return len(lemma) <= 40 and _WORDLIKE.fullmatch(lemma) is not None


def _names(document: Document) -> dict[int, tuple[int, str, str]]:
    """For each name's first token: its stop token, its term and its type."""
    entities = document["entities"]
    found = [
        (first, stop, normal, kind)
        for (first, stop), normal, kind in zip(
            entities.covering(document["tokens"]), entities["normal"], entities["type"]
        )
        if kind in NAMES and 0 < stop - first <= _LONGEST_NAME and len(normal) > 1
    ]
    # A surname stands for the one person of the document who bears it.
    bearers: dict[str, set[str]] = {}
    for _, _, normal, kind in found:
        if kind == "PERSON" and " " in normal:
            bearers.setdefault(fold(normal.rpartition(" ")[2]), set()).add(normal)
    names = {}
    for first, stop, normal, kind in found:
        if len(people := bearers.get(fold(normal), set())) == 1:
            normal, kind = min(people), "PERSON"
        names[first] = (stop, normal, kind)
    return names
