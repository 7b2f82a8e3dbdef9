"""Neighbourhood portraits: significant terms, their neighbours, and the neighbours of those."""

from collections.abc import Container, Iterable, Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textmine.artifacts.space import OUTSIDER_WEIGHT, Space, Term
from textmine.document import Document
from textmine.errors import WorkspaceError
from textmine.toolkit.arrays import (
    Artifact,
    Ints,
    Mask,
    Matrix,
    Vector,
    bounds_of,
    gather,
    row_ids,
    unit,
)
from textmine.toolkit.neighbours import grow, nearest_rows, tree_size
from textmine.toolkit.spelling import fold
from textmine.toolkit.streams import Stream, columns_of, pair_places, stream_of
from textmine.toolkit.terms import is_stop_word

# The portrait that is compared and classified: this many terms have neighbours, this deep and wide.
LEADING, DEPTH, WIDTH = 30, 2, 3
# What stands between the words of a term that keep together at a distance.
GAP = " … "
RAREST = 2e-7
# How much a kind of term tells of a topic. Nouns, names and phrases tell the most.
_SALIENCE = {"VERB": 0.6, "ADJ": 0.7, "ADV": 0.35, "X": 0.7, "PAIR": 0.6}
# General language counts as this many documents of this many words, beside the corpus's own.
_GENERAL_DOCUMENTS, _GENERAL_LENGTH = 40, 400
# A text's first term weighs this much more than its last, and half of that is gone so many later.
_OPENING, _OPENING_TERMS = 3.0, 15
# Neighbours are sought among this many terms: the corpus's commonest, and then the language's.
_POOL = 14_000


@dataclass(frozen=True)
class Rows:
    """The significant terms of some portraits: in each row the weightiest first, at length 1."""

    bounds: Ints
    terms: Ints
    weights: Vector

    @classmethod
    def of(
        cls, rows: Ints, terms: Ints, weights: Vector, size: int, order: Ints | None = None
    ) -> "Rows":
        """So many portraits, from each term's row and weight."""
        order = cls.order(rows, weights) if order is None else order
        lengths = np.sqrt(np.bincount(rows, weights**2, size))
        return cls(
            bounds_of(np.bincount(rows, minlength=size)),
            terms[order].astype(np.int32),
            (weights / lengths[rows])[order].astype(np.float32),
        )

    @staticmethod
    def order(rows: Ints, weights: Vector) -> Ints:
        """By row, and then by falling weight. Complex numbers sort so, far quicker than lexsort."""
        return np.argsort(rows - 1j * weights, kind="stable")

    @classmethod
    def one(cls, terms: Ints, weights: Vector) -> "Rows":
        """A single portrait."""
        return cls.of(np.zeros(len(terms), np.int32), terms, weights, 1)

    def __len__(self) -> int:
        return len(self.bounds) - 1

    def take(self, rows: Sequence[int] | Ints) -> "Rows":
        """The portraits in these rows."""
        bounds, places = gather(self.bounds, np.asarray(rows, np.int64))
        return Rows(bounds, self.terms[places], self.weights[places])

    @property
    def leading(self) -> Mask:
        """Which terms are weighty enough in their row to have neighbours."""
        return np.arange(len(self.terms)) - self.bounds[row_ids(self.bounds)] < LEADING


def idf(document_counts: Ints, documents: int, general: Vector) -> Vector:
    """Inverse document frequency, smoothed by each term's frequency in general language."""
    expected = _GENERAL_DOCUMENTS * -np.expm1(-_GENERAL_LENGTH * np.maximum(general, RAREST))
    return np.log(
        (documents + _GENERAL_DOCUMENTS + 1) / (np.maximum(document_counts, 1) + expected)
    )


def salience(kinds: Iterable[str]) -> Vector:
    """How much each of these kinds of term tells of a topic."""
    return np.array([_SALIENCE.get(kind, 1.0) for kind in kinds], np.float32)


def term_frequencies(
    stream: Stream, pairs: Ints, first_pair: int
) -> tuple[Ints, Ints, Vector, Ints]:
    """The TF of TF-IDF, raised for an early term: documents, terms, weights and raw counts."""
    places, _, which = pair_places(stream, pairs)
    order = np.argsort(np.r_[np.arange(len(stream.terms)), places], kind="stable")
    places = np.r_[np.arange(len(stream.terms)), places][order]
    terms, rows = np.r_[stream.terms, which + first_pair][order], row_ids(stream.bounds)[places]
    _, first, counts = np.unique(
        rows.astype(np.int64) << 32 | terms, return_index=True, return_counts=True
    )
    early = 1 + _OPENING / (1 + (places[first] - stream.bounds[rows[first]]) / _OPENING_TERMS)
    return rows[first], terms[first], (1 + np.log(counts)) * early, counts


class Portraits:
    """Portrays texts against one language's corpus, or against general language without one.

    Terms go by number: the corpus's rows, its distant pairs, the base's rows, and then unknown
    terms, whose numbers hold for this object only. The corpus has so many `documents`, or 0.
    """

    NAME = "portraits"

    def __init__(self, space: Space, artifact: Artifact, stop_words: Container[str]) -> None:
        self.space, self._artifact = space, artifact
        self.documents: int = artifact.get("documents", 0)
        self._pool_size = _POOL
        self.pairs: Ints = artifact.get("pairs", np.zeros((0, 2), np.int64))
        self.first_pair = len(space.own) if space.own else 0
        self.own_size = self.first_pair + len(self.pairs)
        self.size = self.own_size + len(space.base)
        self._stop_words = stop_words
        self._unknown: list[Term] = []
        self._numbers: dict[str, int] = {}
        self._kinds: dict[int, str] = {}
        self._near: dict[int, tuple[Ints, Vector]] = {}

    @classmethod
    def open(cls, space: Space, artifact: Artifact, stop_words: Container[str]) -> "Portraits":
        """Fails where a corpus was built without its portraits."""
        if space.own and not artifact:
            raise WorkspaceError(
                "the workspace has no portraits", "take portraits out of `disable`, and build again"
            )
        return cls(space, artifact, stop_words)

    @cached_property
    def stored(self) -> Rows:
        """The corpus's documents."""
        return Rows(*(self._artifact[name] for name in ("bounds", "terms", "weights")))

    def of_document(self, row: int) -> Rows:
        """One of the corpus's documents. It is empty where none of them has a term."""
        empty = np.zeros(0, int), np.zeros(0)
        return self.stored.take([row]) if self.documents else Rows.one(*empty)

    @property
    def centres(self) -> Matrix:
        """The `centre` of each of the corpus's documents."""
        return self._artifact["centres"]

    def dot_products(self, terms: Ints, weights: Vector) -> Vector:
        """Of these weighted terms of the corpus with each document's, by an inverted index."""
        bounds, places = gather(self._artifact["holder_bounds"], terms)
        products = self._artifact["holder_weights"][places] * weights.repeat(np.diff(bounds))
        rows = self._artifact["holders"][places]
        return np.asarray(np.bincount(rows, products, self.documents), float)

    def read(self, documents: Sequence[Document]) -> Rows:
        """The significant terms of texts, whether or not the corpus holds them."""
        rows, terms, weights, _ = term_frequencies(
            self.stream(documents), self.pairs, self.first_pair
        )
        distinct, places = np.unique(terms, return_inverse=True)
        specific = self.idf(distinct) * salience(map(self.kind, distinct.tolist()))
        return Rows.of(rows, terms, weights * specific[places], len(documents))

    def stream(self, documents: Sequence[Document]) -> Stream:
        """The texts as sequences of term numbers."""
        return stream_of(columns_of(documents), self.spelt, self._phrase)

    def spelt(self, text: str, kind: str) -> int:
        """The number of a term in its dictionary form, or -1 for a stop word."""
        if is_stop_word(text, self._stop_words, self.space.base):
            return -1
        if text not in self._numbers:
            self._numbers[text] = self.number(self._term(text))
            self._kinds.setdefault(self._numbers[text], kind)
        return self._numbers[text]

    def _term(self, text: str) -> Term:
        """The text is a dictionary form already, which spares the search among inflections."""
        key = fold(text)
        vector = np.zeros(self.space.base.vectors.shape[1], np.float32)
        if found := self.space.exact(key):
            return self.space.as_spelt(found, text) or Term(text, vector)
        for word in key.replace("-", " ").split():
            if part := self.space.exact(word):
                vector += part.vector
        return Term(text, unit(vector))

    def _phrase(self, text: str) -> int:
        row = self.space.own.term(fold(text)) if self.space.own else None
        return -1 if row is None else row

    def number(self, term: Term) -> int:
        """The number of a term of the space. An unknown one gets the next."""
        if term.row is not None:
            return term.row
        key = fold(term.text)
        if (row := self.space.base.headword(term.text)) is not None:
            return self.own_size + row
        if (number := self._numbers.get(f" {key}")) is None:
            number = self._numbers[f" {key}"] = self.size + len(self._unknown)
            self._unknown.append(term)
        return number

    def text(self, number: int) -> str:
        """How the term is spelt."""
        if number >= self.size:
            return self._unknown[number - self.size].text
        if number >= self.own_size:
            return self.space.base.terms[number - self.own_size]
        if number >= self.first_pair:
            return GAP.join(map(self.text, self.pairs[number - self.first_pair].tolist()))
        assert self.space.own
        return self.space.own.terms[number]

    def kind(self, number: int) -> str:
        """The term's part of speech or type of name, or "PHRASE" or "PAIR"."""
        if self.space.own and number < self.first_pair:
            return str(self.space.own.kinds[number])
        return "PAIR" if number < self.own_size else self._kinds.get(number, "NOUN")

    def general(self, terms: Ints) -> Vector:
        """Each term's share of the running words in general language, or 0."""
        own, listed = terms < self.own_size, (terms >= self.own_size) & (terms < self.size)
        found = np.zeros(len(terms))
        found[listed] = self.space.base.frequency[terms[listed] - self.own_size]
        if own.any():
            found[own] = self._artifact["general"][terms[own]]
        return found

    def idf(self, terms: Ints) -> Vector:
        """Each term's inverse document frequency."""
        own, counts = terms < self.own_size, np.zeros(len(terms), np.int64)
        if own.any():
            bounds = self._artifact["holder_bounds"]
            counts[own] = bounds[terms[own] + 1] - bounds[terms[own]]
        return idf(counts, self.documents, self.general(terms))

    def vectors(self, terms: Ints) -> Matrix:
        """Each term's unit vector."""
        part = np.searchsorted([self.first_pair, self.own_size, self.size], terms, "right")
        if not (own := self.space.own):
            found = np.zeros((len(terms), self.space.base.vectors.shape[1]), np.float32)
        else:
            found = own.vectors.take(terms, axis=0, mode="clip")  # Most are its own.
            found[part == 1] = unit(
                own.vectors[self.pairs[terms[part == 1] - len(own)]].sum(axis=1)
            )
        found[part == 2] = self.space.base.vectors[terms[part == 2] - self.own_size]
        for place in np.flatnonzero(part == 3).tolist():
            found[place] = self._unknown[terms[place] - self.size].vector
        return found

    def centre(self, row: Rows) -> Vector:
        """Where one portrait lies in the space, seen from where the average text does."""
        return self.centred(row.weights @ self.vectors(row.terms))

    def centred(self, sums: Matrix) -> Matrix:
        """The directions of sums of vectors, less the `average`."""
        return unit(unit(sums) - self.average * sums.any(axis=-1, keepdims=True))

    @cached_property
    def average(self) -> Vector:
        """Where the average text lies."""
        if "average" in self._artifact:
            return self._artifact["average"]
        base = self.space.base
        common = np.flatnonzero(base.weight[:5000])
        return 0.7 * unit(np.sqrt(base.frequency[common]) @ base.vectors[common])

    def trees(self, terms: Ints, depth: int = DEPTH, width: int = WIDTH) -> tuple[Ints, Matrix]:
        """The terms below each of these, and their closeness to it, as `grow` lays them out."""
        size = tree_size(depth, width)
        below, closeness = np.zeros((len(terms), size), np.int32), np.zeros((len(terms), size), "f")
        new = ~self.has_tree(terms) | (width != WIDTH or depth > DEPTH)
        if not new.all():
            places = self._artifact["tree_of"][terms[~new]]
            below[~new] = self._artifact["trees"][places, :size]
            closeness[~new] = self._artifact["closeness"][places, :size]
        if size and new.any():
            roots, which = np.unique(terms[new], return_inverse=True)
            grown = grow(roots, self._inflections(roots), self._nearest, depth, width)
            below[new], closeness[new] = grown[0][which], grown[1][which]
        return below, closeness

    def widened(self) -> "Portraits":
        """The same numbers, with neighbours sought among every term that can be an answer."""
        wide = Portraits(self.space, {"pairs": self.pairs}, self._stop_words)
        wide._pool_size, wide._unknown = self.size, self._unknown
        return wide

    def has_tree(self, terms: Ints) -> Mask:
        """Which terms lead some document of the corpus, and so have their trees stored."""
        stored = terms < len(self._artifact.get("tree_of", ()))
        if stored.any():
            stored[stored] = self._artifact["tree_of"][terms[stored]] >= 0
        return stored

    def _nearest(self, terms: Ints, top: int) -> tuple[Ints, Matrix]:
        """Memoized, since the second level asks again for much of the first."""
        top = min(max(top, tree_size(DEPTH, WIDTH) + 2), len(self.pool["pool"]))
        new = [t for t in terms.tolist() if t not in self._near or len(self._near[t][0]) < top]
        places, cosines = nearest_rows(self.vectors(np.array(new, int)), self._pool_vectors, top)
        self._near.update(zip(new, zip(self.pool["pool"][places], cosines)))
        near, closeness = ([self._near[t][i][:top] for t in terms.tolist()] for i in (0, 1))
        return np.array(near), np.array(closeness)

    def _inflections(self, roots: Ints) -> Ints:
        """For each root, the pool's term that is merely another form of it, or -1."""
        members = dict(zip(self.pool["families"].tolist(), self.pool["pool"].tolist()))
        members.pop(-1, None)
        return np.array([members.get(self._family(root), -1) for root in roots.tolist()])

    def _family(self, number: int) -> int:
        if self.own_size <= number < self.size:
            return int(self.space.base.family[number - self.own_size])
        family = self.space.family(self.text(number))
        return family if isinstance(family, int) else -1

    @cached_property
    def pool(self) -> Artifact:
        """The terms that can be neighbours, one of each family, and how far each is trusted."""
        if "pool" in self._artifact:
            return self._artifact
        own, base = self.space.own, self.space.base
        chosen: dict[int, tuple[float, int]] = {}
        seen = set()

        def offer(number: int, trust: float) -> None:
            if (family := self._family(number)) < 0 or family not in seen:
                seen.add(family)
                chosen[number] = trust, family

        for row in np.flatnonzero(own.weight)[: self._pool_size].tolist() if own else ():
            offer(row, own.weight[row] if own else 0)
        general = np.flatnonzero(base.weight)
        for row in general[np.argsort(-base.frequency[general], kind="stable")].tolist():
            if len(chosen) >= self._pool_size:
                break
            if not own:
                offer(self.own_size + row, base.weight[row])
            # Of the words that a corpus lacks, names are mostly scraps of its own, as "Zealand" is.
            elif (text := base.terms[row]).islower() and self._family(
                self.own_size + row
            ) not in seen:
                mine = own.term(fold(text))
                if mine is not None and (
                    word := self.space.as_spelt(self.space.own_term(mine), text)
                ):
                    mine = word.row
                offer(
                    self.own_size + row if mine is None else mine,
                    base.weight[row] * OUTSIDER_WEIGHT,
                )
        return {
            "pool": np.array(list(chosen), np.int32),
            "trust": np.array([trust for trust, _ in chosen.values()], np.float32),
            "families": np.array([family for _, family in chosen.values()], np.int32),
        }

    @cached_property
    def _pool_vectors(self) -> Matrix:
        return self.vectors(self.pool["pool"]) * self.pool["trust"][:, None]

    def document_counts(self, members: Mask) -> Ints:
        """How many of these documents have each of the corpus's terms."""
        return np.bincount(self.stored.take(np.flatnonzero(members)).terms, minlength=self.own_size)

    def typical(self, members: Mask, among: Ints | None = None) -> Rows:
        """The portrait of some of the corpus's documents together.

        Its terms weigh much in many of them, and are commoner there than elsewhere: in the
        corpus, or `among` the documents that have these `document_counts`.
        """
        stored, size = self._artifact, self.own_size
        places = gather(stored["bounds"], np.flatnonzero(members))[1]
        terms = stored["terms"][places]
        counts = np.bincount(terms, stored["counts"][places], size)
        mass = np.bincount(terms, stored["weights"][places], size)
        holding = np.bincount(terms, minlength=size)
        # About half of a text's words are terms.
        keyness = np.log1p(counts / max(2 * counts.sum(), 1) / stored["general"].clip(50 * RAREST))
        # The smaller a class, the more it is marked by what the other documents lack.
        keyness **= 0.3 + 0.7 * members.mean()
        own = holding / (np.diff(stored["holder_bounds"]) if among is None else among).clip(1)
        scores = np.sqrt(mass) * np.log1p(holding) * keyness * own**0.75
        if self.space.own:  # People come and go, and say less of what a class is.
            scores[: self.first_pair][self.space.own.kinds == "PERSON"] *= 0.75
        chosen = np.flatnonzero(scores)
        return Rows.one(chosen, scores[chosen] ** 2)
