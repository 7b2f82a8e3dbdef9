"""`clusters` against true classes, beside k-means on LSA and NMF, on held-out texts.

Documents that we leave out are scored as one more group, and as a group each. The worse counts.
"""

import csv
import gzip
import tempfile
from pathlib import Path

import numpy as np
from sklearn.cluster import KMeans
from sklearn.decomposition import NMF, TruncatedSVD
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.metrics import adjusted_mutual_info_score, pair_confusion_matrix
from sklearn.preprocessing import normalize

import textmine
from training.search import split

from .classification import with_folder
from .data import print_table, records

SETS = ("en/ag-news", "en/r8", "ru/news", "en/tweets")
SEEDS = range(5)


def held_out(data, name):
    """Each text with its class."""
    if name != "en/tweets":
        return [(row["text"], row["label"]) for row in records(data / name / "test.jsonl.gz")]
    with gzip.open(data / "en/tweets.csv.gz", "rt", encoding="utf-8", newline="") as file:
        pairs = [(row["text"], row["reason"]) for row in csv.DictReader(file) if row["reason"]]
    return split(pairs, lambda pair: pair[0]).held_out


def scores(truth, groups):
    """Pair F1 and adjusted mutual information."""
    (_, wrong), (missed, right) = pair_confusion_matrix(truth, groups)
    return 2 * right / (2 * right + wrong + missed), adjusted_mutual_info_score(truth, groups)


def ours(workspace, truth, count, seed):
    """The number of themes, the share left out, and the scores."""
    groups, found = np.full(len(truth), -1), workspace.clusters(count=count, seed=seed).clusters
    for number, cluster in enumerate(found):
        groups[[*map(int, cluster.documents)]] = number
    apart = np.where(groups < 0, len(found) + np.arange(len(groups)), groups)
    return len(found), (groups < 0).mean(), *np.minimum(scores(truth, groups), scores(truth, apart))


def peers(table, truth, count, seed):
    topics = normalize(TruncatedSVD(100, random_state=seed).fit_transform(table))
    means = KMeans(count, n_init=10, random_state=seed).fit_predict(topics)
    factors = NMF(count, init="nndsvda", max_iter=400, random_state=seed).fit_transform(table)
    return *scores(truth, means), *scores(truth, factors.argmax(axis=1))


def measured(data, name, folder):
    lang, (texts, truth) = name[:2], zip(*held_out(data, name))
    workspace = textmine.open(Path(folder, name.replace("/", "-")))
    given = [{"id": str(row), "text": text} for row, text in enumerate(texts)]
    workspace.build(given, lang=lang, workers=1)
    stop_words = "english" if lang == "en" else None
    words = TfidfVectorizer(sublinear_tf=True, min_df=2, max_df=0.5, stop_words=stop_words)
    table = words.fit_transform(texts)
    for count in (len(set(truth)), None):
        runs = [ours(workspace, truth, count, seed) for seed in SEEDS]
        runs = [(*run, *peers(table, truth, run[0], seed)) for seed, run in zip(SEEDS, runs)]
        number, out, *rest = np.mean(runs, axis=0)
        pairs = (f"{f1:.2f}, {ami:.2f}" for f1, ami in zip(rest[::2], rest[1::2]))
        yield name, f"{number:.0f}, {'true' if count else 'our default'}", f"{out:.0%}", *pairs


def main() -> None:
    data, keep = with_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        rows = (row for name in SETS for row in measured(data, name, keep or folder))
        print_table(["Set", "Groups", "Left out", "textmine", "k-means on LSA", "NMF"], rows)


if __name__ == "__main__":
    main()
