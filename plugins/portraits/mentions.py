"""Finding a word, name or phrase in a document, in any inflection."""

import re
from collections.abc import Iterator
from functools import lru_cache

from textmine.api import Document, Language, Space
from textmine.toolkit.spelling import fold, has_capitals_of
from textmine.toolkit.terms import NAMES

_WORD = re.compile(r"[^\W_]+")
folded = lru_cache(100_000)(fold)


class Query:
    """`words` has, for each word of the query, the forms and lemmas that count as it."""

    def __init__(self, text: str, space: Space, language: Language) -> None:
        key = fold(text)
        known = space.listed(key)
        if known and " " not in key:
            known = space.find(text)
        twins = space.twins(key) if key not in language.stop_words else None
        if twins and twins[0].row is None and twins[1].row is not None:
            known = twins[1]  # The corpus has only the name.
        self.row = known.row if known else None
        self.term = known.text if known and (self.row is not None or " " not in key) else text
        self.words = [self._spellings(word, space, language) for word in words_of(key)]
        self._own, self._key = space.own, fold(self.term)
        self._space, self._word = space, key
        self._acronym = text.isupper() and key in language.stop_words

    @staticmethod
    def _spellings(word: str, space: Space, language: Language) -> set[str]:
        known = space.listed(word)
        lemma = known.text if known else next(iter(language.lemmas(word)), word)
        return {word, fold(lemma)} if " " not in lemma else {word}

    def spans(self, document: Document) -> list[tuple[int, int]]:
        """Where the document mentions it, in order. Of mentions that overlap, the longest."""
        found: list[tuple[int, int]] = []
        mentions = {*self._as_term(document), *self._as_words(document)}
        for start, end in sorted(mentions, key=lambda span: (span[0], -span[1])):
            if not found or start >= found[-1][1]:
                found.append((start, end))
        return found

    def _as_term(self, document: Document) -> Iterator[tuple[int, int]]:
        """These include a surname that stands for the person, and other spellings of the term."""
        terms = document["terms"]
        same = {text for text in set(terms["term"]) if self._is(text) and not self._is_twin(text)}
        for start, end, text in zip(terms.start.tolist(), terms.end.tolist(), terms["term"]):
            if text in same:
                yield start, end

    def _is_twin(self, lemma: str) -> bool:
        """Whether capitals make another word of it, as they do of "turkey" and "who"."""
        if self._acronym:
            return folded(lemma) == self._word and not lemma.isupper()
        if len(self.words) > 1 or not (twins := self._space.twins(folded(lemma))):
            return False
        common, name = twins[0].text, twins[1].text
        return common != name and has_capitals_of(lemma, name) == self.term.islower()

    def _is(self, text: str) -> bool:
        key = folded(text)
        if key == self._key or self.row is None or not self._own:
            return key == self._key
        akin = key[:2] == self._key[:2] or key in self._key
        return akin and self._own.spelt(text) == self.row

    def _as_words(self, document: Document) -> Iterator[tuple[int, int]]:
        tokens, lemmas = document["tokens"], document["morphology"]["lemma"]
        words = [
            (place, pair)
            for place, (form, lemma) in enumerate(zip(tokens["form"], lemmas))
            for pair in _pieces(form, lemma)
        ]
        terms = document["terms"]
        names = {at for at, kind in zip(terms.start.tolist(), terms["kind"]) if kind in NAMES}
        for first in range(len(words) - len(self.words) + 1):
            if not self.words[0].isdisjoint(words[first][1]):
                run = words[first : first + len(self.words)]
                whole = all(not wanted.isdisjoint(has) for wanted, (_, has) in zip(self.words, run))
                places = range(run[0][0] + 1, run[-1][0])
                if not whole or any(tokens["form"][place] in ".!?;" for place in places):
                    continue
                form, lemma = tokens["form"][run[0][0]], lemmas[run[0][0]]
                # The lemma has lost a sentence's capital, but also that of a name taken for a word.
                if self._acronym or int(tokens.start[run[0][0]]) in names:
                    lemma = form if folded(form) == folded(lemma) else lemma.title()
                # A token may be more than the word, as "anti-Bush" is.
                pieces = (p for p in _WORD.findall(form) if folded(p) in self.words[0])
                if not self._is_twin(lemma if form.isalpha() else next(pieces, lemma)):
                    yield int(tokens.start[run[0][0]]), int(tokens.end[run[-1][0]])


@lru_cache(200_000)
def words_of(text: str) -> list[str]:
    """Tokenizers differ over hyphens and the like, so both sides are cut into bare words."""
    return _WORD.findall(fold(text))


@lru_cache(200_000)
def _pieces(form: str, lemma: str) -> list[tuple[str, str]]:
    forms, lemmas = words_of(form), words_of(lemma)
    return list(zip(forms, lemmas if len(lemmas) == len(forms) else forms))
