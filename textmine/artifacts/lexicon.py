"""A corpus's terms, and its documents as sequences of them."""

import numpy as np
from numpy.typing import NDArray

from textmine.toolkit.arrays import Artifact, Ints
from textmine.toolkit.incremental import renumbering
from textmine.toolkit.vocabulary import Vocabulary

_ABOUT_DOCUMENTS = {
    *("stream", "bounds", "summary", "attested.hashes", "attested.counts"),
    *("was", "since", "whole", "dropped", "revised"),
}


class Lexicon(Vocabulary):
    """A corpus's terms, the commonest first. It is empty, and false, where none were built.

    `counts` and `kinds` have a row for each term. Document i is the terms in the rows
    `stream[bounds[i]:bounds[i + 1]]`.
    """

    NAME = "lexicon"

    def __init__(self, artifact: Artifact) -> None:
        super().__init__(artifact or Vocabulary.pack([], np.zeros(0, np.float32), {}))
        self._artifact = artifact
        self.counts: Ints = artifact.get("counts", np.zeros(0, np.int64))
        self.kinds: NDArray[np.str_] = artifact.get("kinds", np.zeros(0, "U"))
        self.stream: Ints = artifact.get("stream", np.zeros(0, np.int32))
        self.bounds: Ints = artifact.get("bounds", np.zeros(1, np.int64))

    def grew_from(self, documents: int) -> bool:
        """Whether it went on from the lexicon of so many documents, and has `previous_rows`."""
        return bool(self._artifact.get("since") == documents)

    @property
    def previous_rows(self) -> Ints:
        """Each term's row in the lexicon that this one grew from, or -1."""
        return self._artifact["was"]

    @property
    def next_rows(self) -> Ints:
        """For each term of the lexicon that this one grew from, its row here, or -1.

        A term goes when `stream` has it no more. What finds terms in its own way may have met it
        in a document that remains.
        """
        was = self.previous_rows
        return renumbering(was, np.count_nonzero(was >= 0) + self._artifact.get("dropped", 0))

    def since_whole_build(self) -> tuple[int, float] | None:
        """How many documents came or went since the last whole build, and their share of words."""
        if "whole" not in self._artifact:
            return None
        documents, words = self._artifact["whole"]
        share = 1 - max(words, 0) / max(self._artifact["summary"]["words"], 1)
        return len(self.bounds) - 1 - documents, share

    def packed_terms(self) -> Artifact:
        """The terms with their spellings, counts and kinds, for another artifact to hold."""
        return {key: self._artifact[key] for key in self._artifact if key not in _ABOUT_DOCUMENTS}
