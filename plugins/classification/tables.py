"""Documents as a linear model reads them: a dense block, and sparse views kept as factors."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from textmine.api import Artifact
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks
from textmine.toolkit.incremental import renumbering

# A SciPy sparse array.
Sparse = Any
# For "dense", "bias" and each sparse view, a column of weights for each class.
Weights = dict[str, Matrix]
_PARTS = ("data", "indices", "indptr")


@dataclass(frozen=True)
class Tables:
    """`weights` has a row for each document, and a column for each of the `terms`.

    A view of the terms is `weights @ maps[view]`, times `scales[view]`. It is never multiplied out,
    since neighbours would make it thirteen times as large. The other views are direct: the
    dense block, a bias, and those of `style`, which are as they stand.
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
        """These documents. The dense block may be left out."""
        if len(rows) == len(self) and (np.diff(rows) > 0).all():
            return self
        weights = self.weights[rows]
        part = replace(
            self,
            weights=weights,
            scales={view: scale[rows] for view, scale in self.scales.items()},
            style={view: table[rows] for view, table in self.style.items()},
            dense=self.dense[rows] if dense else np.zeros((len(rows), 0), np.float32),
        )
        # Most of the documents have nearly all of the terms.
        return part if 2 * weights.nnz > self.weights.nnz else part.with_weights(weights)

    def with_weights(self, weights: Sparse) -> "Tables":
        """The same documents with other weights, and only the terms that those use."""
        used, weights = compacted(weights)
        maps = {view: table[used] for view, table in self.maps.items()}
        return replace(self, terms=self.terms[used], weights=weights, maps=maps)

    def narrowed(self, like: "Tables | None" = None) -> "Tables":
        """The terms' views keep only the columns that these documents use, or those `like` them."""
        used = {view: in_use(table) for view, table in (like or self).maps.items()}
        return replace(self, maps={view: table[:, used[view]] for view, table in self.maps.items()})

    def scores(self, weights: Mapping[str, Matrix]) -> Matrix:
        """By the views that have weights."""
        found = np.zeros((len(self), next(iter(weights.values())).shape[-1]), np.float32)
        for view, table in weights.items():
            if view in self.maps:
                found += self.scales[view][:, None] * (self.weights @ (self.maps[view] @ table))
            elif view in self.style:
                found += self.style[view] @ table
            else:
                found += self.dense @ table if view == "dense" else table
        return found

    def scores_by(self, fits: Ints, weights: Weights, count: int) -> Matrix:
        """Each document's, by its one of the `fits`, which have so many columns each."""
        found = np.zeros((len(self), count), np.float32)
        for fit in range(fits.max() + 1):
            rows, own = np.flatnonzero(fits == fit), slice(fit * count, (fit + 1) * count)
            sparse = {view: table[:, own] for view, table in weights.items() if view != "dense"}
            found[rows] = self.take(rows, dense=False).scores(sparse)
        for block in blocks(len(self)):
            every = (weights["dense"].T @ self.dense[block].T).reshape(-1, count, len(fits[block]))
            found[block] += every[fits[block], :, np.arange(every.shape[2])]
        return found

    def primal(self, dual: Matrix, strengths: Mapping[str, Any]) -> Weights:
        """The weights in the terms' views that are these multiples of the documents."""
        return {
            view: table.T @ (self.weights.T @ (dual * (self.scales[view] * gain)[:, None]))
            for view, table in self.maps.items()
            if (gain := np.float32(strengths[view]) ** 2)
        }

    def sums(self, dual: Matrix) -> Weights:
        """These multiples of the documents' direct views."""
        sums = {"dense": (dual.T @ self.dense).T, "bias": np.einsum("ij->j", dual)[None]}
        return sums | {view: table.T @ dual for view, table in self.style.items()}

    def squares(self, shares: Vector) -> Weights:
        """The sums of squares of the direct views' columns. Each document counts for its share."""
        dense = sum(shares[rows] @ self.dense[rows] ** 2 for rows in blocks(len(self)))
        style = {view: shares @ table.power(2) for view, table in self.style.items()}
        found = {"dense": dense, "bias": shares.sum(), **style}
        return {view: np.reshape(total, (-1, 1)) for view, total in found.items()}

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


def in_use(table: Sparse) -> Ints:
    """The columns that hold anything."""
    used = np.zeros(table.shape[1], bool)
    used[table.indices] = True
    return np.flatnonzero(used)


def compacted(table: Sparse) -> tuple[Ints, Sparse]:
    """The columns that are in use, and the table of those alone."""
    used = in_use(table)
    cells = table.data, renumbering(used, table.shape[1])[table.indices], table.indptr
    return used, type(table)(cells, (table.shape[0], len(used)))
