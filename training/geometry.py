"""Fit the geometry's weights.toml on the tuning halves that `benchmarks.geometry` leaves out.

Data: Battig and Montague's categories, Nguyen's antonyms and Brysbaert's concreteness (no licence
stated), WBLESS (CC BY-NC 4.0), Open English WordNet's glosses (CC BY 4.0), and the model-written
benchmarks/checks/*/equations.tsv. Only a few weights are fitted; no item is shipped.
"""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

import numpy as np
from sklearn.linear_model import LogisticRegression

from benchmarks.data import arguments
from benchmarks.equations import variants
from benchmarks.geometry import Tasks
from textmine.plugins.questions.geometry.breadth import Breadth
from textmine.plugins.questions.geometry.equations import (
    solver_features,
    solver_name,
    solver_scores,
)
from textmine.plugins.questions.geometry.plausibility import Plausibility, score_of
from textmine.plugins.questions.geometry.seeds import HERE, WEIGHTS
from textmine.toolkit.lemma_vectors import ADJECTIVE, NOUN
from training.search import coordinate_search
from training.tables import write_tables

Weights = dict[str, float]
# Each search starts from plain values, since the shipped ones have seen the data.
STARTS = {
    "relation": {"penalty": 1.0},
    "abstractness": {"penalty": 1.0},
    "hierarchy": {"penalty": 10.0, "least_step": 0.5, "least_fit": 0.25},
    "expand": {"stock": 1.0, "variance_floor": 1.0, "breadth_cost": 0.1},
}
COSINE_WEIGHTS = dict.fromkeys(("first", "second", "lesser"), 1.0) | {"second_cap": 0.5}
SOLVER_START = COSINE_WEIGHTS | dict.fromkeys(("hubness", "frequency", "breadth"), 0.0)
SOLVER_STEPS = dict.fromkeys(SOLVER_START, 0.5) | {
    "second_cap": 0.2,
    "frequency": 0.1,
    "breadth": 0.05,
}
# The share of false equations that may be said to hold, and of true ones that may be said to fail.
FALSE_HOLDING, TRUE_FAILING = 0.04, 0.1
FALSE_EDGE_COST = 2
POOL = 1000


def by_benchmark(data: Path, task: str) -> Weights:
    def score(weights: Weights) -> float:
        if min(weights.values()) <= 0:
            return -np.inf
        WEIGHTS[task].update(weights)
        figures = (row[-1] for row in getattr(Tasks(data, "en", held_out=False), task)())
        if task == "hierarchy":
            return next(figures) - FALSE_EDGE_COST * (next(figures) + next(figures))
        return next(figures)

    steps = {name: value / 2 for name, value in STARTS[task].items()}
    return coordinate_search(score, STARTS[task], steps, halvings=2)


def antonymy_slope(data: Path) -> float:
    """The one at which `relation` commits itself on half of the pairs."""
    tasks = Tasks(data, "en", held_out=False)

    def miss(slope: float) -> float:
        WEIGHTS["antonymy"]["slope"] = slope
        every, said = islice(tasks.relation(), 2)
        return abs(said[2] / every[2] - 0.5)

    return min(range(3, 10), key=miss)


def plausibility(languages: list[Tasks]) -> None:
    """Every kind of equation of every set weighs the same."""
    kinds, features, shares = [], [], []
    for tasks in languages:
        model = Plausibility(tasks.seeds)
        for cases in tasks.equations().values():
            for kind, triples in variants(cases).items():
                features += [model.features([*map(tasks.space.term, t)]) for t in triples]
                kinds += [kind] * len(triples)
                shares += [100 / len(triples)] * len(triples)
    true, shares = np.array(kinds) == "true", np.array(shares)
    for part in ("adjective", "noun"):
        name, used = f"{part}_fits", true | np.char.endswith(kinds, part)
        table = np.array([list(found[name].values()) for found in features])
        fitted = LogisticRegression(C=100, fit_intercept=False, max_iter=1000)
        fitted.fit(table[used], true[used], (shares * (1 + true))[used])
        WEIGHTS[name] = dict(zip(features[0][name], fitted.coef_[0]))
    scores = np.array([*map(score_of, features)])

    def quantile(rows: np.ndarray, share: float) -> float:
        return np.quantile(scores[rows], share, weights=shares[rows], method="inverted_cdf")

    holds_from, fails_below = quantile(~true, 1 - FALSE_HOLDING), quantile(true, TRUE_FAILING)
    WEIGHTS["verdict"] = {"holds_from": max(holds_from, 0.51), "fails_below": min(fails_below, 0.5)}


def solvers(tasks: Tasks) -> Iterator[tuple[str, Weights]]:
    """Each is fitted to rank the answer high among the candidates nearest to both known words."""
    space, items = tasks.space, {}
    breadth = Breadth(tasks.seeds).of(space.base.vectors[: len(space.weight)])
    for case in (case for cases in tasks.equations().values() for case in cases):
        for unknown in range(3):
            known = [space.term(word) for place, word in enumerate(case.true) if place != unknown]
            features = solver_features(tasks.seeds, known)
            fit = space.column("parts") & (ADJECTIVE if unknown == 1 else NOUN) > 0
            near = np.where(fit, (features["first"] + features["second"]) * space.weight, -9)
            near[[place for term in known for place in space.places(term)]] = -9
            pool = np.argpartition(-near, POOL)[:POOL]
            wanted = [p for word in case.wanted(unknown) for p in space.places(space.term(word))]
            columns = [*features.values(), space.weight, breadth]
            item = [*(column[pool] for column in columns), np.isin(pool, wanted)]
            items.setdefault(solver_name(tasks.seeds, unknown, known), []).append(item)
    for name, found in sorted(items.items()):
        yield name, _solver(list(features), *np.array(found, np.float32).swapaxes(0, 1))


def _solver(names: list[str], *tables: np.ndarray) -> Weights:
    *columns, trust, breadth, wanted = (table[tables[-1].any(axis=1)] for table in tables)

    def score(weights: Weights) -> float:
        if min(weights[name] for name in COSINE_WEIGHTS) <= 0:
            return -np.inf
        scores = solver_scores(dict(zip(names, columns)), weights) * trust
        scores += weights["breadth"] * breadth
        ranks = (scores > np.where(wanted, scores, -9).max(axis=1, keepdims=True)).sum(axis=1)
        return np.mean(1 / (1 + ranks / 10))

    return coordinate_search(score, SOLVER_START, SOLVER_STEPS, halvings=2)


def main() -> None:
    data = arguments(__doc__).parse_args().data
    for task in STARTS:
        WEIGHTS[task].update(by_benchmark(data, task))
    WEIGHTS["antonymy"]["slope"] = antonymy_slope(data)
    languages = [Tasks(data, lang, held_out=False) for lang in ("en", "ru")]
    plausibility(languages)
    WEIGHTS.update(solvers(languages[0]))
    write_tables(HERE / "weights.toml", "Written by `python -m training.geometry DATA`.", WEIGHTS)


if __name__ == "__main__":
    main()
