"""Reading a run of documents for the index. It needs no artifact, so any worker can do it."""

from dataclasses import dataclass
from functools import partial

import numpy as np

from textmine.api import Corpus
from textmine.artifacts.index import Frequencies
from textmine.toolkit.arrays import Ints, bounds_of, encode
from textmine.toolkit.numbering import Coded, compacted, distinct_rows
from textmine.toolkit.rules import is_word
from textmine.toolkit.spelling import fold

from .postings import counted_by_document, narrowed


@dataclass(frozen=True)
class Terms:
    """The rows of the `terms` layer. `phrases` are folded, and `starts` and `stops` are tokens."""

    spellings: Coded
    kinds: Coded
    phrases: Coded
    offsets: Ints
    starts: Ints
    stops: Ints
    bounds: Ints


@dataclass(frozen=True)
class Part:
    """The `table` has each type's form, lemma, part of speech, tag and folded lemma.

    The rows of `by_lemma` are places among those folded lemmas.
    """

    types: Ints
    table: list[Coded]
    is_word: Ints
    offsets: Ints
    lengths: Ints
    bounds: Ints
    sentences: Ints
    words: Ints
    by_lemma: Frequencies
    terms: Terms


def read(part: Corpus) -> Part:
    offsets, ends, bounds = part.spans("tokens")
    positions = partial(_positions, _keyed(offsets, bounds))
    sentences, _, sentence_bounds = part.spans("sentences")
    # Every document opens a sentence, whatever a plugin's layer says.
    opens = np.zeros(len(offsets) + 1, bool)
    opens[positions(sentences, sentence_bounds)] = opens[bounds] = True

    readings = (part.column("morphology", name) for name in ("lemma", "pos", "tag"))
    types, table = distinct_rows([part.column("tokens", "form"), *readings])
    (forms, form), (lemmas, lemma) = table[:2]
    keys, key = encode(map(fold, map(part.language.script, lemmas)))
    wordlike = np.fromiter(map(is_word, forms), bool)[form]
    spoken = wordlike[types]
    word_bounds = bounds_of(spoken)[bounds]

    starts, stops, term_bounds = part.spans("terms")
    spellings, kinds, (phrases, phrase) = (
        compacted(*part.column("terms", name)[:2]) for name in ("term", "kind", "phrase")
    )
    return Part(
        types,
        [*table, (keys, key[lemma])],
        wordlike,
        narrowed(offsets),
        narrowed(ends - offsets),
        bounds,
        np.flatnonzero(opens[:-1]),
        np.diff(word_bounds).astype(np.int32),
        counted_by_document(key[lemma][types[spoken]], word_bounds, len(keys)),
        Terms(
            spellings,
            kinds,
            ([fold(each or "") for each in phrases], phrase),
            starts,
            positions(starts, term_bounds),
            positions(stops, term_bounds),
            term_bounds,
        ),
    )


def _positions(tokens: Ints, offsets: Ints, bounds: Ints) -> Ints:
    """The first token that starts at or after each offset."""
    return tokens.searchsorted(_keyed(offsets, bounds)).astype(np.int32)


def _keyed(offsets: Ints, bounds: Ints) -> Ints:
    """Offsets that rise through all the documents."""
    keys = np.repeat(np.arange(len(bounds) - 1, dtype=np.int64) << 32, np.diff(bounds))
    keys += offsets
    return keys
