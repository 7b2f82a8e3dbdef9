"""Guessing the word that links some clues."""

import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property, lru_cache, partial
from itertools import islice
from typing import NamedTuple

import numpy as np

from textmine.api import Space, Term
from textmine.toolkit.arrays import Ints, Matrix, Vector, encode, softmax, top_k, unit
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.spelling import fold

from .evidence import FLOOR, Evidence, commonness

SHORTLIST = 30
_CHECKED_FOR_ROOTS, _AT_ONCE, _CLUES_KEPT, _FACTORS = 12, 64, 10_000, 32
# The weight of the evidence that a vector rests on, and the odds against a corpus's own term as
# the answer to everyday clues. Not fitted: everyday puzzles would teach it to shun those terms.
TRUST, _NOT_EVERYDAY = 8.0, 4.0
# The cosines with its base vector at which a clue has its general sense, and the corpus's own.
_GENERAL_SENSE, _OWN_SENSE = 0.97, 0.6


@dataclass(frozen=True)
class Weights:
    """Of the features in an answer's log odds. `training.solver` fits them."""

    # The mean over the clues of the logarithm of the cosine: every clue has to agree.
    agreement: float = 0.0
    hubness: float = 0.0
    log_frequency: float = 0.0
    log_frequency_squared: float = 0.0
    noun: float = 0.0
    shared_root: float = 0.0
    # How much more often than by chance it stands near the clues in the corpus.
    cooccurrence: float = 0.0
    # Of the features of `Evidence`, which reorder the shortlist.
    closer: Mapping[str, float] = field(default_factory=dict)


class _Guess(NamedTuple):
    """Each candidate's log odds before the `shortlist` is reordered. `local` is of the clues."""

    clues: Sequence[Term]
    odds: Vector
    local: float
    shortlist: Ints


@lru_cache(50_000)
def _words(term: str) -> tuple[str, ...]:
    return tuple(fold(term).replace("-", " ").split())


def share_a_root(a: str, b: str) -> bool:
    """Whether two terms have a word that starts alike, or one inside the other."""
    return _any_shared_root(_words(a), _words(b))


def _any_shared_root(some: Sequence[str], others: Sequence[str]) -> bool:
    for first in some:
        for second in others:
            if first[:3] not in second and second[:3] not in first:
                continue
            short, long = (first, second) if len(first) < len(second) else (second, first)
            stem = short[: max(3, math.ceil(0.6 * len(short)))]
            if len(short) > 2 and (long.startswith(stem) or short in long):
                return True
    return False


def prior_features(space: Space) -> dict[str, Vector]:
    """Each candidate's features that do not depend on the clues."""
    common, parts = commonness(space.column("frequency")), space.column("parts")
    return {
        "hubness": space.column("hubness"),
        "log_frequency": common,
        "log_frequency_squared": common**2,
        "noun": (parts == 0) | (parts & NOUN > 0),
    }


class Solver:
    """Scores every candidate of a space against sets of clues.

    Everyday clues get the answer that the base alone gives. The corpus's terms and co-occurrences
    count as far as the clues are the corpus's own.
    """

    def __init__(self, space: Space, weights: Weights) -> None:
        self.space, self._weights = space, weights
        self._places = lru_cache(_CLUES_KEPT)(space.places)
        terms = [getattr(weights, name) * row for name, row in prior_features(space).items()]
        prior = np.sum(terms, axis=0, dtype=np.float32)
        trust = TRUST * np.log(space.weight + np.float32(1e-9))
        general = (space.base_rows >= 0) & (space.weight > 0)
        self._everyday = prior + np.where(general, 0, trust - _NOT_EVERYDAY)
        self._to_corpus = prior + trust - self._everyday

    @cached_property
    def evidence(self) -> Evidence:
        return Evidence(self.space)

    @cached_property
    def familiarity(self) -> Vector:
        """What to add to each candidate's cosine to favour words that every player knows."""
        common = np.log10(np.clip(self.space.column("frequency"), 3e-7, 2e-5)) + 5
        parts = self.space.column("parts")
        return 0.1 * common + 0.06 * (parts & NOUN > 0) - 0.1 * (parts == 0)

    def chances(self, puzzles: Sequence[Sequence[Term]]) -> Matrix:
        """For each set of clues, the probability of each candidate."""
        return softmax(np.array(list(self.odds(puzzles))))

    def odds(self, puzzles: Sequence[Sequence[Term]]) -> Iterator[Vector]:
        """The same as logarithms, up to a constant. A clue that recurs is scored once."""
        every = [clue.vector for clues in puzzles for clue in clues]
        _, codes = encode(vector.tobytes() for vector in every)
        firsts = np.unique(codes, return_index=True)[1]
        support = self.space.cosines(np.array([every[first] for first in firsts.tolist()]))
        for row in support:  # One at a time, it stays in the cache.
            np.maximum(row, 0, out=row)
            row += FLOOR
        rows = map(support.__getitem__, codes.tolist())
        for start in range(0, len(puzzles), _AT_ONCE):
            some = puzzles[start : start + _AT_ONCE]
            guesses = [self._guess(clues, [*islice(rows, len(clues))]) for clues in some]
            alike: dict[tuple[int, int], list[_Guess]] = {}
            for guess in guesses if self._weights.closer else ():
                if guess.local < 1 and len(guess.shortlist) > 1:
                    alike.setdefault((len(guess.clues), len(guess.shortlist)), []).append(guess)
            for group in alike.values():
                self._reorder(group)
            yield from (guess.odds for guess in guesses)

    def _guess(self, clues: Sequence[Term], supports: list[Vector]) -> _Guess:
        odds = _log_product(supports)
        odds *= self._weights.agreement / len(clues)
        odds += self._everyday
        if local := sum(map(self._localness, clues)) / len(clues):
            odds += local * self._to_corpus
            for places, strengths in map(self.space.cooccurrences, clues):
                odds[places] += local * self._weights.cooccurrence / len(clues) * strengths
        odds[[place for clue in clues for place in self._places(clue)]] = -np.inf
        best = top_k(odds, SHORTLIST + _CHECKED_FOR_ROOTS)
        self._mark_down_repeats(odds, best[:_CHECKED_FOR_ROOTS], clues)
        return _Guess(clues, odds, local, self.shortlist(odds, best))

    def _reorder(self, guesses: list[_Guess]) -> None:
        """Each shortlist's answers share out anew the chance that they had together."""
        odds = np.array([guess.odds[guess.shortlist] for guess in guesses])
        rows = self.space.base_rows[np.array([guess.shortlist for guess in guesses])]
        found = self.evidence([guess.clues for guess in guesses], rows, odds)
        change = sum(weight * found[name] for name, weight in self._weights.closer.items())
        again = odds + np.array([[1 - guess.local] for guess in guesses]) * change
        total = partial(np.logaddexp.reduce, axis=1, keepdims=True)
        for guess, row in zip(guesses, again + total(odds) - total(again)):
            guess.odds[guess.shortlist] = row

    def _localness(self, clue: Term) -> float:
        """From 0 for a word in its general sense, to 1 for a term that only the corpus knows."""
        if clue.row is None:
            return 0
        row = self.space.base.meaning(clue.text, self.space.own)
        kept = (
            0
            if row is None or not self.space.joined
            else clue.vector @ self.space.base.vectors[row]
        )
        return float(np.clip((_GENERAL_SENSE - kept) / (_GENERAL_SENSE - _OWN_SENSE), 0, 1))

    def shortlist(self, odds: Vector, among: Ints | None = None) -> Ints:
        """The places of the likeliest answers that the base knows."""
        among = np.arange(len(odds)) if among is None else among
        places = among[(-odds[among]).argsort(kind="stable")[:SHORTLIST]]
        offered = np.isfinite(odds[places]) & (self.space.weight[places] > 0)
        return places[offered & (self.space.base_rows[places] >= 0)]

    def _mark_down_repeats(self, odds: Vector, places: Ints, clues: Sequence[Term]) -> None:
        given = [word for clue in clues for word in _words(clue.text)]
        for place in places.tolist():
            words = _words(self.space.candidate(place))
            if len(words) == 1 and words[0] in given:
                odds[place] -= 5  # "York" is no answer to "New York".
            elif _any_shared_root(words, given):
                odds[place] += self._weights.shared_root


def _log_product(rows: list[Vector]) -> Vector:
    """One logarithm serves as many factors as cannot underflow."""
    product = rows[0] * rows[1] if rows[1:] else rows[0].copy()
    for row in rows[2:_FACTORS]:
        product *= row
    np.log(product, out=product)
    return product + _log_product(rows[_FACTORS:]) if rows[_FACTORS:] else product


def mean_cosines(space: Space, puzzles: Sequence[Sequence[Term]]) -> Matrix:
    """The paper's method: each candidate's cosine with the mean of the clues."""
    targets = unit(np.array([np.sum([clue.vector for clue in clues], axis=0) for clues in puzzles]))
    return space.cosines(targets)
