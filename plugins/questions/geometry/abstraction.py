"""`abstractness` and `hierarchy`: from the concrete and narrow to the abstract and broad."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import combinations
from typing import Annotated, Literal

import numpy as np

from textmine.api import (
    Lang,
    Limits,
    Point,
    Ranking,
    Result,
    Say,
    Scatter,
    Scored,
    Term,
    Tree,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.toolkit.arrays import Matrix, Vector

from .breadth import Breadth, abstractness_axis, abstractness_index, poles
from .fitting import sigmoid
from .neural import ModelName, is_a
from .pictures import Out, save_pictures
from .seeds import HERE, MOST_WORDS, SECTION, WEIGHTS, Seeds, learnt, seeds_of

# The least fit for "a kind of" among all the seed classes, where some would fit by chance.
_LEAST_FIT_UNASKED = 0.38
# Of two classes that fit alike, the narrower is the parent.
_STEP_COST = 0.1
_MOST_FOR_MODEL = 30


@command(section=SECTION, says=HERE, reads="workspace")
def abstractness(
    workspace: Workspace,
    words: Annotated[list[Term], Limits(1, 50 * MOST_WORDS)],
    *,
    method: Annotated[
        Literal["default", "notebook", "axis"],
        'A fit to graded words; the "X is a Y" test of a language model; or one axis.',
    ] = "default",
    model: ModelName = None,
    lang: Lang = None,
) -> Ranking:
    """Rate words from 0, concrete, to 1, abstract."""
    seeds = seeds_of(workspace, lang)
    if method == "notebook":
        _check_size(words, MOST_WORDS // 5)
        others = [word for side in poles(seeds) for word in side]
        odds = is_a(seeds.lang, model, [(other, w.text) for w in words for other in others])
        scores = sigmoid(odds).reshape(len(words), -1).mean(axis=1)
    else:
        learn = abstractness_axis if method == "axis" else abstractness_index
        scores = learnt(workspace, lang, learn)(seeds.general(words))
    return Ranking.of(zip(words, scores.tolist()), "0 concrete … 1 abstract")


def _check_size(words: Sequence[object], most: int) -> None:
    if len(words) > most:
        raise UsageError(f"the language model takes up to {most} words", "give fewer")


@dataclass(frozen=True)
class KindOf:
    """One that is `listed` was looked up in the seed classes, not inferred."""

    narrower: str
    broader: str
    listed: bool = False


@dataclass(frozen=True)
class Hierarchy(Result):
    """`words` go from the narrowest to the broadest. A word with no clear parent has no edge."""

    answers_in = "words"
    words: list[Scored]
    edges: list[KindOf] = field(default_factory=list)

    def trees(self) -> list[Tree]:
        parents = {edge.narrower: edge.broader for edge in self.edges}
        below: dict[str | None, list[Tree]] = {}
        for word in self.words:
            tree = Tree(word.term, word.score, below.get(word.term, []))
            below.setdefault(parents.get(word.term), []).append(tree)
        return below[None][::-1]

    def picture(self) -> Scatter:
        points: list[Point] = []
        edges = []

        def place(tree: Tree, depth: int) -> int:
            own = len(points)
            points.append(Point(depth, -own, tree.label))
            edges.extend([(own, place(branch, depth + 1)) for branch in tree.branches])
            return own

        for tree in self.trees():
            place(tree, 0)
        return Scatter(points, edges, "From the broad to the narrow")

    def view(self) -> Iterator[View]:
        yield from self.trees()
        if not self.edges:
            yield Say("No word is clearly a kind of another. A higher score is broader.", "quiet")
        if listed := [f"{e.narrower} → {e.broader}" for e in self.edges if e.listed]:
            yield Say(f"from the built-in list: {', '.join(listed)}", "quiet")


@command(section=SECTION, says=HERE, reads="workspace")
def hierarchy(
    workspace: Workspace,
    words: Annotated[list[Term], Limits(1, MOST_WORDS)],
    *,
    method: Annotated[
        Literal["default", "notebook"], 'Ours, or the "X is a Y" test of a language model.'
    ] = "default",
    model: ModelName = None,
    out: Out = None,
    lang: Lang = None,
) -> Hierarchy:
    """Arrange words in a tree, each under the broader word that it is a kind of.

    A single word comes with the classes above it.
    """
    seeds, breadth = seeds_of(workspace, lang), learnt(workspace, lang, Breadth)
    terms = list({word.text: word for word in words}.values())
    if len(terms) == 1:
        terms = _with_classes(seeds, breadth, terms[0])
    names, vectors = [term.text for term in terms], seeds.general(terms)
    if method == "notebook" and len(terms) > 1:
        scores, parents = _by_model(seeds.lang, model, names)
    else:
        levels = breadth.of(vectors)
        parents = _parents(breadth.fits(names, vectors), levels, WEIGHTS["hierarchy"]["least_fit"])
        scores = sigmoid(2 * levels.astype(float))
    order = np.argsort(scores, kind="stable").tolist()
    pairs = [(names[place], names[parents[place]]) for place in order if parents[place] >= 0]
    result = Hierarchy(
        [Scored(names[place], float(scores[place])) for place in order],
        [KindOf(a, b, method == "default" and a in seeds.kinds(b)) for a, b in pairs],
    )
    save_pictures(out, result.picture())
    return result


def _parents(fits: Matrix, levels: Vector, least: float) -> list[int]:
    choice = np.where(fits > least, fits - _STEP_COST * levels, -np.inf)
    return np.where((fits > least).any(axis=1), choice.argmax(axis=1), -1).tolist()


def _with_classes(seeds: Seeds, breadth: Breadth, word: Term) -> list[Term]:
    terms = [word, *(seeds.space.term(head) for head in seeds.classes if head != word.text)]
    vectors = seeds.general(terms)
    fits = breadth.fits([term.text for term in terms], vectors)
    parents, chain = _parents(fits, breadth.of(vectors), _LEAST_FIT_UNASKED), [0]
    while parents[chain[-1]] >= 0:
        chain.append(parents[chain[-1]])
    return [terms[place] for place in chain]


def _by_model(lang: str, model: str | None, names: list[str]) -> tuple[Vector, list[int]]:
    """A word's score is the share of the others that are it. Its parent is the next that it is."""
    _check_size(names, _MOST_FOR_MODEL)
    odds = np.zeros((len(names), len(names)))
    odds[np.triu_indices(len(names), 1)] = is_a(lang, model, list(combinations(names, 2)))
    odds -= odds.T
    scores = (sigmoid(odds).sum(axis=0) - 0.5) / (len(names) - 1)
    return scores, _parents(((odds > 1) & (scores > scores[:, None])) * 1.0, scores, 0)
