"""Convolutions over windows of three tokens, in 4/9 of the multiplications: Winograd's F(6, 3).

Rows are held in tiles of six: row `6 * tile + place` is `tiles[place, tile]`.
"""

from collections.abc import Iterator
from itertools import pairwise, starmap

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, row_ids

_TILE = 6
INNER = slice(1, -1)
# The arrays of a block of about this many rows stay in the processor's cache.
_BLOCK = 1200
# A tile with the two rows around it is multiplied by the filter as polynomials are: by their
# values at these points and at infinity.
_POINTS = np.array([1, 0, -1, 2, -2, 0.5, -0.5])


def _evaluation(terms: int) -> Matrix:
    return np.vstack([np.vander(_POINTS, terms, increasing=True), np.eye(terms)[-1]])


class Convolution:
    """Of `filters`, the last axis but two is the row before, the row itself and the row after.

    Any axes before that are those of separate convolutions of the same rows.
    """

    def __init__(self, filters: Matrix, bias: Matrix) -> None:
        self._to_points = np.linalg.inv(_evaluation(_TILE + 2)).T.astype(np.float32, order="C")
        self._to_rows = _evaluation(_TILE).T.astype(np.float32, order="C")
        *several, _, inputs, outputs = filters.shape
        values = _evaluation(3).astype(np.float32) @ filters.reshape(*several, 3, -1)
        self._filters = values.astype(np.float32, copy=False).reshape(*several, -1, inputs, outputs)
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


def fill(tiles: Matrix, values: Matrix, rows: Ints, places: Ints) -> Matrix:
    """Put these rows of `values` in their places, and its row 0 in the gaps, and give them all."""
    flat = tiles[INNER].reshape(-1, tiles.shape[-1])
    sources = np.zeros(len(flat), np.intp)
    sources[places] = rows
    return values.take(sources, axis=0, out=flat, mode="clip")  # The default mode copies twice.


def layout(sentences: Ints, gap: int, dilation: int = 1) -> tuple[Ints, tuple[int, int]]:
    """Tokens' places in flattened tiles, and the tiles' shape, from each token's sentence.

    A token's neighbours are those `dilation` away, and `gap` empty rows are around each sentence.
    """
    rows = np.arange(len(sentences)) + gap * dilation * (sentences - sentences[0] + 1)
    length = rows[-1] // dilation + gap + 1
    if dilation > 1:
        rows = rows % dilation * length + rows // dilation
    count = -(-dilation * length // _TILE)
    return rows % _TILE * count + rows // _TILE, (_TILE, count)


def blocks(bounds: Ints, gap: int) -> Iterator[tuple[slice, Ints, tuple[int, int]]]:
    """Runs of whole sentences: the tokens of each, and their `layout`."""
    sentences = row_ids(bounds)
    return ((tokens, *layout(sentences[tokens], gap)) for tokens in sentence_runs(bounds))


def sentence_runs(bounds: Ints) -> Iterator[slice]:
    """The tokens of as many whole sentences at a time as make a block."""
    cuts = bounds[np.searchsorted(bounds, [*range(0, bounds[-1], _BLOCK), bounds[-1]])]
    return starmap(slice, pairwise(dict.fromkeys(cuts.tolist())))
