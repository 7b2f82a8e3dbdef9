"""A linear model's answers: a class, how likely it is, and the terms that decided."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cache
from itertools import pairwise

import numpy as np

from textmine.api import Artifact, Bar, Joined, Result, Table, View
from textmine.artifacts.portraits import Portraits, Rows
from textmine.toolkit.arrays import Ints, Mask, Matrix, bounds_of, row_ids

from .calibration import probabilities
from .features import dense_maps
from .tables import Tables, Weights

CONFIDENT = 0.6
# So many reasons are given, from among so many of a text's weightiest terms.
_REASONS, _WEIGHED = 5, 60


@dataclass(frozen=True)
class Prediction(Result):
    """`label` is the best class, and `because` the terms that spoke for it.

    `labels` has the other likely classes after it, where some example has several.
    `none_of_these` marks a document that is unlike every class. `held_out` marks a labelled
    document of the workspace, whose answer comes from a model that learnt neither from it nor
    from its duplicates. No such model knows a class of one example, so that one's `label` is None.
    """

    answers_in = "because"
    id: str
    label: str | None
    score: float
    confident: bool
    because: list[str]
    none_of_these: bool
    held_out: bool = False
    labels: list[str] = field(default_factory=list)

    def __post_init__(self) -> None:
        if self.label is not None and not self.labels:
            self.labels.append(self.label)

    def view(self) -> Iterator[View]:
        label = ", ".join(self.labels) + "? (unsure)" * (not self.confident)
        if self.none_of_these:
            label = f"none of these (nearest: {self.label})"
        if self.label is None:
            label = "no answer: its class has no other example"
        elif self.held_out:
            label = f"{label} (held out)"
        yield Table([(self.id, label, Bar(self.score), Joined.terms(self.because))])


def chosen(chances: Matrix, several: bool) -> Mask:
    """Each document's best class and, if it may have `several`, every other likely one."""
    found = several & (chances > 0.5)
    found[np.arange(len(found)), chances.argmax(axis=1)] = True
    return found


@dataclass(frozen=True)
class Linear:
    """Weights over the features of a `basis`, with a column for each of the `labels`."""

    portraits: Portraits
    basis: Artifact
    labels: list[str]
    weights: Weights
    calibration: list[float]

    def predict(
        self, ids: Sequence[str], tables: Tables, far: Mask, held_out: bool = False
    ) -> Iterator[Prediction]:
        chances = probabilities(tables.scores(self.weights), self.calibration)
        winners, given = chances.argmax(axis=1), chosen(chances, len(self.calibration) > 1)
        far, best = far | (np.diff(tables.weights.indptr) == 0), chances.max(axis=1)
        # The classes' scores say little of a document that belongs to none.
        best[far] = (best[far] + 1 / len(self.labels)) / 2
        several = {
            row: [
                self.labels[c] for c in np.argsort(-chances[row], kind="stable")[: given[row].sum()]
            ]
            for row in np.flatnonzero(given.sum(axis=1) > 1).tolist()
        }
        columns = winners.tolist(), best.tolist(), far.tolist(), self._reasons(tables, winners)
        for row, (id, winner, chance, none, because) in enumerate(zip(ids, *columns)):
            sure, labels = chance >= CONFIDENT and not none, several.get(row, [])
            yield Prediction(id, self.labels[winner], chance, sure, because, none, held_out, labels)

    def _reasons(self, tables: Tables, winners: Ints) -> Iterator[list[str]]:
        """The terms and tags that add most to each winner's lead."""
        table = tables.weights
        bounds = bounds_of(np.diff(table.indptr).clip(max=_WEIGHED))
        kept = np.arange(bounds[-1]) + (table.indptr - bounds)[row_ids(bounds)]
        tables = tables.with_weights(
            type(table)((table.data[kept], table.indices[kept], bounds), table.shape)
        )
        leads = {view: w - w.mean(axis=-1, keepdims=True) for view, w in self.weights.items()}
        added = {view: table @ leads[view] for view, table in tables.maps.items() if view in leads}
        added |= dense_maps(self.portraits, self.basis, tables.terms, tables.maps, leads["dense"])
        rows, items = row_ids(tables.weights.indptr), tables.weights.indices
        lead = tables.weights.data * sum(
            tables.scales[view][rows] * table[items, winners[rows]] for view, table in added.items()
        )
        if "tags" in leads:
            tags, owners = tables.style["tags"], row_ids(tables.style["tags"].indptr)
            lead = np.r_[lead, tags.data * leads["tags"][tags.indices, winners[owners]]]
            rows, items = np.r_[rows, owners], np.r_[items, -1 - tags.indices]
        rows, items, lead = rows[lead > 0], items[lead > 0], lead[lead > 0]
        ranked = items[Rows.order(rows, lead)].tolist()
        starts = bounds_of(np.bincount(rows, minlength=len(tables))).tolist()

        @cache
        def spelt(item: int) -> str:
            if item < 0:
                return str(self.basis["style_words"]["tags"][-1 - item])
            return self.portraits.text(int(tables.terms[item]))

        for first, stop in pairwise(starts):
            yield [*map(spelt, ranked[first : min(stop, first + _REASONS)])]
