"""Texts as streams of folded words, with no model."""

import re
from collections.abc import Callable, Iterable, Sequence
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np

from textmine.api import Language, word_list
from textmine.toolkit.arrays import bounds_of, encode, ragged_indices
from textmine.toolkit.spelling import fold

from .bigrams import Stream

# Combining marks and the vowel signs of Indic scripts are not `\w`.
_LETTERS = r"[\w\u0300-\u036f\u0900-\u0963\u0971-\u0dff]+"
_WORD = rf"{_LETTERS}(?:(?:['-]|(?<=\d)[.,](?=\d)){_LETTERS})*"
_SIGNS = b'\n!"#$%&()*+/:;?@[]{|}'
_TO_SPACES = bytes.maketrans(_SIGNS, b" " * len(_SIGNS))


def word_splitter() -> Callable[[str], list[str]]:
    """Finds a text's words. Apostrophes and hyphens inside one stay, as does the point in 3.5."""
    find = re.compile(_WORD).findall
    return lambda text: [text.lower()] if text.isascii() and text.isalnum() else find(fold(text))


def stream_of(documents: Iterable[Sequence[str]]) -> Stream:
    """The documents' items as they are."""
    lengths: list[int] = []

    def measured(items: Sequence[str]) -> Sequence[str]:
        lengths.append(len(items))
        return items

    words, codes = encode(chain.from_iterable(map(measured, documents)))
    return Stream(words, codes, bounds_of(lengths))


def _runs(text: str) -> list[Any]:
    """Without the commonest punctuation, which would double the number of distinct ones."""
    plain = text.encode("utf-8", "surrogatepass").translate(_TO_SPACES)
    return plain.replace(b". ", b" ").replace(b", ", b" ").split()


def word_stream(texts: Iterable[str]) -> Stream:
    # Each distinct run of non-spaces is cleaned once, not at each use.
    runs = stream_of(map(_runs, texts))
    spelt = (run.decode("utf-8", "surrogatepass") for run in runs.words)  # type: ignore[attr-defined]
    pieces = stream_of(map(word_splitter(), spelt))
    ends = bounds_of(np.diff(pieces.bounds).astype(np.int32)[runs.codes])[runs.bounds]
    parts = np.array_split(runs.codes, len(runs.codes) // 200_000 + 1)
    codes = np.concatenate([pieces.codes[ragged_indices(pieces.bounds, part)] for part in parts])
    return Stream(pieces.words, codes, ends)


def concatenated(streams: Sequence[Stream], key: Callable[[str], str] = fold) -> Stream:
    """One stream after another, in which the words that have one `key` are that one."""
    words, code = encode([key(word) for stream in streams for word in stream.words])
    firsts = bounds_of([len(stream.words) for stream in streams])
    return Stream(
        words,
        np.concatenate([code[first:][stream.codes] for stream, first in zip(streams, firsts)]),
        bounds_of(np.concatenate([np.diff(stream.bounds) for stream in streams])),
    )


def stop_forms(languages: Iterable[Language]) -> set[str]:
    """The languages' stop words with their inflections."""
    found: set[str] = set()
    for language in languages:
        forms = Path(__file__).with_name(f"stop_forms.{language.code}.txt")
        found.update(language.stop_words, word_list(forms) if forms.exists() else ())
    return found


def without(stream: Stream, unwanted: set[str]) -> Stream:
    if not unwanted:
        return stream
    return stream.keeping(np.array([word not in unwanted for word in stream.words], bool))
