"""A vocabulary with unit vectors, and one term of it."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from textmine.toolkit.arrays import Artifact, Ints, Matrix, Vector
from textmine.toolkit.chunked import Chunked
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import StringMap
from textmine.toolkit.vocabulary import Vocabulary

# A word with this share of running text that is never an answer is a function word.
_FUNCTION_WORD = 1e-4


@dataclass(frozen=True)
class Term:
    """A word, name or phrase in its dictionary form, with its unit vector."""

    text: str
    vector: Vector = field(repr=False, compare=False)
    # Its row among the corpus's terms, if the corpus uses it.
    row: int | None = None

    def __str__(self) -> str:
        return self.text


class Vectors(Vocabulary):
    """A vocabulary with unit vectors.

    `weight` covers the first rows, which alone are offered as answers. It scales their cosines,
    and is lower for a vector that rests on less evidence. `parts` has bits for parts of speech.
    Only a base has each term's `family`, and may have `raw_vectors`, as they were published. Only a
    corpus has `counts`, `kinds`, each term's `general` frequency, and its row in `base_rows` or -1.
    Its `vectors` say what its terms are about there, and serve documents. What a term means is
    `Finder.own_term`'s vector, which stays nearer to the base's.
    """

    def __init__(self, artifact: Artifact) -> None:
        super().__init__(artifact)
        self.artifact = artifact
        self.vectors: Matrix = artifact["vectors"]
        self.weight: Vector = artifact["weight"]
        nothing = np.zeros(0, np.int32)
        self.parts: Ints = artifact.get("parts", nothing)
        self.family: Ints = artifact.get("family", nothing)
        self.raw_vectors: Matrix | None = artifact.get("raw.vectors")
        self.counts: Ints = artifact.get("counts", nothing)
        self.kinds: NDArray[np.str_] = artifact.get("kinds", nothing)
        self.general: Vector = artifact.get("general", nothing)
        self.base_rows: Ints = artifact.get("base_rows", nothing)

    def meaning(self, text: str, corpus: Vocabulary | None = None) -> int | None:
        """As `spelt`, but "who" says nothing of "WHO", nor a word of its twin in the corpus."""
        row = self.spelt(text)
        if row is None or text.islower() or not self.terms[row].islower():
            return row
        empty = row >= len(self.weight) and self.frequency[row] > _FUNCTION_WORD
        key = fold(text)
        plural = corpus and corpus.term(key) is not None and fold(self.terms[row]) != key  # "AIDS"
        acronym = (empty or plural) and text.isupper() and len(text) > 1
        return None if acronym or (corpus and corpus.twins(key)) else row

    def headword(self, text: str) -> int | None:
        """As `meaning`, if the text is that term itself and not a form of it."""
        row = self.meaning(text)
        return row if row is not None and fold(self.terms[row]) == fold(text) else None

    def raw_vector(self, form: str) -> Vector | None:
        """A word form's vector as it was published, with its length."""
        row = None if self.raw_vectors is None else self._raw_forms.get(fold(form))
        return None if row is None else self.artifact["raw.vectors"][row].astype("f")

    def raw_rows(self, row: int) -> list[int]:
        """The rows in `raw_vectors` of a term's forms: its headword, and then the commonest."""
        own, *others = map(self._raw_forms.get, [fold(self.terms[row]), *self.forms_of(row)])
        rest = sorted(found for found in others if found is not None)
        return rest if own is None else [own, *rest]

    @cached_property
    def _raw_forms(self) -> StringMap:
        return StringMap(self.artifact, "raw")

    def scores(self, queries: Matrix, out: Matrix | None = None) -> Matrix:
        """The dot product of each query with each answer."""
        return np.matmul(queries, self.vectors[: len(self.weight)].T, out=out)


class CorpusVectors(Vectors):
    """A corpus's, which are stored so that a small change rewrites few of them."""

    def __init__(self, artifact: Artifact) -> None:
        super().__init__(artifact)
        self.vectors: Chunked = Chunked(artifact, "vectors")  # type: ignore[assignment]

    def scores(self, queries: Matrix, out: Matrix | None = None) -> Matrix:
        return self.vectors.products(queries, len(self.weight), out)


def no_vectors(width: int) -> Artifact:
    """An empty vocabulary, for a language that has no base."""
    nothing = np.zeros(0, np.float32)
    return {
        **Vocabulary.pack([], nothing, {}),
        "vectors": np.zeros((0, width), np.float32),
        "weight": nothing,
        "obscene": "(?!)",
    }
