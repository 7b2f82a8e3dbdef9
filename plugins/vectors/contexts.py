"""Each term's contexts as one vector: the mean of theirs, weighted by PPMI."""

from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise

import numpy as np

from textmine.api import Corpus
from textmine.toolkit.arrays import Ints, Matrix, bounds_of, gather, runs, unit
from textmine.toolkit.cooccurrence import context_shares, ppmi

# So many occurrences are sorted by term at a time, and so many of those counted at a time.
_SORTED, _COUNTED = 4_000_000, 8_000


def context_vectors(stream: Ints, bounds: Ints, vectors: Matrix, workers: int) -> Matrix:
    """Unit vectors at half precision. The matrix of co-occurrences is never whole in memory."""
    from scipy.sparse import csr_array

    pieces = [stream[start : start + _SORTED] for start in range(0, len(stream), _SORTED)]
    counts = np.zeros(len(vectors), np.int64)
    for piece in pieces:
        counts += np.bincount(piece, minlength=len(vectors))
    shares, found = context_shares(counts), np.zeros(vectors.shape, np.float16)

    def count(first: int, stop: int, places: Ints) -> None:
        documents = bounds.searchsorted(places, "right")
        edges = bounds[documents - 1], bounds[documents]
        terms, contexts, strengths = ppmi(stream, places, *edges, shares)
        rows = terms.searchsorted(np.arange(first, stop + 1))
        table = csr_array((strengths, contexts, rows), (stop - first, len(vectors)))
        found[first:stop] = unit(table @ vectors)

    pool = ThreadPoolExecutor(workers)
    try:
        for terms in runs(counts, _SORTED):
            places, starts = _places(pieces, terms), bounds_of(counts[terms])
            cuts = np.array([0, *(run.stop for run in runs(counts[terms], _COUNTED))])
            held = (places[start:stop] for start, stop in pairwise(starts[cuts].tolist()))
            list(pool.map(count, terms.start + cuts[:-1], terms.start + cuts[1:], held))
    finally:
        pool.shutdown(cancel_futures=True)
    return found


def _places(pieces: list[Ints], terms: slice) -> Ints:
    """Where in the stream these terms stand, term by term."""
    found = []
    for number, piece in enumerate(pieces):
        at = np.flatnonzero((piece >= terms.start) & (piece < terms.stop))
        found.append(piece[at].astype(np.int64) << 34 | at + number * _SORTED)
    keys = np.concatenate([np.zeros(0, np.int64), *found])
    keys.sort()
    keys &= (1 << 34) - 1
    return keys


def added_stream(corpus: Corpus) -> tuple[Ints, Ints, Ints]:
    """The added documents' terms, those documents as places among the terms, and their bounds."""
    lexicon = corpus.lexicon()
    bounds, places = gather(lexicon.bounds, np.flatnonzero(corpus.origins >= corpus.before))
    rows, stream = np.unique(lexicon.stream[places], return_inverse=True)
    return rows, stream, bounds
