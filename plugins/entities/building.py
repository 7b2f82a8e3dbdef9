"""The corpus's network: one node an entity, joined by typed links and by shared sentences."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from textmine.api import REVISED, Artifact, Corpus, builder, decided
from textmine.artifacts.network import Network
from textmine.toolkit.aliases import acronyms, name_key
from textmine.toolkit.arrays import Ints, encode, row_ids
from textmine.toolkit.incremental import read_anew

from .corrections import TOPIC, Correction, correct, corrections_in
from .gazetteer import stems
from .growing import Mentions, joined, known_nodes
from .identifying import Identified, identified
from .persons import parsed
from .revising import revision
from .spellings import sound_key


@builder(
    name="network",
    provides="network",
    requires=("sentences", "entities", "links", decided(TOPIC)),
    edits=True,
    revises=True,
)
def corpus_network(corpus: Corpus) -> Artifact | None:
    """Merge entities across the corpus, as users have corrected them, and count their links."""
    corrections = corrections_in(corpus.decisions(TOPIC))
    past, part, origins, revised = _change(corpus, corrections)
    chosen = {name for each in corrections for name in (each.name, each.other)}
    network = joined(past, part, origins, corpus.language, chosen)
    # They would pin this memory through the later builders.
    for cached in (stems, name_key, acronyms, sound_key, parsed):
        cached.cache_clear()
    return network and {**network, **revised, "corrections": [*map(asdict, corrections)]}


def _change(
    corpus: Corpus, corrections: list[Correction]
) -> tuple[Artifact, Mentions, Ints, Artifact]:
    """The network to go on from, what to add, the origins, and what corrections have revised."""
    if (addition := corpus.addition()) is not None and (past := corpus.previous("network")):
        return past, _identified(addition, past, corrections), corpus.origins, {}
    if corpus.before == len(corpus) and not corpus.added and (past := corpus.previous("network")):
        done = corrections_in(past.get("corrections"))
        if done == corrections[: len(done)] and (new := corrections[len(done) :]):
            change = revision(corpus, past, new)
            part = _mentions(corpus.take(change.documents), past, change.found, change.known)
            origins = read_anew(corpus.origins, change.documents)
            return past, part, origins, {REVISED: change.documents, "corrected": change.names}
    return {}, _identified(corpus, {}, corrections), np.arange(len(corpus)), {}


def _identified(corpus: Corpus, past: Artifact, corrections: list[Correction]) -> Mentions:
    if not len(corpus.spans("entities")[0]):
        return Mentions(len(corpus))
    found = identified(corpus)
    correct(found, corrections)
    known = known_nodes(Network(past), found, corpus.language) if past else []
    return _mentions(corpus, past, found, known or [None] * len(found.entities))


def _mentions(
    corpus: Corpus, past: Artifact, found: Identified, known: Sequence[int | None]
) -> Mentions:
    """Their nodes are the past's where those are `known`, and the new ones follow."""
    if not (kept := found.nodes >= 0).any():
        return Mentions(len(corpus))
    starts, ends, bounds = corpus.spans("entities")
    node_of = np.array([-1 if node is None else node for node in known], np.int32)
    held, first = np.unique(found.nodes[kept], return_index=True)
    held = held[np.argsort(first)]
    new = held[node_of[held] < 0]
    node_of[new] = len(past.get("kind", ())) + np.arange(len(new))
    node, places = node_of[found.nodes[kept]], np.where(kept, np.cumsum(kept) - 1, -1)
    names, name, _ = corpus.column("entities", "name")
    wordings, wording = encode([*found.spellings, *names])
    return Mentions(
        len(corpus),
        [found.entities[at] for at in new.tolist()],
        node,
        _sentences(corpus, starts, bounds)[kept],
        np.column_stack([starts, ends])[kept],
        wording[np.column_stack([found.spelt, len(found.spellings) + name])[kept]],
        wordings,
        *_typed(corpus, node, places, bounds),
        _references(corpus, places, bounds),
        [found.entities[at][1] for at in found.parted],
    )


def _sentences(corpus: Corpus, starts: Ints, bounds: Ints) -> Ints:
    """For each offset, its document, and the start and end of its sentence."""
    openings, closings, held = corpus.spans("sentences")
    documents = row_ids(bounds)
    keys = row_ids(held).astype(np.int64) << 32 | openings
    at = keys.searchsorted(documents.astype(np.int64) << 32 | starts, "right") - 1
    at = np.maximum(at, held[documents])
    return np.column_stack([documents, openings[at], closings[at]])


def _linked(corpus: Corpus, layer: str, column: str, places: Ints, bounds: Ints) -> Ints:
    """For a column of the entities' rows, their `places` among the kept mentions, or -1."""
    values, codes, own_bounds = corpus.column(layer, column)
    rows = np.array([-1 if value is None else value for value in values], np.int64)[codes]
    return np.where(rows < 0, -1, places[rows + bounds[row_ids(own_bounds)]])


def _typed(
    corpus: Corpus, node: Ints, places: Ints, bounds: Ints
) -> tuple[list[tuple[str, str | None]], Ints]:
    """Each label's type and role, and each link as (head, tail, label, where or -1, a mention)."""
    kinds, kind, _ = corpus.column("links", "type")
    roles, role, _ = corpus.column("links", "role")
    labels, label = encode(zip(kind.tolist(), role.tolist()))
    head, tail, at = (_linked(corpus, "links", c, places, bounds) for c in ("head", "tail", "at"))
    # One of the two may be what a pronoun stands for, in an earlier sentence.
    own = np.maximum(head, tail)
    edges = np.column_stack([node[head], node[tail], label, np.where(at < 0, -1, node[at]), own])
    kept = (edges[:, 0] != edges[:, 1]) & (np.minimum(head, tail) >= 0)
    return [(kinds[k], roles[r]) for k, r in labels], edges[kept].astype(np.int32)


def _references(corpus: Corpus, places: Ints, bounds: Ints) -> Ints:
    """Each reference as the mention that it stands for, a start and an end."""
    try:
        starts, ends, _ = corpus.spans("references")
    except KeyError:  # A workspace of format 1 lacks them.
        return np.zeros((0, 3), np.int32)
    found = np.column_stack([_linked(corpus, "references", "entity", places, bounds), starts, ends])
    return found[found[:, 0] >= 0].astype(np.int32)
