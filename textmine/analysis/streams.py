"""Documents as streams of term numbers, and the terms that keep together at a distance in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textmine.analysis.arrays import Ints, Mask, bounds_of, commonest, encode, owners
from textmine.analysis.terms import without_overlaps
from textmine.document import Document

# The distinct values of a layer's column, each row's code, and where each document's rows start.
Coded = tuple[list[Any], Ints, Ints]
Columns = Callable[[str, str], Coded]

# How many terms may follow the first of a pair, up to the second.
_REACH = 4
_LEAST_DOCUMENTS = 4
_LEAST_SCORE = 0.45


@dataclass(frozen=True)
class Stream:
    """`sentences` numbers each term's sentence, and `touches` says that it follows a term directly.

    Each term covers the `terms` layer from its place in `rows` to that in `stops`.
    """

    terms: Ints
    bounds: Ints
    sentences: Ints
    touches: Mask
    rows: Ints
    stops: Ints


def columns_of(documents: Sequence[Document]) -> Columns:
    """Reads documents as a builder reads a corpus. One without layers has no rows."""

    def column(layer: str, name: str) -> Coded:
        held = [document[layer][name] if document.layers else () for document in documents]
        values, codes = encode([value for values in held for value in values])
        return values, codes, bounds_of([len(values) for values in held])

    return column


def stream_of(
    column: Columns, number: Callable[[str, str], int], phrase_number: Callable[[str], int]
) -> Stream:
    """Joins the phrases that have a number, and leaves out the terms that have none, or -1."""
    spellings, spelt, bounds = column("terms", "term")
    kind_names, kinds, _ = column("terms", "kind")
    phrase_names, phrases, _ = column("terms", "phrase")
    spacings, spaced, _ = column("spacing", "after")
    kind_of = commonest(spelt, kinds, len(spellings)).tolist()
    numbers = [number(s, kind_names[k]) if k >= 0 else -1 for s, k in zip(spellings, kind_of)]
    terms = np.array(numbers, np.int32)[spelt]
    joined = np.array([phrase_number(p) if p else -1 for p in phrase_names], np.int32)[phrases]
    first = np.array(without_overlaps(np.flatnonzero(joined >= 0).tolist()), np.int64)
    terms[first], terms[first + 1] = joined[first], -1
    sentences = np.cumsum(np.array([s == "stop" for s in spacings], bool)[spaced])
    touches = np.array([s == "term" for s in spacings], bool)[spaced]
    kept = terms >= 0
    rows = np.flatnonzero(kept)
    stops = rows + 1 + np.isin(rows, first)
    return Stream(terms[kept], bounds_of(kept)[bounds], sentences[kept], touches[kept], rows, stops)


def pair_key(a: Ints, b: Ints) -> Ints:
    """One number for two terms, in either order."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def _meetings(stream: Stream, eligible: Mask) -> Iterator[tuple[Ints, Ints, Mask]]:
    """The places of two terms within reach in a sentence, and whether they stand side by side."""
    for step in range(1, _REACH + 1):
        first = np.flatnonzero(
            (stream.sentences[step:] == stream.sentences[:-step])
            & (stream.terms[step:] != stream.terms[:-step])
            & eligible[step:]
            & eligible[:-step]
        )
        yield first, first + step, stream.touches[first + step] & (step == 1)


def distant_pairs(stream: Stream, wordlike: Mask, nouns: Mask) -> Ints:
    """Pairs of terms, in their usual order, that each meet no other so faithfully.

    They meet apart more often than side by side, in several documents, and one is a noun.
    """
    terms, document = stream.terms, owners(stream.bounds)
    counts = np.bincount(terms, minlength=len(wordlike))
    eligible = (wordlike & (counts >= _LEAST_DOCUMENTS))[terms]
    first, second, close = map(np.concatenate, zip(*_meetings(stream, eligible)))
    keys = pair_key(terms[first], terms[second])
    found, together = np.unique(keys[~close], return_counts=True)
    a, b = found >> 32, found & 0xFFFFFFFF
    chance = np.log(np.maximum(len(terms) / together, 2))
    score = np.log(together / counts[a] * len(terms) / counts[b] / _REACH) / chance
    likely = (together >= _LEAST_DOCUMENTS) & (score >= _LEAST_SCORE) & (nouns[a] | nouns[b])
    found, a, b, together, score = (column[likely] for column in (found, a, b, together, score))

    met = np.isin(keys, found)
    which, first, second, close = (
        np.searchsorted(found, keys[met]),
        first[met],
        second[met],
        close[met],
    )
    size = len(found)
    holders = np.bincount(np.unique(which << 32 | document[first]) >> 32, minlength=size)
    # A repeated formula or a reprinted story has its words always the same distance apart.
    distances = np.bincount(np.unique(which << 32 | second - first) >> 32, minlength=size)
    sound = (holders >= _LEAST_DOCUMENTS) & (distances > 1)
    score *= sound & (np.bincount(which[close], minlength=size) < together)
    faithful = np.zeros(len(counts))
    np.maximum.at(faithful, np.r_[a, b], np.r_[score, score])
    kept = (score > 0) & (score == faithful[a]) & (score == faithful[b])
    ascending = 2 * np.bincount(which, terms[first] < terms[second], size) >= np.bincount(
        which, minlength=size
    )
    return np.where(ascending[:, None], np.c_[a, b], np.c_[b, a])[kept]


def pair_places(stream: Stream, pairs: Ints) -> tuple[Ints, Ints, Ints]:
    """Where the pairs that `distant_pairs` gave occur: both places, and which pair it is."""
    keys = pair_key(pairs[:, 0], pairs[:, 1])
    meetings = _meetings(stream, np.isin(stream.terms, pairs))
    first, second, _ = map(np.concatenate, zip(*meetings))
    met = pair_key(stream.terms[first], stream.terms[second])
    known = np.isin(met, keys)
    return first[known], second[known], np.searchsorted(keys, met[known])
