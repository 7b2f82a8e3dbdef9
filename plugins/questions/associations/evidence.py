"""A closer look at a puzzle's likeliest answers, with features too slow for a whole vocabulary."""

from collections.abc import Sequence
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from textmine.api import Space, Term
from textmine.toolkit.arrays import Ints, Matrix, Vector, softmax, unit
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.spelling import fold

from .first_order import ppmi_table

# A clue at this cosine below zero rules an answer out no more than one at zero.
FLOOR = 0.1
_FORMS = 6
_WHITENING, _SAMPLE = 0.35, slice(0, 30_000, 4)
# What a unit of PPMI, and a compound, are worth as cosines.
_PPMI, _COMPOUND = 0.1, 0.15
_CLUE_RIDGE = 0.3
_WORDS_KEPT = 8000


class _Forms(NamedTuple):
    """A folded lemma, its row among the stock vectors or -1, and its forms' whitened vectors."""

    key: str
    headword: int
    vectors: Matrix


class Evidence:
    """What general language says of some answers, which are rows of the base."""

    def __init__(self, space: Space) -> None:
        self._base = base = space.base
        assert base.raw_vectors is not None
        self._raw = base.raw_vectors
        sample = self._raw[_SAMPLE].astype(np.float32)
        self._mean, self._square = sample.mean(axis=0), float((sample**2).sum(axis=1).mean())
        sample -= self._mean
        variances, directions = np.linalg.eigh(sample.T @ sample)
        self._whitening = directions * np.maximum(variances, 1e-3 * variances.mean()) ** -_WHITENING
        self._forms = lru_cache(_WORDS_KEPT)(self._forms_of)

    def __call__(self, clues: Sequence[Term], rows: Ints, odds: Vector) -> dict[str, Vector]:
        """Each answer's features. `odds` say how likely the answers are without them."""
        base, given = self._base, np.array([clue.vector for clue in clues])
        keys, headwords, forms = zip(*map(self._forms, rows.tolist()))
        answers, spelt = base.vectors[rows], [fold(clue.text) for clue in clues]
        cosines, ours = given @ answers.T, np.concatenate(forms)
        by_headword, by_forms, products = cosines.copy(), cosines.copy(), np.zeros(len(rows))
        listed, stock = np.array(headwords) >= 0, self._raw[[*headwords]].astype(np.float32)
        for place, clue in enumerate(clues):
            row = base.meaning(clue.text)
            if row is not None and (theirs := self._forms(row)).headword >= 0:
                pairs = (ours @ theirs.vectors.T).reshape(len(rows), -1)[listed]
                by_headword[place, listed], by_forms[place, listed] = pairs[:, 0], pairs.max(axis=1)
                products += stock @ self._raw[theirs.headword].astype(np.float32)
        ppmi = ppmi_table()(spelt, keys)
        compounds = np.array([[self._compound(a, b) for b in keys] for a in spelt])
        # A clue may agree in any of several ways.
        support = (by_headword + by_forms) / 2 + _PPMI * ppmi + _COMPOUND * compounds
        # Clues that say the same thing share one vote.
        alike = given @ given.T + _CLUE_RIDGE * np.eye(len(given))
        votes, chances = np.linalg.solve(alike, np.ones(len(given))), softmax(odds / 2)
        return {
            "agreement": agreement(cosines),
            "mean_cosine": cosines.mean(axis=0),
            "distinct_clues": votes @ cosines / np.sqrt(votes.sum()),
            "support": agreement(support),
            "nearest_forms": agreement(by_forms),
            # The stock vectors were fitted so that this is near the logarithm of a co-occurrence.
            "stock_product": products / len(clues) / self._square,
            "ppmi": ppmi.mean(axis=0),
            "like_rivals": (answers @ (chances @ answers) - chances) / (1 - chances + 1e-6),
            "hubness": base.artifact["hubness"][rows],
            "lemma_frequency": commonness(base.frequency[rows]),
            "headword_frequency": commonness(base.artifact["raw.frequency"][[*headwords]]),
            "inflection": base.family[rows] != rows,
            "only_noun": base.parts[rows] == NOUN,
            "length": np.minimum([*map(len, keys)], 12) / 4,
        }

    def _forms_of(self, row: int) -> _Forms:
        rows = self._base.raw_rows(row)[:_FORMS]
        vectors = unit((self._raw[rows] - self._mean) @ self._whitening)
        filled = np.resize(vectors, (_FORMS, len(self._mean)))
        return _Forms(fold(self._base.terms[row]), rows[0] if rows else -1, filled)

    def _compound(self, a: str, b: str) -> bool:
        """As "rain" and "bow" make one."""
        term = self._base.term
        return bool(term(a + b) or term(b + a) or term(f"{a}-{b}") or term(f"{b}-{a}"))


def agreement(cosines: Matrix) -> Vector:
    """A soft AND over the clues: the mean of the logarithms of their cosines."""
    return np.log(cosines.clip(0) + FLOOR).mean(axis=0)


def commonness(frequency: Vector) -> Vector:
    """The logarithm of a share of running text, 0 for an ordinary word."""
    return np.log10(np.clip(frequency, 1e-7, 3e-4)) + 5
