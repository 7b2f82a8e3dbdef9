"""`equation`: word = adjective + noun."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Annotated

import numpy as np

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
    Workspace,
    command,
)
from textmine.toolkit.arrays import Matrix, Vector, unit
from textmine.toolkit.lemma_vectors import ADJECTIVE, NOUN

from .breadth import Breadth
from .fitting import log_odds, sigmoid
from .plausibility import Plausibility
from .relations import Method
from .seeds import HERE, SECTION, WEIGHTS, Seeds, language_of, learnt, seeds_of

Part = Annotated[str | None, "A part of the equation, in place of the text."]
_FORM = 'write "ostrich = flightless bird", with ? for one of the three'
_NOTEBOOK_VERDICT = {"holds_from": 0.65, "fails_below": 0.35}
_POOL = 300
_RARE_ADJECTIVE = 2e-6
PARTS = ("word", "adjective", "noun")


def _notebook_sum(seeds: Seeds, adjectives: Matrix, nouns: Matrix) -> Matrix:
    """The notebook adds not the adjective, but the antonym axis that is most like it."""
    axes = np.subtract(*seeds.sides(seeds.antonyms))
    axes = unit(np.concatenate([axes, -axes]))
    return unit(axes[(adjectives @ axes.T).argmax(axis=1)] + nouns)


def _notebook_score(seeds: Seeds, vectors: Matrix) -> float:
    """On a scale set by the seed equations, against the same ones with their words swapped."""
    words, adjectives, nouns = seeds.sides(seeds.groups("equations.txt"))
    fits = words @ _notebook_sum(seeds, adjectives, nouns).T
    true = np.eye(len(fits), dtype=bool)
    cosine = _notebook_sum(seeds, vectors[1:2], vectors[2:]) @ vectors[0]
    return float(sigmoid(log_odds(fits[true], fits[~true])(cosine))[0])


@dataclass(frozen=True)
class Equation(Result):
    """`holds` is None where the score does not settle it. A `listed` one was looked up."""

    word: str
    adjective: str
    noun: str
    score: float
    holds: bool | None
    listed: bool = False

    def view(self) -> Iterator[View]:
        verdict = {True: "plausible", False: "implausible", None: "cannot tell"}[self.holds]
        yield Say(f"{self.word} = {self.adjective} + {self.noun}", "title")
        yield Table([(verdict, Bar(self.score), "listed" * self.listed)])


@command(section=SECTION, says=HERE, reads="workspace")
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
        breadth = learnt(workspace, lang, Breadth)
        return Ranking.of(_solved(seeds, breadth, terms.index(None), known, method, top), title)
    if method == "notebook":
        score, verdict = _notebook_score(seeds, seeds.general(known)), _NOTEBOOK_VERDICT
    else:
        score, verdict = learnt(workspace, lang, Plausibility)(known), WEIGHTS["verdict"]
    holds = None if verdict["fails_below"] <= score < verdict["holds_from"] else score > 0.5
    rows = seeds.groups("equations.txt") if method == "default" else []
    listed = [term.text for term in known] in [[seeds.space.term(w).text for w in r] for r in rows]
    return Equation(known[0].text, known[1].text, known[2].text, score, listed or holds, listed)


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


def solver_features(seeds: Seeds, known: list[Term]) -> dict[str, Vector]:
    """Of every candidate. "first" and "second" are its cosines with the two known words."""
    space = seeds.space
    first, second = space.cosines(seeds.general(known))
    rarity = np.log10(np.clip(space.column("frequency"), 1e-7, 1e-4) / 1e-4)
    return {
        "first": first,
        "second": second,
        "hubness": space.column("hubness"),
        "frequency": rarity,
    }


def solver_scores(features: Mapping[str, Vector], weights: Mapping[str, float]) -> Vector:
    first, second = features["first"], np.minimum(features["second"], weights["second_cap"])
    every = {**features, "second": second, "lesser": np.minimum(first, second)}
    total = weights["first"] + weights["second"] + weights["lesser"]
    return np.sum([weights[name] / total * every[name] for name in every], axis=0)


def solver_name(seeds: Seeds, unknown: int, known: list[Term]) -> str:
    """A rare adjective says more than the noun does, and so has weights of its own."""
    rare = unknown == 0 and seeds.space.commonness(known[0].text) < _RARE_ADJECTIVE
    return f"solve_{PARTS[unknown]}{'_from_rare' * rare}"


def _solved(
    seeds: Seeds, breadth: Breadth, unknown: int, known: list[Term], method: str, top: int
) -> list[tuple[Term, float]]:
    """The words that balance the equation best, among those of the right part of speech."""
    space, (first, second) = seeds.space, seeds.general(known)
    weights = WEIGHTS[solver_name(seeds, unknown, known)]
    if method == "notebook":
        aim = first - second if unknown else _notebook_sum(seeds, first[None], second[None])[0]
        scores, breadth_weight = space.cosines(unit(aim)), 0
    else:
        scores = solver_scores(solver_features(seeds, known), weights)
        breadth_weight = weights["breadth"]
    parts = space.column("parts")
    fit = (parts & (ADJECTIVE if unknown == 1 else NOUN) > 0) | (not parts.any())
    scores = np.where(fit, scores * space.weight, -1)
    found = space.best(scores, min(max(top, _POOL), int(fit.sum())), known)
    gained = [(term, s + float(breadth_weight * breadth.of(term.vector))) for term, s in found]
    return sorted(gained, key=lambda pair: -pair[1])[:top]
