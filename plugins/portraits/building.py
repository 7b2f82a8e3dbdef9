"""The stages that give every document its portrait."""

from collections.abc import Iterator, Sequence
from itertools import pairwise

import numpy as np

from textmine.analysis.arrays import bounds_of, owners, unit
from textmine.analysis.portraits import Portraits, Rows, prominence, rarity, salience
from textmine.analysis.streams import distant_pairs, stream_of
from textmine.analysis.strings import Index
from textmine.analysis.terms import NAMES, is_stop_word
from textmine.api import Artifact, Corpus, Document, Layer, annotator, builder
from textmine.spelling import fold

# General language counts as this many documents in the average text.
_GENERAL_DOCUMENTS = 200
_TREES_AT_ONCE = 5_000


@annotator(provides="spacing", requires=("terms", "sentences"))
def spacing(documents: Sequence[Document]) -> Iterator[Layer]:
    """Say what each term comes `after`: a sentence's "stop", a "term", or a "gap"."""
    for document in documents:
        terms = document["terms"]
        sentences = np.searchsorted(document["sentences"].start, terms.start, "right").tolist()
        touching = (terms.start[1:] - terms.end[:-1] < 2).tolist()
        after = [
            "stop" if a != b else "term" if touches else "gap"
            for (a, b), touches in zip(pairwise([-1, *sentences]), [False, *touching])
        ]
        yield Layer(terms.start, terms.end, after=after)


@builder(provides="portraits", requires=("spacing", "lexicon", "space"), version=2)
def portraits(corpus: Corpus) -> Artifact:
    """Weigh every document's terms, and find the neighbours of the significant ones."""
    from scipy.sparse import csr_array

    space, stop_words = corpus.space(), corpus.language.stop_words
    if not space.own:
        return {}
    lexicon, size = space.own.artifact, len(space.own)
    forms, keys = (
        dict(zip(index.keys, index.rows.tolist()))
        for index in (Index(lexicon, "forms"), Index(lexicon, "keys"))
    )
    rows_by_key = forms | keys
    stream = stream_of(
        corpus.column,
        lambda text, _: -1 if is_stop_word(text, stop_words) else rows_by_key.get(fold(text), -1),
        lambda text: keys.get(fold(text), -1),
    )
    kinds = lexicon["kinds"]
    words = ~np.isin(kinds, [*NAMES, "PROPN", "X", "ADV"])
    pairs = distant_pairs(stream, words, np.isin(kinds, ["NOUN", "PHRASE"]))
    rows, terms, weights, counts = prominence(stream, pairs, size)
    holders = np.bincount(terms, minlength=size + len(pairs))
    general = np.r_[lexicon["general"], 0.1 * lexicon["general"][pairs].min(axis=1)]
    specific = rarity(holders, len(corpus), general)
    specific *= salience([*kinds.tolist(), *["PAIR"] * len(pairs)])
    found = Rows.of(rows, terms, weights * specific[terms], len(corpus))
    order = np.argsort(found.terms, kind="stable")
    corpus.advance(0.2)

    drawn = Portraits(space, {"pairs": pairs}, stop_words)
    roots = np.unique(found.terms[found.leading])
    tree_of = np.full(drawn.own_size, -1, np.int32)
    tree_of[roots] = np.arange(len(roots))
    grown = []
    for batch in np.array_split(roots, 1 + len(roots) // _TREES_AT_ONCE):
        grown.append(drawn.trees(batch))
        corpus.advance(0.7 * len(batch) / max(len(roots), 1))
    matrix = csr_array((found.weights, found.terms, found.bounds), (len(corpus), drawn.own_size))
    sums = matrix @ drawn.vectors(np.arange(drawn.own_size))
    drawn.average = (unit(sums).sum(axis=0) + _GENERAL_DOCUMENTS * drawn.average) / np.float32(
        len(corpus) + _GENERAL_DOCUMENTS
    )
    return {
        "documents": len(corpus),
        "pairs": pairs,
        "general": general.astype(np.float32),
        "bounds": found.bounds,
        "terms": found.terms,
        "weights": found.weights,
        "counts": counts[np.lexsort((-weights * specific[terms], rows))].astype(np.int32),
        "holder_bounds": bounds_of(holders),
        "holders": owners(found.bounds)[order],
        "holder_weights": found.weights[order],
        **drawn.pool,
        "tree_of": tree_of,
        "trees": np.concatenate([below for below, _ in grown]),
        "closeness": np.concatenate([closeness for _, closeness in grown]),
        "average": drawn.average,
        "centres": drawn.centred(sums),
    }
