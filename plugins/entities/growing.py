"""A network from the mentions of some documents, and those of an earlier network that remain.

Only the nodes that gain or lose a mention, and the edges between those, are counted again.
"""

from collections.abc import Container, Iterable, Sequence
from typing import NamedTuple

import numpy as np

from textmine.api import Artifact, Corpus, Language
from textmine.artifacts.network import Network, edge_counts, node_counts
from textmine.toolkit.aliases import Name
from textmine.toolkit.arrays import Ints, Mask, encode
from textmine.toolkit.incremental import Splice, by_count, carried, closed_up, renumbering
from textmine.toolkit.numbering import compacted
from textmine.toolkit.people import given_name
from textmine.toolkit.spool import Spool
from textmine.toolkit.strings import StringMap, Strings
from textmine.toolkit.terms import NOT_NAMES

from .identifying import Identified
from .network import CO_OCCURS, lookup_keys
from .nodes import Wordings, described, renamed


class Mentions(NamedTuple):
    """Those of some documents, which have these `bounds`, with the `new` entities among them.

    Each has a spelling, and the name that its document gives it, as `worded`. The numbers of new
    nodes, documents and `wordings` follow those of the past.
    """

    bounds: Ints
    new: Sequence[Name] = ()
    nodes: Ints | Spool = np.zeros(0, np.int32)
    sentences: Ints | Spool = np.zeros((0, 3), np.int32)
    spans: Ints | Spool = np.zeros((0, 2), np.int32)
    worded: Ints | Spool = np.zeros((0, 2), np.int32)
    wordings: Sequence[str] = ()
    labels: Sequence[tuple[str, str | None]] = ()
    typed: Ints = np.zeros((0, 5), np.int32)
    references: Ints = np.zeros((0, 3), np.int32)
    parted: Sequence[str] = ()


_NO_NETWORK: Artifact = {
    **{k: v for n in ("names", "spellings", "wordings") for k, v in Strings.pack(n, []).items()},
    **StringMap.pack("keys", {}),
    **{n: np.zeros(0, np.int32) for n in ("kind", "mentions", "documents", "weights")},
    **{n: np.zeros((0, 2), np.int32) for n in ("mention.spans", "mention.wordings")},
    **{n: np.zeros((0, 3), np.int32) for n in ("first", "sources", "references")},
    "mention.nodes": np.zeros(0, np.int32),
    "mention.sentences": np.zeros((0, 3), np.int32),
    "edges": np.zeros((0, 4), np.int32),
    "typed": np.zeros((0, 5), np.int32),
    "kinds": [],
    "labels": [[CO_OCCURS, None]],
    "parted": [],
    "size": 0,
}


def known_nodes(past: Network, found: Identified, language: Language) -> list[int | None]:
    """For each name, the old node that goes by it, or else the only one that it is short for.

    A given name is short for nobody, and a document's own character is nobody else.
    """

    def family(kind: str) -> str:
        return kind if kind == "PERSON" or kind in NOT_NAMES else "name"

    def node(kind: str, text: str) -> int | None:
        key = lookup_keys(text, language)[0]
        rows = [row for row in past.find(key) if family(past.type(row)) == family(kind)]
        if kind in NOT_NAMES:
            return next((row for row in rows if past.names[row] == text), None)
        named = (row for row in rows if lookup_keys(past.names[row], language)[0] == key)
        return next(named, rows[0] if len(rows) == 1 and not given_name(text) else None)

    return [None if at in found.local else node(*name) for at, name in enumerate(found.entities)]


def joined(
    corpus: Corpus, past: Artifact, part: Mentions, origins: Ints, chosen: Container[str | None]
) -> Artifact | None:
    """Of the documents at `origins`, among the past's and then the part's. Users have `chosen`
    some names.
    """
    past = past or _NO_NETWORK
    bounds = past["mention.sentences"][:, 0].searchsorted(np.arange(past["size"] + 1))
    splice, old = Splice(origins, bounds, part.bounds), len(past["kind"])
    if not splice.bounds[-1]:
        return None
    lessened, touched = np.zeros((2, old + len(part.new)), bool)
    lessened[splice.gone(past["mention.nodes"])] = True
    mentions = np.zeros(len(touched), np.int64)
    for block, is_old in splice.blocks(past["mention.nodes"], part.nodes):
        np.add.at(mentions, block, 1)
        if not is_old:
            touched[block] = True
    order, now, was = by_count(mentions, old)
    touched, lessened = (touched | lessened)[order], lessened[order]
    rows = renumbering(origins, past["size"] + len(part.bounds) - 1)

    def own(name: str, more: Ints | Spool) -> Iterable[Ints]:
        return (block for block, _ in splice.blocks(past[f"mention.{name}"], more))

    def spooled(blocks: Iterable[Ints]) -> Ints:
        spool = corpus.spool(np.int32)
        for block in blocks:
            spool.append(block)
        return spool.array()

    table, wording = _wordings(past, part, own("wordings", part.worded))
    worded = spooled(map(wording.take, own("wordings", part.worded)))
    nodes = spooled(map(now.take, own("nodes", part.nodes)))
    sentences = spooled(np.c_[rows[b[:, 0]], b[:, 1:]] for b in own("sentences", part.sentences))
    spellings, called = (
        Wordings(nodes, worded[:, column], among, order, Strings(table, "wordings"))
        for column, among in enumerate((touched, lessened))
    )
    names = renamed(Network(past), spellings, called, chosen)
    kinds, kind = encode([*past["kinds"], *(of for of, _ in part.new)])
    kinds, kind = compacted(kinds, np.r_[past["kind"], kind[len(past["kinds"]) :]][order])

    counts = node_counts(nodes, sentences, len(order), touched)
    documents, first = carried(past["documents"], was), carried(past["first"], was)
    first[:, 0] = rows[first[:, 0]]
    documents[touched], first[touched] = counts["documents"][touched], counts["first"][touched]

    def remaining(own: Ints, more: Ints, column: int) -> Ints:
        """Rows that name a mention in this column, by document."""
        found = np.r_[own, more]
        found[len(own) :, column] += len(past["mention.nodes"])
        found[:, column] = splice.moved(found[:, column])
        found = found[found[:, column] >= 0]
        return found[np.argsort(sentences[found[:, column], 0], kind="stable")]

    labels, label = encode([*map(tuple, past["labels"][:-1]), *part.labels])
    more = _renumbered(part.typed, np.arange(len(now)), label[len(past["labels"]) - 1 :])
    typed = remaining(past["typed"], more, 4)
    used = np.bincount(typed[:, 2], minlength=len(labels)) > 0
    label = closed_up(used)
    typed, plain = _renumbered(typed, now, label), int(np.count_nonzero(used))
    named = np.array([of not in NOT_NAMES for of in kinds])[kind]
    counted = edge_counts(nodes, sentences, named, typed, plain, touched)
    edges = _renumbered(past["edges"], now, np.r_[label[: len(past["labels"]) - 1], plain])
    return {
        **described(past, part.new, spellings, names, now, corpus.language),
        **table,
        "kinds": kinds,
        "kind": kind,
        "mentions": mentions[order],
        "documents": documents,
        "first": first,
        **_edges({**past, "edges": edges}, counted, touched, rows, plain),
        "labels": [*(list(labels[row]) for row in np.flatnonzero(used)), [CO_OCCURS, None]],
        "mention.nodes": nodes,
        "mention.sentences": sentences,
        "mention.spans": spooled(own("spans", part.spans)),
        "mention.wordings": worded,
        "typed": typed,
        "references": remaining(past["references"], part.references, 0),
        "parted": sorted({*past["parted"], *part.parted}),
        "size": len(origins),
    }


def _wordings(past: Artifact, part: Mentions, worded: Iterable[Ints]) -> tuple[Artifact, Ints]:
    """The packed wordings that the mentions have, and the place among them of each earlier one."""
    old = Strings(past, "wordings")
    used = np.zeros(len(old) + len(part.wordings), bool)
    for block in worded:
        used[block] = True
    return old.taken("wordings", np.flatnonzero(used), part.wordings), closed_up(used)


def _renumbered(edges: Ints, nodes: Ints, labels: Ints) -> Ints:
    # The -1 of a link that is held nowhere stays so.
    found, nodes = edges.copy(), np.append(nodes, -1).astype(np.int32)
    for column, now in enumerate((nodes, nodes, labels, nodes)):
        found[:, column] = now[edges[:, column]]
    return found


def _edges(past: Artifact, counted: Artifact, touched: Mask, rows: Ints, plain: int) -> Artifact:
    """The `counted` edges replace the past's between `touched` nodes. Documents get new `rows`."""
    edges, touched = past["edges"], np.append(touched, True)
    turned = np.flatnonzero((edges[:, 2] == plain) & (edges[:, 0] > edges[:, 1]))
    edges[turned, :2] = edges[turned, 1::-1]
    kept = np.r_[~(touched[edges[:, 0]] & touched[edges[:, 1]]), counted["weights"] > 0]
    weights = np.r_[past["weights"], counted["weights"]] * kept
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(kept)]
    sources = np.r_[past["sources"], counted["sources"]]
    sources[: len(edges), 0] = rows[past["sources"][:, 0]]
    return {
        "edges": np.r_[edges, counted["edges"]].take(order, axis=0),
        "weights": weights[order],
        "sources": sources.take(order, axis=0),
    }
