"""A closer look at a puzzle's likeliest answers, with features too slow for a whole vocabulary."""

from collections.abc import Sequence
from functools import reduce
from itertools import chain
from typing import NamedTuple

import numpy as np

from textmine.api import Space, Term
from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, softmax, unit
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.memo import memoize
from textmine.toolkit.spelling import fold

from .first_order import ppmi_table

# A clue at this cosine below zero rules an answer out no more than one at zero.
FLOOR = 0.1
_FORMS = 6
_EACH_FORM = np.arange(_FORMS)
_WHITENING, _SAMPLE = 0.35, slice(0, 30_000, 4)
# What a unit of PPMI, and a compound, are worth as cosines.
_PPMI, _COMPOUND = 0.1, 0.15
_CLUE_RIDGE = 0.3
_WORDS_KEPT = 20_000


class _Word(NamedTuple):
    """A folded lemma, its row among the stock vectors or -1, and its forms' whitened vectors."""

    key: str
    headword: int
    forms: Matrix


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
        self._kept: dict[int, _Word] = {}
        self._tails = memoize(self._tails_of)

    def __call__(
        self, puzzles: Sequence[Sequence[Term]], rows: Ints, odds: Matrix
    ) -> dict[str, Matrix]:
        """The features of each puzzle's answers. `odds` say how likely those are without them.

        The puzzles have as many clues as one another. The axes are puzzles, clues and answers.
        """
        base, given = self._base, np.array([[clue.vector for clue in each] for each in puzzles])
        meant = [[base.meaning(clue.text) for clue in clues] for clues in puzzles]
        asked = [[-1 if row is None else row for row in each] for each in meant]
        words = self._words({*rows.ravel().tolist(), *chain(*asked)})
        ours, theirs = (
            [[words[row] for row in each] for each in p] for p in (rows.tolist(), asked)
        )
        headwords, clue_rows = (
            np.array([[w.headword for w in ws] for ws in p]) for p in (ours, theirs)
        )
        answers = base.vectors[rows]
        cosines, pairs = given @ answers.mT, np.array([*map(_form_cosines, theirs, ours)])
        listed = (clue_rows >= 0)[:, :, None] & (headwords >= 0)[:, None]
        by_headword = np.where(listed, pairs[:, :, 0, :, 0], cosines)
        by_forms = np.where(
            listed, reduce(np.maximum, np.moveaxis(pairs.max(axis=2), -1, 0)), cosines
        )
        stock = (self._raw[clue_rows].astype("f") * (clue_rows >= 0)[..., None]).mean(axis=1)
        spelt = [[fold(clue.text) for clue in clues] for clues in puzzles]
        keys = [[word.key for word in each] for each in ours]
        ppmi, compounds = ppmi_table()(spelt, keys), np.array([*map(self._compounds, spelt, keys)])
        # A clue may agree in any of several ways.
        support = (by_headword + by_forms) / 2 + _PPMI * ppmi + _COMPOUND * compounds
        # Clues that say the same thing share one vote.
        alike = given @ given.mT + _CLUE_RIDGE * np.eye(given.shape[1])
        votes, chances = np.linalg.solve(alike, np.ones(given.shape[1])), softmax(odds / 2)
        rivals = _dots(answers, (chances[:, None] @ answers)[:, 0])
        return {
            "agreement": agreement(cosines),
            "mean_cosine": cosines.mean(axis=1),
            "distinct_clues": _dots(cosines.mT, votes) / np.sqrt(votes.sum(axis=1))[:, None],
            "support": agreement(support),
            "nearest_forms": agreement(by_forms),
            # The stock vectors were fitted so that this is near the logarithm of a co-occurrence.
            "stock_product": _dots(self._raw[headwords].astype("f"), stock) / self._square,
            "ppmi": ppmi.mean(axis=1),
            "like_rivals": (rivals - chances) / (1 - chances + 1e-6),
            "hubness": base.artifact["hubness"][rows],
            "lemma_frequency": commonness(base.frequency[rows]),
            "headword_frequency": commonness(base.artifact["raw.frequency"][headwords]),
            "inflection": base.family[rows] != rows,
            "only_noun": base.parts[rows] == NOUN,
            "length": np.minimum([[*map(len, each)] for each in keys], 12) / 4,
        }

    def _words(self, rows: set[int]) -> dict[int, _Word]:
        """Those in these rows of the base. The row -1 is a word that it lacks."""
        kept = self._kept = self._kept if len(self._kept) < _WORDS_KEPT else {}
        new = {row: self._base.raw_rows(row)[:_FORMS] * (row >= 0) for row in rows - kept.keys()}
        forms = [*chain(*(own or [0] for own in new.values()))]
        vectors, start = unit((self._raw[forms] - self._mean) @ self._whitening), 0
        for row, own in new.items():
            key, stop = fold(self._base.terms[max(row, 0)]), start + max(len(own), 1)
            filled = vectors[start:stop].take(_EACH_FORM, axis=0, mode="wrap")
            kept[row], start = _Word(key, own[0] if own else -1, filled), stop
        return kept

    def _compounds(self, clues: list[str], answers: list[str]) -> Mask:
        """Which pairs make one word, as "rain" and "bow" do."""
        found, tails = np.zeros((len(clues), len(answers)), bool), self._tails
        for pairs, firsts, seconds in (found, clues, answers), (found.T, answers, clues):
            for place, endings in enumerate(map(tails, firsts)):
                if not endings.isdisjoint(seconds):
                    pairs[place] |= [second in endings for second in seconds]
        return found

    def _tails_of(self, key: str) -> frozenset[str]:
        """What follows a word in the longer ones that start with it."""
        return frozenset(text[len(key) :].removeprefix("-") for text in self._base.starting(key))


def _form_cosines(clues: list[_Word], answers: list[_Word]) -> Matrix:
    """Of each clue's each form with each answer's each form."""
    theirs, ours = (np.concatenate([word.forms for word in words]) for words in (clues, answers))
    return (theirs @ ours.T).reshape(len(clues), _FORMS, len(answers), _FORMS)


def _dots(matrices: Matrix, vectors: Matrix) -> Matrix:
    return (matrices @ vectors[..., None])[..., 0]


def agreement(cosines: Matrix) -> Vector:
    """A soft AND over the clues: the mean of the logarithms of their cosines."""
    return np.log(cosines.clip(0) + FLOOR).mean(axis=-2)


def commonness(frequency: Vector) -> Vector:
    """The logarithm of a share of running text, 0 for an ordinary word."""
    return np.log10(np.clip(frequency, 1e-7, 3e-4)) + 5
