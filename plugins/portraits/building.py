"""The stage that gives every document its portrait."""

from typing import Any

import numpy as np

from textmine.api import Artifact, Corpus, Space, builder
from textmine.artifacts.network import corrected_columns
from textmine.artifacts.portraits import Portraits, Rows, idf, salience, term_frequencies
from textmine.artifacts.term_numbers import with_negations
from textmine.artifacts.term_weights import COMPOUND_SHARE
from textmine.toolkit.arrays import Ints, Matrix, bounds_of, unit
from textmine.toolkit.incremental import renumbering
from textmine.toolkit.spelling import fold
from textmine.toolkit.streams import Stream, distant_pairs, pair_key, stream_of
from textmine.toolkit.strings import Strings
from textmine.toolkit.terms import NAMES, is_stop_word

# General language counts as this many documents in the average text.
_GENERAL_DOCUMENTS = 200
_TREES_AT_ONCE = 5_000


@builder(name="portraits", provides="portraits", requires=("spacing", "lexicon", "space"))
def build_portraits(corpus: Corpus) -> Artifact:
    """Weigh every document's terms by TF-IDF, and find the neighbours of the significant ones."""
    space, stop_words = corpus.space(), corpus.language.stop_words
    if not space.own:
        return {}
    lexicon = corpus.lexicon()
    addition = corpus.addition() if lexicon.grew_from(len(corpus) - corpus.added) else None
    before = corpus.previous("portraits") if addition else {}
    read = addition if addition and before else corpus
    stream, negations = _stream(read, space), dict[str, list[int]]()
    if before:
        rows = renumbering(lexicon.previous_rows)
        pairs: Ints = rows[before["pairs"]].astype(np.int64)
        negations = dict(zip(Strings(before, "negations"), rows[before["negated"]].tolist()))
    else:
        words = ~np.isin(lexicon.kinds, [*NAMES, "PROPN", "X", "ADV"])
        pairs = distant_pairs(stream, words, np.isin(lexicon.kinds, ["NOUN", "PHRASE"]))
    stream, compounds = _negated(stream, read, len(space.own) + len(pairs), negations)
    past = _renumbered(before, space, lexicon.previous_rows, pairs, compounds) if before else {}
    pairs, negated = past.get("pairs", pairs), compounds["negated"]
    general = space.own.general
    general = np.r_[general, COMPOUND_SHARE * general[np.r_[pairs, negated]].min(axis=1)]
    general = general.astype(np.float32)
    rows, terms, weights, counts = term_frequencies(stream, pairs, len(space.own))
    del stream
    document_counts = np.bincount(
        np.r_[past["terms"], terms] if past else terms, minlength=len(general)
    )
    specific = idf(document_counts, len(corpus), general)
    specific *= salience(
        [*lexicon.kinds.tolist(), *["PAIR"] * len(pairs), *["NEGATION"] * len(negated)]
    )
    weights *= specific[terms]
    order = Rows.order(rows, weights)
    found = Rows.of(rows, terms, weights, corpus.added if past else len(corpus), order)
    corpus.advance(0.2)

    portraits = Portraits(space, past or {"pairs": pairs, **compounds}, stop_words)
    sums = _sums(portraits, found)
    if not past:
        portraits.average = (
            unit(sums).sum(axis=0) + _GENERAL_DOCUMENTS * portraits.average
        ) / np.float32(len(corpus) + _GENERAL_DOCUMENTS)
    roots = np.unique(found.terms[found.leading])
    roots = roots[~portraits.has_tree(roots)]
    grown = []
    for batch in np.array_split(roots, 1 + len(roots) // _TREES_AT_ONCE):
        grown.append(portraits.trees(batch))
        corpus.advance(0.7 * len(batch) / max(len(roots), 1))
    made: dict[str, Any] = {
        "lengths": np.diff(found.bounds),
        "terms": found.terms,
        "weights": found.weights,
        "counts": counts[order].astype(np.int32),
        "centres": portraits.centred(sums),
        "roots": roots,
        "trees": np.concatenate([below for below, _ in grown]),
        "closeness": np.concatenate([closeness for _, closeness in grown]),
    }
    if past:
        made = {name: np.concatenate([past[name], rest]) for name, rest in made.items()}
    made["bounds"] = bounds_of(made.pop("lengths"))
    by_term = _table(
        Rows(made["bounds"], made["terms"], made["weights"]), portraits.own_size
    ).tocsc()
    return {
        **made,
        **compounds,
        "documents": len(corpus),
        "pairs": pairs,
        "general": general,
        "holder_bounds": by_term.indptr.astype(np.int64),
        "holders": by_term.indices.astype(np.int32),
        "holder_weights": by_term.data,
        **{name: portraits.pool[name] for name in ("pool", "trust", "families")},
        "tree_of": _tree_of(made["roots"], portraits.own_size),
        "average": portraits.average,
    }


def _stream(corpus: Corpus, space: Space) -> Stream:
    own, stop_words = space.own, corpus.language.stop_words
    assert own

    def number(text: str, _: str) -> int:
        row = None if is_stop_word(text, stop_words, space.base) else own.spelt(text)
        return -1 if row is None else row

    def phrase_number(text: str) -> int:
        row = own.term(fold(text))
        return -1 if row is None else row

    return stream_of(corrected_columns(corpus), number, phrase_number)


def _negated(
    stream: Stream, corpus: Corpus, start: int, known: dict[str, list[int]]
) -> tuple[Stream, Artifact]:
    """The stream with its negations, numbered from `start`, and those with the `known` packed."""
    numbers = {text: number for number, text in enumerate(known, start)}

    def number(text: str, first: int, last: int) -> int:
        known.setdefault(text, [first, last])
        return numbers.setdefault(text, start + len(numbers))

    stream = with_negations(stream, corpus.column, number)
    negated = np.array([*known.values()], np.int64).reshape(-1, 2)
    return stream, {"negated": negated, **Strings.pack("negations", known)}


def _table(rows: Rows, size: int) -> Any:
    from scipy.sparse import csr_array

    return csr_array((rows.weights, rows.terms, rows.bounds), (len(rows), size))


def _sums(portraits: Portraits, rows: Rows) -> Matrix:
    """Each portrait's weighted sum of vectors, with no copy of the corpus's."""
    assert portraits.space.own
    table, first = _table(rows, portraits.own_size), portraits.first_pair
    paired = table[:, first:] @ portraits.vectors(np.arange(first, portraits.own_size))
    return table[:, :first] @ portraits.space.own.vectors + paired


def _tree_of(roots: Ints, size: int) -> Ints:
    places = np.full(size, -1, np.int32)
    places[roots] = np.arange(len(roots))
    return places


def _renumbered(
    past: Artifact, space: Space, was: Ints, pairs: Ints, compounds: Artifact
) -> Artifact:
    """The last build's portraits, with the numbers that their terms have now."""
    assert space.own
    order = np.argsort(pair_key(pairs[:, 0], pairs[:, 1]))
    negations = len(was) + len(pairs) + np.arange(len(past["negated"]))
    size = len(was) + len(pairs) + len(compounds["negated"])
    # A word of the base that the added documents use is now the corpus's own.
    outsiders, in_base = size + np.arange(len(space.base)), space.own.base_rows
    adopted = np.flatnonzero((was < 0) & (in_base >= 0))
    outsiders[in_base[adopted]] = adopted
    now = np.r_[renumbering(was), len(was) + renumbering(order), negations, outsiders]
    moved = {name: now[past[name]].astype(np.int32) for name in ("terms", "roots", "trees", "pool")}
    return {
        **past,
        **moved,
        **compounds,
        "pairs": pairs[order],
        "lengths": np.diff(past["bounds"]),
        "tree_of": _tree_of(moved["roots"], size),
    }
