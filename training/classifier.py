"""Fit plugins/classification/weights.toml, and print the held-out accuracy before and after.

Data: samples of the training parts of AG News (non-commercial), R8 (research only), SMS Spam (no
licence stated) and RT's news (the publisher's copyright). The calibration also sees the tuning
halves of the sets of `benchmarks.classification`. Only a few weights are fitted, and no text
is shipped.
"""

import random
import tempfile
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

import textmine
from benchmarks import classification
from benchmarks.data import records
from textmine.plugins.classification import features
from textmine.plugins.classification.calibration import predictors
from textmine.plugins.classification.features import DENSE, TOPICS, WEIGHTS, topic_trust
from textmine.plugins.classification.learning import learn
from textmine.plugins.classification.target import Target
from textmine.toolkit.arrays import encode
from training.search import SEED, coordinate_search, split
from training.tables import write_tables

SETS = {"en/ag-news": 1200, "en/r8": 1200, "en/sms-spam": 1200, "ru/news": 500}
# How many examples a class each trial has. The last has all.
TRIALS = (1, 5, 5, 20, 10_000)
FEW = (1, 1, 1, 2, 2, 5, 5, 5, 15)
START = {
    "topic_trust": {"few_documents": 0.3, "long_text": 0.5, "long_text_wide": -0.3},
    "ridge_views": dict.fromkeys(("topics", "wide_topics", "centre"), 0.6),
    "svm_views": {"terms": 1.0}
    | dict.fromkeys(("neighbours", "centre", "wide_topics", "style"), 0.5),
    "learner": {
        "first_penalty": 0.3,
        "pseudo_labels": 25,
        "anchor": 0.25,
        "equal_vote_examples": 20,
    },
}
# The accuracy that doubling a weight has to gain, or it is taken for noise.
MOVE_COST = 0.002


class Sample:
    """A workspace of some documents. Every third is tested, and the others teach."""

    def __init__(self, workspace: textmine.Workspace) -> None:
        stored = Target(workspace).features(workspace.built.language())
        self.rows, self.classes = (
            stored.portraits.stored,
            encode(workspace.built.corpus().labels)[1],
        )
        self.tables, self.trust = stored.tables, stored.basis["trust"]

    def trials(self, sizes: tuple[int, ...], pooled: bool = True) -> Iterator[tuple]:
        """The calibration's predictors, the tested documents' scores, and their classes."""
        dense, trust = self.tables.dense.copy(), topic_trust(self.rows)
        for view in TOPICS:
            dense[:, DENSE[view]] *= trust[view] / self.trust[view]
        tables, chance = replace(self.tables, dense=dense), np.random.default_rng(SEED)
        tested, count = np.arange(len(self.classes)) % 3 == 0, self.classes.max() + 1
        unseen = tables.take(np.flatnonzero(tested))
        for each in sizes:
            order = chance.permutation(np.flatnonzero(~tested))
            given = np.concatenate([order[self.classes[order] == c][:each] for c in range(count)])
            members = np.eye(count, dtype=bool)[self.classes[given]]
            pool = dense[np.setdiff1d(order, given) if pooled else order[:0]]
            fits = learn(tables, given, members, np.ones((1, len(given)), bool), pool)
            scores = unseen.scores(fits.weights(0, tables.take(given)))
            yield predictors(members, len(pool)), scores, self.classes[tested]


def accuracy(samples: list[Sample]) -> float:
    trials = (trial for sample in samples for trial in sample.trials(TRIALS))
    return np.mean([np.mean(scores.argmax(axis=1) == truth) for _, scores, truth in trials])


def fit(samples: list[Sample]) -> None:
    start = {f"{table}.{name}": v for table, values in START.items() for name, v in values.items()}

    def score(weights: dict[str, float]) -> float:
        for key, value in weights.items():
            table, name = key.split(".")
            WEIGHTS[table][name] = value
        ratios = np.array([weights[key] / start[key] for key in start])
        return accuracy(samples) - MOVE_COST * abs(ratios - 1).sum() if ratios.min() > 0 else 0

    score(coordinate_search(score, start, {k: abs(v) / 3 for k, v in start.items()}, halvings=0))


def calibrate(samples: list[Sample]) -> None:
    trials = [t for s in samples for pooled in (True, False) for t in s.trials(FEW, pooled)]
    table = np.array([[*given.values()] for given, _, _ in trials])

    def log_loss(weights: np.ndarray) -> float:
        scaled = zip(np.exp(table @ weights), trials)
        logs = (log_softmax(f * s, axis=1)[np.arange(len(s)), t] for f, (_, s, t) in scaled)
        return -np.mean([found.mean() for found in logs])

    found = minimize(log_loss, np.eye(table.shape[1])[0]).x
    WEIGHTS["calibration"] = dict(zip(trials[0][0], found.tolist()))


def sampled(data: Path, half: str, folder: Path) -> Iterator[Sample]:
    for name, size in SETS.items():
        halves = split(records(data / name / "train.jsonl.gz"), lambda record: record["text"])
        chosen = random.Random(SEED).sample(getattr(halves, half), size)
        path = Path(folder, half + Path(name).name)
        yield Sample(textmine.build(chosen, workspace=path, lang=name[:2], workers=1))


def main() -> None:
    parser = classification.keeping(__doc__)
    parser.add_argument("--calibration", action="store_true", help="fit nothing else")
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as temporary:
        data, folder = options.data, options.keep or temporary
        tuning = list(sampled(data, "tuning", folder))
        if not options.calibration:
            held_out = list(sampled(data, "held_out", folder))
            print(f"held-out accuracy before: {accuracy(held_out):.4f}", flush=True)
            fit(tuning)
            print(f"held-out accuracy after: {accuracy(held_out):.4f}")
        others = (classification.built(data, name, folder) for name in classification.SETS)
        calibrate([*tuning, *map(Sample, others)])
    write_tables(
        Path(features.__file__).with_name("weights.toml"),
        "Written by `python -m training.classifier DATA`.",
        WEIGHTS,
    )


if __name__ == "__main__":
    main()
