"""Our own recogniser of names: dilated convolutions over what is known of each word.

`training/names` makes its weights. docs/recogniser.md describes the method.
"""

import re
from collections.abc import Mapping, Sequence
from functools import cache, partial
from itertools import count
from pathlib import Path
from zipfile import ZipFile
from zlib import crc32

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Matrix, row_ids
from textmine.toolkit.batches import WordTable
from textmine.toolkit.convolution import Convolution, fill, layout, room, sentence_runs
from textmine.toolkit.hash_table import HashTable
from textmine.toolkit.models import Derived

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


def _unpacked(path: Path) -> Artifact:
    """The weights in a form that opens by mmap."""
    with np.load(path) as file:
        arrays = dict(file)
    lexicon = dict(zip(arrays.pop("words").tobytes().decode().split("\n"), count(1)))
    return {
        "vectors": arrays.pop("vectors"),
        **{name: array.astype(np.float32) for name, array in arrays.items()},
        **HashTable.pack("lexicon", lexicon),
    }


class Recogniser:
    """Gives each word's probability of each of the `labels`."""

    labels: Sequence[str] = LABELS

    def __init__(self, path: Path = WEIGHTS) -> None:
        with ZipFile(path) as archive:
            name = (
                f"en-recogniser-{crc32(repr([m.CRC for m in archive.infolist()]).encode()):08x}v1"
            )
        self._weights = weights = Derived(name, "the recogniser", partial(_unpacked, path)).load()
        self._lexicon, self._vectors = HashTable(weights, "lexicon"), weights["vectors"]
        self._width = width = len(weights["word.bias"])
        self._table = WordTable(self._embedded, width, 200_000)
        self._layers = [
            Convolution(weights[f"{layer}.weight"].reshape(3, width, -1), weights[f"{layer}.bias"])
            for layer in map("layers.{}".format, range(len(DILATIONS)))
        ]

    def __call__(self, words: Sequence[str], bounds: Ints) -> Matrix:
        rows, sentences = self._table.rows(words), row_ids(bounds)
        runs = sentence_runs(bounds)
        scores = np.vstack([self._scores(rows[run], sentences[run]) for run in runs]).T.copy()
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

    def _scores(self, words: Ints, sentences: Ints) -> Matrix:
        padded = self._table.values.take(np.append(0, words), axis=0)  # Row 0 is for the gaps.
        state, rows, sentences = padded[1:], np.arange(len(words)), sentences - sentences[0]
        # The sentence's mean shows, among other things, whether its capitals mean anything.
        shares = np.zeros((sentences[-1] + 1, len(words)), np.float32)
        shares[sentences, rows] = 1 / np.bincount(sentences)[sentences]
        state += np.maximum(self._linear("sentence", shares @ state), 0).take(sentences, axis=0)
        layouts = {dilation: layout(sentences, 1, dilation) for dilation in set(DILATIONS)}
        for convolution, dilation in zip(self._layers, DILATIONS):
            places, shape = layouts[dilation]
            tiles = room(shape, self._width)
            fill(tiles, padded, rows + 1, places)
            change = convolution(tiles).reshape(-1, self._width).take(places, axis=0)
            change += state
            np.maximum(state, change, out=state)  # This is state + relu(change).
        return self._linear("output", state)


recogniser = cache(Recogniser)
