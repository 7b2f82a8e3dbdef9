"""The views of a portrait that the classifier reads. Most are linear maps of its terms."""

import re
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import numpy as np

from textmine.api import Artifact, language_data
from textmine.artifacts.portraits import DEPTH, Portraits, Rows
from textmine.toolkit.arrays import Ints, Mask, Matrix, Vector, blocks, row_ids

from .tables import Sparse, Tables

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


def read(
    portraits: Portraits,
    rows: Rows,
    basis: Artifact,
    style: Mapping[str, Sparse],
    tone: Vector | None = None,
) -> Tables:
    """`basis` is what `basis_of` learnt from the corpus, and `tone` has each document's score."""
    terms, weights = tempered_weights(portraits, rows, basis.get("vocabulary"))
    maps = _maps(portraits, terms, basis["depth"], basis["columns"])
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
    portraits: Portraits, basis: Artifact, terms: Ints, maps: Mapping[str, Sparse]
) -> dict[str, Matrix]:
    """What each term adds to the topics and to the centre."""
    found = {
        view: table[:, basis["topic_columns"]] @ basis[view]
        for view, table in zip(TOPICS, _sources(maps))
    }
    return {**found, "centre": portraits.vectors(terms)}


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
    from sklearn.utils.extmath import randomized_svd

    terms, weights = tempered_weights(portraits, rows, vocabulary)
    columns = np.union1d(terms, portraits.trees(terms[_leading(portraits, terms)], depth)[0])
    weights = weights[:: 1 + len(rows) // _TOPIC_DOCUMENTS]
    tables = [weights @ source for source in _sources(_maps(portraits, terms, depth, columns))]
    document_counts = np.bincount(tables[1].indices, minlength=len(columns))
    used = np.sort(np.argsort(-document_counts, kind="stable")[:_TOPIC_TERMS])
    used = used[document_counts[used] > (len(rows) > 200)]
    basis: dict[str, Any] = {"columns": columns, "topic_columns": used, "depth": depth}
    basis["trust"] = {**topic_trust(rows), "centre": float(centre)}
    for (name, size), table in zip(TOPICS.items(), tables):
        table.data *= _inverse_lengths(table).repeat(np.diff(table.indptr))
        basis[name] = np.zeros((len(used), size), np.float32)
        if size := min(size, len(used), table.shape[0]):
            _, strengths, axes = randomized_svd(table[:, used], size, n_iter=3, random_state=seed)
            basis[name][:, :size] = axes.T * (strengths > 1e-4)
    return basis if vocabulary is None else {**basis, "vocabulary": vocabulary}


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

    terms, places = np.unique(rows.terms, return_inverse=True)
    # Classes are told by commoner words than those that tell documents apart.
    tempered = portraits.idf(terms).clip(0.01) ** _RARITY_POWER
    if vocabulary is not None:
        tempered *= np.isin(terms, vocabulary)
    weights = (rows.weights * tempered[places]).astype(np.float32)
    cells = weights, places.astype(np.int32), rows.bounds.astype(np.int32)
    return terms, csr_array(cells, (len(rows), len(terms)))


def _leading(portraits: Portraits, terms: Ints) -> Mask:
    """Which terms have neighbours."""
    return portraits.has_tree(terms) | (terms >= portraits.own_size)


def _maps(portraits: Portraits, terms: Ints, depth: int, columns: Ints) -> dict[str, Sparse]:
    """From each term to its own column, and to those of the terms below it."""
    from scipy.sparse import csr_array

    def placed(rows: Ints, targets: Ints, values: Vector) -> Sparse:
        known = np.isin(targets, columns) & (values > 0)
        cells = np.array([rows[known], np.searchsorted(columns, targets[known])], np.int32)
        return csr_array((values[known].astype(np.float32), cells), (len(terms), len(columns)))

    roots = np.flatnonzero(_leading(portraits, terms))
    below, closeness = portraits.trees(terms[roots], depth)
    return {
        "terms": placed(np.arange(len(terms)), terms, np.ones(len(terms))),
        "neighbours": placed(roots.repeat(below.shape[1]), below.ravel(), closeness.ravel() ** 2),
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
