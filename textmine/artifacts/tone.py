"""How positive or negative a language's sentences and documents are."""

import numpy as np
from numpy.typing import ArrayLike

from textmine.toolkit.arrays import Artifact, Ints, Vector


class Tone:
    """Scores from -1 to 1. It is empty, and false, for a language whose tone is not known.

    `sentences` are in the order of the index's `sentence_bounds`, and `documents` in that of the
    rows. A score nearer to 0 than `NEUTRAL` is neutral.
    """

    NAME = "tone"
    CLASSES = ("negative", "neutral", "positive")
    NEUTRAL = 0.2

    def __init__(self, artifact: Artifact) -> None:
        self.sentences: Vector = artifact.get("sentences", np.zeros(0, np.float32))
        self.documents: Vector = artifact.get("documents", np.zeros(0, np.float32))

    def __len__(self) -> int:
        """The number of documents."""
        return len(self.documents)

    @classmethod
    def classes(cls, scores: ArrayLike) -> Ints:
        """Each score's place in `CLASSES`."""
        scores = np.asarray(scores)
        return 1 + (scores >= cls.NEUTRAL).astype(np.int8) - (scores <= -cls.NEUTRAL)

    @classmethod
    def name(cls, score: float) -> str:
        """Whether a score, or a mean of scores, is "negative", "neutral" or "positive"."""
        return cls.CLASSES[int(cls.classes(score))]
