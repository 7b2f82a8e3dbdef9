"""The neighbours of terms, and the neighbours of those, for many terms at once."""

from collections.abc import Callable

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix

_BLOCK = 16
_ROWS_AT_ONCE = 256


def tree_size(depth: int, width: int) -> int:
    """How many terms stand below one root."""
    return sum(width**level for level in range(1, depth + 1))


def nearest_rows(queries: Matrix, candidates: Matrix, top: int) -> tuple[Ints, Matrix]:
    """Each query's candidates with the highest dot products, best first, and the products."""
    top = min(top, len(candidates))
    found = np.zeros((len(queries), top), np.int32)
    products = np.zeros((len(queries), top), np.float32)
    stride = -(-len(candidates) // _BLOCK)
    scores = np.full((min(len(queries), _ROWS_AT_ONCE), _BLOCK * stride), -np.inf, np.float32)
    for start in range(0, len(queries) if top else 0, _ROWS_AT_ONCE):
        batch = queries[start : start + _ROWS_AT_ONCE]
        block = scores[: len(batch)]
        np.matmul(batch, candidates.T, out=block[:, : len(candidates)])
        # The best lie in the blocks with the best maxima, which are far cheaper to find.
        blocks = _highest(block.reshape(len(batch), _BLOCK, stride).max(axis=1), min(top, stride))
        places = (blocks[:, :, None] + stride * np.arange(_BLOCK)).reshape(len(batch), -1)
        chosen = np.take_along_axis(places, _highest(np.take_along_axis(block, places, 1), top), 1)
        found[start : start + len(batch)] = chosen
        products[start : start + len(batch)] = np.take_along_axis(block, chosen, 1)
    return found, products


def _highest(scores: Matrix, top: int) -> Ints:
    chosen = np.sort(np.argpartition(-scores, top - 1, axis=1)[:, :top], axis=1)
    order = np.argsort(-np.take_along_axis(scores, chosen, 1), axis=1, kind="stable")
    return np.take_along_axis(chosen, order, 1)


def grow(
    roots: Ints,
    kin: Ints,
    nearest: Callable[[Ints, int], tuple[Ints, Matrix]],
    depth: int,
    width: int,
) -> tuple[Ints, Matrix]:
    """Each root's tree, level by level: the terms, and each one's closeness to the root.

    The children of place p are at width * (p + 1) and after. A term stands once in a tree, and
    the root's `kin` not at all. A place that no term fills has closeness 0.
    """
    size = tree_size(depth, width)
    terms = np.zeros((len(roots), size + 1), np.int64)
    closeness = np.zeros((len(roots), size + 1), np.float32)
    terms[:, 0], closeness[:, 0] = roots, 1
    trees = np.arange(len(roots), dtype=np.int64)[:, None] << 32
    first = 0
    for level in range(depth):
        stop = first + width**level
        parents, place_of = np.unique(terms[:, first:stop], return_inverse=True)
        near, cosines = nearest(parents, tree_size(level + 1, width) + 2)
        for parent, places in zip(range(first, stop), place_of.reshape(len(roots), stop - first).T):
            child = width * parent + 1
            taken = (trees + np.sort(np.c_[kin, terms[:, :child]] % 2**32)).ravel()
            offered = trees + near[places]
            free = taken.take(taken.searchsorted(offered), mode="clip") != offered
            chosen = np.argsort(~free, axis=1, kind="stable")[:, :width]
            filled = slice(child, child + chosen.shape[1])
            terms[:, filled] = np.take_along_axis(near[places], chosen, 1)
            steps = np.take_along_axis(cosines[places].clip(0, 1) * free, chosen, 1)
            closeness[:, filled] = closeness[:, parent, None] * steps
        first = stop
    return terms[:, 1:], closeness[:, 1:]
