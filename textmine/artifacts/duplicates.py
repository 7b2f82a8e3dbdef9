"""The documents that repeat an earlier one, as MinHash found them."""

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints


class Duplicates:
    """The rows of the documents that are `repeats`, and of the `originals` that they repeat."""

    NAME = "duplicates"

    def __init__(self, artifact: Artifact) -> None:
        self.repeats: Ints = artifact.get("repeats", np.zeros(0, np.int64))
        self.originals: Ints = artifact.get("originals", self.repeats)
