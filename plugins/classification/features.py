"""The views of a portrait that the classifier reads. Each is a linear map of its terms."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

from textmine.api import Artifact, language_data
from textmine.artifacts.portraits import DEPTH, Portraits, Rows
from textmine.toolkit.arrays import Ints, Matrix, Vector, encode, row_ids, unit
from textmine.toolkit.streams import Columns

# A SciPy sparse array, or a dense one.
Table = Any

# How many topics are taken from the terms alone, and from the terms with their neighbours.
TOPICS = {"topics": 30, "wide_topics": 100}
WEIGHTS = language_data(Path(__file__).with_name("weights.toml"))
# A stored model is read with these, so they are not fitted again.
_NEIGHBOUR_SHARE, _RARITY_POWER = 0.7, -0.5
# Keys of a stored model.
STYLE, INVERSE_TEMPERATURE = "manner", "sharpness"
_TOPIC_TERMS, _TOPIC_DOCUMENTS = 30_000, 15_000
_STYLE_WORDS = 600
_CONTENT_PARTS = {"NOUN", "PROPN", "VERB", "ADJ"}


@dataclass(frozen=True)
class Tables:
    """Portraits as tables. A view's features are `weights @ maps[view]`, times `scales[view]`."""

    terms: Ints
    weights: Table
    maps: dict[str, Table]
    scales: dict[str, Vector]
    features: dict[str, Table]
    # The centres before the average text is taken from them.
    places: Matrix

    def take(self, rows: Ints) -> "Tables":
        scales = {view: scale[rows] for view, scale in self.scales.items()}
        features = {view: table[rows] for view, table in self.features.items()}
        return Tables(
            self.terms, self.weights[rows], self.maps, scales, features, self.places[rows]
        )


def read(portraits: Portraits, rows: Rows, basis: Artifact, style: Table = None) -> Tables:
    """`basis` is what `basis_of` learnt from the corpus."""
    terms, weights, leading = _tables(portraits, rows, basis.get("vocabulary"))
    own, near = _maps(portraits, terms, leading, basis["depth"], basis["columns"])
    maps = {"terms": own, "neighbours": near, "centre": portraits.vectors(terms)}
    for name, source in zip(TOPICS, (own, own + _NEIGHBOUR_SHARE * near)):
        maps[name] = source[:, basis["topic_columns"]] @ basis[name]
    sums = {name: weights @ table for name, table in maps.items()}
    scales = {name: _inverse_lengths(table) for name, table in sums.items()}
    for name, trust in zip(TOPICS, basis["topic_trust"]):
        scales[name] *= np.float32(trust)
    features = {name: _scaled(table, scales[name]) for name, table in sums.items()}
    features["centre"] = portraits.centred(sums["centre"]) * np.float32(basis["centre"])
    if style is not None:
        features[STYLE] = _scaled(style, _inverse_lengths(style))
    return Tables(terms, weights, maps, scales, features, unit(sums["centre"]))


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

    terms, weights, leading = _tables(portraits, rows, vocabulary)
    columns = np.union1d(terms, portraits.trees(terms[leading], depth)[0])
    own, near = _maps(portraits, terms, leading, depth, columns)
    weights = weights[:: 1 + len(rows) // _TOPIC_DOCUMENTS]
    tables = weights @ own, weights @ (own + _NEIGHBOUR_SHARE * near)
    document_counts = np.bincount(tables[1].indices, minlength=len(columns))
    used = np.sort(np.argsort(-document_counts, kind="stable")[:_TOPIC_TERMS])
    used = used[document_counts[used] > (len(rows) > 200)]
    basis = {"columns": columns, "topic_columns": used, "depth": depth, "centre": centre}
    basis["topic_trust"] = topic_trust(rows)
    for (name, size), table in zip(TOPICS.items(), tables):
        table = _scaled(table, _inverse_lengths(table))[:, used]
        basis[name] = np.zeros((len(used), 0), np.float32)
        if size := min(size, *table.shape):
            _, strengths, axes = randomized_svd(table, size, n_iter=3, random_state=seed)
            basis[name] = np.ascontiguousarray(axes[strengths > 1e-4].T, np.float32)
    return basis if vocabulary is None else {**basis, "vocabulary": vocabulary}


def topic_trust(rows: Rows) -> list[float]:
    """Few documents give poor topics, and a long text needs no neighbours to fill it out."""
    weights = WEIGHTS["topic_trust"]
    trust = np.interp(np.log1p(len(rows)), np.log([50, 1500]), [weights["few_documents"], 1])
    length = np.interp(np.median(np.diff(rows.bounds)), [60, 200], [0, 1])
    return [float(trust * (1 + weights[name] * length)) for name in ("long_text", "long_text_wide")]


def _tables(portraits: Portraits, rows: Rows, vocabulary: Ints | None) -> tuple[Ints, Table, Any]:
    """The distinct terms, each row's weights over them, and those that have neighbours."""
    from scipy.sparse import csr_array

    terms, places = np.unique(rows.terms, return_inverse=True)
    # Classes are told by commoner words than those that tell documents apart.
    tempered = portraits.idf(terms).clip(0.01) ** _RARITY_POWER
    if vocabulary is not None:
        tempered *= np.isin(terms, vocabulary)
    weights = (rows.weights * tempered[places]).astype(np.float32)
    table = csr_array((weights, places, rows.bounds), (len(rows), len(terms)))
    return terms, table, portraits.has_tree(terms) | (terms >= portraits.own_size)


def _maps(
    portraits: Portraits, terms: Ints, leading: Any, depth: int, columns: Ints
) -> tuple[Table, Table]:
    """From each term to its own column, and to those of the terms below it."""
    roots = np.flatnonzero(leading)
    below, closeness = portraits.trees(terms[roots], depth)
    return (
        _placed(np.arange(len(terms)), terms, np.ones(len(terms)), len(terms), columns),
        _placed(
            roots.repeat(below.shape[1]), below.ravel(), closeness.ravel() ** 2, len(terms), columns
        ),
    )


def _placed(rows: Ints, terms: Ints, values: Vector, size: int, columns: Ints) -> Table:
    from scipy.sparse import csr_array

    known = np.isin(terms, columns)
    places = rows[known], np.searchsorted(columns, terms[known])
    return csr_array((values[known].astype(np.float32), places), (size, len(columns)))


def _inverse_lengths(table: Table) -> Vector:
    squares = table**2 if isinstance(table, np.ndarray) else _like(table, table.data**2)
    return (1 / np.sqrt(squares.sum(axis=1) + 1e-12)).astype(np.float32)


def _scaled(table: Table, factors: Vector) -> Table:
    """Each row times its factor. SciPy's own way would sort a sparse table twice."""
    if isinstance(table, np.ndarray):
        return table * factors[:, None]
    return _like(table, table.data * factors.repeat(np.diff(table.indptr)))


def _like(table: Table, values: Vector) -> Table:
    return type(table)((values, table.indices, table.indptr), table.shape)


def style_features(column: Columns, words: Sequence[str] | None = None) -> tuple[Table, list[str]]:
    """What portraits leave out, and spam is told by: function words, marks and numbers' shapes.

    Without `words`, the commonest are chosen.
    """
    from scipy.sparse import csr_array

    lemmas, codes, bounds = column("morphology", "lemma")
    part_names, parts, _ = column("morphology", "pos")
    shapes, shape_of = encode(re.sub(r"\d", "0", lemma.lower()[:12]) for lemma in lemmas)
    kept = np.array([name not in _CONTENT_PARTS for name in part_names], bool)[parts]
    kept |= np.array(["0" in shape for shape in shapes], bool)[shape_of[codes]]
    codes, rows = shape_of[codes[kept]], row_ids(bounds)[kept]
    if words is None:
        counts = np.bincount(codes, minlength=len(shapes))
        chosen = np.argsort(-counts, kind="stable")[: min(_STYLE_WORDS, np.count_nonzero(counts))]
        words = [shapes[code] for code in chosen.tolist()]
    places = {word: place for place, word in enumerate(words)}
    codes = np.array([places.get(shape, -1) for shape in shapes], np.int32)[codes]
    table = csr_array(
        (np.ones(np.count_nonzero(codes >= 0), np.float32), (rows[codes >= 0], codes[codes >= 0])),
        (len(bounds) - 1, len(words)),
    )
    # Frequency falls with rank, so the rank's logarithm stands for rarity.
    table.data = ((1 + np.log(table.data)) * np.log(table.indices + 3)).astype(np.float32)
    return table, list(words)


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
    return np.unique(numbers[numbers < portraits.size])


def centroids(centres: Matrix, classes: Ints, count: int) -> Matrix:
    """The sum of each class's centres."""
    sums = np.zeros((count, centres.shape[1]), np.float32)
    np.add.at(sums, classes, unit(centres))
    return sums
