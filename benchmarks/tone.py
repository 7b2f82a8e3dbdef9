"""Tone with no labels on the held-out halves of reviews, tweets and facts, beside VADER.

Needs the `bench` extra.
"""

import csv
import gzip
from collections.abc import Iterator
from pathlib import Path

import numpy as np

import textmine
from textmine.artifacts import Tone
from training.search import Halves, split

from .data import arguments, print_table, records

# Each set's language. An item is a text with its true class: -1, 0 or 1.
SETS = {
    "English reviews": "en",
    "English tweets": "en",
    "Russian reviews": "ru",
    "English facts": "en",
    "Russian facts": "ru",
}
# The threshold of neutrality that VADER's authors give.
_VADER_NEUTRAL = 0.05


def _table(path: Path) -> list[dict[str, str]]:
    with gzip.open(path, "rt", encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def _items(data: Path, name: str) -> Iterator[tuple[str, int]]:
    if name == "English reviews":
        for row in records(data / "en/reviews.jsonl.gz"):
            # The set's ratings are not those of its texts: they agree with "recommended" by chance.
            yield row["text"], 1 if row["recommended"] == "yes" else -1
    elif name == "English tweets":
        for row in _table(data / "en/tweets.csv.gz"):
            yield row["text"], Tone.CLASSES.index(row["sentiment"]) - 1
    elif name == "Russian reviews":
        for row in _table(data / "ru/reviews.csv.gz"):
            yield row["text"], int(row["rating"]) - 1
    else:
        yield from ((row[SETS[name]], 0) for row in records(data / "parallel/sib200.jsonl.gz"))


def halves(data: Path, name: str) -> Halves:
    """A repeated text counts once."""
    distinct = {" ".join(text.split()): (text, truth) for text, truth in _items(data, name)}
    return split(distinct.values(), key=lambda item: " ".join(item[0].split()))


def measures(scores: np.ndarray, truth: np.ndarray, neutral: float) -> list[float | str]:
    """A score of 0 is half an error. For "by class", a neutral answer is a whole one."""
    classes = (scores >= neutral).astype(int) - (scores <= -neutral)
    right, polar = (1 + np.sign(scores) * truth) / 2, truth != 0
    if not polar.any():
        return ["", "", "", np.mean(classes == truth)]
    balanced = (right[truth > 0].mean() + right[truth < 0].mean()) / 2
    hits = classes == truth
    return [right[polar].mean(), balanced, hits[polar].mean(), hits.mean()]


def _rows(data: Path) -> Iterator[list[object]]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    workspace, vader = textmine.open(), SentimentIntensityAnalyzer()
    for name, lang in SETS.items():
        texts, truth = zip(*halves(data, name).held_out)
        answers = workspace.tone([{"text": text} for text in texts], lang=lang, workers=1)
        scores = np.array([answer.score for answer in answers])
        yield [name, len(texts), "textmine", *measures(scores, np.array(truth), Tone.NEUTRAL)]
        if lang == "en":
            scores = np.array([vader.polarity_scores(text)["compound"] for text in texts])
            yield [name, len(texts), "VADER", *measures(scores, np.array(truth), _VADER_NEUTRAL)]


def main() -> None:
    headers = "Set", "Texts", "System", "Good or bad", "Balanced", "By class", "Three classes"
    print_table(headers, _rows(arguments(__doc__).parse_args().data))


if __name__ == "__main__":
    main()
