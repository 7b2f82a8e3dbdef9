"""Documents as a linear model reads them: a dense block, and sparse views kept as factors."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Matrix, Vector

# A SciPy sparse array.
Sparse = Any
# For "dense", "bias" and each sparse view, a column of weights for each class.
Weights = dict[str, Matrix]
_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Tables:
    """`weights` has a row for each document, and a column for each of the `terms`.

    A view of the terms is `weights @ maps[view]`, times `scales[view]`. It is never multiplied out,
    since neighbours would make it thirteen times as large. The views of `style` are as they stand.
    """

    terms: Ints
    weights: Sparse
    maps: dict[str, Sparse]
    scales: dict[str, Vector]
    style: dict[str, Sparse]
    dense: Matrix

    def __len__(self) -> int:
        return len(self.dense)

    def take(self, rows: Ints, dense: bool = True) -> "Tables":
        """These documents, with only the terms that they have. The dense block may be left out."""
        used, weights = _compacted(self.weights[rows])
        return Tables(
            self.terms[used],
            weights,
            {view: table[used] for view, table in self.maps.items()},
            {view: scale[rows] for view, scale in self.scales.items()},
            {view: table[rows] for view, table in self.style.items()},
            self.dense[rows, : None if dense else 0],
        )

    def scores(self, weights: Mapping[str, Matrix]) -> Matrix:
        found = self.dense @ weights["dense"] + weights["bias"]
        for view in (view for view in self.maps if view in weights):
            found += self.scales[view][:, None] * (self.weights @ (self.maps[view] @ weights[view]))
        for view in (view for view in self.style if view in weights):
            found += self.style[view] @ weights[view]
        return found

    def primal(self, dual: Matrix, strengths: Mapping[str, Any]) -> Weights:
        """The weights that are these multiples of the documents, each view at its strength."""
        sums = {"dense": (dual.T @ self.dense).T, "bias": dual.sum(axis=0)}
        sums |= {view: table.T @ dual for view, table in self.style.items()}
        for view, table in self.maps.items():
            sums[view] = table.T @ (self.weights.T @ (self.scales[view][:, None] * dual))
        return {view: total * strengths[view] ** 2 for view, total in sums.items()}

    def kernel(self, strengths: Mapping[str, Any]) -> Callable[[Matrix], Matrix]:
        """The product with the documents' Gram matrix."""
        narrow = replace(self, maps={view: _compacted(t)[1] for view, t in self.maps.items()})
        return lambda dual: narrow.scores(narrow.primal(dual, strengths))

    def packed(self) -> dict[str, Any]:
        sparse = {"weights": self.weights, **self.maps, **self.style}
        return {
            "terms": self.terms,
            "dense": self.dense,
            "views": [[*self.maps], [*self.scales], [*self.style]],
            "shapes": {name: [*map(int, table.shape)] for name, table in sparse.items()},
            **{f"scales.{view}": scale for view, scale in self.scales.items()},
            **{f"{name}.{p}": getattr(table, p) for name, table in sparse.items() for p in _PARTS},
        }

    @classmethod
    def unpacked(cls, artifact: Artifact) -> "Tables":
        from scipy.sparse import csr_array

        sparse = {
            name: csr_array(tuple(artifact[f"{name}.{part}"] for part in _PARTS), tuple(shape))
            for name, shape in artifact["shapes"].items()
        }
        maps, scales, style = artifact["views"]
        return cls(
            artifact["terms"],
            sparse["weights"],
            {view: sparse[view] for view in maps},
            {view: artifact[f"scales.{view}"] for view in scales},
            {view: sparse[view] for view in style},
            artifact["dense"],
        )


def _compacted(table: Sparse) -> tuple[Ints, Sparse]:
    """The columns that are in use, and the table of those alone."""
    used = np.zeros(table.shape[1], bool)
    used[table.indices] = True
    places = (used.cumsum(dtype=table.indices.dtype) - 1)[table.indices]
    shape = table.shape[0], np.count_nonzero(used)
    return np.flatnonzero(used), type(table)((table.data, places, table.indptr), shape)
