"""A query's words, each with the places where it or a word like it stands."""

import math
import re
from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts.portraits import RAREST
from textmine.artifacts.space import LONGEST_TERM
from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import fold

from .kindred import Kindred
from .tables import Tables
from .words import Word

_WORD = re.compile(r"\d+(?:[.,:]\d+)+|[#@]?\*?[^\W_](?:[^\W_]|\*)*(?:[+#]+(?!\w))?")
_CLITIC = re.compile(r"(?i)(?<=\w)(?:n['’]t|['’](?:s|d|m|ll|re|ve))\b")
_MOST_WORDS, _WORDS_KEPT = 48, 1024
# What a match of a word's twin counts for, where the word itself counts 1.
_TWIN = 0.7
# A lemma with so many uses is too general to stand for another, and slow to list.
_COMMON = 8000


@dataclass(frozen=True)
class Wording:
    """`words` are those that carry meaning, each once.

    Every word as `typed` has a lemma, that lemma's row in the index, and a place in `words`, or -1.
    """

    words: list[Word]
    typed: list[str]
    lemmas: list[str]
    rows: Ints
    places: Ints


class Matcher:
    """Reads queries against one language's index. It keeps the words that it last read."""

    def __init__(self, tables: Tables) -> None:
        self.tables, self.index, self.language = tables, tables.index, tables.language
        self._space, self._kindred = tables.portraits.space, Kindred(tables)
        self._lemma = tables.search.phrases.lemma
        self._word = lru_cache(_WORDS_KEPT)(self._word_of)
        self._in_name = lru_cache(_WORDS_KEPT // 4)(self._part_of_name)
        self._mentions = lru_cache(_MOST_WORDS)(tables.search.spans)

    @classmethod
    def of(cls, built: Snapshot, lang: str) -> "Matcher":
        return built.keep((cls, lang), lambda: cls(Tables.of(built, lang)))

    def read(self, text: str, idle: frozenset[str], loosely: bool = False) -> Wording:
        """`idle` lemmas are as stop words. `loosely` takes neighbours however far they are."""
        text = _CLITIC.sub("", self.language.script(text).replace("\u0301", ""))
        typed = [word[:LONGEST_TERM] for word in _WORD.findall(text)][:_MOST_WORDS]
        keys, stopped = [*map(fold, typed)], self.language.stop_words
        lemmas = [key if "*" in key else self._lemma(key) for key in keys]
        full = [
            (len(word) > 1 and word.isupper() and not text.isupper())
            or not (lemma in stopped or key in stopped or lemma in idle)
            for word, key, lemma in zip(typed, keys, lemmas)
        ]
        chosen: dict[str, str] = {}
        for place, (word, lemma) in enumerate(zip(typed, lemmas)):
            if full[place] or not any(full):
                chosen.setdefault(lemma, word)
        kept = dict(zip(chosen, self._words(chosen, loosely)))
        for first, stop in _names(typed, full):
            for lemma in lemmas[first:stop]:
                kept[lemma] = self._in_name(kept[lemma], " ".join(typed[first:stop]))
        places = {lemma: place for place, lemma in enumerate(kept)}
        return Wording(
            list(kept.values()),
            typed,
            lemmas,
            np.array([self._row(lemma) for lemma in lemmas], int),
            np.array([places.get(lemma, -1) for lemma in lemmas], int),
        )

    def word(self, text: str, loosely: bool | None = False) -> Word:
        """If `loosely` is None, no other word stands for it."""
        return self._word(text, self._lemma(fold(text)), loosely)

    def _words(self, by_lemma: dict[str, str], loosely: bool) -> list[Word]:
        return [self._word(text, lemma, loosely) for lemma, text in by_lemma.items()]

    def _part_of_name(self, word: Word, name: str) -> Word:
        return word.with_mentions(*self._mentions(name))

    def _row(self, lemma: str) -> int:
        return -1 if (row := self.index.lemma(lemma)) is None else row

    def _word_of(self, text: str, lemma: str, loosely: bool | None) -> Word:
        index, space, row = self.index, self._space, self._row(lemma)
        term = None if "*" in text else space.find(text)
        is_name = not (term.text if term else text).islower() and not text[0].isdigit()
        others = {} if row < 0 or loosely is None else {row: _TWIN}
        if loosely is not None and text.isalpha() and lemma not in self.language.stop_words:
            widened = term and (loosely or not is_name)
            near = self._kindred.neighbours(term, loosely) if term and widened else {}
            others = near | self._kindred.stemmed(lemma, term) | others
        rows = np.array(sorted(r for r in others if self.tables.lemma_counts[r] < _COMMON), int)
        at = index.positions(self.tables.types_of(rows))
        strengths = np.array([others[r] for r in rows.tolist()], np.float32)
        word = Word(
            text,
            lemma,
            row,
            is_name,
            term.vector if term else np.zeros(space.base.vectors.shape[1], np.float32),
            -math.log(max(space.commonness(lemma), RAREST)),
            at,
            at + 1,
            strengths[rows.searchsorted(index.type_lemmas[index.types[at]])],
            self.tables,
        )
        return word.with_mentions(*self._mentions(text))


def _names(typed: list[str], full: list[bool]) -> list[tuple[int, int]]:
    """The runs of capitalised words, which may have an alias between them, as "UN" is."""
    capitals = "".join("01"[kept and word[0].isupper()] for word, kept in zip(typed, full))
    return [run.span() for run in re.finditer("1{2,4}", capitals)]
