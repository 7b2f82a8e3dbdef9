"""Posting lists and counts, from a stream of numbers."""

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, bounds_of, row_ids


def inverted(stream: Ints, size: int) -> tuple[Ints, Ints]:
    """For each number below `size`, its places in the stream: the lists' bounds, and the lists."""
    # Sorting values is vectorised, and several times faster than a stable argsort.
    pairs = stream.astype(np.int64)
    pairs <<= 32
    pairs |= np.arange(len(stream), dtype=np.int32)
    pairs.sort()
    return bounds_of(np.bincount(stream, minlength=size)), pairs.astype(np.int32)


def counted_by_document(name: str, stream: Ints, bounds: Ints) -> Artifact:
    """The arrays of `Frequencies`, where document i is `stream[bounds[i]:bounds[i + 1]]`."""
    pairs = row_ids(bounds).astype(np.int64)
    pairs <<= 32
    pairs |= stream
    pairs.sort()
    first = np.flatnonzero(np.r_[True, pairs[1:] != pairs[:-1]][: len(pairs)])
    return {
        f"{name}.bounds": first.searchsorted(bounds),
        f"{name}.rows": pairs[first].astype(np.int32),
        f"{name}.counts": narrowed(np.diff(first, append=len(pairs))),
    }


def narrowed(numbers: Ints) -> Ints:
    """In the fewest bytes that hold them."""
    return numbers.astype(np.min_scalar_type(numbers.max(initial=0)))
