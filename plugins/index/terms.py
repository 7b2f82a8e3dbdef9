"""Where the lexicon's terms stand among the tokens."""

from dataclasses import dataclass

import numpy as np

from textmine.api import Corpus
from textmine.artifacts.index import Frequencies
from textmine.toolkit.arrays import Ints, bounds_of
from textmine.toolkit.numbering import Numbering
from textmine.toolkit.terms import is_stop_word, without_overlaps

from .parts import Terms
from .postings import counted_by_document

# In place of a row. A word that only ever stands in a phrase is not in the lexicon.
_STOP, _UNLISTED = -1, -2


@dataclass(frozen=True)
class Uses:
    """The uses of terms in a run of documents, which `bounds` part."""

    rows: Ints
    starts: Ints
    lengths: Ints
    kinds: Ints
    bounds: Ints

    def by_document(self) -> Frequencies:
        return counted_by_document(self.rows, self.bounds, 0)


class TermFinder:
    """`counts` has how often it has found each term of the lexicon."""

    def __init__(self, corpus: Corpus) -> None:
        self._lexicon, self._network = corpus.lexicon(), corpus.network()
        self._stop_words = corpus.language.stop_words
        self._rows: dict[str, int] = {}
        self.kinds, self.counts = Numbering(), np.zeros(len(self._lexicon), np.int64)

    def uses(self, terms: Terms, documents: Ints) -> Uses:
        """`documents` are the rows of these in the corpus."""
        (spellings, spelt), (phrases, phrase) = terms.spellings, terms.phrases
        self._rows.update({term: self._row(term) for term in spellings if term not in self._rows})
        rows = np.fromiter(map(self._rows.__getitem__, spellings), np.int32)[spelt]
        if self._network and (parted := self._network.parted):
            nodes = self._network.nodes_at(documents, terms.offsets, terms.bounds)
            for node in parted:
                rows[nodes == node] = self._row(self._network.names[node])
        found = map(self._lexicon.term, phrases)
        joined = np.array([-1 if row is None else row for row in found], np.int32)[phrase]
        kind_codes = self.kinds.codes([*terms.kinds[0], "PHRASE"])
        kinds, stops, kept = kind_codes[terms.kinds[1]], terms.stops.copy(), rows >= 0

        opens = np.flatnonzero((joined[:-1] >= 0) & (rows[:-1] != _STOP) & (rows[1:] != _STOP))
        first = np.array(without_overlaps(opens.tolist()), np.int64)
        rows[first], kinds[first], stops[first] = joined[first], kind_codes[-1], stops[first + 1]
        kept[first], kept[first + 1] = True, False
        self.counts += np.bincount(rows[kept], minlength=len(self.counts))
        lengths, bounds = stops - terms.starts, bounds_of(kept)[terms.bounds]
        return Uses(rows[kept], terms.starts[kept], lengths[kept], kinds[kept], bounds)

    def _row(self, term: str) -> int:
        if (row := self._lexicon.spelt(term)) is None:
            return _STOP if is_stop_word(term, self._stop_words) else _UNLISTED
        stopped = is_stop_word(term, self._stop_words) and self._lexicon.terms[row] != term
        return _STOP if stopped else row
