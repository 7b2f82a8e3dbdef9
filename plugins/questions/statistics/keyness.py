"""Log-likelihood keyness that no one document can give: each term's strongest is left out."""

import heapq
import math
from collections.abc import Callable
from functools import cache
from typing import NamedTuple

import numpy as np

from textmine.artifacts.index import Frequencies
from textmine.toolkit.arrays import Ints, Mask, Vector

# General language stands for a corpus of so many words.
GENERAL_WORDS = 1e9
# Fewer postings are read in less time than numba takes to load.
_COMPILED_FROM = 30_000
_ROUNDING = 1e-6

# The score, the term's negated row, its count and documents in the group, and those in all groups.
Key = tuple[float, int, int, int, int, int]


class Postings(NamedTuple):
    """Term t is in `documents[bounds[t]:bounds[t + 1]]`, and `counts` says how often."""

    bounds: Ints
    documents: Ints
    counts: Ints

    @classmethod
    def of(cls, table: Frequencies) -> "Postings":
        from scipy.sparse import csr_array

        shape = len(table.bounds) - 1, table.size
        by_term = csr_array(
            (table.counts.astype(np.int32), table.rows, table.bounds), shape
        ).tocsc()
        return cls(by_term.indptr.astype(np.int64), by_term.indices.astype(np.int32), by_term.data)


def keyness(
    postings: Postings,
    sizes: Ints,
    originals: Ints,
    documents: Ints,
    codes: Ints,
    wanted: Mask,
    top: int,
    general: Vector | None = None,
) -> list[list[Key]]:
    """Each group's `top` keys among the `wanted` terms, against the others or `general` rates.

    Document `documents[i]` is in group `codes[i]`. Row r has `sizes[r]` words, and repeats the
    text of row `originals[r]`.
    """
    # A document that counts has its size here, and it weighs no more than the median one.
    counted = sizes * _firsts(originals, documents, codes)
    within = np.bincount(counted, minlength=2)[1:].cumsum()
    median = int(within.searchsorted(within[-1] / 2)) + 1
    weighted = counted.clip(0, median)
    theirs = weighted[documents]
    groups, listed = _memberships(documents, codes, len(sizes))
    kernel = _compiled() if len(postings.documents) >= _COMPILED_FROM else _best_keys
    found: list[list[Key]] = [[] for _ in range(codes.max() + 1)]
    for group, key in kernel(
        *postings,
        groups << 32 | counted,
        listed,
        median,
        np.bincount(codes, theirs).astype(float),
        np.bincount(codes, theirs > 0) > 1,
        float(weighted.sum(dtype=float)),
        np.zeros(0) if general is None else general.astype(float),
        wanted,
        min(top, len(wanted)),
    ):
        found[group].append(key)
    return [sorted(keys, reverse=True) for keys in found]


def _firsts(originals: Ints, documents: Ints, codes: Ints) -> Mask:
    """Which rows are the first in some group to have their text."""
    copied, firsts = np.zeros((2, len(originals)), bool)
    copied[originals[originals != np.arange(len(originals))]] = True
    texts = originals[documents]
    doubtful = np.flatnonzero(copied[texts])
    _, first = np.unique(texts[doubtful] * np.int64(codes.max() + 1) + codes[doubtful], True)
    firsts[documents] = True
    firsts[documents[doubtful]] = False
    firsts[documents[doubtful[first]]] = True
    return firsts


def _memberships(documents: Ints, codes: Ints, size: int) -> tuple[Ints, Ints]:
    """Each row's group or -1. That of a row with several is -2 - i, and they are listed from i.

    In the list, -1 ends each row's groups.
    """
    groups = np.full(size, -1, np.int64)
    groups[documents] = codes
    several = np.flatnonzero(np.bincount(documents)[documents] > 1)
    several = several[np.argsort(documents[several], kind="stable")]
    rows, starts, lengths = np.unique(documents[several], return_index=True, return_counts=True)
    groups[rows] = -2 - starts - np.arange(len(rows))
    return groups, np.insert(codes[several].astype(np.int64), starts + lengths, -1)


def _best_keys(
    bounds: Ints,
    documents: Ints,
    counts: Ints,
    rows: Ints,
    listed: Ints,
    median: int,
    group_sizes: Vector,
    have_several: Mask,
    whole_size: float,
    general: Vector,
    wanted: Mask,
    top: int,
) -> list[tuple[int, Key]]:
    """One pass over the postings, in which a term's tallies by group stay in the nearest cache.

    Each of `rows` has a document's group in its high half, and its size in the low one.
    """

    def weight(words: int) -> float:
        return min(words, median) / max(words, 1)

    def log_likelihood(a: float, in_a: float, b: float, in_b: float) -> float:
        """G², as Rayson and Garside give it."""
        pooled = (a + b) / (in_a + in_b)
        theirs = b * math.log(b / (pooled * in_b)) if b > _ROUNDING else 0.0
        return 2 * (a * math.log(a / (pooled * in_a)) + theirs)

    heaps = [[(0.0, 0, 0, 0, 0, 0)] for _ in group_sizes]
    floors, seen = np.zeros(len(heaps)), np.zeros(len(heaps) + 1, np.int64)
    # A group's count and documents; its weighted count; and its strongest document's excess over
    # the count that is expected, with that document's weighted count and size.
    tallies = np.zeros((len(heaps), 6))
    held = np.zeros(len(rows), np.int64)
    for term in np.flatnonzero(wanted):
        where, often = documents[bounds[term] : bounds[term + 1]], counts[bounds[term] :]
        # A loop that only fetches lets the processor wait for many rows at once.
        for at in range(len(where)):
            held[at] = rows[where[at]]
        total, holders, weighted = 0, 0, 0.0
        for at in range(len(where)):
            given = int(held[at] >> 32 != -1)
            total, holders = total + often[at] * given, holders + given
            weighted += often[at] * weight(held[at] & 0xFFFFFFFF)
        rate = general[term] if len(general) else weighted / max(whole_size, 1.0)

        many = 0
        for at in range(len(where)):
            code, words = held[at] >> 32, held[at] & 0xFFFFFFFF
            count, size = often[at] * weight(words), min(words, median)
            group, place = (listed[-2 - code], -2 - code) if code < -1 else (code, -1)
            while group >= 0:
                seen[many] = group
                many += int(tallies[group, 1] == 0)
                tallies[group, 0] += often[at]
                tallies[group, 1] += 1
                tallies[group, 2] += count
                excess = count - rate * size
                if excess > tallies[group, 3]:
                    tallies[group, 3], tallies[group, 4], tallies[group, 5] = excess, count, size
                place += int(place >= 0)
                group = listed[place] if place >= 0 else -1

        for group in seen[:many]:
            a, in_a = tallies[group, 2], group_sizes[group]
            b, in_b = max(weighted - a, 0.0), whole_size - in_a
            if len(general):
                b, in_b = rate * GENERAL_WORDS, GENERAL_WORDS
            if have_several[group]:
                a, in_a = a - tallies[group, 4], in_a - tallies[group, 5]
            if a > _ROUNDING and in_b > _ROUNDING and a * in_b > b * in_a * (1 + _ROUNDING):
                score = log_likelihood(a, in_a, b, in_b)
                if score > floors[group]:
                    heap, own = heaps[group], tallies[group]
                    key = score, -int(term), int(own[0]), int(own[1]), int(total), int(holders)
                    heapq.heappush(heap, key)
                    if len(heap) > top:
                        heapq.heappop(heap)
                    floors[group] = heap[0][0]
            for column in range(6):
                tallies[group, column] = 0
    return [(at, kept) for at in range(len(heaps)) for kept in heaps[at] if kept[0] > 0]


@cache
def _compiled() -> Callable[..., list[tuple[int, Key]]]:
    from textmine.toolkit.compiling import compiled

    return compiled(_best_keys)
