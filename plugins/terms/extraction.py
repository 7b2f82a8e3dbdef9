"""Terms: the names and content words of a document, each as one unit."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from pathlib import Path
from typing import Any

from textmine.api import Document, Language, Layer, annotator, word_list
from textmine.toolkit.batches import over_tokens, respaced
from textmine.toolkit.memo import memoize
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES, NOT_NAMES

_CONTENT = {"NOUN", "PROPN", "VERB", "ADJ", "ADV", "X"}
_WORDLIKE = re.compile(r"(?=.*[^\W\d_].*[^\W_]|.*[^\W_].*[^\W\d_])[^\W_][\w'&+.-]{1,39}")
_LONGEST_NAME = 8


@annotator(provides="terms", requires=("tokens", "morphology", "entities", "groups"))
def terms(
    documents: Sequence[Document], language: Language, *, stop_words: Sequence[str] = ()
) -> Iterator[Layer]:
    """Make each name and each content word a term.

    `form` is how the text spells it. `phrase` is the dictionary form of the noun group that it
    opens with the next term, if it does. `stop_words` are never terms, in any inflection.
    """
    stopped = {fold(language.script(str(word))) for word in stop_words}
    return (_terms(document, language.script, stopped) for document in documents)


def _terms(document: Document, script: Callable[[str], str], stopped: set[str]) -> Layer:
    tokens, morphology, groups = document["tokens"], document["morphology"], document["groups"]
    forms, lemmas, parts = tokens["form"], morphology["lemma"], morphology["pos"]
    names, pointers = _names(document), _pointing_words(document.lang)
    phrases = dict(zip(groups.covering(tokens), groups["normal"]))
    rows: list[list[Any]] = []
    free = 0
    for place, pos in enumerate(parts):
        if place < free:
            continue
        if place in names:
            free, term, kind = names[place]
            rows.append([place, free, term, kind, respaced(tokens, place, forms[place:free]), None])
        elif pos in _CONTENT and _is_wordlike(lemmas[place]):
            if rows and rows[-1][0] == place - 1 and rows[-1][3] not in NAMES:
                passing = fold(lemmas[place - 1]) in pointers and parts[place - 1] != "PROPN"
                # "high-profile case" has no "profile case" in it.
                passing |= place > 1 and document.text[tokens.start[place - 1] - 1] == "-"
                rows[-1][5] = None if passing else phrases.get((place - 1, place + 1))
            term = lemmas[place]
            if pos == "NOUN" and document.lang == "ru" and _has_own_capital(forms, place):
                term = term.capitalize()
            rows.append([place, place + 1, term, pos, forms[place], None])
    if script is not str:
        for row in rows:
            row[2], row[4] = script(row[2]), script(row[4])
    if stopped:
        gone = {row[0] for row in rows if fold(row[2]) in stopped or fold(row[4]) in stopped}
        for row in rows:
            if row[1] in gone or fold(row[5] or "") in stopped:
                row[5] = None
        rows = [row for row in rows if row[0] not in gone]
    return over_tokens(tokens, rows, "term", "kind", "form", "phrase")


@cache
def _pointing_words(lang: str) -> frozenset[str]:
    path = Path(__file__).with_name(f"pointing.{lang}.txt")
    return word_list(path) if path.exists() else frozenset()


def _has_own_capital(forms: Sequence[str], place: int) -> bool:
    """The Russian tagger takes "Газель" for a common noun, even in the middle of a sentence."""
    if not place or not forms[place].istitle():
        return False
    quoted = place > 1 and forms[place - 1] in '«"„“'
    return forms[place - 1].islower() or (quoted and forms[place - 2].isalpha())


@memoize
def _is_wordlike(lemma: str) -> bool:
    return len(lemma) <= 40 and _WORDLIKE.fullmatch(lemma) is not None


def _names(document: Document) -> dict[int, tuple[int, str, str]]:
    """For each name's first token: its stop token, its term and its type."""
    entities = document["entities"]
    return {
        first: (stop, name, kind if kind in NAMES else "PROPN")
        for (first, stop), name, kind in zip(
            entities.covering(document["tokens"]), entities["name"], entities["type"]
        )
        if kind not in NOT_NAMES and 0 < stop - first <= _LONGEST_NAME and len(name) > 1
    }
