"""100 labels chosen by `label --next` beside 200 random ones, on halves that nothing was tuned on.

The workspace holds a set's held-out half with no labels. A third of it is never offered, and is
what `classify --stored` is scored on.
"""

import csv
import gzip
import tempfile
import time
from pathlib import Path

import numpy as np

import textmine
from training.search import split

from .classification import with_folder
from .data import print_table, records

# Each set's file, the field of its labels, and the most documents taken.
SETS = {
    "ag-news": ("en/ag-news/test.jsonl.gz", "label", 1800),
    "r8": ("en/r8/test.jsonl.gz", "label", 1200),
    "sms-spam": ("en/sms-spam/train.jsonl.gz", "label", 1800),
    "tweets, sentiment": ("en/tweets.csv.gz", "sentiment", 1800),
    "tweets, reasons": ("en/tweets.csv.gz", "reason", 1800),
    "ru/reviews": ("ru/reviews.csv.gz", "rating", 1800),
}
CHOSEN, RANDOM, RUNS, DRAWS = 100, 200, 2, 3


def held_out(data, name):
    """Each text once, with its label."""
    path, field, most = SETS[name]
    with gzip.open(data / path, "rt", encoding="utf-8", newline="") as file:
        table = list(csv.DictReader(file)) if ".csv" in path else records(data / path)
    labels = {row["text"]: row[field] for row in table if row[field]}
    texts = split(labels).held_out
    return [
        (texts[n], labels[texts[n]])
        for n in np.random.default_rng(0).permutation(len(texts))[:most]
    ]


def measured(data, name, folder):
    """The mean accuracies, and the processor's median milliseconds from an answer to the next."""
    items, path = held_out(data, name), Path(folder, "labelling-" + name.replace("/", "-"))
    given = [{"id": str(n), "text": text, "part": n % 3} for n, (text, _) in enumerate(items)]
    workspace = textmine.build(given, workspace=path, lang=SETS[name][0][:2], workers=1)
    truth = {entry.id: items[int(entry.id)][1] for entry in workspace.built.entries()}
    originals = [entry.id for entry in workspace.built.entries()]
    originals = np.delete(originals, workspace.built.duplicates(workspace.built.language()).repeats)

    def accuracy(ids, part):
        workspace.change(labels={id: truth[id] if id in ids else None for id in truth}, workers=1)
        found = workspace.classify(stored=True, where=f"part={part}")
        return np.mean([p.label == truth[p.id] for p in found])

    chosen, few, many, times = [], [], [], []
    for part in range(RUNS):
        workspace.change(labels=dict.fromkeys(truth), workers=1)
        turn, ids = workspace.label(next=True, top=1, where=f"part!={part}"), set()
        turn.defer()
        for _ in range(CHOSEN):
            ids.add(id := turn.documents[0].id)
            start = time.process_time()
            turn = turn.move(f"n class {truth[id]}")
            times.append(time.process_time() - start)
        turn.save()
        chosen.append(accuracy(ids, part))
        offered = [id for id in originals.tolist() if int(id) % 3 != part]
        for draw in range(DRAWS):
            order = np.random.default_rng([part, draw]).permutation(offered).tolist()
            few.append(accuracy({*order[:CHOSEN]}, part))
            many.append(accuracy({*order[:RANDOM]}, part))
    return len(truth), *map(np.mean, (few, many, chosen)), round(1000 * np.median(times))


def main() -> None:
    data, keep = with_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        rows = ((name, *measured(data, name, keep or folder)) for name in SETS)
        print_table(
            [
                "Set",
                "Texts",
                f"{CHOSEN} random",
                f"{RANDOM} random",
                f"{CHOSEN} chosen",
                "ms a key",
            ],
            rows,
        )


if __name__ == "__main__":
    main()
