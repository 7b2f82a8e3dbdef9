"""A corpus's uses of terms, read a part at a time and kept as counts of the distinct ones."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textmine.api import Corpus
from textmine.artifacts import Network
from textmine.toolkit.arrays import Ints, encode, summed
from textmine.toolkit.incremental import closed_up
from textmine.toolkit.numbering import Coded, Numbering, RowNumbering, compacted, distinct_rows
from textmine.toolkit.rules import is_word
from textmine.toolkit.spelling import fold


@dataclass(frozen=True)
class _Part:
    """`types` has each use's row in the `table`, and those at the `openers` open the `phrases`."""

    types: Ints
    table: list[Coded]
    starts: Ints
    bounds: Ints
    openers: Ints
    phrases: Coded
    words: int


def _read(part: Corpus) -> _Part:
    types, table = distinct_rows([part.column("terms", name) for name in ("form", "term", "kind")])
    starts, _, bounds = part.spans("terms")
    phrases, codes, _ = part.column("terms", "phrase")
    openers = np.flatnonzero(np.fromiter(map(bool, phrases), bool)[codes[:-1]])
    forms, tokens, _ = part.column("tokens", "form")
    words = int(np.count_nonzero(np.fromiter(map(is_word, forms), bool)[tokens]))
    return _Part(types, table, starts, bounds, openers, compacted(phrases, codes[openers]), words)


class Uses:
    """A type is a form, a spelling, a kind and an entity's node or -1, and has one of `counts`.

    Each part of the corpus has its documents' `bounds`, a piece of `stream` with each use's type,
    and a piece of `openers`: a use's place, the phrase that it opens, its type and the next one's.
    """

    def __init__(self, corpus: Corpus, network: Network | None = None, rows: Ints | None = None):
        """`rows` are those of the documents in the network, unless they are all of them."""
        rows = np.arange(len(corpus)) if rows is None else rows
        self.stream, self.openers = corpus.spool(np.int32), corpus.spool(np.int32)
        self.bounds: list[Ints] = []
        self.words = 0
        values, phrases, types = [Numbering() for _ in range(3)], Numbering(), RowNumbering(4)
        for part in corpus.map(_read):
            own, rows = np.split(rows, [len(part.bounds) - 1])
            local, size = part.types.copy(), len(part.table[0][1])
            named: Ints = np.zeros(0, np.int64)
            if network:
                nodes = network.nodes_at(own, part.starts, part.bounds)
                at = np.flatnonzero(nodes >= 0)
                named, same = np.unique(local[at].astype(np.int64) << 32 | nodes[at], False, True)
                local[at] = size + same
            counts = np.bincount(local, minlength=size + len(named))
            used, plain = counts > 0, np.r_[:size, named >> 32]
            columns = [n.codes(v)[codes][plain] for n, (v, codes) in zip(values, part.table)]
            columns.append(np.r_[np.full(size, -1), named & 0xFFFFFFFF])
            codes = types.codes([column[used] for column in columns], counts[used])
            stream, openers = codes[closed_up(used)[local]], part.openers
            opened = phrases.codes(part.phrases[0])[part.phrases[1]]
            self.stream.append(stream)
            self.openers.append(np.c_[openers, opened, stream[openers], stream[openers + 1]])
            self.bounds.append(part.bounds)
            self.words += part.words
        self.form_names, self.spellings, self.kind_names = (each.values() for each in values)
        self.forms, self.spelt, self.kinds, self.nodes = types.columns()
        self.phrase_names, self.counts = phrases.values(), types.counts

    @cached_property
    def folded_spellings(self) -> list[str]:
        return [*map(fold, self.spellings)]

    @cached_property
    def folded_forms(self) -> list[str]:
        return [*map(fold, self.form_names)]

    @cached_property
    def phrase_keys(self) -> Coded:
        """The distinct folded phrases, and the place among them of each of `phrase_names`."""
        return encode(map(fold, self.phrase_names))

    def attested(self, is_term: Callable[[str], bool]) -> tuple[list[str], Ints]:
        """The folded strings that the documents give a lexicon, and how often.

        Phrases count whether or not they are joined, so that a removal takes what was added.
        """
        keys, key_of = self.phrase_keys
        wanted, pairs = np.fromiter(map(is_term, keys), bool)[key_of], RowNumbering(3)
        for openers in self.openers.pieces():
            _, phrases, first, second = openers[wanted[openers[:, 1]]].T
            pairs.codes([key_of[phrases], self.forms[first], self.forms[second]])
        (phrases, first, second), forms = pairs.columns().tolist(), self.folded_forms
        strings = [*self.folded_spellings, *forms, *map(keys.__getitem__, phrases)]
        strings += [f"{forms[a]} {forms[b]}" for a, b in zip(first, second)]
        spelt = summed(self.spelt, self.counts, len(self.spellings))
        written = summed(self.forms, self.counts, len(forms))
        return strings, np.r_[spelt, written, pairs.counts, pairs.counts]
