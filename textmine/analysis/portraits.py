"""Neighbourhood portraits: significant terms, their neighbours, and the neighbours of those."""

from collections import Counter
from collections.abc import Container, Sequence
from dataclasses import dataclass, field

import numpy as np

from textmine.analysis.arrays import Artifact, Ints, Matrix, Vector, unit
from textmine.analysis.space import Space, Term
from textmine.analysis.terms import terms_of
from textmine.document import Document

# How much a kind of term tells of a topic. Nouns, names and phrases tell the most.
_SALIENCE = {"VERB": 0.6, "ADJ": 0.7, "ADV": 0.35, "X": 0.7}
# General language counts as this many documents of this many words, beside the corpus's own.
_GENERAL_DOCUMENTS, _GENERAL_LENGTH = 40, 400
RAREST = 2e-7


@dataclass(frozen=True)
class Branch:
    """A term of a portrait. A neighbour's weight is its parent's times their closeness."""

    term: str
    weight: float
    neighbours: list["Branch"] = field(default_factory=list)


@dataclass(frozen=True)
class Weighted:
    """A text's terms with their significance, which has length 1."""

    terms: list[Term]
    weights: Vector


def specificity(holders: Ints, documents: int, general: Vector, kinds: Sequence[str]) -> Vector:
    """How telling each term is: rare among the documents, rare in the language, and noun-like."""
    expected = _GENERAL_DOCUMENTS * -np.expm1(-_GENERAL_LENGTH * np.maximum(general, RAREST))
    rarity = np.log((documents + _GENERAL_DOCUMENTS + 1) / (np.maximum(holders, 1) + expected))
    return (rarity * [_SALIENCE.get(kind, 1.0) for kind in kinds]).astype(np.float32)


def significance(counts: Ints, specific: Vector) -> Vector:
    return (1 + np.log(counts, dtype=np.float32)) * specific


def typicality(holders: Ints, mass: Vector, counts: Ints, general: Vector, words: int) -> Vector:
    """How far each term marks a set of documents: weighty in many, and commoner than in general."""
    keyness = np.log1p(counts / words / np.maximum(general, 50 * RAREST))
    return np.sqrt(mass) * keyness * np.log1p(holders) ** 0.5


def weighted_terms(
    document: Document, space: Space, stop_words: Container[str], portraits: Artifact
) -> Weighted:
    """The significant terms of a text, whether or not the corpus holds it."""
    spans = list(terms_of(document, stop_words, space.own)) if document.layers else []
    kinds = {span.term: span.kind for span in spans}
    nowhere = np.zeros(space.base.vectors.shape[1], np.float32)
    counts: Counter[Term] = Counter()
    kind_of = {}
    for text, count in Counter(span.term for span in spans).items():
        term = space.find(text) or Term(text, nowhere)
        counts[term] += count
        kind_of[term] = kinds[text]
    terms = list(counts)
    specific = specificity(
        np.zeros(len(terms), np.int32),
        portraits.get("documents", 0),
        np.array([space.commonness(term.text) for term in terms]),
        [kind_of[term] for term in terms],
    )
    for place, term in enumerate(terms):
        if term.row is not None and portraits:
            specific[place] = portraits["specificity"][term.row]
    return Weighted(terms, unit(significance(np.array(list(counts.values())), specific)))


def grow(space: Space, roots: Sequence[tuple[Term, float]], depth: int, width: int) -> list[Branch]:
    """The portrait around these terms, to `depth` levels below them."""
    portrait = [Branch(term.text, weight) for term, weight in roots]
    # A term stands once under each root: `shown` is shared by all that root's branches.
    level = [(branch, term, [term]) for branch, (term, _) in zip(portrait, roots)]
    for _ in range(depth):
        level = [item for item in level if item[1].vector.any()]
        following = []
        for start in range(0, len(level), 64):
            batch = level[start : start + 64]
            scores: Matrix = space.cosines(np.array([term.vector for _, term, _ in batch]))
            for (branch, _, shown), row in zip(batch, scores * space.weight):
                for term, score in space.best(row, width, shown):
                    branch.neighbours.append(Branch(term.text, branch.weight * score))
                    shown.append(term)
                    following.append((branch.neighbours[-1], term, shown))
        level = following
    return portrait
