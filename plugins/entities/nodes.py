"""The names, spellings and keys of a network's nodes, from the wording of their mentions."""

from collections import defaultdict
from collections.abc import Container, Sequence

import numpy as np

from textmine.api import Artifact, Language
from textmine.artifacts import Network
from textmine.toolkit.aliases import Name
from textmine.toolkit.arrays import Ints
from textmine.toolkit.strings import StringMap, Strings

from .network import lookup_keys


def wordings_by_node(nodes: Ints, codes: Ints, table: Strings) -> dict[int, list[str]]:
    """For each of these mentions' nodes, their texts in the table, the commonest first."""
    pairs, uses = np.unique(nodes.astype(np.int64) << 32 | codes, return_counts=True)
    found = defaultdict(list)
    for pair in pairs[np.argsort(-uses, kind="stable")].tolist():
        found[pair >> 32].append(table[pair & 0xFFFFFFFF])
    return found


def renamed(
    past: Network,
    spellings: dict[int, list[str]],
    names: dict[int, list[str]],
    chosen: Container[str | None],
) -> dict[int, str]:
    """Other names for the nodes whose own no mention has any more, unless a user has chosen it.

    `names` has what the remaining documents call each node that lost a mention.
    """
    return {
        node: left[0]
        for node, left in names.items()
        if (name := past.names[node]) not in chosen and name not in (*left, *spellings[node])
    }


def described(
    past: Artifact,
    new: Sequence[Name],
    spellings: dict[int, list[str]],
    names: dict[int, str],
    now: Ints,
    language: Language,
) -> Artifact:
    """The past's nodes and the `new` ones, in the rows `now`. Some have new spellings or names."""
    before, old = Network(past), len(now) - len(new)
    texts, aliases, keys = list[str](), list[str](), dict[str, int]()
    rows, unchanged, serial = now.tolist(), now[:old].copy(), past.get("serial", old)
    for node, spelt in spellings.items():
        kind, name = (before.type(node), before.names[node]) if node < old else new[node - old]
        every = [*dict.fromkeys([names.get(node, name), *spelt])]
        texts.append(every[0])
        aliases.append("\t".join(every[1:]))
        if node < old:
            if {name, *before.aliases(node)} == set(every):
                continue
            unchanged[node] = -1
        # What follows the tab only keeps apart the keys that several nodes have.
        for spelling in every if kind != "DEFINITION" else ():
            for key in lookup_keys(spelling, language, kind == "PERSON"):
                keys[f"{key}\t{serial}"] = rows[node]
        serial += 1
    sources = np.empty(np.count_nonzero(now >= 0), np.int64)
    sources[now[now >= 0]] = np.flatnonzero(now >= 0)
    sources[now[[*spellings]]] = old + np.arange(len(spellings))
    return {
        **before.names.taken("names", sources, texts),
        **Strings(past, "spellings").taken("spellings", sources, aliases),
        **StringMap(past, "keys").extended("keys", unchanged, keys),
        "serial": serial,
    }
