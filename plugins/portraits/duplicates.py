"""Documents that repeat one another, wholly or nearly, found by MinHash."""

import numpy as np

from textmine.analysis.arrays import Ints, encode, owners
from textmine.api import Artifact, Corpus, builder

_BANDS, _HASHES_A_BAND = 10, 4
_MIX = np.uint64(0x9E3779B97F4A7C15)


@builder(provides="duplicates", requires="tokens")
def duplicates(corpus: Corpus, *, overlap: float = 0.8) -> Artifact:
    """Find the documents that have this `overlap` of their word pairs with an earlier one."""
    forms, codes, bounds = corpus.column("tokens", "form")
    kept = np.array([any(map(str.isalnum, form)) for form in forms], bool)[codes]
    words = encode([form.lower() for form in forms])[1][codes[kept]].astype(np.uint64)
    rows = owners(bounds)[kept]
    present, starts = np.unique(rows, return_index=True)
    before = np.roll(words, 1) + np.uint64(1)
    before[starts] = 0
    pairs = before << np.uint64(32) | words
    texts = np.split(pairs, starts[1:])
    first = np.arange(len(present))
    random = np.random.default_rng(0)
    for _ in range(_BANDS if len(pairs) else 0):
        keys = np.zeros(len(present), np.uint64)
        for salt in random.integers(2**63, size=_HASHES_A_BAND, dtype=np.uint64):
            hashes = (pairs ^ salt) * _MIX
            keys = keys * _MIX + np.minimum.reduceat(
                (hashes ^ hashes >> np.uint64(29)) * _MIX, starts
            )
        _, leaders, bucket = np.unique(keys, return_index=True, return_inverse=True)
        for place in np.flatnonzero(leaders[bucket] < first).tolist():
            leader = leaders[bucket[place]]
            if _overlap(texts[place], texts[leader]) >= overlap:
                first[place] = leader
    while (first != first[first]).any():
        first = first[first]
    repeats = np.flatnonzero(first != np.arange(len(first)))
    return {"repeats": present[repeats], "originals": present[first[repeats]]}


def _overlap(a: Ints, b: Ints) -> float:
    one, other = set(a.tolist()), set(b.tolist())
    return len(one & other) / len(one | other)
