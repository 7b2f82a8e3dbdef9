"""`relation` and `distances`: synonyms, antonyms and unrelated words."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Annotated, Literal

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Bar,
    Histogram,
    Lang,
    Ranking,
    Ref,
    Result,
    Say,
    Scored,
    Seed,
    Space,
    Table,
    Term,
    Top,
    View,
    Workspace,
    command,
    language_data,
)
from textmine.toolkit.arrays import Matrix, Vector, unit
from textmine.toolkit.spelling import fold

from .fitting import bilinear_fit, log_odds, sigmoid
from .pictures import Out, save_pictures
from .seeds import HERE, SECTION, WEIGHTS, Pair, Seeds, learnt, seeds_of

Method = Annotated[Literal["default", "notebook"], "Ours, or the notebook's."]
_KINSHIP_PENALTY = 0.3
_NEGATED_PAIRS = 700
_NEGATED_COSINE = 0.25
_UNRELATED_COSINE = 0.13
_KINDRED = 0.3
# Below this probability, neither "synonyms" nor "antonyms" is said.
_SURE = 0.65
# Among this many near words, some would pass a lower bar by chance.
_NEAR_WORDS, _SURE_UNASKED = 50, 0.93
_RANDOM_PAIRS = 2000


def cosines(a: Matrix, b: Matrix) -> Vector:
    return np.einsum("ij,ij->i", a, b)


class Relations:
    """Antonyms are as close as synonyms, but they part in directions of their own."""

    def __init__(self, seeds: Seeds) -> None:
        self._seeds = seeds
        antonyms, synonyms = seeds.antonyms, seeds.synonyms
        self._rules = language_data(HERE / seeds.lang / "rules.toml")["negation"]
        opposed = [*antonyms, *self._negated()]
        signs = np.repeat([1, -1], [len(opposed), len(synonyms)])
        a, b = seeds.sides([*opposed, *synonyms])
        self._opposition = bilinear_fit(a, b, signs, WEIGHTS["relation"]["penalty"])
        kindred = [
            pair
            for head, kinds in seeds.classes.items()
            for pair in [(head, kinds[0]), *pairwise(kinds)]
        ]
        kindred += [(first, second) for first, second in seeds.groups("related.txt")]
        signs = np.repeat([-1, 1], [len(antonyms) + len(synonyms), len(kindred)])
        a, b = seeds.sides([*antonyms, *synonyms, *kindred])
        self._kinship = bilinear_fit(a, b, signs, _KINSHIP_PENALTY, steps=5)

    def _negated(self) -> list[Pair]:
        """Pairs such as fair:unfair, found in the vocabulary: the commonest ones."""
        base, found = self._seeds.space.base, []
        for prefix in self._rules["learnt"]:
            for key in base.starting(prefix):
                row = base.term(key) or 0
                fit = row < len(base.weight) and len(key) > len(prefix) + 3
                plain = base.term(key[len(prefix) :]) if fit else None
                if plain is not None and base.vectors[row] @ base.vectors[plain] > _NEGATED_COSINE:
                    found.append((row, key[len(prefix) :], key))
        pairs = [(plain, key) for _, plain, key in sorted(found)[:_NEGATED_PAIRS]]
        return [pair for pair in pairs if all(map(self._seeds.knows, pair))]

    def _negates(self, a: str, b: str) -> bool:
        prefixed = any(a == prefix + b for prefix in self._rules["prefixes"])
        return prefixed or any(
            a.endswith(no) and b == a.removesuffix(no) + yes for no, yes in self._rules["suffixes"]
        )

    def antonymy(self, a: Term, b: Term) -> float:
        """The probability of antonyms, given that the words are those or synonyms."""
        x, y = self._seeds.general([a, b])
        first, second = fold(a.text), fold(b.text)
        negated = self._negates(first, second) or self._negates(second, first)
        score = x @ self._opposition @ y + (negated and x @ y > _UNRELATED_COSINE)
        return float(sigmoid(WEIGHTS["antonymy"]["slope"] * score))

    def are_kindred(self, a: Term, b: Term) -> bool:
        """Whether the words are like two of a class, or two that go together."""
        x, y = self._seeds.general([a, b])
        return bool(x @ self._kinship @ y > _KINDRED)


def _by_distance(seeds: Seeds) -> Callable[[Vector], Vector]:
    return log_odds(cosines(*seeds.sides(seeds.antonyms)), cosines(*seeds.sides(seeds.synonyms)))


@dataclass(frozen=True)
class Relation(Result):
    """`antonymy` is the probability of antonyms, if the words are those or synonyms."""

    a: str
    b: str
    relation: str
    similarity: float
    antonymy: float
    # The likelier of those two, however slightly.
    leaning: str

    def view(self) -> Iterator[View]:
        yield Say(f"{self.a}, {self.b}: {self.relation}", "title")
        rows = [("similarity", Bar(self.similarity))]
        if self.relation != "unrelated":
            rows.append(("antonyms rather than synonyms", Bar(self.antonymy)))
        yield Table(rows)


@command(section=SECTION, says=HERE, reads="workspace")
def relation(
    workspace: Workspace, a: Term, b: Term, *, method: Method = "default", lang: Lang = None
) -> Relation:
    """Say whether two words are synonyms, antonyms, related or unrelated.

    Close words that are not clearly synonyms or antonyms are "related".
    """
    similarity = float(np.clip(a.vector @ b.vector, -1, 1))
    if a.text == b.text:
        return Relation(a.text, b.text, "synonyms", similarity, 0.0, "synonyms")
    if method == "notebook":
        odds = learnt(workspace, lang, _by_distance)
        antonymy, kindred = float(sigmoid(odds(np.array(similarity)))), False
    else:
        relations = learnt(workspace, lang, Relations)
        antonymy, kindred = relations.antonymy(a, b), relations.are_kindred(a, b)
    leaning = "antonyms" if antonymy > 0.5 else "synonyms"
    if similarity < _UNRELATED_COSINE:
        verdict = "unrelated"
    elif kindred or max(antonymy, 1 - antonymy) < _SURE:
        verdict = "related"
    else:
        verdict = leaning
    return Relation(a.text, b.text, verdict, similarity, antonymy, leaning)


@dataclass(frozen=True)
class Opposites(Ranking):
    """The `listed` words were looked up in the seed axes. They come first, whatever their score."""

    listed: list[str] = field(default_factory=list)

    def view(self) -> Iterator[View]:
        yield Say(self.title, "title")
        yield Table(
            [
                (Ref.to_term(w.term), Bar(w.score), "listed" * (w.term in self.listed))
                for w in self.words
            ]
        )


@command(section=SECTION, says=HERE, reads="workspace")
def opposite(
    workspace: Workspace, space: Space, word: Term, *, lang: Lang = None, top: Top = 10
) -> Opposites:
    """List a word's opposites: the other poles of its axes, then near words that seem antonyms."""
    relations = learnt(workspace, lang, Relations)
    poles = list(filter(None, map(space.find, seeds_of(workspace, lang).opposites(word.text))))
    near = [(pole, float(pole.vector @ word.vector)) for pole in poles] + [
        (term, cosine)
        for term, cosine in space.nearest(word.vector, _NEAR_WORDS, [word, *poles])
        if relations.antonymy(word, term) >= _SURE_UNASKED and not relations.are_kindred(word, term)
    ]
    listed = {pole.text for pole in poles}
    found = [
        Scored(term.text, cosine * relations.antonymy(word, term) ** 2) for term, cosine in near
    ]
    found = sorted(found, key=lambda other: (other.term not in listed, -other.score))[:top]
    title = f"{word} ↔" if found else f"no clear opposite of {word}"
    return Opposites(found, [], title, [other.term for other in found if other.term in listed])


@dataclass(frozen=True)
class Distribution:
    name: str
    pairs: int
    mean: float
    deviation: float
    counts: list[int]


@dataclass(frozen=True)
class Distances(Result):
    """Euclidean distances between unit vectors. `bins` has the edges of each `counts`."""

    bins: list[float]
    groups: list[Distribution]
    picture: Histogram = field(metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        yield self.picture
        rows = [(group.name, group.pairs, group.mean, group.deviation) for group in self.groups]
        yield Table(rows, ["", "pairs", "mean", "deviation"])


def random_words(space: Space, count: int, random: np.random.Generator) -> Matrix:
    """The vectors of some of the words that may be answers."""
    places = random.permutation(np.flatnonzero(space.weight))[:count]
    owned = len(space.own.weight) if space.own else 0
    return np.array(
        [
            space.own_term(place).vector if place < owned else space.base.vectors[place - owned]
            for place in places.tolist()
        ]
    )


@command(section=SECTION, says=HERE, reads="workspace")
def distances(
    workspace: Workspace,
    space: Space,
    which_space: str,
    *,
    out: Out = None,
    lang: Lang = None,
    seed: Seed = 0,
) -> Distances:
    """Draw how far apart synonyms, antonyms, random words and random vectors lie."""
    seeds, random = seeds_of(workspace, lang, which_space), np.random.default_rng(seed)
    words = random_words(space, 2 * _RANDOM_PAIRS, random)
    noise = unit(random.normal(size=(2, _RANDOM_PAIRS, words.shape[1])))
    bins, groups = np.linspace(0, 1.6, 41), []
    for name, (a, b) in {
        "synonyms": seeds.sides(seeds.synonyms),
        "antonyms": seeds.sides(seeds.antonyms),
        "random words": (words[:-1:2], words[1::2]),
        "random vectors": noise,
    }.items():
        apart = np.linalg.norm(a - b, axis=1)
        counts = np.histogram(np.minimum(apart, bins[-1] - 1e-6), bins)[0].tolist()
        groups.append(
            Distribution(name, len(apart), float(apart.mean()), float(apart.std()), counts)
        )
    series = {group.name: group.counts for group in groups}
    picture = Histogram(bins.tolist(), series, "Distances between pairs")
    save_pictures(out, picture)
    return Distances(bins.tolist(), groups, picture)
