"""Several linear models of the same examples, side by side."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Matrix, Vector

from .features import WEIGHTS, strengths_of
from .tables import Tables, Weights


@dataclass(frozen=True)
class Fits:
    """Each table is indexed by fit, then by feature or example, and then by class.

    `direct` has the weights of the views with few columns, and `ridge` is the part of the dense
    ones that is not the SVM's. For the terms' views, `dual` has a multiple of each example. Each
    fit has its SVM's share of the `votes`, its `tone_trust` in `tones`, and a strength of `tags`.
    """

    direct: Weights
    dual: Matrix
    ridge: Matrix
    votes: Vector
    tones: Vector
    tags: Vector

    def packed(self) -> dict[str, Any]:
        direct = {_name(view): table for view, table in self.direct.items()}
        rest = {f"fits.{name}": getattr(self, name) for name in _TABLES}
        return {**direct, **rest, **{f"fits.{n}": getattr(self, n).tolist() for n in _NUMBERS}}

    @classmethod
    def unpacked(cls, model: Artifact) -> "Fits":
        """A model of format 3 has no more than `weights` needs."""
        direct = {
            v: model[_name(v)] for v in ("dense", "bias", "style", "tags") if _name(v) in model
        }
        parts = (np.asarray(model.get(f"fits.{n}", ()), np.float32) for n in (*_TABLES, *_NUMBERS))
        return cls(direct, *parts)

    def weights(self, number: int, examples: Tables) -> Weights:
        """Those of one fit. A view that has no direct weights is a sum of the examples."""
        dual, strengths = self.dual[number], {**WEIGHTS["svm_views"], "tags": self.tags[number]}
        summed = examples.sums(dual) if "bias" not in self.direct else {}
        return {
            **{view: total * strengths.get(view, 1) ** 2 for view, total in summed.items()},
            **examples.primal(dual, strengths),
            **{view: table[number] for view, table in self.direct.items()},
        }

    def spelt_out(self, tables: Tables, rows: Ints) -> tuple[Tables, Weights]:
        """All the fits' weights `as_columns`, and the tables with no column that those lack.

        These `rows` of the tables are the examples.
        """
        examples = tables.take(rows, dense=False)
        if len(examples.terms) < len(tables.terms):
            tables, examples = tables.narrowed(examples), examples.narrowed()
        direct = {view: as_columns(table) for view, table in self.direct.items()}
        return tables, examples.primal(as_columns(self.dual), WEIGHTS["svm_views"]) | direct


_TABLES, _NUMBERS = ("dual", "ridge"), ("votes", "tones", "tags")


def _name(view: str) -> str:
    return "fits.dense" if view == "dense" else f"direct.{view}"


def svm_strengths(dense: Matrix, tones: Sequence[float] | Vector, tags: Vector) -> dict[str, Any]:
    """Each view's, for columns that have these `tone_trust`s and strengths of tags."""
    columns = np.column_stack([strengths_of(dense, "svm_views", trust) for trust in tones])
    return {**WEIGHTS["svm_views"], "dense": columns, "tags": tags, "bias": 1}


def as_columns(table: Matrix) -> Matrix:
    """A table of `Fits`, with a column for each class of each fit in turn."""
    return table.swapaxes(0, 1).reshape(table.shape[1], len(table) * table.shape[2])


def by_fit(columns: Matrix, count: int) -> Matrix:
    """The reverse of `as_columns`, for so many fits."""
    return columns.reshape(len(columns), count, columns.shape[1] // count).swapaxes(0, 1).copy()
