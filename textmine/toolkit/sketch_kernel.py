"""The two loops of a search through sign sketches, compiled once by numba and cached."""

from typing import Any

import numpy as np

from textmine.plugins.vectors.word2vec.simd import WIDTH, count_bits, prefetch_to_read
from textmine.toolkit.compiling import compiled
from textmine.toolkit.sketches import BITS

_ROWS_AHEAD = 4
# This share of the error's variance falls away as the square of the cosine grows.
_SHRINKING = np.float32(0.8)


@compiled
def bound(sketch: Any, digits: Any, scale: Any, margin: Any, weight: Any, ceilings: Any) -> None:
    """Fill `ceilings` with each row's weight times the highest cosine that its signs allow.

    `digits` has the four binary digits of the query's distance from each plane, the lowest first.
    """
    one, two, four = np.float32(1), np.uint64(2), np.uint64(4)
    most, wide = np.float32(15 * BITS), one + _SHRINKING * margin * margin
    for row in range(len(ceilings)):
        against = np.uint64(0)
        # This loop unrolls, and memory serves its eight streams twice as fast as one at a time.
        for word in range(BITS // 64):
            signs = sketch[word, row]
            low = count_bits(signs ^ digits[0, word]) + two * count_bits(signs ^ digits[1, word])
            high = count_bits(signs ^ digits[2, word]) + two * count_bits(signs ^ digits[3, word])
            against += low + four * high
        guess = min(max((most - np.float32(2 * np.int32(against))) * scale, -one), one)
        # The error depends on the true cosine, so the ceiling is the root of a quadratic.
        reach = margin * np.sqrt(wide - _SHRINKING * guess * guess)
        ceilings[row] = weight[row] * (guess + reach) / wide


@compiled
def dots(flat: Any, rows: Any, query: Any) -> Any:
    """The query times these rows of a flattened table."""
    dim, found = len(query), np.empty(len(rows), np.float32)
    for at in range(len(rows)):
        coming = rows[min(at + _ROWS_AHEAD, len(rows) - 1)] * dim
        for i in range(0, dim, WIDTH):
            prefetch_to_read(flat, coming + i)
        row, total = flat[rows[at] * dim : (rows[at] + 1) * dim], np.float32(0)
        for i in range(dim):
            total += row[i] * query[i]
        found[at] = total
    return found
