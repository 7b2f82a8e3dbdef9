"""A name's bounds and type, as most of a document's mentions have them, and a person's title."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterator, Mapping, Sequence

from textmine.api import Document, Span
from textmine.toolkit.aliases import PARTICLES
from textmine.toolkit.people import given_name, name_parts
from textmine.toolkit.terms import NAMES

from .grammar import Grammar
from .not_people import is_titled, without_false_people
from .persons import parsed, title_of

_WORD = re.compile(r"\S+")
# A type has to be this many times as common as another to replace it.
_MAJORITY, _OFTEN = 2, 5
_PROPER = ("PROPN", "X")


def by_majority(document: Document, names: Sequence[Span], rules: Grammar) -> list[Span]:
    """The names with their usual types, and without the words that were taken in by mistake."""
    names = [span for span in names if "--" not in span.normal]  # A token such as "Tom.--Well".
    people = [span.normal for span in names if span.type == "PERSON"]
    if not people:
        _retype(document, names)
        return names
    alone = Counter(people)
    single = _single_words(document, names, alone) if len(people) >= _OFTEN else {}
    met: set[str] = set()
    mended: list[Span] = []
    for span in names:
        several = span.type == "PERSON" and " " in span.normal
        rare = several and alone[span.normal] < _OFTEN
        if several and mended and (whole := _surname_first(document, mended[-1], span)):
            mended[-1] = whole
        elif rare and (two := _two(document, span, single) or _surnames(document, span, rules)):
            mended += two
        else:
            mended += _pieces(document, span, alone, met) if several else [span]
        met.update(span.normal.split())
    _retype(document, mended)
    frequent = {normal for normal, times in alone.items() if times >= _OFTEN}
    return without_false_people(document, mended, frequent, rules)


def add_titles(document: Document, names: Sequence[Span], rules: Grammar) -> None:
    """Give each person a `title`: None, or a word before the name such as "Mrs." or "President"."""
    if not (people := [span for span in names if span.type == "PERSON"]):
        return
    tokens, lemmas = document["tokens"], document["morphology"]["lemma"]
    forms = tokens["form"]
    for span, first in zip(people, tokens.start.searchsorted([s.start for s in people]).tolist()):
        at = first - 1 - (first > 1 and forms[first - 1] == "." and len(forms[first - 2]) < 4)
        span.title = None
        if at < 0:
            continue
        if not forms[at].isascii() and title_of(document.lang, lemmas[at]):
            span.title = lemmas[at].lower()
        elif (known := title_of(document.lang, forms[at])) and (
            known.kin or forms[at][0].isupper()
        ):
            span.title = "".join(forms[at:first]).title()
        elif forms[at][0].isupper() and forms[at].isascii() and rules.is_position(lemmas[at]):
            span.title = forms[at].title()


def _single_words(
    document: Document, names: Sequence[Span], alone: Mapping[str, int]
) -> dict[str, Span]:
    """An example of each word that is often a person by itself, by how it is written."""
    return {
        document.text[span.start : span.end]: span
        for span in names
        if span.type == "PERSON" and alone[span.normal] >= _OFTEN and " " not in span.normal
    }


def _surname_first(document: Document, before: Span, span: Span) -> Span | None:
    """One person of "Швабрин Алексей Иваныч", if both are in the nominative."""
    if before.end + 1 != span.start or before.type != "PERSON" or before.gender != span.gender:
        return None
    normal, called = f"{before.normal} {span.normal}", parsed(document.lang, span.normal)
    if called.last or " " in before.normal or parsed(document.lang, before.normal).first:
        return None
    if document.text[before.start : span.end] != normal:
        return None
    value = dict(zip(("last", "first", "middle"), normal.split()))
    return Span(
        before.start, span.end, type="PERSON", normal=normal, value=value, gender=span.gender
    )


def _two(document: Document, span: Span, single: Mapping[str, Span]) -> list[Span]:
    """A man and a woman who stand side by side, as in "спросила Базарова Катя"."""
    words = [*_WORD.finditer(document.text, span.start, span.end)]
    if span.normal.isascii() or len(words) != 2:
        return []
    if not all(word.group() in single for word in words):
        return []
    a, b = (single[word.group()] for word in words)
    genders = {getattr(given_name(each.normal), "gender", each.gender) for each in (a, b)}
    # In "Маша Миронова" the surname is hers, though by itself it is mostly her father's genitive.
    if genders != {"male", "female"} or b.normal != span.normal.rpartition(" ")[2]:
        return []
    places = ({"start": word.start(), "end": word.end()} for word in words)
    return [Span(**vars(each) | place) for each, place in zip((a, b), places)]


def _surnames(document: Document, span: Span, rules: Grammar) -> list[Span]:
    """Two surnames side by side, as in "письмо Януковича Меркель", where the first is declined."""
    words, normals = [*_WORD.finditer(document.text, span.start, span.end)], span.normal.split()
    if not len(words) == len(normals) == 2 or any(given_name(n) or "." in n for n in normals):
        return []
    first, second = (word.group() for word in words)
    if not (rules.has("surnames", normals[0]) and first != normals[0] and second == normals[1]):
        return []
    return [
        Span(*word.span(), type="PERSON", normal=normal, value=_parts(normal), gender=None)
        for word, normal in zip(words, normals)
    ]


def _pieces(
    document: Document, span: Span, alone: Mapping[str, int], met: set[str]
) -> Iterator[Span]:
    """Of "John to Elinor" two people, and of "Console Lady Catherine" one."""
    words = span.normal.split()
    if len(words) == 2 and span.normal.istitle() and given_name(words[0]):
        yield span
        return
    places = [word.span() for word in _WORD.finditer(document.text, span.start, span.end)]
    if len(places) != len(words):
        yield span
        return
    runs, first = [], 0
    for at, word in enumerate(words):
        titled = at + 1 < len(words) and title_of(document.lang, word)
        joins = 0 < at < len(words) - 1 and word in PARTICLES
        joins = joins and min(alone.get(words[n], 0) for n in (at - 1, at + 1)) < _OFTEN
        linking = word.islower() and words[0][0].isupper() and alone.get(words[0], 0) > 0
        if titled or (linking and not joins):
            runs += [(first, at)] * (first < at and " ".join(words[first:at]) in alone)
            first = at + 1
    if not first and (rest := " ".join(words[1:])) not in ("", *PARTICLES):
        outnumbered = alone.get(rest, 0) > _MAJORITY * alone[span.normal] and words[1] in met
        first = 1 if outnumbered and _is_plain(document, places[0][0], words[0]) else 0
    runs += [(first, len(words))] * (first < len(words))
    if runs == [(0, len(words))]:
        yield span
        return
    for first, stop in runs:
        normal = " ".join(words[first:stop])
        start, end = places[first][0], places[stop - 1][1]
        yield Span(start, end, type="PERSON", normal=normal, value=_parts(normal), gender=None)


def _is_plain(document: Document, start: int, word: str) -> bool:
    """Whether a word is no given name, and is not tagged as a name or opens a sentence."""
    if given_name(word) or len(word.rstrip(".")) == 1:
        return False
    part = document["morphology"]["pos"][int(document["tokens"].start.searchsorted(start))]
    opening = document["sentences"].start
    return part not in _PROPER or start - opening[opening.searchsorted(start, "right") - 1] < 3


def _parts(normal: str) -> dict[str, str]:
    return name_parts(normal, is_first=bool(given_name(normal)))


def _retype(document: Document, names: Sequence[Span]) -> None:
    if len(names) <= _MAJORITY:
        return
    votes: dict[str, Counter[str]] = defaultdict(Counter)
    for (normal, kind), count in Counter((s.normal, s.type) for s in names).items():
        if count > _MAJORITY and kind in NAMES:
            votes[normal][kind] = count
    for span in names if votes else ():
        if span.normal in votes and span.type in NAMES:
            tally = votes[span.normal]
            kind = max(tally, key=tally.__getitem__)
            if tally[kind] > _MAJORITY * max(tally[span.type], 1) and not is_titled(document, span):
                span.type, span.value = kind, _parts(span.normal) if kind == "PERSON" else None
