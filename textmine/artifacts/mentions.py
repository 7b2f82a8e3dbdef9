"""Finding the mentions of a word, name, phrase or wildcard in the index."""

import re
from dataclasses import dataclass
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from textmine.artifacts.phrases import SIGNS, PhraseMatcher, Spans, bare_words
from textmine.artifacts.space import LONGEST_TERM, Space, Term
from textmine.artifacts.surnames import of_one_gender
from textmine.errors import UsageError
from textmine.output.effects import require_time
from textmine.toolkit.aliases import acronyms
from textmine.toolkit.arrays import Ints, Mask, are_in
from textmine.toolkit.spelling import fold, has_capitals_of
from textmine.toolkit.terms import NAMES

if TYPE_CHECKING:
    from textmine.api import Language
    from textmine.artifacts.index import Index

_GAP = re.compile(r"…|\.\.\.")
_NONE = np.zeros(0, np.int32)


@dataclass(frozen=True)
class Mentions:
    """Mention i is the tokens from `starts[i]` to `stops[i]`, in `documents[i]`. They are in order.

    `term` is the query in its dictionary form. `others` counts the places where its words stand
    for something else, by that term: "turkey" for "Turkey".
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


class Search:
    """One language's index, with the vocabularies that say what a query means."""

    def __init__(self, index: "Index", language: "Language", space: Space) -> None:
        self._index, self._language, self._space = index, language, space
        self.phrases = PhraseMatcher(index, language, space)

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

    def spans(self, query: str) -> Spans:
        """Only the starts and stops of what `find` finds."""
        return self._together(query)[1:3]

    def _together(self, query: str) -> _Found:
        """Of `a … b`, each mention of a runs to the nearest b in its sentence."""
        parts = [part.strip() for part in _GAP.split(self._language.script(query))]
        parts = [part for part in parts if fold(part)]
        if len(query) > LONGEST_TERM or not parts or not all(p.strip("* ") for p in parts):
            raise UsageError(
                f'"{query[:80]}" is not a word, name or phrase',
                "give one such as river, New York, terror* or score … goal",
            )
        first, *others = map(self._with_aliases, parts)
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

    def _of_one_gender(self, text: str, found: _Found) -> _Found:
        """Одинцова without Одинцов."""
        own = self._space.own
        if text.isascii() or " " in text or (text + found.term).islower() or not own:
            return found
        uses = self._uses_around(found.starts, found.stops)
        if not (told := of_one_gender(self._index, own.terms, fold(text), found.starts, uses)):
            return found
        term, other = told
        passed = np.union1d(found.passed, uses[other])
        return _Found(term, found.starts[~other], found.stops[~other], passed)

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

    def _with_aliases(self, text: str) -> _Found:
        """An entity's name also stands for its other names, as "United Nations" does for "UN"."""
        require_time()
        found = self._of_one_gender(text, self._one(text))
        # "apple" is fruit, but a phrase may be typed in any case.
        if found.term.islower() and " " not in text:
            return found
        marked = [*map(self._index.marked, {text, found.term})]
        if not any(len(starts) for starts, _ in marked):
            return found
        starts, stops = longest(found[1:3], *marked)
        passed = found.passed[~are_in(self._index.term_starts[found.passed], starts)]
        return _Found(found.term, starts, stops, passed)

    def _one(self, text: str) -> _Found:
        """Its words, with all the uses of the lexicon's term that they mostly stand for."""
        key = fold(text)
        if not bare_words(key) or "*" in key or not SIGNS.isdisjoint(key):
            return _Found(text, *longest(self.phrases.spans(key)))
        written, known = self._as_written(text)
        if not known or known.row is None:
            return written
        uses = self._index.uses(known.row)
        if known.text.islower() and len(written.passed) and not written.term.islower():
            uses = uses[self._tagged_as_names(uses)]
        found = [written[1:3], self._spans_of(uses)]
        if fold(known.text) != key:
            inside = _holding(*found[1], written.starts, written.stops)
            if 2 * np.count_nonzero(inside) < len(inside):
                return written
            if not known.text.islower():
                found.append(self._as_written(known.text)[0][1:3])
        term = written.term
        if not len(written.starts) or 1 < len(key.split()) == len(known.text.split()):
            term = known.text
        passed = written.passed[~are_in(written.passed, uses)]
        return _Found(text if known.text == text else term, *longest(*found), passed)

    def _as_written(self, text: str) -> tuple[_Found, Term | None]:
        """Where its words stand, apart from a twin's, and its term in the vocabularies."""
        index, key = self._index, fold(text)
        known = self._space.listed(key)
        if " " in key:
            return _Found(text, *longest(self.phrases.spans(key))), known
        known = known and self._space.find(text)
        # "US" is no form of "we", and in English "Americas" is a name of its own.
        listed = known and known.text == text and key.isascii() and not text.islower()
        whole = listed or (text.isupper() and self._space.twins(key))
        lemma = key if whole else self.phrases.lemma(key)
        starts, stops = longest(self.phrases.spans(key, inflected=not whole))
        twins = self._space.twins(key) or self._space.twins(lemma)
        row = index.lemma(lemma)
        spelt = text if lemma == key else lemma if row is None else index.lemmas[row]
        if not (name := self._name(text, known, twins)):
            return _Found(spelt, starts, stops), known
        around = self._uses_around(starts, stops)
        capitals = self._have_capitals(name, lemma, starts, around)
        # "Apples" are fruit.
        named = has_capitals_of(text, name) and (lemma == key or not key.isascii())
        if len(capitals) and capitals.all() and not named and key not in self._language.stop_words:
            named, spelt = True, name  # The corpus has only the name.
        kept = capitals == named
        spelt = spelt.lower() if not named else spelt.title() if spelt.islower() else spelt
        found = _Found(spelt, starts[kept], stops[kept], around[~kept & (around >= 0)])
        return found, twins[named] if twins else known

    def _name(self, text: str, known: Term | None, twins: tuple[Term, Term] | None) -> str | None:
        """The name that capitals make of a word, as they do of "turkey" and "who"."""
        key = fold(text)
        if twins and twins[0].text != twins[1].text:
            return key.upper() if key in acronyms(twins[1].text) else twins[1].text
        if len(key) > 1 and text.isupper() and key in self._language.stop_words:
            return text
        # The corpus may have "union" mostly as a word, and "Union" as a name.
        if known and known.row is not None and known.text == text.lower() != text:
            return text if self._tagged_as_names(self._index.uses(known.row)).any() else None
        return None

    def _spans_of(self, uses: Ints) -> Spans:
        starts = self._index.term_starts[uses]
        return starts, starts + self._index.term_lengths[uses]

    def _uses_around(self, starts: Ints, stops: Ints) -> Ints:
        """For each run of tokens, the use of a term that holds it, or -1."""
        index = self._index
        if not len(index.term_starts):
            return np.full(len(starts), -1)
        uses = index.term_starts.searchsorted(starts, "right") - 1
        return np.where(index.term_starts[uses] + index.term_lengths[uses] >= stops, uses, -1)

    def _tagged_as_names(self, uses: Ints) -> Mask:
        index = self._index
        fits = np.array([kind in NAMES for kind in index.kinds], bool)
        return fits[index.term_kinds[uses]] & (uses >= 0) if len(index.term_kinds) else uses >= 0

    def _have_capitals(self, name: str, key: str, starts: Ints, around: Ints) -> Mask:
        """Which of these tokens are written as the name, and not as its twin."""
        index = self._index

        def by_lemma_and_form(type: int) -> tuple[bool, bool]:
            form = index.forms[type]
            # A token may be more than the word, as "anti-Bush" is.
            piece = next((p for p in bare_words(form) if fold(p) == key), form)
            written = has_capitals_of(piece, name)
            whole = piece == form and not name.isupper()
            return bool(index.type_cases[type]) if whole else written, written

        types, places = np.unique(index.types[starts], return_inverse=True)
        cases = np.array([*map(by_lemma_and_form, types.tolist())], bool).reshape(-1, 2)
        # The lemma has lost a sentence's capital, but also that of a name taken for a word.
        return cases[places, self._tagged_as_names(around).astype(np.int8)]


def _holding(starts: Ints, stops: Ints, firsts: Ints, ends: Ints) -> Mask:
    """Which of the second runs lie within one of the first, which do not overlap."""
    return np.append(stops, -1)[starts.searchsorted(firsts, "right") - 1] >= ends


def longest(*found: Spans) -> Spans:
    """In order. Of runs that overlap, the first, and of those the longest."""
    packed = np.concatenate(
        [a.astype(np.int64) << 32 | (2**31 - b.astype(np.int64)) for a, b in found]
    )
    packed.sort(kind="stable")  # It merges the runs that are in order already.
    starts, stops = (packed >> 32).astype(np.int32), (2**31 - (packed & 2**32 - 1)).astype(np.int32)
    kept = np.ones(len(starts), bool)
    kept[1:] = starts[1:] >= np.maximum.accumulate(stops)[:-1]
    return starts[kept], stops[kept]
