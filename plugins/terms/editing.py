"""Bringing a lexicon up to date with a few added, removed and replaced documents."""

from collections.abc import Iterable
from itertools import compress

import numpy as np

from textmine.api import Artifact, Corpus
from textmine.artifacts import Lexicon
from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Ints
from textmine.toolkit.incremental import Splice, by_count
from textmine.toolkit.numbering import compacted
from textmine.toolkit.spelling import fold
from textmine.toolkit.tally import Tally
from textmine.toolkit.terms import NAMES
from textmine.toolkit.vocabulary import TWIN, Vocabulary

from .counting import counted, summary
from .uses import Uses


def edited(past: Artifact, corpus: Corpus, addition: Corpus) -> Artifact | None:
    """The added documents join the old terms where they can, and learn no phrases of their own.

    It is None if a term that remains has no spelling left.
    """
    old, attested = Lexicon(past), Tally(past, "attested")

    def is_term(key: str) -> bool:
        return old.term(key) is not None

    added = Uses(addition, corpus.network(), np.flatnonzero(corpus.origins >= corpus.before))
    removed = Uses(corpus.removal())
    known = np.fromiter(map(is_term, added.phrase_keys[0]), bool)
    part, twins = counted(corpus, added, lambda terms, kept: known, old)
    grown, rows, new_kinds = _extended(old, Lexicon(part), twins, corpus.space().base)
    more, splice = rows[part["stream"]], Splice(corpus.origins, old.bounds, part["bounds"])
    stream, gone = splice.of(old.stream, more), splice.gone(old.stream)
    counts = np.bincount(more, minlength=len(grown)) - np.bincount(gone, minlength=len(grown))
    counts[: len(old)] += old.counts

    attested.add(*added.attested(is_term))
    strings, times = removed.attested(is_term)
    attested.add(strings, -times)
    # A name that is too long to be a term's use may still have given a term its spelling.
    names, _ = compacted(*corpus.removal().column("entities", "name")[:2])
    spelt = {*gone.tolist(), *map(old.spelt, names)}
    touched = [row for row in spelt if row is not None and counts[row]]
    unspelt = attested.counts(fold(grown.terms[row]) for row in touched) == 0
    respelt = _respelt(corpus, grown, compress(touched, unspelt), stream, splice.bounds)
    if respelt is None:
        return None
    strings += [form.removesuffix(TWIN) for row in touched for form in grown.forms_of(row)]
    lost = set(compress(strings, attested.counts(strings) == 0))

    order, now, was = by_count(counts, len(old))
    words = past["summary"]["words"] + added.words - removed.words
    kinds = np.concatenate([old.kinds, np.array(new_kinds, "U")])[order]
    whole = past.get("whole", [corpus.before, past["summary"]["words"]])
    return {
        **grown.reduced(order, counts / max(words, 1), respelt, lost),
        **attested.packed(),
        "counts": counts[order],
        "kinds": kinds,
        "stream": now[stream],
        "bounds": splice.bounds,
        "was": was,
        "dropped": len(old) - int(np.count_nonzero(was >= 0)),
        "since": corpus.before,
        # What is there now, less all that was added or removed since the last whole build.
        "whole": [whole[0] - 2 * len(corpus.removal()), whole[1] - 2 * removed.words],
        "summary": summary(words, kinds),
    }


def _extended(
    old: Lexicon, part: Lexicon, twins: dict[str, str], base: Vocabulary
) -> tuple[Vocabulary, Ints, list[str]]:
    """The old terms and then the new, the row there of each of the part's, and the new kinds."""
    rows, kinds = [], []
    terms: list[str] = []
    for term, kind in zip(part.terms, part.kinds.tolist()):
        row = old.term(key := fold(term))
        if row is None and (kind in (*NAMES, "PROPN") or base.term(key) is None):
            row = old.form(key)
        if key in twins and (row := old.spelt(term)) is not None:
            row = row if old.terms[row].islower() == term.islower() else None
        rows.append(len(old) + len(terms) if row is None else row)
        if row is None:
            terms.append(term)
            kinds.append(kind)
    forms = {key: rows[row] for key, row in part.forms() if old.term(key) is None}
    order = np.arange(len(old) + len(terms))
    grown = Vocabulary(old.extended(terms, forms, order, np.zeros(len(order))))
    return grown, np.array(rows, np.int32), kinds


def _respelt(
    corpus: Corpus, terms: Vocabulary, rows: Iterable[int], stream: Ints, bounds: Ints
) -> dict[int, str] | None:
    """Spellings that the remaining documents have, as "Smith" once "John Smith" has gone."""
    if not (rows := list(rows)):
        return {}
    spellings = []
    if network := corpus.network():
        keys = (name_key(key) for row in rows for key in (terms.terms[row], *terms.forms_of(row)))
        spellings = [network.names[node] for key in keys for node in network.find(key)]
    found = _first_for(terms, rows, spellings)
    if left := [row for row in rows if row not in found]:
        places = np.flatnonzero(np.isin(stream, left, kind="table"))
        first = places[np.unique(stream[places], return_index=True)[1]]
        uses = Uses(corpus.take(np.unique(bounds.searchsorted(first, "right") - 1).tolist()))
        found |= _first_for(terms, left, [*uses.spellings, *uses.phrase_names, *uses.form_names])
    return found if len(found) == len(rows) else None


def _first_for(terms: Vocabulary, rows: list[int], spellings: list[str]) -> dict[int, str]:
    first = {terms.spelt(text): text for text in reversed(spellings)}
    return {row: first[row] for row in rows if row in first}
