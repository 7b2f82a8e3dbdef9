"""The names, spellings and keys of a network's nodes, from the wording of their mentions."""

from collections.abc import Container, Iterator, Sequence

import numpy as np

from textmine.api import Artifact, Language
from textmine.artifacts import Network
from textmine.toolkit.aliases import Name
from textmine.toolkit.arrays import Ints, Mask, bounds_of
from textmine.toolkit.numbering import key_counts
from textmine.toolkit.strings import StringMap, Strings

from .network import lookup_keys

_BLOCK = 1 << 18


class Wordings:
    """The texts that the mentions of some nodes have in a table, the commonest first.

    The mentions' nodes are new rows, and are known here by the `numbers` that they had before.
    """

    def __init__(self, nodes: Ints, codes: Ints, among: Mask, numbers: Ints, table: Strings):
        def blocks() -> Iterator[tuple[Ints, Ints]]:
            for start in range(0, len(nodes) if among.any() else 0, _BLOCK):
                at = start + np.flatnonzero(among[nodes[start : start + _BLOCK]])
                yield numbers[nodes[at]].astype(np.int64) << 32 | codes[at], at

        pairs, uses, _ = key_counts(blocks())
        order = np.lexsort((-uses, pairs >> 32))
        owners, self._codes = pairs[order] >> 32, (pairs[order] & 0xFFFFFFFF).data
        opens = np.flatnonzero(np.diff(owners, prepend=-1))
        self.nodes = owners[opens[np.argsort(-uses[order[opens]], kind="stable")]]
        self._bounds, self._table = bounds_of(np.bincount(owners)).data, table

    def __getitem__(self, node: int) -> list[str]:
        codes = self._codes[self._bounds[node] : self._bounds[node + 1]]
        return [*map(self._table.__getitem__, codes)]


def renamed(
    past: Network,
    spellings: Wordings,
    names: Wordings,
    chosen: Container[str | None],
) -> dict[int, str]:
    """Other names for the nodes whose own no mention has any more, unless a user has chosen it.

    `names` has what the remaining documents call each node that lost a mention.
    """
    return {
        node: names[node][0]
        for node in names.nodes.tolist()
        if (name := past.names[node]) not in chosen and name not in (*names[node], *spellings[node])
    }


def described(
    past: Artifact,
    new: Sequence[Name],
    spellings: Wordings,
    names: dict[int, str],
    now: Ints,
    language: Language,
) -> Artifact:
    """The past's nodes and the `new` ones, in the rows `now`. Some have new spellings or names."""
    before, old = Network(past), len(now) - len(new)
    texts, aliases, keys = list[str](), list[str](), dict[str, int]()
    rows, unchanged, serial = now.tolist(), now[:old].copy(), past.get("serial", old)
    for node in spellings.nodes.data:
        kind, name = (before.type(node), before.names[node]) if node < old else new[node - old]
        every = [*dict.fromkeys([names.get(node, name), *spellings[node]])]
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
    sources[now[spellings.nodes]] = old + np.arange(len(spellings.nodes))
    return {
        **before.names.taken("names", sources, texts),
        **Strings(past, "spellings").taken("spellings", sources, aliases),
        **StringMap(past, "keys").extended("keys", unchanged, keys),
        "serial": serial,
    }
