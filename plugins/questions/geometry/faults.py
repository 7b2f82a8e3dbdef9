"""Faults of agreement and government in a tagged sentence."""

import re
from collections.abc import Iterator
from functools import cache
from itertools import pairwise
from typing import Any

from textmine.api import Document, language_data
from textmine.toolkit.spelling import fold

from .seeds import HERE

_SECOND_CASES = {"gen2": "gent", "acc2": "accs", "loc2": "loct"}


def faults(document: Document) -> list[str]:
    """The names of the rules that the sentences break."""
    forms, tags = list(map(fold, document["tokens"]["form"])), document["morphology"]["tag"]
    check = _russian if document.lang == "ru" else _english
    sentences = document["sentences"].covering(document["tokens"])
    return [name for a, b in sentences for name in check(forms[a:b], list(tags[a:b]))]


@cache
def _patterns() -> dict[str, re.Pattern[str]]:
    rules = language_data(HERE / "en/rules.toml")
    return {
        name: re.compile(re.sub(r"<(\w+)>", lambda m: rules["parts"][m[1]], "|".join(patterns)))
        for name, patterns in rules["faults"].items()
    }


def _english(forms: list[str], tags: list[str]) -> Iterator[str]:
    line = " " + "".join(f"{form}/{tag} " for form, tag in zip(forms, tags))
    return (name for name, pattern in _patterns().items() if pattern.search(line))


@cache
def _analyser() -> Any:
    from pymorphy3 import MorphAnalyzer

    return MorphAnalyzer()


def _readings(form: str, *parts: str) -> list[Any]:
    """The dictionary's readings: the tagger's would be bent to fit the neighbours."""
    known = _analyser().word_is_known(form)
    return [tag for tag in _analyser().tag(form) if tag.POS in parts] if known else []


def _case(tag: Any) -> str:
    return _SECOND_CASES.get(str(tag.case), str(tag.case))


def _agree(a: Any, b: Any) -> bool:
    genders = a.number == "plur" or None in (a.gender, b.gender) or a.gender == b.gender
    return a.number == b.number and (genders or "ms-f" in a or "ms-f" in b)


def _russian(forms: list[str], tags: list[str]) -> Iterator[str]:
    parts = [tag.partition("|")[0] for tag in tags]
    cases = language_data(HERE / "ru/rules.toml")["cases"]
    for place, (form, after) in enumerate(pairwise(forms)):
        part, following, before = parts[place], parts[place + 1], parts[max(place - 3, 0) : place]
        # Numerals and lists have agreement of their own.
        if {"NUM", "CCONJ"}.intersection(before):
            continue
        if part in ("ADJ", "DET") and following == "NOUN":
            adjectives, nouns = _readings(form, "ADJF", "PRTF"), _readings(after, "NOUN")
            fits = [_agree(a, n) and _case(a) == _case(n) for a in adjectives for n in nouns]
            if fits and not any(fits) and not _readings(form, "NOUN"):
                yield "adjective and noun"
        elif part == "ADP" and following in ("NOUN", "PRON", "ADJ"):
            governed = {case for case, words in cases.items() if form in words.split()}
            found = {_case(tag) for tag in _readings(after, "NOUN", "NPRO", "ADJF", "PRTF")}
            if governed and found and governed.isdisjoint(found):
                yield "preposition and case"
        elif part in ("NOUN", "PROPN", "PRON") and "Case=Nom" in tags[place]:
            subjects = [tag for tag in _readings(form, "NOUN", "NPRO") if tag.case == "nomn"]
            verbs = _readings(after, "VERB") if following in ("VERB", "AUX") else []
            fits = [
                _agree(s, v) and v.person in (None, s.person or "3per")
                for s in subjects
                for v in verbs
            ]
            if fits and not any(fits):
                yield "subject and verb"
