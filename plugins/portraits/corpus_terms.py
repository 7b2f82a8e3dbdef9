"""Counting the terms of a corpus's portraits, a run of documents at a time."""

from functools import cache

import numpy as np

from textmine.api import Artifact, Corpus
from textmine.artifacts.network import corrected_columns
from textmine.artifacts.portraits import Rows, term_frequencies
from textmine.artifacts.term_numbers import with_negations
from textmine.toolkit.arrays import Ints, Mask, Vector, bounds_of, runs
from textmine.toolkit.spelling import fold
from textmine.toolkit.streams import Columns, Stream, distant_pairs, joined, stream_of
from textmine.toolkit.strings import Strings
from textmine.toolkit.terms import NAMES, is_stop_word

_TERMS_AT_ONCE = 500_000
# Distant pairs are learnt from so many runs of documents, evenly spread.
_RUNS_FOR_PAIRS = 10


class CorpusTerms:
    """Reads the `wanted` documents. `holders` says how many of them have each term.

    Without `pairs`, it finds them. `negations` has each known one's first and last term.
    """

    def __init__(
        self, corpus: Corpus, wanted: Mask, pairs: Ints | None, negations: dict[str, list[int]]
    ) -> None:
        self._corpus, self._lexicon, self._base = corpus, corpus.lexicon(), corpus.space().base
        self._negations, self._numbers = negations, dict[str, int]()
        rows = np.flatnonzero(wanted)
        parts = [rows[run] for run in runs(np.diff(self._lexicon.bounds)[rows] + 1, _TERMS_AT_ONCE)]
        early = {}
        if pairs is None:
            chosen = range(0, len(parts), -(-len(parts) // _RUNS_FOR_PAIRS))
            early = {number: self._read(parts[number]) for number in chosen}
            pairs = self._distant_pairs(joined([stream for stream, _ in early.values()]))
        self._pairs, first_negation = pairs, len(self._lexicon) + len(pairs)
        numbers = {text: number for number, text in enumerate(negations, first_negation)}

        def negation(text: str, first: int, last: int) -> int:
            negations.setdefault(text, [first, last])
            return numbers.setdefault(text, first_negation + len(numbers))

        self._spools = [*map(corpus.spool, (np.int32, np.int32, np.float64, np.int32))]
        self.holders = np.zeros(first_negation + len(numbers), np.int64)
        for number, part in enumerate(parts):
            stream = with_negations(*(early.pop(number, None) or self._read(part)), negation)
            owners, terms, weights, counts = term_frequencies(stream, pairs, len(self._lexicon))
            lengths = np.bincount(owners, minlength=len(part))
            for spool, column in zip(self._spools, (lengths, terms, weights, counts)):
                spool.append(column)
            holders = np.bincount(terms, minlength=first_negation + len(numbers))
            holders[: len(self.holders)] += self.holders
            self.holders = holders
            corpus.advance(0.3 / len(parts))

    def _read(self, rows: Ints) -> tuple[Stream, Columns]:
        column = cache(corrected_columns(self._corpus.take(rows), rows))
        stream = stream_of(column, self._number, self._phrase_number)
        kept = {key: column(*key) for key in (("spacing", "negation"), ("terms", "phrase"))}
        return stream, lambda *key: kept[key]

    def _number(self, text: str, _: str) -> int:
        if (number := self._numbers.get(text)) is None:
            stopped = is_stop_word(text, self._corpus.language.stop_words, self._base)
            row = None if stopped else self._lexicon.spelt(text)
            number = self._numbers[text] = -1 if row is None else row
        return number

    def _phrase_number(self, text: str) -> int:
        row = self._lexicon.term(fold(text))
        return -1 if row is None else row

    def _distant_pairs(self, stream: Stream) -> Ints:
        kinds = self._lexicon.kinds
        words = ~np.isin(kinds, [*NAMES, "PROPN", "X", "ADV"])
        return distant_pairs(stream, words, np.isin(kinds, ["NOUN", "PHRASE"]))

    def packed(self) -> Artifact:
        """The pairs and the negations, as `TermNumbers` reads them."""
        negated = np.array([*self._negations.values()], np.int64).reshape(-1, 2)
        return {
            "pairs": self._pairs,
            "negated": negated,
            **Strings.pack("negations", self._negations),
        }

    def weighed(self, specific: Vector) -> tuple[Rows, Ints, Ints]:
        """The portraits by these weights, their terms' counts, and the terms that lead one."""
        made = [*map(self._corpus.spool, (np.int32, np.float32, np.int32))]
        leading = np.zeros(len(specific), bool)
        for lengths, terms, weights, counts in zip(*(spool.pieces() for spool in self._spools)):
            owners, weights = np.arange(len(lengths)).repeat(lengths), weights * specific[terms]
            order = Rows.order(owners, weights)
            rows = Rows.of(owners, terms, weights, len(lengths), order)
            leading[rows.terms[rows.leading]] = True
            for spool, column in zip(made, (rows.terms, rows.weights, counts[order])):
                spool.append(column)
        terms, weights, counts = (spool.array() for spool in made)
        rows = Rows(bounds_of(self._spools[0].array()), terms, weights)
        return rows, counts, np.flatnonzero(leading).astype(np.int32)
