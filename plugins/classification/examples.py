"""The documents that a classifier learns from, each text once, and their folds."""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textmine.api import Artifact, Corpus, WorkspaceError
from textmine.artifacts import Duplicates
from textmine.artifacts.fields import labels_in
from textmine.toolkit.arrays import Ints, Mask, encode
from textmine.toolkit.minhash import OVERLAP, as_sets, bands_of, leaders_of, sources_of, word_pairs

MOST_UNLABELLED = 4_000
FOLDS = 3


@dataclass(frozen=True)
class Examples:
    """Example i is the document `rows[i]`, and `members[i]` says which of the `labels` it has."""

    labels: list[str]
    rows: Ints
    members: Mask
    # Duplicates whose labels differ are examples of one group.
    groups: Ints
    # For each labelled row of the corpus, the example that stands for it; for the others, -1.
    places: Ints
    # The rows of the texts that have no label, each once, in a random order.
    unlabelled: Ints

    @classmethod
    def of(cls, labels: Sequence[str | None], originals: Ints, seed: int) -> "Examples":
        """From each document's label, and the row of the first that has its text."""
        given, codes = encode(labels)
        known = np.flatnonzero(np.array([*map(bool, given)], bool)[codes])
        names = [*dict.fromkeys(name for label in given for name in labels_in(label))]
        columns = {name: column for column, name in enumerate(names)}
        sets = np.zeros((len(given), len(names)), bool)
        for members, label in zip(sets, given):
            members[[columns[name] for name in labels_in(label)]] = True
        keys = originals[known].astype(np.int64) * len(given) + codes[known]
        _, first, which = np.unique(keys, return_index=True, return_inverse=True)
        rows, places = known[first], np.full(len(codes), -1)
        places[known] = which
        others = np.zeros(len(codes), bool)
        others[originals], others[originals[known]] = True, False
        others = np.random.default_rng(seed).permutation(np.flatnonzero(others))
        return cls(names, rows, sets[codes[rows]], originals[rows], places, others)

    @property
    def pool(self) -> Ints:
        """The unlabelled texts that a classifier teaches itself from."""
        return np.sort(self.unlabelled[:MOST_UNLABELLED])

    @property
    def several(self) -> bool:
        """Whether any example is in more than one class."""
        return int(self.sizes.sum()) > len(self.rows)

    def folds(self, count: int, seed: int, kept: Ints | None = None) -> Ints:
        """Group folds, stratified by each one's rarest class. A class's only example has -1.

        An example that has a fold in `kept` stays in it, with its group.
        """
        dealt = np.full(len(self.places), -1)
        if kept is not None:
            dealt[self.groups[kept >= 0]] = kept[kept >= 0]
        waiting = np.flatnonzero(dealt[self.groups] < 0)
        first = waiting[np.unique(self.groups[waiting], return_index=True)[1]]
        rarest = np.argsort(self.sizes, kind="stable")
        classes = self.members[first][:, rarest].argmax(axis=1)
        order = np.lexsort((np.random.default_rng(seed).random(len(first)), classes))
        ranks = np.argsort(order)
        # A class's turn begins at the fold that has fewest of it, or else where the last one ended.
        starts = classes[order].searchsorted(np.arange(len(rarest)))
        turns = (np.arange(count) - starts[:, None]) % count
        shifts = (count * self._spread(dealt, count)[rarest] + turns).argmin(axis=1) - starts
        dealt[self.groups[first]] = (ranks + shifts[classes]) % count
        examples, classes = self._memberships
        lone = np.count_nonzero(self._spread(dealt, count), axis=1) == 1
        dealt[self.groups[examples[lone[classes]]]] = -1
        return dealt[self.groups]

    def _spread(self, dealt: Ints, count: int) -> Ints:
        """How many examples each class has in each fold, given each group's fold or -1."""
        examples, classes = self._memberships
        cells = classes * (count + 1) + dealt[self.groups[examples]] + 1
        return np.bincount(cells, None, len(self.labels) * (count + 1)).reshape(-1, count + 1)[
            :, 1:
        ]

    @cached_property
    def sizes(self) -> Ints:
        """How many examples each class has."""
        return np.bincount(self._memberships[1], minlength=len(self.labels))

    @cached_property
    def _memberships(self) -> tuple[Ints, Ints]:
        return np.divmod(np.flatnonzero(self.members), len(self.labels))


def seen_by(folds: Ints) -> Mask:
    """The examples of a stored model's fits: one is without each fold, and the last has all."""
    return folds != np.arange(FOLDS + 1)[:, None]


def originals_in(corpus: Corpus) -> Ints:
    """The first row with each document's text, whatever the settings of `duplicates`."""
    stored: Artifact = {}
    with suppress(LookupError, WorkspaceError):
        stored = corpus.artifact(Duplicates.NAME)
    if "bands" in stored and stored.get("overlap", OVERLAP) == OVERLAP:
        first, bands = Duplicates(stored).first(len(corpus)), stored["bands"]
    else:
        bands = bands_of(*(pairs := word_pairs(corpus.column)))
        first = sources_of(np.arange(len(corpus)), leaders_of(bands), *as_sets(*pairs), OVERLAP)
    wordless = np.flatnonzero(bands[:, 0] == 0)
    texts = encode(corpus.take(wordless.tolist()).texts())[1]
    first[wordless] = wordless[np.unique(texts, return_index=True)[1][texts]]
    while (first != first[first]).any():
        first = first[first]
    return first
