"""Documents as points: LSA of their portraits, beside the main axes of their word vectors."""

from typing import Any

import numpy as np

from textmine.api import Corpus
from textmine.artifacts import Portraits
from textmine.toolkit.arrays import Artifact, Ints, Matrix, Vector, blocks, unit
from textmine.toolkit.terms import NAMES

from .vague import addressees, vague

_AXES = 50
# Texts of more terms than this share enough of them, and need word vectors less.
_SHORT = 60
# What is done tells more of a theme than it does of one document.
_VERB = 1.5
# A name's weight in the longest texts and in short ones: a review may name a place in passing.
_NAME = (1.6, 0.8)
# In a sample of so many documents, a term that only one has is noise.
_LARGE = 100
# A term counts in full where the log of its share, against that in general language, is this.
_SPECIFIC, _VAGUEST = 4.0, 0.15


class Embedding:
    """It is fitted on a sample of the rows, and places any. `packed` is all that was fitted.

    Its `terms` have a row each of `emphasis` and `topics`. One that the corpus has lost is -1.
    """

    def __init__(self, portraits: Portraits, packed: Artifact) -> None:
        self._portraits, self.packed = portraits, dict(packed)
        terms = packed["terms"]
        held = np.flatnonzero(terms >= 0)
        self._emphasis = np.zeros(portraits.own_size, np.float32)
        self._columns = np.zeros(portraits.own_size, np.int64)
        self._emphasis[terms[held]], self._columns[terms[held]] = packed["emphasis"][held], held
        # A few added documents need few of the terms' vectors.
        self._vectors = np.zeros((len(terms), portraits.vectors(terms[:0]).shape[1]), np.float32)
        self._fetched = np.zeros(len(terms), bool)

    @classmethod
    def fitted(cls, corpus: Corpus, portraits: Portraits, sample: Ints, seed: int) -> "Embedding":
        taken = portraits.stored.take(sample)
        say = min(1.0, _SHORT / float(np.median(np.diff(taken.bounds))))
        holders = np.bincount(taken.terms, minlength=portraits.own_size)
        kept = np.flatnonzero(holders > (len(sample) >= _LARGE and holders.max() > 1))
        kinds = np.array(portraits.kinds(kept))
        specific = _specificity(holders[kept] / len(taken.terms), portraits.general(kept))
        emphasis = np.where(
            np.isin(kinds, NAMES),
            np.interp(say, (0, 1), _NAME),
            specific**say * np.where(kinds == "VERB", _VERB, 1),
        ).astype(np.float32)
        terms = [*map(portraits.text, kept.tolist())]
        addressed = addressees(terms, holders[kept], corpus.take(sample).texts())
        emphasis[vague(terms, corpus.language.code) | addressed] *= _VAGUEST
        self = cls(portraits, {"terms": kept, "emphasis": emphasis, "say": say})
        table = self._table(sample)[0]
        size = min(_AXES, 2 + len(sample) // 8)
        topics, meanings = _singular_vectors(table, size + 1, seed), unit(table @ self._vectors)
        mean_meaning = meanings.mean(axis=0)
        meanings -= mean_meaning
        self.packed |= {
            "topics": topics,
            "mean_topic": unit(table @ topics).mean(axis=0),
            "mean_meaning": mean_meaning,
            "axes": np.linalg.eigh(meanings.T @ meanings)[1][:, -size:],
        }
        return self

    def points(self, rows: Ints) -> tuple[Matrix, Vector]:
        """Each row's unit vector, and how much of its portrait that accounts for, up to 1."""
        parts = [self._points(rows[block]) for block in blocks(len(rows))]
        return np.concatenate([p for p, _ in parts]), np.concatenate([s for _, s in parts])

    def _points(self, rows: Ints) -> tuple[Matrix, Vector]:
        (table, known), fitted = self._table(rows), self.packed
        topics = table @ fitted["topics"]
        meanings = (unit(table @ self._vectors) - fitted["mean_meaning"]) @ fitted["axes"]
        points = np.c_[fitted["say"] * unit(meanings), unit(unit(topics) - fitted["mean_topic"])]
        strengths = np.sqrt(known * np.linalg.norm(topics, axis=1))
        return unit(points) * (known > 0)[:, None], strengths

    def _table(self, rows: Ints) -> tuple[Any, Vector]:
        """The portraits in the sample's terms at length 1, and the lengths that they had."""
        from scipy.sparse import csr_array

        taken = self._portraits.stored.take(rows)
        weights = taken.weights * self._emphasis[taken.terms]
        shape = len(rows), len(self._vectors)
        table = csr_array((weights, self._columns[taken.terms], taken.bounds), shape)
        table.eliminate_zeros()
        wanted = np.zeros(len(self._fetched), bool)
        wanted[table.indices] = True
        new = np.flatnonzero(wanted & ~self._fetched)
        self._vectors[new] = self._portraits.vectors(self.packed["terms"][new])
        self._fetched[new] = True
        lengths = np.sqrt(table.power(2).sum(axis=1))
        table.data /= lengths.repeat(np.diff(table.indptr))
        return table, lengths.clip(0, 1)


def _specificity(shares: Vector, general: Vector) -> Vector:
    """Less than 1 for a word such as "way" or "need", which these texts have as any would."""
    return (np.log(shares / general.clip(1e-9)) / _SPECIFIC).clip(_VAGUEST, 1)


def _singular_vectors(table: Any, size: int, seed: int) -> Matrix:
    """The first right ones, by the randomized SVD of Halko, Martinsson and Tropp."""
    basis = np.random.default_rng(seed).standard_normal((table.shape[0], size + 10), np.float32)
    for _ in range(4):
        basis = np.linalg.qr(table @ (table.T @ basis))[0]
    wide = table.T @ basis
    return unit((wide @ np.linalg.eigh(wide.T @ wide)[1][:, -size:]).T).T.copy()
