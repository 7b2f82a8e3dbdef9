"""A sketch grammar: part-of-speech patterns, matched outwards from all a word's mentions at once.

docs/keywords.md describes the files.
"""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any

import numpy as np

from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, Mask, encode
from textmine.toolkit.spelling import fold

_ELEMENT = re.compile(r"(?:([123]):)?(\w+)([?*]?)")
_TIMES = {"": (1, 1), "?": (0, 1), "*": (0, 3)}
# The rows of the matches under way: the mention, the next position to read, and slots 1 to 3.
_MENTION, _NEXT, _SLOTS = 0, 1, {"1": 2, "2": 3, "3": 4}
# The type of what lies beyond a sentence, and the position of an empty slot.
_EDGE = -1


@dataclass(frozen=True)
class Pairs:
    """Mention `mentions[i]` goes with the token at `partners[i]`, through `links[i]` or -1."""

    mentions: Ints
    partners: Ints
    links: Ints


class Grammar:
    """A language's classes of tokens and its relations, over the types of one index."""

    def __init__(self, data: dict[str, Any], index: Index, stop_words: frozenset[str]) -> None:
        self._data, self._index, self._stop_words = data, index, stop_words
        self._class, self._feature = cache(self._class_of), cache(self._feature_of)

    def pairs(self, starts: Ints, stops: Ints) -> dict[str, Pairs]:
        """The partners of these runs of tokens, by relation. Each pair is listed once."""
        sentences = self._index.sentences_at(starts)
        bounds = self._index.sentence_bounds
        spans = np.stack([starts, stops, bounds[sentences], bounds[sentences + 1]])
        heads, found = self._heads(starts, stops), dict[str, list[Ints]]()
        for relation in self._data["relations"]:
            for slot, name in zip("12", relation["names"]):
                found.setdefault(name, []).extend(self._matches(relation, slot, spans, heads))
        pairs = {}
        for name, matches in found.items():
            mentions, partners, links = np.concatenate(matches, axis=1)
            _, first = np.unique(mentions << 32 | partners, return_index=True)
            pairs[name] = Pairs(mentions[first], partners[first], links[first])
        return pairs

    def _heads(self, starts: Ints, stops: Ints) -> Ints:
        """The token that stands for each run: its last, or its first of the grammar's `head`."""
        heads, types = stops - 1, self._index.types
        for offset in reversed(
            range(int((stops - starts).max(initial=0)) * ("head" in self._data))
        ):
            at = np.minimum(starts + offset, stops - 1)
            heads = np.where(self._class(self._data["head"])[types[at]], at, heads)
        return heads

    def _matches(
        self, relation: dict[str, Any], slot: str, spans: Ints, heads: Ints
    ) -> Iterator[Ints]:
        """The mention, partner and link of each pattern's matches with a mention in `slot`."""
        types, (starts, stops) = self._index.types, spans[:2]
        head_types = types[heads]
        for pattern in relation["patterns"]:
            elements = _ELEMENT.findall(pattern)
            place = [element[0] for element in elements].index(slot)
            mentions = np.flatnonzero(self._class(elements[place][1])[head_types])
            runs: Ints = np.full((5, len(mentions)), _EDGE, np.int64)
            runs[_MENTION], runs[_SLOTS[slot]] = mentions, heads[mentions]
            runs[_NEXT] = stops[mentions]
            runs = self._read(runs, elements[place + 1 :], 1, spans)
            runs[_NEXT] = starts[runs[_MENTION]] - 1
            runs = self._read(runs, elements[:place][::-1], -1, spans)
            for feature in map(self._feature, relation.get("agree", ())):
                one, other = (feature[types[runs[_SLOTS[each]]]] for each in "12")
                runs = runs[:, (one == other) | (one == 0) | (other == 0)]
            yield runs[[_MENTION, _SLOTS["2" if slot == "1" else "1"], _SLOTS["3"]]]

    def _read(self, runs: Ints, elements: Sequence[Sequence[str]], step: int, spans: Ints) -> Ints:
        """Every way in which the runs go on through these elements, within their sentences."""
        limits = spans[3] if step > 0 else spans[2] - 1
        for slot, name, sign in elements:
            least, most = _TIMES[sign]
            ways = [] if least else [runs]
            for _ in range(most if runs.size else 0):
                inside = (limits[runs[_MENTION]] - runs[_NEXT]) * step > 0
                types = np.where(inside, self._index.types.take(runs[_NEXT], mode="clip"), _EDGE)
                runs = runs.compress(self._class(name)[types] & (inside | (not slot)), axis=1)
                if slot:
                    runs[_SLOTS[slot]] = runs[_NEXT]
                runs[_NEXT] += step
                ways.append(runs)
            runs = np.concatenate(ways, axis=1) if ways else runs
        return runs

    def _class_of(self, name: str) -> Mask:
        """Which types are of a class. One more item says whether a sentence's edge is."""
        return np.logical_or.reduce(
            [
                np.logical_and.reduce([*map(self._passing, choice.split())])
                for choice in self._data["classes"][name]
            ]
        )

    def _passing(self, test: str) -> Mask:
        index = self._index
        if test.startswith("!"):
            return ~self._passing(test[1:])
        if test in self._data["classes"]:
            return self._class(test)
        if test.startswith("<"):
            tags, codes = index.type_tags
            passed = np.array([bool(re.search(test[1:-1], tag or "")) for tag in tags], bool)[codes]
        elif test.startswith("'") or test == "stop":
            words = self._stop_words if test == "stop" else map(fold, test[1:-1].split("/"))
            rows = [row for row in map(index.lemma, words) if row is not None]
            passed = np.isin(index.type_lemmas, rows)
        elif test == "handle":
            keys = index.keys.starting("@")
            passed = np.zeros(len(index.forms), bool)
            passed[index.types_of(index.keys.rows[keys.start : keys.stop])] = True
        elif test == "word":
            passed = index.type_is_word
        else:
            passed = np.array([part == test for part in index.parts], bool)[index.type_parts]
        return np.append(passed, test == "edge")

    def _feature_of(self, name: str) -> Ints:
        """A number for each type's value of a feature such as Case, or 0 if it has none."""
        (tags, codes), alike = self._index.type_tags, self._data.get("alike", {})
        values = [match and match[1] for match in (re.search(f"{name}=(\\w+)", t) for t in tags)]
        return encode([None, *(alike.get(value, value) for value in values)])[1][1:][codes]
