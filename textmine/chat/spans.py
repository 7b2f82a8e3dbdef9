"""A stretch of a question that names a selection or a grouping, and the options that it gives."""

from bisect import bisect_left
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations

from textmine.api import Selection
from textmine.api.conditions import Condition, conditions
from textmine.chat import wording
from textmine.chat.field_words import FieldWords
from textmine.chat.tokens import Token

_MOST_DOUBTS = 3


@dataclass(frozen=True)
class Span(Token):
    """Stands for the tokens from `first` to `stop`, as WHERE, BY or DOCUMENTS.

    The words of an `optional` one may be the topic instead, and likely are unless it is `sure`.
    An `extreme` is a field, and the place among its values of the one to select. It speaks of
    `one` document, of a `count` or of several. A `tone` is what praise or complaint selects.
    """

    first: int = 0
    stop: int = 0
    where: tuple[str, ...] = ()
    by: str | None = None
    sure: bool = True
    optional: bool = False
    extreme: tuple[str, int] | None = None
    one: bool = False
    count: int = 1
    tone: str | None = None


def marked(tokens: Sequence[Token], spans: Sequence[Span]) -> list[Token]:
    """The tokens, with each span in place of its own."""
    found = list(tokens)
    for span in reversed(spans):
        found[span.first : span.stop] = [span]
    return found


def unmarked(tokens: Sequence[Token], kept: str = "") -> list[Token]:
    """The tokens without the spans and the prepositions that lead to them, but for one kind."""
    found: list[Token] = []
    for token in tokens:
        if not isinstance(token, Span) or token.text == kept:
            found.append(token)
        while token not in found[-1:] and found and found[-1].key in wording.words("leads"):
            found.pop()
    return found


def variants(spans: Sequence[Span]) -> Iterator[list[Span]]:
    """All the spans, and then without more and more of those that may be something else."""
    optional = [span for span in reversed(spans) if span.optional][:_MOST_DOUBTS]
    for count in range(len(optional) + 1):
        for dropped in combinations(optional, count):
            yield [span for span in spans if span not in dropped]


def field_of(condition: str) -> str:
    return next(conditions(condition)).field


def where_of(spans: Sequence[Span], words: FieldWords) -> list[str]:
    """The spans' conditions. Two values of one field are either."""
    found: dict[str, list[str]] = {}
    for condition in (each for span in spans for each in conditions_of(span)):
        key = condition.field + condition.sign
        found[key] = [
            *(found.get(key, []) if condition.sign in ("=", "!=") else []),
            condition.value,
        ]
    where = [key + ",".join(dict.fromkeys(values)) for key, values in found.items()]
    for (name, end), count in ((span.extreme, span.count) for span in spans if span.extreme):
        where.append(_outermost(words.everything.where(*where), name, end, count))
    return where


def _outermost(chosen: Selection, name: str, end: int, count: int) -> str:
    """The condition for so many documents at one end of a field, and those that tie with them."""
    values = [value for value in chosen.grouping(name).names if value][:: end or 1]
    if count == 1:
        return f"{name}={values[0]}"
    bounds = [f"{name}{'>=' if end else '<='}{value}" for value in values]
    last = len(bounds) - 1
    return bounds[bisect_left(bounds, count, hi=last, key=lambda bound: len(chosen.where(bound)))]


def conditions_of(span: Span) -> list[Condition]:
    return [condition for text in span.where for condition in conditions(text)]


def contrasted(spans: Sequence[Span]) -> str | None:
    """The field of which the spans name two values, as in "Delta or United"."""
    distinct = dict.fromkeys(c for span in spans for c in conditions_of(span) if c.sign == "=")
    named = [condition.field for condition in distinct]
    return next((field for field in named if named.count(field) > 1 and field != "mentions"), None)
