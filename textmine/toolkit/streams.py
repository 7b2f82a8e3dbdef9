"""Documents as streams of term numbers, and the collocations at a distance in them."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textmine.document import Document
from textmine.toolkit.arrays import Ints, Mask, bounds_of, commonest, encode, row_ids
from textmine.toolkit.terms import without_overlaps

# The distinct values of a layer's column, each row's code, and where each document's rows start.
_Coded = tuple[list[Any], Ints, Ints]
Columns = Callable[[str, str], _Coded]

# How many terms may follow the first of a pair, up to the second.
_REACH = 4
_LEAST_DOCUMENTS = 4
_LEAST_SCORE = 0.45


@dataclass(frozen=True)
class Stream:
    """Documents as sequences of term numbers.

    `sentences` numbers each term's sentence, and `touches` says that it follows a term directly.
    Each term covers the `terms` layer from its place in `rows` to that in `stops`.
    """

    terms: Ints
    bounds: Ints
    sentences: Ints
    touches: Mask
    rows: Ints
    stops: Ints


def joined(streams: Sequence[Stream]) -> Stream:
    """One after another. `rows` and `stops` still count from the start of each."""
    firsts = bounds_of([stream.sentences.max(initial=0) + 1 for stream in streams]).tolist()
    columns = [
        {**vars(stream), "bounds": np.diff(stream.bounds), "sentences": stream.sentences + first}
        for stream, first in zip(streams, firsts)
    ]
    whole: dict[str, Any] = {
        name: np.concatenate([each[name] for each in columns]) for name in columns[0]
    }
    whole["bounds"] = bounds_of(whole["bounds"])
    return Stream(**whole)


def columns_of(documents: Sequence[Document]) -> Columns:
    """Reads documents as a builder reads a corpus. One without layers has no rows."""

    def column(layer: str, name: str) -> _Coded:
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
    opened = np.array([phrase_number(p) if p else -1 for p in phrase_names], np.int32)[phrases]
    first = np.array(without_overlaps(np.flatnonzero(opened >= 0).tolist()), np.int64)
    terms[first], terms[first + 1] = opened[first], -1
    sentences = np.cumsum(np.array([s == "stop" for s in spacings], bool)[spaced], dtype=np.int32)
    touches = np.array([s == "term" for s in spacings], bool)[spaced]
    kept = terms >= 0
    rows = np.flatnonzero(kept).astype(np.int32)
    stops = rows + 1 + np.isin(rows, first)
    return Stream(terms[kept], bounds_of(kept)[bounds], sentences[kept], touches[kept], rows, stops)


def pair_key(a: Ints, b: Ints) -> Ints:
    """One number for two terms, in either order."""
    return np.minimum(a, b).astype(np.int64) << 32 | np.maximum(a, b)


def _cooccurrences(stream: Stream, eligible: Mask) -> Iterator[tuple[Ints, Ints, Mask]]:
    """The places of two terms within reach in a sentence, and whether they stand side by side."""
    for step in range(1, _REACH + 1):
        first = np.flatnonzero(
            (stream.sentences[step:] == stream.sentences[:-step])
            & (stream.terms[step:] != stream.terms[:-step])
            & eligible[step:]
            & eligible[:-step]
        )
        yield first, first + step, stream.touches[first + step] & (step == 1)


def _cooccurrences_of(stream: Stream, keys: Ints) -> tuple[Ints, Ints, Mask, Ints]:
    """The co-occurrences of the pairs with these sorted keys, and which pair each is."""
    eligible = np.isin(stream.terms, np.r_[keys >> 32, keys & 0xFFFFFFFF])
    found = []
    for first, second, close in _cooccurrences(stream, eligible):
        met = pair_key(stream.terms[first], stream.terms[second])
        which = np.searchsorted(keys, met)
        known = np.append(keys, -1)[which] == met
        found.append((first[known], second[known], close[known], which[known]))
    first, second, close, which = map(np.concatenate, zip(*found))
    return first, second, close, which


def _repeated(keys: Ints, least: int) -> tuple[Ints, Ints]:
    """The keys that occur at least so often, and their counts. It sorts them in place."""
    keys.sort()
    later = keys[least - 1 :]
    found, counts = np.unique(later[later == keys[: len(later)]], return_counts=True)
    return found, counts + least - 1


def distant_pairs(stream: Stream, wordlike: Mask, nouns: Mask) -> Ints:
    """Pairs of terms, in their usual order, that each have their highest NPMI with the other.

    They occur apart more often than side by side, in several documents, and one is a noun.
    """
    terms, document = stream.terms, row_ids(stream.bounds)
    counts = np.bincount(terms, minlength=len(wordlike))
    eligible = (wordlike & (counts >= _LEAST_DOCUMENTS))[terms]
    apart = [
        pair_key(terms[first], terms[second])[~close]
        for first, second, close in _cooccurrences(stream, eligible)
    ]
    found, together = _repeated(np.concatenate(apart), _LEAST_DOCUMENTS)
    del apart
    a, b = found >> 32, found & 0xFFFFFFFF
    chance = np.log(np.maximum(len(terms) / together, 2))
    score = np.log(together / counts[a] * len(terms) / counts[b] / _REACH) / chance
    likely = (score >= _LEAST_SCORE) & (nouns[a] | nouns[b])
    found, a, b, together, score = (column[likely] for column in (found, a, b, together, score))

    first, second, close, which = _cooccurrences_of(stream, found)
    size = len(found)
    documents = np.bincount(np.unique(which << 32 | document[first]) >> 32, minlength=size)
    # A repeated formula or a reprinted story has its words always the same distance apart.
    distances = np.bincount(np.unique(which << 32 | second - first) >> 32, minlength=size)
    sound = (documents >= _LEAST_DOCUMENTS) & (distances > 1)
    score *= sound & (np.bincount(which[close], minlength=size) < together)
    highest = np.zeros(len(counts))
    np.maximum.at(highest, np.r_[a, b], np.r_[score, score])
    kept = (score > 0) & (score == highest[a]) & (score == highest[b])
    ascending = 2 * np.bincount(which, terms[first] < terms[second], size) >= np.bincount(
        which, minlength=size
    )
    return np.where(ascending[:, None], np.c_[a, b], np.c_[b, a])[kept]


def pair_places(stream: Stream, pairs: Ints) -> tuple[Ints, Ints, Ints]:
    """Where the pairs that `distant_pairs` gave occur: both places, and which pair it is."""
    first, second, _, which = _cooccurrences_of(stream, pair_key(pairs[:, 0], pairs[:, 1]))
    return first, second, which
