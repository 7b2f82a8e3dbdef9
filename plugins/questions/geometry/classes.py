"""`expand`: more members of a class."""

from collections.abc import Sequence
from typing import Annotated, Literal

import numpy as np

from textmine.api import KnownTerms, Lang, Limits, Ranking, Space, Term, Top, Workspace, command
from textmine.toolkit.arrays import Matrix, Vector, top_k, unit

from .breadth import Breadth
from .fitting import class_metric
from .seeds import HERE, SECTION, WEIGHTS, Seeds, learnt
from .shapes import distance_to_flat, lower_cluster

_POOL, _NOTEBOOK_POOL = 300, 1000
_WEIGHTS = WEIGHTS["expand"]


class Likeness:
    """Scores candidates in a metric that was learnt from the seed classes."""

    def __init__(self, seeds: Seeds) -> None:
        self._seeds = seeds
        classes = [self._blended(kinds, seeds.vectors(kinds)) for kinds in seeds.classes.values()]
        self._metric = class_metric(classes, _WEIGHTS["variance_floor"])
        self._breadth = Breadth(seeds)

    def _blended(self, words: Sequence[str], vectors: Matrix) -> Matrix:
        raw_vector = self._seeds.space.base.raw_vector
        stock = [own if (raw := raw_vector(w)) is None else raw for w, own in zip(words, vectors)]
        # The stock vectors keep what whitening turns down: much of what makes a kind of thing.
        return unit(vectors + _WEIGHTS["stock"] * unit(np.array(stock)))

    def __call__(self, candidates: Sequence[Term], members: Sequence[Term]) -> Vector:
        terms = [*members, *candidates]
        vectors = np.array([term.vector for term in terms])
        points = self._metric(self._blended([term.text for term in terms], vectors))
        breadth, given = self._breadth.of(vectors), len(members)
        excess = np.maximum(breadth[given:] - breadth[:given].mean(), 0)
        return (
            points[given:] @ unit(points[:given].mean(axis=0)) - _WEIGHTS["breadth_cost"] * excess
        )


@command(section=SECTION, says=HERE, reads="workspace")
def expand(
    workspace: Workspace,
    space: Space,
    which_space: str,
    words: Annotated[KnownTerms, Limits(1, 200)],
    *,
    kind: Annotated[str | None, "The class's name, which is then no answer."] = None,
    method: Annotated[
        Literal["default", "notebook", "mean"],
        "A learnt metric; simplex volume and a split in two; or nearness to the mean.",
    ] = "default",
    lang: Lang = None,
    top: Top = 10,
) -> Ranking:
    """List more members of the class that some words belong to."""
    members = np.array([word.vector for word in words])
    if method == "default" and (which_space == "corpus" or not (HERE / str(lang)).is_dir()):
        method = "mean"
    named = filter(None, [space.find(kind)] if kind else [])
    pool = {"default": _POOL, "notebook": _NOTEBOOK_POOL, "mean": 0}[method]
    found = space.nearest(members.mean(axis=0), max(top, pool), [*words, *named])
    terms = [term for term, _ in found]
    if terms and method == "notebook":
        heights = distance_to_flat(np.array([term.vector for term in terms]), members)
        inside = lower_cluster(heights)
        found = [(terms[i], 1 - float(heights[i]) / 2) for i in top_k(-heights, top) if inside[i]]
    elif terms and method == "default":
        scores = learnt(workspace, lang, Likeness)(terms, words)
        found = [(terms[i], float(scores[i])) for i in top_k(scores, top)]
    return Ranking.of(found, f"{', '.join(map(str, words))}, …", words.unknown)
