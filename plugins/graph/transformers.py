"""The chromatic embedding and the core filter as scikit-learn transformers of texts."""

from collections.abc import Collection, Iterable
from itertools import pairwise
from typing import Any, Self

import numpy as np
from sklearn.base import BaseEstimator, TransformerMixin
from sklearn.utils.validation import check_is_fitted

from textmine.api import Workspace
from textmine.interop.texts import texts_of
from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import fold

from .bigrams import BigramGraph, Stream
from .words import stop_forms, without, word_stream

StopWords = str | Collection[str] | None
PADDING = -2


def _stream(texts: Iterable[str], stop_words: StopWords) -> Stream:
    texts = texts_of(texts)
    if isinstance(stop_words, str):
        return without(word_stream(texts), stop_forms([Workspace().language(stop_words)]))
    return without(word_stream(texts), set(map(fold, stop_words or ())))


class ChromaticVectorizer(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A text as the colours of its words: -1 for an unknown word, and -2 after its end.

    Rows have `length` columns, or as many as the longest text that was fitted has words.
    `stop_words` is a language's code or a list.
    """

    def __init__(self, length: int | None = None, stop_words: StopWords = None) -> None:
        self.length = length
        self.stop_words = stop_words

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        if self.length is not None and self.length < 1:
            raise ValueError(f"length must be at least 1, not {self.length}")
        self.graph_ = BigramGraph(_stream(texts, self.stop_words))
        self.length_ = self.length or int(np.diff(self.graph_.stream.bounds).max(initial=1))
        return self

    def transform(self, texts: Iterable[str]) -> Ints:
        check_is_fitted(self)
        vectors = list(self.graph_.embed(_stream(texts, self.stop_words)))
        rows = np.full((len(vectors), self.length_), PADDING, np.int32)
        for row, vector in zip(rows, vectors):
            row[: len(vector)] = vector[: self.length_]
        return rows

    def get_feature_names_out(self, input_features: Any = None) -> Any:
        check_is_fitted(self)
        return np.array([f"colour{place}" for place in range(self.length_)], object)


class CoreFilter(TransformerMixin, BaseEstimator):  # type: ignore[misc]
    """A text with only the words of the k-core, or of the deepest one. They are in `words_`."""

    def __init__(self, k: int | None = None, stop_words: StopWords = None) -> None:
        self.k = k
        self.stop_words = stop_words

    def fit(self, texts: Iterable[str], y: Any = None) -> Self:
        graph = BigramGraph(_stream(texts, self.stop_words))
        self.k_ = graph.max_core if self.k is None else self.k
        if self.k_ > graph.max_core:
            raise ValueError(f"the {self.k_}-core is empty; the largest k is {graph.max_core}")
        self.words_ = [graph.words[node] for node in graph.core(self.k_)]
        return self

    def transform(self, texts: Iterable[str]) -> list[str]:
        check_is_fitted(self)
        stream = _stream(texts, None)
        stream = without(stream, set(stream.words).difference(self.words_))
        words = [stream.words[code] for code in stream.codes.tolist()]
        return [" ".join(words[start:stop]) for start, stop in pairwise(stream.bounds.tolist())]
