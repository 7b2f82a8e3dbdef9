"""Parting a name from the common word that is spelt like it: "Turkey" from "turkey".

Stock vectors know no capitals, so one vector is the sum of both senses. The common sense lies
among the nearest common words, and the name's among the names that best explain what is left.
"""

from collections.abc import Mapping
from dataclasses import dataclass

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Mask, Matrix, Vector, top_k, unit
from textmine.toolkit.incremental import renumbering
from textmine.toolkit.isotropy import hubness
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.neighbours import nearest_rows
from textmine.toolkit.spelling import fold
from textmine.toolkit.vocabulary import Vocabulary

_NEAREST_WORDS, _NEAREST_NAMES = 10, 8
# Cosines: of the word with its common sense, and between the two senses.
_LEAST_COMMON, _MOST_ALIKE = 0.57, 0.36


@dataclass(frozen=True)
class Twins:
    """The vectors of a word with its capitals and without."""

    name: Vector
    common: Vector


class Senses:
    """`names` and `common` mark the base's answers that are surely of one sort."""

    def __init__(self, base: Artifact, names: Mask, common: Mask) -> None:
        self._terms = list(Vocabulary(base).terms)
        self._name_rows, self._common_rows = np.flatnonzero(names), np.flatnonzero(common)
        self._names: Matrix = base["vectors"][self._name_rows]
        self._common: Matrix = base["vectors"][self._common_rows]
        self._near_names = nearest_rows(self._names, self._names, _NEAREST_NAMES)[0]
        self._clusters = unit(self._names[self._near_names].sum(axis=1))

    def parted(self, word: str, vector: Vector, least: float) -> Twins | None:
        """Both senses, if what the common one leaves has at least this cosine with some names."""
        near = self._others(word, self._common_rows, top_k(self._common @ vector, 30))
        common = unit(self._common[near[:_NEAREST_WORDS]].sum(axis=0))
        left = unit(vector - (vector @ common) * common)
        near = self._others(
            word, self._name_rows, self._near_names[np.argmax(self._clusters @ left)]
        )
        name = unit(self._names[near].sum(axis=0))
        if vector @ common < _LEAST_COMMON or left @ name < least or name @ common > _MOST_ALIKE:
            return None
        of_name, of_common = np.linalg.lstsq(np.c_[name, common], vector)[0]
        return Twins(
            unit(unit(vector - of_common * common) + name),
            unit(unit(vector - of_name * name) + common / 2),
        )

    def _others(self, word: str, rows: Ints, places: Ints) -> list[int]:
        """A word's own derivatives share both of its senses."""
        return [p for p in places.tolist() if fold(word) not in fold(self._terms[rows[p]])]


def among(vector: Vector, fellows: Matrix) -> Twins:
    """For a name that has left little mark on the vector, but whose class is known."""
    closest = fellows[top_k(fellows @ vector, _NEAREST_NAMES)]
    return Twins(unit(closest.sum(axis=0)), vector)


def with_twins(base: Artifact, twins: Mapping[str, Twins]) -> Artifact:
    """The base with both terms for each of these names.

    New terms follow the old answers, since workspaces hold those by their rows.
    """
    old, offered = Vocabulary(base), len(base["weight"])
    vectors = np.array(base["vectors"])
    added: list[tuple[str, Vector, int]] = []
    for name, senses in twins.items():
        row = old.find(fold(name))
        assert row is not None
        kept, new = (senses.common, (name, senses.name))
        if not old.terms[row].islower():
            kept, new = senses.name, (name.lower(), senses.common)
        if fold(old.terms[row]) == fold(name):
            vectors[row] = kept
        added.append((*new, row))
    terms, more, sources = map(list, zip(*added))
    size = len(old) + len(terms)
    order = np.r_[:offered, len(old) : size, offered : len(old)]
    vectors = np.r_[vectors, more][order].astype(np.float32)
    answers = vectors[: offered + len(terms)]
    frequency = np.r_[old.frequency, old.frequency[sources] / 2]
    parts = np.where([*map(str.islower, terms)], base["parts"][sources], NOUN).astype(np.uint8)
    return {
        **base,
        **old.extended(terms, {}, order, frequency, twins=terms),
        "vectors": vectors,
        "weight": np.ones(len(answers), np.float32),
        "hubness": hubness(answers, answers),
        "family": renumbering(order)[np.r_[base["family"], len(old) : size]][order],
        "parts": np.r_[base["parts"], parts][order],
    }
