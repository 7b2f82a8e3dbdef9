"""Fit plugins/classification/weights.toml, and print the held-out accuracy before and after.

Data: samples of the training parts of AG News (non-commercial), R8 (research only), SMS Spam (no
licence stated) and RT's news (the publisher's copyright). Only a few weights are fitted; no text is
shipped. `benchmarks.classification` measures on other sets.
"""

import random
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import textmine
from benchmarks.data import arguments, records
from textmine.plugins.classification import features
from textmine.plugins.classification.features import TOPICS, WEIGHTS, topic_trust
from textmine.plugins.classification.learning import learn, scores_of
from textmine.toolkit.arrays import encode, softmax
from training.search import SEED, coordinate_search, split
from training.tables import write_tables

SETS = {"en/ag-news": 1200, "en/r8": 1200, "en/sms-spam": 1200, "ru/news": 500}
# How many examples a class each trial has. The last has all.
TRIALS = (1, 5, 5, 20, 10_000)
START = {
    "topic_trust": {"few_documents": 0.3, "long_text": 0.5, "long_text_wide": -0.3},
    "ridge_views": dict.fromkeys(("topics", "wide_topics", "centre"), 0.6),
    "svm_views": {"terms": 1.0}
    | dict.fromkeys(("neighbours", "centre", "wide_topics", features.STYLE), 0.5),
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

    def __init__(self, documents: list[dict], lang: str, folder: Path) -> None:
        workspace = textmine.build(documents, workspace=folder, lang=lang, workers=1)
        corpus, portraits = workspace.built.corpus(lang), workspace.built.portraits(lang)
        self.rows, self.classes = portraits.stored, encode(corpus.labels)[1]
        basis = features.basis_of(portraits, self.rows, SEED) | {"topic_trust": [1, 1]}
        style = features.style_features(corpus.column)[0]
        self.views = features.read(portraits, self.rows, basis, style).features

    def trials(self) -> Iterator[tuple[float, np.ndarray, np.ndarray]]:
        """The examples a class, the tested documents' scores, and their classes."""
        trust = dict(zip(TOPICS, topic_trust(self.rows)))
        views = {name: table * trust.get(name, 1) for name, table in self.views.items()}
        tested, count = np.arange(len(self.classes)) % 3 == 0, self.classes.max() + 1
        seen, unseen = ({k: v[rows] for k, v in views.items()} for rows in (~tested, tested))
        classes, chance = self.classes[~tested], np.random.default_rng(SEED)
        for each in TRIALS:
            given = np.full(len(classes), -1)
            for label in range(count):
                given[chance.permutation(np.flatnonzero(classes == label))[:each]] = label
            scores = scores_of(unseen, learn(seen, given, count))
            yield (given >= 0).sum() / count, scores, self.classes[tested]


def accuracy(samples: list[Sample]) -> float:
    trials = (trial for sample in samples for trial in sample.trials())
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
    trials = [trial for sample in samples for trial in sample.trials()]

    def log_loss(factor: float) -> float:
        chances = (softmax(s * factor * n / (n + 1))[np.arange(len(s)), t] for n, s, t in trials)
        return sum(-np.log(found + 1e-6).mean() for found in chances)

    WEIGHTS["calibration"]["inverse_temperature"] = min(np.arange(2, 15, 0.25), key=log_loss)


def main() -> None:
    data, tuning, held_out = arguments(__doc__).parse_args().data, [], []
    with tempfile.TemporaryDirectory() as folder:
        for name, size in SETS.items():
            halves = split(records(data / name / "train.jsonl.gz"), lambda record: record["text"])
            for samples, half, documents in zip((tuning, held_out), halves._fields, halves):
                chosen = random.Random(SEED).sample(documents, size)
                samples.append(Sample(chosen, name[:2], Path(folder, half + Path(name).name)))
        print(f"held-out accuracy before: {accuracy(held_out):.4f}", flush=True)
        fit(tuning)
        print(f"held-out accuracy after: {accuracy(held_out):.4f}")
    write_tables(
        Path(features.__file__).with_name("weights.toml"),
        "Written by `python -m training.classifier DATA`.",
        WEIGHTS,
    )


if __name__ == "__main__":
    main()
