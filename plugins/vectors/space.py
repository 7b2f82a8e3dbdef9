"""The corpus's space: its terms placed among the base vectors."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from textmine.api import BASE, Artifact, Corpus, Space, builder
from textmine.artifacts.space import Vectors
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks, bounds_of, gather, row_ids, unit
from textmine.toolkit.incremental import carried, renumbering
from textmine.toolkit.isotropy import hubness
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .cooccurrence import cooccurrence_of
from .joining import corpus_mean, join

# How well the base stands for a term that it knows as a name, by its words, or as a common word
# that the corpus uses for a name.
_AS_NAME, _BY_WORDS, _AS_OTHER_WORD = 0.8, 0.65, 0.5
_CONTEXTS_KEPT = 60
# word2vec's vector for a term settles at about this many occurrences.
_WELL_SEEN = 50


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
    hubs = placed.pop("hubness")[:offered]
    moved = np.flatnonzero(hubs == 0)
    for rows in blocks(len(moved)):
        hubs[moved[rows]] = hubness(vectors[moved[rows]], base.vectors if base else vectors)
    return {
        **lexicon.packed_terms(),
        **placed,
        "weight": (placed["trust"] * (1 - 0.25 / counts**0.5))[:offered].astype(np.float32),
        "hubness": hubs,
        "base": [len(base), len(base.weight)],
        "replaces": known[(known >= 0) & (known < len(base.weight))],
        "summary": {"training": _training_quality(counts)},
    }


def _grown(corpus: Corpus, base_space: Space, past: Artifact) -> dict[str, Any]:
    """Only the terms that mostly occur in the added documents are placed anew."""
    lexicon = corpus.lexicon()
    was, bounds = lexicon.previous_rows, lexicon.bounds[-corpus.added - 1 :]
    rows, stream = np.unique(lexicon.stream[bounds[0] :], return_inverse=True)
    columns = ("vectors", "trust", "general", "parts", "base_rows", "hubness")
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
    if base:
        vectors, confidence, general = _priors(base, keys, lexicon.kinds[rows], found)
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
    trust = join(vectors, confidence, counts, cooccurrence.context, shared, trained)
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
        # Zero until it is measured.
        "hubness": np.zeros(len(rows), np.float32),
    }


def _training_quality(counts: Ints) -> str:
    """How far word2vec alone can be trusted, by how much of the text it saw often enough."""
    well = counts >= _WELL_SEEN
    share = counts[well].sum() / counts.sum()
    word = "good" if share > 0.75 and well.sum() > 3000 else "fair" if well.sum() > 500 else "weak"
    return f"{word}: {well.sum():,} terms seen {_WELL_SEEN}+ times"


def _priors(
    base: Vectors, keys: Sequence[str], kinds: Any, rows: Ints
) -> tuple[Matrix, Vector, Vector]:
    """What the base says of each term: a vector times its confidence, that, and its frequency."""
    prior, general = carried(base.vectors, rows), carried(base.frequency, rows)
    confidence = (rows >= 0).astype(np.float32)
    for place in np.flatnonzero((rows >= 0) & np.isin(kinds, NAMES)).tolist():
        confidence[place] = _AS_OTHER_WORD if base.terms[rows[place]].islower() else _AS_NAME
    unlisted = np.flatnonzero(rows < 0)
    for block in blocks(len(unlisted)):
        places = unlisted[block]
        phrases = [keys[place].replace("-", " ").split() for place in places.tolist()]
        people = kinds[places] == "PERSON"
        prior[places], confidence[places], general[places] = _by_words(base, phrases, people)
    prior *= confidence[:, None]
    return prior, confidence, general


def _by_words(
    base: Vectors, phrases: Sequence[list[str]], people: Any
) -> tuple[Matrix, Vector, Vector]:
    from scipy.sparse import csr_array

    phrases = [words if len(words) > 1 else [""] for words in phrases]
    bounds = bounds_of([*map(len, phrases)])
    found = (base.find(word) for words in phrases for word in words)
    rows = np.array([-1 if row is None else row for row in found])
    shares = carried(base.frequency, rows)
    # The rarer words say the most, and a person's surname more than the given name.
    weights = 3e-4 / (3e-4 + shares) * (rows >= 0)
    weights[bounds[1:][people] - 1] *= 2
    known = np.bincount(row_ids(bounds), rows >= 0) / np.diff(bounds)
    return (
        unit(csr_array((weights, rows.clip(0), bounds), (len(phrases), len(base))) @ base.vectors),
        np.where(people, _AS_OTHER_WORD, _BY_WORDS) * known,
        0.1 * np.minimum.reduceat(shares, bounds[:-1]),
    )
