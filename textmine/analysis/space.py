"""A language's terms as points: the base vectors, overlaid with what a corpus teaches."""

import re
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from textmine.analysis.arrays import Artifact, Ints, Matrix, Vector, best, unit
from textmine.analysis.vocabulary import Vocabulary
from textmine.errors import TextmineError, UnknownWordError
from textmine.spelling import fold

LONGEST_TERM = 200
# Beside a corpus, a word that it never uses has to be this much closer to be named.
_OUTSIDER_WEIGHT = 0.85
_OWN_COLUMNS = {"frequency": "general"}


@dataclass(frozen=True)
class Term:
    """A word, name or phrase in its dictionary form, with its unit vector."""

    text: str
    vector: Vector = field(repr=False, compare=False)
    # Its row among the corpus's terms, if the corpus uses it.
    row: int | None = None

    def __str__(self) -> str:
        return self.text


class Vectors(Vocabulary):
    """A vocabulary with unit vectors.

    `weight` covers the first rows, which alone are offered as answers. It scales their cosines,
    and is lower for a vector that rests on less evidence.
    """

    def __init__(self, artifact: Artifact) -> None:
        super().__init__(artifact)
        self.artifact = artifact
        self.vectors: Matrix = artifact["vectors"]
        self.weight: Vector = artifact["weight"]

    def scores(self, queries: Matrix) -> Matrix:
        return queries @ self.vectors[: len(self.weight)].T


class Space:
    """Finds the term for any spelling of a word, and the terms near a point.

    With `corpus_only`, the base helps to read words but gives no vectors and no answers.
    """

    def __init__(
        self,
        base: Artifact | None,
        own: Artifact | None,
        lemmas: Callable[[str], Iterable[str]],
        corpus_only: bool = False,
    ) -> None:
        self.own = Vectors(own) if own else None
        self.base = Vectors(base or _no_vectors(self.own.vectors.shape[1] if self.own else 0))
        self._corpus_only = corpus_only
        self._parts = [part for part in (self.own, None if corpus_only else self.base) if part]
        self._owned = len(self.own.weight) if self.own else 0
        self._lemmas = lemmas

    def term(self, word: str) -> Term:
        """The term for a word or phrase in any case or inflection."""
        found = self.find(word)
        if found is None:
            if self._corpus_only and self.base.find(fold(word)) is not None:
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
            return found
        hyphened = "-".join(pieces)
        usual = self.commonness(hyphened) > 1e-6 or (
            self.own and self.own.term(hyphened) is not None
        )
        if found := self.exact(hyphened if usual else " ".join(pieces)):
            return found
        parts = [part for piece in pieces if (part := self.listed(piece))]
        if len(parts) < len(pieces):
            return None
        return Term(" ".join(word.split()), unit(np.sum([part.vector for part in parts], axis=0)))

    def listed(self, key: str) -> Term | None:
        """The single term that a folded word or phrase is a form of, seen or not."""
        if found := self.exact(key):
            return found
        if " " not in key:
            return next(
                filter(None, (self.exact(fold(lemma)) for lemma in self._lemmas(key))), None
            )
        words = key.split()
        for other in self.own.starting(words[0][: max(2, len(words[0]) - 3)]) if self.own else ():
            others = other.split()
            if len(others) == len(words) and all(map(self._same_word, words[::-1], others[::-1])):
                return self.exact(other)
        return None

    def _common_word(self, key: str) -> Term | None:
        """The base's "winter", where the corpus has that only as short for "John Winter"."""
        if not self.own or self._corpus_only or self.own.term(key) is not None:
            return None
        row, mine = self.base.term(key), self.own.form(key)
        if row is None or mine is None or self.own.terms[mine].islower():
            return None
        return (
            Term(self.base.terms[row], self.base.vectors[row])
            if self.base.terms[row].islower()
            else None
        )

    def _same_word(self, a: str, b: str) -> bool:
        if a[:2] != b[:2]:
            return self.family(a) == self.family(b)
        return a == b or bool({a, *self._lemmas(a)} & {b, *self._lemmas(b)})

    def exact(self, key: str) -> Term | None:
        """The term that a vocabulary gives for this folded spelling, the corpus's first."""
        own, base = self.own, self.base
        row = base.find(key)
        if own:
            mine = own.term(key)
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
        assert self.own
        return Term(self.own.terms[row], self.own.vectors[row], row)

    def family(self, text: str) -> int | str:
        """What a term shares with its inflections, as "run" does with "running"."""
        key = fold(text)
        row = self.base.find(key)
        return key if row is None else int(self.base.artifact["family"][row])

    def commonness(self, text: str) -> float:
        """A term's share of the running words in general language, or 0 if the base lacks it."""
        row = self.base.find(fold(text))
        return 0.0 if row is None else float(self.base.frequency[row])

    def suggestions(self, word: str, top: int = 3) -> list[str]:
        """Terms that the word may be a misspelling of, the likeliest first."""
        key = fold(word)[:LONGEST_TERM]
        hits = sorted(hit for part in self._parts for hit in part.resembling(key))
        close = (self.exact(fold(text)) for doubt, text in hits if doubt < hits[0][0] + 3.5)
        offered = (term.text for term in close if term and not self.is_obscene(term.text))
        return _distinct(offered, top)

    def surely_meant(self, word: str) -> str | None:
        """The term that is one slip from an unknown word, if it is far likelier than any other."""
        key = fold(word)
        if not 4 < len(key) < LONGEST_TERM:
            return None
        hits = sorted(hit for part in self._parts for hit in part.resembling(key, edits=1))
        meant = {
            term.text
            for doubt, text in hits
            if doubt < hits[0][0] + 0.7 and (term := self.exact(fold(text)))
        }
        return (
            meant.pop()
            if len(meant) == 1 and hits[0][0] < 9 and not self.is_obscene(hits[0][1])
            else None
        )

    def dictionary_form(self, word: str) -> str:
        """The word's term, or what its lemma seems to be if it has none."""
        term = self.find(word)
        return term.text if term else next(iter(self._lemmas(fold(word)[:LONGEST_TERM])), word)

    def completions(self, prefix: str, top: int = 20) -> list[str]:
        found = (text for part in self._parts for text in part.completions(fold(prefix), top))
        return _distinct((text for text in found if not self.is_obscene(text)), top)

    def cosines(self, queries: Matrix) -> Matrix:
        """Each query against every candidate answer: the corpus's terms, then the base's."""
        return np.concatenate([part.scores(queries) for part in self._parts], axis=-1)

    @cached_property
    def weight(self) -> Vector:
        """How far each candidate's cosine is to be trusted."""
        if not self.own or self._corpus_only:
            return self._parts[0].weight
        outsiders = self.base.weight * np.float32(_OUTSIDER_WEIGHT)
        if self.own.artifact["base"] == [len(self.base), len(outsiders)]:
            # The rows of the base that the corpus's own vectors stand in for.
            outsiders[self.own.artifact["replaces"]] = 0
        return np.concatenate([self.own.weight, outsiders])

    def column(self, name: str) -> Any:
        """Each candidate's "frequency" in general language, "hubness" or "parts" of speech."""
        return np.concatenate(
            [
                part.artifact[_OWN_COLUMNS.get(name, name) if part is self.own else name][
                    : len(part.weight)
                ]
                for part in self._parts
            ]
        )

    def candidate(self, place: int) -> str:
        owned = self._owned
        return (
            self.own.terms[place] if self.own and place < owned else self.base.terms[place - owned]
        )

    def places(self, term: Term, exactly: bool = False) -> list[int]:
        """Where a term stands among the candidates, and the word that it is an inflection of."""
        found = [term.row] if term.row is not None and term.row < self._owned else []
        row = self.base.find(fold(term.text))
        if row is not None and not self._corpus_only:
            rows = {row} if exactly else {row, int(self.base.artifact["family"][row])}
            found += [self._owned + row for row in sorted(rows) if row < len(self.base.weight)]
        return found

    def company(self, term: Term) -> tuple[Ints, Vector]:
        """The candidates that stand near a term in the corpus, and how tellingly."""
        if not self.own or term.row is None:
            return np.zeros(0, np.int32), np.zeros(0, np.float32)
        held = slice(*self.own.artifact["company.bounds"][term.row : term.row + 2])
        places, strengths = (
            self.own.artifact[f"company.{name}"][held] for name in ("terms", "strengths")
        )
        return places[places < self._owned], strengths[places < self._owned]

    def to_gensim(self) -> Any:
        """gensim's `KeyedVectors` of every term, the corpus's first."""
        from gensim.models import KeyedVectors

        terms, vectors = self.everything()
        keyed = KeyedVectors(vectors.shape[1])
        keyed.add_vectors(terms, vectors)
        return keyed

    def everything(self) -> tuple[list[str], Matrix]:
        """Every term once, with its vector."""
        terms: dict[str, str] = {}
        blocks = []
        for part in self._parts:
            texts = enumerate(islice(part.terms, len(part.vectors)))
            rows = [row for row, text in texts if terms.setdefault(fold(text), text) is text]
            blocks.append(part.vectors[rows])
        return list(terms.values()), np.concatenate(blocks)

    def nearest(
        self, vector: Vector, top: int, exclude: Sequence[Term] = ()
    ) -> list[tuple[Term, float]]:
        """The terms closest to a point, with their scores."""
        return self.best(self.cosines(unit(vector)) * self.weight, top, exclude)

    def best(
        self, scores: Vector, top: int, exclude: Sequence[Term] = ()
    ) -> list[tuple[Term, float]]:
        """The first of `ranked`."""
        return list(islice(self.ranked(scores, exclude), min(top, len(scores))))

    def ranked(self, scores: Vector, exclude: Sequence[Term] = ()) -> Iterator[tuple[Term, float]]:
        """Candidates from the highest score down: each word once, and no form of those excluded."""
        seen = {self.family(term.text) for term in exclude}
        owned, done = self._owned, 0
        while done < len(scores):
            places = best(scores, 8 * done + 64).tolist()
            for place in places[done:]:
                if not self.weight[place]:
                    continue
                term = self.own_term(place) if place < owned else self._outsider(place - owned)
                if term and (family := self.family(term.text)) not in seen:
                    seen.add(family)
                    yield term, float(scores[place])
            done = len(places)

    def _outsider(self, row: int) -> Term | None:
        term = self.find(self.base.terms[row])
        assert term
        return None if term.row is not None and term.row < self._owned else term

    def is_obscene(self, text: str) -> bool:
        """Whether a term is one that is never offered unasked."""
        return any(map(self._obscene.fullmatch, fold(text).split()))

    @cached_property
    def _obscene(self) -> re.Pattern[str]:
        return re.compile(self.base.artifact["obscene"])


def _no_vectors(width: int) -> Artifact:
    nothing = np.zeros(0, np.float32)
    return {
        **Vocabulary.pack([], nothing, {}),
        "vectors": np.zeros((0, width), np.float32),
        "weight": nothing,
        "obscene": "(?!)",
    }


def _distinct(texts: Iterable[str], top: int) -> list[str]:
    found: dict[str, str] = {}
    for text in texts:
        if len(found) == top:
            break
        found.setdefault(fold(text), text)
    return list(found.values())
