"""A document's frequent "people" who are places, families, ships or mere words."""

import re
from collections import defaultdict
from collections.abc import Collection, Sequence

from textmine.api import Document, Span

from .evidence import Evidence
from .grammar import Grammar, tables

# People are "at" or "in" a place in this share of its mentions, and so many times at least.
_PLACED, _OFTEN = 0.15, 4
# With this share of its mentions at the start of a sentence, a word may owe its capital to that.
_OPENING = 0.9
_LOOKED_BACK, _SHORT = 24, 5


def without_false_people(
    document: Document, names: list[Span], frequent: Collection[str], rules: Grammar
) -> list[Span]:
    """Among the `frequent` names of people, places are retyped, and other false ones dropped."""
    if not frequent:
        return names
    uses: dict[str, list[Span]] = defaultdict(list)
    for span in names:
        if span.normal in frequent:
            uses[span.normal].append(span)
    dropped, cues = set(), tables(document.lang).get("before_place", ())
    for normal, spans in uses.items():
        before = [document.text[max(span.start - _LOOKED_BACK, 0) : span.start] for span in spans]
        words = [text.lower().split() or [""] for text in before]
        if (
            rules.has("not_people", normal)
            or _is_family_or_ship(document, spans, words, rules)
            or _is_word(document.text, normal, words)
        ):
            dropped.add(normal)
        elif _is_place(spans, sum(each[-1] in cues for each in words)):
            for span in (span for span in spans if span.type == "PERSON"):
                span.type, span.value = "PLACE", None
        elif place := _misread_place(document.text, spans, names):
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
    words = tables(document.lang).get("references", {})
    if not (article := words.get("article")):
        return rules.has("families", spans[0].normal)
    if 2 * sum(w[-1] == article or w[-2:] == [article, "miss"] for w in before) <= len(before):
        return False
    if any(w[-2:] == [words["said"], article] for w in before):
        return False
    return Evidence(document.text, spans, document.lang).gender(range(len(spans))) != "male"


def _is_word(text: str, normal: str, before: Sequence[list[str]]) -> bool:
    """Whether it has its capital only where any word would, as "Nay" and "Али" do."""
    opening = sum(not words[-1][-1:].isalpha() and words[-1][-1:] not in ",;" for words in before)
    if opening < _OPENING * len(before) or normal.islower():
        return False
    return len(re.findall(rf" {re.escape(normal.lower())}\b", text)) * _OFTEN >= len(before)
