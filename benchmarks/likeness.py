"""`related` beside TF-IDF cosine and averaged vectors, and `related` at scale."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import textmine
from textmine.plugins.portraits.likeness import nearest

from .classification import SETS, averaged_vectors, built, with_folder
from .data import print_table, records

QUERIES = 500
LEVELS = ((0, False), (1, False), (2, False), (0, True))


def cosines(workspace, documents, queries):
    """Each peer's name, and its cosines from the queries to all the documents."""
    for name, sublinear in (("TF-IDF", False), ("sublinear TF-IDF", True)):
        table = TfidfVectorizer(sublinear_tf=sublinear).fit_transform(d.text for d in documents)
        yield name, (table[queries] @ table.T).toarray()
    means = averaged_vectors(workspace, documents)
    yield "averaged vectors", means[queries] @ means.T


def same_label(workspace, lang):
    """The share of the ten nearest documents that have the query's label."""
    documents = list(workspace.built.corpus(lang).documents())
    labels = np.array([document.label for document in documents])
    queries = np.random.default_rng(0).permutation(len(documents))[:QUERIES]

    def share(rankings):
        tops = [rows[rows != query][:10] for rows, query in zip(rankings, queries)]
        return (labels[np.array(tops)] == labels[queries, None]).mean()

    for name, table in cosines(workspace, documents, queries):
        yield name, share(np.argsort(-table)[:, :11])
    portraits = workspace.built.portraits(lang)
    for depth, centre in LEVELS:
        found = (
            nearest(portraits, portraits.stored.take([q]), 11, depth, centre)[0] for q in queries
        )
        yield f"depth {depth}{', centre' * centre}", share(found)
    answers = ((workspace.related(documents[q].id).documents, labels[q]) for q in queries)
    yield "textmine", np.mean([d.label == label for found, label in answers for d in found])


def milliseconds(data, folder, size):
    """The time of `related` for an id and for a typed query, among ag-news's texts repeated."""
    texts = [record["text"] for record in records(data / "en/ag-news/train.jsonl.gz")]
    workspace = textmine.open(Path(folder, f"repeated-{size}"))
    documents = [{"id": str(row), "text": texts[row % len(texts)]} for row in range(size)]
    workspace.build(documents, lang="en")
    queries = records(data / "en/ag-news/test.jsonl.gz")[:50]

    def median(calls):
        times = []
        for options in calls:
            start = time.process_time()
            workspace.related(**options)
            times.append(1000 * (time.process_time() - start))
        return statistics.median(times)

    by_id = median({"id": str(row)} for row in range(50))
    return size, by_id, median({"text": query["text"], "lang": "en"} for query in queries)


def main() -> None:
    data, keep = with_folder(__doc__)
    with tempfile.TemporaryDirectory() as temporary:
        folder = keep or temporary
        columns = [dict(same_label(built(data, name, folder), SETS[name][-1])) for name in SETS]
        rows = ([method, *(column[method] for column in columns)] for method in columns[0])
        print_table(["Method", *SETS], rows)
        print()
        timed = (milliseconds(data, folder, size) for size in (10_000, 100_000))
        print_table(["Documents", "CPU ms, by id", "CPU ms, typed"], timed)


if __name__ == "__main__":
    main()
