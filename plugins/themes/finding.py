"""Finding themes in a sample of distinct documents, and giving every document its own."""

from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property

import numpy as np

from textmine.api import Artifact, Corpus
from textmine.artifacts import Portraits
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks, bounds_of, encode, row_ids, unit
from textmine.toolkit.incremental import carried, renumbering
from textmine.toolkit.minhash import bands_of, leaders_of, set_keys, sources_of

from .clustering import TWINS, cluster, sums_of
from .embedding import Embedding
from .naming import names_of

# Themes are found in so many documents, or in fewer that have so many terms in all.
_SAMPLE, _SAMPLE_TERMS = 5_000, 2_500_000
# The Jaccard index of their terms from which two documents count as one.
_COPY = 0.7
# A document is odd if it fits its theme less than this share as well as the median one does.
_ODD = 0.25
# The code of a document that is yet to be given a theme.
UNPLACED = -2
_MODEL = "model."


@dataclass(frozen=True)
class Theme:
    """A theme is defined by its `examples`, which are rows. `decided` is true of a user's own.

    The parts of a split theme have its `path`, and one number more. Themes of one name are one.
    """

    name: str
    examples: Ints
    path: tuple[int, ...]
    decided: bool = False
    # Whether the user wrote its name, which otherwise comes from the documents and goes with them.
    typed: bool = False


@dataclass(frozen=True)
class Themes:
    """Row i has the theme `names[codes[i]]`, or none at -1, and is as typical of it as `fits[i]`.

    The themes were found when the language had so many `documents`. The `model`, which places
    further ones, is an `Embedding`'s arrays with the themes' `sums` and `least` fits.
    """

    themes: list[Theme]
    codes: Ints
    fits: Vector
    documents: int
    model: Artifact = field(default_factory=dict)

    @property
    def names(self) -> list[str]:
        return list(dict.fromkeys(theme.name for theme in self.themes))

    def taken(self, origins: Ints, terms: Ints | None) -> "Themes":
        """For a corpus whose documents had these rows. A theme goes with its last example.

        `terms` has the present number of each of the portraits' terms, if that is known.
        """
        was = np.where(origins < len(self.codes), origins, -1)
        now = renumbering(was, len(self.codes))
        left = ((theme, now[theme.examples]) for theme in self.themes)
        themes = [replace(t, examples=rows[rows >= 0]) for t, rows in left if (rows >= 0).any()]
        places = {name: code for code, name in enumerate(replace(self, themes=themes).names)}
        recoded = np.array([*(places.get(name, UNPLACED) for name in self.names), -1], np.int32)
        codes = np.where(was < 0, np.int32(UNPLACED), recoded[self.codes[was]])
        model = {}
        if self.model and terms is not None and len(themes) == len(self.themes):
            model = {**self.model, "terms": np.append(terms, -1)[self.model["terms"]]}
        return Themes(themes, codes, carried(self.fits, was), self.documents, model)

    def pack(self) -> Artifact:
        examples = [theme.examples for theme in self.themes]
        return {
            "themes": [[t.name, [*t.path], t.decided, t.typed] for t in self.themes],
            "examples": np.concatenate([self.codes[:0], *examples]),
            "bounds": bounds_of([len(rows) for rows in examples]),
            "codes": self.codes,
            "fits": self.fits,
            "documents": self.documents,
            **{_MODEL + name: value for name, value in self.model.items()},
        }

    @classmethod
    def unpack(cls, packed: Artifact) -> "Themes":
        examples = np.split(packed["examples"], packed["bounds"][1:-1])
        themes = [
            Theme(name, rows, tuple(path), flags[0], flags[-1])
            for (name, path, *flags), rows in zip(packed["themes"], examples)
        ]
        model = {n.removeprefix(_MODEL): packed[n] for n in packed if n.startswith(_MODEL)}
        return cls(themes, packed["codes"], packed["fits"], packed["documents"], model)


class Finder:
    """The themes of some rows of a language's corpus."""

    def __init__(self, corpus: Corpus, rows: Ints, seed: int, count: int | None = None) -> None:
        self._corpus, self._seed, self._count = corpus, seed, count
        self._portraits = portraits = corpus.portraits()
        lengths = np.diff(portraits.stored.bounds)
        self._rows = rows = rows[lengths[rows] > 0]
        self._stand_ins = _stand_ins(portraits, rows)

    @cached_property
    def _sample(self) -> Ints:
        lengths = np.diff(self._portraits.stored.bounds)
        drawn = np.random.default_rng(self._seed).permutation(np.unique(self._stand_ins))
        size = int(lengths[drawn[:_SAMPLE]].cumsum().searchsorted(_SAMPLE_TERMS))
        return _unlike(self._portraits, np.sort(drawn[: max(size, 20 * (self._count or 5))]))

    @cached_property
    def _embedding(self) -> Embedding:
        return Embedding.fitted(self._corpus, self._portraits, self._sample, self._seed)

    def find(self, beside: Sequence[Theme] = ()) -> list[Theme]:
        """New themes, the largest first. None repeats one that they are to stand `beside`."""
        if not len(self._sample):
            return []
        points, strengths = self._embedding.points(self._sample)
        placed = points.any(axis=1) | ~points.any()
        rows, points, strengths = self._sample[placed], points[placed], strengths[placed]
        groups = cluster(points, self._count, self._seed)
        taken = np.isin(rows, np.concatenate([rows[:0], *(theme.examples for theme in beside)]))
        rivals = [unit(self._embedding.points(each.examples)[0].sum(axis=0)) for each in beside]
        found = []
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

    def assign(self, themes: Sequence[Theme], documents: int, past: Themes | None = None) -> Themes:
        """An example has its own theme, a copy that of its original, and others the nearest.

        The rows keep what they have in the `past`, which has the same themes, unless `UNPLACED`.
        """
        codes, fits = np.full(len(self._corpus), -1, np.int32), np.zeros(len(self._corpus), "f")
        themes = [theme for theme in themes if len(theme.examples)]
        if not (themes and len(self._rows)):
            return Themes([], codes, fits, documents)
        examples = np.concatenate([theme.examples for theme in themes])
        codes[examples] = row_ids(bounds_of([len(theme.examples) for theme in themes]))
        paths = [theme.path for theme in themes]
        # Oddness goes by the theme as it was before any split, so that a split leaves no one out.
        roots = encode(path[0] for path in paths)[1]
        if past and (model := past.model):
            embedding = Embedding(self._portraits, model)
        else:
            embedding, own = self._embedding, codes[examples]
            points, strengths = embedding.points(examples)
            sums = sums_of(points, own)
            fits[examples] = _fit(points, strengths, unit(sums)[own])
            usual = _fit(points, strengths, unit(sums_of(sums, roots))[roots[own]])
            medians = [np.median(usual[roots[own] == root]) for root in range(roots.max() + 1)]
            model = {**embedding.packed, "sums": sums, "least": _ODD * np.array(medians)}
        sums, least = model["sums"], model["least"]
        centroids, wholes = unit(sums), unit(sums_of(sums, roots))
        unplaced = past.codes == UNPLACED if past else np.ones(len(codes), bool)
        others = np.setdiff1d(self._stand_ins[unplaced[self._stand_ins]], examples)
        for rows in (others[block] for block in blocks(len(others))):
            points, strengths = embedding.points(rows)
            chosen = _nearest(points, sums, paths)
            fits[rows] = _fit(points, strengths, centroids[chosen])
            odd = _fit(points, strengths, wholes[roots[chosen]]) <= least[roots[chosen]].clip(0)
            codes[rows] = np.where(odd, -1, chosen)
        codes = np.r_[encode(theme.name for theme in themes)[1], -1].astype(np.int32)[codes]
        if past:
            codes[~unplaced], fits[~unplaced] = past.codes[~unplaced], past.fits[~unplaced]
        copies = unplaced[self._rows] & ~np.isin(self._rows, examples)
        codes[self._rows[copies]] = codes[self._stand_ins[copies]]
        return Themes(themes, codes, fits, documents, model)


def _fit(points: Matrix, strengths: Vector, to: Matrix) -> Vector:
    return (points * to).sum(axis=1) * strengths


def _nearest(points: Matrix, sums: Matrix, paths: Sequence[tuple[int, ...]]) -> Ints:
    """Each point's theme: the nearest of the whole ones, and then the nearest of its parts."""
    steps, branches = encode(path[0] for path in paths)
    centroids = unit(sums_of(sums, branches))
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
    leaders = leaders_of(bands_of(taken.terms.astype(np.uint64), taken.bounds))
    sources = sources_of(places, leaders, taken.terms, np.diff(taken.bounds), _COPY)
    return rows[sources == places]
