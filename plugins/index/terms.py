"""Where the lexicon's terms stand among the tokens."""

from collections.abc import Callable, Sequence

import numpy as np

from textmine.api import Artifact, Corpus
from textmine.artifacts.network import corrected_columns
from textmine.toolkit.arrays import Ints, bounds_of, encode
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import is_stop_word, without_overlaps

from .postings import narrowed


def term_uses(
    corpus: Corpus, positions: Callable[[Ints, Ints], Ints], known: Sequence[str]
) -> tuple[list[str], Artifact, Ints]:
    """The kinds, after those that are known; the uses; and where each document's uses start."""
    lexicon, stop_words = corpus.lexicon(), corpus.language.stop_words

    def row_of(term: str) -> int:
        row = lexicon.spelt(term)
        stopped = is_stop_word(term, stop_words) and (row is None or lexicon.terms[row] != term)
        return -1 if row is None or stopped else row

    def phrase_row(phrase: str | None) -> int:
        row = lexicon.term(fold(phrase)) if phrase else None
        return -1 if row is None else row

    terms, codes, _ = corrected_columns(corpus)("terms", "term")
    rows = np.array([*map(row_of, terms)], np.int32)[codes]
    phrases, codes, _ = corpus.column("terms", "phrase")
    joined = np.array([*map(phrase_row, phrases)], np.int32)[codes]
    tags, codes, _ = corpus.column("terms", "kind")
    kinds, kind_codes = encode([*known, *tags, "PHRASE"])
    tagged = kind_codes[len(known) + codes]
    starts, ends, bounds = corpus.spans("terms")
    starts, stops = positions(starts, bounds), positions(ends, bounds)

    kept = rows >= 0
    opens = np.flatnonzero((joined[:-1] >= 0) & kept[:-1] & kept[1:])
    first = np.array(without_overlaps(opens.tolist()), np.int64)
    rows[first], tagged[first], stops[first] = joined[first], kind_codes[-1], stops[first + 1]
    kept[first + 1] = False
    uses = {
        "term_rows": rows[kept],
        "term_starts": starts[kept],
        "term_lengths": narrowed((stops - starts)[kept]),
        "term_kinds": narrowed(tagged[kept]),
    }
    return kinds, uses, bounds_of(kept)[bounds]
