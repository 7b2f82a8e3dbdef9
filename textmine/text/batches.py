"""Running a network over the sentences of many documents at once, in bounded memory."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, pairwise
from typing import Any

import numpy as np

from textmine.analysis.arrays import Ints, Matrix, bounds_of, owners
from textmine.document import Document, Layer
from textmine.text.rules import where

_BATCH_TOKENS = 4_000


def tag_sentences(
    documents: Sequence[Document],
    tagger: Callable[[Sequence[str], Ints], Sequence[Any]],
    words: Callable[[Document], Iterable[str]] = lambda document: document["tokens"]["form"],
) -> list[list[Any]]:
    """Each document's tags. `tagger(words, bounds)` tags the sentences that the bounds mark."""
    forms = list(chain.from_iterable(map(words, documents)))
    offsets = bounds_of([len(document["tokens"]) for document in documents])
    bounds = np.concatenate(
        [
            np.searchsorted(document["tokens"].start, document["sentences"].start) + offset
            for document, offset in zip(documents, offsets)
        ]
        + [offsets[-1:]]
    )
    edges = np.searchsorted(bounds, [*range(0, len(forms), _BATCH_TOKENS), len(forms)])
    tags: list[Any] = []
    for first, last in pairwise(np.unique(edges).tolist()):
        batch = bounds[first : last + 1]
        tags += tagger(forms[batch[0] : batch[-1]], batch - batch[0])
    return [tags[start:end] for start, end in pairwise(offsets.tolist())]


def spaced(document: Document, forms: Sequence[str] | None = None) -> list[str]:
    """The tokens, each with a space if one follows it."""
    tokens = document["tokens"]
    gaps = [*(tokens.start[1:] > tokens.end[:-1]).tolist(), False]
    forms = forms or tokens["form"]
    wide = {form: form + " " for form in set(forms)}
    return [wide[form] if gap else form for form, gap in zip(forms, gaps)]


def padded_rows(bounds: Ints, gap: int) -> Ints:
    """Each token's row when `gap` empty rows stand before every sentence."""
    return np.arange(bounds[-1]) + gap * (owners(bounds) + 1)


def windows(rows: Matrix) -> Matrix:
    """Each row between its two neighbours, with zeros past the ends."""
    wide = np.zeros((len(rows), 3, rows.shape[1]), np.float32)
    wide[1:, 0], wide[:, 1], wide[:-1, 2] = rows[:-1], rows, rows[1:]
    return wide.reshape(len(rows), -1)


class WordTable:
    """Remembers the rows that a function gives for words, and starts afresh when it is full."""

    def __init__(self, compute: Callable[[list[str]], Matrix], width: int, size: int) -> None:
        self._compute = compute
        self._table = np.empty((size + 2 * _BATCH_TOKENS, width), np.float32)
        self._size = size
        self._rows: dict[str, int] = {}

    def __call__(self, words: Sequence[str]) -> Matrix:
        if len(self._rows) > self._size:
            self._rows.clear()
        if new := [word for word in dict.fromkeys(words) if word not in self._rows]:
            rows = range(len(self._rows), len(self._rows) + len(new))
            self._table[rows.start : rows.stop] = self._compute(new)
            self._rows.update(zip(new, rows))
        return self._table[np.fromiter(map(self._rows.__getitem__, words), np.intp, len(words))]


def tagged_runs(tags: Sequence[str]) -> list[tuple[int, int, str]]:
    """The (first, stop, type) token ranges that tags such as "B-ORG", "I-ORG" and "O" mark."""
    runs: list[tuple[int, int, str]] = []
    for index in where("O".__ne__, tags):
        tag = tags[index]
        if tag[0] == "I" and runs and runs[-1][1:] == (index, tag[2:]):
            runs[-1] = (runs[-1][0], index + 1, tag[2:])
        else:
            runs.append((index, index + 1, tag[2:]))
    return runs


def over_tokens(tokens: Layer, ranges: Sequence[Sequence[Any]], *columns: str) -> Layer:
    """A layer from rows of (first token, stop token, a value for each column)."""
    if not ranges:
        return Layer()
    first, stop, *values = zip(*ranges)
    return Layer(
        tokens.start[list(first)], tokens.end[np.array(stop) - 1], **dict(zip(columns, values))
    )


def respaced(tokens: Layer, first: int, words: Sequence[str]) -> str:
    """Words that stand for consecutive tokens, with a space wherever the text has a gap."""
    if len(words) == 1:
        return words[0]
    stop = first + len(words)
    gaps = [False, *(tokens.start[first + 1 : stop] > tokens.end[first : stop - 1]).tolist()]
    return "".join(" " * gap + word for gap, word in zip(gaps, words))
