"""What is known of each word that a process has met, for looking up a batch's words at once."""

from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import numpy as np
from numpy.typing import DTypeLike

from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.numbering import Numbering

_KEPT = 400_000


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
    if len(_met().numbering) > _KEPT:
        _met.cache_clear()
    return _met()
