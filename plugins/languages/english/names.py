"""From a recogniser's spans to names of people, organisations and places."""

import re
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from textmine.api import Document, Layer
from textmine.toolkit.aliases import PARTICLES
from textmine.toolkit.batches import over_tokens, respaced
from textmine.toolkit.capitals import cased
from textmine.toolkit.name_spans import pieces, propagate
from textmine.toolkit.people import name_parts
from textmine.toolkit.rules import Run, is_word, sentence_bounds, where, without_clashes

from .words import gender, is_common, is_distinct, is_only_a_name, listed

_TYPES = {"PERSON": "PERSON", "PER": "PERSON", "ORG": "ORG"}
_TYPES |= dict.fromkeys(("GPE", "LOC", "FAC"), "PLACE")
_CUTS = {
    "(",
    ")",
    "[",
    "]",
    "<",
    ">",
    "/",
    ":",
    ";",
    "@",
    "|",
    "--",
    "—",
    "–",
    "*",
    "...",
    "=",
    "•",
}
_NO_NAME = re.compile(r"[@\\_=]|://|^www\.|\w\.[a-z]{2,4}$(?<!\.com)|\d[:,]\d|^[\d.,-]+$")
_LONGEST_NAME = 4
_AMERICA = ("US", "U.S.")
_SEXES = ("male", "female")


def tidy_names(document: Document, runs: Iterable[Run], trusted: bool) -> list[Run]:
    """A `trusted` recogniser keeps its types. The small model's are checked against word lists."""
    forms, tokens = cased(document), document["tokens"]
    opening = set(sentence_bounds(document))
    found = []
    for first, stop, label in runs:
        if label not in _TYPES:
            continue
        cuts = _CUTS | {form for form in forms[first:stop] if _NO_NAME.search(form)}
        if " - " in document.text[tokens.start[first] : tokens.end[stop - 1]]:
            cuts.add("-")
        for piece in pieces(forms, (first, stop, _TYPES[label]), cuts):
            a, b = _trimmed(forms, piece)
            kind = _checked(forms, (a, b, piece[2]), opening, trusted) if a < b else None
            if kind:
                found += _towns_apart(forms, (a, b, kind))
    found = _joined(document, found)
    found += _listed_names(forms, opening)
    whole = (_hyphenated(document, forms, run) for run in found)
    return propagate(forms, without_clashes(whole), _key, is_distinct)


def _joined(document: Document, runs: Sequence[Run]) -> list[Run]:
    """Halves of one organisation's name, such as "Asia" and "Pacific Forum" around a hyphen."""
    tokens, joined = document["tokens"], list(runs[:1])
    for first, stop, kind in runs[1:]:
        opened, closed, before = joined[-1]
        between = document.text[tokens.end[closed - 1] : tokens.start[first]][:9]
        if kind == before == "ORG" and re.fullmatch("-([a-z]{1,3}-)?", between):
            joined[-1] = opened, stop, kind
        else:
            joined.append((first, stop, kind))
    return joined


def _key(form: str) -> str:
    return form if len(form) < 5 and form.isupper() else form.lower()


def _hyphenated(document: Document, forms: Sequence[str], run: Run) -> Run:
    """ "Al-Qaeda" is three tokens, of which a recogniser may take one."""
    first, stop, kind = run
    start, end = document["tokens"].start, document["tokens"].end
    if first > 1 and forms[first - 1] == "-" and end[first - 2] + 1 == start[first]:
        first -= 2 * (forms[first - 2].lower() in PARTICLES)
    if stop + 1 < len(forms) and forms[stop] == "-" and end[stop - 1] + 1 == start[stop + 1]:
        opens = forms[stop - 1].lower() in PARTICLES or kind == "PERSON"
        stop += 2 * (opens and is_distinct(forms[stop + 1]))
    return first, stop, kind


def _towns_apart(forms: Sequence[str], run: Run) -> list[Run]:
    """A town and its state or country, with or without a comma, are two places."""
    first, stop, kind = run
    town = stop - 1 - (stop - first > 2 and forms[stop - 2] == ",")
    region = forms[stop - 1].lower() in listed("places") or len(forms[stop - 1]) == 2
    whole = " ".join(forms[first:stop]).lower() in listed("places")
    if kind == "PLACE" and town > first and region and not whole and is_distinct(forms[town - 1]):
        return [(first, town, kind), (stop - 1, stop, kind)]
    return [run]


def _trimmed(forms: Sequence[str], run: Run) -> tuple[int, int]:
    """Without an article or a title before it, or a possessive or a job after."""
    first, stop, kind = run
    before = listed("titles") if kind == "PERSON" else listed("sure_titles")
    while first < stop and (
        forms[first].lower().rstrip(".") in before
        or forms[first].lower() in listed("articles")
        or not is_word(forms[first])
    ):
        first += 1
    if kind == "PERSON":
        jobs = (at for at in range(first + 1, stop) if forms[at].lower() in listed("jobs"))
        stop = next(jobs, stop)
    while first < stop and (forms[stop - 1].lower() == "'s" or not is_word(forms[stop - 1])):
        stop -= 1
    return first, stop


def _is_addressed(forms: Sequence[str], stop: int, opening: set[int]) -> bool:
    """Whether a line holds only a name and a comma, as at the head of a letter."""
    word = forms[stop - 1]
    named = word.istitle() and is_distinct(word) and word.lower() not in listed("places")
    return named and stop + 1 in opening and forms[stop] in (",", ":")


def _checked(forms: Sequence[str], run: Run, opening: set[int], trusted: bool) -> str | None:
    """The type that the words themselves point to, or None if they are no name."""
    first, stop, kind = run
    words = [form.lower().rstrip(".") for form in forms[first:stop] if is_word(form)]
    before = forms[first - 1].lower().rstrip(".") if first not in opening else ""
    phrase, several = " ".join(words), len(words) > 1
    if phrase.replace(".", "") in listed("not_names") or all(map(str.islower, forms[first:stop])):
        return None
    if not several and first in opening and _is_addressed(forms, stop, opening):
        return "PERSON"
    if trusted:
        return "PERSON" if not several and kind == "ORG" and gender(phrase) else kind
    if several and not listed("org_words").isdisjoint(words):
        return "ORG"
    if before in listed("titles") and before not in listed("jobs") and len(words) < _LONGEST_NAME:
        return "PERSON"
    if forms[first] in _AMERICA and not several:
        return "PLACE"
    if phrase in listed("organisations"):
        return "ORG"
    if phrase in listed("places") and not (kind == "PERSON" and gender(phrase)):
        return "PLACE"
    if (
        several
        and words[-1] in listed("place_ends")
        and not (kind == "PERSON" and gender(words[0]))
    ):
        return "PLACE"
    if gender(words[0]) and len(words) < _LONGEST_NAME and "&" not in forms[first:stop]:
        plain = not any(is_common(w) and w not in listed("surnames") for w in words[1:] if w[1:])
        if kind == "PERSON" or (plain and (kind == "ORG" or before not in ("in", "near"))):
            return "PERSON"
    if not several and is_common(forms[first]):
        surname = kind != "PLACE" and phrase in listed("surnames")
        return "PERSON" if surname else kind if phrase in listed("bodies") else None
    if several and all(map(is_common, words)):
        person = kind == "PERSON" and words[-1] in listed("surnames")
        return kind if person or kind == "PLACE" or (kind == "ORG" and before) else None
    if not several and kind != "PLACE" and before in ("in", "near") and forms[first].istitle():
        return "PLACE"
    return kind


@lru_cache(200_000)
def _opens_name(form: str) -> bool:
    word = form.lower()
    known = gender(word) or word in listed("places") or word in listed("organisations")
    capital = form[0].isupper() or (len(word) > 4 and not gender(word) and is_only_a_name(word))
    proper = not is_common(word) or word in listed("organisations")
    return form in _AMERICA or (bool(known) and capital and proper)


def _listed_names(forms: Sequence[str], opening: set[int]) -> Iterator[Run]:
    """Well-known names, and people by their first names, for where the recogniser saw none."""
    for first in opening:
        if first + 2 in opening and _is_addressed(forms, first + 1, opening):
            yield first, first + 1, "PERSON"
    for first in where(_opens_name, forms):
        stop = first + 1
        if not gender(forms[first]):
            yield first, stop, "ORG" if forms[first].lower() in listed("organisations") else "PLACE"
            continue
        while (
            stop < min(len(forms), first + 3) and stop not in opening and is_distinct(forms[stop])
        ):
            stop += 1
        yield first, stop, "PERSON"


def mentions(document: Document) -> Layer:
    tokens, names, forms = document["tokens"], document["names"], cased(document)
    rows = []
    for (first, stop), kind in zip(names.covering(tokens), names["type"]):
        normal, value, sex = respaced(tokens, first, forms[first:stop]), None, None
        if kind == "PERSON":
            at = first - 1 - (first > 1 and forms[first - 1] == ".")
            title = forms[at].rstrip(".").title() if first else ""
            sex = next((s for s in _SEXES if title.lower() in listed(f"{s}_titles")), None)
            value = name_parts(normal, is_first=bool(gender(normal)) and not sex)
            value |= {"title": title} if sex else {}
            sex = sex or gender(value.get("first", ""))
        rows.append((first, stop, kind, normal, value, sex))
    return over_tokens(tokens, rows, "type", "normal", "value", "gender")
