"""Fit the solver's weights by softmax regression, and write them beside the plugin.

The data are the tuning halves of `en/puzzles.tsv` (derived from Nelson, McEvoy and Schreiber's
norms), `ru/puzzles.tsv` (from Sociation.org's players) and `sr/puzzles.tsv` (Radio-televizija
Srbije), none of which states a licence. English and Russian are fitted on the base vectors, and
other languages get their mean. Then `cooccurrence` is fitted on `sr/novels.jsonl.gz` (ELTeC-srp;
public domain), where every clue is the corpus's own. Only 40 numbers come of them all.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

import textmine
from benchmarks.data import arguments, rows
from textmine.api import Space, Term
from textmine.plugins.questions.associations.evidence import agreement
from textmine.plugins.questions.associations.solver import (
    SHORTLIST,
    TRUST,
    Solver,
    Weights,
    prior_features,
    share_a_root,
)
from textmine.plugins.questions.associations.solving import SAYS

from .search import SEED, Halves, split
from .tables import write_tables

# The softmax is over the candidates that agree best, and a sample that stands for all the others.
NEAREST, SAMPLED = 300, 300
# The closer look has many features that say nearly the same, and is held back more.
L2_PENALTY, CLOSER_PENALTY = 0.01, 0.12
MOST_PUZZLES = 2000

Example = dict[str, np.ndarray]


def halves(data: Path, lang: str) -> Halves:
    return split(rows(data / lang / "puzzles.tsv"), key=lambda row: row["solution"].lower())


def readable(space: Space, puzzles: list[dict[str, str]]) -> Iterator[tuple[list[Term], list[int]]]:
    """Each puzzle's known clues, and the places of its solution."""
    for row in puzzles[:MOST_PUZZLES]:
        clues = list(filter(None, (space.find(row[f"clue{n}"]) for n in "1234")))
        if clues and (solution := space.find(row["solution"])):
            yield clues, space.places(solution, True)


def examples(space: Space, puzzles: list[dict[str, str]]) -> Iterator[Example]:
    """The features of each puzzle's candidates, solution first."""
    random, prior = np.random.default_rng(SEED), prior_features(space)
    for clues, solutions in readable(space, puzzles):
        agreeing = agreement(space.cosines(np.array([clue.vector for clue in clues])))
        agreeing[space.weight == 0] = -np.inf
        agreeing[[place for clue in clues for place in space.places(clue)]] = -np.inf
        right = [place for place in solutions if agreeing[place] > -np.inf]
        if not right:
            continue
        order = np.argsort(-agreeing)[: np.isfinite(agreeing).sum()]
        near, far = np.split(order[order != right[0]], [NEAREST])
        places = np.r_[right[0], near, random.choice(far, SAMPLED)]
        cooccurrence = np.zeros(len(agreeing))
        for neighbours, strengths in map(space.cooccurrences, clues):
            cooccurrence[neighbours] += strengths / len(clues)
        stands_for = np.r_[np.ones(1 + NEAREST), np.full(SAMPLED, len(far) / SAMPLED)]
        given = " ".join(clue.text for clue in clues)
        yield {
            "agreement": agreeing[places],
            **{name: values[places] for name, values in prior.items()},
            "shared_root": np.array([share_a_root(space.candidate(p), given) for p in places]),
            "cooccurrence": cooccurrence[places],
            "offset": np.log(stands_for) + TRUST * np.log(space.weight[places]),
        }


def fit(
    given: Iterator[Example], known: dict[str, float], penalty: float = L2_PENALTY
) -> dict[str, float]:
    """The `known` weights, and one fitted from zero for each other feature that varies."""
    found = list(given)
    columns = {name: np.array([one[name] for one in found], np.float32) for name in found[0]}
    offsets = columns.pop("offset")
    offsets += sum(weight * columns.pop(name) for name, weight in known.items())
    columns = {name: values for name, values in columns.items() if np.ptp(values)}
    features = np.stack(list(columns.values()), axis=-1, dtype=float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(features @ weights + offsets, axis=1)
        slope = np.tensordot(np.exp(logs), features, 2) - features[:, 0].sum(axis=0)
        return penalty * weights @ weights - logs[:, 0].sum(), slope + 2 * penalty * weights

    fitted = minimize(loss, np.zeros(len(columns)), jac=True, method="BFGS").x
    return known | dict(zip(columns, fitted))


def closer_examples(solver: Solver, puzzles: list[dict[str, str]]) -> Iterator[Example]:
    """The features of each shortlist that holds the solution, which is put first."""
    for clues, right in readable(solver.space, puzzles):
        odds = next(solver.odds([clues]))
        places = solver.shortlist(odds)
        if len(places) == SHORTLIST and np.isin(places, right).any():
            places = places[np.argsort(~np.isin(places, right), kind="stable")]
            found = solver.evidence(
                [clues], solver.space.base_rows[None, places], odds[None, places]
            )
            yield {**{name: rows[0] for name, rows in found.items()}, "offset": odds[places]}


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--serbian", type=Path, help="a workspace of the novels, to build it once")
    given, tables = parser.parse_args(), {}
    for lang in ("en", "ru"):
        space, puzzles = textmine.open().built.space(lang), halves(given.data, lang).tuning
        first = {name: round(w, 2) for name, w in fit(examples(space, puzzles), {}).items()}
        closer = fit(closer_examples(Solver(space, Weights(**first)), puzzles), {}, CLOSER_PENALTY)
        tables |= {lang: first, f"{lang}_closer": closer}
    mean = {name: (weight + tables["ru"][name]) / 2 for name, weight in tables["en"].items()}
    with tempfile.TemporaryDirectory() as folder:
        novels = given.data / "sr/novels.jsonl.gz"
        space = textmine.build(novels, workspace=given.serbian or folder, lang="sr").built.space(
            "sr"
        )
        tables["default"] = fit(examples(space, halves(given.data, "sr").tuning), mean)
    for lang in ("en", "ru"):
        tables[lang]["cooccurrence"] = tables["default"]["cooccurrence"]
    write_tables(
        SAYS / "weights.toml", "For solver.Weights. Written by training/solver.py.", tables
    )


if __name__ == "__main__":
    main()
