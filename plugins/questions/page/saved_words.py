"""A report's search: the mentions that `concordance` finds, for each word that can be asked for."""

from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence
from contextlib import suppress
from typing import Any, NamedTuple

import numpy as np

from textmine.api import Language, TextmineError
from textmine.artifacts import Index
from textmine.artifacts.phrases import PhraseMatcher, bare_words, keys_of
from textmine.toolkit.arrays import Ints, bounds_of
from textmine.toolkit.spelling import fold

from .page import Page
from .saved_texts import SavedTexts

# So many words and names are sought one by one, besides those that the screens show.
_SOUGHT, _SOUGHT_IN_LARGE = 4_000, 50
# A word's lines: the first in each of so many documents, and others up to so many in all.
_DOCUMENTS, _LINES = 500, 100


class Found(NamedTuple):
    """A row of `hits` is a document as `Fields` numbers it, a start and an end."""

    term: str
    hits: Ints


class SavedWords:
    """Knows the `terms` and, with `every`, the selection's words, names and phrases."""

    def __init__(self, page: Page, terms: Sequence[str], every: bool) -> None:
        self._built, self._selection = page.workspace.built, page.selection
        self._language, languages = page.workspace.language, self._selection.languages
        self.found: dict[str, Found] = {}
        counts: dict[str, int] = defaultdict(int)
        for lang in languages:
            for term, count in self._terms(lang, None if every else _SOUGHT_IN_LARGE):
                counts[term] += count
            for word, count, found in (
                self._words(lang, page.workspace.language(lang)) if every else ()
            ):
                counts[word] += count
                elsewhere = (self._built.index(c).keys.get(word) for c in languages if c != lang)
                if found and all(row is None for row in elsewhere):
                    self.found[word] = found
        others = sorted(counts.keys() - self.found.keys(), key=lambda word: (-counts[word], word))
        self.seek([*terms, *others[:_SOUGHT]])
        for lang in languages if every else ():
            self.found |= dict(self._absent_forms(lang, page.workspace.language(lang)))

    def seek(self, terms: Iterable[str]) -> None:
        for word in terms:
            if word not in self.found:
                with suppress(TextmineError):  # It is too long to be a term.
                    self.found[word] = self._sought(word)

    def _absent_forms(self, lang: str, language: Language) -> Iterator[tuple[str, Found]]:
        """An inflection that no document has is mentioned wherever its dictionary form is."""
        index, space = self._built.index(lang), self._built.portraits(lang).space
        base, matcher = space.base, PhraseMatcher(index, language, space)
        held = {key for c in self._selection.languages for key in self._built.index(c).keys.keys}
        held.update(self.found, terms := [*map(fold, base.terms)])
        # A name has rules of its own, and so has "saw", which is mostly a form of another word.
        words = {fold(lemma) for lemma in index.lemmas if lemma.islower()}
        words = {word for word in words & self.found.keys() if matcher.lemma(word) == word}
        for form, row in base.forms():
            if terms[row] in words and form not in held and form.isalnum():
                yield form, self.found[terms[row]]

    def first_mentions(self, terms: Iterable[str]) -> list[tuple[int, int]]:
        known = (self.found[term].hits for term in terms if term in self.found)
        return [(document, start) for hits in known for document, start, _ in hits[:1].tolist()]

    def data(self, texts: SavedTexts) -> dict[str, Any]:
        """An entry is a term, its mentions, its documents, and each hit's part, start and end."""
        places: dict[int, int] = {}
        entries: list[Any] = []
        for found in self.found.values():
            if places.setdefault(id(found), len(entries)) == len(entries):
                documents, starts, ends = found.hits.T
                hits = np.array([texts.parts_at(documents, starts), starts, ends, documents]).T
                hits = hits[hits[:, 0] >= 0]
                if len(hits) > _LINES:
                    opens = np.diff(hits[:, 3], prepend=-1) > 0
                    kept = np.clip(np.count_nonzero(opens), _LINES, _DOCUMENTS)
                    hits = hits[np.sort(np.argsort(~opens, kind="stable")[:kept])]
                holders = len(documents) and 1 + int(np.count_nonzero(np.diff(documents)))
                entries.append([found.term, len(documents), holders, hits[:, :3].ravel().tolist()])
        words = [[word, places[id(found)]] for word, found in self.found.items()]
        return {"words": words, "entries": entries}

    def _hits(self, lang: str, starts: Ints, stops: Ints) -> Ints:
        index, first = self._built.index(lang), self._selection.fields.spans[lang].start
        return np.column_stack([index.documents_at(starts) + first, *index.offsets(starts, stops)])

    def _sought(self, word: str) -> Found:
        languages = self._selection.languages
        found = {
            lang: self._built.index(lang).find(word, self._selection.mask(lang))
            for lang in [code for code in languages if self._may_have(code, word)] or languages
        }
        hits = [self._hits(lang, each.starts, each.stops) for lang, each in found.items()]
        return Found(max(found.values(), key=len).term, np.concatenate(hits))

    def _may_have(self, lang: str, term: str) -> bool:
        """A word of another alphabet is not inflected, so the index must have it as it is."""
        keys, writes = self._built.index(lang).keys, self._language(lang).writes
        words = filter(str.isalpha, bare_words(fold(term)))
        return all(writes(word) or keys.get(word) is not None for word in words)

    def _terms(self, lang: str, top: int | None) -> Iterator[tuple[str, int]]:
        """The lexicon's names and phrases that are used twice, or else its `top` terms."""
        index, lexicon = self._built.index(lang), self._built.lexicon(lang)
        used = index.by_term
        chosen = self._selection.mask(lang).repeat(np.diff(used.bounds))
        counts = np.bincount(used.rows[chosen], used.counts[chosen]).astype(int)
        for row in np.argsort(-counts, kind="stable")[: np.count_nonzero(counts > 1)][
            :top
        ].tolist():
            if top or not lexicon.terms[row].isalnum():
                yield lexicon.terms[row], int(counts[row])

    def _words(self, lang: str, language: Language) -> Iterator[tuple[str, int, Found | None]]:
        """Each form and lemma with its count, and with its mentions unless they must be sought.

        A word that has one lemma, which is no name and stands for no other term, is mentioned
        just where that lemma is. One sort finds all those, where a search takes a millisecond.
        """
        index, space = self._built.index(lang), self._built.portraits(lang).space
        forms = [fold(language.script(form)) for form in index.forms]
        lemmas, of_type = [*map(fold, index.lemmas)], index.type_lemmas.tolist()
        readings: dict[str, set[int]] = defaultdict(set)
        for form, lemma in zip(forms, of_type):
            for key in (*keys_of(form), *keys_of(lemmas[lemma])):
                readings[key].add(lemma)
        special = _standing_for_others(index, self._built.lexicon(lang).terms, lemmas)
        special.update(lemmas[row] for row in index.type_lemmas[index.type_cases > 0].tolist())

        tokens = np.flatnonzero(self._selection.mask(lang).repeat(np.diff(index.document_bounds)))
        rows = index.type_lemmas[index.types[tokens]]
        tokens = tokens[np.argsort(rows, kind="stable")]
        hits = self._hits(lang, tokens, tokens + 1)
        bounds = bounds_of(np.bincount(rows, minlength=len(lemmas))).tolist()
        counts = np.bincount(index.types[tokens], minlength=len(forms)) * index.type_is_word
        plain: dict[int, Found] = {}
        for type in np.flatnonzero(counts).tolist():
            row, count = of_type[type], int(counts[type])
            if "://" in forms[type]:
                continue
            for word in dict.fromkeys([forms[type], lemmas[row], *keys_of(forms[type])[2:]]):
                both = (word, lemmas[row])
                twins = any(map(space.twins, both))
                alone = all(readings[key] == {row} and key.isalnum() for key in both)
                if alone and not twins and special.isdisjoint(both):
                    own = hits[bounds[row] : bounds[row + 1]]
                    yield word, count, plain.setdefault(row, Found(index.lemmas[row], own))
                else:
                    yield word, count, None
                if twins and fold(written := index.forms[type]) == word != written:
                    yield written, count, None


def _standing_for_others(index: Index, terms: Any, lemmas: list[str]) -> set[str]:
    """The one-word terms that are not always spelt by their own lemma, and those other lemmas."""
    first = index.type_lemmas[index.types[index.term_starts]]
    uses = np.unique(index.term_rows.astype(np.int64) << 32 | first << 1 | (index.term_lengths > 1))
    found: set[str] = set()
    for use in uses.tolist():
        term, lemma = fold(terms[use >> 32]), lemmas[(use & 0xFFFFFFFF) >> 1]
        if " " not in term and (use & 1 or term != lemma):
            found.update((term, lemma))
    return found
