"""Small operations on vectors and ragged rows that the other modules share."""

import math
from collections import defaultdict
from collections.abc import Hashable, Iterable, Iterator, Mapping
from itertools import count
from typing import Any, TypeVar

import numpy as np
from numpy.typing import ArrayLike, NDArray

Vector = NDArray[np.floating[Any]]
Matrix = NDArray[np.floating[Any]]
Ints = NDArray[np.integer[Any]]
Mask = NDArray[np.bool_]

# What a builder makes: names to arrays or JSON values.
Artifact = Mapping[str, Any]

_BLOCK = 2048
_Value = TypeVar("_Value", bound=Hashable)


def unit(vectors: Matrix) -> Matrix:
    """Each vector at length 1. A zero vector stays zero."""
    length = np.sqrt(np.einsum("...i,...i->...", vectors, vectors))[..., None]
    return (vectors / np.maximum(length, 1e-12)).astype(np.float32, copy=False)


def top_k(scores: Vector, top: int) -> Ints:
    """Positions of the highest scores, best first."""
    if top >= len(scores):
        return np.argsort(-scores, kind="stable")
    # The highest of a sample are a floor that leaves few others to sort out.
    sample = scores[:: max(1, math.isqrt(len(scores) // (4 * top + 4)))]
    chosen = np.flatnonzero(~(scores < -np.partition(-sample, top)[top]))
    return chosen[np.argsort(-scores[chosen], kind="stable")[:top]]


def are_in(items: Ints, rising: Ints) -> Mask:
    """As `np.isin`, where the second array is in order."""
    if not len(rising):
        return np.zeros(items.shape, bool)
    return rising.take(rising.searchsorted(items), mode="clip") == items


def softmax(scores: Matrix) -> Matrix:
    """Probabilities from scores, along the last axis."""
    raised = np.exp(scores - scores.max(axis=-1, keepdims=True))
    return raised / raised.sum(axis=-1, keepdims=True)


def bounds_of(lengths: ArrayLike) -> Ints:
    """Where each of consecutive rows starts, and where the last one ends."""
    return np.concatenate([[0], np.cumsum(lengths, dtype=np.int64)])


def row_ids(bounds: Ints) -> Ints:
    """For each item of ragged rows, the row that holds it."""
    return np.repeat(np.arange(len(bounds) - 1, dtype=np.int32), np.diff(bounds))


def ragged_indices(bounds: Ints, rows: Ints) -> Ints:
    """The places of all the items in these ragged rows, row after row."""
    return ranges(bounds[rows], bounds[rows + 1])


def ranges(starts: Ints, stops: Ints) -> Ints:
    """The numbers from each start to its stop, one range after another."""
    lengths = stops - starts
    found = (stops - lengths.cumsum(dtype=np.int64)).repeat(lengths)
    found += np.arange(len(found))
    return found


def encode(values: Iterable[_Value]) -> tuple[list[_Value], Ints]:
    """The distinct values in order of appearance, and each value's place among them."""
    places: defaultdict[_Value, int] = defaultdict(count().__next__)
    codes = np.fromiter(map(places.__getitem__, values), np.int32)
    return list(places), codes


def summed(groups: Ints, counts: Ints, size: int) -> Ints:
    """The sum of the counts in each group from 0 to size."""
    return np.bincount(groups, counts, size).astype(np.int64)


def commonest(
    groups: Ints, values: Ints, size: int, votes: Vector | None = None, times: Ints | None = None
) -> Ints:
    """For each group from 0 to size, the value that goes with it most often, or -1.

    `votes` says how much each value counts, and `times` how often each row stands for.
    """
    width = int(values.max(initial=0)) + 1
    every = groups.astype(np.int64) * width + values
    pairs, rows = np.unique(every, return_counts=True)
    counts = rows if times is None else summed(pairs.searchsorted(every), times, len(pairs))
    tally = counts if votes is None else counts * votes[pairs % width]
    pairs = pairs[np.argsort(-tally, kind="stable")]
    present, first = np.unique(pairs // width, return_index=True)
    winners = np.full(size, -1, np.int32)
    winners[present] = pairs[first] % width
    return winners


def gather(bounds: Ints, rows: Ints) -> tuple[Ints, Ints]:
    """Some of ragged rows: their new bounds, and the old places of their items."""
    return bounds_of(bounds[rows + 1] - bounds[rows]), ragged_indices(bounds, rows)


def blocks(size: int) -> Iterator[slice]:
    """A few rows at a time, so that a large table is never copied whole."""
    return (slice(start, min(start + _BLOCK, size)) for start in range(0, size, _BLOCK))


def runs(sizes: Ints, most: int) -> list[slice]:
    """Consecutive rows whose sizes add up to about so much."""
    opens = np.flatnonzero(np.diff(bounds_of(sizes)[:-1] // most, prepend=-1)).tolist()
    return [*map(slice, opens, [*opens[1:], len(sizes)])]


def ridge(rows: Matrix, targets: Matrix, penalty: float, prior: Matrix | float = 0) -> Matrix:
    """Least squares, with the weights drawn towards `prior`."""
    gram = rows.T @ rows + penalty * np.eye(rows.shape[1], dtype=np.float32)
    return np.linalg.solve(gram, rows.T @ targets + penalty * prior).astype(np.float32)
