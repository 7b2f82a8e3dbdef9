"""First-order association: which words stand together in text, as PPMI from Wikipedia."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

import numpy as np

from textmine.toolkit.arrays import Matrix, row_ids

TABLE = Path(__file__).with_name("wikipedia_ppmi.npz")
# The table holds PPMI in steps of this size.
STEP = 0.2


class PpmiTable:
    """Each pair once, under its lower row. A Russian word has the row of its translation."""

    def __init__(self) -> None:
        with np.load(TABLE) as stored:
            words = stored["words"].tobytes().decode().split("\n")
            self._rows = dict(zip(words, stored["rows"].tolist()))
            bounds, gaps, self._steps = stored["bounds"], stored["gaps"], stored["steps"]
        sums, rows = np.cumsum(gaps, dtype=np.int64), row_ids(bounds).astype(np.int64)
        self._pairs = rows << 16 | sums - np.r_[0, sums][bounds[rows]]

    def __call__(self, some: Sequence[Sequence[str]], others: Sequence[Sequence[str]]) -> Matrix:
        """For each list of folded words, each one's PPMI with each of the other list's."""
        row = self._rows.get
        a, b = (np.array([[row(w, -1) for w in ws] for ws in lists]) for lists in (some, others))
        a, b = a[:, :, None], b[:, None]
        pairs = np.minimum(a, b) << 16 | np.maximum(a, b)
        places = np.searchsorted(self._pairs, pairs).clip(max=len(self._pairs) - 1)
        return STEP * self._steps[places] * (self._pairs[places] == pairs)


ppmi_table = cache(PpmiTable)
