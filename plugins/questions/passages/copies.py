"""Sentences that stand more than once, word for word."""

from collections import Counter
from itertools import pairwise

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, Mask, gather
from textmine.toolkit.spelling import fold


def fingerprints(index: Index, sentences: Ints) -> list[int]:
    """A hash of each sentence's tokens, in which case and spacing do not count."""
    if not len(sentences):
        return []
    bounds, positions = gather(index.sentence_bounds, sentences)
    types, places = np.unique(index.types[positions], return_inverse=True)
    forms = np.array([hash(index.forms[type].lower()) for type in types.tolist()])[places]
    return _hashes(forms, bounds)


def count_copies(built: Snapshot, lang: str, sentences: Ints, documents: Mask) -> list[int]:
    """How often each sentence stands in these documents. Its rarest token leads to its copies."""
    index = built.index(lang)
    uses = built.keep(
        ("lemma uses", lang), lambda: np.bincount(index.type_lemmas, index.type_counts)
    )
    bounds, keys, lengths = index.sentence_bounds, set(), set()
    for sentence in sentences.tolist():
        types = index.types[bounds[sentence] : bounds[sentence + 1]]
        rarest = index.forms[types[uses[index.type_lemmas[types]].argmin()]]
        keys.add(index.keys.get(fold(rarest)))
        lengths.add(len(types))
    types = index.types_of(np.array([*keys - {None}], np.int64))
    others = np.unique(index.sentences_at(index.positions(types)))
    others = others[np.isin(bounds[others + 1] - bounds[others], [*lengths])]
    others = others[documents[index.documents_at(bounds[others])]]
    shapes = {*_shapes(index, sentences)}
    others = others[[shape in shapes for shape in _shapes(index, others)]]
    if np.isin(others, sentences).all():
        return [1] * len(sentences)
    counts = Counter(fingerprints(index, others))
    return [max(counts[each], 1) for each in fingerprints(index, sentences)]


def _shapes(index: Index, sentences: Ints) -> list[int]:
    """A hash of the lengths of each sentence's tokens: a sieve that needs no strings."""
    bounds, positions = gather(index.sentence_bounds, sentences)
    starts, ends = index.offsets(positions, positions + 1)
    return _hashes(ends - starts, bounds)


def _hashes(items: Ints, bounds: Ints) -> list[int]:
    return [hash(items[start:stop].tobytes()) for start, stop in pairwise(bounds.tolist())]
