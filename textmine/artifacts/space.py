"""A language's terms as points: the base vectors, overlaid with what a corpus teaches."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from textmine.artifacts.finder import LONGEST_TERM, Finder, Term, Vectors
from textmine.toolkit.arrays import Ints, Matrix, Vector, top_k, unit
from textmine.toolkit.spelling import fold

__all__ = ["LONGEST_TERM", "OUTSIDER_WEIGHT", "Space", "Term", "Vectors"]

# Beside a corpus, a word that it never uses has to be this much closer to be named.
OUTSIDER_WEIGHT = 0.85
_OWN_COLUMNS = {"frequency": "general"}


class Space(Finder):
    """Ranks the candidate answers: the corpus's offered terms, and then the base's."""

    @cached_property
    def _owned(self) -> int:
        return len(self.own.weight) if self.own else 0

    def cosines(self, queries: Matrix) -> Matrix:
        """Each query against every candidate answer: the corpus's terms, then the base's."""
        found = np.empty((*queries.shape[:-1], len(self.weight)), np.float32)
        start = 0
        for part in self._parts:
            part.scores(queries, out=found[..., start : start + len(part.weight)])
            start += len(part.weight)
        return found

    @cached_property
    def weight(self) -> Vector:
        """How far each candidate's cosine is to be trusted."""
        if not self.own or self._corpus_only:
            return self._parts[0].weight
        of_base = self.base.weight * np.float32(OUTSIDER_WEIGHT)
        if self.own.artifact["base"] == [len(self.base), len(of_base)]:
            # The rows of the base that the corpus's own vectors stand in for.
            of_base[self.own.artifact["replaces"]] = 0
        return np.concatenate([self.own.weight, of_base])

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
        """The term at a place among those that can be an answer."""
        owned = self._owned
        return (
            self.own.terms[place] if self.own and place < owned else self.base.terms[place - owned]
        )

    def places(self, term: Term, exactly: bool = False) -> list[int]:
        """Where a term and its twin stand among the candidates, and the word it is a form of."""
        twins = self.twins(fold(term.text)) or ()
        others = [twin for twin in twins if twin != term and fold(twin.text) == fold(term.text)]
        return [place for each in (term, *others) for place in self._places(each, exactly)]

    def _places(self, term: Term, exactly: bool) -> list[int]:
        found = [term.row] if term.row is not None and term.row < self._owned else []
        row = self.base.meaning(term.text, self.own)
        if row is not None and not self._corpus_only:
            rows = {row} if exactly else {row, int(self.base.artifact["family"][row])}
            found += [self._owned + row for row in sorted(rows) if row < len(self.base.weight)]
        return found

    def cooccurrences(self, term: Term) -> tuple[Ints, Vector]:
        """The candidates that co-occur with a term in the corpus, with their weighted PPMI."""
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
            rows = [r for r, text in texts if terms.setdefault(self.identity(text), text) is text]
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
        """The `top` first of `ranked`."""
        return list(islice(self.ranked(scores, exclude), min(top, len(scores))))

    def ranked(self, scores: Vector, exclude: Sequence[Term] = ()) -> Iterator[tuple[Term, float]]:
        """Candidates from the highest score down: each word once, and no form of those excluded."""
        seen = {self.family(term.text) for term in exclude}
        asked = {fold(term.text) for term in exclude}
        owned, done = self._owned, 0
        while done < len(scores):
            chosen = top_k(scores, 8 * done + 64).tolist()
            for place in chosen[done:]:
                if not self.weight[place]:
                    continue
                term = self.own_term(place) if place < owned else self._base_term(place - owned)
                if not term or fold(term.text) in asked:
                    continue
                family = self.family(term.text, place - owned if term.row is None else None)
                if family not in seen:
                    seen.add(family)
                    yield term, float(scores[place])
            done = len(chosen)

    def _base_term(self, row: int) -> Term | None:
        if not self.own:
            return Term(self.base.terms[row], self.base.vectors[row])
        term = self.find(self.base.terms[row])
        assert term
        return None if term.row is not None and term.row < self._owned else term
