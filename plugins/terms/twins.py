"""Which of a corpus's words are names with their capitals, and other words without."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import cache, cached_property

import numpy as np

from textmine.artifacts import Lexicon
from textmine.artifacts.vectors import Vectors
from textmine.toolkit.arrays import Ints, Vector, summed, unit
from textmine.toolkit.lemma_vectors import NOUN
from textmine.toolkit.numbering import Coded
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import Strings
from textmine.toolkit.terms import NAMES

from .names import person_forms
from .uses import Uses

# Each twin is used at least so often, and the name in at least this share of the uses.
_FEWEST, _NAME_SHARE = 2, 0.1
# The terms around so many uses of each, this far to either side, are at most this much alike.
_SAMPLE, _REACH, _MOST_ALIKE = 30, 6, 0.3
_BACKGROUND = 2000


class _Contexts:
    """What the terms around a word are about, as against the whole stream's.

    The stream comes in pieces, and has each of the terms as often as `counts` says.
    """

    def __init__(
        self,
        base: Vectors,
        terms: Sequence[str] | Strings,
        counts: Ints,
        pieces: Callable[[], Iterable[Ints]],
    ) -> None:
        self._base, self._terms, self._counts, self._pieces = base, terms, counts, pieces
        self._words: list[Sequence[int]] = []
        self._row = cache(self._base_row)

    def expect(self, codes: Sequence[int]) -> int:
        """A number for the word with these codes. One pass then samples all such words."""
        self._words.append(codes)
        return len(self._words) - 1

    def of(self, key: str, word: int) -> Vector:
        words, around = self._samples
        return self._centre(around[words == word].ravel(), key)

    @cached_property
    def _samples(self) -> tuple[Ints, Ints]:
        word_of = np.full(len(self._counts), -1, np.int32)
        for word, codes in enumerate(self._words):
            word_of[codes] = word
        steps = np.array([1 + self._counts[codes].sum() // _SAMPLE for codes in self._words])
        seen, found = np.zeros(len(steps), np.int64), []
        for piece in self._pieces():
            places = np.flatnonzero((word_of >= 0)[piece])
            places = places[np.argsort(word_of[piece[places]], kind="stable")]
            words = word_of[piece[places]]
            taken = (seen[words] + np.arange(len(words)) - words.searchsorted(words)) % steps[words]
            around = places[taken == 0, None] + np.arange(-_REACH, _REACH + 1)
            found.append((words[taken == 0], piece.take(around, mode="clip")))
            seen += np.bincount(words, minlength=len(seen))
        words, around = map(np.concatenate, zip(*found))
        return words, around

    @cached_property
    def usual(self) -> Vector:
        step, passed, sample = 1 + self._counts.sum() // _BACKGROUND, 0, []
        for piece in self._pieces():
            sample.append(piece[-passed % step :: step].copy())
            passed += len(piece)
        return self._centre(np.concatenate(sample), "")

    def _base_row(self, code: int) -> tuple[str, int | None]:
        return (key := fold(self._terms[code])), self._base.find(key)

    def _centre(self, codes: Ints, but: str) -> Vector:
        found = map(self._row, codes.tolist())
        rows = [row for key, row in found if key != but and row is not None]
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
    uses: Uses,
    spelt: Coded,
    keys: Sequence[str],
    kinds: Coded,
    old: Lexicon,
) -> dict[str, str]:
    """The names' spellings, by their folded keys. `old` is the lexicon that these uses add to.

    They are the twins that the base or `old` has, and the dictionary's words that the corpus
    also uses as names, in other contexts: nouns, and any that are mostly people here.
    """
    spellings, stream = spelt

    def counted(*wanted: str) -> list[int]:
        fits = np.array([name in wanted for name in kinds[0]], bool)[kinds[1]]
        return summed(stream, uses.counts * fits, len(spellings)).tolist()

    named, proper, every = counted(*NAMES), counted("PROPN"), counted(*kinds[0])
    # A tagger may take a name for a noun, and then its lemma too has lost the capital.
    plain = np.fromiter(map(str.islower, uses.form_names), bool)[uses.forms]
    written = summed(stream, uses.counts * plain, len(spellings))
    here = _Contexts(
        base, spellings, np.array(every), lambda: map(stream.take, uses.stream.pieces())
    )
    before = _Contexts(base, old.terms, old.counts, lambda: [old.stream]) if old else here
    known = {key: each for each in (old, base) if each for key in each.twinned()}
    variants = defaultdict(list)
    for code, key in enumerate(keys):
        variants[key].append(code)
    found, doubtful, people = {}, [], person_forms(uses, kinds)
    for key, codes in variants.items():
        if key in known and (twins := known[key].twins(key)):
            spelling = known[key].terms[twins[1]]
            found[key] = spelling if len(spelling) == len(key) else key.title()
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
        personal = key in people and name.codes and word.count and written[lower].any()
        if (personal and _word(base, key) is not None) or _may_differ(base, key, name, word):
            both = [(each.contexts, each.contexts.expect(each.codes)) for each in (name, word)]
            doubtful.append((key, name.spelling, both))
    for key, spelling, both in doubtful:
        first, second = (unit(contexts.of(key, at) - before.usual) for contexts, at in both)
        if first @ second < _MOST_ALIKE:
            found[key] = spelling
    return found


def _may_differ(base: Vectors, key: str, name: _Uses, word: _Uses) -> bool:
    if min(name.count, word.count) < _FEWEST or name.count < _NAME_SHARE * (
        name.count + word.count
    ):
        return False
    row = _word(base, key)
    return row is not None and bool(base.parts[row] & NOUN)


def _word(base: Vectors, key: str) -> int | None:
    """The row of the dictionary's common word."""
    row = base.term(key)
    return row if row is not None and base.terms[row].islower() else None
