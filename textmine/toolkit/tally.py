"""How often a corpus has each string, so that a removal can tell which strings it alone had."""

from collections.abc import Iterable
from hashlib import blake2b

import numpy as np
from numpy.typing import ArrayLike

from textmine.toolkit.arrays import Artifact, Ints


class Tally:
    """Counts by the strings' 64-bit hashes. A string whose count falls to zero leaves no trace."""

    def __init__(self, artifact: Artifact, name: str) -> None:
        self._name = name
        self._hashes = artifact.get(f"{name}.hashes", np.zeros(0, np.int64))
        self._counts = artifact.get(f"{name}.counts", np.zeros(0, np.int64))

    def packed(self) -> Artifact:
        return {f"{self._name}.hashes": self._hashes, f"{self._name}.counts": self._counts}

    def add(self, strings: Iterable[str], counts: ArrayLike) -> None:
        """A string may be repeated, and a count negative."""
        hashes, same = np.unique(_hashes(strings), return_inverse=True)
        places, known = self._found(hashes)
        more = np.bincount(same, np.asarray(counts), len(hashes)).astype(np.int64)
        totals = self._counts.copy()
        totals[places[known]] += more[known]
        totals = np.insert(totals, places[~known], more[~known])
        self._hashes = np.insert(self._hashes, places[~known], hashes[~known])[totals > 0]
        self._counts = totals[totals > 0]

    def counts(self, strings: Iterable[str]) -> Ints:
        places, known = self._found(_hashes(strings))
        counts = np.zeros(len(places), np.int64)
        counts[known] = self._counts[places[known]]
        return counts

    def _found(self, hashes: Ints) -> tuple[Ints, Ints]:
        places = self._hashes.searchsorted(hashes)
        return places, self._hashes.searchsorted(hashes, "right") > places


def _hashes(strings: Iterable[str]) -> Ints:
    each = (blake2b(s.encode("utf-8", "surrogatepass"), digest_size=8).digest() for s in strings)
    return np.frombuffer(b"".join(each), "<i8")
