"""Our own recogniser of names: dilated convolutions over what is known of each word.

`training/names` makes its weights. docs/recogniser.md describes the method.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache
from itertools import count, pairwise
from pathlib import Path
from zlib import crc32

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix, row_ids
from textmine.toolkit.batches import WordTable

WEIGHTS = Path(__file__).with_name("recogniser.npz")
LABELS = ("O", "B-MISC", "I-MISC", "B-PER", "I-PER", "B-ORG", "I-ORG", "B-LOC", "I-LOC")
DILATIONS = (1, 2, 4, 1, 1)
# The rows of the tables of the commonest words, of shapes and of affixes.
COMMONEST, SHAPES, AFFIXES = 3000, 1024, 6000
# A word's vector has this many levels in each dimension, so that two fit in a byte.
LEVELS = 16
_QUOTES = str.maketrans("’‘`“”—", "'''\"\"–")
_SHAPE = str.maketrans(
    {
        chr(point): "X" if chr(point).isupper() else "x" if chr(point).isalpha() else "d"
        for point in range(0x250)
        if chr(point).isalnum()
    }
)
_REPEATS = re.compile(r"(.)\1{3,}")
_EDGES = "@#_.0123456789"
_LONGEST_PART = 12
# The arrays of a block of about this many rows stay in the processor's cache.
_BLOCK = 500


def features(form: str, lexicon: Mapping[str, int]) -> tuple[int, ...]:
    """A word's rows: two in the lexicon, one among the commonest words, a shape's and 3 affixes'.

    A word that the lexicon lacks, such as "@timberlynews", is read by its longest known ends.
    """
    if not form.isascii():
        form = form.translate(_QUOTES)
    word = form.lower()
    row = head = tail = lexicon.get(word, 0)
    if not row:
        word = word.strip(_EDGES)
        head = tail = lexicon.get(word, 0)
    shape = _REPEATS.sub(r"\1\1\1", form[:30].translate(_SHAPE))[:6] + ("+" if head else "?")
    if not head:
        sizes = range(min(len(word) - 1, _LONGEST_PART), 2, -1)
        head = next(filter(None, (lexicon.get(word[:size]) for size in sizes)), 0)
        tail = next(filter(None, (lexicon.get(word[-size:]) for size in sizes)), 0)
    return (
        head,
        tail,
        row if row < COMMONEST else 0,
        crc32(shape.encode()) % SHAPES,
        crc32(word[:3].encode(), 1) % AFFIXES,
        crc32(word[-2:].encode(), 2) % AFFIXES,
        crc32(word[-3:].encode(), 3) % AFFIXES,
    )


class Recogniser:
    """Gives each word's probability of each of the `labels`."""

    labels: Sequence[str] = LABELS

    def __init__(self, path: Path = WEIGHTS) -> None:
        with np.load(path) as file:
            arrays = dict(file)
        self._lexicon = dict(zip(arrays.pop("words").tobytes().decode().split("\n"), count(1)))
        self._vectors = arrays.pop("vectors")
        self._weights = {name: array.astype(np.float32) for name, array in arrays.items()}
        self._table = WordTable(self._embedded, len(self._weights["word.bias"]), 200_000)

    def __call__(self, words: Sequence[str], bounds: Ints) -> Matrix:
        rows = self._table.rows(words)
        cuts = np.unique(np.searchsorted(bounds, [*range(0, len(words), _BLOCK), len(words)]))
        blocks = (bounds[first : last + 1] for first, last in pairwise(cuts.tolist()))
        scores = np.vstack(
            [self._scores(self._table.values[rows[b[0] : b[-1]]], b - b[0]) for b in blocks]
        ).T.copy()
        odds = np.exp(scores - scores.max(axis=0))
        return (odds / odds.sum(axis=0)).T

    def _linear(self, name: str, rows: Matrix) -> Matrix:
        result = rows @ self._weights[f"{name}.weight"]
        result += self._weights[f"{name}.bias"]
        return result

    def _embedded(self, words: list[str]) -> Matrix:
        rows, weights = np.array([features(w, self._lexicon) for w in words]), self._weights
        packed = self._vectors[rows[:, :2]]
        levels = np.stack(np.divmod(packed, LEVELS), axis=-1).reshape(len(words), -1)
        known = [
            levels * np.float32(2 / (LEVELS - 1)) - 1,
            weights["commonest.weight"][rows[:, 2]],
            weights["shapes.weight"][rows[:, 3]],
            weights["affixes.weight"][rows[:, 4:]].sum(axis=1),
        ]
        return self._linear("word", np.maximum(self._linear("mix", np.hstack(known)), 0))

    def _scores(self, state: Matrix, bounds: Ints) -> Matrix:
        sentence, width = row_ids(bounds), state.shape[1]
        # The sentence's mean shows, among other things, whether its capitals mean anything.
        shares = (sentence == np.arange(len(bounds) - 1)[:, None]) / np.diff(bounds)[:, None]
        means = shares.astype(np.float32) @ state
        state += np.maximum(self._linear("sentence", means), 0)[sentence]
        place = np.arange(len(state))
        before, after = place - bounds[sentence], bounds[sentence + 1] - 1 - place
        window = np.empty((len(state), 3, width), np.float32)
        for layer, step in enumerate(DILATIONS):
            window[step:, 0], window[:, 1], window[:-step, 2] = state[:-step], state, state[step:]
            window[before < step, 0] = window[after < step, 2] = 0
            change = self._linear(f"layers.{layer}", window.reshape(len(state), -1))
            state += np.maximum(change, 0, out=change)
        return self._linear("output", state)


recogniser = cache(Recogniser)
