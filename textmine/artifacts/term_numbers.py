"""One numbering for every term that a portrait can hold."""

from collections.abc import Callable, Container, Sequence
from functools import cached_property
from itertools import count

import numpy as np

from textmine.artifacts.space import Space, Term
from textmine.artifacts.term_weights import COMPOUND_SHARE
from textmine.document import Document
from textmine.toolkit.arrays import Artifact, Ints, Matrix, Vector, bounds_of, unit
from textmine.toolkit.spelling import fold
from textmine.toolkit.streams import Columns, Stream, columns_of, stream_of
from textmine.toolkit.strings import Strings
from textmine.toolkit.terms import is_stop_word

# What stands between the words of a term that keep together at a distance.
GAP = " … "


def with_negations(
    stream: Stream, column: Columns, number: Callable[[str, int, int], int]
) -> Stream:
    """The stream with each negated term, or noun group of two, as a term of its own.

    `number` is given its spelling, and the numbers of its first and last term.
    """
    spellings, spelt, _ = column("spacing", "negation")
    phrases, opened, _ = column("terms", "phrase")
    places = np.flatnonzero(np.array([*map(bool, spellings)], bool)[spelt[stream.rows]])
    rows, terms, stops = stream.rows[places], stream.terms.copy(), stream.stops.copy()
    grouped = np.array([*map(bool, phrases)], bool)[opened[rows]]
    lasts = places + (grouped & (np.append(stream.rows, -1)[places + 1] == rows + 1))
    texts = (spellings[code] for code in spelt[rows].tolist())
    terms[places] = [*map(number, texts, terms[places].tolist(), terms[lasts].tolist())]
    stops[places], kept = stops[lasts], np.ones(len(terms), bool)
    kept[lasts], kept[places] = False, True
    bounds, sentences = bounds_of(kept)[stream.bounds], stream.sentences[kept]
    return Stream(
        terms[kept], bounds, sentences, stream.touches[kept], stream.rows[kept], stops[kept]
    )


class TermNumbers:
    """The corpus's rows, its distant pairs and its negations, the base's rows, and unknown terms.

    The numbers of unknown terms hold for this object only. `negations` are spelt as "not good" is,
    and `negated` has the rows of each one's first and last term.
    """

    def __init__(self, space: Space, artifact: Artifact, stop_words: Container[str]) -> None:
        self.space, self._artifact = space, artifact
        self.pairs: Ints = artifact.get("pairs", np.zeros((0, 2), np.int64))
        self.negated: Ints = artifact.get("negated", self.pairs[:0])
        self.first_pair = len(space.own) if space.own else 0
        self.first_negation = self.first_pair + len(self.pairs)
        self.own_size = self.first_negation + len(self.negated)
        self.size = self.own_size + len(space.base)
        self._stop_words = stop_words
        self._unknown: list[Term] = []
        self._numbers: dict[str, int] = {}
        self._kinds: dict[int, str] = {}
        self._denied: dict[int, int] = {}
        self._negation_numbers: dict[str, int] = {}

    @cached_property
    def negations(self) -> Strings | tuple[()]:
        return Strings(self._artifact, "negations") if len(self.negated) else ()

    @cached_property
    def compounds(self) -> Ints:
        """The rows of the two terms of each pair, and then of each negation."""
        return np.r_[self.pairs, self.negated]

    def next_numbers(self, then: Artifact, rows: Ints) -> Ints:
        """For each term of the previous portraits, its number here, or -1.

        `rows` are the lexicon's `next_rows`.
        """
        own = [*map(tuple, self.pairs.tolist()), *self.negations]
        numbers = dict(zip(own, count(self.first_pair)))
        compounds = [*map(tuple, rows[then["pairs"]].tolist()), *Strings(then, "negations")]
        moved = np.array([numbers.get(key, -1) for key in compounds], np.int32)
        return np.r_[rows, moved, self.own_size : self.size]

    def stream(self, documents: Sequence[Document]) -> Stream:
        """The texts as sequences of term numbers."""
        column = columns_of(documents)
        if self.negations:
            known = self.negations.rows_of(filter(None, column("spacing", "negation")[0]))
            self._negation_numbers |= {text: self.first_negation + n for text, n in known.items()}
        return with_negations(stream_of(column, self.spelt, self._phrase), column, self._negation)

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

    def _negation(self, text: str, first: int, last: int) -> int:
        if text not in self._negation_numbers:
            number = self._negation_numbers[text] = self.size + len(self._unknown)
            self._unknown.append(
                Term(text, unit(self.vectors(np.array([first, last])).sum(axis=0)))
            )
            self._kinds[number], self._denied[number] = "NEGATION", last
        return self._negation_numbers[text]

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
        if number >= self.first_negation:
            return self.negations[number - self.first_negation]
        if number >= self.first_pair:
            return GAP.join(map(self.text, self.pairs[number - self.first_pair].tolist()))
        assert self.space.own
        return self.space.own.terms[number]

    def kind(self, number: int) -> str:
        """The term's part of speech or type of name, or "PHRASE", "PAIR" or "NEGATION"."""
        if self.space.own and number < self.first_pair:
            return str(self.space.own.kinds[number])
        if number < self.own_size:
            return "PAIR" if number < self.first_negation else "NEGATION"
        return self._kinds.get(number, "NOUN")

    def kinds(self, terms: Ints) -> list[str]:
        """The `kind` of each of many terms."""
        found, own = np.empty(len(terms), object), terms < self.first_pair
        found[own] = self.space.own.kinds[terms[own]] if self.space.own else ()
        found[~own] = [*map(self.kind, terms[~own].tolist())]
        return found.tolist()

    def family(self, number: int) -> int:
        """What the term shares in the base with its inflections, or -1."""
        space, row = self.space, number - self.own_size if number < self.size else -1
        if space.own and space.joined and number < self.first_pair:
            row = space.own.base_rows[number]
        family = space.family(self.text(number)) if row < 0 else int(space.base.family[row])
        return family if isinstance(family, int) else -1

    def families(self, terms: Ints) -> Ints:
        """The `family` of each of many terms."""
        return np.array([*map(self.family, terms.tolist())], np.int64)

    def affirmed(self, terms: Ints) -> Ints:
        """For each negation, the term that it denies, or the last of them. For the others, -1."""
        found = np.full(len(terms), -1)
        own = (terms >= self.first_negation) & (terms < self.own_size)
        found[own] = self.negated[terms[own] - self.first_negation, 1]
        found[terms >= self.size] = [self._denied.get(t, -1) for t in terms[terms >= self.size]]
        return found

    def general(self, terms: Ints) -> Vector:
        """Each term's share of the running words in general language, or 0."""
        own, listed = terms < self.own_size, (terms >= self.own_size) & (terms < self.size)
        found = np.zeros(len(terms))
        found[listed] = self.space.base.frequency[terms[listed] - self.own_size]
        if own.any():
            found[own] = self._artifact["general"][terms[own]]
        if self._denied and (new := np.isin(terms, [*self._denied])).any():
            found[new] = COMPOUND_SHARE * self.general(self.affirmed(terms[new]))
        return found

    def vectors(self, terms: Ints) -> Matrix:
        """Each term's unit vector. A negation is on the subject of its words, and has theirs."""
        part = np.searchsorted([self.first_pair, self.own_size, self.size], terms, "right")
        if not (own := self.space.own):
            found = np.zeros((len(terms), self.space.base.vectors.shape[1]), np.float32)
        else:
            found = own.vectors[np.where(part, 0, terms)]  # Most are its own.
            words = self.compounds[terms[part == 1] - len(own)]
            found[part == 1] = unit(own.vectors[words].sum(axis=1))
        found[part == 2] = self.space.base.vectors[terms[part == 2] - self.own_size]
        for place in np.flatnonzero(part == 3).tolist():
            found[place] = self._unknown[terms[place] - self.size].vector
        return found
