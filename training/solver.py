"""Fit the solver's weights by softmax regression, and write them beside the plugin.

The data are the tuning halves of `en/puzzles.tsv` (derived from Nelson, McEvoy and Schreiber's
norms), `ru/puzzles.tsv` (from Sociation.org's players) and `sr/puzzles.tsv` (Radio-televizija
Srbije), none of which states a licence. English and Russian are fitted on the base vectors, and
other languages get their mean. Then `cooccurrence` is fitted beside a corpus: a tenth of
`en/wikipedia` (CC BY-SA 3.0), `ru/news/test.jsonl.gz` (copyright of RT) and, for other languages,
`sr/novels.jsonl.gz` (ELTeC-srp; public domain). Only 15 numbers come of them all.
"""

import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

import textmine
from benchmarks.data import arguments, rows, wikipedia_tenth
from textmine.api import Space
from textmine.plugins.questions.associations.solver import (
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
L2_PENALTY = 0.01
MOST_PUZZLES = 2000


def halves(data: Path, lang: str) -> Halves:
    return split(rows(data / lang / "puzzles.tsv"), key=lambda row: row["solution"].lower())


def examples(space: Space, puzzles: list[dict[str, str]]) -> Iterator[dict[str, np.ndarray]]:
    """The features of each puzzle's candidates, solution first, and how many each stands for."""
    random, prior = np.random.default_rng(SEED), prior_features(space)
    solver = Solver(space, Weights(agreement=1, log_confidence=0))
    for row in puzzles[:MOST_PUZZLES]:
        clues = list(filter(None, (space.find(row[f"clue{n}"]) for n in "1234")))
        if not clues or not (solution := space.find(row["solution"])):
            continue
        agreement = np.where(space.weight > 0, next(solver.odds([clues])), -np.inf)
        right = [place for place in space.places(solution, True) if agreement[place] > -np.inf]
        if not right:
            continue
        order = np.argsort(-agreement)[: np.isfinite(agreement).sum()]
        near, far = np.split(order[order != right[0]], [NEAREST])
        places = np.r_[right[0], near, random.choice(far, SAMPLED)]
        cooccurrence = np.zeros(len(agreement))
        for neighbours, strengths in map(space.cooccurrences, clues):
            cooccurrence[neighbours] += strengths / len(clues)
        given = " ".join(clue.text for clue in clues)
        yield {
            "agreement": agreement[places],
            **{name: values[places] for name, values in prior.items()},
            "shared_root": np.array([share_a_root(space.candidate(p), given) for p in places]),
            "cooccurrence": cooccurrence[places],
            "stands_for": np.r_[np.ones(1 + NEAREST), np.full(SAMPLED, len(far) / SAMPLED)],
        }


def fit(space: Space, puzzles: list[dict[str, str]], known: dict[str, float]) -> dict[str, float]:
    """The `known` weights, and one fitted from zero for each other feature that varies."""
    found = list(examples(space, puzzles))
    columns = {name: np.array([one[name] for one in found], np.float32) for name in found[0]}
    offsets = np.log(columns.pop("stands_for"))
    offsets += sum(weight * columns.pop(name) for name, weight in known.items())
    columns = {name: values for name, values in columns.items() if np.ptp(values)}
    features = np.stack(list(columns.values()), axis=-1, dtype=float)

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        logs = log_softmax(features @ weights + offsets, axis=1)
        slope = np.tensordot(np.exp(logs), features, 2) - features[:, 0].sum(axis=0)
        return L2_PENALTY * weights @ weights - logs[:, 0].sum(), slope + 2 * L2_PENALTY * weights

    fitted = minimize(loss, np.zeros(len(columns)), jac=True, method="BFGS").x
    return known | dict(zip(columns, fitted))


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--keep", type=Path, help="a folder for the workspaces, to build them once")
    given, base = parser.parse_args(), textmine.open().built
    data, fixed = given.data, {"log_confidence": Weights().log_confidence}
    tuning = {lang: halves(data, lang).tuning for lang in ("en", "ru", "sr")}
    en, ru = (fit(base.space(lang), tuning[lang], fixed) for lang in ("en", "ru"))
    mean = {name: (en[name] + ru[name]) / 2 for name in en}
    with tempfile.TemporaryDirectory() as name:
        folder = given.keep or Path(name)
        texts = [wikipedia_tenth(data, folder), data / "ru/news/test.jsonl.gz"]
        both = textmine.build(texts, workspace=folder / "both").built
        novels = textmine.build(
            data / "sr/novels.jsonl.gz", workspace=folder / "sr", lang="sr"
        ).built
        tables = {
            "en": fit(both.space("en"), tuning["en"], en),
            "ru": fit(both.space("ru"), tuning["ru"], ru),
            "default": fit(novels.space("sr"), tuning["sr"], mean),
        }
    for weights in tables.values():
        del weights["log_confidence"]
    comment = (
        "For textmine.plugins.questions.associations.solver.Weights. Written by training/solver.py."
    )
    write_tables(SAYS / "weights.toml", comment, tables)


if __name__ == "__main__":
    main()
