"""Convolutions over windows of three tokens, in half the multiplications: Winograd's F(4, 3).

Rows are held in tiles of four: row `4 * tile + place` is `tiles[place, tile]`.
"""

from collections.abc import Iterator
from itertools import pairwise

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, row_ids

_TILE = 4
INNER = slice(1, -1)
# The arrays of a block of about this many rows stay in the processor's cache.
_BLOCK = 800
# A tile with the two rows around it is multiplied by the filter as polynomials are: by their
# values at these points and at infinity.
_POINTS = np.array([1, 0, -1, 2, -0.5])


def _evaluation(terms: int) -> Matrix:
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


class Convolution:
    """Of `filters`, the last axis but two is the row before, the row itself and the row after.

    Any axes before that are those of separate convolutions of the same rows.
    """

    def __init__(self, filters: Matrix, bias: Matrix) -> None:
        self._to_points = np.linalg.inv(_evaluation(_TILE + 2)).T.astype(np.float32, order="C")
        self._to_rows = _evaluation(_TILE).T.astype(np.float32, order="C")
        values = np.einsum("pw,...wio->...pio", _evaluation(3), filters)
        self._filters = values.astype(np.float32, order="C")
        self._bias = bias.astype(np.float32, order="C")[..., None, :]

    def __call__(self, wide: Matrix) -> Matrix:
        """Tiles, from those that are in `wide[INNER]`. The rows past both ends are zeros."""
        count = wide.shape[1]
        wide[0, 0] = wide[-1, -1] = 0
        wide[0, 1:], wide[-1, :-1] = wide[-2, :-1], wide[1, 1:]
        products = (self._to_points @ wide.reshape(_TILE + 2, -1)).reshape(wide.shape)
        products = products @ self._filters
        products[..., 0, :, :] += self._bias  # Every row takes the value at 1 once.
        several = products.shape[:-3]
        rows = self._to_rows @ products.reshape(*several, _TILE + 2, -1)
        return rows.reshape(*several, _TILE, count, -1)


def room(shape: tuple[int, int], width: int) -> Matrix:
    """An unfilled array for a convolution to read tiles of this shape from."""
    return np.empty((_TILE + 2, shape[1], width), np.float32)


def blocks(bounds: Ints, gap: int) -> Iterator[tuple[slice, Ints, tuple[int, int]]]:
    """Runs of whole sentences, with `gap` empty rows around each sentence.

    For each run: its tokens, their places in its flattened tiles, and the tiles' shape.
    """
    rows = np.arange(bounds[-1]) + gap * row_ids(bounds)
    cuts = bounds[np.searchsorted(bounds, [*range(0, bounds[-1], _BLOCK), bounds[-1]])]
    for first, stop in pairwise(dict.fromkeys(cuts.tolist())):
        own = rows[first:stop] - (rows[first] - gap)
        count = (own[-1] + gap) // _TILE + 1
        yield slice(first, stop), own % _TILE * count + own // _TILE, (_TILE, count)
