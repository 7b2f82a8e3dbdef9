"""Posting lists and counts, from a stream of numbers that comes in pieces."""

from collections import defaultdict

import numpy as np

from textmine.api import Corpus
from textmine.artifacts.index import Frequencies
from textmine.toolkit.arrays import Artifact, Ints, bounds_of, row_ids
from textmine.toolkit.spool import Spool

# About so many places are merged at a time.
_MERGED = 1 << 21


def inverted(corpus: Corpus, stream: Spool, counts: Ints) -> Ints:
    """Each number's places in the stream, which has it as often as `counts` says, by merge sort."""
    firsts = np.unique(bounds_of(counts)[:-1] // _MERGED, return_index=True)[1]
    edges = np.r_[firsts, len(counts)] << 32
    runs, lists, cuts = corpus.spool(np.int64), corpus.spool(np.int32), []
    for piece in stream.pieces():
        # Sorting values is vectorised, and several times faster than a stable argsort.
        pairs = piece.astype(np.int64) << 32
        pairs |= np.arange(len(runs), len(runs) + len(piece), dtype=np.int32)
        pairs.sort()
        cuts.append((pairs.searchsorted(edges) + len(runs)).tolist())
        runs.append(pairs)
    for step in range(len(firsts) if cuts else 0):
        pairs = np.concatenate([runs.rows(*cut[step : step + 2]) for cut in cuts])
        if len(cuts) > 1:
            pairs.sort()
        lists.append(pairs.astype(np.int32))
    return lists.array()


def counted_by_document(stream: Ints, bounds: Ints, size: int) -> Frequencies:
    """Document i is `stream[bounds[i]:bounds[i + 1]]`, of numbers below `size`."""
    pairs = row_ids(bounds).astype(np.int64)
    pairs <<= 32
    pairs |= stream
    pairs.sort()
    first = np.flatnonzero(np.r_[True, pairs[1:] != pairs[:-1]][: len(pairs)])
    counts = narrowed(np.diff(first, append=len(pairs)))
    return Frequencies(first.searchsorted(bounds), pairs[first].astype(np.int32), counts, size)


def narrowed(numbers: Ints) -> Ints:
    """In the fewest bytes that hold them."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)), copy=False)


class Columns:
    """Spooled arrays by name, each in the fewest bytes that hold its numbers."""

    def __init__(self, corpus: Corpus) -> None:
        self._corpus = corpus
        self._spools: dict[str, Spool] = defaultdict(lambda: corpus.spool(np.uint8))

    def append(self, **pieces: Ints) -> None:
        for name, piece in pieces.items():
            spool, piece = self._spools[name], narrowed(piece)
            if piece.itemsize > spool.dtype.itemsize:
                self._spools[name] = self._corpus.spool(piece.dtype)
                for earlier in spool.pieces():
                    self._spools[name].append(earlier)
            self._spools[name].append(piece)

    def arrays(self, *names: str) -> Artifact:
        return {name: self._spools[name].array() for name in names}


class Counts:
    """The `Frequencies` of one run of documents after another."""

    def __init__(self, corpus: Corpus, name: str) -> None:
        self._name, self._lengths = name, [np.zeros(0, np.int64)]
        self._rows, self._counts = corpus.spool(np.int32), Columns(corpus)

    def append(self, more: Frequencies) -> None:
        self._lengths.append(np.diff(more.bounds))
        self._rows.append(more.rows)
        self._counts.append(counts=more.counts)

    def packed(self) -> Artifact:
        return {
            f"{self._name}.bounds": bounds_of(np.concatenate(self._lengths)),
            f"{self._name}.rows": self._rows.array(),
            f"{self._name}.counts": self._counts.arrays("counts")["counts"],
        }
