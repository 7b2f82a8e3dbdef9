"""The corpus's network: one node an entity, joined by typed links and by shared sentences."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence

import numpy as np

from textmine.api import Artifact, Corpus, builder
from textmine.artifacts.network import Network, edge_counts, node_counts
from textmine.toolkit.aliases import Name, is_acronym, merged, name_key
from textmine.toolkit.arrays import Ints, encode, row_ids
from textmine.toolkit.strings import StringMap, Strings
from textmine.toolkit.terms import NOT_NAMES

from .gazetteer import stems
from .growing import joined, known_nodes
from .network import CO_OCCURS, lookup_keys


@builder(name="network", provides="network", requires=("entities", "links"))
def corpus_network(corpus: Corpus) -> Artifact | None:
    """Merge entities across the corpus, and count the links between them."""
    addition = corpus.addition()
    if addition and (past := corpus.previous("network")):
        part = _network(addition, past)
        if part is None:
            return past
        return joined(past, part, part["known"], len(corpus) - len(addition))
    return _network(corpus, {})


def _network(corpus: Corpus, past: Artifact) -> Artifact | None:
    """With a `past`, `known` has each entity's node there, and no two have the same."""
    kinds, kind, bounds = corpus.column("entities", "type")
    if not len(kind):
        return None
    names, name, _ = corpus.column("entities", "name")
    written, mention = encode([(kinds[k], names[n]) for k, n in zip(kind.tolist(), name.tolist())])
    counts = dict(zip(written, np.bincount(mention).tolist()))
    leads = merged({n: c for n, c in counts.items() if n[0] not in NOT_NAMES}, one_text=False)
    normals, normal, _ = corpus.column("entities", "normal")
    leads |= _attested(written, mention, normals, normal, leads)
    old: dict[Name, int | None] = {}
    if past:
        heads = list(dict.fromkeys(leads.get(each, each) for each in written))
        old = dict(zip(heads, known_nodes(Network(past), heads, corpus.language)))
        standing = {row: head for head, row in old.items() if row is not None}
        same = {head: head if row is None else standing[row] for head, row in old.items()}
        leads = {each: same[leads.get(each, each)] for each in written}
    totals: Counter[tuple[str, str]] = Counter()
    for each, count in counts.items():
        totals[leads.get(each, each)] += count
    rows = {each: row for row, (each, _) in enumerate(totals.most_common())}
    node = np.array([rows[leads.get(each, each)] for each in written])[mention]
    offsets, sentence, _ = corpus.column("entities", "sentence")
    sources = np.column_stack([row_ids(bounds), np.array(offsets)[sentence]])

    spellings: list[list[str]] = [[text] for _, text in rows]
    for pair in np.unique(node * len(normals) + normal).tolist():
        spellings[pair // len(normals)].append(normals[pair % len(normals)])
    keys = {
        f"{key}\t{row}": row
        for (of, _), row in rows.items()
        for spelling in set(spellings[row] if of != "DEFINITION" else ())
        for key in lookup_keys(spelling, corpus.language, of == "PERSON")
    }
    for cached in (stems, name_key):  # They would pin this memory through the later builders.
        cached.cache_clear()
    labels, typed = _typed(corpus, node, bounds)
    named = np.array([of not in NOT_NAMES for of, _ in rows])
    node_kinds, node_kind = encode([of for of, _ in rows])
    return {
        **Strings.pack("names", (text for _, text in rows)),
        **Strings.pack(
            "spellings", ("\t".join(dict.fromkeys(s)).partition("\t")[2] for s in spellings)
        ),
        **StringMap.pack("keys", keys),
        "kinds": node_kinds,
        "kind": node_kind,
        **node_counts(node, sources, len(rows)),
        **edge_counts(node, sources, named, typed, len(labels)),
        "labels": [*labels, [CO_OCCURS, None]],
        "mention.nodes": node.astype(np.int32),
        "mention.sentences": sources.astype(np.int32),
        "mention.spans": np.column_stack(corpus.spans("entities")[:2]),
        "typed": typed.astype(np.int32),
        **({"known": [old[each] for each in rows]} if past else {}),
    }


def _attested(
    written: Sequence[Name],
    mention: Ints,
    normals: Sequence[str],
    normal: Ints,
    leads: Mapping[Name, Name],
) -> dict[Name, Name]:
    """An acronym goes with its expansion everywhere, if the texts that give one all agree."""
    given: dict[str, set[Name]] = defaultdict(set)
    for pair in np.unique(mention.astype(np.int64) * len(normals) + normal).tolist():
        name, spelling = written[pair // len(normals)], normals[pair % len(normals)]
        if name in leads and spelling != name[1] and is_acronym(spelling):
            given[spelling].add(leads[name])
    return {name: min(given[lead[1]]) for name, lead in leads.items() if len(given[lead[1]]) == 1}


def _typed(corpus: Corpus, node: Ints, bounds: Ints) -> tuple[list[list[str | None]], Ints]:
    """Each link as (head, tail, label, where or -1, a mention), and each label's type and role."""
    kinds, kind, link_bounds = corpus.column("links", "type")
    roles, role, _ = corpus.column("links", "role")
    labels, label = encode(list(zip(kind.tolist(), role.tolist())))

    def mentions(column: str) -> Ints:
        values, codes, _ = corpus.column("links", column)
        rows = np.array([-1 if value is None else value for value in values], np.int64)[codes]
        return np.where(rows < 0, -1, rows + bounds[row_ids(link_bounds)])

    head, tail, at = map(mentions, ("head", "tail", "at"))
    edges = np.column_stack([node[head], node[tail], label, np.where(at < 0, -1, node[at]), head])
    return [[kinds[k], roles[r]] for k, r in labels], edges[edges[:, 0] != edges[:, 1]]
