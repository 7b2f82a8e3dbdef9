"""What joins two languages: pairs of words, and a map of each one's vectors into a shared space."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np

from textmine.artifacts.space import Space, Term
from textmine.toolkit.arrays import Artifact, Ints, Matrix, Vector
from textmine.toolkit.spelling import fold
from textmine.toolkit.transliteration import SoundIndex

# A translation is sought among so many of the language's commonest words, and of the corpus's.
_GENERAL, _OWN = 45_000, 20_000
_WELL_SEEN = 10


@dataclass(frozen=True)
class Bridge:
    """From a source language to a target, as a plugin's extension of the kind "bridge" gives it.

    In `pairs`, a word's usual translation comes before its others. `maps` takes the two spaces, and
    gives a matrix for each. `weights` are a logistic model's, of which candidate is a translation.
    `joiners` may stand between the words of a phrase in the target, as "of" does.
    """

    KIND = "bridge"
    # The topic of the decision that holds, for each further language, the one that it is joined to.
    JOINED = "joined"
    pairs: Sequence[tuple[str, str]]
    maps: Callable[[Space, Space], tuple[Matrix, Matrix]]
    weights: Mapping[str, float]
    joiners: Sequence[str] = ()
    # The same pairs as the target's words order them.
    reverse: Sequence[tuple[str, str]] = field(default=(), repr=False)

    @cached_property
    def entries(self) -> dict[str, list[tuple[str, str]]]:
        """The pairs of each folded source word."""
        found: dict[str, list[tuple[str, str]]] = {}
        for pair in self.pairs:
            found.setdefault(fold(pair[0]), []).append(pair)
        return found

    @cached_property
    def phrases(self) -> dict[tuple[str, ...], list[str]]:
        """The folded phrases, by the first two letters of each word."""
        found: dict[tuple[str, ...], list[str]] = {}
        for key in (key for key in self.entries if " " in key):
            found.setdefault(tuple(word[:2] for word in key.split()), []).append(key)
        return found

    @cached_property
    def usual(self) -> dict[str, str]:
        """The source word that each target word usually stands for."""
        return dict(reversed(self.reverse))


class Pool:
    """The terms of a space that can be a translation: the language's, and then the corpus's others.

    A word has its base vector where there is one, since the maps were learnt from those.
    """

    def __init__(self, space: Space) -> None:
        self.space, base, own = space, space.base, space.own
        self._general = general = min(len(base.weight), _GENERAL)
        self._rows: Ints = np.zeros(0, np.intp)
        self._extra = base.vectors[:0]
        self.frequency: Vector = base.frequency[:general]
        self.parts: Ints = base.parts[:general]
        if own:
            known = own.base_rows[: min(len(own.weight), _OWN)]
            self._rows = np.flatnonzero(
                ((known < 0) | (known >= general)) & (own.weight[:_OWN] > 0)
            )
            self._extra, known = own.vectors[self._rows], known[self._rows]
            self._extra[known >= 0] = base.vectors[known[known >= 0]]
            self.frequency = np.r_[self.frequency, own.general[self._rows]]
            self.parts = np.r_[self.parts, own.parts[self._rows]].astype(np.uint8)

    def __len__(self) -> int:
        return self._general + len(self._rows)

    def text(self, place: int) -> str:
        if place < self._general or not self.space.own:
            return self.space.base.terms[place]
        return self.space.own.terms[self._rows[place - self._general]]

    def vectors(self, places: Ints) -> Matrix:
        found, own = np.zeros((len(places), self._extra.shape[1]), "f"), places >= self._general
        found[~own] = self.space.base.vectors[places[~own]]
        found[own] = self._extra[places[own] - self._general]
        return found

    def products(self, queries: Matrix) -> Matrix:
        """Of each query with each term."""
        found, general = np.empty((len(queries), len(self)), np.float32), self._general
        np.matmul(queries, self.space.base.vectors[:general].T, out=found[:, :general])
        np.matmul(queries, self._extra.T, out=found[:, general:])
        return found

    def means_something(self, term: Term) -> bool:
        """A word that the base lacks, and that a corpus has a few times, only has its contexts."""
        base, own = self.space.base, self.space.own
        if not (base and own) or term.row is None or " " in term.text:
            return True
        return own.counts[term.row] >= _WELL_SEEN or base.meaning(term.text, own) is not None

    def described(self, term: Term) -> tuple[Vector, float, int]:
        """Any term's vector, its frequency in general language, and its parts of speech."""
        base, own = self.space.base, self.space.own
        if (row := base.headword(term.text)) is not None:
            return base.vectors[row], float(base.frequency[row]), int(base.parts[row])
        return term.vector, float(own.general[term.row]) if own and term.row is not None else 0, 0

    def names(self) -> Artifact:
        """A `SoundIndex` of the words in the corpus's names, and of the terms of no dictionary."""
        own = (
            [text for text in self.space.own.terms if not text.islower()] if self.space.own else []
        )
        words = [word for text in own for word in text.split() if word[0].isupper()]
        others = zip(map(self.text, range(self._general)), self.parts.tolist())
        return SoundIndex.pack(
            words + [text for text, parts in others if not (parts and text.islower())]
        )
