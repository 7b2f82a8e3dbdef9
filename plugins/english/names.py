"""From the recogniser's spans to names of people, organisations and places."""

from collections.abc import Iterable

from textmine.api import Document

_TYPES = {"PERSON": "PERSON", "ORG": "ORG", "GPE": "PLACE", "LOC": "PLACE", "FAC": "PLACE"}


def tidy_names(
    document: Document, runs: Iterable[tuple[int, int, str]]
) -> list[tuple[int, int, str]]:
    """The spans of our types, without an article before them or a possessive after."""
    forms, names = document["tokens"]["form"], []
    for first, stop, kind in runs:
        if kind not in _TYPES:
            continue
        while first < stop and (forms[first].lower() == "the" or not _is_word(forms[first])):
            first += 1
        while first < stop and (forms[stop - 1].lower() == "'s" or not _is_word(forms[stop - 1])):
            stop -= 1
        if any(map(str.isalpha, "".join(forms[first:stop]))):
            names.append((first, stop, _TYPES[kind]))
    return names


def _is_word(form: str) -> bool:
    return any(map(str.isalnum, form))
