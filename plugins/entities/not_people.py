"""A document's frequent "people" who are places, families, ships, animals or mere words."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence
from functools import cache

from textmine.api import Document, Span
from textmine.toolkit.people import given_name
from textmine.toolkit.rules import expand

from .evidence import Evidence
from .grammar import Grammar, tables
from .persons import title_of

# People are "at" or "in" a place in this share of its mentions, and so many times at least.
_PLACED, _OFTEN = 0.15, 4
# With this share of its mentions at the start of a sentence, a word may owe its capital to that.
_OPENING = 0.9
# A family that is named so often would pass for one of the main people.
_PROMINENT = 10
# An animal is said to be one at least once in so many mentions.
_TOLD = 45
_LOOKED_AT, _SHORT = 40, 5


def is_titled(document: Document, span: Span) -> bool:
    """Lord Derby is no place, however often the text means the town."""
    before = document.text[max(span.start - _LOOKED_AT, 0) : span.start].split()
    return bool(before and before[-1][0].isupper() and title_of(document.lang, before[-1]))


def without_false_people(
    document: Document, names: list[Span], frequent: Collection[str], rules: Grammar
) -> list[Span]:
    """Among the `frequent` names of people, places are retyped, and other false ones dropped."""
    if not frequent:
        return names
    text, uses = document.text, defaultdict[str, list[Span]](list)
    for span in names:
        if span.normal in frequent:
            uses[span.normal].append(span)
    dropped, cues = set(), tables(document.lang).get("before_place", ())
    most = max(map(len, uses.values()), default=0)
    careful = 2 * sum(text[span.start].isupper() for span in names) > len(names)
    for normal, spans in uses.items():
        before = [text[max(span.start - _LOOKED_AT, 0) : span.start] for span in spans]
        words = [each.lower().split() or [""] for each in before]
        if (
            rules.has("not_people", normal)
            or _is_family_or_ship(document, spans, words, rules)
            or _is_word(text, normal, words)
            or (careful and all(text[span.start].islower() for span in spans) and normal.istitle())
            # The hero of an animal story counts as somebody.
            or (len(spans) < most and _is_animal(document, spans, words))
        ):
            dropped.add(normal)
        elif _is_place(spans, sum(each[-1] in cues for each in words)):
            for span in spans:
                if span.type == "PERSON" and not is_titled(document, span):
                    span.type, span.value = "PLACE", None
        elif place := _misread_place(text, spans, names):
            for span in spans:
                span.type, span.normal, span.value = "PLACE", place, None
    return [span for span in names if span.normal not in dropped or span.type != "PERSON"]


def _is_place(spans: Sequence[Span], placed: int) -> bool:
    """It takes more to show that Plato is one, whom the recogniser never took for a place."""
    doubted = any(span.type == "PLACE" for span in spans)
    return placed >= max(_OFTEN, _PLACED * len(spans)) * (1 if doubted else 2)


def _misread_place(text: str, spans: Sequence[Span], names: Sequence[Span]) -> str | None:
    """A "Покровский" whom the text never has in the nominative is its village Покровское."""
    normal = spans[0].normal
    if any(text[span.start : span.end].lower() == normal.lower() for span in spans):
        return None
    places = (span.normal for span in names if span.type == "PLACE")
    alike = (p for p in places if p.startswith(normal[:-2]) and 0 <= len(p) - len(normal) < 2)
    return next(alike, None) if len(normal) > _SHORT else None


def _is_family_or_ship(
    document: Document, spans: Sequence[Span], before: Sequence[list[str]], rules: Grammar
) -> bool:
    """Ростовы, "the Miss Reeds" and "the Nellie", but nobody who speaks or is "he"."""
    words, normal = tables(document.lang).get("references", {}), spans[0].normal
    if not (article := words.get("article")):
        return rules.has("families", normal)
    some = sum(w[-1] in words["indefinite"] for w in before)
    the = sum(w[-1] == article or w[-2:] == [article, "miss"] for w in before)
    if 2 * (some + the) <= len(before) or any(w[-2:] == [words["said"], article] for w in before):
        return False
    if _OFTEN * max(some, document.text.count(f" {normal.lower()} ")) > len(spans):
        return True  # One of a kind, such as a Manxman.
    if normal.endswith("s"):
        return len(spans) >= _PROMINENT
    return Evidence(document.text, spans, document.lang).gender(range(len(spans))) != "male"


def _is_animal(document: Document, spans: Sequence[Span], before: Sequence[list[str]]) -> bool:
    """Whether the text says so, as in "his dog Pilot", and it never speaks or has a title."""
    told, patterns = 0, _animal_patterns(document.lang)
    first, _, rest = spans[0].normal.partition(" ")
    if not patterns or (rest and given_name(first)):
        return False
    for span, words in zip(spans, before):
        after = document.text[span.end : span.end + _LOOKED_AT]
        around = f"{' '.join(words[-5:])} @{after}"
        if patterns["speaks"].search(around) or is_titled(document, span):
            return False
        told += bool(patterns["told"].search(around))
    return _TOLD * told >= len(spans)


@cache
def _animal_patterns(lang: str) -> dict[str, re.Pattern[str]]:
    parts = tables(lang).get("animals", {})
    return {name: re.compile(expand(each, parts), re.VERBOSE) for name, each in parts.items()}


def _is_word(text: str, normal: str, before: Sequence[list[str]]) -> bool:
    """Whether it has its capital only where any word would, as "Nay" and "Али" do."""
    opening = sum(not words[-1][-1:].isalpha() and words[-1][-1:] not in ",;" for words in before)
    if opening < _OPENING * len(before) or normal.islower():
        return False
    return len(re.findall(rf" {re.escape(normal.lower())}\b", text)) * _OFTEN >= len(before)
