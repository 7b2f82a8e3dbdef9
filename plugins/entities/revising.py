"""Applying new corrections to a stored network, with no need to identify its names again."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from textmine.api import Artifact, Corpus
from textmine.artifacts import Network
from textmine.toolkit.aliases import Name, name_key
from textmine.toolkit.arrays import Ints, row_ids
from textmine.toolkit.numbering import Coded, compacted
from textmine.toolkit.strings import Strings

from .corrections import Correction, correct
from .identifying import Identified


@dataclass(frozen=True)
class Revision:
    """The `documents` in which a mention changed, as they are now `found`.

    `known` has the stored node of each entity, or None, and `names` counts the changed
    mentions by the term that they had.
    """

    documents: Ints
    found: Identified
    known: list[int | None]
    names: dict[str, int]


def revision(corpus: Corpus, past: Artifact, corrections: Sequence[Correction]) -> Revision:
    network, wordings = Network(past), Strings(past, "wordings")
    nodes, worded = past["mention.nodes"], past["mention.wordings"]
    meant = {name_key(name) for each in corrections for name in (each.name, each.other) if name}
    held = sorted({node for key in meant for node in network.find(key)})
    at, apart = np.flatnonzero(np.isin(nodes, held)), network.parted
    before = [(network.type(node), network.names[node]) for node in held]
    found = _by_mention(
        before.copy(),
        np.searchsorted(held, nodes[at]),
        compacted(wordings, worded[at, 0]),
        {place for place, node in enumerate(held) if node in apart},
    )
    correct(found, corrections)
    # An entity that is new, or has another type, is numbered after the stored ones.
    size = len(network.names)
    numbers = [
        held[place] if before[place : place + 1] == [entity] else size + place
        for place, entity in enumerate(found.entities)
    ]
    now = nodes.copy()
    now[at] = np.array([*numbers, -1])[found.nodes]
    changed = np.flatnonzero(now != nodes)
    documents = np.unique(past["mention.sentences"][changed, 0])

    rows = _stored_mentions(corpus.take(documents), past, documents)
    kept = (rows >= 0) & (now[rows] >= 0)
    left, local = np.unique(now[rows[kept]], return_inverse=True)
    entities = [
        (network.type(node), network.names[node]) if node < size else found.entities[node - size]
        for node in left.tolist()
    ]
    own = np.full(len(rows), -1)
    own[kept] = local
    parted = set(np.flatnonzero(np.isin(left, [numbers[place] for place in found.parted])).tolist())
    names = Counter(
        network.names[node] if node in apart else wordings[name]
        for node, name in zip(nodes[changed].tolist(), worded[changed, 1].tolist())
    )
    return Revision(
        documents,
        _by_mention(entities, own, compacted(wordings, worded[rows, 0]), parted),
        [node if node < size else None for node in left.tolist()],
        dict(names),
    )


def _by_mention(entities: list[Name], nodes: Ints, spelt: Coded, parted: set[int]) -> Identified:
    """Each mention is a use of its own."""
    rows = np.arange(len(nodes))
    return Identified(entities, nodes, *spelt, set(), parted, rows, np.ones_like(rows))


def _stored_mentions(corpus: Corpus, past: Artifact, documents: Ints) -> Ints:
    """For each row of these documents' `entities`, its mention in the network, or -1."""
    at = np.flatnonzero(np.isin(past["mention.sentences"][:, 0], documents))
    placed = np.c_[past["mention.sentences"][at, 0], past["mention.spans"][at]]
    mentions = defaultdict(list)
    for mention, place in zip(at.tolist(), placed.tolist()):
        mentions[tuple(place)].append(mention)
    starts, ends, bounds = corpus.spans("entities")
    places = zip(documents[row_ids(bounds)].tolist(), starts.tolist(), ends.tolist())
    # Of two rows with one span, the name comes first, and only a name may have been dropped.
    found = [same.pop() if (same := mentions[place]) else -1 for place in reversed([*places])]
    return np.array(found[::-1], np.int64)
