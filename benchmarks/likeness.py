"""`related` beside TF-IDF and averaged vectors and at scale, and the verdicts of `compare`."""

import gzip
import statistics
import tempfile
import time
from collections import Counter
from itertools import combinations
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer

import textmine
from textmine.plugins.portraits.likeness import nearest

from .classification import SETS, averaged_vectors, built, with_folder
from .data import print_table, records

QUERIES = 500
EXCERPT = 60_000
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


def group_pairs(workspace, name):
    """Each class's two random halves, and every two classes."""
    ids, random = {}, np.random.default_rng(0)
    for entry in workspace.built.entries():
        ids.setdefault(entry.label, []).append(entry.id)
    halves = (np.array_split(random.permutation(held), 2) for held in ids.values())
    both = (["id=" + ",".join(half) for half in two] for two in halves)
    yield f"`{name}`: halves of a class", [workspace.compare(where=a, against=b) for a, b in both]
    yield f"`{name}`: two classes", workspace.compare(by="label").pairs


def novel_pairs(data, folder):
    """Two excerpts of each Russian novel. The English ones were tuned on."""
    excerpts = []
    for path in sorted((data / "ru/novels").glob("*/*.gz")):
        text = gzip.decompress(path.read_bytes()).decode()
        for start in (len(text) // 10, len(text) // 2):
            excerpts.append({"id": f"{path.name}:{start}", "text": text[start : start + EXCERPT]})
    workspace = textmine.open(Path(folder, "ru-novels"))
    workspace.build(excerpts, lang="ru", workers=1)
    pairs = [workspace.compare(a["id"], b["id"]) for a, b in combinations(excerpts, 2)]
    for name, same in (("one novel", True), ("two novels", False)):
        chosen = [p for p in pairs if (p.a.split(":")[0] == p.b.split(":")[0]) == same]
        yield f"Excerpts of {name}", chosen


def verdicts(data, folder):
    found = [pairs for name in SETS for pairs in group_pairs(built(data, name, folder), name)]
    for name, pairs in (*found, *novel_pairs(data, folder)):
        scores = np.quantile([pair.score for pair in pairs], [0, 0.5, 1])
        verdict, count = Counter(pair.verdict for pair in pairs).most_common(1)[0]
        yield name, ", ".join(f"{s:.2f}" for s in scores), f"{verdict}: {count} of {len(pairs)}"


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
        print_table(["Pairs", "Least, median, most", "Usual verdict"], verdicts(data, folder))
        print()
        timed = (milliseconds(data, folder, size) for size in (10_000, 100_000))
        print_table(["Documents", "CPU ms, by id", "CPU ms, typed"], timed)


if __name__ == "__main__":
    main()
