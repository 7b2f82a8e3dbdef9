"""Bigram graphs: the paper's two experiments, and speed beside networkx."""

import json
import sys
import tempfile
from collections.abc import Iterator
from functools import partial
from pathlib import Path

from sklearn.ensemble import RandomForestClassifier
from sklearn.feature_extraction.text import CountVectorizer
from sklearn.metrics import accuracy_score, f1_score
from sklearn.model_selection import cross_val_score
from sklearn.pipeline import make_pipeline

import textmine
from benchmarks.data import arguments, print_table, records
from benchmarks.processes import TEXTMINE, cost, in_turns
from textmine.plugins.graph.transformers import ChromaticVectorizer, CoreFilter

NETWORKX = """
import collections, itertools, json, re, sys
import networkx as nx
counts, graph = collections.Counter(), nx.DiGraph()
for line in open(sys.argv[1], encoding="utf-8"):
    words = re.findall(r"\\w+(?:['-]\\w+)*", json.loads(line)["text"].lower())
    graph.add_nodes_from(words)
    counts.update(itertools.pairwise(words))
graph.add_weighted_edges_from((a, b, n) for (a, b), n in counts.items())
plain = nx.Graph(edge for edge in counts if edge[0] != edge[1])
colours, cores = nx.greedy_color(plain), nx.core_number(plain)
print(len(graph), len(counts), max(colours.values()) + 1, max(cores.values()))
"""


def spam(data: Path) -> Iterator[list[object]]:
    train, test = (records(data / f"en/sms-spam/{part}.jsonl.gz") for part in ("train", "test"))
    texts, labels = [r["text"] for r in train], [r["label"] for r in train]
    truth = [r["label"] for r in test]
    yield ["Always ham", 0, truth.count("ham") / len(truth), 0.0]
    bag, forest = CountVectorizer(analyzer=str.split), RandomForestClassifier(random_state=0)

    def cross_validated(k: int) -> float:
        distinct = dict(zip(texts, labels))
        model = make_pipeline(CoreFilter(k, "en"), bag, forest)
        return cross_val_score(model, list(distinct), list(distinct.values()), cv=3).mean()

    k = max((2, 3, 5, 8, 12), key=cross_validated)
    for name, steps in {
        "All words": (CoreFilter(0, "en"), bag),
        "The deepest core": (CoreFilter(None, "en"), bag),
        f"The {k}-core": (CoreFilter(k, "en"), bag),
        "Chromatic embedding": (ChromaticVectorizer(stop_words="en"),),
    }.items():
        model = make_pipeline(*steps, forest).fit(texts, labels)
        guessed = model.predict([r["text"] for r in test])
        scores = accuracy_score(truth, guessed), f1_score(truth, guessed, pos_label="spam")
        yield [name, model[-1].n_features_in_, *scores]


def parts_of_speech(data: Path) -> Iterator[list[object]]:
    for name in ("en/ag-news/test.jsonl.gz", "en/sms-spam/train.jsonl.gz", "ru/news/test.jsonl.gz"):
        found = textmine.open().run("graph colours", data / name, lang=name[:2])
        yield [name, found.colours, found.pos_prediction.accuracy, found.pos_prediction.baseline]


def speed(data: Path) -> Iterator[list[object]]:
    wikipedia = data / "en/wikipedia"
    with tempfile.TemporaryDirectory() as folder:
        sample, words = Path(folder) / "sample.jsonl", 0
        with sample.open("w", encoding="utf-8") as file:
            for record in records(wikipedia / "part0.jsonl.gz"):
                if words < 3_000_000:
                    words += len(record["text"].split())
                    print(json.dumps(record), file=file)
        for name, spent in (
            (
                f"textmine, {words:,} words",
                *in_turns(partial(cost, TEXTMINE, "graph", "stats", sample), runs=3),
            ),
            ("textmine, all of Wikipedia", cost(TEXTMINE, "graph", "stats", wikipedia)),
            (f"networkx, {words:,} words", cost(sys.executable, "-c", NETWORKX, sample)),
        ):
            yield [name, spent.seconds, spent.megabytes]


PARTS = {
    "speed": (["Job", "Seconds", "MB"], speed),
    "spam": (["Features", "Columns", "Accuracy", "F1 of spam"], spam),
    "pos": (["Corpus", "Colours", "From the colour", "Commonest tag"], parts_of_speech),
}

if __name__ == "__main__":
    parser = arguments(__doc__)
    parser.add_argument("--only", choices=PARTS)
    options = parser.parse_args()
    for part in [options.only] if options.only else PARTS:
        headers, measure = PARTS[part]
        print_table(headers, measure(options.data))
