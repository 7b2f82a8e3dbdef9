"""Which of a corpus's words are names with their capitals, and other words without."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from textmine.artifacts import Lexicon
from textmine.artifacts.vectors import Vectors
from textmine.toolkit.arrays import Ints, Vector, unit
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import Strings
from textmine.toolkit.terms import NAMES

# Each twin is used at least so often, and the name in at least this share of the uses.
_FEWEST, _NAME_SHARE = 2, 0.1
# The terms around so many uses of each, this far to either side, are at most this much alike.
_SAMPLE, _REACH, _MOST_ALIKE = 30, 6, 0.3
_BACKGROUND = 2000


class _Contexts:
    """What the terms around a word are about, as against the whole stream's."""

    def __init__(self, base: Vectors, terms: Sequence[str] | Strings, stream: Ints) -> None:
        self._base, self._terms, self._stream = base, terms, stream

    def of(self, key: str, codes: Sequence[int]) -> Vector:
        places = np.flatnonzero(np.isin(self._stream, codes, kind="sort"))
        around = places[:: 1 + len(places) // _SAMPLE, None] + np.arange(-_REACH, _REACH + 1)
        return self._centre(self._stream.take(around.ravel(), mode="clip"), key)

    @cached_property
    def usual(self) -> Vector:
        return self._centre(self._stream[:: 1 + len(self._stream) // _BACKGROUND], "")

    def _centre(self, codes: Ints, but: str) -> Vector:
        keys = (fold(self._terms[code]) for code in codes.tolist())
        rows = [row for key in keys if key != but and (row := self._base.find(key)) is not None]
        answers = self._base.vectors[[row for row in rows if row < len(self._base.weight)]]
        return answers.sum(axis=0) / max(len(answers), 1)


@dataclass(frozen=True)
class _Uses:
    """A word's uses as a name, or as a common word: their spellings' codes in a stream."""

    count: float
    spelling: str
    contexts: _Contexts
    codes: Sequence[int]


def twins_in_corpus(
    base: Vectors,
    spellings: Sequence[str],
    keys: Sequence[str],
    stream: Ints,
    kind_names: Sequence[str],
    kinds: Ints,
    old: Lexicon,
) -> dict[str, str]:
    """The names' spellings, by their folded keys. `old` is the lexicon that these uses add to.

    They are the twins that the base or `old` has, and the dictionary's nouns that the corpus
    also uses as names, in other contexts.
    """

    def counted(*wanted: str) -> list[int]:
        uses = np.array([name in wanted for name in kind_names], bool)[kinds]
        return np.bincount(stream[uses], minlength=len(spellings)).tolist()

    named, proper, every = counted(*NAMES), counted("PROPN"), counted(*kind_names)
    here = _Contexts(base, spellings, stream)
    before = _Contexts(base, old.terms, old.stream) if old else here
    variants = defaultdict(list)
    for code, key in enumerate(keys):
        variants[key].append(code)
    found = {}
    for key, codes in variants.items():
        if known := [v.terms[twins[1]] for v in (base, old) if v and (twins := v.twins(key))]:
            found[key] = known[0] if len(known[0]) == len(key) else key.title()
            continue
        if len(codes) < 2 and not old:
            continue
        codes.sort(key=lambda code: -every[code])
        upper = [code for code in codes if not spellings[code].islower()]
        lower = [code for code in codes if spellings[code].islower()]
        # A proper noun may be only a sentence's first word, and in English any word of a headline.
        count = sum(named[c] if key.isascii() else every[c] - proper[c] / 2 for c in upper)
        name = _Uses(count, spellings[(upper or codes)[0]], here, upper)
        word = _Uses(sum(every[code] - proper[code] for code in lower), key, here, lower)
        if (row := old.term(key)) is not None:
            earlier = _Uses(old.counts[row], old.terms[row], before, [row])
            if earlier.spelling.islower():
                word = earlier
            elif old.kinds[row] in NAMES:
                name = earlier
        if _differ(base, key, name, word, before.usual):
            found[key] = name.spelling
    return found


def _differ(base: Vectors, key: str, name: _Uses, word: _Uses, usual: Vector) -> bool:
    if min(name.count, word.count) < _FEWEST or name.count < _NAME_SHARE * (
        name.count + word.count
    ):
        return False
    row = base.term(key)
    if row is None or not base.terms[row].islower() or not base.parts[row] & NOUN:
        return False
    first, second = (unit(uses.contexts.of(key, uses.codes) - usual) for uses in (name, word))
    return bool(first @ second < _MOST_ALIKE)
