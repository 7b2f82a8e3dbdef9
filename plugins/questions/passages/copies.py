"""Sentences that stand more than once, word for word."""

from collections import Counter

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
    return [hash(forms[a:b].tobytes()) for a, b in zip(bounds.tolist(), bounds[1:].tolist())]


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
    own, sizes = fingerprints(index, sentences), _characters(index, sentences)
    counts = Counter(fingerprints(index, others[np.isin(_characters(index, others), sizes)]))
    return [max(counts[each], 1) for each in own]


def _characters(index: Index, sentences: Ints) -> Ints:
    """Each sentence's letters and signs, in number: a cheap sieve before the hash."""
    bounds, positions = gather(index.sentence_bounds, sentences)
    starts, ends = index.offsets(positions, positions + 1)
    return np.diff(np.r_[0, (ends - starts).cumsum()][bounds])
