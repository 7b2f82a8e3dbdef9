"""Documents that repeat one another, wholly or nearly, found by MinHash."""

from itertools import pairwise
from zlib import crc32

import numpy as np

from textmine.analysis.arrays import Ints, bounds_of
from textmine.api import Artifact, Corpus, builder

_BANDS, _HASHES_A_BAND = 10, 4
_MIX = np.uint64(0x9E3779B97F4A7C15)
# So many words stay in the processor's cache through all the hashes.
_WORDS_AT_ONCE = 30_000


@builder(provides="duplicates", requires="tokens", version=2)
def duplicates(corpus: Corpus, *, overlap: float = 0.8) -> Artifact:
    """Find the documents that have this `overlap` of their word pairs with an earlier one."""
    addition = corpus.addition()
    past = corpus.previous("duplicates") if addition else {}
    pairs, bounds = _word_pairs(addition if addition and past else corpus)
    bands, first = _bands(pairs, bounds), np.arange(len(corpus))
    known = len(corpus) - len(bands)
    texts = dict(enumerate(np.split(pairs, bounds[1:-1]), known))
    if past:
        bands = np.concatenate([past["bands"], bands])
        first[past["repeats"]] = past["originals"]
    leaders = np.column_stack([_leaders(keys) for keys in bands.T])
    if earlier := np.unique(leaders[known:][leaders[known:] < known]).tolist():
        pairs, bounds = _word_pairs(corpus.take(earlier))
        texts.update(zip(earlier, np.split(pairs, bounds[1:-1])))
    for place in (known + np.flatnonzero(leaders[known:].min(axis=1) < first[known:])).tolist():
        for leader in sorted(set(leaders[place].tolist()) - {place}):
            if _overlap(texts[place], texts[leader]) >= overlap:
                first[place] = leader
                break
    while (first != first[first]).any():
        first = first[first]
    repeats = np.flatnonzero(first != np.arange(len(first)))
    return {"repeats": repeats, "originals": first[repeats], "bands": bands}


def _word_pairs(corpus: Corpus) -> tuple[Ints, Ints]:
    """A number for each word with the one before it, the same in any corpus, and their bounds."""
    forms, codes, bounds = corpus.column("tokens", "form")
    kept = np.array([any(map(str.isalnum, form)) for form in forms], bool)[codes]
    numbers = [crc32(form.lower().encode("utf-8", "surrogatepass")) for form in forms]
    words, bounds = np.array(numbers, np.uint32)[codes[kept]], bounds_of(kept)[bounds]
    pairs = np.roll(words, 1).astype(np.uint64)
    pairs[bounds[bounds < len(words)]] = 0
    pairs <<= np.uint64(32)
    pairs |= words
    return pairs, bounds


def _bands(pairs: Ints, bounds: Ints) -> Ints:
    """Each document's keys. Documents that are much alike are likely to have one in common."""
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


def _leaders(keys: Ints) -> Ints:
    """For each document, the first that has its key."""
    _, first, bucket = np.unique(keys, return_index=True, return_inverse=True)
    return first[bucket]


def _overlap(a: Ints, b: Ints) -> float:
    one, other = set(a.tolist()), set(b.tolist())
    return len(one & other) / max(len(one | other), 1)
