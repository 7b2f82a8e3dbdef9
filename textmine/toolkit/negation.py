"""The scope of negation: which tokens a "not" or a "без" governs, by NegEx's method of triggers."""

import tomllib
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from textmine.document import Document
from textmine.toolkit.arrays import Ints, Mask, encode, ranges
from textmine.toolkit.memo import memoize
from textmine.toolkit.rules import sentence_bounds
from textmine.toolkit.spelling import fold

if TYPE_CHECKING:
    from textmine.toolkit.joined import Layers

_CLAUSE_MARKS = frozenset(".,;:!?…()[]—–")


@dataclass(frozen=True)
class Negation:
    """A language's triggers, each a folded token or several with spaces between them.

    One of the `negators` governs up to `window` tokens after it, as far as punctuation or one of
    the `enders`. It governs none inside one of the `exceptions`, such as "not only". One of the
    `postposed` also governs the tokens before it, if its clause ends there or goes on with one of
    the `trailers`: "претензий нет". With no triggers, nothing is negated.
    """

    negators: tuple[str, ...] = ()
    enders: tuple[str, ...] = ()
    exceptions: tuple[str, ...] = ()
    postposed: tuple[str, ...] = ()
    trailers: tuple[str, ...] = ()
    window: int = 4

    @classmethod
    def read(cls, path: Path) -> "Negation":
        """From a TOML file, as `of` takes its table."""
        return cls.of(tomllib.loads(path.read_text(encoding="utf-8")))

    @classmethod
    def of(cls, table: Mapping[str, Any]) -> "Negation":
        """From a table of these fields, in which each list is a string of `phrases`."""
        lists = {name: tuple(phrases(table[name])) for name in table if name != "window"}
        return cls(**lists, window=table.get("window", cls.window))

    def scope(self, forms: Sequence[str], codes: Ints, bounds: Ints) -> Mask:
        """Which tokens are negated, of a column such as `corpus.column("tokens", "form")`.

        Token i is `forms[codes[i]]`. No scope crosses the `bounds`, of documents or of sentences.
        """
        return self.governors(forms, codes, bounds) >= 0

    def scope_in(self, document: Document) -> Mask:
        """Which of a document's tokens are negated."""
        return self.scope(*encode(document["tokens"]["form"]), np.array(sentence_bounds(document)))

    def governors(self, forms: Sequence[str], codes: Ints, bounds: Ints) -> Ints:
        """For each token, the position of the negator that governs it, or -1."""
        return self._governors(np.fromiter(map(self._known_sign, forms), np.int16)[codes], bounds)

    def governors_in(self, tokens: "Layers") -> Ints:
        """The same of the tokens of several documents."""
        return self._governors(tokens.recalled("form", self._sign, np.int16), tokens.bounds)

    def _governors(self, signs: Ints, bounds: Ints) -> Ints:
        found = np.full(len(signs), -1, np.int32)
        if not (self.negators and len(signs)):
            return found
        words, ends = signs >> 1, (signs & 1).astype(bool)
        opens = np.zeros(len(signs) + 1, bool)
        opens[bounds] = opens[-1] = True
        ends[self._matches(self.enders, words, opens)[0]] = True
        excepted = np.zeros(len(signs), bool)
        starts, stops = self._matches(self.exceptions, words, opens)
        excepted[ranges(starts, stops)] = True
        closes = opens | np.r_[ends, False]

        starts, stops = self._matches(self.postposed, words, opens)
        trailing = closes.copy()
        trailing[self._matches(self.trailers, words, opens)[0]] = True
        starts = starts[trailing[stops] & ~excepted[starts]]
        walls = np.flatnonzero(opens | np.r_[False, ends])
        first = np.maximum(walls[walls.searchsorted(starts, "right") - 1], starts - self.window)
        found[ranges(first, starts)] = starts.repeat(starts - first)

        starts, stops = self._matches(self.negators, words, opens)
        starts, stops = starts[~excepted[starts]], stops[~excepted[starts]]
        walls = np.flatnonzero(closes)
        last = np.minimum(walls[walls.searchsorted(stops)], stops + self.window)
        last = np.maximum(np.minimum(last, np.r_[starts[1:], len(signs)]), stops)
        found[ranges(stops, last)] = starts.repeat(last - stops)
        found[ranges(starts, stops)] = -1
        return found

    @cached_property
    def words(self) -> dict[str, int]:
        """The words of all the triggers, numbered from 1."""
        every = self.negators + self.enders + self.exceptions + self.postposed + self.trailers
        return {word: n for n, word in enumerate(dict.fromkeys(" ".join(every).split()), 1)}

    @cached_property
    def _sign(self) -> Callable[[str], int]:
        """Twice a form's number among the `words`, and one more if it ends a clause."""
        words = self.words
        return lambda form: 2 * words.get(key := fold(form), 0) + _CLAUSE_MARKS.issuperset(key)

    @cached_property
    def _known_sign(self) -> Callable[[str], int]:
        return memoize(self._sign)

    def _matches(self, triggers: Iterable[str], words: Ints, opens: Mask) -> tuple[Ints, Ints]:
        """Where the triggers start and stop, in order."""
        runs = [[self.words[word] for word in trigger.split()] for trigger in triggers]
        leading = np.zeros(len(self.words) + 1, bool)
        leading[[run[0] for run in runs]] = True
        candidates = np.flatnonzero(leading[words])
        firsts, lengths = words[candidates], np.zeros(len(candidates), np.int64)
        for run in sorted(runs, key=len):
            at = np.flatnonzero(firsts == run[0])
            for step, word in enumerate(run[1:], 1):
                at = at[~opens[candidates[at] + step]]
                at = at[words[candidates[at] + step] == word]
            lengths[at] = len(run)
        return candidates[lengths > 0], (candidates + lengths)[lengths > 0]


def phrases(text: str) -> list[str]:
    """The folded items of a list that commas part. A comma in an item is written `<comma>`."""
    return [fold(item).replace("<comma>", ",") for item in text.split(",")]
