"""The views of a portrait that the classifier reads. Most are linear maps of its terms."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from textmine.api import Artifact, language_data
from textmine.artifacts.portraits import DEPTH, Portraits, Rows
from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, blocks, bounds_of, row_ids
from textmine.toolkit.incremental import renumbering

from .tables import Sparse, Tables, Weights, compacted

WEIGHTS = language_data(Path(__file__).with_name("weights.toml"))
# How many topics are taken from the terms alone, and from the terms with their neighbours.
TOPICS = {"topics": 30, "wide_topics": 100}
# The columns of the dense block. The centre has as many as the vectors.
DENSE = {
    "topics": slice(0, 30),
    "wide_topics": slice(30, 130),
    "tone": slice(130, 132),
    "centre": slice(132, None),
}
_NEIGHBOUR_SHARE, _RARITY_POWER = 0.7, -0.5
_TOPIC_TERMS, _TOPIC_DOCUMENTS = 30_000, 15_000
_OVERSAMPLING, _POWER_ITERATIONS = 10, 3
# The strength of tone where it says nothing of the classes, and where it tells them.
_TONE = (0.08, 0.8)


def read(
    portraits: Portraits,
    rows: Rows,
    basis: Artifact,
    style: Mapping[str, Sparse],
    tone: Vector | None = None,
) -> Tables:
    """`basis` is what `basis_of` learnt from the corpus, and `tone` has each document's score."""
    terms, weights = tempered_weights(portraits, rows, basis.get("vocabulary"))
    maps = term_maps(portraits, terms, basis["depth"], basis["columns"])
    linear = dense_maps(portraits, basis, terms, maps)
    scales = {view: np.zeros(len(rows), np.float32) for view in (*maps, *linear)}
    width = DENSE["centre"].start + linear["centre"].shape[1]
    dense = np.zeros((len(rows), width), np.float32)
    for block in blocks(len(rows)):
        part = weights[block]
        for view, table in (maps | linear).items():
            sums = part @ table
            scales[view][block] = _inverse_lengths(sums) * basis["trust"].get(view, 1)
            if view in TOPICS:
                dense[block, DENSE[view]] = sums * scales[view][block, None]
            elif view == "centre":
                dense[block, DENSE[view]] = portraits.centred(sums) * basis["trust"][view]
    if tone is not None and "vocabulary" not in basis:
        dense[:, DENSE["tone"]] = np.c_[tone, np.abs(tone)]
    return Tables(terms, weights, maps, scales, dict(style), dense)


def dense_maps(
    portraits: Portraits,
    basis: Artifact,
    terms: Ints,
    maps: Mapping[str, Sparse],
    weights: Matrix | None = None,
) -> Weights:
    """What each term adds to the topics and to the centre, or through them to some scores."""

    def scored(view: str, table: Matrix) -> Matrix:
        return table if weights is None else table @ weights[DENSE[view]]

    sources = _sources({view: table[:, basis["topic_columns"]] for view, table in maps.items()})
    found = {view: table @ scored(view, basis[view]) for view, table in zip(TOPICS, sources)}
    parts = [scored("centre", portraits.vectors(terms[part])) for part in blocks(len(terms) or 1)]
    return {**found, "centre": np.concatenate(parts)}


def strengths_of(dense: Matrix, views: str, trust: float) -> Vector:
    """What each column of the dense block is multiplied by, given the `tone_trust`."""
    found = np.zeros(dense.shape[1], np.float32)
    for view, columns in DENSE.items():
        found[columns] = WEIGHTS[views].get(view, 0)
    found[DENSE["tone"]] = np.interp(trust, [0, 1], _TONE)
    return found


def _sources(maps: Mapping[str, Sparse]) -> tuple[Sparse, Sparse]:
    """What each kind of topics is taken from."""
    return maps["terms"], maps["terms"] + _NEIGHBOUR_SHARE * maps["neighbours"]


def basis_of(
    portraits: Portraits,
    rows: Rows,
    seed: int,
    vocabulary: Ints | None = None,
    depth: int = DEPTH,
    centre: bool = True,
) -> dict[str, Any]:
    """The terms that these portraits use, and the topics along which they vary."""
    columns = columns_for(portraits, _distinct(rows.terms), depth)
    sample = rows.take(np.arange(0, len(rows), 1 + len(rows) // _TOPIC_DOCUMENTS))
    terms, weights = tempered_weights(portraits, sample, vocabulary)
    sources = _sources(term_maps(portraits, terms, depth, columns))
    lengths = np.zeros((len(sources), len(sample)), np.float32)
    document_counts = np.zeros(len(columns), np.int64)
    for block in blocks(len(sample)):
        tables = [weights[block] @ source for source in sources]
        lengths[:, block] = [*map(_inverse_lengths, tables)]
        document_counts += np.bincount(tables[1].indices, minlength=len(columns))
    used = np.sort(np.argsort(-document_counts, kind="stable")[:_TOPIC_TERMS])
    used = used[document_counts[used] > (len(rows) > 200)]
    basis: dict[str, Any] = {"columns": columns, "topic_columns": used, "depth": depth}
    basis["trust"] = {**topic_trust(rows), "centre": float(centre)}
    for (name, size), source, scales in zip(TOPICS.items(), sources, lengths):
        within, source = compacted(source[:, used].T.tocsr())
        scaled = weights[:, within]
        scaled.data *= scales.repeat(np.diff(scaled.indptr))
        basis[name] = principal_axes(scaled, source.T.tocsr(), size, seed)
    return basis if vocabulary is None else {**basis, "vocabulary": vocabulary}


def principal_axes(left: Sparse, right: Sparse, count: int, seed: int) -> Matrix:
    """The first right singular vectors of `left @ right`, and zeros beyond its rank.

    It is a randomized SVD (Halko 2011) that leaves the product in its factors, which are smaller.
    """

    def orthonormal(table: Matrix) -> Matrix:
        squares, turn = np.linalg.eigh(table.T.astype(float) @ table)
        kept = squares > 1e-10 * squares.max(initial=0)
        return table @ (turn[:, kept] / np.sqrt(squares[kept])).astype(np.float32)

    # This generator's numbers are the same in every version of NumPy.
    span = np.random.RandomState(seed).normal(size=(left.shape[0], count + _OVERSAMPLING))
    axes = right.T @ (left.T @ span.astype(np.float32))
    for _ in range(_POWER_ITERATIONS):
        axes = right.T @ (left.T @ orthonormal(left @ (right @ axes)))
    axes = orthonormal(axes)
    span = (left @ (right @ axes)).astype(float)
    squares, turn = np.linalg.eigh(span.T @ span)
    axes = axes @ turn[:, squares > 1e-8][:, ::-1][:, :count].astype(np.float32)
    return np.pad(axes, ((0, 0), (0, count - axes.shape[1])))


def columns_for(portraits: Portraits, terms: Ints, depth: int) -> Ints:
    """These terms and their neighbours, in order."""
    below = portraits.trees(terms[_leading(portraits, terms)], depth)[0]
    return _distinct(np.concatenate([terms, below.ravel()]))


def _distinct(terms: Ints) -> Ints:
    used = np.zeros(terms.max(initial=0) + 1, bool)
    used[terms] = True
    return np.flatnonzero(used).astype(np.int32)


def topic_trust(rows: Rows) -> dict[str, float]:
    """Few documents give poor topics, and a long text needs no neighbours to fill it out."""
    weights = WEIGHTS["topic_trust"]
    trust = np.interp(np.log1p(len(rows)), np.log([50, 1500]), [weights["few_documents"], 1])
    length = np.interp(np.median(np.diff(rows.bounds)), [60, 200], [0, 1])
    gains = weights["long_text"], weights["long_text_wide"]
    return {view: float(trust * (1 + gain * length)) for view, gain in zip(TOPICS, gains)}


def tempered_weights(
    portraits: Portraits, rows: Rows, vocabulary: Ints | None
) -> tuple[Ints, Sparse]:
    """The distinct terms, and each row's weights over them."""
    from scipy.sparse import csr_array

    terms = _distinct(rows.terms)
    places = renumbering(terms, terms.max(initial=0) + 1)[rows.terms]
    # Classes are told by commoner words than those that tell documents apart.
    tempered = portraits.idf(terms).clip(0.01) ** _RARITY_POWER
    if vocabulary is not None:
        tempered *= np.isin(terms, vocabulary)
    weights = rows.weights.astype(np.float32, copy=False) * tempered.astype(np.float32)[places]
    cells = weights, places, rows.bounds.astype(np.int32)
    return terms, csr_array(cells, (len(rows), len(terms)))


def _leading(portraits: Portraits, terms: Ints) -> Mask:
    """Which terms have neighbours."""
    return portraits.has_tree(terms) | (terms >= portraits.own_size)


def term_maps(portraits: Portraits, terms: Ints, depth: int, columns: Ints) -> dict[str, Sparse]:
    """From each term to its own column, and to those of the terms below it."""
    from scipy.sparse import csr_array

    places = renumbering(columns, columns.max(initial=0) + 2)

    def placed(rows: Mask, targets: Ints, values: Matrix) -> Sparse:
        targets, lengths = places.take(targets, mode="clip"), np.zeros(len(terms), np.int32)
        known = (targets >= 0) & (values > 0)
        lengths[rows] = np.einsum("ij->i", known, dtype=np.int32)
        cells = values[known], targets[known], bounds_of(lengths).astype(np.int32)
        return csr_array(cells, (len(terms), len(columns)))

    roots, ones = _leading(portraits, terms), np.ones((len(terms), 1), np.float32)
    below, closeness = portraits.trees(terms[roots], depth)
    return {
        "terms": placed(np.ones(len(terms), bool), terms[:, None], ones),
        "neighbours": placed(roots, below, closeness**2),
    }


def _inverse_lengths(table: Sparse | Matrix) -> Vector:
    if isinstance(table, np.ndarray):
        squares = np.einsum("ij,ij->i", table, table)
    else:
        squares = np.bincount(row_ids(table.indptr), table.data**2, table.shape[0])
    return np.where(squares > 0, 1 / np.sqrt(squares + 1e-12), 0).astype(np.float32)


def allowed_terms(portraits: Portraits, words: Iterable[str]) -> Ints:
    """The numbers of the terms that are these words in any form, or are made only of them."""
    words = [word.strip().casefold() for word in words if word.strip()]
    found = [term for word in words if (term := portraits.space.find(word))]
    spellings = {*words, *(term.text.casefold() for term in found)}
    made_of = [
        number
        for number in range(portraits.own_size)
        if spellings.issuperset(re.findall(r"[\w']+", portraits.text(number).casefold()))
    ]
    numbers = np.array([*map(portraits.number, found), *made_of], np.int64)
    denials = portraits.first_negation + np.flatnonzero(np.isin(portraits.negated, numbers).all(1))
    return np.union1d(numbers[numbers < portraits.size], denials)
