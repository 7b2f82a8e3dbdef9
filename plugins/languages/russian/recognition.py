"""Running the recogniser of names over a batch, only where a name may stand."""

from bisect import bisect_left
from itertools import pairwise

import numpy as np

from textmine.api import Layer
from textmine.toolkit.arrays import Ints, ragged_indices, ranges, row_ids
from textmine.toolkit.batches import over_tokens, tagged_runs
from textmine.toolkit.capitals import cased, of_cased
from textmine.toolkit.joined import Joined
from textmine.toolkit.rules import Run

from .model import entity_network, vocabulary
from .morphology import choices
from .names import QUOTES, is_no_name, listed_as, tidied

# A token's mark: none; a number; a capital on a pronoun or on what is no noun or adjective, or on
# another word; a word that `listed_as` knows; a quotation mark.
_NONE, _NUMBER, _UNLIKELY, _CAPITAL, _LISTED, _QUOTE = range(6)
# How many tokens the recogniser reads on each side of a capital.
_BEFORE, _AFTER = 3, 3


def names(documents: Joined) -> Layer:
    """The names of the whole."""
    whole, bounds = documents.whole, documents.layers["tokens"].bounds.tolist()
    written, forms, opening = whole["tokens"]["form"], cased(whole), documents.opening.tolist()
    marks = of_cased(documents, _mark, np.int8)
    tags = _recognised(of_cased(documents, vocabulary().key, int), documents.opening, marks)
    found: list[Run] = []
    labels = entity_network().tags
    is_named, is_capital = (labels != "O")[tags], (marks != _NONE) & (marks != _QUOTE)
    for start, end in pairwise(bounds):
        named = np.flatnonzero(is_named[start:end])
        runs = tagged_runs(labels[tags[start + named]].tolist(), named.tolist())
        places = np.flatnonzero(marks[start:end] >= _LISTED).tolist()
        if runs or places:
            firsts = opening[bisect_left(opening, start) : bisect_left(opening, end)]
            opens = {at - start for at in (*firsts, end)}
            capitals = np.flatnonzero(is_capital[start:end]).tolist()
            own = tidied(written[start:end], forms[start:end], opens, runs, places, capitals)
            found += [(first + start, stop + start, kind) for first, stop, kind in own]
    return over_tokens(whole["tokens"], found, "type")


def _mark(form: str) -> int:
    if form in QUOTES:
        return _QUOTE
    if form == form.lower():
        return _NUMBER if form[0].isdigit() else _NONE
    if listed_as(form):
        return _LISTED
    pronoun = not form.isupper() and any("Apro" in way.tag for way in choices(form.lower())[:1])
    return _UNLIKELY if pronoun or is_no_name(form) else _CAPITAL


def _recognised(keys: Ints, opening: Ints, marks: Ints) -> Ints:
    """The recogniser finds next to nothing without a capital, so it reads only around those.

    Where a name nears the edge of what was read, the whole sentence is read.
    """
    bounds, cues = np.append(opening, len(keys)), (marks > _NUMBER) & (marks != _QUOTE)
    cues[1:] |= (marks[:-1] == _QUOTE) & (marks[1:] == _NUMBER)  # «16 тонн»
    cues[opening] &= marks[opening] > _UNLIKELY
    sentences, network = row_ids(bounds), entity_network()
    tags = np.full(len(keys), outside := network.tags.tolist().index("O"))

    def around(places: Ints, before: int, after: int) -> Ints:
        first = np.maximum(places - before, bounds[sentences[places]])
        near = np.zeros(len(keys), bool)
        near[ranges(first, np.minimum(places + after + 1, bounds[sentences[places] + 1]))] = True
        return np.flatnonzero(near)

    def read(places: Ints) -> None:
        opens = (np.diff(places, prepend=-2) > 1) | (places == bounds[sentences[places]])
        tags[places] = network(keys[places], np.flatnonzero(np.append(opens, True)))

    read(places := around(np.flatnonzero(cues), _BEFORE, _AFTER))
    unread = np.setdiff1d(around(places[tags[places] != outside], 1, 2), places, assume_unique=True)
    read(ragged_indices(bounds, np.unique(sentences[unread])))
    return tags
