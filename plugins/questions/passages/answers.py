"""The name, date, sum or number in a sentence that answers a question."""

import numpy as np

from textmine.api import Snapshot
from textmine.toolkit.terms import NAMES

from .ranking import Ranked

# A type counts for this much of the one listed before it.
_NEXT_TYPE = 0.5
# A number is counted in what the question names if that follows within so many tokens.
_UNIT = 3


def answer_span(built: Snapshot, lang: str, ranked: Ranked) -> tuple[int, int] | None:
    """Of the first sentence's entities that fit, the one nearest to the question's words.

    Its offsets are in the document. What the question itself names is no answer.
    """
    candidates, types = ranked.candidates, ranked.asked.entities
    if not (candidates and types):
        return None
    index, tokens = built.index(lang), candidates.tokens_of(ranked.sentences[0])
    positions, density = candidates.positions[tokens], candidates.density[tokens]
    matches = candidates.matches[:, tokens]
    starts, ends = index.offsets(positions, positions + 1)
    (document,) = built.corpus(lang, index.documents_at(positions[:1]).tolist()).documents()
    layer = document["entities"]
    spans = [
        (layer["type"][i], starts.searchsorted(layer.start[i]), starts.searchsorted(layer.end[i]))
        for i in np.flatnonzero((layer.start >= starts[0]) & (layer.end <= ends[-1])).tolist()
    ]
    parts = np.array(index.parts)[index.type_parts[index.types[positions]]]
    bare = parts == "NUM"
    for _, first, stop in spans:
        bare[first:stop] = False
    edges = np.flatnonzero(np.diff(bare, prepend=False, append=False)).reshape(-1, 2)
    spans += [("NUMBER", first, stop) for first, stop in edges]

    def fitness(type: str, first: int, stop: int) -> float:
        own = matches[:, first:stop].max(axis=0, initial=0) == 1
        figures = parts[first:stop] == "NUM"
        if type not in types or (own if type in NAMES or not figures.any() else own[figures]).any():
            return 0
        counted = ranked.asked.kind == "number" and matches[0, first : stop + _UNIT].max() > 0.5
        rank = 0 if type == "NUMBER" and "MONEY" not in types[:1] else types.index(type)
        return (density[first:stop].max() + 0.05 + counted) * _NEXT_TYPE**rank

    fits = [(fitness(*span), span[1], span[2]) for span in spans if span[1] < span[2]]
    best, first, stop = max(fits, default=(0, 0, 0))
    return (int(starts[first]), int(ends[stop - 1])) if best else None
