"""spaCy's tagger and recogniser, run from their weights over many sentences at once.

The results are spaCy's own. The time is saved by embedding each distinct word once, by cheaper
convolutions, and by scoring every token outside an entity in one step.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textmine.analysis.arrays import Ints, Matrix
from textmine.text.batches import WordTable
from textmine.text.convolution import INNER, Convolution, blocks, room


def _nodes(model: Any, name: str) -> list[Any]:
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


class _Encoder:
    """A hashed embedding of each word, then residual maxout layers over windows of three."""

    def __init__(self, nlp: Any, tok2vec: Any) -> None:
        from spacy.attrs import NORM, ORTH

        self._nlp = nlp
        self._embed, encode = tok2vec.layers
        # The tokenizer gives the halves of "won't" the norms "will" and "not".
        self._norms = {
            piece[ORTH]: piece[NORM]
            for pieces in nlp.tokenizer.rules.values()
            for piece in pieces
            if NORM in piece and (not piece[ORTH].isalpha() or piece[ORTH] in ("ca", "wo", "nt"))
        }
        self._layers = []
        for maxout, norm in zip(_nodes(encode, "maxout"), _nodes(encode, "layernorm")):
            weights, bias = maxout.get_param("W").transpose(1, 2, 0), maxout.get_param("b").T
            pieces, width = bias.shape
            convolution = Convolution(weights.reshape(pieces, 3, width, width), bias)
            self._layers.append((convolution, norm.get_param("G"), norm.get_param("b")))
        self._table = WordTable(self._embedded, width, 200_000)

    def __call__(self, words: Sequence[str], bounds: Ints) -> Matrix:
        encoded = self._table.values[self._table.rows(words)]
        width = encoded.shape[1]
        mean = np.full(width, 1 / width, np.float32)
        for tokens, places, shape in blocks(bounds, len(self._layers)):
            tiles = room(shape, width)
            state = tiles[INNER].reshape(-1, width)
            state[:] = 0
            state[places] = encoded[tokens]
            for convolution, gain, shift in self._layers:
                new = convolution(tiles).max(axis=0).reshape(state.shape)
                new -= (new @ mean)[:, None]
                new *= (np.einsum("ij,ij->i", new, new)[:, None] / width + 1e-8) ** -0.5
                new *= gain
                new += shift
                state += new
            encoded[tokens] = state[places]
        return encoded

    def _embedded(self, words: list[str]) -> Matrix:
        from spacy.tokens import Doc

        forms = [word.rstrip(" ") for word in words]
        with self._nlp.memory_zone():
            doc = Doc(self._nlp.vocab, forms, [word.endswith(" ") for word in words])
            for place, form in enumerate(forms):
                if form in self._norms:
                    doc[place].norm_ = self._norms[form]
            return self._embed.predict([doc])[0]


class TagNetwork:
    """Penn Treebank tags. A word ends with a space if one follows it in the text."""

    def __init__(self, nlp: Any) -> None:
        self._encode = _Encoder(nlp, nlp.get_pipe("tok2vec").model)
        tagger = nlp.get_pipe("tagger")
        (output,) = _nodes(tagger.model, "softmax")
        self._weights, self._bias = output.get_param("W").T, output.get_param("b")
        self._tags = np.array(tagger.labels, object)

    def __call__(self, words: Sequence[str], bounds: Ints) -> list[str]:
        scores = self._encode(words, bounds) @ self._weights + self._bias
        return self._tags[scores.argmax(axis=1)].tolist()


class EntityNetwork:
    """Tags such as "B-ORG", "I-ORG" and "O", by spaCy's greedy transitions."""

    def __init__(self, nlp: Any) -> None:
        ner = nlp.get_pipe("ner")
        tok2vec, lower, upper = ner.model.layers
        self._encode = _Encoder(nlp, tok2vec.layers[0])
        (linear,) = _nodes(tok2vec, "linear")
        # A state's features are three tokens: this one, the open entity's first, and the last.
        weights = lower.get_param("W").transpose(0, 2, 3, 1)
        self._features = linear.get_param("W").T @ weights
        self._feature_bias = (linear.get_param("b") @ weights)[:, :, None, :]
        self._absent = lower.get_param("pad")[0].transpose(0, 2, 1)[:, :, None, :]
        self._bias = lower.get_param("b").T[:, None, :]
        self._output = upper.get_param("W").T, upper.get_param("b")
        moves = [ner.moves.get_class_name(move) for move in range(ner.moves.n_moves)]
        self._types = [move[2:] for move in moves if move.startswith("B-")]
        self._begin, self._inside, self._last, self._unit = (
            np.array([moves.index(f"{kind}-{name}") for name in self._types]) for kind in "BILU"
        )
        self._out = moves.index("O")

    def __call__(self, words: Sequence[str], bounds: Ints) -> list[str]:
        encoded = self._encode(words, bounds)
        here = self._feature(0, encoded)
        final = np.zeros(len(words), bool)
        final[bounds[1:] - 1] = True
        scores = self._scores(here + self._absent[1] + self._absent[2])
        scores = scores[:, np.concatenate([self._begin, self._unit, [self._out]])]
        kinds = len(self._types)
        scores[final, :kinds] = -np.inf
        move = scores.argmax(axis=1)

        # Follow every entity that could open, all in step; the walk below picks those that do.
        stop = np.arange(1, len(words) + 1)
        first = np.flatnonzero(move < kinds)
        while len(first):
            at, kind = stop[first], move[first]
            stop[first] += 1
            hidden = self._feature(1, encoded[first]) + self._feature(2, encoded[at - 1])
            scores, each = self._scores(hidden + here[:, at]), np.arange(len(first))
            goes_on = scores[each, self._inside[kind]] > scores[each, self._last[kind]]
            first = first[goes_on & ~final[at]]

        tags, free = ["O"] * len(words), 0
        for start in np.flatnonzero(move < 2 * kinds).tolist():
            if start >= free:
                name, free = self._types[move[start] % kinds], int(stop[start])
                tags[start:free] = [f"B-{name}"] + [f"I-{name}"] * (free - start - 1)
        return tags

    def _feature(self, which: int, encoded: Matrix) -> Matrix:
        return encoded @ self._features[which] + self._feature_bias[which]

    def _scores(self, hidden: Matrix) -> Matrix:
        return (hidden + self._bias).max(axis=0) @ self._output[0] + self._output[1]
