"""The types of a corpus's tokens, and the keys that they are found by."""

from collections.abc import Sequence
from itertools import chain

import numpy as np

from textmine.api import Artifact, Language
from textmine.artifacts.phrases import keys_of
from textmine.toolkit.arrays import Ints, bounds_of, commonest, ragged_indices
from textmine.toolkit.numbering import Numbering, RowNumbering
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import StringMap, Strings

from .parts import Part


class Types:
    """Each distinct form with its lemma, part of speech and tag, in all the parts so far."""

    def __init__(self) -> None:
        self._values = [Numbering() for _ in range(5)]
        self._rows = RowNumbering(len(self._values) + 1)

    @property
    def counts(self) -> Ints:
        return self._rows.counts

    def add(self, part: Part) -> tuple[Ints, Ints]:
        """The numbers here of the part's types, and of its folded lemmas."""
        numbers = [known.codes(values) for known, (values, _) in zip(self._values, part.table)]
        columns = [here[codes] for here, (_, codes) in zip(numbers, part.table)]
        return self._rows.codes([*columns, part.is_word], np.bincount(part.types)), numbers[-1]

    def packed(self, language: Language) -> Artifact:
        forms, lemmas, parts, tags, lemma_keys = (known.values() for known in self._values)
        form, lemma, part, tag, lemma_key, is_word = self._rows.columns()
        lemmas, keys = [*map(language.script, lemmas)], Numbering()
        # A lemma is spelt as it most often is.
        usual = commonest(lemma_key, lemma, len(lemma_keys), times=self.counts)
        cases = [0 if text.islower() else 1 + text.isupper() for text in lemmas]
        return {
            **Strings.pack("forms", map(forms.__getitem__, form.tolist())),
            **Strings.pack("lemmas", map(lemmas.__getitem__, usual.tolist())),
            **StringMap.numbered("lemma_rows", lemma_keys),
            "form_keys": _pairs([*map(fold, map(language.script, forms))], form, keys),
            "lemma_keys": _pairs(lemma_keys, lemma_key, keys),
            **StringMap.numbered("keys", keys.values()),
            "type_lemmas": lemma_key,
            "type_cases": np.array(cases, np.uint8)[lemma],
            "type_parts": part.astype(np.int16),
            "type_tags": tag,
            "type_is_word": is_word.astype(bool),
            "parts": parts,
            "tags": tags,
        }


def _pairs(texts: Sequence[str], codes: Ints, keys: Numbering) -> Ints:
    """A row of a key and a type, for each key of each type's text, in the order of the keys."""
    found = [*map(keys_of, texts)]
    bounds, flat = bounds_of([*map(len, found)]), keys.codes(chain.from_iterable(found))
    owners = np.arange(len(codes), dtype=np.int32).repeat(np.diff(bounds)[codes])
    pairs = np.column_stack([flat[ragged_indices(bounds, codes)], owners])
    return pairs[np.argsort(pairs[:, 0], kind="stable")]
