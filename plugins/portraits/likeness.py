"""How alike portraits are: by their terms, through their neighbours, and by where they lie."""

from dataclasses import dataclass

import numpy as np

from textmine.artifacts.portraits import DEPTH, LEADING, Portraits, Rows
from textmine.toolkit.arrays import Ints, Matrix, Vector, row_ids, top_k

_CENTRE_SHARE = 0.4
# From the blend of cosines to the scale on which people grade, from unrelated to one story.
_GRADES = ((0.0, 0.05, 0.15, 0.3, 0.45, 0.65, 1.0), (0.0, 0.09, 0.23, 0.53, 0.7, 0.9, 1.0))
# The least cosine of terms that match: where one is in the other's tree, and where the trees meet.
_AKIN = (0.35, 0.48)
# So many terms of a portrait count in full. Past the second number its centre counts for less,
# since the centres of long texts tell of their genre.
_IN_FULL, _CENTRED = 100, 250
_SHORTLIST = 100
_ROWS_AT_ONCE = 1_000


@dataclass(frozen=True)
class _Expanded:
    """Portraits with their neighbours, flattened. `roots` are places in the `Rows`."""

    rows: Ints
    terms: Ints
    weights: Vector
    roots: Ints


def _tapered(rows: Rows) -> Rows:
    """Long portraits with their tails turned down: all long texts share their lesser terms."""
    ranks = 1 + np.arange(len(rows.terms)) - rows.bounds[row_ids(rows.bounds)]
    return Rows(rows.bounds, rows.terms, rows.weights * np.minimum(1, _IN_FULL / ranks, dtype="f"))


def expand(portraits: Portraits, rows: Rows, depth: int = DEPTH) -> _Expanded:
    leading = np.flatnonzero(rows.leading)
    below, closeness = portraits.trees(rows.terms[leading], depth)
    roots = np.r_[np.arange(len(rows.terms)), leading.repeat(below.shape[1])]
    shares = np.r_[np.ones(len(rows.terms)), closeness.ravel() ** 2]
    terms = np.r_[rows.terms, below.ravel()]
    return _Expanded(row_ids(rows.bounds)[roots], terms, rows.weights[roots] * shares, roots)


def _cosines(one: _Expanded, others: _Expanded, size: int) -> Vector:
    """The cosine between one whole portrait and each of the others."""
    keys, places = np.unique(others.rows.astype(np.int64) << 32 | others.terms, return_inverse=True)
    rows, terms, weights = keys >> 32, keys & 0xFFFFFFFF, np.bincount(places, others.weights)
    table = np.bincount(one.terms, one.weights, terms.max(initial=0) + 1)
    lengths = np.sqrt(np.bincount(rows, weights**2, size)) * np.linalg.norm(table)
    return np.bincount(rows, weights * table[terms], size) / np.maximum(lengths, 1e-12)


def blend(
    portraits: Portraits, one: Rows, others: Rows, centres: Matrix, depth: int = DEPTH
) -> Vector:
    trees = (expand(portraits, _tapered(rows), depth) for rows in (one, others))
    overlap, centre = _cosines(next(trees), next(trees), len(others)), portraits.centre(one)
    if not (centre.any() and centres.any()):
        return overlap
    shorter = np.minimum(len(one.terms), np.diff(others.bounds))
    share = _CENTRE_SHARE * _CENTRED / shorter.clip(_CENTRED)
    return (1 - share) * overlap + share * (centres @ centre)


def graded(blended: Vector) -> Vector:
    return np.interp(blended, *_GRADES)


def nearest(
    portraits: Portraits,
    one: Rows,
    top: int,
    depth: int = DEPTH,
    centre: bool = True,
    among: Ints | None = None,
) -> tuple[Ints, Vector]:
    """The rows most like a portrait, of all or `among` some, and their blended cosines.

    An inverted index and the centres make a shortlist, whose whole portraits are then compared.
    """
    wide = expand(portraits, one, min(depth, 1))
    held = np.flatnonzero((wide.terms < portraits.own_size) & (wide.roots < 2 * LEADING))
    rough = portraits.dot_products(wide.terms[held], wide.weights[held]).astype(np.float32)
    if centre:
        rough += portraits.centres @ portraits.centre(one)
    most = top + _SHORTLIST
    rows = top_k(rough, most) if among is None else among[top_k(rough[among], most)]
    scores = np.concatenate(
        [
            blend(
                portraits,
                one,
                portraits.stored.take(batch),
                portraits.centres[batch] * centre,
                depth,
            )
            for batch in np.array_split(rows, 1 + len(rows) // _ROWS_AT_ONCE)
        ]
    )
    order = top_k(scores, top)
    return rows[order], scores[order]


def matches(portraits: Portraits, a: Rows, b: Rows) -> list[tuple[int, int, float]]:
    """Places in two portraits that answer to each other, and how strongly, the strongest first.

    A term answers to itself, or else to one whose neighbourhood is much its own.
    """
    _, in_a, in_b = np.intersect1d(a.terms, b.terms, return_indices=True)
    found = [
        (i, j, float(a.weights[i] * b.weights[j])) for i, j in zip(in_a.tolist(), in_b.tolist())
    ]
    free_a, free_b = (np.setdiff1d(np.flatnonzero(r.leading), x) for r, x in ((a, in_a), (b, in_b)))
    trees_a, trees_b = (
        np.c_[terms, portraits.trees(terms)[0]] for terms in (a.terms[free_a], b.terms[free_b])
    )
    same = trees_a[:, None, :, None] == trees_b[None, :, None, :]
    under = same[:, :, 0].any(axis=2) | same[:, :, :, 0].any(axis=2)
    cosines = portraits.vectors(a.terms[free_a]) @ portraits.vectors(b.terms[free_b]).T
    # Two people are not one for having the same neighbours.
    things_a, things_b = (
        np.array([portraits.kind(term) != "PERSON" for term in trees[:, 0].tolist()], bool)
        for trees in (trees_a, trees_b)
    )
    cosines *= (
        same.any(axis=(2, 3)) & (cosines > np.where(under, *_AKIN)) & np.outer(things_a, things_b)
    )
    while cosines.any():
        i, j = np.unravel_index(cosines.argmax(), cosines.shape)
        strength = a.weights[free_a[i]] * b.weights[free_b[j]] * cosines[i, j]
        found.append((int(free_a[i]), int(free_b[j]), float(strength)))
        cosines[i], cosines[:, j] = 0, 0
    return sorted(found, key=lambda match: -match[2])
