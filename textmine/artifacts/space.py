"""A language's terms as points: the base vectors, overlaid with what a corpus teaches."""

import re
from collections.abc import Callable, Iterator, Sequence
from functools import cached_property
from itertools import islice
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np

from textmine.artifacts.cooccurrences import Cooccurrences
from textmine.artifacts.finder import LONGEST_TERM, Finder
from textmine.artifacts.vectors import Term, Vectors
from textmine.errors import TextmineError
from textmine.toolkit.arrays import Ints, Matrix, Vector, blocks, top_k, unit
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

if TYPE_CHECKING:
    from textmine.artifacts.index import Index

__all__ = ["LONGEST_TERM", "OUTSIDER_WEIGHT", "Space", "Term", "Vectors"]

# Beside a corpus, a word that it never uses has to be this much closer to be named.
OUTSIDER_WEIGHT = 0.85
# As neighbours of a name or phrase: a word that the corpus lacks, one that is no noun, and a name
# beside a phrase.
_NEVER_USED, _NO_NOUN, _OTHER_KIND = 0.75, 0.82, 0.8
# Between these shares of general text, each tenfold step makes a word so much vaguer.
_VAGUE, _VAGUENESS = (1e-4, 1e-3), 0.2
# Below this cosine, what two phrases mean beside their common words is unrelated.
_UNRELATED = 0.18
_OWN_COLUMNS = {"frequency": "general"}
_BETWEEN_WORDS = re.compile(r"(?:'s\b|[\W_])+")


class Neighbours(NamedTuple):
    """Terms with their scores: a term's own `parts`, the `phrases` that hold it, and `others`."""

    others: list[tuple[Term, float]]
    parts: list[tuple[Term, float]]
    phrases: list[tuple[Term, float]]


class Space(Finder):
    """Ranks the candidate answers: the corpus's offered terms, and then the base's."""

    # Gives the corpus's index, where the space is a workspace's.
    index: Callable[[], "Index"] | None = None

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
        places, anchors, (own, general) = self._anchored
        for row in found.reshape(-1, found.shape[-1]) if len(places) else ():
            row[places] = own * row[places] + general * row[anchors]
        return found

    @cached_property
    def _anchored(self) -> tuple[Ints, Ints, Matrix]:
        """The corpus's candidates that blend with one of the base's, that one, and their shares."""
        places = np.flatnonzero(self._anchors[: self._owned] >= 0)
        shares = (
            self.own.artifact["shares"][places] if self.own and len(places) else np.zeros((0, 2))
        )
        return places, self._owned + self._anchors[places], shares.T.copy()

    @cached_property
    def base_rows(self) -> Ints:
        """Each candidate's row in the base, or -1 for one that only the corpus offers."""
        rows = np.arange(len(self.weight)) - self._owned
        rows[: self._owned] = -1
        if self.own and self.joined:
            mine = self.own.base_rows[: self._owned]
            stands_in = np.isin(mine, self.own.artifact["replaces"])
            if len(self._anchors):
                stands_in &= ~self.own.artifact["namesakes"][: self._owned]
            rows[: self._owned] = np.where(stands_in, mine, -1)
        return rows

    @cached_property
    def weight(self) -> Vector:
        """How far each candidate's cosine is to be trusted."""
        if not self.own or self._corpus_only:
            return self._parts[0].weight
        of_base = self.base.weight * np.float32(OUTSIDER_WEIGHT)
        if self.joined:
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
        if term.row is None or not self._cooccurrences:
            return np.zeros(0, np.int32), np.zeros(0, np.float32)
        places, strengths = self._cooccurrences.of(term.row)
        return places[places < self._owned], strengths[places < self._owned]

    @cached_property
    def _cooccurrences(self) -> Cooccurrences | None:
        return Cooccurrences(self.index(), self.own.counts) if self.own and self.index else None

    def to_gensim(self) -> Any:
        """gensim's `KeyedVectors` of every term, the corpus's first."""
        from gensim.models import KeyedVectors

        terms, vectors = self.everything()
        keyed = KeyedVectors(vectors.shape[1])
        keyed.add_vectors(terms, vectors)
        return keyed

    def everything(self) -> tuple[list[str], Matrix]:
        """Every term once, with its vector."""
        twinned = {key for part in self._parts for key in part.twinned()}
        terms: dict[str, str] = {}
        chosen = []
        for part in self._parts:
            chosen.append(rows := list[int]())
            for row, text in enumerate(islice(part.terms, len(part.vectors))):
                key = self.identity(text) if (key := fold(text)) in twinned else key
                if key not in terms:
                    terms[key] = text
                    rows.append(row)
        vectors, done = np.empty((len(terms), self._parts[0].vectors.shape[1]), np.float32), 0
        for part, rows in zip(self._parts, chosen):
            for some in (np.array(rows[block]) for block in blocks(len(rows))):
                found = self.own_vectors(some) if part is self.own else part.vectors[some]
                vectors[done : done + len(some)] = found
                done += len(some)
        return list(terms.values()), vectors

    def nearest(
        self, vector: Vector, top: int, exclude: Sequence[Term] = ()
    ) -> list[tuple[Term, float]]:
        """The terms closest to a point, with their scores."""
        return self.best(self.cosines(unit(vector)) * self.weight, top, exclude)

    def neighbours(self, term: Term, top: int) -> Neighbours:
        """The terms closest to one, with its own words and the phrases that hold it set apart."""
        found, words = Neighbours([], [], []), self.words(term.text)
        scores = self.cosines(term.vector) * self.weight
        if term.row is not None:
            rows = np.arange(len(scores))
            scores *= self.aptness(term.row, np.where(rows < self._owned, rows, -1))
        for near in self.ranked(scores, [term]):
            if len(found.others) == top:
                break
            theirs = self.words(near[0].text)
            held = found.parts if theirs <= words else found.phrases if words < theirs else None
            if held is not None or not (theirs & words and self._only_share_words(term, near[0])):
                (found.others if held is None else held).append(near)
        return Neighbours(found.others, found.parts[:top], found.phrases[:top])

    def _only_share_words(self, a: Term, b: Term) -> bool:
        """Whether nothing else makes a name like another term, as with Hong Kong and King Kong.

        A noun that has the same place in both says what kind of thing they are, as "Sea" does.
        """
        if a.text.islower() and b.text.islower():
            return False
        ours, theirs = (_BETWEEN_WORDS.split(term.text) for term in (a, b))
        for word, other in (ours[0], theirs[0]), (ours[-1], theirs[-1]):
            row = self.base.find(fold(word)) if self.words(word) == self.words(other) else None
            if row is not None and self.base.terms[row].islower() and self.base.parts[row] & NOUN:
                return False
        shared = (word for word in ours if word and self.words(word) <= self.words(b.text))
        if not (vectors := [term.vector for term in map(self.find, shared) if term]):
            return False
        basis, pair = np.linalg.qr(np.transpose(vectors))[0], np.stack([a.vector, b.vector])
        rest = unit(pair - pair @ basis @ basis.T)
        return bool(rest[0] @ rest[1] < _UNRELATED)

    def aptness(self, row: int, others: Ints) -> Vector:
        """How much the corpus's terms in some rows say of one. A row of -1 is a word that it lacks.

        A name or a phrase is told by the corpus's other names and nouns, and not by vague words.
        """
        assert self.own
        if self.own.kinds[row] not in (*NAMES, "PHRASE"):
            return np.ones(len(others), np.float32)
        if len(new := others[np.isnan(self._told[others]) & (others >= 0)]):
            self._told[new] = self._telling(new)
        found = self._told[others]
        if self.own.kinds[row] == "PHRASE":  # Whoever happens to stand near it is not like it.
            found[np.isin(self.own.kinds[others], [*NAMES, "PROPN"])] *= _OTHER_KIND
        return np.where(others < 0, np.float32(_NEVER_USED), found)

    @cached_property
    def _told(self) -> Vector:
        """The `_telling` of each of the corpus's terms, once it has been asked for."""
        return np.full(len(self.own or ()), np.nan, np.float32)

    def _telling(self, rows: Ints) -> Vector:
        assert self.own
        kinds, general = self.own.kinds[rows], self.own.general[rows]
        found = np.where(np.isin(kinds, [*NAMES, "PROPN", "NOUN", "PHRASE"]), 1, _NO_NOUN)
        vague = np.log10(general.clip(*_VAGUE) / _VAGUE[0]) * ~np.isin(kinds, NAMES)
        # A rare term with a word that the base lacks is often a slip.
        doubt = np.where(general > 0, 0.2, 0.6) / self.own.counts[rows]
        return (found * (1 - _VAGUENESS * vague) * (1 - doubt)).astype(np.float32)

    def words(self, text: str) -> frozenset[int | str]:
        """What a term is made of, whatever the inflections: a part's are among its whole's."""
        pieces = _BETWEEN_WORDS.split(fold(text))
        return frozenset(self._word(piece, len(pieces) > 1) for piece in pieces if piece)

    def _word(self, key: str, inflected: bool) -> int | str:
        row = self.base.find(key)
        if (
            inflected
            and not key.isascii()
            and self.own
            and (mine := self.own.form(key)) is not None
        ):
            lemma = fold(self.own.terms[mine])  # In "глава банка" there is no jar.
            key, row = (lemma, self.base.find(lemma)) if " " not in lemma else (key, row)
        return key if row is None else int(self.base.family[row])

    def require_used(self, term: Term) -> None:
        """Refuse a name that the corpus lacks, whose neighbours only its spelling would give."""
        if self.own and self.is_guessed_name(term):
            words = self.words(term.text)
            longest = max(term.text.replace("-", " ").split(), key=len)
            texts = (self.own.terms[r] for r in self.own.terms.containing(longest).tolist())
            like = [*islice((text for text in texts if self.words(text) & words), 3)]
            raise TextmineError(
                f'the corpus has no name "{term}"',
                f"did you mean {', '.join(like)}?"
                if like
                else "build documents that use it, or ask about one of its words",
            )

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
                # "полка" is a word of its own, but beside "полк" it reads as a form of that.
                reads_as = self.base.form(fold(term.text)) if not term.text.isascii() else None
                if family not in seen and reads_as not in seen:
                    seen.add(family)
                    yield term, float(scores[place])
            done = len(chosen)

    def _base_term(self, row: int) -> Term | None:
        if not self.own:
            return Term(self.base.terms[row], self.base.vectors[row])
        text = self.base.terms[row]
        term = self.find(text)
        assert term
        if term.row is None or term.row >= self._owned:
            return term
        # The corpus has it as a form of another word, or as a name.
        return Term(text, self.base.vectors[row]) if text.islower() else None
