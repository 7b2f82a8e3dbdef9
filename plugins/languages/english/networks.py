"""spaCy's tagger, run from its weights over many sentences at once.

The results are spaCy's own. The time is saved by embedding each distinct word once, and by cheaper
convolutions.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textmine.toolkit.arrays import Ints, Matrix
from textmine.toolkit.batches import WordTable
from textmine.toolkit.convolution import INNER, Convolution, blocks, room


def _nodes(model: Any, name: str) -> list[Any]:
    return [node for node in model.walk(order="dfs_pre") if node.name == name]


class _Norm:
    """Layer normalisation, in place."""

    def __init__(self, node: Any) -> None:
        self._gain, self._shift = node.get_param("G"), node.get_param("b")
        self._mean = np.full(len(self._gain), 1 / len(self._gain), np.float32)

    def __call__(self, rows: Matrix) -> Matrix:
        rows -= (rows @ self._mean)[:, None]
        rows *= (np.einsum("ij,ij->i", rows, rows)[:, None] / len(self._mean) + 1e-8) ** -0.5
        rows *= self._gain
        rows += self._shift
        return rows


class _Embedding:
    """Hashed features of a word, mixed by a maxout. A word may end with the space after it."""

    def __init__(self, nlp: Any, model: Any) -> None:
        from spacy.attrs import NORM, ORTH
        from spacy.lang.lex_attrs import prefix, suffix, word_shape

        # The tokenizer gives the halves of "won't" the norms "will" and "not".
        halves = {
            piece[ORTH]: piece[NORM]
            for pieces in nlp.tokenizer.rules.values()
            for piece in pieces
            if NORM in piece and (not piece[ORTH].isalpha() or piece[ORTH] in ("ca", "wo", "nt"))
        }
        usual = nlp.vocab.lex_attr_getters[NORM]
        self._features = lambda form: halves.get(form) or usual(form), prefix, suffix, word_shape
        self._tables = _nodes(model, "hashembed")
        (maxout,), (norm,) = _nodes(model, "maxout"), _nodes(model, "layernorm")
        self._weights = maxout.get_param("W").transpose(1, 2, 0).copy()
        self._bias, self._norm = maxout.get_param("b").T[:, None], _Norm(norm)
        self.width = self._bias.shape[-1]

    def __call__(self, words: list[str]) -> Matrix:
        from spacy.strings import get_string_id

        forms = [word.rstrip(" ") for word in words]
        columns = [[*map(get_string_id, map(feature, forms))] for feature in self._features]
        columns += [[word.endswith(" ") for word in words], [*map(str.isspace, forms)]]
        rows = [t.predict(np.array(ids, np.uint64)) for t, ids in zip(self._tables, columns)]
        return self._norm((np.hstack(rows) @ self._weights + self._bias).max(axis=0))


class _Encoder:
    """An embedding of each word, then residual maxout layers over windows of three."""

    def __init__(self, nlp: Any, tok2vec: Any) -> None:
        embed, encode = _Embedding(nlp, tok2vec.layers[0]), tok2vec.layers[1]
        self._layers = []
        for maxout, norm in zip(_nodes(encode, "maxout"), _nodes(encode, "layernorm")):
            weights = maxout.get_param("W").transpose(1, 2, 0)
            filters = weights.reshape(len(weights), 3, embed.width, embed.width)
            self._layers.append((Convolution(filters, maxout.get_param("b").T), _Norm(norm)))
        self._table = WordTable(embed, embed.width, 200_000)

    def __call__(self, words: Sequence[str], bounds: Ints) -> Matrix:
        encoded = self._table.values[self._table.rows(words)]
        width = encoded.shape[1]
        for tokens, places, shape in blocks(bounds, len(self._layers)):
            tiles = room(shape, width)
            state = tiles[INNER].reshape(-1, width)
            state[:] = 0
            state[places] = encoded[tokens]
            for convolution, norm in self._layers:
                state += norm(convolution(tiles).max(axis=0).reshape(state.shape))
            encoded[tokens] = state[places]
        return encoded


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
