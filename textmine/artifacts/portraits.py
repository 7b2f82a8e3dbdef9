"""Neighbourhood portraits: significant terms, their neighbours, and the neighbours of those."""

from collections.abc import Callable, Container, Sequence
from functools import cache, cached_property
from typing import Any

import numpy as np

from textmine.artifacts.neighbour_pool import neighbour_pool
from textmine.artifacts.portrait_rows import LEADING, Rows
from textmine.artifacts.space import Space, Term
from textmine.artifacts.term_numbers import GAP, TermNumbers
from textmine.artifacts.term_weights import RAREST, idf, salience, term_frequencies
from textmine.document import Document
from textmine.errors import WorkspaceError
from textmine.toolkit.arrays import Artifact, Ints, Mask, Matrix, Vector, gather, unit
from textmine.toolkit.chunked import Chunked
from textmine.toolkit.neighbours import grow, nearest_rows, tree_size
from textmine.toolkit.terms import NAMES

__all__ = [
    "DEPTH",
    "GAP",
    "LEADING",
    "RAREST",
    "WIDTH",
    "Portraits",
    "Rows",
    "idf",
    "salience",
    "term_frequencies",
]

# The portrait that is compared and classified has neighbours this deep and wide.
DEPTH, WIDTH = 2, 3
# So many more are fetched, to make up for those that only repeat their parent.
_SPARE = 30
_QUERIES_AT_ONCE = 32


class Portraits(TermNumbers):
    """Portrays texts against one language's corpus, or against general language without one.

    Terms go by number. The corpus has so many `documents`, or 0.
    """

    NAME = "portraits"

    def __init__(self, space: Space, artifact: Artifact, stop_words: Container[str]) -> None:
        super().__init__(space, artifact, stop_words)
        self.documents: int = artifact.get("documents", 0)
        # A builder that grows many trees may put a quicker search here.
        self.search: Callable[[Matrix, Matrix, int], tuple[Ints, Matrix]] = nearest_rows
        self._near: dict[int, list[Any]] = {}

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

    @cached_property
    def centres(self) -> Chunked:
        """The `centre` of each of the corpus's documents."""
        return Chunked(self._artifact, "centres")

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
        specific = self.idf(distinct) * salience(self.kinds(distinct))
        return Rows.of(rows, terms, weights * specific[places], len(documents))

    def idf(self, terms: Ints) -> Vector:
        """Each term's inverse document frequency."""
        own, counts = terms < self.own_size, np.zeros(len(terms), np.int64)
        if own.any():
            bounds = self._artifact["holder_bounds"]
            counts[own] = bounds[terms[own] + 1] - bounds[terms[own]]
        return idf(counts, self.documents, self.general(terms))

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
        """The terms below each of these, and their closeness to it, as `grow` lays them out.

        A negation has none, since its words' neighbours say the opposite.
        """
        size = tree_size(depth, width)
        below, closeness = np.zeros((len(terms), size), np.int32), np.zeros((len(terms), size), "f")
        new = ~self.has_tree(terms) | (width != WIDTH or depth > DEPTH)
        negations = self.affirmed(terms) >= 0
        if not new.all():
            places = self._artifact["tree_of"][terms[~new]]
            below[~new] = self._artifact["trees"][places, :size]
            closeness[~new] = self._artifact["closeness"][places, :size]
        below[negations], new[negations] = terms[negations, None], False
        if size and new.any():
            roots, which = np.unique(terms[new], return_inverse=True)
            grown = grow(roots, self._inflections(roots), self._nearest, depth, width)
            below[new], closeness[new] = grown[0][which], grown[1][which]
        return below, closeness

    def shown(
        self, terms: Ints, depth: int = DEPTH, width: int = WIDTH, widely: bool = False
    ) -> tuple[Ints, Matrix]:
        """As `trees`, for reading: no neighbour is a part of its parent, nor a phrase that has it.

        A name that the corpus lacks has none, since only its spelling would choose them. `widely`
        seeks them among every term that can be an answer.
        """
        words = cache(lambda number: self.space.words(self.text(number)))
        search = self._nearest_of_all if widely else self._nearest

        def nearest(parents: Ints, top: int) -> tuple[Ints, Matrix]:
            near, cosines = search(parents, top + _SPARE)
            for parent, row, scores in zip(parents.tolist(), near, cosines):
                own = words(parent)
                scores *= [not (words(n) <= own or own <= words(n)) for n in row.tolist()]
                if parent < self.first_pair:
                    scores *= self.space.aptness(parent, np.where(row < self.first_pair, row, -1))
            order = np.argsort(-cosines, axis=1, kind="stable")[:, :top]
            return np.take_along_axis(near, order, 1), np.take_along_axis(cosines, order, 1)

        if not (len(terms) and depth):
            return self.trees(terms, depth, width)
        around = zip(terms.tolist(), search(terms, _SPARE)[0].tolist())
        kin = [[n if words(n) <= words(root) else -1 for n in row] for root, row in around]
        below, closeness = grow(terms, np.array(kin, int), nearest, depth, width)
        guessed = [t >= self.size and self.kind(t) in NAMES for t in terms.tolist()]
        bare = (self.affirmed(terms) >= 0) | guessed
        below[bare], closeness[bare] = terms[bare, None], 0
        return below, closeness

    def _nearest_of_all(self, terms: Ints, top: int) -> tuple[Ints, Matrix]:
        near, cosines = terms[:, None].repeat(top, axis=1), np.zeros((len(terms), top), np.float32)
        space = self.space
        asked = [
            space.own_term(number) if number < self.first_pair else Term(self.text(number), vector)
            for number, vector in zip(terms.tolist(), self.vectors(terms))
        ]
        for start in range(0, len(asked), _QUERIES_AT_ONCE):
            batch = asked[start : start + _QUERIES_AT_ONCE]
            scores = space.cosines(unit(np.stack([term.vector for term in batch]))) * space.weight
            for row, (term, own) in enumerate(zip(batch, scores), start):
                for place, (other, cosine) in enumerate(space.best(own, top, [term])):
                    near[row, place], cosines[row, place] = self.number(other), cosine
        return near, cosines

    def has_tree(self, terms: Ints) -> Mask:
        """Which terms lead some document of the corpus, and so have their trees stored."""
        stored = terms < len(self._artifact.get("tree_of", ()))
        if stored.any():
            stored[stored] = self._artifact["tree_of"][terms[stored]] >= 0
        return stored

    def _nearest(self, terms: Ints, top: int) -> tuple[Ints, Matrix]:
        """Memoized, since the second level asks again for much of the first."""
        top = min(max(top, tree_size(DEPTH, WIDTH) + 2), len(self.pool["pool"]))
        known = self._near.get(top, [])
        new = terms[~np.isin(terms, known[0])] if known else terms
        if len(new) or not known:
            places, cosines = self.search(self.vectors(new), self._pool_vectors, top)
            found: list[Any] = [new, self.pool["pool"][places], cosines]
            found = [*map(np.concatenate, zip(known, found))] if known else found
            order = np.argsort(found[0], kind="stable")
            self._near[top] = known = [column[order] for column in found]
        places = known[0].searchsorted(terms)
        return known[1][places], known[2][places]

    def _inflections(self, roots: Ints) -> Ints:
        """For each root, the pool's term that is merely another form of it, or -1."""
        members, pool = np.full(len(self.space.base) + 1, -1), self.pool
        members[pool["families"].clip(max=len(members) - 1)], members[-1] = pool["pool"], -1
        return members[self.families(roots)]

    @cached_property
    def pool(self) -> Artifact:
        """The terms that can be neighbours, one of each family, and how far each is trusted."""
        return self._artifact if "pool" in self._artifact else neighbour_pool(self)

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
        holding = np.bincount(terms, minlength=size)
        held = np.flatnonzero(holding)
        counts, mass = (np.bincount(terms, stored[n][places])[held] for n in ("counts", "weights"))
        holding, general = holding[held], stored["general"][held].clip(50 * RAREST)
        # About half of a text's words are terms.
        keyness = np.log1p(counts / max(2 * counts.sum(), 1) / general)
        # The smaller a class, the more it is marked by what the other documents lack.
        keyness **= 0.3 + 0.7 * members.mean()
        bounds = stored["holder_bounds"]
        own = holding / (bounds[held + 1] - bounds[held] if among is None else among[held]).clip(1)
        scores = np.sqrt(mass) * np.log1p(holding) * keyness * own**0.75
        if self.space.own:  # People come and go, and say less of what a class is.
            single = held[held < self.first_pair]
            scores[: len(single)][self.space.own.kinds[single] == "PERSON"] *= 0.75
        return Rows.one(held[scores != 0], scores[scores != 0] ** 2)
