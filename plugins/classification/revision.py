"""Going on from a large model after a few labels or documents have changed."""

from dataclasses import dataclass, replace

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Mask, Matrix, top_k
from textmine.toolkit.incremental import carried, renumbering

from .examples import FOLDS, Examples, seen_by
from .features import WEIGHTS
from .fits import Fits, as_columns, by_fit, svm_strengths
from .learning import losses
from .svm import svm
from .tables import Tables, Weights

# Every label matters up to so many examples, or so many a class, and all are learnt again.
_FEW_EXAMPLES, _FEW_EACH = 1_000, 25
# So they are once this share of them has changed.
_MOST_CHANGED = 0.05
# A class of up to so many examples is learnt anew when it changes.
_SMALL_CLASS = 50
# The changed examples are learnt beside so many others, which have about so many terms in all.
_ANCHORS, _ANCHOR_TERMS = (100, 500), 20_000
# An example whose multiple is less than this lies beyond its margin.
_LEAST_SUPPORT = 0.01
# The search's steps from near its end, and from nothing.
_STEPS = (10, 20)


@dataclass(frozen=True)
class Revision:
    """The examples' `folds` and `fits`. So many have `changed` since all were learnt together.

    `rows` are the documents that were learnt again. `classes` has each class's place among the
    past's, or -1 where it was learnt anew.
    """

    folds: Ints
    fits: Fits
    spelt_out: tuple[Tables, Weights]
    changed: int
    rows: Ints
    classes: Ints


def are_many(examples: Examples) -> bool:
    """Whether their model may go on from its past."""
    return len(examples.rows) > max(_FEW_EXAMPLES, _FEW_EACH * len(examples.labels))


def revised(
    tables: Tables, examples: Examples, past: Artifact, was: Ints, seed: int
) -> Revision | None:
    """None where too much has changed. `was` has each document's row in the past, or -1."""
    if not are_many(examples) or "changed" not in past:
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
    sizes = carried(np.array(past["sizes"]), classes)
    changes = np.maximum(np.bincount(concerned, None, len(sizes)), abs(examples.sizes - sizes))
    anew = (changes > 0) & (np.minimum(sizes, examples.sizes) <= changes.clip(_SMALL_CLASS))
    classes[anew] = -1

    dealt, places = past["answering"][past["examples"]][then], renumbering(now, len(examples.rows))
    loose = changed | members[:, anew & (examples.sizes <= FOLDS)].any(axis=1)
    folds = examples.folds(FOLDS, seed, np.where(loose, -1, dealt)[places])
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
    tables, weights = fits.spelt_out(tables, rows)
    if changed.any() or anew.any():
        seen = seen_by(np.where(now < 0, 0, folds[now])) & (now >= 0)
        problem = _Problem(tables, rows, members, seen, past["penalty"])
        block, multiples, moves = problem.step(fits, weights, changed, anew, [seed, count])
        dual[:, block], weights = multiples, {view: weights[view] + moves[view] for view in moves}
        direct = {view: by_fit(weights[view], len(dual)) for view in direct}
    fits = replace(fits, direct=direct, dual=dual if len(places) == len(rows) else dual[:, places])
    return Revision(folds, fits, (tables, weights), count, rows[changed], classes)


def _by_class(table: Matrix, classes: Ints) -> Matrix:
    """With these columns, and zeros for -1."""
    if np.array_equal(classes, np.arange(table.shape[-1])):
        return table
    found = table.take(classes, axis=-1)
    found[..., classes < 0] = 0
    return found


@dataclass(frozen=True)
class _Problem:
    """What `learn` is given."""

    tables: Tables
    rows: Ints
    members: Mask
    seen: Mask
    penalty: float

    def step(
        self, fits: Fits, weights: Weights, changed: Mask, anew: Mask, seed: list[int]
    ) -> tuple[Ints, Matrix, Weights]:
        """Block coordinate descent, once: the block, its new multiples, and how the weights move.

        The block has the changed examples, those of the classes that are learnt `anew`, and
        anchors. Half of the anchors share most terms with the others, and half are drawn by chance.
        """
        every = self.tables.take(self.rows, dense=False)
        needed = changed | self.members[:, anew].any(axis=1)
        own = every.take(np.flatnonzero(needed), dense=False)
        size = int(np.clip(_ANCHOR_TERMS * len(every) / (every.weights.nnz + 1), *_ANCHORS)) // 2
        size = min(max(size, 4 * len(own)), len(every))
        alike = every.scores(own.primal(np.ones((len(own), 1), "f"), WEIGHTS["svm_views"]))[:, 0]
        drawn, chosen = np.zeros(len(every), bool), needed.copy()
        drawn[np.random.default_rng(seed).choice(len(every), size, replace=False)] = True
        chosen[top_k(np.where(needed, -1, alike), size)] = True
        block = np.flatnonzero(chosen | drawn)
        part = self.tables.take(self.rows[block])

        count, width = len(fits.dual), len(anew)
        share, numbers = np.repeat(fits.votes / 2, width), np.arange(count).repeat(width)
        scores = (part.scores(weights) - part.dense @ as_columns(fits.ridge)) / share
        sizes = self.seen.astype(np.float32) @ self.members.astype(np.float32)
        given = self.members[block], self.seen[:, block], sizes, self.penalty
        signs, costs = losses(*given, np.arange(count * width))

        # For a class that starts anew, those drawn by chance stand for all the others.
        settled, stands_for = np.tile(~anew, count), np.float32(len(every) / size)
        costs[np.ix_(~chosen[block], ~settled)] *= stands_for
        # The direct weights are as hard to move as all the examples near their margins make them.
        support = (np.abs(as_columns(fits.dual[:, drawn])) > _LEAST_SUPPORT).mean(axis=0)
        squares = part.squares(drawn[block] * stands_for)
        strengths = svm_strengths(part.dense, fits.tones[numbers], fits.tags[numbers])
        for view, total in squares.items():
            stiffness = 1 + 2 * support / self.penalty * total * np.square(strengths[view])
            strengths[view] = (strengths[view] / np.sqrt(stiffness)).astype(np.float32)

        # What has not changed is taken to be at its optimum, which the search stopped short of.
        dual = as_columns(fits.dual[:, block]) / share
        steady = ~changed[block, None] & settled
        pull = np.where(steady, 2 * costs * signs * (1 - signs * scores).clip(0), dual)
        direct = {view: total * strengths[view] ** 2 for view, total in part.sums(pull).items()}
        offsets = scores - part.scores(part.primal(pull, strengths) | direct)
        start = pull * ~changed[block, None]
        found, multiples = svm(
            part, strengths, signs, costs, offsets, start, _STEPS[bool(anew.any())]
        )
        moves = {view: (found[view] - direct[view]) * share for view in found}
        moves |= part.primal((multiples - pull) * share, strengths)
        return block, by_fit((dual - pull + multiples) * share, count), moves
