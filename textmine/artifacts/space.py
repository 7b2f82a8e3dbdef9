"""A language's terms as points: the base vectors, overlaid with what a corpus teaches."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from textmine.artifacts.finder import LONGEST_TERM, Finder, Term, Vectors
from textmine.toolkit.arrays import Ints, Matrix, Vector, bounds_of, top_k, unit
from textmine.toolkit.sketches import ceilings, exact_cosines
from textmine.toolkit.spelling import fold

__all__ = ["LONGEST_TERM", "OUTSIDER_WEIGHT", "Space", "Term", "Vectors"]

# Beside a corpus, a word that it never uses has to be this much closer to be named.
OUTSIDER_WEIGHT = 0.85
_MOST_BY_SKETCH = 100
# The first look is at about their product of candidates.
_STRIDE, _SAMPLED = 64, 8
_OWN_COLUMNS = {"frequency": "general"}


class Space(Finder):
    """Ranks the candidate answers: the corpus's offered terms, and then the base's."""

    # Loading the compiled search costs about as much as this many plain scans.
    _scans_left = 60

    @cached_property
    def _spans(self) -> list[tuple[Vectors, slice]]:
        """Each part, with the places of its candidates."""
        bounds = bounds_of([len(part.weight) for part in self._parts]).tolist()
        return list(zip(self._parts, map(slice, bounds, bounds[1:])))

    @cached_property
    def _owned(self) -> int:
        return len(self.own.weight) if self.own else 0

    def cosines(self, queries: Matrix) -> Matrix:
        """Each query against every candidate answer: the corpus's terms, then the base's."""
        found = np.empty((*queries.shape[:-1], len(self.weight)), np.float32)
        for part, held in self._spans:
            part.scores(queries, out=found[..., held])
        return found

    @cached_property
    def weight(self) -> Vector:
        """How far each candidate's cosine is to be trusted."""
        if not self.own or self._corpus_only:
            return self._parts[0].weight
        outsiders = self.base.weight * np.float32(OUTSIDER_WEIGHT)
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
            rows = [r for r, text in texts if terms.setdefault(self.identity(text), text) is text]
            blocks.append(part.vectors[rows])
        return list(terms.values()), np.concatenate(blocks)

    def nearest(
        self, vector: Vector, top: int, exclude: Sequence[Term] = ()
    ) -> list[tuple[Term, float]]:
        """The terms closest to a point, with their scores."""
        query = unit(vector)
        if top <= _MOST_BY_SKETCH and any(map(self._is_sketched, self._parts)):
            if not self._scans_left:
                return self._nearest_by_sketch(query, top, exclude)
            self._scans_left -= 1
        return self.best(self.cosines(query) * self.weight, top, exclude)

    def expect_many_searches(self) -> None:
        """Let `nearest` load its compiled search at once, where a table is large enough."""
        self._scans_left = 0

    def _is_sketched(self, part: Vectors) -> bool:
        # The corpus's sketch is of its joined vectors.
        return "sketch" in part.artifact and not self._corpus_only

    def _nearest_by_sketch(
        self, query: Vector, top: int, exclude: Sequence[Term]
    ) -> list[tuple[Term, float]]:
        highest = np.empty(len(self.weight), np.float32)
        for part, held in self._spans:
            if self._is_sketched(part):
                ceilings(part.artifact, query, self.weight[held], highest[held])
            else:
                np.multiply(part.scores(query), self.weight[held], out=highest[held])

        def above(floor: float) -> tuple[Ints, Vector]:
            places, cosines = np.flatnonzero(highest >= floor), []
            for part, held in self._spans:
                rows = places[slice(*places.searchsorted((held.start, held.stop)))] - held.start
                cosines.append(exact_cosines(part.vectors, rows, query))
            return places, np.concatenate(cosines) * self.weight[places]

        # A first look shows how close the last answer is, and so how far the second must reach.
        _, scores = above(np.partition(highest[::_STRIDE], -_SAMPLED)[-_SAMPLED])
        floor = float(np.sort(scores)[-(top + len(exclude)) :][0])
        while True:
            places, scores = above(floor)
            found = list(islice(self._ranked(scores, exclude, places), top))
            # Inflections of one word may have taken several places, and so lowered the last.
            needed = found[-1][1] if len(found) == top else -np.inf
            if needed >= floor:
                return found
            floor = needed

    def best(
        self, scores: Vector, top: int, exclude: Sequence[Term] = ()
    ) -> list[tuple[Term, float]]:
        """The first of `ranked`."""
        return list(islice(self.ranked(scores, exclude), min(top, len(scores))))

    def ranked(self, scores: Vector, exclude: Sequence[Term] = ()) -> Iterator[tuple[Term, float]]:
        """Candidates from the highest score down: each word once, and no form of those excluded."""
        return self._ranked(scores, exclude, range(len(scores)))

    def _ranked(
        self, scores: Vector, exclude: Sequence[Term], places: Sequence[int] | Ints
    ) -> Iterator[tuple[Term, float]]:
        seen = {self.family(term.text) for term in exclude}
        asked = {fold(term.text) for term in exclude}
        owned, done = self._owned, 0
        while done < len(scores):
            chosen = top_k(scores, 8 * done + 64).tolist()
            for index in chosen[done:]:
                place = int(places[index])
                if not self.weight[place]:
                    continue
                term = self.own_term(place) if place < owned else self._outsider(place - owned)
                if not term or fold(term.text) in asked:
                    continue
                family = self.family(term.text, place - owned if term.row is None else None)
                if family not in seen:
                    seen.add(family)
                    yield term, float(scores[index])
            done = len(chosen)

    def _outsider(self, row: int) -> Term | None:
        if not self.own:
            return Term(self.base.terms[row], self.base.vectors[row])
        term = self.find(self.base.terms[row])
        assert term
        return None if term.row is not None and term.row < self._owned else term
