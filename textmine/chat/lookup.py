"""What the parser asks the vocabulary and the documents about the words of a question."""

from collections.abc import Sequence
from contextlib import suppress
from functools import lru_cache

import numpy as np

from textmine.artifacts.space import Space
from textmine.chat.field_words import FieldWords
from textmine.errors import TextmineError, WorkspaceError
from textmine.toolkit.arrays import Mask
from textmine.toolkit.lemma_vectors import ADJECTIVE, NOUN
from textmine.toolkit.spelling import fold
from textmine.workspace import Workspace

_WORDS_KEPT = 2000


class WordLookup:
    """Each word is looked up in its own language, unless the user has named one."""

    def __init__(self, workspace: Workspace, lang: str | None) -> None:
        self._workspace = workspace
        self._lang = lang

    def space(self, *words: str) -> Space:
        built = self._workspace.built
        with suppress(WorkspaceError):
            language_of = built.keep(WordLookup, lambda: lru_cache(_WORDS_KEPT)(built.language_of))
            return built.space(self._lang or language_of(words))
        return Space(None, None, lambda word: ())

    @property
    def field_words(self) -> FieldWords | None:
        """None where there are no documents."""
        built = self._workspace.built
        if not built.languages:
            return None
        return built.keep(FieldWords, lambda: FieldWords(self._workspace.select()))

    def mentioning(self, term: str) -> Mask:
        """Which documents have a term."""
        built = self._workspace.built
        found = [np.zeros(language.documents, bool) for language in built.languages.values()]
        with suppress(TextmineError):
            found = [built.index(code).mentioning(term) for code in built.languages]
        return np.concatenate([np.zeros(0, bool), *found])

    def is_mentioned(self, term: str) -> bool:
        return bool(self.mentioning(term).any())

    def listed(self, phrase: str) -> bool:
        """Whether a word is a term, or several words are one name or set phrase."""
        space, words = self.space(phrase), fold(phrase).split()
        if space.listed(" ".join(words)):
            return True
        joined = (space.commonness(mark.join(words)) for mark in ("-", ""))
        return len(words) == 2 and len(words[0]) > 2 and any(joined)

    def is_word(self, word: str) -> bool:
        """Whether the vectors or a dictionary know it."""
        languages = self._workspace.host.languages.values()
        return bool(self.space(word).find(word)) or any(
            each.knows(fold(word)) for each in languages
        )

    def lemma(self, word: str) -> str:
        term = self.space(word).listed(fold(word))
        return fold(term.text if term and " " not in term.text else word)

    def parts(self, word: str) -> int:
        """The parts of speech that a word can be. A name or an unknown word is a noun."""
        base = self.space(word).base
        row = base.find(self.lemma(word))
        return NOUN if row is None else int(base.parts[row]) or NOUN

    def is_phrase(self, words: list[str]) -> bool:
        """Whether the words could be a name or a noun group."""
        if all(word[0].isupper() for word in words):
            return True
        *modifiers, head = map(self.parts, words)
        return bool(head & NOUN) and all(parts & (NOUN | ADJECTIVE) for parts in modifiers)

    def is_name(self, phrase: str) -> bool:
        """Whether its words have capitals, here or in the vocabulary. "CEO of Acme" is no name."""
        term, words = self.space(phrase).listed(fold(phrase)), phrase.split()
        written = bool(words) and all(word != word.lower() for word in words)
        return written or bool(term and (term.text + phrase) != (term.text + phrase).lower())

    def cosine(self, word: str, other: str) -> float:
        space = self.space(word, other)
        a, b = space.find(word), space.find(other)
        return float(a.vector @ b.vector) if a and b else 0

    def among(self, word: str, others: Sequence[str]) -> str:
        """A form of two words is the one that the others are near: "сливы" beside "яблоки"."""
        space = self.space(word, *others)
        usual = space.find(word)
        meant = usual and space.among(word, others)
        return meant.text if meant and meant != usual else word

    def meant(self, word: str, others: Sequence[str]) -> str:
        """For capitals that say nothing: the twin that fits the others, or else the usual one."""
        space = self.space(word)
        usual = space.listed(fold(word))
        if not (usual and (twins := space.twins(fold(usual.text)))):
            return word if space.find(word) or not usual else word.lower()
        keys = (key for key in map(fold, others) if not space.twins(key) and key != fold(word))
        context = [term.vector for key in keys if (term := space.listed(key))]
        if not context:
            return usual.text
        return max(twins, key=lambda twin: sum(float(twin.vector @ v) for v in context)).text

    def subject(self, text: str) -> str:
        """Whether it is a document's "id", a class's "label", or else a "term"."""
        built = self._workspace.built
        labels = (label.casefold() for held in built.languages.values() for label in held.labels)
        return "id" if text in built.ids else "label" if text.casefold() in labels else "term"
