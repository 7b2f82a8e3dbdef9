"""The stage that gives every document its portrait."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any

import numpy as np

from textmine.api import Artifact, Corpus, builder
from textmine.artifacts.portraits import Portraits, Rows, idf, salience
from textmine.artifacts.term_weights import COMPOUND_SHARE
from textmine.toolkit.arrays import Ints, Matrix, runs, unit
from textmine.toolkit.chunked import Chunked

from .corpus_terms import CorpusTerms
from .past import Past

# General language counts as this many documents in the average text.
_GENERAL_DOCUMENTS = 200
# The average text is that of evenly spread documents with about so many terms in all.
_AVERAGED_TERMS = 200_000
_TERMS_AT_ONCE, _TREES_AT_ONCE = 16_000, 20_000


def _quick_search() -> Callable[..., tuple[Ints, Matrix]]:
    """Loading numba pays only in a whole build, where word2vec has done so anyway."""
    from .quantised import nearest_by_bytes

    return nearest_by_bytes


@builder(
    name="portraits", provides="portraits", requires=("spacing", "lexicon", "space"), edits=True
)
def build_portraits(corpus: Corpus) -> Artifact:
    """Weigh every document's terms by TF-IDF, and find the neighbours of the significant ones."""
    space, lexicon = corpus.space(), corpus.lexicon()
    if not space.own:
        return {}
    edited = corpus.addition() is not None and lexicon.grew_from(corpus.before)
    past = Past(before, corpus) if edited and (before := corpus.previous("portraits")) else None
    if past:
        read = CorpusTerms(corpus, corpus.origins >= corpus.before, past.pairs, past.negations)
    else:
        read = CorpusTerms(corpus, np.ones(len(corpus), bool), None, {})
    known = {**read.packed(), **(past.renumbered(len(read.holders)) if past else {})}
    portraits = Portraits(space, known, corpus.language.stop_words)
    general = space.own.general
    general = np.r_[general, COMPOUND_SHARE * general[portraits.compounds].min(axis=1)]
    general = general.astype(np.float32)

    used = np.flatnonzero(read.holders)
    holders, specific = read.holders + known.get("holding", 0), np.zeros(len(general))
    specific[used] = idf(holders[used], len(corpus), general[used])
    specific[used] *= salience(portraits.kinds(used))
    rows, counts, leading = read.weighed(specific)
    if not past:
        portraits.average = _average(portraits, rows)
        portraits.search = partial(_quick_search(), workers=corpus.workers)
    centres = corpus.spool(np.float32)
    centres.append(space.own.vectors[:0])
    for sums in _sums(portraits, rows):
        centres.append(portraits.centred(sums))
    trees = _trees(corpus, portraits, leading[~portraits.has_tree(leading)])

    made: dict[str, Any] = {**vars(rows), "counts": counts, **trees}
    if past:
        made = past.joined(made, centres.array())
    else:
        made |= Chunked.pack("centres", centres.array())
    by_term = _table(made["weights"], made["terms"], made["bounds"], len(general)).tocsc()
    tree_of = np.full(len(general), -1, np.int32)
    tree_of[made["roots"]] = np.arange(len(made["roots"]))
    return {
        **made,
        **read.packed(),
        "documents": len(corpus),
        "general": general,
        "holder_bounds": by_term.indptr.astype(np.int64),
        "holders": by_term.indices.astype(np.int32, copy=False),
        "holder_weights": by_term.data,
        **{name: portraits.pool[name] for name in ("pool", "trust", "families")},
        "tree_of": tree_of,
        "average": portraits.average,
    }


def _table(weights: Any, columns: Ints, bounds: Ints, width: int) -> Any:
    from scipy.sparse import csr_array

    # Given wider bounds, SciPy would widen the columns too.
    bounds = bounds.astype(np.int32) if bounds[-1] < 2**31 else bounds
    return csr_array((weights, columns, bounds), (len(bounds) - 1, width))


def _sums(portraits: Portraits, rows: Rows) -> Iterator[Matrix]:
    """Each portrait's weighted sum of vectors, for a few portraits at a time."""
    for run in runs(np.diff(rows.bounds) + 1, _TERMS_AT_ONCE):
        part = rows.take(np.arange(run.start, run.stop))
        terms, columns = np.unique(part.terms, return_inverse=True)
        yield _table(part.weights, columns, part.bounds, len(terms)) @ portraits.vectors(terms)


def _average(portraits: Portraits, rows: Rows) -> Any:
    sample = rows.take(np.arange(0, len(rows), 1 + len(rows.terms) // _AVERAGED_TERMS))
    total = sum(unit(sums).sum(axis=0) for sums in _sums(portraits, sample))
    total = total * (len(rows) / len(sample)) + _GENERAL_DOCUMENTS * portraits.average
    return total / np.float32(len(rows) + _GENERAL_DOCUMENTS)


def _trees(corpus: Corpus, portraits: Portraits, roots: Ints) -> Artifact:
    grown = []
    for batch in np.array_split(roots, 1 + len(roots) // _TREES_AT_ONCE):
        grown.append(portraits.trees(batch))
        corpus.advance(0.6 * len(batch) / max(len(roots), 1))
    trees, closeness = map(np.concatenate, zip(*grown))
    return {"roots": roots, "trees": trees, "closeness": closeness}
