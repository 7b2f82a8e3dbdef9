"""Extractive summaries by greedy coverage of weighted terms, with maximal marginal relevance."""

from dataclasses import dataclass

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts.portraits import salience
from textmine.toolkit.arrays import Ints, Vector, bounds_of, ranges, row_ids, top_k, unit

# So many of the best sentences are weighed against one another.
_SHORTLIST = 400
# A sentence pays for this many more tokens than it has.
_PIVOT = 12
# The powers of a sentence's length, of its nearness to the centre, and of a term's frequency.
_LENGTH, _CENTRAL, _SPREAD = 0.75, 4, 0.8
# What is left of a term's weight once it is covered, and of a sentence's once its document is.
_COVERED, _SAME_DOCUMENT = 0.25, 0.6
# A sentence repeats another if it has this share of its terms, or the lesser and this cosine.
_SAME_TERMS, _SOME_TERMS, _SAME_SENSE = 0.7, 0.5, 0.92
# General language has no word rarer than this, so that a slip of the pen is no topic.
_RAREST = 2e-5
# Beside a given term, other names count for this much: they say who was there, and not what of it.
_OTHER_NAMES = 0.5


@dataclass(frozen=True)
class Spans:
    """Runs of tokens to choose among, such as sentences."""

    starts: Ints
    stops: Ints

    def __len__(self) -> int:
        return len(self.starts)


def cover(
    built: Snapshot, lang: str, spans: Spans, priors: Vector, top: int, given: Ints | None = None
) -> tuple[list[int], list[float]]:
    """The places of the spans that best cover them all, best first, with what each one adds.

    The terms that stand at the `given` positions are in all of them, and count for nothing.
    """
    index, space = built.index(lang), built.space(lang)
    documents = index.documents_at(spans.starts)
    firsts, lasts = (_uses_from(index.term_starts, at) for at in (spans.starts, spans.stops))
    uses = ranges(firsts, lasts)
    if not len(uses):
        return [], []
    terms, codes = np.unique(index.term_rows[uses], return_inverse=True)
    pairs = np.unique(row_ids(bounds_of(lasts - firsts)).astype(np.int64) << 32 | codes)
    owners, codes = pairs >> 32, pairs & 2**32 - 1
    weights = _term_weights(built, lang, terms, codes, documents[owners], given is not None)
    if given is not None:
        held = (_uses_from(index.term_starts, given + 1) - 1).clip(0)
        held = held[index.term_starts[held] + index.term_lengths[held] > given]
        weights[np.isin(terms, index.term_rows[held])] *= 0.01
        weights[np.isin(built.lexicon(lang).kinds[terms], ("PERSON", "PLACE"))] *= _OTHER_NAMES
    worth = priors / (spans.stops - spans.starts + _PIVOT) ** _LENGTH
    gains = np.bincount(owners, weights[codes], len(spans)) * worth
    best = np.sort(top_k(gains, max(_SHORTLIST, 4 * top)))
    kept = np.isin(owners, best)
    owners, codes = best.searchsorted(owners[kept]), codes[kept]
    # Where each lies among the word vectors, and how near that is to where they all do.
    centres = np.zeros((len(best), space.base.vectors.shape[1]), np.float32)
    if space.own:
        held, edges = np.unique(owners, return_index=True)
        vectors = space.own.vectors[terms[codes]] * np.sqrt(weights[codes, None]).astype("f")
        centres[held] = unit(np.add.reduceat(vectors, edges))
    worth = worth[best] * (1 + (centres @ unit(centres.sum(axis=0))).clip(0)) ** _CENTRAL
    sizes, documents = np.bincount(owners, minlength=len(best)), documents[best]
    chosen: list[int] = []
    nearest, scores = np.zeros(len(best)), []
    while len(chosen) < top:
        gains = np.bincount(owners, weights[codes], len(best)) * worth * (1 - nearest**2 / 2)
        if gains[pick := int(gains.argmax())] <= 0:
            break
        chosen.append(int(best[pick]))
        scores.append(float(gains[pick]))
        own = codes[owners == pick]
        shared = np.bincount(owners, np.isin(codes, own), len(best))
        cosines = (centres @ centres[pick]).clip(0, 1)
        nearest = np.maximum(nearest, cosines)
        fewer = np.minimum(sizes, max(len(own), 4))
        worth[shared >= np.where(cosines > _SAME_SENSE, _SOME_TERMS, _SAME_TERMS) * fewer] = 0
        worth[documents == documents[pick]] *= _SAME_DOCUMENT if np.ptp(documents) else 1
        weights[own] *= _COVERED
    return chosen, [score / scores[0] for score in scores]


def _term_weights(
    built: Snapshot, lang: str, terms: Ints, codes: Ints, documents: Ints, in_corpus: bool
) -> Vector:
    """A term weighs by how many sentences and documents have it, and by its keyness.

    That is against general language, and for a part of the corpus against the corpus too.
    """
    lexicon, own = built.lexicon(lang), built.space(lang).own
    pairs, counts = np.unique(documents.astype(np.int64) << 32 | codes, return_counts=True)
    power = 0.5 if np.ptp(documents) else 1
    spread = np.bincount(pairs & 2**32 - 1, counts**power, len(terms))
    total = np.bincount(codes)
    expected = (own.general[terms] if own else np.zeros(len(terms))) + _RAREST
    # About half of a text's words are terms.
    in_all = lexicon.counts[terms] / (2 * max(len(lexicon.stream), 1))
    if in_corpus or 3 * len(codes) < len(lexicon.stream):
        expected = np.sqrt(expected * (in_all + _RAREST))
    keyness = np.log1p(total / (2 * len(codes)) / expected)
    return (spread - 0.6) ** _SPREAD * keyness * salience(lexicon.kinds[terms].tolist())


def evenly(items: Ints, most: int) -> Ints:
    """All of them, or so many from end to end."""
    return items if len(items) <= most else items[np.arange(most) * len(items) // most]


def _uses_from(term_starts: Ints, positions: Ints) -> Ints:
    return term_starts.searchsorted(positions.astype(term_starts.dtype))
