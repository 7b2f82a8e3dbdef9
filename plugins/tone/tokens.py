"""The tokens that are scored: those of annotated documents, or of a stretch of the index."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from textmine.api import Document
from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, bounds_of, encode
from textmine.toolkit.rules import sentence_bounds


@dataclass(frozen=True)
class Tokens:
    """Token i has `forms[types[i]]` and `lemmas[types[i]]`. The bounds are as the index's."""

    forms: Sequence[str]
    lemmas: Sequence[str]
    types: Ints
    sentence_bounds: Ints
    document_bounds: Ints

    @classmethod
    def of(cls, documents: Sequence[Document]) -> "Tokens":
        pairs = (zip(each["tokens"]["form"], each["morphology"]["lemma"]) for each in documents)
        distinct, types = encode(chain.from_iterable(pairs))
        bounds = bounds_of([len(each["tokens"]) for each in documents])
        opens = [first + np.array(sentence_bounds(each)) for first, each in zip(bounds, documents)]
        forms, lemmas = ([pair[side] for pair in distinct] for side in (0, 1))
        return cls(forms, lemmas, types, np.unique(np.concatenate([bounds, *opens])), bounds)

    @classmethod
    def indexed(cls, index: Index, bounds: Ints) -> "Tokens":
        """Neighbouring documents, or sentences as if they were, between these positions."""
        first, stop = int(bounds[0]), int(bounds[-1])
        types = index.types[first:stop]
        present = np.zeros(len(index.type_lemmas), bool)
        present[types] = True
        used = np.flatnonzero(present)
        low, high = index.sentence_bounds.searchsorted(bounds[[0, -1]])
        return cls(
            [*map(index.forms.__getitem__, used.tolist())],
            [*map(index.lemmas.__getitem__, index.type_lemmas[used].tolist())],
            (present.cumsum(dtype=np.int32) - 1)[types],
            index.sentence_bounds[low : high + 1] - first,
            bounds - first,
        )
