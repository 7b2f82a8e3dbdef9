"""Telling a Russian surname's woman from its man, where the two have one lemma."""

import re
from collections import Counter
from typing import TYPE_CHECKING

import numpy as np

from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.spelling import fold
from textmine.toolkit.strings import Strings

if TYPE_CHECKING:
    from textmine.artifacts.index import Index

_SURNAME = re.compile(r"(\w{2,}(?:[оеё]в|[иы]н))а?|(\w{2,}[сц]к)(?:ий|ой|ая)")
# A woman's nominative is a man's genitive. She is meant unless he has it so many times as often.
_INFLECTED = 3


def of_one_gender(
    index: "Index", terms: Strings, key: str, starts: Ints, uses: Ints
) -> tuple[str, Mask] | None:
    """The surname that a typed form means, and which tokens are the other gender's, if any are.

    `uses` has the use of a term that holds each token, or -1.
    """
    rows = np.where(uses >= 0, index.term_rows[uses], -1)
    held = {row: terms[row].split() for row in np.unique(rows[rows >= 0]).tolist()}
    surnames = {row: words[-1] for row, words in held.items() if _is_form_of(key, words[-1])}
    if len({*map(fold, surnames.values())}) < 2:
        return None
    pairs, counts = np.unique(np.c_[rows, index.types[starts]], axis=0, return_counts=True)
    votes, certain = Counter[str](), {row for row in surnames if held[row][1:]}
    for (row, type), count in zip(pairs.tolist(), counts.tolist()):
        form = fold(index.forms[type])
        if row in surnames and form == key:
            votes[surnames[row]] += count * (_INFLECTED if fold(surnames[row]) == key else 1)
        # Somebody who is only ever Путина or Путину may be a misreading of the other.
        certain |= {row} if not form.endswith(("ва", "ву", "на", "ну")) else set()
    meant = max(votes, key=votes.__getitem__, default=None)
    if meant is None:
        return None
    others = [row for row in surnames if row in certain and fold(surnames[row]) != fold(meant)]
    return meant, np.isin(rows, others)


def _is_form_of(key: str, word: str) -> bool:
    found = _SURNAME.fullmatch(fold(word))
    return bool(found and word.istitle() and key.startswith(found[1] or found[2]))
