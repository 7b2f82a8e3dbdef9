"""The first pass: BM25 over the postings, of sentences, their neighbours and their documents."""

from dataclasses import dataclass
from itertools import pairwise

import numpy as np

from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, top_k

from .matching import Word

_K1, _B = 1.5, 0.75
# What the neighbouring sentences and the document count for, beside the sentence.
_NEAR, _BESIDE, _DOCUMENT = 2, 0.1, 1.5
# Two words make a phrase if the second starts within so many tokens of the first.
_PHRASE = 3


@dataclass(frozen=True)
class Postings:
    """The `sentences` that a word matches, in order, and its strongest match in each."""

    sentences: Ints
    strengths: Vector

    @classmethod
    def of(cls, word: Word, index: Index) -> "Postings":
        sentences = index.sentences_at(word.starts)
        first = np.flatnonzero(np.diff(sentences, prepend=-1))
        return cls(sentences[first], np.maximum.reduceat(word.strengths, first))

    def at(self, sentences: Ints) -> Matrix:
        if not len(self.sentences):
            return np.zeros(sentences.shape, np.float32)
        places = self.sentences.searchsorted(sentences).clip(max=len(self.sentences) - 1)
        return self.strengths[places] * (self.sentences[places] == sentences)


class FirstPass:
    """Scores every sentence that a word matches. Each BM25 is a share of the query's whole IDF."""

    def __init__(self, index: Index, words: list[Word]) -> None:
        self._index, self._words = index, words
        self._size = len(index.sentence_bounds) - 1
        self.postings = [Postings.of(word, index) for word in words]
        self.idf = _idf(np.array([(p.strengths**2).sum() for p in self.postings]), self._size)
        self._lengths = _K1 * (1 - _B + _B * index.words / max(index.words.mean(), 1))
        # Each word's count in each document.
        self.counts = np.stack([self._counted(w.starts, w.strengths**2) for w in words])
        self._document_idf = _idf(self.counts.clip(max=1).sum(axis=1), len(index))
        self.bm25 = self._document_idf @ self._saturated(self.counts) / self._document_idf.sum()

    def best(self, documents: Mask, sentences: Ints | None, top: int) -> tuple[Ints, Vector]:
        """The best sentences of these documents, and of these sentences, with their scores."""
        index, sums = self._index, np.zeros(self._size + _NEAR, np.float32)
        shares = self.idf / self.idf.sum()
        for share, postings in zip(shares, self.postings):
            sums[postings.sentences] += share * postings.strengths
        found = np.flatnonzero(sums > 0) if sentences is None else np.asarray(sentences, np.int64)
        rows = index.documents_at(index.sentence_bounds[found])
        found, rows = found[documents[rows]], rows[documents[rows]]
        beside = sum(sums[found - step] + sums[found + step] for step in range(1, _NEAR + 1))
        scores = sums[found] + _BESIDE * beside + _DOCUMENT * self.bm25[rows]
        best = top_k(scores, top)
        return found[best], scores[best]

    def beside(self, sentences: Ints) -> Ints:
        """The sentences just before and after these in their documents."""
        index, near = self._index, sentences[:, None] + np.array([-1, 1, 2])
        rows = index.documents_at(index.sentence_bounds[near.clip(0, self._size)])
        own = index.documents_at(index.sentence_bounds[sentences])
        return np.unique(near[(rows == own[:, None]) & (near >= 0)])

    def phrases(self, rows: Ints) -> Vector:
        """These documents' BM25 for the query's pairs of words, where they stand in that order."""
        total = np.zeros(len(self._index))
        for (a, b), idfs in zip(pairwise(self._words), pairwise(self._document_idf)):
            if len(a.starts) and len(b.starts):
                after = b.starts.searchsorted(a.starts, "right").clip(max=len(b.starts) - 1)
                gaps = b.starts[after] - a.starts
                met = (gaps > 0) & (gaps <= _PHRASE)
                strengths = a.strengths[met] * b.strengths[after[met]]
                total += min(idfs) * self._saturated(self._counted(a.starts[met], strengths))
        return total[rows] / self._document_idf.sum()

    def _counted(self, positions: Ints, strengths: Vector) -> Vector:
        rows = self._index.documents_at(positions)
        return np.bincount(rows, strengths, len(self._index)).astype(np.float32)

    def _saturated(self, counts: Matrix) -> Matrix:
        return counts / (counts + self._lengths)


def _idf(holders: Vector, size: int) -> Vector:
    return np.log1p((size - holders + 0.5) / (holders + 0.5))
