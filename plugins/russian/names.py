"""From the recogniser's spans to names of people, organisations and places."""

from collections.abc import Iterable, Sequence

from textmine.api import Document

_TYPES = {"PER": "PERSON", "ORG": "ORG", "LOC": "PLACE"}


def tidy_names(
    document: Document, runs: Iterable[tuple[int, int, str]]
) -> list[tuple[int, int, str]]:
    """The spans, without stray punctuation at their edges."""
    forms, names = document["tokens"]["form"], []
    for first, stop, kind in runs:
        while first < stop and not any(map(str.isalnum, forms[first])):
            first += 1
        while first < stop and not _ends_name(forms[first:stop]):
            stop -= 1
        if kind in _TYPES and any(map(str.isalpha, "".join(forms[first:stop]))):
            names.append((first, stop, _TYPES[kind]))
    return names


def _ends_name(forms: Sequence[str]) -> bool:
    """A name ends with a word, an initial's dot, or the mark that closes one opened in it."""
    *before, last = forms
    opening = {"»": "«", '"': '"', ")": "(", "”": "“", "“": "„"}.get(last)
    initial = last == "." and bool(before) and len(before[-1]) == 1
    return initial or opening in before or any(map(str.isalnum, last))
