"""What could be a text's key terms: its names, nouns and whole noun groups."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import pairwise

import numpy as np

from textmine.api import Document
from textmine.artifacts.portraits import Portraits
from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES
from textmine.toolkit.vocabulary import TWIN

_NOUNS = ("NOUN", "PROPN")


@dataclass
class Candidate:
    """`words` are the numbers of its terms; `spans` are ranges of the `terms` layer's rows."""

    term: str
    kind: str
    words: list[int]
    spans: list[tuple[int, int]] = field(default_factory=list)
    spellings: Counter[str] = field(default_factory=Counter)
    # How many of the spans are not merely a part of a longer group.
    alone: int = 0


def numbers_of(document: Document, portraits: Portraits) -> Ints:
    """The number of each row of the `terms` layer, or -1 for a stop word."""
    terms = document["terms"]
    return np.fromiter(map(portraits.spelt, terms["term"], terms["kind"]), np.int64, len(terms))


def candidates(document: Document, numbers: Ints) -> list[Candidate]:
    """Each once, in the order of first mention. A fragment that never stands alone is none."""
    found: dict[str, Candidate] = {}
    numbered: dict[str, int] = {}
    words = numbers.tolist()
    for first, stop, start, end, term, kind, alone in sorted(_mentions(document, words)):
        key = fold(term).replace("-", " ")
        if stop - first == 1 and numbered.setdefault(key, words[first]) != words[first]:
            key += TWIN
        if key not in found:
            found[key] = Candidate(term, kind, [word for word in words[first:stop] if word >= 0])
        candidate = found[key]
        if term.islower():  # Then its capitals elsewhere were a headline's.
            candidate.term = term
        candidate.spans.append((first, stop))
        candidate.spellings[" ".join(document.text[start:end].split())] += 1
        candidate.alone += alone
    return [candidate for candidate in found.values() if candidate.alone and candidate.words]


def _mentions(
    document: Document, numbers: list[int]
) -> Iterator[tuple[int, int, int, int, str, str, bool]]:
    terms, groups = document["terms"], document["groups"]
    kinds, starts, ends = terms["kind"], terms.start.tolist(), terms.end.tolist()
    # Whether a group's edge falls inside a term, as it does where the group cuts a name.
    edges = np.r_[groups.start, groups.end]
    inside = np.searchsorted(terms.start, edges) != np.searchsorted(terms.end, edges, "right")
    cuts = inside.reshape(2, -1).any(axis=0).tolist()
    grouped = [False] * len(terms)
    for group, (first, stop), cut in zip(groups, groups.covering(terms), cuts):
        if cut or stop <= first or numbers[stop - 1] < 0:
            continue
        if stop - first == 1 and (starts[first], ends[first]) == (group.start, group.end):
            continue
        whole = getattr(group, "extent", "whole") == "whole"
        if whole:
            grouped[first:stop] = [True] * (stop - first)
        if whole or numbers[first] >= 0:
            yield first, stop, group.start, group.end, group.normal, "GROUP", whole
    for first, stop in _units(document, grouped):
        start, end, kind = starts[first], ends[stop - 1], kinds[first]
        if numbers[first] >= 0 and (kind in NAMES or kind in _NOUNS):
            glued = "-" in (document.text[start - 1 : start], document.text[end : end + 1])
            alone = kind in NAMES or not (grouped[first] or glued)
            yield first, stop, start, end, " ".join(terms["term"][first:stop]), kind, alone


def _units(document: Document, grouped: list[bool]) -> Iterator[tuple[int, int]]:
    """Each term by itself, but proper nouns that stand together and in no group as one."""
    terms = document["terms"]
    loose = [kind == "PROPN" and not held for kind, held in zip(terms["kind"], grouped)]
    after = document["spacing"]["after"]
    firsts = [
        i for i in range(len(terms)) if not (after[i] == "term" and loose[i] and loose[i - 1])
    ]
    return pairwise([*firsts, len(terms)])
