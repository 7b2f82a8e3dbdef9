"""Matching words, wildcards and phrases against the tokens of the index."""

import re
from collections import Counter
from collections.abc import Iterable, Sequence
from fnmatch import translate
from functools import lru_cache
from typing import TYPE_CHECKING

import numpy as np

from textmine.artifacts.space import Space
from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import fold

if TYPE_CHECKING:
    from textmine.api import Language
    from textmine.artifacts.index import Index

# In a query these count as words do: "C++" is not "C", nor "$5" "5".
SIGNS = frozenset("#@+$%€£₽")
_WORD = re.compile(r"[^\W_]+")
_PATTERN = re.compile(rf"(?:[^\W_]|\*)+|[{''.join(sorted(SIGNS))}]")
# These may stand between the words of a phrase, as may any mark that the query has.
_JOINERS, _MOST_JOINERS = ("-", "'", '"', "«", "»", "“", "”"), 2
_OFTEN = 0.3
_KEYS_KEPT = 20_000
_NONE = np.zeros(0, np.int32)

Spans = tuple[Ints, Ints]


def bare_words(key: str, pattern: re.Pattern[str] = _WORD) -> list[str]:
    """Tokenizers differ over hyphens and the like, so tokens and queries are cut into these."""
    return pattern.findall(key.replace("n't", " n't"))


def keys_of(key: str) -> Sequence[str]:
    """What a folded token is found by: itself, its bare words together, and each of them."""
    if key.isalnum() or "://" in key:
        return (key,)
    words = bare_words(key)
    # "1,500" has no "500" in it.
    parts = words if any(map(str.isalpha, key)) else ()
    return [*dict.fromkeys([key, " ".join(words) or key, *parts])]


class PhraseMatcher:
    """Finds a folded phrase by its words' forms and lemmas, whatever they stand for."""

    def __init__(self, index: "Index", language: "Language", space: Space) -> None:
        self._index, self._language, self._space = index, language, space
        self._keyed = lru_cache(_KEYS_KEPT)(self._types_of)
        self._lemmas = lru_cache(_KEYS_KEPT)(self._lemma_of)

    def spans(self, key: str, inflected: bool = True, among: Ints | None = None) -> Spans:
        """Where its words stand in a row, in one sentence. A token may be several of them.

        `among` has the only positions at which they may start.
        """
        index, words = self._index, bare_words(key, _PATTERN)
        if not words:
            at = index.positions(self._types([key]))
            return at, at + 1
        joiners = self._types([*_JOINERS, *_PATTERN.sub(" ", key).split()]) if words[1:] else _NONE
        joiners = joiners[~index.type_is_word[joiners]]
        # The runs of tokens that are the first so many words.
        runs: list[Spans] = [(_NONE, _NONE)]
        for count in range(1, len(words) + 1):
            found = []
            for done in range(count):
                if done and not len(runs[done][0]):
                    continue
                run = words[done:count]
                whole = (" " if SIGNS.isdisjoint(run) else "").join(run)
                alone = (inflected and len(run) == 1) or ("*" in whole and " " not in whole)
                types = self._word(whole) if alone else self._types([whole], [whole])
                if len(types) and done:
                    found.append(self._followed(runs[done], types, joiners))
                elif len(types):
                    at = index.positions(types) if among is None else self._among(among, types)
                    found.append((at, at + 1))
            starts, stops = map(np.concatenate, zip(runs[0], *found))
            runs.append((starts, stops))
        starts, stops = runs[-1]
        if len(words) == 1:
            return starts, stops
        whole_run = index.sentences_at(starts) == index.sentences_at(stops - 1)
        return starts[whole_run], stops[whole_run]

    def _among(self, positions: Ints, types: Ints) -> Ints:
        return positions[np.isin(self._index.types[positions], types)]

    def _followed(self, spans: Spans, wanted: Ints, joiners: Ints) -> Spans:
        """The runs that one of these types follows, taking it in."""
        (starts, stops), types, found = spans, self._index.types, []
        marks = np.zeros(len(self._index.forms), np.int8)
        marks[joiners], marks[wanted] = 1, 2
        for _ in range(_MOST_JOINERS + 1):
            mark = marks[types.take(stops, mode="clip")] * (stops < len(types))
            found.append((starts[mark == 2], stops[mark == 2] + 1))
            starts, stops = starts[mark == 1], stops[mark == 1] + 1
            if not len(starts):
                break
        return np.concatenate([s for s, _ in found]), np.concatenate([s for _, s in found])

    def _word(self, word: str) -> Ints:
        """The types that count as a word: its inflections, or the forms that fit a wildcard."""
        index = self._index
        if word == "*":
            return np.flatnonzero(index.type_is_word)
        if "*" in word:
            return index.types_of(index.keys.rows[self._fitting(word)])
        both = {word, self.lemma(word)}
        return self._types(both, both)

    def lemma(self, word: str) -> str:
        """A folded word itself if the corpus often has it as its lemma, or else its usual one."""
        return self._lemmas(word)

    def _lemma_of(self, word: str) -> str:
        index, readings = self._index, Counter[str]()
        for type in self._keyed(word, False):
            # "Mrs." is no plural of "Mr".
            if fold(self._language.script(index.forms[type])) in (word, f"{word}."):
                lemma = fold(index.lemmas[index.type_lemmas[type]])
                readings[word if lemma == f"{word}." else lemma] += index.type_counts[type]
        if readings:
            own = readings[word] >= _OFTEN * readings.total()
            return word if own else readings.most_common(1)[0][0]
        if index.lemma(word) is not None:
            return word
        known = self._space.listed(word)
        lemma = fold(known.text if known else next(iter(self._language.lemmas(word)), word))
        return word if " " in lemma else lemma

    def _fitting(self, pattern: str) -> Ints:
        """The places of the keys that are one word, and fit."""
        keys, fits = self._index.keys, re.compile(translate(pattern)).match
        places: Iterable[int] = keys.starting(pattern.partition("*")[0])
        if pattern.startswith("*"):
            places = keys.keys.containing(max(pattern.split("*"), key=len)).tolist()
        spelt = ((place, keys.keys[place]) for place in places)
        sign = pattern[0] * (pattern[0] in SIGNS)
        words = ((place, key) for place, key in spelt if key.removeprefix(sign).isalnum())
        return np.array([place for place, key in words if fits(key)], np.int64)

    def _types(self, forms: Iterable[str], lemmas: Iterable[str] = ()) -> Ints:
        found = {type for key in forms for type in self._keyed(key, False)}
        found.update(type for key in lemmas for type in self._keyed(key, True))
        return np.array(sorted(found), np.int32)

    def _types_of(self, key: str, by_lemma: bool) -> list[int]:
        row = self._index.keys.get(key)
        return [] if row is None else self._index.types_of(np.array([row]), by_lemma).tolist()
