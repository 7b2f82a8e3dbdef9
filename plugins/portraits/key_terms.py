"""The `terms` command: a text's names, nouns and noun groups, ranked by how much they tell."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

import numpy as np

from textmine.api import (
    Bar,
    Document,
    Lang,
    Result,
    Say,
    Source,
    Table,
    Top,
    View,
    Workers,
    Workspace,
    command,
    in_batches,
)
from textmine.artifacts.portraits import GAP, RAREST, Portraits, rarity
from textmine.toolkit.arrays import Ints, Vector
from textmine.toolkit.streams import pair_places
from textmine.toolkit.terms import NAMES

from .candidates import Candidate, candidates, numbers_of

# The log odds of being a key term: for each sign, in a paragraph and in a long text. A paragraph
# is best told by its phrases, and an article by the words that it keeps coming back to.
_SIGNS = {
    "mentions": (0.6, 1.15),
    "standing alone": (1.55, 0.4),
    "two words": (1.9, -0.3),
    "three words": (0.4, -0.4),
    "lateness": (-0.45, -0.45),
    "in the first sentence": (0.3, 0.3),
    "name": (0.75, 1.25),
    "person": (-0.25, -0.25),
    "first word rare in the language": (0.25, 0.25),
    "rare among the documents": (0.17, 0.17),
    "near the centre": (2.5, 2.5),
    "unknown": (-0.7, -0.7),
}
_EVEN_ODDS = (5.0, 5.3)
_PARAGRAPH, _ARTICLE = 60, 600


@dataclass(frozen=True)
class KeyTerm:
    """`term` is the dictionary form, and `text` the document's commonest spelling of it."""

    term: str
    text: str
    score: float


@dataclass(frozen=True)
class KeyTerms(Result):
    id: str
    terms: list[KeyTerm]

    def view(self) -> Iterator[View]:
        yield Say(self.id, "title")
        yield Table([(item.term, Bar(item.score)) for item in self.terms])


@command(section="Text", says=Path(__file__).parent, reads="workspace")
def terms(
    workspace: Workspace,
    source: Source,
    *,
    top: Top = 10,
    lang: Lang = None,
    workers: Workers = None,
) -> Iterator[KeyTerms]:
    """Rank each document's names, nouns and noun groups.

    They are weighed against general language, and against the workspace or else the other inputs.
    """
    drawers: dict[str, Portraits] = {}
    for batch in in_batches(workspace.analyse(source, lang, workers)):
        for code in {document.lang for document in batch if document.layers} - set(drawers):
            drawers[code] = workspace.built.portraits(code)
        numbers = [numbers_of(d, drawers[d.lang]) if d.layers else np.zeros(0, int) for d in batch]
        sizes = Counter(document.lang for document in batch)
        holders: dict[str, Counter[int]] = {code: Counter() for code in sizes}
        for document, held in zip(batch, numbers):
            holders[document.lang].update(set(held.tolist()))
        for document, held in zip(batch, numbers):
            code = document.lang
            found = (
                _ranked(document, held, drawers[code], holders[code], sizes[code], top)
                if held.max(initial=-1) >= 0
                else []
            )
            yield KeyTerms(document.id, found)


def _ranked(
    document: Document,
    numbers: Ints,
    drawn: Portraits,
    holders: Counter[int],
    inputs: int,
    top: int,
) -> list[KeyTerm]:
    found = [*candidates(document, numbers), *_distant(document, drawn)]
    if not found:
        return []
    kept = numbers[numbers >= 0].tolist()
    words, first, counts = np.unique(
        [*kept, *(w for c in found if c.kind == "PAIR" for w in c.words)],
        return_index=True,
        return_counts=True,
    )
    general, rare = drawn.general(words), drawn.rarity(words)
    vectors = drawn.vectors(words)
    centre = drawn.centred(((1 + np.log(counts)) * rare * (1 + 3 / (1 + first / 15))) @ vectors)
    if not drawn.artifact:
        rare = rarity(np.array([holders[word] for word in words.tolist()]), inputs, general)
    scores = _odds(document, found, words, general, rare, vectors @ centre)
    chosen: list[KeyTerm] = []
    taken: set[int] = set()
    for place in np.argsort(-scores, kind="stable").tolist():
        candidate = found[place]
        rows = {row for span in candidate.spans for row in range(*span)}
        # What only ever stands inside terms already chosen adds nothing.
        if not rows <= taken or len(candidate.words) > 1:
            taken |= rows
            spelling = candidate.spellings.most_common(1)[0][0]
            chosen.append(
                KeyTerm(candidate.term, spelling, float(1 / (1 + np.exp(-scores[place]))))
            )
            if len(chosen) == top:
                break
    return chosen


def _odds(
    document: Document,
    found: Sequence[Candidate],
    words: Ints,
    general: Vector,
    rare: Vector,
    central: Vector,
) -> Vector:
    lengths = np.array([len(candidate.words) for candidate in found])
    starts = np.cumsum(lengths) - lengths
    places = np.searchsorted(words, [word for candidate in found for word in candidate.words])
    mentions, alone, first = np.array([(len(c.spans), c.alone, c.spans[0][0]) for c in found]).T
    kinds = np.array([candidate.kind for candidate in found])
    size = np.array([len(c.term.replace("-", " ").split()) * (c.kind == "GROUP") for c in found])

    def mean(values: Vector) -> Vector:
        return np.add.reduceat(values[places], starts) / lengths

    signs = {
        "mentions": np.log(mentions),
        "standing alone": alone / mentions,
        "two words": (size > 1) | (kinds == "PAIR"),
        "three words": size > 2,
        "lateness": np.log1p(first / 15),
        "in the first sentence": document["terms"].start[first] < document["sentences"].end[0],
        "name": np.isin(kinds, NAMES),
        "person": kinds == "PERSON",
        "first word rare in the language": -4 - np.log10(general[places[starts]].clip(RAREST)),
        "rare among the documents": mean(rare),
        "near the centre": mean(central),
        "unknown": mean((general == 0) * 1.0),
    }
    length, ends = np.log(len(document["terms"])), np.log([_PARAGRAPH, _ARTICLE])
    odds = sum(np.interp(length, ends, _SIGNS[name]) * sign for name, sign in signs.items())
    return np.asarray(odds - np.interp(length, ends, _EVEN_ODDS))


def _distant(document: Document, drawn: Portraits) -> list[Candidate]:
    """The corpus's terms whose words keep together at a distance."""
    if not len(drawn.pairs):
        return []
    layer, stream = document["terms"], drawn.stream([document])
    found: dict[int, Candidate] = {}
    for a, b, pair in sorted(zip(*(c.tolist() for c in pair_places(stream, drawn.pairs)))):
        name, words = drawn.text(drawn.first_pair + pair), drawn.pairs[pair].tolist()
        candidate = found.setdefault(pair, Candidate(name, "PAIR", words))
        candidate.spans.append((int(stream.rows[a]), int(stream.rows[a]) + 1))
        ends = (slice(layer.start[stream.rows[i]], layer.end[stream.stops[i] - 1]) for i in (a, b))
        candidate.spellings[GAP.join(document.text[span] for span in ends)] += 1
        candidate.alone += 1
    return list(found.values())
