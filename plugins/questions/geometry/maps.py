"""`map` and `walk`: the space as a picture."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Annotated

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Joined,
    Limits,
    Point,
    Ref,
    Result,
    Say,
    Scatter,
    Scored,
    Seed,
    Space,
    Term,
    Top,
    UsageError,
    View,
    command,
)
from textmine.toolkit.arrays import unit

from .pictures import Out, save_pictures
from .relations import Method, random_words
from .seeds import HERE, MOST_WORDS, SECTION
from .shapes import projected

_SAMPLE = 1000
# A free walk takes one of this many nearest words, and is pushed this much off the one before.
_CHOICES, _MOMENTUM = 4, 0.4
_SIDE_WORDS = 2


@dataclass(frozen=True)
class Place:
    term: str | None
    x: float
    y: float
    group: str


@dataclass(frozen=True)
class Map(Result):
    """`variance` has, for each projection, the share that its two components hold."""

    points: list[Place] = field(repr=False)
    variance: dict[str, float]
    picture: Scatter = field(metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield self.picture
        shares = ", ".join(f"{name} {share:.1%}" for name, share in self.variance.items())
        yield Say(f"variance shown: {shares}", "quiet")


@command("map", section=SECTION, says=HERE, reads="workspace")
def map_words(
    space: Space,
    words: Annotated[Sequence[Term], Limits(0, MOST_WORDS)] = (),
    *,
    out: Out = None,
    top: Top = 10,
    seed: Seed = 0,
) -> Map:
    """Project words on a plane; with none, the space beside uniform random vectors.

    One or two words come with their nearest ones.
    """
    if words:
        shown = {word.text: (word, word.text if len(words) < 3 else "") for word in words}
        for word in words if len(words) < 3 else ():
            for near, _ in space.nearest(word.vector, min(top, MOST_WORDS), words):
                shown.setdefault(near.text, (near, word.text))
        flat, share = projected(np.array([term.vector for term, _ in shown.values()]))
        places = [Place(t.text, x, y, g) for (t, g), (x, y) in zip(shown.values(), flat.tolist())]
        variance = {"words": share}
        points = [Point(p.x, p.y, Ref.to_term(p.term or ""), p.group) for p in places]
    else:
        random = np.random.default_rng(seed)
        sample = random_words(space, _SAMPLE, random)
        clouds = {"words": sample, "random": unit(random.normal(size=sample.shape))}
        # The base vectors are whitened, which evens out the lumps that the stock ones have.
        if (stock := space.base.raw_vectors) is not None:
            rows = random.permutation(min(len(stock), len(space.base.weight)))[:_SAMPLE]
            clouds = {"stock": unit(stock[rows].astype(np.float32)), **clouds}
        places, variance, points, left = [], {}, [], 0.0
        for name, vectors in clouds.items():
            flat, variance[name] = projected(vectors)
            places += [Place(None, x, y, name) for x, y in flat.tolist()]
            flat[:, 0] += left - flat[:, 0].min()
            points += [Point(x, y, "", name) for x, y in flat.tolist()]
            left = flat[:, 0].max() + 0.05
    picture = Scatter(points)
    save_pictures(out, picture)
    return Map(places, variance, picture)


@dataclass(frozen=True)
class Walk(Result):
    """`words` is the path. `edges` joins its steps, and each step to the words beside it."""

    answers_in = "words"
    words: list[Scored]
    edges: list[tuple[str, str]]
    picture: Scatter = field(metadata=VIEW_ONLY, repr=False)

    @property
    def terms(self) -> list[str]:
        return [word.term for word in self.words]

    def view(self) -> Iterator[View]:
        yield Say(Joined.terms(self.terms, " → "), "title")
        yield self.picture


@command(section=SECTION, says=HERE, reads="workspace")
def walk(
    space: Space,
    a: Term,
    b: Term | None = None,
    *,
    steps: Annotated[int, "How many words to pass.", Limits(1, 100)] = 6,
    method: Method = "default",
    out: Out = None,
    seed: Seed = None,
) -> Walk:
    """Walk the straight line from one word to another, or wander freely from one."""
    if b is None:
        path = _wander(space, a, steps, np.random.default_rng(seed))
    elif a.text == b.text:
        raise UsageError(f'both words are "{a}"', "name two different words, or only one")
    else:
        path = _straight(space, a, b, steps, method == "notebook")
    terms = [term for term, _ in path]
    points = [
        Point(x, (-1) ** x / 4, Ref.to_term(term.text), "path") for x, term in enumerate(terms)
    ]
    edges = list(pairwise(range(len(terms))))
    scores = space.cosines(np.array([term.vector for term in terms])) * space.weight
    for x, row in enumerate(scores):
        for side, (near, _) in zip((1, -1), space.best(row, _SIDE_WORDS, terms)):
            edges.append((x, len(points)))
            points.append(Point(x, side + (-1) ** x / 4, Ref.to_term(near.text), "beside it"))
            terms.append(near)
    picture = Scatter(points, edges)
    save_pictures(out, picture)
    named = [(terms[start].text, terms[end].text) for start, end in edges]
    return Walk([Scored(term.text, score) for term, score in path], named, picture)


def _straight(space: Space, a: Term, b: Term, steps: int, plain: bool) -> list[tuple[Term, float]]:
    """The plain nearest word is nearly always an end. Otherwise each word is new, and near both."""
    to_a, to_b = space.cosines(np.array([a.vector, b.vector]))
    between = np.minimum(to_a, to_b)
    found: dict[str, tuple[Term, float]] = {}
    for share in np.linspace(0, 1, steps + 2)[1:-1].tolist():
        point = unit((1 - share) * a.vector + share * b.vector)
        scores = (1 - share) * to_a + share * to_b
        if not plain:
            scores += 4 * share * (1 - share) * between
        taken = [] if plain else [a, b, *(term for term, _ in found.values())]
        for term, _ in space.best(scores * space.weight, 1, taken):
            if term.text not in (a.text, b.text):
                found.setdefault(term.text, (term, float(term.vector @ point)))
    inner = sorted(found.values(), key=lambda step: float(step[0].vector @ (b.vector - a.vector)))
    return [(a, 1.0), *inner, (b, 1.0)]


def _wander(
    space: Space, start: Term, steps: int, random: np.random.Generator
) -> list[tuple[Term, float]]:
    path = [(start, 1.0)]
    familiar = 0.04 * np.log10(np.clip(space.column("frequency"), 1e-7, 1e-4) / 1e-4)
    for _ in range(steps):
        terms = [term for term, _ in path]
        heading = terms[-1].vector - (_MOMENTUM * terms[-2].vector if len(terms) > 1 else 0)
        scores = (space.cosines(unit(heading)) + familiar) * space.weight
        if not (options := space.best(scores, _CHOICES, terms)):
            break
        term, _ = options[random.integers(len(options))]
        path.append((term, float(term.vector @ terms[-1].vector)))
    return path
