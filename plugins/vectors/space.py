"""The corpus's space: its terms placed among the base vectors."""

from typing import Any

import numpy as np

from textmine.api import BASE, Artifact, Corpus, Space, builder
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks, bounds_of, gather
from textmine.toolkit.incremental import carried, renumbering
from textmine.toolkit.isotropy import hubness
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .cooccurrence import cooccurrence_of
from .joining import centred, corpus_mean, join, own_sense, sense_shares
from .priors import Priors

_CONTEXTS_KEPT = 60
# word2vec's vector for a term settles at about this many occurrences.
_WELL_SEEN = 50
# A name with less than this `own_sense` leaves its spelling in lower case to the common word.
_TAKES_THE_WORD = 0.1


@builder(provides="space", requires=("lexicon", "word2vec", BASE))
def space(corpus: Corpus) -> Artifact:
    """Join word2vec and each term's contexts with the base vectors."""
    lexicon, base_space = corpus.lexicon(), corpus.space()
    counts, base = lexicon.counts, base_space.base
    if not len(counts):
        return {}
    past = corpus.previous("space") if lexicon.grew_from(len(corpus) - corpus.added) else {}
    if past:
        placed = _grown(corpus, base_space, past)
    else:
        placed = _placed(
            corpus, base_space, np.arange(len(counts)), lexicon.stream, lexicon.bounds, None
        )
    # A term met once is an answer only as the base's word.
    offered = int(np.count_nonzero(counts > 1))
    vectors, known = placed["vectors"], placed["base_rows"][:offered]
    hubs, namesakes = placed.pop("hubness")[:offered], placed["namesakes"]
    if base:
        settled = (placed["shares"][:offered, 1] > 0.5) & (known >= 0) & (known < len(base.weight))
        hubs[settled] = base.artifact["hubness"][known[settled]]
    moved = np.flatnonzero(hubs == 0)
    for rows in blocks(len(moved)):
        hubs[moved[rows]] = hubness(vectors[moved[rows]], base.vectors if base else vectors)
    return {
        **lexicon.packed_terms(),
        **placed,
        "weight": (placed["trust"] * (1 - 0.25 / counts**0.5))[:offered].astype(np.float32),
        "hubness": hubs,
        "base": [len(base), len(base.weight)],
        "replaces": known[(known >= 0) & (known < len(base.weight)) & ~namesakes[:offered]],
        "summary": {"training": _training_quality(counts)},
    }


def _grown(corpus: Corpus, base_space: Space, past: Artifact) -> dict[str, Any]:
    """Only the terms that mostly occur in the added documents are placed anew."""
    lexicon = corpus.lexicon()
    was, bounds = lexicon.previous_rows, lexicon.bounds[-corpus.added - 1 :]
    rows, stream = np.unique(lexicon.stream[bounds[0] :], return_inverse=True)
    columns = ["vectors", "trust", "general", "parts", "base_rows", "hubness"]
    columns += ["anchors", "shares", "namesakes"]
    grown = {name: carried(past[name], was) for name in columns}
    lengths = np.diff(past["company.bounds"])
    terms, strengths = renumbering(was)[past["company.terms"]], past["company.strengths"]
    sources = was.copy()
    if len(rows):
        local = _placed(corpus, base_space, rows, stream, bounds - bounds[0], past["shared"])
        fresh = np.flatnonzero(2 * np.bincount(stream) > lexicon.counts[rows])
        for name in columns:
            grown[name][rows[fresh]] = local[name][fresh]
        sources[rows[fresh]] = len(lengths) + fresh
        lengths = np.r_[lengths, np.diff(local["company.bounds"])]
        terms = np.r_[terms, rows[local["company.terms"]]]
        strengths = np.r_[strengths, local["company.strengths"]]
    grown["company.bounds"], places = gather(bounds_of(lengths), sources)
    grown["company.terms"], grown["company.strengths"] = terms[places], strengths[places]
    return {**grown, "shared": past["shared"]}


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
    cooccurrence = cooccurrence_of(stream, bounds, vectors, _CONTEXTS_KEPT, corpus.workers)
    corpus.advance(0.5)
    if shared is None:
        shared = corpus_mean(cooccurrence.context, counts)
    else:  # A few documents are too few to learn the way from word2vec to the base.
        trained = trained[:0]

    def use(places: Ints) -> Matrix:
        return centred(cooccurrence.context[places], shared)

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
    trust, held = join(vectors, confidence, counts, cooccurrence.context, shared, trained)
    trust[[*map(base_space.is_obscene, keys)]] = 0
    corpus.advance(0.2)
    return {
        "company.bounds": cooccurrence.bounds,
        "company.terms": cooccurrence.terms,
        "company.strengths": cooccurrence.strengths,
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
