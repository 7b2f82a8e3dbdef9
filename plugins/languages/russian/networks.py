"""natasha's taggers, run from their weights over many sentences at once.

The results are natasha's own, but for near ties. The first convolution depends on each word alone,
so it is computed once a distinct word, and no sentence is padded to the length of another.
"""

from collections.abc import Sequence
from functools import cache
from itertools import count, pairwise

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Matrix, Vector, bounds_of, unit
from textmine.toolkit.batches import WordTable, sentence_batches
from textmine.toolkit.convolution import INNER, Convolution, blocks, room
from textmine.toolkit.hash_table import HashTable

_WORDS_KEPT = 80_000
_SCORED_AT_ONCE = 300
# The words' products are kept as 16-bit multiples of this, small enough for three to be added.
_STEP, _MOST_STEPS = 1 / 128, np.iinfo(np.int16).max // 3


class Embedding:
    """navec's quantised vectors and the words' shapes, which both taggers read."""

    def __init__(self, weights: Artifact) -> None:
        from slovnet.shape import word_shape

        self._ids = HashTable(weights, "words")
        self._unknown = self._ids["<unk>"]
        self._counts, self._indexes = weights["counts"].data, weights["indexes"]
        parts, centroids, width = weights["codes"].shape
        # One number at a time is taken sooner than a row of three.
        self._codes = weights["codes"].reshape(-1, width).T.copy()
        self._offsets = np.arange(parts) * centroids
        self._shapes, self._shape = dict(zip(weights["shapes"], count())), word_shape

    def key(self, word: str) -> int:
        """The taggers cannot tell apart words that have the same key."""
        lower = word.lower()
        shape = "RU_xx" if word == lower and "а" < word < "ѐ" and word[1:] else self._shape(word)
        return self._ids.get(lower, self._unknown) * len(self._shapes) + self._shapes[shape]

    def keys(self, words: Sequence[str]) -> Ints:
        return np.fromiter(map(self.key, words), np.intp, len(words))

    def __call__(self, keys: Sequence[int], shapes: Matrix) -> Matrix:
        ids, shape_ids = np.divmod(keys, len(self._shapes))
        return np.hstack([self._rows(ids), shapes[shape_ids]])

    def direction(self, keys: Ints) -> Vector:
        """The mean direction of those of the words that the news has."""
        ids = keys // len(self._shapes)
        return unit(unit(self._rows(ids[ids != self._unknown])).sum(axis=0))

    def _rows(self, ids: Ints) -> Matrix:
        vectors = self._codes.take(self._indexes.take(ids, axis=0) + self._offsets, axis=1)
        return np.hstack(vectors)

    def reordered(self, weights: Matrix) -> Matrix:
        """Weights for natasha's embeddings, in the order of the dimensions of these."""
        parts, width = len(self._offsets), len(self._codes)
        order = np.arange(len(weights))
        order[: parts * width] = order[: parts * width].reshape(parts, width).T.ravel()
        return weights[order]

    def times_used(self, word: str) -> int:
        """How often the word occurs in the news that the vectors were trained on."""
        row = self._ids.get(word)
        return 0 if row is None else self._counts[row]


class TagNetwork:
    """Three convolutions over windows of three, then a tag for each token."""

    def __init__(self, weights: Artifact, name: str, embed: Embedding) -> None:
        own = {key.partition(".")[2]: weights[key] for key in weights if key.startswith(f"{name}.")}
        filters, biases, gains, shifts = (
            [own[f"{part}{depth}"] for depth in range(3)]
            for part in ("filters", "bias", "gain", "shift")
        )
        self._embed, self._shapes = embed, own["shapes"]
        # gain * relu(x) + shift is gain * max(x + floor, floor): the next filters take the gain.
        floors = [shift / gain for gain, shift in zip(gains[:-1], shifts)]
        biases = [*map(np.add, biases, floors), biases[-1]]
        self._first = embed.reordered(np.hstack(filters[0])) / _STEP, biases[0] / _STEP
        self._floors = np.rint(floors[0] / _STEP).astype(np.int16), floors[1]
        self._second = Convolution(_STEP * gains[0][:, None] * filters[1], biases[1])
        self._third = Convolution(gains[1][:, None] * filters[2], biases[2])
        output, bias = own["output"], own["output_bias"]
        self._output = np.vstack([gains[-1][:, None] * output, shifts[-1] @ output + bias])
        self.tags, self._transitions = np.array(own["labels"], object), own.get("transitions")
        self._table = WordTable(self._first_products, 3 * len(biases[0]), _WORDS_KEPT, np.int16)
        # For each shortlist, its tags and their weights.
        self._shortlists = [(np.arange(len(self.tags)), self._output)]
        self.shortlist = cache(self._shortlist)

    def _shortlist(self, openings: str) -> int:
        """A number that stands for the tags which start with one of these words. 0 is for all."""
        tags = np.flatnonzero([tag.startswith(tuple(openings.split())) for tag in self.tags])
        self._shortlists.append((tags, self._output[:, tags].copy()))
        return len(self._shortlists) - 1

    def __call__(self, keys: Ints, bounds: Ints, shortlists: Ints | None = None) -> Ints:
        """Each token's place among the `tags`, from the words' keys and the sentences' bounds."""
        found = np.zeros(len(keys), np.intp)
        shortlists = found.copy() if shortlists is None else shortlists
        for batch in sentence_batches(bounds):
            tokens, own = slice(batch[0], batch[-1]), batch - batch[0]
            last = self._last_layer(keys[tokens], own)
            if self._transitions is None:
                found[tokens] = self._best(last, shortlists[tokens])
            else:
                found[tokens] = likeliest_paths(last @ self._output, self._transitions, own)
        return found

    def _last_layer(self, keys: Ints, bounds: Ints) -> Matrix:
        distinct, codes = np.unique(keys, return_inverse=True)
        rows = self._table.rows(distinct.tolist())[codes]
        last = np.ones((len(rows), len(self._output)), np.float32)  # The ones are for the bias.
        for tokens, places, shape in blocks(bounds, 1):
            last[tokens, :-1] = self._encoded(rows[tokens], places, shape)
        return last

    def _best(self, last: Matrix, shortlists: Ints) -> Ints:
        best, order = np.empty(len(last), np.intp), np.argsort(shortlists, kind="stable")
        edges = pairwise(bounds_of(np.bincount(shortlists)).tolist())
        for (tags, weights), (first, stop) in zip(self._shortlists, edges):
            for at in range(first, stop, _SCORED_AT_ONCE):
                some = order[at : min(at + _SCORED_AT_ONCE, stop)]
                chosen = (last.take(some, axis=0) @ weights).argmax(axis=1) if len(tags) > 1 else 0
                best[some] = tags[chosen]
        return best

    def _encoded(self, rows: Ints, places: Ints, shape: tuple[int, int]) -> Matrix:
        words = np.zeros(shape, np.intp)
        words.flat[places] = rows
        # What each word gives to the one after it, to itself, and to the one before it.
        given = self._table.values.reshape(3 * len(self._table.values), -1)
        in_order = 3 * words.T
        state = given.take(np.roll(in_order, 1).T, axis=0)
        state += given.take(in_order.T + 1, axis=0)
        state += given.take(np.roll(in_order, -1).T + 2, axis=0)
        gaps = np.nonzero(words == 0)
        for floor, convolution in zip(self._floors, (self._second, self._third)):
            tiles = room(shape, len(floor))
            np.maximum(state, floor, out=tiles[INNER])[gaps] = 0
            state = convolution(tiles)
        state = state.reshape(words.size, -1).take(places, axis=0)
        return np.maximum(state, np.zeros_like(state[0]), out=state)

    def _first_products(self, keys: list[int]) -> Matrix:
        weights, bias = self._first
        products = self._embed(keys, self._shapes) @ weights
        products[:, len(bias) : 2 * len(bias)] += bias
        return np.rint(products.clip(-_MOST_STEPS, _MOST_STEPS, out=products), out=products)


def likeliest_paths(scores: Matrix, transitions: Matrix, bounds: Ints) -> Ints:
    """Viterbi decoding of all the sentences in step."""
    lengths = np.diff(bounds)
    order = np.argsort(-lengths, kind="stable")
    starts, lengths = bounds[:-1][order], lengths[order]
    alive = np.searchsorted(-lengths, -np.arange(lengths[0])).tolist()
    # Each step's tokens side by side and the tags down, so that numpy's loops are long.
    totals = [scores[starts].T]
    for step, size in enumerate(alive[1:], 1):
        before = np.ascontiguousarray(totals[-1][:, None, :size])
        totals.append(
            (before + transitions[:, :, None]).max(axis=0) + scores[starts[:size] + step].T
        )
    path, following = np.empty(len(scores), np.intp), np.zeros(0, np.intp)
    for step, total in reversed(list(enumerate(totals))):
        total[:, : len(following)] += transitions[:, following]
        following = path[starts[: alive[step]] + step] = total.argmax(axis=0)
    return path
