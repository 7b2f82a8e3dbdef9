"""Carrying rows over from a table to the one that grew from it.

`was` has, for each row of the new table, its row in the old one, or -1.
"""

from typing import Any

import numpy as np

from textmine.toolkit.arrays import Ints


def by_count(counts: Ints, old: int) -> tuple[Ints, Ints, Ints]:
    """Sort the `old` rows and those after them: the order, each one's new row, and `was`."""
    order = np.argsort(-counts, kind="stable").astype(np.int32)
    return order, renumbering(order), np.where(order < old, order, np.int32(-1))


def renumbering(was: Ints, old: int | None = None) -> Ints:
    """For each old row, its new one. Of so many `old` rows, those that have gone get -1."""
    rows = np.flatnonzero(was >= 0)
    now = np.full(len(rows) if old is None else old, -1, np.int32)
    now[was[rows]] = rows
    return now


def carried(values: Any, was: Ints) -> Any:
    """The values in their new rows. They may cover only the first old rows; the rest are zero."""
    if not len(values):
        return np.zeros((len(was), *values.shape[1:]), values.dtype)
    moved = values.take(was, axis=0, mode="clip")
    moved[(was < 0) | (was >= len(values))] = 0
    return moved
