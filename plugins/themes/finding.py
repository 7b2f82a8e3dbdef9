"""Finding themes in a sample of distinct documents, and giving every document its own."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textmine.api import Artifact, Corpus
from textmine.artifacts import Portraits
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks, bounds_of, encode, unit
from textmine.toolkit.minhash import bands_of, leaders_of, originals_of, set_keys

from .clustering import TWINS, cluster
from .embedding import Embedding
from .naming import names_of

_SAMPLE = 5_000
# The Jaccard index of their terms from which two documents count as one.
_COPY = 0.7
# A document is odd if it fits its theme less than this share as well as the median one does.
_ODD = 0.25


@dataclass(frozen=True)
class Theme:
    """A theme is defined by its `examples`, which are rows. `decided` is true of a user's own.

    The parts of a split theme have its `path`, and one number more. Themes of one name are one.
    """

    name: str
    examples: Ints
    path: tuple[int, ...]
    decided: bool = False


@dataclass(frozen=True)
class Themes:
    """Row i has the theme `names[codes[i]]`, or none at -1, and is as typical of it as `fits[i]`.

    The themes were found when the language had so many `documents`.
    """

    themes: list[Theme]
    codes: Ints
    fits: Vector
    documents: int

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(theme.name for theme in self.themes))

    def pack(self) -> Artifact:
        examples = [theme.examples for theme in self.themes]
        return {
            "themes": [[theme.name, [*theme.path], theme.decided] for theme in self.themes],
            "examples": np.concatenate([self.codes[:0], *examples]),
            "bounds": bounds_of([len(rows) for rows in examples]),
            "codes": self.codes,
            "fits": self.fits,
            "documents": self.documents,
        }

    @classmethod
    def unpack(cls, packed: Artifact) -> "Themes":
        examples = np.split(packed["examples"], packed["bounds"][1:-1])
        themes = [
            Theme(name, rows, tuple(path), decided)
            for (name, path, decided), rows in zip(packed["themes"], examples)
        ]
        return cls(themes, packed["codes"], packed["fits"], packed["documents"])


class Finder:
    """The themes of some rows of a language's corpus."""

    def __init__(self, corpus: Corpus, rows: Ints, seed: int, count: int | None = None) -> None:
        self._corpus, self._seed, self._count = corpus, seed, count
        self._portraits = portraits = corpus.portraits()
        self._rows = rows = rows[np.diff(portraits.stored.bounds)[rows] > 0]
        self._stand_ins = _stand_ins(portraits, rows)
        drawn = np.random.default_rng(seed).permutation(np.unique(self._stand_ins))
        self._sample = _unlike(portraits, np.sort(drawn[: max(_SAMPLE, 20 * (count or 0))]))

    @cached_property
    def _embedding(self) -> Embedding:
        return Embedding(self._portraits, self._corpus.language.code, self._sample, self._seed)

    def find(self, beside: Sequence[Theme] = ()) -> list[Theme]:
        """New themes, the largest first. None repeats one that they are to stand `beside`."""
        if not len(self._sample):
            return []
        points, strengths = self._embedding.points(self._sample)
        placed = points.any(axis=1) | ~points.any()
        rows, points, strengths = self._sample[placed], points[placed], strengths[placed]
        groups = cluster(points, self._count, self._seed)
        taken = np.isin(rows, np.concatenate([rows[:0], *(theme.examples for theme in beside)]))
        rivals, found = [unit(total) for total in self._sums(beside)], []
        for group in np.argsort(-np.bincount(groups), kind="stable"):
            members = np.flatnonzero(groups == group)
            centroid = unit(points[members].sum(axis=0))
            if taken[members].mean() < 0.5 and all(centroid @ rival < TWINS for rival in rivals):
                fits = (points[members] @ centroid).clip(0) * strengths[members]
                found.append(rows[members[(fits >= _ODD * np.median(fits)) & ~taken[members]]])
        found = [examples for examples in found if len(examples)]
        names = names_of(self._corpus, self._portraits, found, beside)
        first = max((theme.path[0] + 1 for theme in beside), default=0)
        return [Theme(names[n], examples, (first + n,)) for n, examples in enumerate(found)]

    def parts(self, beside: Sequence[Theme]) -> dict[str, Ints]:
        """All the rows in named groups, with none left out."""
        groups = cluster(self._embedding.points(self._rows)[0], self._count, self._seed)
        found = [self._rows[groups == n] for n in np.argsort(-np.bincount(groups), kind="stable")]
        return dict(zip(names_of(self._corpus, self._portraits, found, beside), found))

    def assign(self, themes: Sequence[Theme], documents: int) -> Themes:
        """An example has its own theme, a copy that of its original, and others the nearest."""
        codes, fits = np.full(len(self._corpus), -1, np.int32), np.zeros(len(self._corpus), "f")
        themes = [theme for theme in themes if len(theme.examples)]
        if not (themes and len(self._sample)):
            return Themes([], codes, fits, documents)
        sums, paths = self._sums(themes), [theme.path for theme in themes]
        for number, theme in enumerate(themes):
            codes[theme.examples] = number
        known = codes >= 0
        distinct = np.union1d(self._stand_ins, np.flatnonzero(known))
        roots, broad = encode(path[0] for path in paths)[1], np.zeros(len(codes), "f")
        parents = unit(np.array([sums[roots == root].sum(axis=0) for root in roots]))
        for rows in (distinct[block] for block in blocks(len(distinct))):
            points, strengths = self._embedding.points(rows)
            chosen = codes[rows] = np.where(known[rows], codes[rows], _nearest(points, sums, paths))
            fits[rows] = (points * unit(sums)[chosen]).sum(axis=1) * strengths
            broad[rows] = (points * parents[chosen]).sum(axis=1) * strengths
        # By the theme as it was before any split, so that splitting it leaves no one out.
        for root in np.unique(roots):
            members = (codes >= 0) & (roots[codes] == root)
            least = _ODD * np.median(broad[members & known])
            codes[members & ~known & (broad <= max(least, 0))] = -1
        copies = ~known[self._rows]
        codes[self._rows[copies]] = codes[self._stand_ins[copies]]
        named = np.r_[encode(theme.name for theme in themes)[1], -1].astype(np.int32)
        return Themes(themes, named[codes], fits, documents)

    def _sums(self, themes: Sequence[Theme]) -> Matrix:
        sums = [self._embedding.points(theme.examples)[0].sum(axis=0) for theme in themes]
        return np.array(sums, np.float32)


def _nearest(points: Matrix, sums: Matrix, paths: Sequence[tuple[int, ...]]) -> Ints:
    """Each point's theme: the nearest of the whole ones, and then the nearest of its parts."""
    steps, branches = encode(path[0] for path in paths)
    centroids = unit(np.array([sums[branches == n].sum(axis=0) for n in range(len(steps))]))
    taken, found = (points @ centroids.T).argmax(axis=1), np.zeros(len(points), np.int32)
    for branch in range(len(steps)):
        parts, here = np.flatnonzero(branches == branch), taken == branch
        rest = [paths[part][1:] for part in parts.tolist()]
        found[here] = parts[_nearest(points[here], sums[parts], rest) if len(parts) > 1 else 0]
    return found


def _stand_ins(portraits: Portraits, rows: Ints) -> Ints:
    """For each row, the first of these that has the same terms."""
    keys = set_keys(portraits.stored.terms, portraits.stored.bounds)[rows]
    _, first, places = np.unique(keys, return_index=True, return_inverse=True)
    return rows[first[places]]


def _unlike(portraits: Portraits, rows: Ints) -> Ints:
    """The rows less those that have most of their terms from an earlier one, by MinHash."""
    taken, places = portraits.stored.take(rows), np.arange(len(rows))
    terms = taken.terms.astype(np.uint64)
    leaders = leaders_of(bands_of(terms, taken.bounds))
    texts = dict(enumerate(np.split(terms, taken.bounds[1:-1])))
    return rows[originals_of(places, leaders, texts, _COPY) == places]
