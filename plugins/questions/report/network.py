"""The report's picture of the entity network: the commonest names, and their strongest ties."""

from typing import Any

import numpy as np

from textmine.artifacts.entity_counts import EntityCounts
from textmine.toolkit.terms import NAMES

from .layouts import network_layout

_NODES, _TIES_EACH = 60, 3


def network_picture(entities: EntityCounts) -> dict[str, Any]:
    """Nodes are [name, type, documents, x, y], and edges [a, b, sentences, link or ""]."""
    networks = entities.networks
    documents = {
        (networks[each.lang].names[each.node], networks[each.lang].type(each.node)): each.documents
        for each in entities.commonest(_NODES, *NAMES)
    }
    places = {name: place for place, name in enumerate(documents)}
    if not places:
        return {"names": 0, "nodes": [], "edges": []}
    together = np.zeros((len(places), len(places)), int)
    links: dict[tuple[int, int], tuple[int, int, str]] = {}
    names = set(places)  # A name is one node in all the languages.
    for network in networks.values():
        named = {n: (network.names[n], network.type(n)) for n in network.of_type(*NAMES)}
        names.update(named.values())
        shown = {node: places[name] for node, name in named.items() if name in places}
        head, tail, label, at = network.edges.T
        other = np.where(at < 0, tail, at)  # A position ties a person to where it is held.
        rows = np.flatnonzero(np.isin(head, [*shown]) & np.isin(other, [*shown]))
        for row, typed in zip(rows, network.is_typed[rows]):
            a, b = shown[head[row]], shown[other[row]]
            together[a, b] = together[b, a] = max(together[a, b], network.weights[row])
            if typed:
                kind = network.labels[label[row]][0] if at[row] < 0 else network.names[tail[row]]
                links.setdefault((min(a, b), max(a, b)), (a, b, kind.replace("_", " ")))
    counts = [documents[name] for name in places]
    ties = (together / np.sqrt(np.outer(counts, counts))).clip(max=1)
    kept = ties >= np.sort(ties, axis=1)[:, -_TIES_EACH:][:, :1]
    kept |= kept.T
    edges = {(a, b): (a, b, "") for a, b in np.argwhere(np.triu(kept * ties)).tolist()} | links
    room = np.array([[0.02 + 0.0078 * min(len(name), 24), 0.092] for name, _ in places])
    points = network_layout(2.5 * ties * kept, room).round(3).tolist()
    return {
        "names": len(names),
        "nodes": [[*name, count, *point] for name, count, point in zip(places, counts, points)],
        "edges": [[a, b, int(together[a, b]), kind] for a, b, kind in edges.values()],
    }
