"""spaCy's tagger, run from its weights over many sentences at once.

The results are spaCy's own. The time is saved by embedding each distinct word once, and by cheaper
convolutions.
"""

import re
from collections.abc import Sequence

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Matrix
from textmine.toolkit.batches import WordTable
from textmine.toolkit.convolution import Convolution, blocks, fill, room
from textmine.toolkit.memo import memoize

from .hashing import Hashes, four_hashes, murmur64

_AFTER_FOUR_ALIKE = re.compile(r"(.)\1{4,}")
_LONGEST_SHAPED = 99


class _Norm:
    """Layer normalisation, in place."""

    def __init__(self, weights: Artifact, depth: int) -> None:
        self._gain, self._shift = weights["gains"][depth], weights["shifts"][depth]
        self._mean = np.full(len(self._gain), 1 / len(self._gain), np.float32)

    def __call__(self, rows: Matrix) -> Matrix:
        rows -= (rows @ self._mean)[:, None]
        rows *= 1 / np.sqrt(np.einsum("ij,ij->i", rows, rows)[:, None] / len(self._mean) + 1e-8)
        rows *= self._gain
        rows += self._shift
        return rows


class _Classes(dict[int, str]):
    """What stands for each character in a word's shape."""

    def __missing__(self, point: int) -> str:
        sign = chr(point)
        letter = "X" if sign.isupper() else "x"
        return self.setdefault(point, letter if sign.isalpha() else "d" if sign.isdigit() else sign)


@memoize
def _shortened(shape: str) -> str:
    if len(shape) > _LONGEST_SHAPED:
        return "LONG"
    return _AFTER_FOUR_ALIKE.sub(lambda alike: alike[0][:4], shape)


class _Embedding:
    """Hashed features of a word, mixed by a maxout. A word may end with the space after it.

    The features are its norm, prefix, suffix and shape, whether a space follows, and if it is one.
    """

    def __init__(self, weights: Artifact) -> None:
        self._weights, self._norm, self._classes = weights, _Norm(weights, 0), _Classes()
        no_yes = np.arange(2, dtype=np.uint64)
        flags = np.hstack([self._rows(4, no_yes), self._rows(5, np.zeros_like(no_yes))])
        self._mix, of_flags = np.split(weights["mix"], [-flags.shape[1]], axis=1)
        self._biases = flags @ of_flags + weights["biases"][0][:, None]

    def __call__(self, words: list[str]) -> Matrix:
        forms = [word.rstrip(" ") for word in words]
        lines = "\n".join(forms)
        strings = [
            *forms,
            *lines.lower().split("\n"),
            *[form[0] for form in forms],
            *[form[-3:] for form in forms],
            *map(_shortened, lines.translate(self._classes).split("\n")),
        ]
        hashes = murmur64(strings)
        own, *ids = _looked_up(self._weights["symbols"], hashes, hashes).reshape(5, -1)
        ids[0] = _looked_up(self._weights["norms"], own, ids[0])
        mixed = np.hstack([*map(self._rows, range(4), ids)]) @ self._mix
        mixed += self._biases.take([word[-1] == " " for word in words], axis=1)
        return self._norm(mixed.max(axis=0))

    def _rows(self, feature: int, ids: Hashes) -> Matrix:
        table, seed = self._weights[f"table{feature}"], self._weights["seeds"][feature]
        return table.take(four_hashes(ids, seed).T % len(table), axis=0).sum(axis=0)


def _looked_up(pairs: Hashes, ids: Hashes, otherwise: Hashes) -> Hashes:
    keys, values = pairs
    at = keys[:-1].searchsorted(ids)
    return np.where(keys[at] == ids, values[at], otherwise)


class TagNetwork:
    """Penn Treebank tags, by residual maxout layers over windows of three words' embeddings.

    A word ends with a space if one follows it in the text.
    """

    def __init__(self, weights: Artifact) -> None:
        self._output, self._bias = weights["output"], weights["output_bias"]
        self._width = width = len(self._output)
        self._layers = [
            (
                Convolution(each.reshape(-1, 3, width, width), weights["biases"][at]),
                _Norm(weights, at),
            )
            for at, each in enumerate(weights["filters"], 1)
        ]
        self._table = WordTable(_Embedding(weights), width, 200_000)
        self._tags = np.array(weights["tags"], object)

    def __call__(self, words: Sequence[str], bounds: Ints) -> list[str]:
        rows, best = self._table.rows(words), np.empty(len(words), np.intp)
        for tokens, places, shape in blocks(bounds, len(self._layers)):
            tiles = room(shape, self._width)
            state = fill(tiles, self._table.values, rows[tokens], places)
            for convolution, norm in self._layers:
                state += norm(convolution(tiles).max(axis=0).reshape(state.shape))
            best[tokens] = (state.take(places, axis=0) @ self._output + self._bias).argmax(axis=1)
        return self._tags[best].tolist()
