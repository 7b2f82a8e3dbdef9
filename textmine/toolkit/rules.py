"""What rule-based stages share: patterns with named parts, and finding their cues cheaply."""

import re
from collections.abc import Callable, Iterable, Mapping
from itertools import compress, count
from typing import TypeVar

import numpy as np

from textmine.document import Document

_Item = TypeVar("_Item")
Run = tuple[int, int, str]


def expand(pattern: str, parts: Mapping[str, str]) -> str:
    """A pattern with each `{name}` replaced by that part, which may name others."""
    return re.sub(r"\{([a-zA-Z_]+)\}", lambda m: f"(?:{expand(parts[m[1]], parts)}\n)", pattern)


def one_of(patterns: str) -> re.Pattern[str]:
    """Matches any of these space-separated patterns."""
    return re.compile("|".join(patterns.split()) or "(?!)")


def where(test: Callable[[_Item], object], items: Iterable[_Item]) -> list[int]:
    """The places of the items that pass. With a cached test, no Python runs for each item."""
    return list(compress(count(), map(test, items)))


def sentence_bounds(document: Document) -> list[int]:
    """The first token of each sentence, and then the number of tokens."""
    tokens = document["tokens"]
    return [*np.searchsorted(tokens.start, document["sentences"].start).tolist(), len(tokens)]


def without_clashes(runs: Iterable[tuple[int, int, _Item]]) -> list[tuple[int, int, _Item]]:
    """In text order, the (first, stop, anything) ranges that overlap no earlier one."""
    taken: set[int] = set()
    kept = []
    for run in runs:
        if (inside := range(run[0], run[1])) and taken.isdisjoint(inside):
            taken.update(inside)
            kept.append(run)
    return sorted(kept)


def is_word(form: str) -> bool:
    """Whether a token has a letter or a digit."""
    return form.isalnum() or any(map(str.isalnum, form))
