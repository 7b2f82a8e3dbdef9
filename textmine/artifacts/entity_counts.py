"""How often entities are mentioned in a selection. For a name, the index has the last word."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textmine.artifacts.bridge import Bridge
from textmine.artifacts.crossed_mentions import CrossedMentions, mentions_in
from textmine.toolkit.arrays import Ints
from textmine.toolkit.terms import NOT_NAMES

if TYPE_CHECKING:
    from textmine.api import Selection, Snapshot

_SOURCES = ("network", "index", "space")
# So many names beyond those asked for are recounted, as the recogniser misses some mentions.
_SPARE = 100
# The mentions of so many names, those last asked for, are kept between questions.
_KEPT = 2000
# With these shares of its mentions inside commoner names, a name or a person only repeats them.
_REPEATED, _REPEATED_PERSON = 0.75, 0.5
# With a smaller share of its mentions taken for a name, it is an ordinary word.
_NAMED = 0.5
# A tagger takes "@JetBlue" for any part of speech.
_INNER_CAPITAL = re.compile("[a-zа-я@][A-ZА-Я]")


class Counted(NamedTuple):
    """A node of a language's network, with its mentions and documents in the whole selection."""

    lang: str
    node: int
    mentions: int
    documents: int


class EntityCounts:
    """A selection's `networks` by language, with each name counted as `Index.find` counts it."""

    def __init__(self, built: "Snapshot", selection: "Selection") -> None:
        self._built = built
        self._masks = {lang: selection.mask(lang) for lang in selection.languages}
        self._whole = {lang: net for lang in self._masks if (net := built.network(lang))}
        self.networks = {lang: net.within(self._masks[lang]) for lang, net in self._whole.items()}
        self._mentions = built.keep(
            EntityCounts, lambda: lru_cache(_KEPT)(partial(mentions_in, built, as_name=True))
        )

    def found(self, name: str) -> dict[str, tuple[CrossedMentions, Ints]]:
        """In each language, a name's mentions in any spelling, and the selected ones' places."""
        found: dict[str, tuple[CrossedMentions, Ints]] = {}
        for lang, mask in self._masks.items():
            every = self._mentions(lang, name)
            found[lang] = every, np.flatnonzero(mask[every.documents])
        return found

    def _of_node(self, lang: str, node: int) -> dict[str, tuple[CrossedMentions, Ints]]:
        """As `found`. One who has namesakes has only those in the documents that mean them."""
        network = self._whole[lang]
        found = self.found(network.names[node])
        every, own = found[lang]
        if not network.has_namesakes(node):
            return found
        theirs = np.isin(every.documents[own], network.mentions_of([node])[:, 0])
        return {lang: (every, own[theirs])}

    def positions(self, lang: str, node: int) -> Ints:
        """Where a name's selected mentions start, in its own language."""
        if self._whole[lang].type(node) in NOT_NAMES:
            return np.zeros(0, np.int32)
        every, own = self._of_node(lang, node)[lang]
        return every.starts[own]

    def count(self, lang: str, node: int) -> Counted:
        """What is no name, such as a date, has the mentions that the recogniser marked."""
        network = self.networks[lang]
        if network.type(node) in NOT_NAMES:
            return Counted(lang, node, int(network.mentions[node]), int(network.documents[node]))
        held = [every.documents[own] for every, own in self._of_node(lang, node).values()]
        documents = sum(int(np.count_nonzero(np.diff(each, prepend=-1))) for each in held)
        return Counted(lang, node, sum(map(len, held)), documents)

    def commonest(self, top: int, *types: str) -> list[Counted]:
        """The most mentioned entities of these types, or else the most mentioned names.

        The workspace keeps those of whole languages.
        """
        built, masks = self._built, self._masks
        if not all(mask.all() for mask in masks.values()):
            return self._commonest(top, types)
        made_from = [(code, name) for code in built.languages for name in _SOURCES]
        key = [*masks], top, types, built.manifest.bases, built.decisions(Bridge.JOINED)
        found = built.derived(lambda: {"names": self._commonest(top, types)}, made_from, key)
        return [Counted(*each) for each in found["names"]]

    def _commonest(self, top: int, types: tuple[str, ...]) -> list[Counted]:
        names, nodes = NOT_NAMES.isdisjoint(types), set()
        for lang, network in self.networks.items():
            pool = [network.of_type(*types)[: top + _SPARE * names]]
            if names:  # These show whose a name is, when it was now and then given another type.
                pool += [self._whole[lang].of_type(*given)[:_SPARE] for given in {types, ()}]
            nodes |= {(lang, node) for node in np.concatenate(pool).tolist()}
        ordered = sorted(nodes, key=lambda pair: (-self._whole[pair[0]].mentions[pair[1]], pair))
        counted = [
            self.count(lang, node)
            for lang, node in (self._distinct(ordered) if names else ordered)
            if not types or self._whole[lang].type(node) in types
        ]
        return sorted(counted, key=lambda each: -each.mentions)[:top]

    def _distinct(self, nodes: list[tuple[str, int]]) -> Iterator[tuple[str, int]]:
        """Those that are mentioned, and are no ordinary word nor mostly part of an earlier name."""
        # Each token's name so far, counted from 1.
        owners = {c: np.zeros(len(self._built.index(c).types), np.int32) for c in self._masks}
        for number, (lang, node) in enumerate(nodes, 1):
            ends = {
                code: np.stack([every.starts[own], every.stops[own] - 1])
                for code, (every, own) in self._of_node(lang, node).items()
            }
            first, last = np.hstack([owners[code][at] for code, at in ends.items()])
            inside = np.count_nonzero((first > 0) & (first == last))
            most = _REPEATED_PERSON if self._whole[lang].type(node) == "PERSON" else _REPEATED
            distinct = inside < most * len(first) and not self._is_absent(lang, node)
            if distinct and not self._is_word(lang, node):
                for code, at in ends.items():
                    owners[code][at] = number
                yield lang, node

    def _is_absent(self, lang: str, node: int) -> bool:
        """Whether it is somebody of one document, which is not selected."""
        whole = self._whole[lang]
        lone = whole.type(node) == "PERSON" and whole.documents[node] == 1
        return bool(lone and not self.networks[lang].mentions[node])

    def _is_word(self, lang: str, node: int) -> bool:
        """Whether it is a word that was now and then taken for a name, as "Thanks" may be."""
        network, index = self._whole[lang], self._built.index(lang)
        every = self.found(network.names[node])[lang][0]
        if network.mentions[node] >= _NAMED * len(every) or network.has_namesakes(node):
            return False
        ends = index.types[np.r_[every.starts, every.stops - 1]]
        types, places = np.unique(ends, return_inverse=True)
        proper = [
            index.parts[index.type_parts[type]] in ("PROPN", "X")
            or _INNER_CAPITAL.search(index.forms[type]) is not None
            for type in types.tolist()
        ]
        return bool(np.array(proper)[places].reshape(2, -1).any(axis=0).mean() < _NAMED)
