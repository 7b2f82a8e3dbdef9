"""What a term weighs in a portrait: TF-IDF, with its kind and its first mention."""

from collections.abc import Iterable

import numpy as np

from textmine.toolkit.arrays import Ints, Vector, row_ids
from textmine.toolkit.streams import Stream, pair_places

RAREST = 2e-7
# A pair or a negation is taken to be this much rarer in general language than its rarer word.
COMPOUND_SHARE = 0.1
# How much a kind of term tells of a topic. Nouns, names and phrases tell the most.
_SALIENCE = {"VERB": 0.6, "ADJ": 0.7, "ADV": 0.35, "X": 0.7, "PAIR": 0.6, "NEGATION": 0.8}
# General language counts as this many documents of this many words, beside the corpus's own.
_GENERAL_DOCUMENTS, _GENERAL_LENGTH = 40, 400
# A text's first term weighs this much more than its last, and half of that is gone so many later.
_OPENING, _OPENING_TERMS = 3.0, 15


def idf(document_counts: Ints, documents: int, general: Vector) -> Vector:
    """Inverse document frequency, smoothed by each term's frequency in general language."""
    expected = _GENERAL_DOCUMENTS * -np.expm1(-_GENERAL_LENGTH * np.maximum(general, RAREST))
    return np.log(
        (documents + _GENERAL_DOCUMENTS + 1) / (np.maximum(document_counts, 1) + expected)
    )


def salience(kinds: Iterable[str]) -> Vector:
    """How much each of these kinds of term tells of a topic."""
    return np.array([_SALIENCE.get(kind, 1.0) for kind in kinds], np.float32)


def term_frequencies(
    stream: Stream, pairs: Ints, first_pair: int
) -> tuple[Ints, Ints, Vector, Ints]:
    """The TF of TF-IDF, raised for an early term: documents, terms, weights and raw counts."""
    places, _, which = pair_places(stream, pairs)
    order = np.argsort(np.r_[np.arange(len(stream.terms)), places], kind="stable")
    places = np.r_[np.arange(len(stream.terms)), places][order]
    terms, rows = np.r_[stream.terms, which + first_pair][order], row_ids(stream.bounds)[places]
    _, first, counts = np.unique(
        rows.astype(np.int64) << 32 | terms, return_index=True, return_counts=True
    )
    early = 1 + _OPENING / (1 + (places[first] - stream.bounds[rows[first]]) / _OPENING_TERMS)
    return rows[first], terms[first], (1 + np.log(counts)) * early, counts
