"""Sentences that stand more than once, word for word."""

from collections import Counter
from itertools import pairwise

import numpy as np

from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, Mask, are_in, gather
from textmine.toolkit.spelling import fold

from .tables import Tables, distinct


def fingerprints(tables: Tables, sentences: Ints) -> list[int]:
    """A hash of each sentence's tokens, in which case and spacing do not count."""
    bounds, positions = gather(tables.index.sentence_bounds, sentences)
    return _hashes(tables.forms[tables.index.types[positions]], bounds)


def count_copies(tables: Tables, sentences: Ints, documents: Mask) -> list[int]:
    """How often each sentence stands in these documents. Its rarest token leads to its copies."""
    if not len(sentences):
        return []
    index, edges = tables.index, tables.index.sentence_bounds
    bounds, positions = gather(edges, sentences)
    types = index.types[positions]
    uses = tables.lemma_counts[index.type_lemmas[types]].astype(np.int64)
    rarest = np.minimum.reduceat(uses << 32 | types, bounds[:-1]) & 2**32 - 1
    keys = {index.keys.get(fold(index.forms[type])) for type in rarest.tolist()}
    types = index.types_of(np.array([*keys - {None}], np.int64))
    others = distinct(index.sentences_at(index.positions(types)))
    fits = are_in(edges[others + 1] - edges[others], np.sort(bounds[1:] - bounds[:-1]))
    others = others[fits & documents[tables.rows[others]] & ~are_in(others, np.sort(sentences))]
    if len(others):
        shapes = _shapes(index, np.concatenate([sentences, others]))
        own = {*shapes[: len(sentences)]}
        others = others[[shape in own for shape in shapes[len(sentences) :]]]
    if not len(others):
        return [1] * len(sentences)
    counts = Counter(found := fingerprints(tables, np.concatenate([sentences, others])))
    return [counts[each] for each in found[: len(sentences)]]


def _shapes(index: Index, sentences: Ints) -> list[int]:
    """A hash of the lengths of each sentence's tokens: a sieve that needs no strings."""
    bounds, positions = gather(index.sentence_bounds, sentences)
    starts, ends = index.offsets(positions, positions + 1)
    return _hashes(ends - starts, bounds)


def _hashes(items: Ints, bounds: Ints) -> list[int]:
    data, edges = items.tobytes(), (bounds * items.itemsize).tolist()
    return [hash(data[start:stop]) for start, stop in pairwise(edges)]
