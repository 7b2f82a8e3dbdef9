"""The last build's portraits, carried over to a corpus that has changed a little."""

from itertools import compress
from typing import Any

import numpy as np

from textmine.api import Artifact, Corpus
from textmine.toolkit.arrays import Ints, Matrix
from textmine.toolkit.chunked import Chunked
from textmine.toolkit.incremental import Splice, renumbering
from textmine.toolkit.streams import pair_key
from textmine.toolkit.strings import Strings


class Past:
    """`pairs` and `negations` are those that the remaining documents have, by today's rows."""

    def __init__(self, artifact: Artifact, corpus: Corpus) -> None:
        self._artifact, self._corpus = artifact, corpus
        self._rows = rows = corpus.lexicon().next_rows
        kept = Splice(corpus.origins[corpus.origins < corpus.before], artifact["bounds"])
        self._holding = np.diff(artifact["holder_bounds"])
        np.subtract.at(self._holding, kept.gone(artifact["terms"]), 1)

        words, split = rows[np.r_[artifact["pairs"], artifact["negated"]]], len(artifact["pairs"])
        alive = (words >= 0).all(axis=1) & (self._holding[len(rows) :] > 0)
        paired = np.flatnonzero(alive[:split])
        paired = paired[np.argsort(pair_key(*words[paired].T))]
        self._compounds = renumbering(
            np.r_[paired, split + np.flatnonzero(alive[split:])], len(words)
        )
        self.pairs: Ints = words[paired].astype(np.int64)
        negations = zip(Strings(artifact, "negations"), words[split:].tolist())
        self.negations: dict[str, list[int]] = dict(compress(negations, alive[split:]))

    def renumbered(self, size: int) -> Artifact:
        """Its trees and pool, now that the corpus has so many terms, pairs and negations.

        `holding` says how many of the remaining documents have each of those.
        """
        old, space = self._artifact, self._corpus.space()
        assert space.own
        # A word of the base that the added documents use is now the corpus's own.
        outsiders, in_base = size + np.arange(len(space.base)), space.own.base_rows
        adopted = np.flatnonzero((self._corpus.lexicon().previous_rows < 0) & (in_base >= 0))
        outsiders[in_base[adopted]] = adopted
        compounds = np.where(self._compounds < 0, -1, len(space.own) + self._compounds)
        self._now = now = np.r_[self._rows, compounds, outsiders].astype(np.int32)

        holding, held = np.zeros(size, np.int64), np.flatnonzero(now[: len(self._holding)] >= 0)
        holding[now[held]] = self._holding[held]
        rooted, pooled = now[old["roots"]] >= 0, now[old["pool"]] >= 0
        roots, trees = now[old["roots"][rooted]], now[old["trees"][rooted]]
        self._trees = {
            "roots": roots,
            "trees": np.where(trees < 0, roots[:, None], trees),
            "closeness": old["closeness"][rooted] * (trees >= 0),
        }
        return {
            **self._trees,
            "tree_of": renumbering(roots, size),
            "pool": now[old["pool"][pooled]],
            **{name: old[name][pooled] for name in ("trust", "families")},
            "average": old["average"],
            "holding": holding,
        }

    def joined(self, added: Artifact, centres: Matrix) -> dict[str, Any]:
        """The portraits of all today's documents, given those of the added ones."""
        old, origins = self._artifact, self._corpus.origins
        splice = Splice(origins, old["bounds"], added["bounds"])
        bounds, terms = splice.bounds, splice.of(self._now[old["terms"]], added["terms"])
        columns = {name: splice.of(old[name], added[name]) for name in ("weights", "counts")}
        columns["terms"] = terms
        if len(lost := np.flatnonzero(terms < 0)):
            bounds = bounds - lost.searchsorted(bounds)
            columns = {name: np.delete(column, lost) for name, column in columns.items()}
        return {
            **columns,
            "bounds": bounds,
            **{name: np.concatenate([own, added[name]]) for name, own in self._trees.items()},
            **Chunked(old, "centres").taken(origins, centres),
        }
