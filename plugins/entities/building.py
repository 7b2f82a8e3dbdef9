"""The corpus's network: one node an entity, joined by typed links and by shared sentences."""

import numpy as np

from textmine.api import Artifact, Corpus, builder, decided
from textmine.artifacts.network import Network, edge_counts, node_counts
from textmine.toolkit.aliases import acronyms, name_key
from textmine.toolkit.arrays import Ints, encode, row_ids
from textmine.toolkit.strings import StringMap, Strings
from textmine.toolkit.terms import NOT_NAMES

from .corrections import TOPIC, correct, corrections_in
from .gazetteer import stems
from .growing import joined, known_nodes
from .identifying import identified
from .network import CO_OCCURS, lookup_keys
from .persons import parsed
from .spellings import sound_key


@builder(name="network", provides="network", requires=("entities", "links", decided(TOPIC)))
def corpus_network(corpus: Corpus) -> Artifact | None:
    """Merge entities across the corpus, as users have corrected them, and count their links."""
    addition = corpus.addition()
    if addition and (past := corpus.previous("network")):
        part = _network(addition, past)
        grown = joined(past, part, part["known"], len(corpus) - len(addition)) if part else past
        return {**grown, "size": len(corpus)}
    return _network(corpus, {})


def _network(corpus: Corpus, past: Artifact) -> Artifact | None:
    """With a `past`, `known` has each entity's node there, and no two have the same."""
    starts, ends, bounds = corpus.spans("entities")
    if not len(starts):
        return None
    found, lang = identified(corpus), corpus.language.code
    correct(found, (c for c in corrections_in(corpus.decisions(TOPIC)) if c.lang == lang))
    kept = found.nodes >= 0
    if not kept.any():
        return None
    entity, old = found.nodes[kept], []
    if past:
        old = known_nodes(Network(past), found, corpus.language)
        standing = {row: at for at, row in enumerate(old) if row is not None}
        entity = np.array([at if row is None else standing[row] for at, row in enumerate(old)])[
            entity
        ]
    held, first, node, counts = np.unique(
        entity, return_index=True, return_inverse=True, return_counts=True
    )
    order = np.lexsort((first, -counts))
    held, node = held[order].tolist(), np.argsort(order)[node]
    entities = [found.entities[at] for at in held]
    offsets, sentence, _ = corpus.column("entities", "sentence")
    sources = np.column_stack([row_ids(bounds), np.array(offsets)[sentence]])[kept]

    spellings: list[list[str]] = [[text] for _, text in entities]
    size = len(found.spellings)
    pairs, uses = np.unique(node * size + found.spelt[kept], return_counts=True)
    for pair in pairs[np.argsort(-uses, kind="stable")].tolist():
        spellings[pair // size].append(found.spellings[pair % size])
    keys = {
        f"{key}\t{row}": row
        for row, (of, _) in enumerate(entities)
        for spelling in set(spellings[row] if of != "DEFINITION" else ())
        for key in lookup_keys(spelling, corpus.language, of == "PERSON")
    }
    # They would pin this memory through the later builders.
    for cached in (stems, name_key, acronyms, sound_key, parsed):
        cached.cache_clear()
    places = np.where(kept, np.cumsum(kept) - 1, -1)
    labels, typed = _typed(corpus, node, places, bounds)
    named = np.array([of not in NOT_NAMES for of, _ in entities])
    node_kinds, node_kind = encode([of for of, _ in entities])
    return {
        **Strings.pack("names", (text for _, text in entities)),
        **Strings.pack(
            "spellings", ("\t".join(dict.fromkeys(s)).partition("\t")[2] for s in spellings)
        ),
        **StringMap.pack("keys", keys),
        "kinds": node_kinds,
        "kind": node_kind,
        **node_counts(node, sources, len(entities)),
        **edge_counts(node, sources, named, typed, len(labels)),
        "labels": [*labels, [CO_OCCURS, None]],
        "mention.nodes": node.astype(np.int32),
        "mention.sentences": sources.astype(np.int32),
        "mention.spans": np.column_stack([starts, ends])[kept],
        "typed": typed.astype(np.int32),
        "references": _references(corpus, places, bounds),
        "parted": sorted({found.entities[at][1] for at in found.parted}),
        "size": len(corpus),
        **({"known": [old[at] for at in held]} if past else {}),
    }


def _mentions(corpus: Corpus, layer: str, column: str, places: Ints, bounds: Ints) -> Ints:
    """For a column of the entities' rows, their `places` among the kept mentions, or -1."""
    values, codes, own_bounds = corpus.column(layer, column)
    rows = np.array([-1 if value is None else value for value in values], np.int64)[codes]
    return np.where(rows < 0, -1, places[rows + bounds[row_ids(own_bounds)]])


def _typed(
    corpus: Corpus, node: Ints, places: Ints, bounds: Ints
) -> tuple[list[list[str | None]], Ints]:
    """Each link as (head, tail, label, where or -1, a mention), and each label's type and role."""
    kinds, kind, _ = corpus.column("links", "type")
    roles, role, _ = corpus.column("links", "role")
    labels, label = encode(list(zip(kind.tolist(), role.tolist())))
    head, tail, at = (_mentions(corpus, "links", c, places, bounds) for c in ("head", "tail", "at"))
    # One of the two may be what a pronoun stands for, in an earlier sentence.
    own = np.maximum(head, tail)
    edges = np.column_stack([node[head], node[tail], label, np.where(at < 0, -1, node[at]), own])
    kept = (edges[:, 0] != edges[:, 1]) & (np.minimum(head, tail) >= 0)
    return [[kinds[k], roles[r]] for k, r in labels], edges[kept]


def _references(corpus: Corpus, places: Ints, bounds: Ints) -> Ints:
    """Each reference as the mention that it stands for, a start and an end."""
    try:
        starts, ends, _ = corpus.spans("references")
    except KeyError:  # A workspace of format 1 lacks them.
        return np.zeros((0, 3), np.int32)
    found = np.column_stack(
        [_mentions(corpus, "references", "entity", places, bounds), starts, ends]
    )
    return found[found[:, 0] >= 0].astype(np.int32)
