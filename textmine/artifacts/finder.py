"""From any spelling of a word to its term: in the corpus's vocabulary, or else the base's."""

import re
from collections.abc import Callable, Iterable, Sequence
from functools import cache, cached_property
from typing import Self

import numpy as np

from textmine.artifacts.vectors import CorpusVectors, Term, Vectors, no_vectors
from textmine.errors import TextmineError, UnknownWordError, WorkspaceError
from textmine.toolkit.arrays import Artifact, Ints, Matrix, unit
from textmine.toolkit.chunked import Chunked
from textmine.toolkit.spelling import fold, has_capitals_of

LONGEST_TERM = 200
# The head start, as a cosine, of a form's usual lemma.
_USUAL_LEMMA = 0.03
_MOST_CONTEXT = 20


class Finder:
    """Finds the term for any spelling of a word.

    With `corpus_only`, the base helps to read words but gives no vectors and no answers.
    """

    NAME = "space"

    def __init__(
        self,
        base: Artifact | Vectors | None,
        own: Artifact | None,
        lemmas: Callable[[str], Iterable[str]],
        corpus_only: bool = False,
    ) -> None:
        self.own = CorpusVectors(own) if own else None
        base = base or no_vectors(self.own.vectors.shape[1] if self.own else 0)
        self.base = base if isinstance(base, Vectors) else Vectors(base)
        self._corpus_only = corpus_only
        self._parts = [part for part in (self.own, None if corpus_only else self.base) if part]
        self._lemmas = lemmas
        sizes = [len(self.base), len(self.base.weight)]
        # Whether the corpus's rows of the base are rows of this one.
        self.joined = bool(own and not corpus_only and own["base"] == sizes)
        self._anchors: Ints = np.zeros(0, np.int32)
        if own and self.joined:
            self._anchors = own.get("anchors", self._anchors)

    @classmethod
    def open(
        cls,
        read: Callable[[str], Artifact],
        base: Artifact | None,
        which: str,
        language: str,
        lemmas: Callable[[str], Iterable[str]],
    ) -> Self:
        """The "joined", "base" or "corpus" space of the artifacts that `read` gives by name."""
        own = None if which == "base" else read(cls.NAME)
        if which == "corpus":
            trained = read("word2vec").get("vectors", ())
            if not (own and len(trained)):
                raise WorkspaceError(
                    f"no {language} documents have been trained on",
                    "build more of them, or ask without --space corpus",
                    private=False,
                )
            weight = own["weight"][: len(trained)]
            own = {**own, **Chunked.pack("vectors", trained), "weight": weight}
        if not (base or own):
            raise WorkspaceError(
                f"{language} has no vectors here",
                "build documents in it, or see `textmine vectors import --help`",
                private=False,
            )
        return cls(base, own, lemmas, corpus_only=which == "corpus")

    def term(self, word: str) -> Term:
        """The term for a word or phrase in any inflection, and any case that keeps its meaning."""
        found = self.find(word)
        if found is None:
            if self._corpus_only and self.base.meaning(word) is not None:
                raise TextmineError(
                    f'the corpus uses "{word}" too seldom to train it', "ask without --space corpus"
                )
            pieces = word.split()
            if 1 < len(pieces) < LONGEST_TERM:
                word = next((piece for piece in pieces if not self.find(piece)), word)
            raise UnknownWordError(word[:LONGEST_TERM], self.suggestions(word))
        return found

    def find(self, word: str) -> Term | None:
        """As `term`, or None. A phrase with no term of its own is the mean of its words."""
        key = fold(word)
        if len(key) > LONGEST_TERM:
            return None
        found = (word.islower() and self._common_word(key)) or self.listed(key)
        pieces = key.replace("-", " ").split()
        if found or len(pieces) < 2:
            spelt = found and self.as_spelt(found, word)
            # "APPLE" may be either.
            return found if spelt and word.isupper() and not spelt.text.isupper() else spelt
        hyphened = "-".join(pieces)
        usual = self.commonness(hyphened) > 1e-6 or (
            self.own and self.own.term(hyphened) is not None
        )
        if found := self.exact(hyphened if usual else " ".join(pieces)):
            return found
        parts = [part for piece in pieces if (part := self.listed(piece))]
        if len(parts) < len(pieces):
            return None
        written = word.replace("-", " ").split()
        written = written if len(written) == len(pieces) and not word.isupper() else pieces
        senses = (self.as_spelt(part, piece) or part for part, piece in zip(parts, written))
        vector = unit(np.sum([sense.vector for sense in senses], axis=0))
        phrase = self._phrase(word.split(), parts)
        return self.exact(fold(phrase)) or Term(phrase, vector)

    def is_guessed_name(self, term: Term) -> bool:
        """Whether it is a name that neither vocabulary has, so that only its words place it."""
        words = term.text.replace("-", " ").split()
        if term.row is not None or len(words) < 2 or self.base.find(fold(term.text)) is not None:
            return False
        parts = (self.exact(fold(word)) for word in words)
        return not term.text.islower() or all(part and not part.text.islower() for part in parts)

    def among(self, word: str, others: Sequence[str]) -> Term:
        """As `term`, but a form of several lemmas is the one that the other words are near.

        "белки" are squirrels beside "зайцы", and proteins beside "жиры".
        """
        usual = self.term(word)
        # An English word's other lemmas are only guesses, as "car" is for "caring".
        if word.isascii() or not word.isalpha() or fold(usual.text) == fold(word):
            return usual
        some = (other for other in others[:_MOST_CONTEXT] if other != word)
        context = [term.vector for other in some if (term := self.find(other))]
        if not context or not usual.text.islower():
            return usual
        found = (self.exact(fold(lemma)) for lemma in self._lemmas(fold(word)))
        rivals = [term for term in found if term and term.text.islower()]
        centre = np.mean(context, axis=0)
        return max(
            [usual, *rivals],
            key=lambda term: float(term.vector @ centre) + _USUAL_LEMMA * (term == usual),
        )

    def as_spelt(self, term: Term, word: str) -> Term | None:
        """The term that was found for the folded word, or its twin if the capitals are that one's.

        There is none for an acronym that only looks like a function word.
        """
        if twins := self.twins(key := fold(word)):
            return twins[has_capitals_of(word, twins[1].text)]
        if (lemma := fold(term.text)) != key and (twins := self.twins(lemma)):
            # An English name seldom has a plural: "Apples" are fruit.
            inflects = not word.isascii() or "'" in word
            return twins[inflects and has_capitals_of(word, twins[1].text)]
        unlike = term.row is None and word.isupper() and self.base.find(key) is not None
        return None if unlike and self.base.meaning(word) is None else term

    def twins(self, key: str) -> tuple[Term, Term] | None:
        """The common word and the name that share a key, each the corpus's if it has that one."""
        own, base = self.own, self.base
        mine, general = own.twins(key) if own else None, base.twins(key)
        if not (mine or general):
            return None
        rows = mine or [own.find(key) if own else None]
        terms = [self.own_term(r) for r in rows if own and r is not None and r < len(own.vectors)]
        for row in () if self._corpus_only else general or ():
            text = base.terms[row]
            root = self.exact(fold(text)) if fold(text) != key else None
            terms.append(root or Term(text, base.vectors[row]))
        # "rose" is a flower, even where the corpus has it only as a form of "rise".
        terms.sort(
            key=lambda term: (1, 0) if not term.text.islower() else (0, fold(term.text) != key)
        )
        names = [term for term in terms if not term.text.islower()]
        return (terms[0], (names or terms)[0]) if terms else None

    def _phrase(self, words: list[str], parts: list[Term]) -> str:
        """The phrase in its dictionary form, if a guess at that is of the same words."""
        keys = fold(" ".join(words)).split()
        for guess in (lemma.split() for lemma in self._lemmas(" ".join(keys))):
            if len(guess) == len(words) == len(parts) and all(map(self._fits, guess, keys, parts)):
                if all(word[0].isupper() for word in words) and guess[0] == keys[0]:
                    break  # "United States" stays plural.
                return " ".join(map(_recased, guess, words))
        return " ".join(words)

    def _fits(self, guess: str, key: str, part: Term) -> bool:
        found = self.listed(fold(guess))
        return found == part or (
            found is not None
            and fold(found.text) in map(fold, self._lemmas(key))
            and not key.isascii()
        )

    def listed(self, key: str) -> Term | None:
        """The single term that a folded word or phrase is a form of, seen or not."""
        if found := self.exact(key):
            return found
        if " " not in key:
            lemmas = self._lemmas(key)
            return next(filter(None, (self.exact(fold(lemma)) for lemma in lemmas)), None)
        words = key.split()
        same_word = cache(self._same_word)
        for other in self.own.starting(words[0][: max(2, len(words[0]) - 3)]) if self.own else ():
            if other.count(" ") == len(words) - 1 and all(map(same_word, words, other.split())):
                return self.exact(other)
        return None

    def _common_word(self, key: str) -> Term | None:
        """The base's word, where the corpus has it only for another: "winter" for John Winter.

        It keeps the row of a name that is spelt so, or of the lemma that it is a form of there.
        """
        own = self.own
        if not own or self._corpus_only:
            return None
        if (mine := own.term(key)) is not None:
            namesake = mine < len(self._anchors) and own.artifact["namesakes"][mine]
            row = self.base.find(key) if namesake else None
        elif (mine := own.form(key)) is not None:
            row = self.base.term(key)
            if not own.terms[mine].islower() or self.family(own.terms[mine]) != self.family(key):
                mine = None
        else:
            return None
        if row is None or not self.base.terms[row].islower():
            return None
        return Term(self.base.terms[row], self.base.vectors[row], mine)

    def _same_word(self, a: str, b: str) -> bool:
        if a[:2] != b[:2]:
            return self.family(a) == self.family(b)
        return a == b or bool({a, *self._lemmas(a)} & {b, *self._lemmas(b)})

    def exact(self, key: str) -> Term | None:
        """The term that a vocabulary gives for this folded spelling, the corpus's first."""
        own, base = self.own, self.base
        mine = own.term(key) if own else None
        if own and mine is not None and mine < len(own.vectors):
            return self.own_term(mine)
        row = base.find(key)
        if own:
            if mine is None and (mine := own.form(key)) is not None:
                # "банка" is a jar, even where the corpus has it only as a form of "банк".
                other = own.terms[mine]
                if other.islower() and base.term(key) is not None:
                    mine = mine if self.family(other) == self.family(key) else None
            if mine is None and row is not None:
                mine = own.term(fold(base.terms[row]))
            if mine is not None and mine < len(own.vectors):
                return self.own_term(mine)
        return (
            None if row is None or self._corpus_only else Term(base.terms[row], base.vectors[row])
        )

    def own_term(self, row: int) -> Term:
        """The term in a row of the corpus's vocabulary."""
        assert self.own
        vector = self.own.vectors[row]
        if row < len(self._anchors) and self._anchors[row] >= 0:
            own, general = self.own.artifact["shares"][row]
            vector = own * vector + general * self.base.vectors[self._anchors[row]]
        return Term(self.own.terms[row], vector, row)

    def own_vectors(self, rows: Ints) -> Matrix:
        """Those of `own_term`, for many rows."""
        assert self.own
        vectors, anchored = self.own.vectors[rows], np.flatnonzero(rows < len(self._anchors))
        anchored = anchored[self._anchors[rows[anchored]] >= 0]
        if len(anchored):
            own, general = self.own.artifact["shares"][rows[anchored]].T[:, :, None]
            base = self.base.vectors[self._anchors[rows[anchored]]]
            vectors[anchored] = own * vectors[anchored] + general * base
        return vectors

    def family(self, text: str, base_row: int | None = None) -> int | str:
        """What a term shares with its inflections, as "run" does with "running"."""
        row = self.base.meaning(text, self.own) if base_row is None else base_row
        return fold(text) if row is None else int(self.base.family[row])

    def commonness(self, text: str) -> float:
        """A term's share of the running words in general language, or 0 if the base lacks it."""
        row = self.base.meaning(text, self.own)
        return 0.0 if row is None else float(self.base.frequency[row])

    def suggestions(self, word: str, top: int = 3) -> list[str]:
        """Terms that the word may be a misspelling of, the likeliest first."""
        key = fold(word)[:LONGEST_TERM]
        hits = sorted(hit for part in self._parts for hit in part.resembling(key))
        close = (self.find(text) for doubt, _, text in hits if doubt < hits[0][0] + 3.5)
        offered = (term.text for term in close if term and not self.is_obscene(term.text))
        return self._distinct(offered, top)

    def surely_meant(self, word: str) -> str | None:
        """The term that is one slip from an unknown word, if it is far likelier than any other."""
        key = fold(word)
        if not 4 < len(key) < LONGEST_TERM:
            return None
        hits = sorted(hit for part in self._parts for hit in part.resembling(key))
        if not hits or hits[0][0] > 9 or hits[0][1] > 1 or self.is_obscene(hits[0][2]):
            return None
        rivals = (self.exact(fold(text)) for doubt, _, text in hits if doubt < hits[0][0] + 0.6)
        meant = {term.text for term in rivals if term}
        return meant.pop() if len(meant) == 1 else None

    def dictionary_form(self, word: str) -> str:
        """The word's term, or what its lemma seems to be if it has none."""
        term = self.find(word)
        return term.text if term else next(iter(self._lemmas(fold(word)[:LONGEST_TERM])), word)

    def completions(self, prefix: str, top: int = 20) -> list[str]:
        """The commonest terms that start so."""
        found = (text for part in self._parts for text in part.completions(fold(prefix), top))
        offered = self._distinct((text for text in found if not self.is_obscene(text)), top)
        return sorted(offered, key=lambda text: self._is_other_twin(text, prefix))

    def _is_other_twin(self, text: str, prefix: str) -> bool:
        return text[:1].islower() != prefix[:1].islower() and bool(self.twins(fold(text)))

    def identity(self, text: str) -> str:
        """The folded term, but a name keeps the capitals that part it from its twin."""
        key = fold(text)
        if text.islower() or not any(part.twins(key) for part in self._parts):
            return key
        return key.upper() if text.isupper() else key.title()

    def _distinct(self, texts: Iterable[str], top: int) -> list[str]:
        found: dict[str, str] = {}
        for text in texts:
            if len(found) == top:
                break
            found.setdefault(self.identity(text), text)
        return list(found.values())

    def is_obscene(self, text: str) -> bool:
        """Whether a term is one that is never offered unasked."""
        return any(map(self._obscene.fullmatch, fold(text).split()))

    @cached_property
    def _obscene(self) -> re.Pattern[str]:
        return re.compile(self.base.artifact["obscene"])


def _recased(lemma: str, word: str) -> str:
    if word.isupper() and fold(word) == lemma:
        return word
    return lemma.title() if word[0].isupper() else lemma
