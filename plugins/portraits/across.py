"""Likeness across languages: a translated portrait, and an alignment of the two texts' words."""

from collections.abc import Sequence

import numpy as np

from textmine.artifacts import Index
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Ints, Vector, bounds_of, gather, row_ids, top_k

from .likeness import blend, matches, nearest
from .literal import Literal
from .subjects import Subject

_SHORTLIST, _LITERAL = 50, 15
# So many of each text's terms are aligned.
_ALIGNED = 150
# Cosines up to this say nothing, and a translation's doubt counts to this power.
_FLOOR, _DOUBT = 0.2, 0.3
# What the alignment, the blended cosines and a short text's tokens count for.
_SHARES = {"aligned": 0.5, "blended": 0.3, "literal": 0.6}

Match = tuple[int, int, float]


def nearest_across(subject: Subject, index: Index, top: int, among: Ints) -> tuple[Ints, Vector]:
    """As `nearest`, for a translated subject. A short text's tokens count too."""
    assert subject.original
    portraits, (written, crossed) = subject.portraits, subject.original
    literal = Literal(written.lemmas(), crossed.crossing, index)
    holders = np.intersect1d(literal.holders(), among)
    rows = holders[top_k(literal.scores(holders), _LITERAL)]
    if len(subject.terms.terms):
        rows = np.union1d(rows, nearest(portraits, subject.terms, top + _SHORTLIST, among=among)[0])
    scores = literal.scores(rows) * _SHARES["literal"]
    for part in np.array_split(np.arange(len(rows)), 1 + len(rows) // (4 * _SHORTLIST)):
        if len(part) and len(subject.terms.terms):
            others, centres = portraits.stored.take(rows[part]), portraits.centres[rows[part]]
            scores[part] += aligned(
                subject, others, blend(portraits, subject.terms, others, centres)
            )
    order = top_k(scores, top)
    return rows[order], scores[order]


def aligned(subject: Subject, others: Rows, blended: Vector) -> Vector:
    """The blended cosines, with the F-score of each term's best match in the other text.

    That is BERTScore (Zhang et al. 2020), with the subject's terms matched by their translations.
    """
    assert subject.original
    (written, crossed), portraits = subject.original, subject.portraits
    bounds, terms, shares = crossed.table(written.terms.terms[:_ALIGNED])
    held = np.flatnonzero(np.diff(bounds))
    rows, words, weights = _words(portraits, others)
    if not (len(held) and len(words)):
        return blended
    distinct, places = np.unique(words, return_inverse=True)
    cosines = portraits.vectors(terms) @ portraits.vectors(distinct).T
    cosines[terms[:, None] == distinct] = 1
    trust = shares / np.maximum.reduceat(shares, bounds[held]).repeat(np.diff(bounds)[held])
    near = ((cosines - _FLOOR) / (1 - _FLOOR)).clip(0) * trust[:, None] ** _DOUBT
    near = np.maximum.reduceat(near, bounds[held])[:, places]
    filled, starts = np.unique(rows, return_index=True)
    own = written.terms.weights[held]
    recall = own @ np.maximum.reduceat(near, starts, axis=1) / own.sum()
    precision = np.add.reduceat(near.max(axis=0) * weights, starts) / np.add.reduceat(
        weights, starts
    )
    scores = np.zeros(len(others))
    scores[filled] = 2 * recall * precision / (recall + precision).clip(1e-9)
    return _SHARES["aligned"] * scores + _SHARES["blended"] * blended


def _words(portraits: Portraits, texts: Rows) -> tuple[Ints, Ints, Vector]:
    """Each text's first terms with their rows and weights. A phrase stands as its words."""
    rows = row_ids(texts.bounds)
    kept = np.arange(len(rows)) - texts.bounds[rows] < _ALIGNED
    distinct, places = np.unique(texts.terms[kept], return_inverse=True)

    def parted(term: int) -> list[int]:
        words = portraits.text(term).split()
        found = [portraits.spelt(word, "NOUN") for word in words if words[1:] and word[0].isalnum()]
        return [number for number in found if number >= 0] or [term]

    parts = [*map(parted, distinct.tolist())]
    spread, at = gather(bounds_of([*map(len, parts)]), places)
    sources, words = row_ids(spread), np.array([number for part in parts for number in part], int)
    weights = texts.weights[kept] / np.sqrt(np.diff(spread))
    return rows[kept][sources], words[at], weights[sources]


def matched(subject: Subject, other: Rows) -> list[Match]:
    """As `matches`. Those of a translated subject are places among the terms that it had."""
    met = matches(subject.portraits, subject.terms, other)
    if not subject.original:
        return met
    written, crossed = subject.original
    bounds, terms, shares = crossed.table(written.terms.terms)
    sources = row_ids(bounds)
    weakest_first = np.argsort(shares * written.terms.weights[sources], kind="stable")
    source_of = dict(zip(terms[weakest_first].tolist(), sources[weakest_first].tolist()))
    found: dict[int, Match] = {}
    for i, j, strength in met:
        source = source_of[int(subject.terms.terms[i])]
        found.setdefault(source, (source, j, strength))
    return list(found.values())


def shared_terms(subject: Subject, other: Rows, met: Sequence[Match]) -> list[str]:
    """Each match as one term, or as "a ≈ b"."""
    written, text = subject.original[0] if subject.original else subject, subject.portraits.text
    spelt = (
        (written.portraits.text(int(written.terms.terms[i])), text(int(other.terms[j])))
        for i, j, _ in met
    )
    return [" ≈ ".join(dict.fromkeys(pair)) for pair in spelt]
