"""The name, date, sum or number in a sentence that answers a question."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from textmine.api import Snapshot
from textmine.artifacts import Index
from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.terms import NAMES

from .ranking import Ranked, weighed

# The words of "two-thirds" and "24-10" are one number.
_JOINERS = ("-", "–", "/", ":")


class Span(NamedTuple):
    """Offsets in the document, and what the table `[answer]` weighs."""

    start: int
    end: int
    features: dict[str, float]


def answer_span(built: Snapshot, lang: str, ranked: Ranked) -> Span | None:
    """The likeliest of `spans`, if it is more likely right than wrong."""
    odds = [(weighed(span.features, "answer"), span) for span in spans(built, lang, ranked)]
    best, span = max(odds, key=lambda pair: pair[0], default=(0, None))
    return span if best > 0 else None


def spans(built: Snapshot, lang: str, ranked: Ranked) -> Iterator[Span]:
    """The first sentence's entities of the types asked for, but for those in the question."""
    candidates, types = ranked.candidates, ranked.asked.entities
    if not (candidates and types):
        return
    index, tokens = built.index(lang), candidates.tokens_of(ranked.sentences[0])
    positions, matches = candidates.positions[tokens], candidates.matches[:, tokens]
    starts, ends = index.offsets(positions, positions + 1)
    (document,) = built.corpus(lang, index.documents_at(positions[:1]).tolist()).documents()
    layer = document["entities"]
    entities = [
        (layer["type"][i], starts.searchsorted(layer.start[i]), starts.searchsorted(layer.end[i]))
        for i in np.flatnonzero((layer.start >= starts[0]) & (layer.end <= ends[-1])).tolist()
    ]
    figures = np.array(index.parts)[index.type_parts[index.types[positions]]] == "NUM"
    bare, own = figures.copy(), matches.max(axis=0) == 1
    for _, first, stop in entities:
        bare[first:stop] = False
    entities += [("NUMBER", first, stop) for first, stop in _numbers(index, positions, bare)]

    def is_new(type: str, inside: slice) -> bool:
        whole = type in NAMES or not figures[inside].any()
        return not (own if whole else own & figures)[inside].any()

    fitting = [(t, slice(a, b)) for t, a, b in entities if t in types and a < b]
    fitting = [(type, inside) for type, inside in fitting if is_new(type, inside)]
    density, units = candidates.density[tokens], candidates.before_unit[tokens]
    nearest = max((density[inside].max() for _, inside in fitting), default=0)
    kind = ranked.asked.kind
    for type, inside in fitting:
        after = index.forms[index.types[positions[min(inside.stop, len(positions) - 1)]]]
        yield Span(
            int(starts[inside.start]),
            int(ends[inside.stop - 1]),
            {
                "bias": 1.0,
                "sentence": ranked.share,
                "near": density[inside].max(),
                "farther": nearest - density[inside].max(),
                "rivals": np.log(len(fitting)),
                "first_type": type == types[0] and kind != "number",
                "date": type == "DATE",
                "place": type == "PLACE",
                "number": kind == "number",
                "unit": units[inside].max() * (kind == "number"),
                "possessive": after in ("'s", "’s"),
            },
        )


def _numbers(index: Index, positions: Ints, figures: Mask) -> Ints:
    """The first token and the stop of each run of figures, with the words joined to them."""
    (starts, ends), taken = index.offsets(positions, positions + 1), figures.copy()
    for i in range(1, len(taken) - 1):
        tight = ends[i - 1] == starts[i] and ends[i] == starts[i + 1]
        if taken[i - 1] and tight and index.forms[index.types[positions[i]]] in _JOINERS:
            taken[i : i + 2] = True
    return np.flatnonzero(np.diff(taken, prepend=False, append=False)).reshape(-1, 2)
