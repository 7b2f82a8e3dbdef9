"""How two entities are connected: in a sentence, in adjacent ones, or through others."""

from collections.abc import Iterator, Sequence

import numpy as np

from textmine.toolkit.arrays import Ints

from .network import CO_OCCURS, Link, Search

ADJACENT, SAME_DOCUMENT = "adjacent_sentences", "same_document"
LONGEST_PATH = 4
_SHOWN = 3
# Names within so many sentences are in one story, which says more than a chain through others.
_PASSAGE = 20
# That two people are both in a country says little.
_THROUGH_A_PLACE = 3.0

_Pair = tuple[int, int]


def between(search: Search, pairs: Sequence[_Pair]) -> tuple[_Pair, list[Link]]:
    """The first pair of nodes that is named together, or else the first pair, with its links."""
    for pair in pairs:
        if rows := _joining(search, *pair):
            return pair, [*search.links(rows)]
    near = [_nearest(search, *pair) for pair in pairs]
    for pair, found in zip(pairs, near):
        if found and found[0] <= _PASSAGE:
            return pair, [found[1]]
    chain = [*search.links(_path(search, *pairs[0]))]
    return pairs[0], chain or [found[1] for found in near[:1] if found]


def remoteness(links: Sequence[Link]) -> tuple[bool, int, bool]:
    """Least where two are named in one sentence, and most where nothing connects them."""
    names = {name for link in links for name in (link.head, link.tail)}
    return not links, len(names), any(link.type in (ADJACENT, SAME_DOCUMENT) for link in links)


def _joining(search: Search, a: int, b: int) -> list[int]:
    edges = search.network.edges
    joins = ((edges[:, 0] == a) & (edges[:, 1] == b)) | ((edges[:, 0] == b) & (edges[:, 1] == a))
    return np.flatnonzero(joins)[:_SHOWN].tolist()


def _nearest(search: Search, a: int, b: int) -> tuple[int, Link] | None:
    """How far apart the two closest sentences of one document are that name them, and those."""
    lang, names = search.language.code, search.network.names
    index = search.built.index(lang)
    starts = [search.counts.positions(lang, node) for node in (a, b)]
    if not (len(starts[0]) and len(starts[1])):
        return None
    ours, theirs = (np.unique(index.sentences_at(each)) for each in starts)
    sides = (theirs.searchsorted(ours) + np.array([[-1], [0]])).clip(0, len(theirs) - 1)
    pairs = np.sort(np.column_stack([np.tile(ours, 2), theirs[sides].ravel()]))
    documents = index.documents_at(index.sentence_bounds[pairs])
    pairs = np.unique(pairs[documents[:, 0] == documents[:, 1]], axis=0)
    if not len(pairs):
        return None
    gaps = pairs[:, 1] - pairs[:, 0]
    best, gap = pairs[gaps.argmin()], int(gaps.min())
    first, stop = index.sentence_bounds[best], index.sentence_bounds[best + 1]
    quoted = search.quoted(
        np.column_stack([index.documents_at(first), *index.offsets(first, stop)])
    )
    kind, glue = [(CO_OCCURS, ""), (ADJACENT, " "), (SAME_DOCUMENT, " … ")][min(gap, 2)]
    text = glue.join(sentence for sentence, _ in quoted[: gap + 1])
    times = int((gaps == gap).sum())
    return gap, Link(kind, names[a], names[b], None, None, times, text, quoted[0][1])


def _path(search: Search, source: int, target: int) -> list[int]:
    """The edges along a shortest chain of names, by typed and heavy links where it can."""
    network = search.network
    named, places = np.zeros((2, len(network.names)), bool)
    named[network.of_type()] = named[[source, target]] = places[network.of_type("PLACE")] = True
    ends = network.edges[:, :2]
    cost = np.where(network.is_typed, 0.3, 1) / np.sqrt(network.weights)
    cost += _THROUGH_A_PLACE * places[ends].any(axis=1)
    usable = named[ends].all(axis=1)
    total, before = np.full(len(named), np.inf), np.full(len(named), -1)
    total[source] = 0
    for _ in range(LONGEST_PATH):
        reached = np.isfinite(total)[ends]
        rows = np.flatnonzero(usable & (reached[:, 0] != reached[:, 1]))
        old, new = (ends[rows, side.astype(int)] for side in (reached[rows, 1], reached[rows, 0]))
        costs = total[old] + cost[rows]
        order = np.argsort(costs, kind="stable")
        best = order[np.unique(new[order], return_index=True)[1]]
        total[new[best]], before[new[best]] = costs[best], old[best]
        if before[target] >= 0:
            return list(_back(search, before, target))[::-1]
    return []


def _back(search: Search, before: Ints, node: int) -> Iterator[int]:
    while (previous := before[node]) >= 0:
        yield from _joining(search, node, previous)[::-1]
        node = previous
