"""Which noun groups of two terms are phrases, and joining them."""

from dataclasses import dataclass

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Vector, summed
from textmine.toolkit.numbering import RowNumbering
from textmine.toolkit.terms import without_overlaps

from .uses import Uses


def npmi(first: Ints, second: Ints, together: Ints, total: int) -> Vector:
    """Normalised pointwise mutual information, from counts among so many terms."""
    scores: Vector = np.log(together / first * total / second) / np.log(total / together)
    return scores


def scored_phrases(uses: Uses, terms: Ints, kept: Mask, least: int, threshold: float) -> Mask:
    """Which of the `phrase_keys` stand together more than chance explains.

    `terms` has each type's term, and `kept` says whether it is counted.
    """
    keys, key_of = uses.phrase_keys
    together, halves = np.zeros(len(keys), np.int64), np.zeros((len(keys), 2), np.int32)
    for openers in uses.openers.pieces():
        openers = openers[kept[openers[:, 2:]].all(axis=1)]
        met, first, counts = np.unique(key_of[openers[:, 1]], True, return_counts=True)
        new = together[met] == 0
        halves[met[new]] = terms[openers[first[new], 2:]]
        together[met] += counts
    accepted = together >= least
    first, second = summed(terms, uses.counts, 0)[halves[accepted]].T
    accepted[accepted] = npmi(first, second, together[accepted], uses.counts.sum() + 1) > threshold
    return accepted


@dataclass(frozen=True)
class Phrases:
    """Joined uses have types of their own, which follow the others, and `counts` are of them all.

    Each has a place among `phrase_names`, and two among `form_names`.
    """

    names: Ints
    first: Ints
    second: Ints
    counts: Ints
    # For each part of the corpus, where they open and their types.
    places: list[tuple[Ints, Ints]]


def joined_phrases(uses: Uses, accepted: Mask, kept: Mask) -> Phrases:
    """From left to right, wherever both terms are counted."""
    accepted, types = accepted[uses.phrase_keys[1]], RowNumbering(3)
    counts, places = uses.counts.copy(), []
    for openers in uses.openers.pieces():
        openers = openers[accepted[openers[:, 1]] & kept[openers[:, 2:]].all(axis=1)]
        apart = openers[:, 0].searchsorted(without_overlaps(openers[:, 0].tolist()))
        at, phrases, first, second = openers[apart].T
        codes = types.codes([phrases, uses.forms[first], uses.forms[second]])
        np.subtract.at(counts, np.r_[first, second], 1)
        places.append((at.copy(), codes + len(counts)))
    names, first, second = types.columns()
    return Phrases(names, first, second, np.r_[counts, types.counts], places)
