"""From the recogniser's spans to names of people, organisations and places."""

import re
from collections.abc import Iterable, Iterator, Sequence

from textmine.api import Document
from textmine.toolkit.capitals import cased
from textmine.toolkit.memo import memoize
from textmine.toolkit.name_spans import pieces, propagate
from textmine.toolkit.rules import Run, sentence_bounds, where, without_clashes

from .words import is_common, is_distinct, listed, share, stem

_TYPES = {"PER": "PERSON", "ORG": "ORG", "LOC": "PLACE"}
_CUTS = frozenset("()•|;/")
_QUOTES = {"«": "»", "„": "“", '"': '"', "“": "”"}
_LATIN = re.compile(r"[A-Z][\w.&'-]*")
_LONGEST_QUOTED = 6


def tidy_names(document: Document, runs: Iterable[Run]) -> list[Run]:
    forms, opening = cased(document), set(sentence_bounds(document))
    found: list[Run] = []
    for first, stop, label in runs:
        kind = _TYPES[label]
        for piece in pieces(forms, (first, stop, kind), _CUTS if kind == "ORG" else _CUTS | {","}):
            for run in _apart(forms, piece):
                if checked := _checked(forms, run, opening, found[-1] if found else None):
                    found.append((run[0], run[1], checked))
    found += [*_quoted(forms), *_known(forms, opening)]
    return propagate(forms, without_clashes(found), stem, is_distinct)


def _apart(forms: Sequence[str], run: Run) -> Iterator[Run]:
    """A name in quotes without the words before it, and a person without their organisation."""
    first, stop, kind = run
    for at in range(first + 1, stop):
        if forms[at] in _QUOTES and kind == "ORG":
            closed = forms[stop - 1] == _QUOTES[forms[at]] and at < stop - 1
            if at - first > 1 or not listed("descriptors").fullmatch(forms[first].lower()):
                yield first, at, kind
            yield from pieces(forms, (at + 1, stop - closed, kind), ())
            return
        named = forms[at].istitle() and share(forms[at], "Name") > 0.5 and at + 1 < stop
        before = forms[at - 1]
        if named and kind == "ORG" and is_distinct(before) and is_distinct(forms[at + 1]):
            yield from ((first, at, kind), (at, stop, "PERSON"))
            return
    yield run


def _checked(forms: Sequence[str], run: Run, opening: set[int], last: Run | None) -> str | None:
    """The type that the words themselves point to, or None if they are no name."""
    first, stop, kind = run
    phrase, alone = " ".join(forms[first:stop]).lower(), stop - first == 1
    quoted = first > 1 and forms[first - 1] in _QUOTES
    before = forms[first - 1 - quoted].lower() if first else ""
    if listed("not_names").fullmatch(phrase) or (
        kind == "ORG" and quoted and listed("things").fullmatch(before)
    ):
        return None
    if listed("unions").fullmatch(phrase):
        return "ORG"
    if before == "(" and last and last[1] >= first - 2 and phrase.isascii():
        return last[2]
    if (
        alone
        and first in opening
        and is_common(phrase)
        and not share(phrase)
        and not forms[first].isupper()
    ):
        return None
    if alone and share(phrase, "Geox") == 1 and not quoted and kind == "PERSON":
        return "PLACE"
    return kind


def _quoted(forms: Sequence[str]) -> Iterator[Run]:
    """Компания «Рассвет»."""
    for at in where(_QUOTES.__contains__, forms):
        inside = forms[at + 1 : at + 2 + _LONGEST_QUOTED]
        closing = _QUOTES[forms[at]]
        named = at and closing in inside and inside[0][0].isupper()
        if named and listed("descriptors").fullmatch(forms[at - 1].lower()):
            yield at + 1, at + 1 + inside.index(closing), "ORG"


@memoize
def _listed_as(form: str) -> str | None:
    if not form[0].isupper() or len(form) < 3:
        return None
    if _LATIN.fullmatch(form):
        return "latin"
    return "PLACE" if share(form, "Geox") > 0.7 else "PERSON" if share(form, "Name") > 0.7 else None


def _known(forms: Sequence[str], opening: set[int]) -> Iterator[Run]:
    """Names that the dictionary knows, for where the recogniser saw none."""
    for first in where(_listed_as, forms):
        kind, stop = _listed_as(forms[first]), first + 1
        if kind == "PLACE":
            yield first, stop, kind
        elif kind == "PERSON":
            while (
                stop < min(len(forms), first + 3) and stop not in opening and forms[stop].istitle()
            ):
                stop += 1
            if stop > first + 1:
                yield first, stop, kind
        elif first and listed("descriptors").fullmatch(forms[first - 1].lower()):
            while stop < min(len(forms), first + 4) and _LATIN.fullmatch(forms[stop]):
                stop += 1
            yield first, stop, "ORG"
