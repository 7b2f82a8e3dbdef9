"""Telling an edit of a text from another text that has taken its place."""

import re
from collections.abc import Iterable

# Shares of words in common. The higher one is asked where little else of a file is as it was.
RELATED, NEARLY_EQUAL = 0.6, 0.8
# A text of so many words that stands whole in another was extended or cut.
_TELLING_WORDS = 5
# Of a longer text, so many characters from each end are compared.
_COMPARED = 50_000


def likeness(a: str, b: str) -> float:
    """The share of two texts' words that are in their longest common subsequence."""
    from rapidfuzz.distance import LCSseq

    first, second = _words(a), _words(b)
    common, shorter = LCSseq.similarity(first, second), min(len(first), len(second))
    if common == shorter >= _TELLING_WORDS:
        return 1.0
    return 2 * common / max(len(first) + len(second), 1)


def is_formulaic(text: str, others: Iterable[str]) -> bool:
    """Whether it is like its neighbours, as notices of one template are, which no edit made."""
    return any(other != text and likeness(text, other) >= RELATED for other in others)


def same_numbers(a: str, b: str) -> bool:
    return re.findall(r"\d+", a) == re.findall(r"\d+", b)


def _words(text: str) -> list[str]:
    ends = text if len(text) <= 2 * _COMPARED else f"{text[:_COMPARED]} {text[-_COMPARED:]}"
    return re.findall(r"\w+", ends.casefold())
