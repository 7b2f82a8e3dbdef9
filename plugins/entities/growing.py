"""Adding the network of a few documents to that of a large corpus."""

from collections.abc import Sequence

import numpy as np

from textmine.api import Artifact, Language
from textmine.artifacts import Network
from textmine.toolkit.arrays import Ints, encode
from textmine.toolkit.incremental import by_count
from textmine.toolkit.people import given_name
from textmine.toolkit.strings import StringMap, Strings
from textmine.toolkit.terms import NOT_NAMES

from .identifying import Identified
from .network import lookup_keys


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


def joined(past: Artifact, part: Artifact, known: Sequence[int | None], since: int) -> Artifact:
    """One network. `known` has the old node of each of the part's; `since` documents are old."""
    old = len(past["kind"])
    new = np.flatnonzero([row is None for row in known])
    node = np.array([row or 0 for row in known], np.int64)
    node[new] = old + np.arange(len(new))
    totals = {name: np.pad(past[name], (0, len(new))) for name in ("mentions", "documents")}
    for name, total in totals.items():
        total[node] += part[name]
    order, now, _ = by_count(totals["mentions"], old)

    texts, spellings = [*Strings(past, "names")], [*Strings(past, "spellings")]
    for row, text, others in zip(node, Strings(part, "names"), Strings(part, "spellings")):
        if row >= old:
            texts.append(text)
            spellings.append(others)
        else:
            every = dict.fromkeys([*spellings[row].split("\t"), text, *others.split("\t")])
            spellings[row] = "\t".join(each for each in every if each and each != texts[row])
    before, local, keys = Network(past), StringMap(part, "keys"), {}
    for entry, row in zip(local.keys, node[local.rows].tolist()):
        key = entry.partition("\t")[0]
        if row >= old or row not in before.find(key):
            keys[f"{key}\t{row}@{since}"] = int(now[row])
    kinds, kind = encode([*past["kinds"], *part["kinds"]])
    shift = np.array([since, 0, 0], np.int32)
    later = np.array([len(past["mention.nodes"]), 0, 0], np.int32)
    return {
        **Strings.pack("names", map(texts.__getitem__, order.tolist())),
        **Strings.pack("spellings", map(spellings.__getitem__, order.tolist())),
        **before.keys.extended("keys", now, keys),
        **{name: total[order] for name, total in totals.items()},
        "kinds": kinds,
        "kind": np.r_[past["kind"], kind[len(past["kinds"]) + part["kind"][new]]][order],
        "first": np.r_[past["first"], part["first"][new] + shift][order],
        "mention.nodes": now[np.r_[past["mention.nodes"], node[part["mention.nodes"]]]],
        "mention.sentences": np.r_[past["mention.sentences"], part["mention.sentences"] + shift],
        "mention.spans": np.r_[past["mention.spans"], part["mention.spans"]],
        "references": np.r_[past["references"], part["references"] + later],
        "parted": sorted({*past["parted"], *part["parted"]}),
        **_edges(past, {**part, "sources": part["sources"] + shift}, now, now[node]),
    }


def _edges(past: Artifact, part: Artifact, now: Ints, node: Ints) -> Artifact:
    """`now` and `node` have the new numbers of the past's nodes and of the part's."""
    typed, label = encode([*map(tuple, past["labels"][:-1] + part["labels"][:-1])])
    shared, split = len(typed), len(past["labels"]) - 1

    def moved(edges: Ints, nodes: Ints, labels: Ints) -> Ints:
        # The -1 of a link that is held nowhere stays so.
        found: Ints = np.append(nodes, np.int32(-1))[np.where([1, 1, 0, 1], edges, 0)]
        found[:, 2] = np.append(labels, shared)[edges[:, 2]]
        turned = (found[:, 2] == shared) & (found[:, 0] > found[:, 1])
        found[turned, :2] = found[turned, 1::-1]
        return found

    edges, links = (
        np.r_[
            moved(past[name][:, :4], now, label[:split]),
            moved(part[name][:, :4], node, label[split:]),
        ]
        for name in ("edges", "typed")
    )
    heads = np.r_[past["typed"][:, 4], part["typed"][:, 4] + len(past["mention.nodes"])]
    weights = np.r_[past["weights"], part["weights"]]
    rows = np.flatnonzero(np.isin(edges[:, :2], node).all(axis=1))
    _, first, same = np.unique(edges[rows], axis=0, return_index=True, return_inverse=True)
    sums = np.bincount(same.ravel(), weights[rows])
    weights[rows] = 0
    weights[rows[first]] = sums
    # Two names with a typed link have no other.
    pairs = np.sort(edges[rows, :2]).astype(np.int64) @ [len(now), 1]
    plain = edges[rows, 2] == shared
    weights[rows[plain & np.isin(pairs, pairs[~plain])]] = 0
    order = np.argsort(-weights, kind="stable")[: np.count_nonzero(weights)]
    return {
        "labels": [*map(list, typed), past["labels"][-1]],
        "typed": np.column_stack([links, heads]),
        "edges": edges[order],
        "weights": weights[order],
        "sources": np.r_[past["sources"], part["sources"]][order],
    }
