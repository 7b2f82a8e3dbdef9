"""Finding the mentions of a word, name, phrase or wildcard in the index."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from fnmatch import translate
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textmine.artifacts.space import LONGEST_TERM, Space
from textmine.errors import UsageError
from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.spelling import fold, has_capitals_of
from textmine.toolkit.terms import NAMES

if TYPE_CHECKING:
    from textmine.api import Language
    from textmine.artifacts.index import Index

_WORD, _PATTERN = re.compile(r"[^\W_]+"), re.compile(r"(?:[^\W_]|\*)+")
_GAP = re.compile(r"…|\.\.\.")
# These may stand between the words of a phrase, as may any mark that the query has.
_JOINERS, _MOST_JOINERS = ("-", "'", '"', "«", "»", "“", "”"), 2
_NONE = np.zeros(0, np.int32)

Spans = tuple[Ints, Ints]


@dataclass(frozen=True)
class Mentions:
    """Mention i is the tokens from `starts[i]` to `stops[i]`, in `documents[i]`. They are in order.

    `term` is the query in its dictionary form. `others` counts the places where its words stand
    for something else, by that term: "New Mexico" for "Mexico", and "turkey" for "Turkey".
    """

    term: str
    starts: Ints
    stops: Ints
    documents: Ints
    others: dict[str, int]

    def __len__(self) -> int:
        return len(self.starts)


class _Found(NamedTuple):
    """`passed` are the uses of other terms that have its words."""

    term: str
    starts: Ints
    stops: Ints
    passed: Ints = _NONE


def bare_words(key: str, pattern: re.Pattern[str] = _WORD) -> list[str]:
    """Tokenizers differ over hyphens and the like, so tokens and queries are cut into these."""
    return pattern.findall(key.replace("n't", " n't"))


def keys_of(key: str) -> Sequence[str]:
    """What a folded token is found by: itself, its bare words together, and each of them."""
    if key.isalnum() or "://" in key:
        return (key,)
    words = bare_words(key)
    return [*dict.fromkeys([key, " ".join(words) or key, *words])]


class Search:
    """One language's index, with the vocabularies that say what a query means."""

    def __init__(self, index: "Index", language: "Language", space: Space) -> None:
        self._index, self._language, self._space = index, language, space

    def find(self, query: str, among: Mask | None) -> Mentions:
        index, (term, starts, stops, passed) = self._index, self._together(query)
        documents = index.documents_at(starts)
        if among is not None:
            kept = among[documents]
            starts, stops, documents = starts[kept], stops[kept], documents[kept]
            passed = passed[among[index.documents_at(index.term_starts[passed])]]
        rows, counts = np.unique(index.term_rows[passed], return_counts=True)
        order, own = np.argsort(-counts, kind="stable").tolist(), self._space.own
        others = {own.terms[rows[i]]: int(counts[i]) for i in order} if own else {}
        return Mentions(term, starts, stops, documents, others)

    def _together(self, query: str) -> _Found:
        """Of `a … b`, each mention of a runs to the nearest b in its sentence."""
        parts = [part.strip() for part in _GAP.split(self._language.script(query))]
        parts = [part for part in parts if fold(part)]
        if len(query) > LONGEST_TERM or not parts or not all(p.strip("* ") for p in parts):
            raise UsageError(
                f'"{query[:80]}" is not a word, name or phrase',
                "give one such as river, New York, terror* or score … goal",
            )
        first, *others = map(self._one, parts)
        if not others:
            return first
        at, starts, stops = first.starts, first.starts, first.stops
        for other in others:
            nearest = self._nearest(at, other.starts)
            kept = nearest >= 0
            at, nearest = at[kept], nearest[kept]
            starts = np.minimum(starts[kept], other.starts[nearest])
            stops = np.maximum(stops[kept], other.stops[nearest])
        order = np.argsort(starts, kind="stable")
        term = " … ".join(part.term for part in (first, *others))
        return _Found(term, starts[order], stops[order])

    def _nearest(self, positions: Ints, others: Ints) -> Ints:
        """For each position, the nearest other one in its sentence, or -1."""
        if not len(others):
            return np.full(len(positions), -1)
        sentences = self._index.sentences_at
        sides = np.stack(
            [others.searchsorted(positions) - 1, others.searchsorted(positions, "right")]
        )
        sides = sides.clip(0, len(others) - 1)
        gaps = np.abs(others[sides] - positions).astype(float)
        gaps[(sentences(others)[sides] != sentences(positions)) | (gaps == 0)] = np.inf
        return np.where(gaps.min(axis=0) < np.inf, np.choose(gaps.argmin(axis=0), sides), -1)

    def _one(self, text: str) -> _Found:
        index, key = self._index, fold(text)
        words = bare_words(key, _PATTERN)
        if "*" in key:
            return _Found(text, *_longest(self._phrase(words, key)))
        if not words or (set(key) & set("#@+$") and index.keys.get(key) is not None):
            at = index.positions(self._types([key]))
            return _Found(text, at, at + 1)
        term, row = self._term(text, key)
        uses = index.uses(row) if row is not None else _NONE
        is_name = row is not None and not term.islower()
        # A name is its own words, however it was asked for, so that its aliases agree.
        spelt = fold(term) if is_name else key
        starts, stops = self._phrase(bare_words(spelt), spelt)
        kept, twin = np.ones(len(starts), bool), self._twin(spelt, term)
        if not (is_name or twin or text.islower()) and (named := self._tagged(uses, NAMES)).any():
            # The corpus has "union" mostly as a word, and "Union" as a name.
            term, is_name, uses = text, True, uses[named]
            kept = self._are(starts, "PROPN")
        passed = _NONE
        if is_name or twin:
            around = self._uses_around(starts, stops)
            if twin:
                kept &= self._have_capitals(twin, starts, around) != term.islower()
            if is_name:
                kept &= ~self._name_another(starts, around)
            passed = np.setdiff1d(around[~kept & (around >= 0)], uses)
        begins = index.term_starts[uses]
        found = np.r_[begins, starts[kept]], np.r_[begins + index.term_lengths[uses], stops[kept]]
        return _Found(term, *_longest(found), passed)

    def _term(self, text: str, key: str) -> tuple[str, int | None]:
        """Its dictionary form, and its row in the lexicon."""
        space = self._space
        known = space.listed(key)
        if known and " " not in key:
            known = space.find(text)
        twins = space.twins(key) if key not in self._language.stop_words else None
        if twins and twins[0].row is None and twins[1].row is not None:
            known = twins[1]  # The corpus has only the name.
        if known and (known.row is not None or " " not in key):
            return known.text, known.row
        return text, None

    def _phrase(self, words: Sequence[str], key: str) -> Spans:
        """Where these words stand in a row, in one sentence. A token may be several of them."""
        index = self._index
        joiners = self._types([*_JOINERS, *_PATTERN.sub(" ", key).split()]) if words[1:] else _NONE
        joiners = joiners[~index.type_is_word[joiners]]
        # The runs of tokens that are the first so many words.
        runs: list[Spans] = [(_NONE, _NONE)]
        for count, word in enumerate(words, 1):
            found = []
            for done in range(count):
                whole = " ".join(words[done:count])
                types = self._word(word) if done == count - 1 else self._types([whole], [whole])
                if not done:
                    at = index.positions(types)
                    found.append((at, at + 1))
                elif len(types):
                    found.append(self._followed(runs[done], types, joiners))
            starts, stops = map(np.concatenate, zip(*found))
            runs.append((starts, stops))
        starts, stops = runs[-1]
        if len(words) == 1:
            return starts, stops
        whole_run = index.sentences_at(starts) == index.sentences_at(stops - 1)
        return starts[whole_run], stops[whole_run]

    def _followed(self, spans: Spans, wanted: Ints, joiners: Ints) -> Spans:
        """The runs that one of these types follows, taking it in."""
        (starts, stops), types, found = spans, self._index.types, []
        marks = np.zeros(len(self._index.forms), np.int8)
        marks[joiners], marks[wanted] = 1, 2
        for _ in range(_MOST_JOINERS + 1):
            mark = marks[types.take(stops, mode="clip")] * (stops < len(types))
            found.append((starts[mark == 2], stops[mark == 2] + 1))
            starts, stops = starts[mark == 1], stops[mark == 1] + 1
        return np.concatenate([s for s, _ in found]), np.concatenate([s for _, s in found])

    def _word(self, word: str) -> Ints:
        """The types that count as a word: its inflections, or the forms that fit a wildcard."""
        index = self._index
        if word == "*":
            return np.flatnonzero(index.type_is_word)
        if "*" in word:
            return index.types_of(index.keys.rows[self._fitting(word)])
        known = self._space.listed(word)
        lemma = fold(known.text if known else next(iter(self._language.lemmas(word)), word))
        both = [word] if " " in lemma else [word, lemma]
        return self._types(both, both)

    def _fitting(self, pattern: str) -> Ints:
        """The places of the keys that are one word, and fit."""
        keys, fits = self._index.keys, re.compile(translate(pattern)).match
        places: Iterable[int] = keys.starting(pattern.partition("*")[0])
        if pattern.startswith("*"):
            places = keys.keys.containing(max(pattern.split("*"), key=len)).tolist()
        spelt = ((place, keys.keys[place]) for place in places)
        return np.array([place for place, key in spelt if key.isalnum() and fits(key)], np.int64)

    def _types(self, forms: Iterable[str], lemmas: Iterable[str] = ()) -> Ints:
        index, found = self._index, _NONE
        for by_lemma, keys in ((False, forms), (True, lemmas)):
            if rows := [row for row in map(index.keys.get, keys) if row is not None]:
                found = np.union1d(found, index.types_of(np.array(rows), by_lemma))
        return found

    def _uses_around(self, starts: Ints, stops: Ints) -> Ints:
        """For each run of tokens, the use of a term that holds it, or -1."""
        index = self._index
        if not len(index.term_starts):
            return np.full(len(starts), -1)
        uses = index.term_starts.searchsorted(starts, "right") - 1
        return np.where(index.term_starts[uses] + index.term_lengths[uses] >= stops, uses, -1)

    def _tagged(self, uses: Ints, kinds: Sequence[str]) -> Mask:
        index = self._index
        fits = np.array([kind in kinds for kind in index.kinds], bool)
        return fits[index.term_kinds[uses]] & (uses >= 0) if len(index.term_kinds) else uses >= 0

    def _are(self, positions: Ints, part: str) -> Mask:
        index = self._index
        fits = np.array([name == part for name in index.parts], bool)
        return fits[index.type_parts[index.types[positions]]]

    def _name_another(self, starts: Ints, around: Ints) -> Mask:
        """A person's name does, and "New Mexico", but not "Republic of Mexico" or "Mexico City"."""
        placed = self._tagged(around, ("PLACE",))
        inner = starts[placed]
        opens = self._index.term_starts[around[placed]] == inner
        placed[placed] = ~opens & ~self._are(inner - 1, "ADP")
        return placed | self._tagged(around, ("PERSON",))

    def _twin(self, key: str, term: str) -> str | None:
        """The name that capitals make of a word, as they do of "turkey" and "who"."""
        if term.isupper() and len(term) > 1 and key in self._language.stop_words:
            return term
        for twins in map(self._space.twins, (fold(term), key)):
            if twins and twins[0].text != twins[1].text:
                return twins[1].text
        return None

    def _have_capitals(self, name: str, starts: Ints, around: Ints) -> Mask:
        """Which of these tokens are written as the name, and not as its twin."""
        index, key = self._index, fold(name)

        def by_lemma_and_form(type: int) -> tuple[bool, bool]:
            form = index.forms[type]
            # A token may be more than the word, as "anti-Bush" is.
            piece = next((p for p in _WORD.findall(form) if fold(p) == key), form)
            written = has_capitals_of(piece, name)
            whole = piece == form and not name.isupper()
            return bool(index.type_cases[type]) if whole else written, written

        types, places = np.unique(index.types[starts], return_inverse=True)
        cases = np.array([*map(by_lemma_and_form, types.tolist())], bool).reshape(-1, 2)
        # The lemma has lost a sentence's capital, but also that of a name taken for a word.
        return cases[places, self._tagged(around, NAMES).astype(np.int8)]


def _longest(spans: Spans) -> Spans:
    """In order. Of runs that overlap, the first, and of those the longest."""
    packed = np.sort(spans[0].astype(np.int64) << 32 | (2**31 - spans[1].astype(np.int64)))
    starts, stops = (packed >> 32).astype(np.int32), (2**31 - (packed & 2**32 - 1)).astype(np.int32)
    kept = np.ones(len(starts), bool)
    kept[1:] = starts[1:] >= np.maximum.accumulate(stops)[:-1]
    return starts[kept], stops[kept]
