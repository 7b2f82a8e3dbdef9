"""The documents that a classifier learns from, each text once, and their folds."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from textmine.api import Corpus
from textmine.toolkit.arrays import Ints, encode
from textmine.toolkit.minhash import OVERLAP, bands_of, leaders_of, originals_of, word_pairs

_MOST_UNLABELLED = 10_000


@dataclass(frozen=True)
class Examples:
    """`classes` is -1 for an unlabelled row. Duplicates whose labels differ share a `groups`."""

    rows: Ints
    classes: Ints
    groups: Ints
    # For each labelled row of the corpus, the example that stands for it; for the others, -1.
    places: Ints

    def folds(self, count: int, seed: int) -> Ints:
        """Stratified group folds. Unlabelled rows have -1, as does a class's only example."""
        known = np.flatnonzero(self.classes >= 0)
        classes = self.classes[known]
        _, first, groups = np.unique(self.groups[known], return_index=True, return_inverse=True)
        order = np.lexsort((np.random.default_rng(seed).random(len(first)), classes[first]))
        dealt = (np.argsort(order) % count)[groups]
        folds_a_class = np.bincount(np.unique(classes * count + dealt) // count)
        folds = np.full(len(self.classes), -1)
        folds[known] = np.where(np.isin(groups, groups[folds_a_class[classes] == 1]), -1, dealt)
        return folds


def examples_of(corpus: Corpus, seed: int, unlabelled: int = _MOST_UNLABELLED) -> Examples:
    """The labelled documents, with a sample of the others."""
    classes = encode([None, *(label or None for label in corpus.labels)])[1][1:] - 1
    others = np.random.default_rng(seed).permutation(np.flatnonzero(classes < 0))
    rows = np.union1d(np.flatnonzero(classes >= 0), others[:unlabelled])
    groups, known = _groups(corpus.take(rows.tolist())), classes[rows] >= 0
    keys = groups * (classes.max() + 2) + classes[rows]
    kept = np.sort(np.unique(keys, return_index=True)[1])
    kept = kept[known[kept] | ~np.isin(groups[kept], groups[known])]
    order, places = np.argsort(keys[kept]), np.full(len(classes), -1)
    places[rows[known]] = order[np.searchsorted(keys[kept], keys[known], sorter=order)]
    return Examples(rows[kept], classes[rows[kept]], groups[kept], places)


def _groups(corpus: Corpus) -> Ints:
    """Found here, since the settings may loosen the `duplicates` stage or disable it."""
    column, seen = cache(corpus.column), dict[bytes, int]()
    _, codes, bounds = column("tokens", "form")
    spelt = enumerate(np.split(codes, bounds[1:-1]))
    exact = np.array([seen.setdefault(tokens.tobytes(), row) for row, tokens in spelt])
    pairs, bounds = word_pairs(column)
    texts = dict(enumerate(np.split(pairs, bounds[1:-1])))
    return originals_of(exact, leaders_of(bands_of(pairs, bounds)), texts, OVERLAP)
