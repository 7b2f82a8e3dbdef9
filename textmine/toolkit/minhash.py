"""Texts that repeat one another, wholly or nearly: MinHash over their word pairs."""

from zlib import crc32

import numpy as np

from textmine.toolkit.arrays import Ints, Vector, bounds_of, gather, row_ids, runs
from textmine.toolkit.numbering import compacted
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
    forms, codes = compacted(forms, codes)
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
    for run in runs(np.diff(bounds)[present], _WORDS_AT_ONCE):
        rows = present[run]
        block = pairs[bounds[rows[0]] : bounds[rows[-1] + 1]]
        starts = bounds[rows] - bounds[rows[0]]
        found = np.zeros((_BANDS, len(rows)), np.uint64)
        for (band, _), salt in np.ndenumerate(salts):
            found[band] = found[band] * _MIX + np.minimum.reduceat(_mixed(block ^ salt), starts)
        bands[rows] = found.T
    return bands


def leaders_of(bands: Ints) -> Ints:
    """For each document, the first that has each of its bands, and the first that has them all."""
    leaders, rows = np.empty((len(bands), _BANDS + 1), np.int32), np.arange(len(bands))
    # Among texts from one template, every single band of a copy may lead to some third text.
    for column, keys in zip(leaders.T, (*bands.T, bands.sum(axis=1))):
        order = np.argsort(keys)
        ordered = keys[order]
        opens = rows[(ordered != np.roll(ordered, 1)) | (rows == 0)]
        column[order] = np.minimum.reduceat(order, opens).repeat(np.diff(opens, append=len(rows)))
    return leaders


def as_sets(items: Ints, bounds: Ints) -> tuple[Ints, Ints]:
    """Each ragged row's distinct items as hashes of 32 bits, and how many each row has."""
    hashes = _mixed(items.astype(np.uint64)) >> np.uint64(32)
    keys = np.sort(row_ids(bounds).astype(np.int64) << 32 | hashes.view(np.int64))
    keys = keys[np.diff(keys, prepend=-1) > 0]
    return keys.astype(np.uint32), np.bincount(keys >> 32, minlength=len(bounds) - 1)


def sources_of(rows: Ints, leaders: Ints, items: Ints, sizes: Ints, overlap: float) -> Ints:
    """For each of some rows, the first of its `leaders` that it repeats, or else itself.

    Row i is a set of `sizes[i]` items of up to 32 bits, as from `as_sets`.
    """
    found, bounds = rows.copy(), bounds_of(sizes)
    leaders = np.sort(leaders, axis=1)
    new = np.diff(leaders, axis=1, prepend=-1) > 0
    for column, distinct in zip(leaders.T, new.T):
        own, theirs = sizes[rows], sizes[column]
        may = np.minimum(own, theirs) >= overlap * np.maximum(own, theirs) - 1e-6
        asked = np.flatnonzero(may & distinct & (column < found))
        for run in runs((own + theirs)[asked], _WORDS_AT_ONCE):
            at = asked[run]
            at = at[_jaccard(rows[at], column[at], items, bounds) >= overlap]
            found[at] = column[at]
    return found


def set_keys(items: Ints, bounds: Ints) -> Ints:
    """A hash of each ragged row that does not depend on the order of its items."""
    keys = np.zeros(len(bounds) - 1, np.uint64)
    for run in runs(np.diff(bounds), _WORDS_AT_ONCE):
        edges = bounds[run.start : run.stop + 1]
        hashes = _mixed(items[edges[0] : edges[-1]].astype(np.uint64) + np.uint64(1))
        keys[run] = np.diff(np.r_[np.uint64(0), hashes.cumsum()][edges - edges[0]])
    return keys


def _mixed(numbers: Ints) -> Ints:
    hashes = numbers * _MIX
    hashes ^= hashes >> np.uint64(29)
    hashes *= _MIX
    return hashes


def _jaccard(a: Ints, b: Ints, items: Ints, bounds: Ints) -> Vector:
    """Of each of some ragged rows, which have no item twice, with each of as many others."""
    edges, places = gather(bounds, np.c_[a, b].ravel())
    keys = np.sort(row_ids(edges[::2]).astype(np.int64) << 32 | items[places])
    shared = np.bincount(keys[1:][keys[1:] == keys[:-1]] >> 32, minlength=len(a))
    return shared / (np.diff(edges[::2]) - shared).clip(1)
