"""natasha's taggers, run from their weights over many sentences at once.

The results are natasha's own. The first convolution depends on each word alone, so it is computed
once a distinct word, and no sentence is padded to the length of another.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textmine.analysis.arrays import Ints, Matrix
from textmine.text.batches import WordTable


class Network:
    """Three convolutions over windows of three, then a tag for each token."""

    def __init__(self, tagger: Any) -> None:
        model = tagger.infer.model
        self._embed, self._ids = model.emb, tagger.infer.encoder.item
        self._tags = np.array(tagger.infer.decoder.tags_vocab.items, object)
        self._layers = []
        for layer in model.encoder.layers:
            filters = layer.conv.weight.array
            gain = layer.norm.weight.array / layer.norm.std.array
            shift = layer.norm.bias.array - layer.norm.mean.array * gain
            weights = filters.transpose(1, 2, 0).reshape(filters.shape[1], -1)
            self._layers.append((weights, layer.conv.bias.array, gain, shift))
        self._output = model.head.proj.weight.array, model.head.proj.bias.array
        crf = getattr(model.head, "crf", None)
        self._transitions = crf and crf.transitions.array
        self._table = WordTable(self._first_products, self._layers[0][0].shape[1], 40_000)

    def __call__(self, words: Sequence[str], bounds: Ints) -> list[str]:
        state = self._table(words)
        for depth, (weights, bias, gain, shift) in enumerate(self._layers):
            # What each token gives to the one after it, to itself, and to the one before it.
            given = (state @ weights if depth else state).reshape(len(words), 3, -1)
            given[bounds[1:] - 1, 0] = given[bounds[:-1], 2] = 0
            state = given[:, 1] + bias
            state[1:] += given[:-1, 0]
            state[:-1] += given[1:, 2]
            np.maximum(state, 0, out=state)
            state *= gain
            state += shift
        scores = state @ self._output[0]
        scores += self._output[1]
        if self._transitions is None:
            return self._tags[scores.argmax(axis=1)].tolist()
        return self._tags[likeliest_paths(scores, self._transitions, bounds)].tolist()

    def _first_products(self, words: list[str]) -> Matrix:
        word_ids, shape_ids = self._ids(words)
        return self._embed(np.array(word_ids), np.array(shape_ids)) @ self._layers[0][0]


def likeliest_paths(scores: Matrix, transitions: Matrix, bounds: Ints) -> Ints:
    """Viterbi decoding of all the sentences in step."""
    lengths = np.diff(bounds)
    order = np.argsort(-lengths, kind="stable")
    starts, lengths = bounds[:-1][order], lengths[order]
    alive = np.searchsorted(-lengths, -np.arange(lengths[0])).tolist()
    totals = scores.copy()
    for step, count in enumerate(alive[1:], 1):
        at = starts[:count] + step
        totals[at] += (totals[at - 1].T[:, :, None] + transitions[:, None, :]).max(axis=0)
    path = totals.argmax(axis=1)
    for step in range(len(alive) - 1, 0, -1):
        at = starts[: alive[step]] + step
        path[at - 1] = (totals[at - 1] + transitions.T[path[at]]).argmax(axis=1)
    return path
