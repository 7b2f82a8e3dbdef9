"""A language's terms as points: the base vectors, overlaid with what a corpus teaches."""

from collections.abc import Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import Any

import numpy as np

from textmine.analysis.arrays import Ints, Matrix, Vector, best, bounds_of, unit
from textmine.analysis.finder import LONGEST_TERM, Finder, Term, Vectors
from textmine.analysis.sketches import differing_bits, most_bits
from textmine.spelling import fold

__all__ = ["LONGEST_TERM", "Space", "Term", "Vectors"]

# Beside a corpus, a word that it never uses has to be this much closer to be named.
_OUTSIDER_WEIGHT = 0.85
_FIRST_LOOK, _MOST_BY_SKETCH = 640, 100
_OWN_COLUMNS = {"frequency": "general"}


class Space(Finder):
    """Ranks the candidate answers: the corpus's offered terms, and then the base's."""

    @cached_property
    def _owned(self) -> int:
        return len(self.own.weight) if self.own else 0

    def cosines(self, queries: Matrix) -> Matrix:
        """Each query against every candidate answer: the corpus's terms, then the base's."""
        bounds = bounds_of([len(part.weight) for part in self._parts]).tolist()
        found = np.empty((*queries.shape[:-1], bounds[-1]), np.float32)
        for part, start, end in zip(self._parts, bounds, bounds[1:]):
            part.scores(queries, out=found[..., start:end])
        return found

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
        query = unit(vector)
        bits = [
            differing_bits(p.artifact, query) if self._is_sketched(p) else None for p in self._parts
        ]
        if top > _MOST_BY_SKETCH or all(part is None for part in bits):
            return self.best(self.cosines(query) * self.weight, top, exclude)
        # A first look shows how close the last answer is, and so how far the second must reach.
        sample = np.concatenate([part[::64] for part in bits if part is not None])
        limit = int(np.partition(sample, _FIRST_LOOK // 64)[_FIRST_LOOK // 64])
        while True:
            places, cosines = self._within(query, bits, limit)
            found = list(islice(self._ranked(cosines * self.weight[places], exclude, places), top))
            needed = most_bits(found[-1][1] if len(found) == top else -1)
            if needed <= limit:
                return found
            limit = needed

    def _is_sketched(self, part: Vectors) -> bool:
        # The corpus's sketch is of its joined vectors.
        return "sketch" in part.artifact and not self._corpus_only

    def _within(
        self, query: Vector, bits: Sequence[Ints | None], limit: int
    ) -> tuple[Ints, Vector]:
        """The candidates whose sketches differ so little, with their exact cosines."""
        places, cosines, offset = [], [], 0
        for part, differing in zip(self._parts, bits):
            size = len(part.weight)
            rows = None if differing is None else np.flatnonzero(differing[:size] <= limit)
            if rows is None or len(rows) > size / 5:
                places.append(offset + np.arange(size))
                cosines.append(part.scores(query))
            else:
                places.append(offset + rows)
                blocks = np.array_split(rows, 1 + len(rows) // 256)
                cosines += [part.vectors.take(block, axis=0) @ query for block in blocks]
            offset += size
        return np.concatenate(places), np.concatenate(cosines)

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
        owned, done = self._owned, 0
        while done < len(scores):
            chosen = best(scores, 8 * done + 64).tolist()
            for index in chosen[done:]:
                place = int(places[index])
                if not self.weight[place]:
                    continue
                term = self.own_term(place) if place < owned else self._outsider(place - owned)
                if term and (family := self.family(term.text)) not in seen:
                    seen.add(family)
                    yield term, float(scores[index])
            done = len(chosen)

    def _outsider(self, row: int) -> Term | None:
        if not self.own:
            return Term(self.base.terms[row], self.base.vectors[row])
        term = self.find(self.base.terms[row])
        assert term
        return None if term.row is not None and term.row < self._owned else term
