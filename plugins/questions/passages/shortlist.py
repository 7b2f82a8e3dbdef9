"""The first pass: BM25 over the postings, of sentences, their neighbours and their documents."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, gather, ranges, top_k

from .tables import Tables, distinct
from .words import Word

# What the neighbouring sentences and the document count for, beside the sentence.
_NEAR, _BESIDE, _DOCUMENT = 2, 0.1, 1.5
# Two words make a phrase if the second starts within so many tokens of the first.
_PHRASE = 3
_BESIDE_STEPS = np.array([-1, 1, 2])
_END, _NOTHING = np.array([2**62]), np.zeros(1, np.float32)


class Sparse:
    """A row of values for each word, laid end to end so that one search serves all the words."""

    def __init__(self, columns: Sequence[Ints], values: Sequence[Vector]) -> None:
        self.offsets = np.arange(len(columns))[:, None] << 32
        self.keys = np.concatenate([*map(np.add, self.offsets, columns), _END])
        self.values = np.concatenate([*values, _NOTHING])

    def at(self, columns: Ints) -> Matrix:
        places = self.keys.searchsorted(wanted := self.offsets + columns)
        return self.values[places] * (self.keys[places] == wanted)

    def within(self, starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
        """The entries in these ranges of columns: a number for the word and range, and a place."""
        firsts, lasts = (self.keys.searchsorted(self.offsets + e).ravel() for e in (starts, stops))
        return np.arange(len(firsts)).repeat(lasts - firsts), ranges(firsts, lasts)


class FirstPass:
    """Scores every sentence that a word matches. Each BM25 is a share of the query's whole IDF.

    `sentences` has each word's best match in each, and `documents` its count in each.
    """

    def __init__(self, tables: Tables, words: list[Word]) -> None:
        self.tables, self.words = tables, words
        self._postings = postings = [word.postings for word in words]
        self._shares = _shares([p.in_sentences for p in postings], len(tables.rows))
        self._document_shares = _shares([p.in_documents for p in postings], len(tables.index))
        self.bm25 = np.zeros(len(tables.index), np.float32)
        for share, own in zip(self._document_shares, postings):
            self.bm25[own.rows] += share * own.saturated
        self.sentences = Sparse([p.sentences for p in postings], [p.strengths for p in postings])
        self.documents = Sparse([p.rows for p in postings], [p.counts for p in postings])

    def best(self, documents: Mask, sentences: Ints | None, top: int) -> tuple[Ints, Vector]:
        """The best sentences of these documents, and of these sentences, with their scores."""
        sums = self._sums
        found = (sums > 0).nonzero()[0] if sentences is None else sentences
        rows = self.tables.rows[found]
        if not documents.all():
            found, rows = found[documents[rows]], rows[documents[rows]]
        beside = sum(sums[found - step] + sums[step:][found] for step in range(1, _NEAR + 1))
        scores = sums[found] + _BESIDE * beside + _DOCUMENT * self.bm25.take(rows)
        best = top_k(scores, top)
        return found[best], scores[best]

    @cached_property
    def _sums(self) -> Vector:
        sums = np.zeros(len(self.tables.rows) + _NEAR, np.float32)
        for share, own in zip(self._shares, self._postings):
            sums[own.sentences] += share * own.strengths
        return sums

    def beside(self, sentences: Ints) -> Ints:
        """The sentences just before and after these in their documents."""
        bounds, rows = self.tables.first_sentences, self.tables.rows[sentences, None]
        near = sentences[:, None] + _BESIDE_STEPS
        return distinct(np.sort(near[(near >= bounds[rows]) & (near < bounds[rows + 1])]))

    def matches(self, sentences: Ints) -> tuple[Ints, Ints, Matrix]:
        """These sentences' tokens: bounds, positions, and each word's match with each."""
        edges, table = self.tables.index.sentence_bounds, self._tokens
        bounds, positions = gather(edges, sentences)
        firsts, ends = edges[sentences], edges[sentences + 1]
        cells, places = table.within(firsts, ends)
        words, owners = np.divmod(cells, len(sentences))
        starts = table.keys[places] & 2**32 - 1
        stops = np.minimum(self._stops[places], ends[owners])
        shifts = words * len(positions) + (bounds[:-1] - firsts)[owners]
        found = np.zeros((len(self.words), len(positions)), np.float32)
        tokens = ranges(starts + shifts, stops + shifts)
        found.ravel()[tokens] = table.values[places].repeat(stops - starts)
        return bounds, positions, found

    def phrases(self, rows: Ints) -> Vector:
        """These documents' BM25 for the query's pairs of words, where they stand in that order."""
        if len(self.words) < 2:
            return np.zeros(len(rows))
        edges, table = self.tables.index.document_bounds, self._tokens
        cells, places = table.within(edges[rows], edges[rows + 1])
        next_word = table.keys[places] + 2**32
        after = table.keys.searchsorted(next_word, "right")
        met = table.keys[after] - next_word <= _PHRASE
        strengths, shares = table.values[places] * table.values[after] * met, self._document_shares
        counts = np.bincount(cells, strengths, len(shares) * len(rows)).reshape(len(shares), -1)
        saturated = counts[:-1] / (counts[:-1] + self.tables.half_counts[rows])
        return np.minimum(shares[:-1], shares[1:]) @ saturated

    @cached_property
    def _tokens(self) -> Sparse:
        return Sparse([word.starts for word in self.words], [w.strengths for w in self.words])

    @cached_property
    def _stops(self) -> Ints:
        return np.concatenate([word.stops for word in self.words])


def _shares(holders: list[float], size: int) -> list[float]:
    """Each word's part of the query's IDF."""
    idf = np.log1p([(size - count + 0.5) / (count + 0.5) for count in holders])
    return (idf / idf.sum()).tolist()
