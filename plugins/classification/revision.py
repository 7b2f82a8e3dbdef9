"""Going on from a large model after a few labels or documents have changed."""

from dataclasses import dataclass, replace

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Mask, Matrix, top_k
from textmine.toolkit.incremental import carried, renumbering

from .examples import FOLDS, Examples, seen_by
from .fits import Fits, as_columns, by_fit, svm_strengths
from .learning import losses
from .svm import svm
from .tables import Tables

# Up to so many examples, or once this share of them has changed, all are learnt again.
FEW_EXAMPLES, _MOST_CHANGED = 1_000, 0.05
# A class that changes by this share of its size has all of its examples learnt again.
_UNSETTLING = 0.02
# The changed examples are learnt beside so many others, which have about so many terms in all.
_ANCHORS, _ANCHOR_TERMS = (100, 500), 20_000
# An example whose multiple is less than this lies beyond its margin.
_LEAST_SUPPORT = 0.01


@dataclass(frozen=True)
class Revision:
    """The examples' `folds` and `fits`. So many have `changed` since all were learnt together.

    `rows` are the documents that were learnt again. `classes` has each class's place among the
    past's, or -1 where it is `unsettled`: new, or much changed.
    """

    folds: Ints
    fits: Fits
    changed: int
    rows: Ints
    classes: Ints


def revised(
    tables: Tables, examples: Examples, past: Artifact, was: Ints, seed: int
) -> Revision | None:
    """None where too much has changed. `was` has each document's row in the past, or -1."""
    if len(examples.rows) <= FEW_EXAMPLES or "changed" not in past:
        return None
    # The documents that are examples or were, with their places among those of then and of now.
    then = np.append(renumbering(past["examples"], len(past["answering"])), -1)[was]
    now = renumbering(examples.rows, len(was))
    rows = np.flatnonzero((then >= 0) | (now >= 0))
    then, now = then[rows], now[rows]
    columns = {name: column for column, name in enumerate(past["labels"])}
    classes = np.array([columns.get(name, -1) for name in examples.labels])

    members = carried(examples.members, now)
    had = carried(_by_class(np.unpackbits(past["members"], axis=1).view(bool), classes), then)
    relabelled, concerned = np.divmod(np.flatnonzero(members != had), len(classes))
    changed = (then < 0) | (now < 0)
    changed[relabelled] = True
    removed = len(past["examples"]) - np.count_nonzero(then >= 0)
    count = past["changed"] + int(np.count_nonzero(changed) + removed)
    if count > _MOST_CHANGED * len(examples.rows):
        return None
    unsettled = np.bincount(concerned, minlength=len(classes)) > _UNSETTLING * examples.sizes
    changed |= members[:, unsettled].any(axis=1)

    dealt, places = past["answering"][past["examples"]][then], renumbering(now, len(examples.rows))
    folds = examples.folds(FOLDS, seed, np.where(changed, -1, dealt)[places])
    changed[places] |= folds != dealt[places]

    fits = Fits.unpacked(past)
    direct = {view: _by_class(table, classes) for view, table in fits.direct.items()}
    for view, table in tables.style.items():  # Added documents may have brought more words.
        direct[view] = np.pad(
            direct[view], [(0, 0), (0, table.shape[1] - direct[view].shape[1]), (0, 0)]
        )
    dual = _by_class(fits.dual, classes).take(then, axis=1)
    dual[:, then < 0] = 0
    fits = replace(fits, direct=direct, dual=dual, ridge=_by_class(fits.ridge, classes))
    if changed.any():
        seen = seen_by(folds)[:, now] & (now >= 0)
        problem = _Problem(tables, rows, members, seen, past["penalty"])
        fits = problem.relearnt(fits, changed, unsettled, np.random.default_rng([seed, count]))
    fits = replace(fits, dual=fits.dual.take(places, axis=1))
    return Revision(folds, fits, count, rows[changed], np.where(unsettled, -1, classes))


def _by_class(table: Matrix, classes: Ints) -> Matrix:
    """With these columns, and zeros for -1."""
    if np.array_equal(classes, np.arange(table.shape[-1])):
        return table
    return table[..., classes] * (classes >= 0)


@dataclass(frozen=True)
class _Problem:
    """What `learn` is given."""

    tables: Tables
    rows: Ints
    members: Mask
    seen: Mask
    penalty: float

    def relearnt(
        self, fits: Fits, changed: Mask, unsettled: Mask, chance: np.random.Generator
    ) -> Fits:
        """One step of block coordinate descent, on the changed examples and some anchors.

        Half of the anchors share most terms with the changed, and half are drawn by chance.
        """
        every = self.tables.take(self.rows, dense=False)
        every = every.narrowed() if len(every.terms) < len(self.tables.terms) else every
        size = int(np.clip(_ANCHOR_TERMS * len(every) / (every.weights.nnz + 1), *_ANCHORS)) // 2
        alike = every.scores(every.primal(changed[:, None].astype(np.float32), _EVEN))[:, 0]
        drawn, chosen = np.zeros((2, len(changed)), bool)
        drawn[chance.choice(len(changed), size, replace=False)] = True
        chosen[top_k(np.where(changed, -1, alike), size)] = True
        block = np.flatnonzero(chosen | drawn | changed)
        part = replace(every.take(block), dense=self.tables.dense[self.rows[block]])

        count, width = len(fits.dual), len(unsettled)
        share, own = np.repeat(fits.votes / 2, width), np.arange(count).repeat(width)
        scores = np.hstack([part.scores(fits.weights(number, every)) for number in range(count)])
        scores = (scores - part.dense @ as_columns(fits.ridge)) / share
        sizes = self.seen.astype(np.float32) @ self.members.astype(np.float32)
        given = self.members[block], self.seen[:, block], sizes, self.penalty
        signs, costs = losses(*given, np.arange(count * width))

        # The direct weights are as hard to move as all the examples near their margins make them.
        settled = np.tile(~unsettled, count)
        support = as_columns(np.abs(fits.dual[:, drawn]) > _LEAST_SUPPORT).mean(axis=0) * settled
        squares = part.squares(drawn[block] * np.float32(len(changed) / size))
        strengths = svm_strengths(part.dense, fits.tones[own], fits.tags[own])
        for view, total in squares.items():
            stiffness = 1 + 2 * support / self.penalty * total * np.square(strengths[view])
            strengths[view] = (strengths[view] / np.sqrt(stiffness)).astype(np.float32)

        # What has not changed is taken to be at its optimum, which the search stopped short of.
        dual = as_columns(fits.dual[:, block]) / share
        steady = ~changed[block, None] & settled
        pull = np.where(steady, 2 * costs * signs * (1 - signs * scores).clip(0), dual)
        direct = {view: total * strengths[view] ** 2 for view, total in part.sums(pull).items()}
        offsets = scores - part.scores(part.primal(pull, strengths) | direct)
        found, multiples = svm(part, strengths, signs, costs, offsets, pull * ~changed[block, None])
        fits.dual[:, block] = by_fit((dual - pull + multiples) * share, count)
        moves = {view: by_fit((found[view] - direct[view]) * share, count) for view in found}
        return replace(fits, direct={view: fits.direct[view] + moves[view] for view in moves})


_EVEN = {"terms": 1, "neighbours": 1}
