"""The tokens that are scored: those of annotated documents, or of documents of the index."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import chain

import numpy as np

from textmine.api import Document
from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, bounds_of, encode, gather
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
    def indexed(cls, index: Index, rows: Ints) -> "Tokens":
        """The documents in these rising rows."""
        if len(rows) == len(index):
            lemmas = np.array([*index.lemmas], object)[index.type_lemmas].tolist()
            return cls(
                [*index.forms], lemmas, index.types, index.sentence_bounds, index.document_bounds
            )
        bounds, positions = gather(index.document_bounds, rows)
        used, types = np.unique(index.types[positions], return_inverse=True)
        opens = index.sentence_bounds[index.sentences_at(positions)] == positions
        return cls(
            [*map(index.forms.__getitem__, used.tolist())],
            [*map(index.lemmas.__getitem__, index.type_lemmas[used].tolist())],
            types,
            np.r_[np.flatnonzero(opens), len(types)],
            bounds,
        )
