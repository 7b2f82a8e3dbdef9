"""How far two groups of documents, or a text and a group, are on the same subject."""

from dataclasses import dataclass

import numpy as np

from textmine.artifacts.portraits import Portraits, Rows, idf
from textmine.toolkit.arrays import Ints, Vector, row_ids, unit

# So many of a group's documents stand for it, each by so many of its terms.
_DOCUMENTS, _TERMS = 600, 60
_CENTRE_SHARE = 0.35
# To the scale of single texts: any two subjects have something in common.
_GRADES = ((0.0, 0.35, 0.6, 0.8, 1.0), (0.0, 0.2, 0.5, 0.78, 1.0))
# A document's cosine with itself counts as this much of a pair's, which steadies small groups.
_SELF = 0.02


@dataclass(frozen=True)
class Profile:
    """The mean of some documents' unit vectors: over their `terms`, and in the space.

    The terms are weighed against general language, since what a whole corpus is about is nothing
    special in it. `cohesion` is the mean cosine of two of the documents in each part, or None for
    one document.
    """

    terms: Ints
    weights: Vector
    centre: Vector
    cohesion: Vector | None

    @classmethod
    def of(cls, portraits: Portraits, texts: Rows) -> "Profile":
        """Of portraits, none of which is empty."""
        size, distinct, places = len(texts), *np.unique(texts.terms, return_inverse=True)
        general = idf(np.zeros(len(distinct), int), 0, portraits.general(distinct))
        weights = texts.weights * (general / portraits.idf(distinct).clip(1e-9))[places]
        ranked = Rows.of(row_ids(texts.bounds), texts.terms, weights, size)
        rows = row_ids(ranked.bounds)
        kept = np.arange(len(rows)) - ranked.bounds[rows] < _TERMS
        texts = Rows.of(rows[kept], ranked.terms[kept], ranked.weights[kept], size)
        terms, places = np.unique(texts.terms, return_inverse=True)
        weighted = portraits.vectors(texts.terms) * texts.weights[:, None]
        sums = np.add.reduceat(weighted, texts.bounds[:-1])
        usual = Portraits(portraits.space, {}, ()).average
        centres = unit(unit(sums) - usual * sums.any(axis=1, keepdims=True))
        weights, centre = np.bincount(places, texts.weights) / size, centres.mean(axis=0)
        selves = (1 - _SELF) * np.array([1, (centres**2).sum() / size]) / size
        cohesion = (np.array([weights @ weights, centre @ centre]) - selves) / (1 - selves)
        return cls(terms, weights, centre, cohesion.clip(1e-3) if size > 1 else None)


def sample_of(portraits: Portraits, rows: Ints) -> Rows:
    """The portraits that stand for these documents of the corpus."""
    rows = rows[np.diff(portraits.stored.bounds)[rows] > 0]
    return portraits.stored.take(np.random.default_rng(0).permutation(rows)[:_DOCUMENTS])


def same_subject(a: Profile, b: Profile) -> float:
    """The mean cosine across the two, over that within them: 1 for two samples of one kind.

    That is Spearman's correction for attenuation, by which size and variety do not count.
    """
    _, in_a, in_b = np.intersect1d(a.terms, b.terms, return_indices=True)
    across = np.array([a.weights[in_a] @ b.weights[in_b], a.centre @ b.centre])
    known = [profile.cohesion for profile in (a, b) if profile.cohesion is not None] or [np.ones(2)]
    terms, centres = (across / np.sqrt(known[0] * known[-1])).clip(0, 1)
    share = _CENTRE_SHARE * bool(a.centre.any() and b.centre.any())
    return float(np.interp((1 - share) * terms + share * centres, *_GRADES))
