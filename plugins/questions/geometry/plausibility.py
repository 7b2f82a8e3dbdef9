"""Whether a word is an "adjective noun": one logistic regression for each of the two parts."""

from collections.abc import Mapping, Sequence

import numpy as np

from textmine.api import Term
from textmine.toolkit.arrays import Matrix, Vector, unit
from textmine.toolkit.lemma_vectors import NOUN

from .breadth import Breadth
from .fitting import sigmoid
from .relations import Relations
from .seeds import WEIGHTS, Seeds

_NEAR_ADJECTIVES, _NEAR_NOUNS = 50, 15
# Antonym axes with a cosine above this are averaged.
_ALIKE = 0.25
_CLEAR_LEAD = 0.1
Features = Mapping[str, float]


class Plausibility:
    """Nearness is not enough: an adjective has to beat its opposite, and a noun its neighbours."""

    def __init__(self, seeds: Seeds) -> None:
        self._seeds, self._relations, self._breadth = seeds, Relations(seeds), Breadth(seeds)
        self._axes = unit(np.subtract(*seeds.sides(seeds.antonyms)))
        words, self._adjectives, nouns = seeds.sides(seeds.groups("equations.txt"))
        self._residuals = _residual(words, nouns)

    def __call__(self, terms: Sequence[Term]) -> float:
        return score_of(self.features(terms))

    def features(self, terms: Sequence[Term]) -> dict[str, Features]:
        return {"adjective_fits": self._of_adjective(terms), "noun_fits": self._of_noun(terms)}

    def _of_adjective(self, terms: Sequence[Term]) -> Features:
        word, adjective, noun = self._seeds.general(terms)
        residual, opposite = _residual(word, noun), self._opposite(terms[1], terms[0])
        alike = self._axes @ unit(adjective - opposite)
        contrast = (alike * (abs(alike) > _ALIKE)) @ self._axes + 0.3 * unit(adjective - opposite)
        votes = (self._adjectives @ np.array([adjective, opposite]).T).clip(0) ** 3
        return {
            "bias": 1,
            "cosine": word @ adjective,
            "nearest_axes": residual @ unit((self._axes @ adjective) ** 3 @ self._axes),
            "against_opposite": residual @ unit(contrast),
            "seed_equations": (votes[:, 0] - votes[:, 1]) @ self._residuals @ residual,
        }

    def _opposite(self, adjective: Term, word: Term) -> Vector:
        """The listed opposites, and the near words by how much they seem so."""
        seeds = self._seeds
        (vector,) = seeds.general([adjective])
        near = [t for t, _ in seeds.space.nearest(vector, _NEAR_ADJECTIVES, [adjective, word])]
        antonymy = np.array([self._relations.antonymy(adjective, term) for term in near])
        vectors = seeds.general(near)
        guessed = unit((antonymy**4 * (vectors @ vector) ** 2) @ vectors)
        return unit(sum(seeds.vectors(seeds.opposites(adjective.text)), guessed))

    def _of_noun(self, terms: Sequence[Term]) -> Features:
        seeds, space, parts = self._seeds, self._seeds.space, self._seeds.space.column("parts")
        word, _, noun = seeds.general(terms)
        scores = np.where((parts & NOUN > 0) | (not parts.any()), space.cosines(noun), -1)
        near = [term for term, _ in space.best(scores * space.weight, _NEAR_NOUNS, terms[::2])]
        leads = seeds.general(near) @ word - word @ noun
        siblings = seeds.general(t for t in near if self._relations.are_kindred(terms[2], t))
        siblings = siblings.reshape(-1, len(word))
        siblings = siblings[self._breadth.of(siblings - word) > 0]
        members = seeds.classes.get(terms[2].text)
        return {
            "bias": 1,
            "likeness": (seeds.vectors(members) @ word).max() if members else word @ noun,
            "lead_of_neighbours": leads.mean(),
            "lead_of_sibling": (siblings @ word - word @ noun).max(initial=0),
            "breadth": float(self._breadth.of(noun - word)),
        }


def score_of(features: Mapping[str, Features]) -> float:
    """The probability of the weaker part. A sibling that clearly beats the noun leaves it open."""
    odds = [
        sum(weight * values[name] for name, weight in WEIGHTS[part].items())
        for part, values in features.items()
    ]
    if features["noun_fits"]["lead_of_sibling"] > _CLEAR_LEAD:
        odds.append(0)
    return float(sigmoid(np.array(min(odds))))


def _residual(words: Matrix, nouns: Matrix) -> Matrix:
    """What a word says besides its noun."""
    return unit(words - (words * nouns).sum(axis=-1, keepdims=True) * nouns)
