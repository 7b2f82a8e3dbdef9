"""The terms that a corpus uses near one of its own, from the index's list of its uses."""

from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from textmine.toolkit.arrays import Ints, Vector, top_k
from textmine.toolkit.cooccurrence import context_shares, ppmi

if TYPE_CHECKING:
    from textmine.artifacts.index import Index

_KEPT = 60
# A commoner term is judged by about so many of its uses, evenly spread.
_MOST_USES = 5_000


class Cooccurrences:
    """`of(row)` gives a term's strongest contexts, with their weighted PPMI."""

    def __init__(self, index: "Index", counts: Ints) -> None:
        self._index, self._shares = index, context_shares(counts)
        self.of = lru_cache(10_000)(self._counted)

    def _counted(self, row: int) -> tuple[Ints, Vector]:
        index, uses = self._index, self._index.uses(row)
        stride = 1 + len(uses) // _MOST_USES
        uses = uses[::stride].astype(np.int64)
        documents = index.documents_at(index.term_starts[uses])
        edges = index.document_bounds[[documents, documents + 1]].astype(index.term_starts.dtype)
        starts, stops = index.term_starts.searchsorted(edges)
        _, contexts, strengths = ppmi(index.term_rows, uses, starts, stops, self._shares)
        kept = top_k(strengths, _KEPT)
        return contexts[kept], np.log1p(strengths[kept] * stride**0.5)
