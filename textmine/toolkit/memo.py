"""Caches for what is asked of every token, where `lru_cache`'s upkeep is most of the cost."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any, TypeVar

import numpy as np
from numpy.typing import DTypeLike

from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.numbering import Numbering

_Key = TypeVar("_Key")
_Value = TypeVar("_Value")
_KEPT = 200_000


class _Memo(dict[_Key, _Value]):
    def __init__(self, function: Callable[[_Key], _Value]) -> None:
        self._function = function

    def __missing__(self, key: _Key) -> _Value:
        if len(self) >= _KEPT:
            self.clear()
        value = self[key] = self._function(key)
        return value


def memoize(function: Callable[[_Key], _Value]) -> Callable[[_Key], _Value]:
    """A function of one argument, with a memory that starts afresh when it is full."""
    return _Memo(function).__getitem__


# One object for equal strings, which dictionaries then find without comparing their letters.
shared: Callable[[str], str] = memoize(str)


class Words:
    """Numbers the words that a process meets, and keeps what functions say of them in arrays.

    Each look into a large dictionary waits for memory, while those into an array overlap.
    """

    def __init__(self) -> None:
        self.numbering = Numbering()
        self._tables: dict[Callable[[str], object], tuple[Any, Mask]] = {}

    def mapped(
        self, function: Callable[[str], object], dtype: DTypeLike, words: Sequence[str], ids: Ints
    ) -> Any:
        """The function of each of the words, which have these numbers."""
        values, known = self._tables.get(function) or (np.zeros(0, dtype), np.zeros(0, bool))
        if len(known) < len(self.numbering):
            more = 2 * len(self.numbering) - len(known)
            values, known = np.append(values, np.zeros(more, dtype)), np.pad(known, (0, more))
            self._tables[function] = values, known
        new = np.flatnonzero(~known[ids])
        values[ids[new]] = np.fromiter(map(function, map(words.__getitem__, new.tolist())), dtype)
        known[ids[new]] = True
        return values[ids]


_met = cache(Words)


def words_met() -> Words:
    """Those of this process, which start afresh when they are many."""
    if len(_met().numbering) > 2 * _KEPT:
        _met.cache_clear()
    return _met()
