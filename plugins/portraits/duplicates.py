"""Documents that repeat one another, wholly or nearly, found by MinHash."""

import numpy as np

from textmine.api import Artifact, Corpus, Workspace, builder, document_field
from textmine.artifacts import Duplicates
from textmine.toolkit.arrays import Ints
from textmine.toolkit.incremental import renumbering
from textmine.toolkit.minhash import OVERLAP, as_sets, bands_of, leaders_of, sources_of, word_pairs


@builder(provides="duplicates", requires="tokens", edits=True)
def duplicates(corpus: Corpus, *, overlap: float = OVERLAP) -> Artifact:
    """Find the documents that have this `overlap` of their word pairs with an earlier one."""
    addition, rows = corpus.addition(), np.arange(len(corpus))
    if addition is not None and (past := corpus.previous("duplicates")):
        bands = np.concatenate([past["bands"], *addition.map(_bands)])[corpus.origins]
        leaders = leaders_of(bands)
        first = _settled(past, corpus.origins, leaders)
    else:
        bands = np.concatenate([*corpus.map(_bands)])
        leaders, first = leaders_of(bands), np.full(len(rows), -1)
    asked = rows[(first < 0) & (leaders.min(axis=1) < rows)]
    first = np.where(first < 0, rows, first)
    first[asked] = _sources(corpus, asked, leaders[asked], overlap)
    while (first != first[first]).any():
        first = first[first]
    repeats = np.flatnonzero(first != rows)
    return {"repeats": repeats, "originals": first[repeats], "bands": bands, "overlap": overlap}


def _bands(part: Corpus) -> Ints:
    return bands_of(*word_pairs(part.column))


def _shingles(part: Corpus) -> tuple[Ints, Ints]:
    return as_sets(*word_pairs(part.column))


def _settled(past: Artifact, origins: Ints, leaders: Ints) -> Ints:
    """Each document's original, or -1 where it or another of its group has new leaders."""
    before = len(past["bands"])
    kept, first = np.flatnonzero(origins < before), np.full(len(origins), -1)
    groups = Duplicates(past).first(before)[origins[kept]]
    changed = origins[leaders[kept]] != leaders_of(past["bands"])[origins[kept]]
    now = renumbering(np.where(origins < before, origins, -1), before)
    first[kept] = np.where(np.isin(groups, groups[changed.any(axis=1)]), -1, now[groups])
    return first


def _sources(corpus: Corpus, rows: Ints, leaders: Ints, overlap: float) -> Ints:
    """The first leader that each of these documents repeats, or itself."""
    read = np.zeros(len(corpus), bool)
    read[rows] = read[leaders] = True
    taken, places = np.flatnonzero(read), read.cumsum(dtype=np.int32) - 1
    items, sizes = corpus.spool(np.uint32), corpus.spool(np.int64)
    for hashes, counts in corpus.take(taken).map(_shingles):
        items.append(hashes)
        sizes.append(counts)
    return taken[sources_of(places[rows], places[leaders], items.array(), sizes.array(), overlap)]


@document_field
def repeat(workspace: Workspace, lang: str) -> list[str] | None:
    """Whether a document repeats an earlier one: "yes" or "no"."""
    built = workspace.built
    if not built.artifact(lang, Duplicates.NAME):
        return None
    found = np.full(built.languages[lang].documents, "no", object)
    found[built.duplicates(lang).repeats] = "yes"
    return found.tolist()
