"""Running a network over the sentences of many documents at once, in bounded memory."""

from collections.abc import Callable, Iterable, Sequence
from itertools import chain, count, islice, pairwise, repeat
from operator import add
from typing import Any, Generic, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from textmine.document import Document, Layer
from textmine.toolkit.arrays import Ints, Matrix, bounds_of, encode

_Word = TypeVar("_Word", str, int)
_BATCH_TOKENS = 8_000
_WORDS_AT_ONCE = 300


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
    tags: list[Any] = []
    for batch in sentence_batches(bounds):
        tags += tagger(forms[batch[0] : batch[-1]], batch - batch[0])
    return [tags[start:end] for start, end in pairwise(offsets.tolist())]


def sentence_batches(bounds: Ints) -> list[Ints]:
    """The bounds of as many sentences at a time as a `WordTable` has room for."""
    edges = np.searchsorted(bounds, [*range(0, bounds[-1], _BATCH_TOKENS), bounds[-1]])
    return [bounds[first : last + 1] for first, last in pairwise(dict.fromkeys(edges.tolist()))]


def spaced(
    document: Document, forms: Sequence[str] | None = None, last: Ints | int = -1
) -> list[str]:
    """The tokens, each with a space if one follows it. None follows those that are `last`."""
    tokens = document["tokens"]
    gaps = np.append(tokens.start[1:] > tokens.end[:-1], False)
    gaps[last] = False
    return list(map(add, forms or tokens["form"], map(("", " ").__getitem__, gaps.tolist())))


class WordTable(Generic[_Word]):
    """Caches the `values` that a function gives for words. Row 0 is zeros, and no word's.

    When it is full it keeps the words that came first, as common words come early.
    """

    def __init__(
        self,
        compute: Callable[[list[_Word]], Matrix],
        width: int,
        size: int,
        dtype: DTypeLike = np.float32,
    ) -> None:
        self._compute: Callable[[list[_Word]], Matrix] = compute
        self.values = np.zeros((size + 2 * _BATCH_TOKENS, width), dtype)
        self._size = size
        self._rows: dict[_Word, int] = {}

    def rows(self, words: Sequence[_Word]) -> Ints:
        """Where the words' values are, until the next call."""
        if len(self._rows) > self._size:
            self._rows = dict(islice(self._rows.items(), self._size // 2))
        rows = np.fromiter(map(self._rows.get, words, repeat(0)), np.intp, len(words))
        if missing := np.flatnonzero(rows == 0).tolist():
            new, codes = encode([words[place] for place in missing])
            first = len(self._rows) + 1
            for at in range(0, len(new), _WORDS_AT_ONCE):
                some = self._compute(new[at : at + _WORDS_AT_ONCE])
                self.values[first + at : first + at + len(some)] = some
            self._rows.update(zip(new, count(first)))
            rows[missing] = first + codes
        return rows


def tagged_runs(tags: Iterable[str], places: Iterable[int] = ()) -> list[tuple[int, int, str]]:
    """The (first, stop, type) token ranges that tags such as "B-ORG", "I-ORG" and "O" mark.

    The tags are those of every token, or else of the tokens at the `places`.
    """
    runs: list[tuple[int, int, str]] = []
    for index, tag in zip(places or count(), tags):
        if tag == "O":
            continue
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
        tokens.start[list(first)],
        tokens.end[np.array(stop) - 1],
        **dict(zip(columns, map(list, values))),
    )


def respaced(tokens: Layer, first: int, words: Sequence[str]) -> str:
    """Words that stand for consecutive tokens, with a space wherever the text has a gap."""
    if len(words) == 1:
        return words[0]
    starts, ends = tokens.start.data[first + 1 : first + len(words)], tokens.end.data[first:]
    rest = [
        " " + word if start > end else word for word, start, end in zip(words[1:], starts, ends)
    ]
    return "".join([*words[:1], *rest])
