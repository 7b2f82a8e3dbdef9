"""The terms among which portraits' neighbours are sought."""

import numpy as np

from textmine.artifacts.space import OUTSIDER_WEIGHT
from textmine.artifacts.term_numbers import TermNumbers
from textmine.toolkit.arrays import Artifact
from textmine.toolkit.spelling import fold

# It has this many terms: the corpus's commonest, and then the language's.
_POOL = 14_000


def neighbour_pool(numbers: TermNumbers) -> Artifact:
    """The terms' numbers, one of each family, how far each is trusted, and its family or -1."""
    space, own, base = numbers.space, numbers.space.own, numbers.space.base
    chosen: dict[int, tuple[float, int]] = {}
    seen = set()

    def offer(number: int, trust: float, family: int) -> None:
        if family < 0 or family not in seen:
            seen.add(family)
            chosen[number] = trust, family

    if own:
        rows = np.flatnonzero(own.weight)[:_POOL]
        for each in zip(rows.tolist(), own.weight[rows].tolist(), numbers.families(rows).tolist()):
            offer(*each)
    rows = np.flatnonzero(base.weight)
    rows = rows[np.argsort(-base.frequency[rows], kind="stable")]
    trusts = base.weight[rows] * (OUTSIDER_WEIGHT if own else 1)
    for row, trust, family in zip(rows.tolist(), trusts.tolist(), base.family[rows].tolist()):
        if len(chosen) >= _POOL:
            break
        # Of the words that a corpus lacks, names are mostly scraps of its own, as "Zealand" is.
        if own and (family in seen or not (text := base.terms[row]).islower()):
            continue
        mine = own.term(fold(text)) if own else None
        if mine is not None and space.twins(fold(text)):
            word = space.as_spelt(space.own_term(mine), text)
            mine = word.row if word else mine
        if mine is None:
            offer(numbers.own_size + row, trust, family)
        else:
            offer(mine, trust, numbers.family(mine))
    return {
        "pool": np.array(list(chosen), np.int32),
        "trust": np.array([trust for trust, _ in chosen.values()], np.float32),
        "families": np.array([family for _, family in chosen.values()], np.int32),
    }
