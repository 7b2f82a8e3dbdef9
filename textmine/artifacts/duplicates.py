"""The documents that repeat an earlier one, as MinHash found them."""

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints


class Duplicates:
    """The rows of the documents that are `repeats`, and of the `originals` that they repeat."""

    NAME = "duplicates"

    def __init__(self, artifact: Artifact) -> None:
        self.repeats: Ints = artifact.get("repeats", np.zeros(0, np.int64))
        self.originals: Ints = artifact.get("originals", self.repeats)

    def first(self, size: int) -> Ints:
        """For each of so many rows, that of its original, or else its own."""
        rows = np.arange(size)
        rows[self.repeats] = self.originals
        return rows

    def stand_ins(self, rows: Ints, size: int) -> Ints:
        """For each of some rows, the first among them that has its text."""
        _, first, places = np.unique(self.first(size)[rows], return_index=True, return_inverse=True)
        return rows[first[places]]
