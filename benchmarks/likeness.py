"""`related` and `compare` beside TF-IDF cosine and averaged vectors, and `related` at scale."""

import statistics
import tempfile
import time
from pathlib import Path

import numpy as np
from gensim.test.utils import datapath
from sklearn.feature_extraction.text import TfidfVectorizer

import textmine
from textmine.api import Source
from textmine.plugins.portraits.likeness import blend, graded, nearest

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
    drawn = workspace.built.portraits(lang)
    for depth, centre in LEVELS:
        found = (nearest(drawn, drawn.stored.take([q]), 11, depth, centre)[0] for q in queries)
        yield f"depth {depth}{', centre' * centre}", share(found)
    answers = ((workspace.related(documents[q].id).documents, labels[q]) for q in queries)
    yield "textmine", np.mean([d.label == label for found, label in answers for d in found])


def as_people_grade(folder):
    """Pearson's r with the ratings of Lee, Pincombe and Welsh's 1,225 pairs, which gensim ships."""
    workspace = textmine.open(Path(folder, "lee"))
    workspace.build(datapath("lee_background.cor"), lines=True, format="txt")
    source = Source([datapath("lee.cor")], lines=True, format="txt", encoding="latin-1")
    documents = list(workspace.analyse(source, "en"))
    pairs = np.triu_indices(len(documents), 1)
    rated = (np.loadtxt(datapath("similarities0-1.txt"))[pairs] - 0.2) / 0.8
    for name, table in cosines(workspace, documents, np.arange(len(documents))):
        yield name, np.corrcoef(table[pairs], rated)[0, 1]
    drawn = workspace.built.portraits("en")
    rows = drawn.read(documents)
    each = [rows.take([row]) for row in range(len(rows))]
    centres = np.array([*map(drawn.centre, each)])
    for depth, centre in (*LEVELS, (2, True)):
        table = graded(np.array([blend(drawn, one, rows, centres * centre, depth) for one in each]))
        name = "textmine" if depth and centre else f"depth {depth}{', centre' * centre}"
        yield name, np.corrcoef(table[pairs], rated)[0, 1]
    yield "textmine, mean error from 0 to 1", np.abs(table[pairs] - rated).mean()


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
        columns = [dict(same_label(built(data, name, folder), name[:2])) for name in SETS[:3]]
        columns.append(dict(as_people_grade(folder)))
        rows = ([method, *(column.get(method, "") for column in columns)] for method in columns[-1])
        print_table(["Method", *SETS[:3], "Pearson's r"], rows)
        print()
        timed = (milliseconds(data, folder, size) for size in (10_000, 100_000))
        print_table(["Documents", "CPU ms, by id", "CPU ms, typed"], timed)


if __name__ == "__main__":
    main()
