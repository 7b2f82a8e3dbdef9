"""Bringing a lexicon up to date with a few added, removed and replaced documents."""

from collections import Counter
from collections.abc import Container, Iterable
from itertools import compress

import numpy as np
from numpy.typing import NDArray

from textmine.api import REVISED, Artifact, Corpus
from textmine.artifacts import Lexicon, Network
from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Ints
from textmine.toolkit.incremental import Splice, by_count, read_anew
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

    origins, removal, network = corpus.origins, corpus.removal(), corpus.network()
    afresh, revising = set[int](), bool(network and network.corrected)
    if network and revising:
        afresh, forms = _corrected(old, network)
        places = np.flatnonzero(np.isin(old.stream, [*afresh]))
        origins = read_anew(origins, old.bounds.searchsorted(places, "right") - 1)
        addition = removal = corpus.take(np.flatnonzero(origins >= corpus.before))
        old = Lexicon({**past, **old.reduced(np.arange(len(old)), old.frequency, {}, forms)})
    new = np.flatnonzero(origins >= corpus.before)
    added = Uses(addition, network, new)
    removed = added if revising else Uses(removal)
    known = np.fromiter(map(is_term, added.phrase_keys[0]), bool)
    part, twins = counted(corpus, added, lambda terms, kept: known, old)
    grown, rows, kinds = _extended(old, Lexicon(part), twins, corpus.space().base, afresh)
    more, splice = rows[part["stream"]], Splice(origins, old.bounds, part["bounds"])
    stream, gone = splice.of(old.stream, more), splice.gone(old.stream)
    counts = np.bincount(more, minlength=len(grown)) - np.bincount(gone, minlength=len(grown))
    counts[: len(old)] += old.counts

    attested.add(*added.attested(is_term))
    strings, times = removed.attested(is_term)
    attested.add(strings, -times)
    # A name that is too long to be a term's use may still have given a term its spelling.
    names, _ = compacted(*removal.column("entities", "name")[:2])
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
    whole = past.get("whole", [corpus.before, past["summary"]["words"]])
    # What is there now, less all that was added or removed since the last whole build.
    noted: Artifact = {"whole": [whole[0] - 2 * len(removal), whole[1] - 2 * removed.words]}
    if revising:
        noted = {REVISED: new} | ({"whole": whole} if "whole" in past else {})
    return {
        **grown.reduced(order, counts / max(words, 1), respelt, lost),
        **attested.packed(),
        "counts": counts[order],
        "kinds": kinds[order],
        "stream": now[stream],
        "bounds": splice.bounds,
        "was": was,
        "dropped": len(old) - int(np.count_nonzero(was >= 0)),
        "since": corpus.before,
        "summary": summary(words, kinds[order]),
        **noted,
    }


def _corrected(old: Lexicon, network: Network) -> tuple[set[int], set[str]]:
    """The terms that were mostly a corrected name, which are decided afresh from all their uses,
    and the forms that may now lead elsewhere.
    """
    changed = Counter[int | None]()
    for name, mentions in network.corrected.items():
        changed[old.spelt(name)] += mentions
    rows = {row for row, n in changed.items() if row is not None and 2 * n >= old.counts[row]}
    forms = {form.removesuffix(TWIN) for row in rows for form in old.forms_of(row)}
    return rows, forms | {fold(network.names[node]) for node in network.parted}


def _extended(
    old: Lexicon, part: Lexicon, twins: dict[str, str], base: Vocabulary, afresh: Container[int]
) -> tuple[Vocabulary, Ints, NDArray[np.str_]]:
    """The old terms and then the new, the row there of each of the part's, and all their kinds.

    Of the terms that are decided `afresh`, the part has the last word.
    """
    rows, kinds = [], dict[int, str]()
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
        if row is None or row in afresh:
            kinds.setdefault(rows[-1], kind)
    forms = {
        k: rows[row] for k, row in part.forms() if (own := old.term(k)) is None or own in afresh
    }
    every_kind = np.concatenate([old.kinds, part.kinds[: len(terms)]])
    every_kind[[*kinds]] = [*kinds.values()]
    order = np.arange(len(old) + len(terms))
    grown = Vocabulary(old.extended(terms, forms, order, np.zeros(len(order))))
    return grown, np.array(rows, np.int32), every_kind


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
