"""What users have decided about names, applied after the corpus's own merging."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np

from textmine.toolkit.aliases import name_key
from textmine.toolkit.arrays import Mask
from textmine.toolkit.terms import NOT_NAMES

from .identifying import Identified

TOPIC = "names"


@dataclass(frozen=True)
class Correction:
    """`other` is the entity that a name joins or leaves, and `type` the one that it then has."""

    action: Literal["merge", "split", "retype", "drop"]
    lang: str
    name: str
    other: str | None = None
    type: str | None = None

    def __str__(self) -> str:
        return {
            "merge": f"{self.name} is {self.other}",
            "split": f"{self.name} is not {self.other}",
            "retype": f"{self.name} is of the type {self.type}",
            "drop": f"{self.name} is no name",
        }[self.action]


def corrections_in(stored: Iterable[dict[str, Any]] | None) -> list[Correction]:
    return [Correction(**each) for each in stored or ()]


def correct(found: Identified, corrections: Iterable[Correction]) -> None:
    """Apply them in order. One whose name these documents lack does nothing."""
    names = None
    for correction in corrections:
        names = names or _Names(found)
        names.apply(correction)


class _Names:
    def __init__(self, found: Identified) -> None:
        self._found = found
        self._nodes: dict[str, list[int]] = defaultdict(list)
        for node, (kind, name) in enumerate(found.entities):
            if kind not in NOT_NAMES:
                self._nodes[name_key(name)].append(node)
        self._codes: dict[str, list[int]] = defaultdict(list)
        for code, spelling in enumerate(found.spellings):
            self._codes[name_key(spelling)].append(code)

    def apply(self, correction: Correction) -> None:
        found, other = self._found, correction.other or ""
        if correction.action == "split":
            whose = np.isin(found.nodes, self._bearers(other))
            moved = self._written(correction.name) & whose
            found.nodes[moved] = node = self._node(correction.name, correction.type)
            found.parted.add(node)
            return
        nodes = self._bearers(correction.name)
        if correction.action == "retype":
            for node in nodes:
                found.entities[node] = correction.type or "", found.entities[node][1]
        elif correction.action == "drop":
            found.nodes[np.isin(found.nodes, nodes)] = -1
        elif nodes:
            joined = np.isin(found.nodes, [*nodes, *self._bearers(other)])
            found.nodes[joined] = node = self._node(other, correction.type)
            found.local.discard(node)
            if not found.parted.isdisjoint(nodes):
                found.parted.add(node)

    def _written(self, name: str) -> Mask:
        return np.isin(self._found.spelt, self._codes.get(name_key(name), []))

    def _bearers(self, name: str) -> list[int]:
        """Those who go by a name, or else the one whom later documents have given a fuller one."""
        found = self._found
        nodes = self._nodes.get(name_key(name), [])
        if held := np.unique(found.nodes[np.isin(found.nodes, nodes)]).tolist():
            return held
        at = self._written(name) & (found.nodes >= 0)
        usual = [int(np.bincount(found.nodes[at], found.counts[at]).argmax())] if at.any() else []
        return [node for node in usual if found.entities[node][0] not in NOT_NAMES]

    def _node(self, name: str, kind: str | None) -> int:
        nodes = self._nodes[name_key(name)]
        if not nodes:
            nodes.append(len(self._found.entities))
            self._found.entities.append((kind or "", name))
        return nodes[0]
