"""The corpus's space: its terms placed among the base vectors."""

from typing import Any

import numpy as np

from textmine.api import BASE, Artifact, Corpus, Space, builder
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks
from textmine.toolkit.chunked import Chunked
from textmine.toolkit.incremental import carried
from textmine.toolkit.isotropy import PROBES, hubness
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .contexts import added_stream, context_vectors
from .joining import centred, corpus_mean, join, own_sense, sense_shares
from .priors import Priors

# word2vec's vector for a term settles at about this many occurrences.
_WELL_SEEN = 50
# A name with less than this `own_sense` leaves its spelling in lower case to the common word.
_TAKES_THE_WORD = 0.1
_COLUMNS = ("trust", "general", "parts", "base_rows", "hubness", "anchors", "shares", "namesakes")


@builder(provides="space", requires=("lexicon", "word2vec", BASE), edits=True)
def space(corpus: Corpus) -> Artifact:
    """Join word2vec and each term's contexts with the base vectors."""
    lexicon, base_space = corpus.lexicon(), corpus.space()
    counts, base = lexicon.counts, base_space.base
    if not len(counts):
        return {}
    edited = corpus.addition() is not None and lexicon.grew_from(corpus.before)
    if edited and (past := corpus.previous("space")):
        placed = _edited(corpus, base_space, past)
    else:
        rows = np.arange(len(counts))
        placed = _placed(corpus, base_space, rows, lexicon.stream, lexicon.bounds, None)
        placed |= Chunked.pack("vectors", placed["vectors"])
    # A term met once is an answer only as the base's word.
    offered = int(np.count_nonzero(counts > 1))
    vectors, known = Chunked(placed, "vectors"), placed["base_rows"][:offered]
    hubs, namesakes = placed.pop("hubness")[:offered], placed["namesakes"]
    if base:
        settled = (placed["shares"][:offered, 1] > 0.5) & (known >= 0) & (known < len(base.weight))
        hubs[settled] = base.artifact["hubness"][known[settled]]
    moved = np.flatnonzero(hubs == 0)
    common = base.vectors if base else vectors[:PROBES]
    for block in blocks(len(moved)):
        hubs[moved[block]] = hubness(vectors[moved[block]], common)
    return {
        **lexicon.packed_terms(),
        **placed,
        "weight": (placed["trust"] * (1 - 0.25 / counts**0.5))[:offered].astype(np.float32),
        "hubness": hubs,
        "base": [len(base), len(base.weight)],
        "replaces": known[(known >= 0) & (known < len(base.weight)) & ~namesakes[:offered]],
        "summary": {"training": _training_quality(counts)},
    }


def _edited(corpus: Corpus, base_space: Space, past: Artifact) -> dict[str, Any]:
    """Only the terms that mostly occur in the added documents are placed anew."""
    lexicon, vectors = corpus.lexicon(), Chunked(past, "vectors")
    sources, more = lexicon.previous_rows.copy(), vectors[:0]
    columns = {name: carried(past[name], sources) for name in _COLUMNS}
    rows, stream, bounds = added_stream(corpus)
    if len(rows):
        local = _placed(corpus, base_space, rows, stream, bounds, past["shared"])
        fresh = (2 * np.bincount(stream) > lexicon.counts[rows]) | (sources[rows] < 0)
        for name, column in columns.items():
            column[rows[fresh]] = local[name][fresh]
        more = local["vectors"][fresh]
        sources[rows[fresh]] = len(vectors) + np.arange(len(more))
    return {**columns, **vectors.taken(sources, more), "shared": past["shared"]}


def _placed(
    corpus: Corpus, base_space: Space, rows: Ints, stream: Ints, bounds: Ints, shared: Vector | None
) -> dict[str, Any]:
    """The lexicon's terms in these rows, by co-occurrence in a stream of places among the rows."""
    lexicon, base = corpus.lexicon(), base_space.base
    trained, counts = corpus.artifact("word2vec")["vectors"], lexicon.counts[rows]
    terms = [lexicon.terms[row] for row in rows.tolist()]
    keys = [*map(fold, terms)]
    found = np.array(
        [-1 if (r := base.meaning(t, lexicon)) is None else r for t in terms], np.int32
    )
    same = [row >= 0 and fold(base.terms[row]) == key for row, key in zip(found.tolist(), keys)]
    exact = np.where(same, found, -1).astype(np.int32)
    priors = Priors(base, keys, lexicon.kinds[rows], found) if base else None
    if priors:
        vectors, confidence, general = priors.vectors, priors.confidence, priors.general
    else:
        vectors, general = carried(trained, rows), lexicon.frequency[rows]
        confidence = np.asarray(vectors.any(axis=1), np.float32)
    corpus.advance(0.2)
    context = context_vectors(stream, bounds, vectors, corpus.workers)
    corpus.advance(0.5)
    if shared is None:
        shared = corpus_mean(context, counts)
    else:  # A few documents are too few to learn the way from word2vec to the base.
        trained = trained[:0]

    def use(places: Ints) -> Matrix:
        return centred(context[places], shared)

    listed = np.flatnonzero((found >= 0) & (found < len(base.weight)))
    keyness = lexicon.frequency[rows[listed]] / general[listed]
    names = listed[np.isin(lexicon.kinds[rows[listed]], NAMES)]
    namesakes = np.zeros(len(rows), bool)
    namesakes[names] = [base.terms[row].islower() for row in found[names].tolist()]
    anchors, shifts = np.full(len(rows), -1, np.int32), np.zeros(len(rows), np.float32)
    for part in blocks(len(listed)):
        at = listed[part]
        agreement = np.einsum("ij,ij->i", base.vectors[found[at]], use(at))
        shifts[at] = own_sense(counts[at], keyness[part], agreement)
    anchors[listed] = np.where(namesakes[listed], -1, found[listed])
    if priors:
        priors.check(use, counts)
    trust, held = join(vectors, confidence, counts, context, shared, trained)
    trust[[*map(base_space.is_obscene, keys)]] = 0
    corpus.advance(0.2)
    return {
        "vectors": vectors,
        "trust": trust,
        "shared": shared,
        "general": general,
        "parts": carried(base.parts if base else np.zeros(0, np.uint8), found),
        "base_rows": exact,
        "anchors": anchors,
        "shares": sense_shares(base.vectors, anchors, vectors, held, shifts),
        "namesakes": namesakes & (shifts < _TAKES_THE_WORD),
        # Zero until it is measured.
        "hubness": np.zeros(len(rows), np.float32),
    }


def _training_quality(counts: Ints) -> str:
    """How far word2vec alone can be trusted, by how much of the text it saw often enough."""
    well = counts >= _WELL_SEEN
    share = counts[well].sum() / counts.sum()
    word = "good" if share > 0.75 and well.sum() > 3000 else "fair" if well.sum() > 500 else "weak"
    return f"{word}: {well.sum():,} terms seen {_WELL_SEEN}+ times"
