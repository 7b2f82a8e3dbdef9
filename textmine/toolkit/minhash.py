"""Texts that repeat one another, wholly or nearly: MinHash over their word pairs."""

from collections.abc import Mapping
from itertools import pairwise
from zlib import crc32

import numpy as np

from textmine.toolkit.arrays import Ints, bounds_of
from textmine.toolkit.rules import is_word
from textmine.toolkit.streams import Columns

# The Jaccard index from which two texts are duplicates.
OVERLAP = 0.8
_BANDS, _HASHES_A_BAND = 10, 4
_MIX = np.uint64(0x9E3779B97F4A7C15)
# So many words stay in the processor's cache through all the hashes.
_WORDS_AT_ONCE = 30_000


def word_pairs(column: Columns) -> tuple[Ints, Ints]:
    """Shingles: a number for each word with the one before, in any corpus, and their bounds."""
    forms, codes, bounds = column("tokens", "form")
    # Each copy of a post has a shortened link of its own.
    kept = np.array([is_word(form) and "://" not in form for form in forms], bool)[codes]
    numbers = [crc32(form.lower().encode("utf-8", "surrogatepass")) for form in forms]
    words, bounds = np.array(numbers, np.uint32)[codes[kept]], bounds_of(kept)[bounds]
    pairs = np.roll(words, 1).astype(np.uint64)
    pairs[bounds[bounds < len(words)]] = 0
    pairs <<= np.uint64(32)
    pairs |= words
    return pairs, bounds


def bands_of(pairs: Ints, bounds: Ints) -> Ints:
    """Each document's MinHash bands. Documents that are much alike are likely to share one."""
    bands = np.zeros((len(bounds) - 1, _BANDS), np.uint64)
    salts = np.random.default_rng(0).integers(2**63, size=(_BANDS, _HASHES_A_BAND), dtype=np.uint64)
    present = np.flatnonzero(np.diff(bounds))
    cuts = np.flatnonzero(np.diff(bounds[present] // _WORDS_AT_ONCE, prepend=-1)).tolist()
    for start, stop in pairwise([*cuts, len(present)]):
        rows = present[start:stop]
        block, starts = (
            pairs[bounds[rows[0]] : bounds[rows[-1] + 1]],
            bounds[rows] - bounds[rows[0]],
        )
        for (band, _), salt in np.ndenumerate(salts):
            hashes = (block ^ salt) * _MIX
            least = np.minimum.reduceat((hashes ^ hashes >> np.uint64(29)) * _MIX, starts)
            bands[rows, band] = bands[rows, band] * _MIX + least
    return bands


def leaders_of(bands: Ints) -> Ints:
    """For each document, the first that has each of its bands, and the first that has them all."""
    # Among texts from one template, every single band of a copy may lead to some third text.
    found = (
        np.unique(keys, return_index=True, return_inverse=True)
        for keys in (*bands.T, bands.sum(axis=1))
    )
    return np.column_stack([first[bucket] for _, first, bucket in found])


def originals_of(
    first: Ints, leaders: Ints, texts: Mapping[int, Ints], overlap: float, start: int = 0
) -> Ints:
    """The earliest document of each one's group. `first` has the repeats known already."""
    first, rows = first.copy(), np.arange(len(first))
    for row in rows[(rows >= start) & (first == rows) & (leaders.min(axis=1) < rows)].tolist():
        for leader in sorted(set(leaders[row].tolist()) - {row}):
            if _jaccard(texts[row], texts[leader]) >= overlap:
                first[row] = leader
                break
    while (first != first[first]).any():
        first = first[first]
    return first


def set_keys(items: Ints, bounds: Ints) -> Ints:
    """A hash of each ragged row that does not depend on the order of its items."""
    hashes = (items.astype(np.uint64) + np.uint64(1)) * _MIX
    totals = np.cumsum((hashes ^ hashes >> np.uint64(29)) * _MIX)
    return np.diff(np.r_[np.uint64(0), totals][bounds])


def _jaccard(a: Ints, b: Ints) -> float:
    one, other = set(a.tolist()), set(b.tolist())
    return len(one & other) / max(len(one | other), 1)
