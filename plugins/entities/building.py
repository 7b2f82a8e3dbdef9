"""The corpus's network: one node an entity, joined by typed links and by shared sentences."""

from collections.abc import Sequence
from dataclasses import asdict

import numpy as np

from textmine.api import REVISED, Artifact, Corpus, builder, decided
from textmine.artifacts.network import Network
from textmine.toolkit.aliases import acronyms, name_key
from textmine.toolkit.arrays import Ints, bounds_of, encode
from textmine.toolkit.incremental import closed_up, read_anew
from textmine.toolkit.strings import Strings

from .corrections import TOPIC, Correction, correct, corrections_in
from .gazetteer import stems
from .growing import Mentions, joined, known_nodes
from .identifying import Identified, identified
from .persons import parsed
from .reading import Reading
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
    _forget_names()
    network = joined(corpus, past, part, origins, chosen)
    _forget_names()
    return network and {**network, **revised, "corrections": [*map(asdict, corrections)]}


def _forget_names() -> None:
    """The caches would pin their memory through all that follows."""
    for cached in (stems, name_key, acronyms, sound_key, parsed):
        cached.cache_clear()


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
            read = Reading(corpus.take(change.documents))
            part = _mentions(corpus, read, past, change.found, change.known)
            origins = read_anew(corpus.origins, change.documents)
            return past, part, origins, {REVISED: change.documents, "corrected": change.names}
    return {}, _identified(corpus, {}, corrections), np.arange(len(corpus)), {}


def _identified(corpus: Corpus, past: Artifact, corrections: list[Correction]) -> Mentions:
    read = Reading(corpus)
    if not len(read.rows):
        return Mentions(read.bounds)
    found = identified(corpus, read)
    correct(found, corrections)
    known = known_nodes(Network(past), found, corpus.language) if past else []
    return _mentions(corpus, read, past, found, known or [None] * len(found.entities))


def _mentions(
    corpus: Corpus, read: Reading, past: Artifact, found: Identified, known: Sequence[int | None]
) -> Mentions:
    """Their nodes are the past's where those are `known`, and the new ones follow."""
    held, first = np.unique(found.nodes[found.nodes >= 0], return_index=True)
    if not len(held):
        return Mentions(np.zeros_like(read.bounds))
    node_of = np.array([-1 if node is None else node for node in (*known, None)], np.int32)
    held = held[np.argsort(first)]
    new = held[node_of[held] < 0]
    node_of[new] = len(past.get("kind", ())) + np.arange(len(new))
    wordings, wording = encode([*found.spellings, *read.columns["name"][0]])
    wording += len(Strings(past, "wordings")) if past else 0
    spelling, name = np.split(wording, [len(found.spellings)])

    nodes, sentences, spans, worded = map(corpus.spool, [np.int32] * 4)
    lengths, passed, typed, references = np.zeros(len(read.bounds) - 1, np.int64), 0, [], []
    tables = (table.pieces() for table in (read.places, read.links, read.references))
    for places, links, referring in zip(*tables):
        uses = found.rows[passed : passed + len(places)]
        passed += len(places)
        node = np.append(node_of[found.nodes[uses]], -1)
        kept = node[:-1] >= 0
        # Like `node`, it leads from -1 to -1.
        now = np.append(np.where(kept, len(nodes) + closed_up(kept), -1), -1)
        typed.append(_typed(links, node, now))
        referring = np.c_[now[referring[:, 0]], referring[:, 1:]]
        references.append(referring[referring[:, 0] >= 0].astype(np.int32))
        places, uses = places[kept], uses[kept]
        np.add.at(lengths, places[:, 0], 1)
        places[:, 0] += past.get("size", 0)
        nodes.append(node[node >= 0])
        sentences.append(places[:, :3])
        spans.append(places[:, 3:5])
        worded.append(np.c_[spelling[found.spelt[uses]], name[places[:, 5]]])
    return Mentions(
        bounds_of(lengths),
        [found.entities[at] for at in new.tolist()],
        nodes,
        sentences,
        spans,
        worded,
        wordings,
        read.labels,
        np.concatenate(typed),
        np.concatenate(references),
        [found.entities[at][1] for at in found.parted],
    )


def _typed(links: Ints, node: Ints, now: Ints) -> Ints:
    """Each link between two nodes, followed by a mention in its sentence."""
    head, tail, at, label = links.T
    # One of the two may be what a pronoun stands for, in an earlier sentence.
    edges = np.column_stack([node[head], node[tail], label, node[at], now[np.maximum(head, tail)]])
    return edges[(edges[:, 0] != edges[:, 1]) & (edges[:, :2] >= 0).all(axis=1)].astype(np.int32)
