"""A query's words, each with the places where it or a word like it stands."""

import math
import re
from dataclasses import dataclass, replace
from functools import lru_cache
from itertools import takewhile
from operator import eq

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts import Index
from textmine.artifacts.phrases import PhraseMatcher
from textmine.artifacts.portraits import RAREST
from textmine.artifacts.space import LONGEST_TERM, Term
from textmine.toolkit.arrays import Ints, Mask, Vector, top_k
from textmine.toolkit.spelling import fold

_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[#@]?\*?[^\W_](?:[^\W_]|\*)*(?:[+#]+(?!\w))?")
_CLITIC = re.compile(r"(?i)(?<=\w)(?:n['’]t|['’](?:s|d|m|ll|re|ve))\b")
_MOST_WORDS = 48
# What a match counts for, where the word itself counts 1: its twin, and a word with its stem.
_TWIN, _STEM = 0.7, 0.8
# So many neighbours are sought among the corpus's commonest terms, down to this cosine.
_NEIGHBOURS, _POOL, _CLOSE = 8, 20_000, 0.42
# A lemma with so many uses is too general to stand for another, and slow to list.
_COMMON = 8000
_SHORTEST_STEM, _MOST_STEMMED = 4, 300


@dataclass(frozen=True)
class Word:
    """Match i is the tokens from `starts[i]` to `stops[i]`. They are in order.

    Its strength is 1 for the word itself, in any inflection or by an alias, and less for another.
    `row` is its lemma's in the index, or -1. `rarity` is its surprisal in general language.
    """

    text: str
    lemma: str
    row: int
    is_name: bool
    vector: Vector
    rarity: float
    starts: Ints
    stops: Ints
    strengths: Vector

    def at(self, positions: Ints) -> Vector:
        """How strongly it matches each of these tokens."""
        if not len(self.starts):
            return np.zeros(len(positions), np.float32)
        last = self.starts.searchsorted(positions.astype(self.starts.dtype), "right") - 1
        return self.strengths[last] * ((last >= 0) & (self.stops[last] > positions))

    def is_in(self, documents: Mask, index: Index) -> bool:
        """Whether these documents have the word itself, and not only others like it."""
        own = (self.strengths == 1) | (index.type_lemmas[index.types[self.starts]] == self.row)
        return bool(documents[index.documents_at(self.starts[own])].any())


@dataclass(frozen=True)
class Wording:
    """`words` are those that carry meaning, each once.

    Every word as typed has a lemma, that lemma's row in the index, and a place in `words`, or -1.
    """

    words: list[Word]
    lemmas: list[str]
    rows: Ints
    places: Ints


class Matcher:
    """Reads queries against one language's index. It keeps the words that it last read."""

    def __init__(self, built: Snapshot, lang: str) -> None:
        self.index, self.portraits = built.index(lang), built.portraits(lang)
        self.language, self._space = built.corpus(lang, []).language, self.portraits.space
        self._lemma = lru_cache(1024)(PhraseMatcher(self.index, self.language, self._space).lemma)
        self._type_lemmas = self.index.type_lemmas.astype(np.intp)
        self.lemma_counts = np.bincount(self._type_lemmas, self.index.type_counts)
        self._word = lru_cache(256)(self._word_of)

    def read(self, text: str, idle: frozenset[str], loosely: bool = False) -> Wording:
        """`idle` lemmas are as stop words. `loosely` takes neighbours however far they are."""
        text = _CLITIC.sub("", self.language.script(text).replace("\u0301", ""))
        typed = [word[:LONGEST_TERM] for word in _WORD.findall(text)][:_MOST_WORDS]
        lemmas = [fold(word) if "*" in word else self._lemma(fold(word)) for word in typed]
        stopped = self.language.stop_words
        full = [
            (len(word) > 1 and word.isupper() and not text.isupper())
            or (stopped.isdisjoint((lemma, fold(word))) and lemma not in idle)
            for word, lemma in zip(typed, lemmas)
        ]
        kept: dict[str, Word] = {}
        for place, (word, lemma) in enumerate(zip(typed, lemmas)):
            if (full[place] or not any(full)) and lemma not in kept:
                kept[lemma] = self._word(word, lemma, loosely)
        for first, stop in _names(typed, full):
            mentions = self.index.find(" ".join(typed[first:stop]))
            for lemma in lemmas[first:stop]:
                kept[lemma] = with_mentions(kept[lemma], mentions.starts, mentions.stops)
        places = {lemma: place for place, lemma in enumerate(kept)}
        return Wording(
            list(kept.values()),
            lemmas,
            np.array([self._row(lemma) for lemma in lemmas], int),
            np.array([places.get(lemma, -1) for lemma in lemmas], int),
        )

    def word(self, text: str, loosely: bool = False) -> Word:
        return self._word(text, self._lemma(fold(text)), loosely)

    def _row(self, lemma: str) -> int:
        return -1 if (row := self.index.lemma(lemma)) is None else row

    def _word_of(self, text: str, lemma: str, loosely: bool) -> Word:
        index, space, row = self.index, self._space, self._row(lemma)
        term = None if "*" in text else space.find(text)
        is_name = not (term.text if term else text).islower() and not text[0].isdigit()
        others = {row: _TWIN}
        if text.isalpha() and lemma not in self.language.stop_words:
            near = self._neighbours(term, loosely) if term and (loosely or not is_name) else {}
            others = {**near, **self._stemmed(lemma, term), **others}
        others = {r: s for r, s in others.items() if r >= 0 and self.lemma_counts[r] < _COMMON}
        strengths = np.zeros(len(index.lemmas), np.float32)
        strengths[list(others)] = list(others.values())
        at = index.positions(np.flatnonzero((strengths > 0).take(self._type_lemmas)))
        word = Word(
            text,
            lemma,
            row,
            is_name,
            term.vector if term else np.zeros(space.base.vectors.shape[1], np.float32),
            -math.log(max(space.commonness(lemma), RAREST)),
            at,
            at + 1,
            strengths[index.type_lemmas[index.types[at]]],
        )
        mentions = index.find(text)
        return with_mentions(word, mentions.starts, mentions.stops)

    def _neighbours(self, term: Term, loosely: bool) -> dict[int, float]:
        """The rows of the nearest lemmas. A name is no other word for anything."""
        if not (own := self._space.own):
            return {}
        cosines = own.vectors.products(term.vector, _POOL)
        near = {own.terms[i]: float(cosines[i]) for i in top_k(cosines, 2 * _NEIGHBOURS).tolist()}
        words = [text for text in near if text.islower() and " " not in text][:_NEIGHBOURS]
        return {
            self._row(fold(text)): min(max(1.5 * (near[text] - 0.3), 0.01), _STEM)
            for text in words
            if loosely or near[text] >= _CLOSE
        }

    def _stemmed(self, lemma: str, term: Term | None) -> dict[int, float]:
        """The rows of the lemmas that start as this one does, unless their vectors are far off."""
        keys, base, found = self.index.keys, self._space.base, {}
        stem = lemma[: max(_SHORTEST_STEM, len(lemma) * 3 // 5)]
        for place in keys.starting(stem)[: _MOST_STEMMED * (len(stem) >= _SHORTEST_STEM)]:
            key = keys.keys[place]
            shared = len([*takewhile(bool, map(eq, key, lemma))])
            ending = max(len(key), len(lemma)) - shared
            if ending > shared or not key.isalpha() or (row := self._row(key)) < 0:
                continue
            known = base.find(key) if term else None
            if term and known is not None:
                if base.vectors[known] @ term.vector > 0.2 + 0.2 * ending / shared:
                    found[row] = _STEM
            elif 2 * ending <= shared:
                found[row] = _STEM
        return found


def _names(typed: list[str], full: list[bool]) -> list[tuple[int, int]]:
    """The runs of capitalised words, which may have an alias between them, as "UN" is."""
    capitals = "".join("01"[kept and word[0].isupper()] for word, kept in zip(typed, full))
    return [run.span() for run in re.finditer("1{2,4}", capitals)]


def with_mentions(word: Word, starts: Ints, stops: Ints) -> Word:
    """These runs of tokens match in full, in place of whatever starts inside them."""
    if not len(starts):
        return word
    last = starts.searchsorted(word.starts, "right") - 1
    kept = (last < 0) | (stops[last] <= word.starts)
    order = np.argsort(starts := np.concatenate([starts, word.starts[kept]]), kind="stable")
    return replace(
        word,
        starts=starts[order],
        stops=np.concatenate([stops, word.stops[kept]])[order],
        strengths=np.concatenate([np.ones(len(stops), np.float32), word.strengths[kept]])[order],
    )
