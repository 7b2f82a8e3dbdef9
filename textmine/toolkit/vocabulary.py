"""Terms in their dictionary form, with every spelling that leads to each."""

import math
import re
from collections.abc import Container, Iterable, Iterator, Mapping, Sequence
from functools import cached_property

import numpy as np

from textmine.toolkit.arrays import Artifact, Ints, Vector
from textmine.toolkit.incremental import renumbering
from textmine.toolkit.spelling import fold, has_capitals_of
from textmine.toolkit.strings import StringMap, Strings

# Twins are a name and a common word that differ only in capitals, as "Turkey" and "turkey" do.
# The first of them has the folded key, and the second has it with this ending.
TWIN = "\t"
# After so many searches for twins, it pays to list them all.
_FEW_SEARCHES = 200
_ALIKE = str.maketrans("оеэяыбвгджзщkyz", "аиииипфктшсшcis", "ьъ")


def _sound(key: str) -> str:
    return re.sub(r"(.)\1", r"\1", key.replace("ph", "f").translate(_ALIKE))


class Vocabulary:
    """Terms by row. `frequency` is each term's share of the running words."""

    def __init__(self, artifact: Artifact) -> None:
        self.terms = Strings(artifact, "terms")
        self.frequency: Vector = artifact["frequency"]
        self._keys = StringMap(artifact, "keys")
        self._forms = StringMap(artifact, "forms")
        self._searches = 0

    @staticmethod
    def pack(terms: Sequence[str], frequency: Vector, forms: Mapping[str, int]) -> Artifact:
        """The arrays of a vocabulary. `forms` maps folded spellings to their usual term's row."""
        keys: dict[str, int] = {}
        for row, key in enumerate(map(fold, terms)):
            keys[key + TWIN * (key in keys)] = row
        return {
            **Strings.pack("terms", terms),
            **StringMap.pack("keys", keys),
            **StringMap.pack(
                "forms", {key: row for key, row in forms.items() if keys.get(key) != row}
            ),
            "frequency": np.asarray(frequency, np.float32),
        }

    def extended(
        self,
        terms: Sequence[str],
        forms: Mapping[str, int],
        order: Ints,
        frequency: Vector,
        twins: Container[str] = (),
    ) -> Artifact:
        """Packed with more terms after its own and more forms, and then all put in this order.

        `twins` are those of the terms that leave their folded key to a form of another word.
        """
        now = renumbering(order)
        keys: dict[str, int] = {}
        for term, row in zip(terms, now[len(self) :].tolist()):
            key = fold(term)
            keys[key + TWIN * (term in twins or key in keys or self.term(key) is not None)] = row
        others = {
            key: int(now[row])
            for key, row in forms.items()
            if fold(self.terms[row] if row < len(self) else terms[row - len(self)]) != key
        }
        return {
            **self.terms.taken("terms", order, terms),
            **self._keys.extended("keys", now, keys),
            **self._forms.extended("forms", now, others),
            "frequency": np.asarray(frequency[order], np.float32),
        }

    def reduced(
        self, order: Ints, frequency: Vector, respelt: Mapping[int, str], lost: Iterable[str]
    ) -> Artifact:
        """Packed with only the terms in this order, and without the `lost` forms.

        Some rows are `respelt`, each with one of the spellings that lead to it.
        """

        def key_of(text: str, row: int) -> str:
            return fold(text) + TWIN * (self.find(fold(text)) != row)

        now, sources = renumbering(order, len(self)), np.arange(len(self))
        sources[list(respelt)] = len(self) + np.arange(len(respelt))
        keys = {key_of(text, row): int(now[row]) for row, text in respelt.items()}
        former = [key_of(self.terms[row], row) for row in respelt]
        forms = [*keys, *(key + ending for key in lost for ending in ("", TWIN))]
        packed = {
            **self.terms.taken("terms", sources[order], respelt.values()),
            **self._keys.extended("keys", now, keys, former),
            **self._forms.extended("forms", now, {}, forms),
            "frequency": np.asarray(frequency[order], np.float32),
        }
        # A twin that is left alone answers to any case.
        left, same = Vocabulary(packed), np.arange(len(order), dtype=np.int32)
        alone = [key + TWIN for key in left.twinned() if left.find(key) is None]
        for name, held in (("keys", left._keys), ("forms", left._forms)) if alone else ():
            rows = {key[:-1]: row for key in alone if (row := held.get(key)) is not None}
            packed |= held.extended(name, same, rows, alone)
        return packed

    def forms(self) -> Iterator[tuple[str, int]]:
        """The other spellings, each with its term's row."""
        return zip(self._forms.keys, self._forms.rows.tolist())

    def forms_of(self, row: int) -> list[str]:
        """The other spellings of a term."""
        order, rows = self._forms_by_row
        start, stop = rows.searchsorted(np.array([row, row + 1], rows.dtype))
        return [self._forms.keys[place] for place in order[start:stop].tolist()]

    @cached_property
    def _forms_by_row(self) -> tuple[Ints, Ints]:
        order = np.argsort(self._forms.rows)
        return order, self._forms.rows[order]

    def __len__(self) -> int:
        return len(self.terms)

    def term(self, key: str) -> int | None:
        """The row of the term with exactly this folded spelling."""
        return self._keys.get(key)

    def form(self, key: str) -> int | None:
        """The row of another term that this spelling is a form of."""
        return self._forms.get(key)

    def find(self, key: str) -> int | None:
        """The row of the term that has this folded spelling, or has it as a form."""
        row = self.term(key)
        return self.form(key) if row is None else row

    def twins(self, key: str) -> tuple[int, int] | None:
        """The rows of the common word and the name, if capitals decide what this key stands for."""
        self._searches += 1
        if self._searches > _FEW_SEARCHES and key not in self._twinned:
            return None
        second = self.find(key + TWIN)
        if second is None or (first := self.find(key)) is None:
            return None
        return (first, second) if self.terms[first].islower() else (second, first)

    @cached_property
    def _twinned(self) -> frozenset[str]:
        return frozenset(self.twinned())

    def twinned(self) -> list[str]:
        """The keys that may have `twins`."""
        return [
            held.keys[place].removesuffix(TWIN)
            for held in (self._keys, self._forms)
            for place in held.keys.ending(TWIN).tolist()
        ]

    def spelt(self, text: str) -> int | None:
        """As `find`, for a spelling that still has its capitals."""
        key = fold(text)
        if twins := self.twins(key):
            return twins[has_capitals_of(text, self.terms[twins[1]])]
        return self.find(key)

    def starting(self, prefix: str) -> Iterator[str]:
        """The folded terms that start so."""
        return map(self._keys.keys.__getitem__, self._keys.starting(prefix))

    def completions(self, prefix: str, top: int) -> list[str]:
        """The commonest terms that start so."""
        places = self._keys.starting(prefix)
        rows = self._keys.rows[places.start : places.stop]
        return [self.terms[row] for row in rows[np.argsort(-self.frequency[rows])[:top]].tolist()]

    def resembling(self, key: str) -> list[tuple[float, float, str]]:
        """Terms a slip or two from this spelling: (how unlikely as a logarithm, slips, term).

        Spelling a word as it sounds is half a slip.
        """
        from rapidfuzz import process
        from rapidfuzz.distance import OSA

        most, sound, spellings, rows = 1 if len(key) < 5 else 2, _sound(key), [], []
        for index in self._keys, self._forms:
            places = index.keys.resembling(key, most)
            spellings += [index.keys[place] for place in places.tolist()]
            rows += index.rows[places].tolist()
        hits = process.extract(key, spellings, scorer=OSA.distance, score_cutoff=most, limit=200)
        found = []
        for spelling, edits, place in hits:
            slips = 0.5 if _sound(spelling) == sound else edits
            found.append(
                (
                    2.5 * slips - math.log10(self.frequency[rows[place]]),
                    slips,
                    self.terms[rows[place]],
                )
            )
        return found
