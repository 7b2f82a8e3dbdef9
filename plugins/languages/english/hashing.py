"""The hashes by which spaCy finds a word's rows in its embedding tables, for many words at once."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

Hashes = NDArray[np.uint64]
_M = np.uint64(0xC6A4A7935BD1E995)


def murmur64(strings: Sequence[str]) -> Hashes:
    """MurmurHash64A of each string's UTF-8, with the seed 1."""
    encoded = list(map(str.encode, strings))
    sizes = np.fromiter(map(len, encoded), np.uint64, len(encoded))
    width = int(sizes.max()) // 8 + 1
    blocks = np.array(encoded, f"S{8 * width}").view("<u8").reshape(-1, width)
    hashes, rows = sizes * _M ^ np.uint64(1), np.arange(len(sizes))
    for at in range(width - 1):
        rows = rows[sizes[rows] >= 8 * (at + 1)]
        hashes[rows] = (hashes[rows] ^ _folded(blocks[rows, at] * _M, 47) * _M) * _M
    tails = blocks[np.arange(len(sizes)), sizes // 8]
    hashes = np.where(sizes % 8, (hashes ^ tails) * _M, hashes)
    return _folded(_folded(hashes, 47) * _M, 47)


def four_hashes(ids: Hashes, seed: int) -> NDArray[np.uint32]:
    """A row for each id: thinc's variant of the 128-bit MurmurHash3, in quarters."""
    mixed = ids * np.uint64(0x87C37B91114253D5)
    mixed = (mixed << 31 | mixed >> 33) * np.uint64(0x4CF5AD432745937F)
    first = (mixed ^ (seed ^ 8)) + (seed ^ 8)
    halves = np.stack([first, first + (seed ^ 8)], axis=1)
    for factor in (0xFF51AFD7ED558CCD, 0xC4CEB9FE1A85EC53):
        halves = _folded(halves, 33) * np.uint64(factor)
    halves = _folded(halves, 33)
    halves[:, 0] += halves[:, 1]
    halves[:, 1] += halves[:, 0]
    return halves.astype("<u8", copy=False).view("<u4")


def _folded(values: Hashes, shift: int) -> Hashes:
    return values ^ values >> np.uint64(shift)
