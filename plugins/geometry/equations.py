"""`equation`: word = adjective + noun."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Annotated

import numpy as np

from textmine.analysis.arrays import Matrix, Vector, unit
from textmine.analysis.fitting import log_odds, sigmoid
from textmine.analysis.lemma_vectors import ADJECTIVE, NOUN
from textmine.api import (
    Bar,
    Lang,
    Ranking,
    Result,
    Say,
    Table,
    Term,
    Top,
    UsageError,
    View,
    command,
)
from textmine.spelling import fold
from textmine.workspace import Workspace

from .breadth import Breadth
from .relations import Method, cosines
from .seeds import HERE, SECTION, Seeds, language_of, learnt, seeds_of

Part = Annotated[str | None, "A part of the equation, in place of the text."]
_FORM = 'write "ostrich = flightless bird", with ? for one of the three'
_SURE = 0.7
_POOL = 300


def _sum(seeds: Seeds, adjectives: Matrix, nouns: Matrix, method: str) -> Matrix:
    """The notebook adds not the adjective, but the antonym axis that is most like it."""
    if method == "notebook":
        axes = np.subtract(*seeds.sides(seeds.antonyms))
        axes = unit(np.concatenate([axes, -axes]))
        adjectives = axes[(adjectives @ axes.T).argmax(axis=1)]
    return unit(adjectives + nouns)


def _probability(seeds: Seeds, method: str, cosine: Vector) -> float:
    """On a scale set by the seed equations, against the same ones with their words swapped."""
    words, adjectives, nouns = seeds.sides(seeds.groups("equations.txt"))
    fits = words @ _sum(seeds, adjectives, nouns, method).T
    true = np.eye(len(fits), dtype=bool)
    return float(sigmoid(log_odds(fits[true], fits[~true])(cosine) / 2)[0])


@dataclass(frozen=True)
class Equation(Result):
    """`holds` is None where the score is too near a half to say."""

    word: str
    adjective: str
    noun: str
    score: float
    holds: bool | None

    def view(self) -> Iterator[View]:
        verdict = {True: "plausible", False: "implausible", None: "cannot tell"}[self.holds]
        yield Say(f"{self.word} = {self.adjective} + {self.noun}", "title")
        yield Table([(verdict, Bar(self.score))])


@command(section=SECTION, says=HERE)
def equation(
    workspace: Workspace,
    text: str = "",
    *,
    word: Part = None,
    adjective: Part = None,
    noun: Part = None,
    method: Method = "default",
    lang: Lang = None,
    top: Top = 10,
) -> Equation | Ranking:
    """Check "word = adjective noun", or solve it for a ? in any place."""
    parts = _parsed(text) if text else [word, adjective, noun]
    parts = [None if part == "?" else part for part in parts]
    if parts.count(None) > 1:
        raise UsageError("the equation needs two of its three words", _FORM)
    lang = language_of(workspace, list(filter(None, parts)), lang)
    seeds = seeds_of(workspace, lang)
    terms = [seeds.space.term(part) if part else None for part in parts]
    known = [term for term in terms if term]
    if len(known) < 3:
        title = "{} = {} + {}".format(*(term or "?" for term in terms))
        found = _solved(
            seeds, learnt(workspace, lang, Breadth), terms.index(None), known, method, top
        )
        return Ranking.of(found[:top], title)
    words, adjectives, nouns = seeds.general(known)[:, None]
    score = _probability(seeds, method, cosines(words, _sum(seeds, adjectives, nouns, method)))
    holds = score > 0.5 if max(score, 1 - score) >= _SURE else None
    return Equation(known[0].text, known[1].text, known[2].text, score, holds)


def _parsed(text: str) -> list[str | None]:
    sides = []
    for side in re.split("=+", text[:1000].strip('"“”«» .')):
        words = [w for w in side.replace("+", " + ").split() if w.lower() not in ("a", "an", "the")]
        parted = " ".join(words).split(" + ")
        # "bird?" ends a question, while "bird ?" has an unknown.
        sides.append([part.rstrip("?") or "?" for part in (parted if "+" in words else words)])
    if len(sides) != 2 or not all(sides) or max(map(len, sides)) < 2:
        raise UsageError(f'"{text[:80]}" is not an equation', _FORM)
    word, phrase = sides[::-1] if len(sides[1]) == 1 else sides
    if len(phrase) > 2 and "?" in phrase[1:]:
        raise UsageError(f'"{text[:80]}" has too many parts', _FORM)
    return [" ".join(word), phrase[0], " ".join(phrase[1:])]


def _solved(
    seeds: Seeds, breadth: Breadth, unknown: int, known: list[Term], method: str, top: int
) -> list[tuple[Term, float]]:
    """The words that balance the equation best, among those of the right part of speech."""
    space, (first, second) = seeds.space, seeds.general(known)
    if unknown == 0:
        aim = _sum(seeds, first[None], second[None], method)[0]
    else:
        aim = unit(first - (first @ second) * second * (1 if unknown == 1 else 0.5))
    scores = space.cosines(aim)
    if method == "default":
        to_first, to_second = space.cosines(np.array([first, second]))
        scores += np.minimum(to_first, to_second) * (1, 0.3, 0.3)[unknown]
        scores += (0, 0.03, 0.05)[unknown] * np.log10(
            np.clip(space.column("frequency"), 1e-7, 1e-4) / 1e-4
        )
    found = space.best(scores * space.weight, max(top, _POOL) * 3, known)
    parts, wanted = space.base.artifact.get("parts"), ADJECTIVE if unknown == 1 else NOUN

    def fits(term: Term) -> bool:
        row = space.base.find(fold(term.text))
        return parts is None or bool(parts[row] & wanted if row is not None else wanted == NOUN)

    found = [(term, score) for term, score in found if fits(term)]
    if found and method == "default" and unknown != 1:
        # The word is a kind of the noun.
        levels = breadth.of(np.array([term.vector for term, _ in found]))
        gains = (levels * (0.2 if unknown else -0.05)).tolist()
        found = [(term, score + gain) for (term, score), gain in zip(found, gains)]
    return sorted(found, key=lambda pair: -pair[1])
