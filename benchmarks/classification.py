"""The classifier beside sublinear TF-IDF with a linear SVM, on sets that nothing was tuned on."""

import csv
import gzip
import tempfile
from collections import Counter
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import textmine
from textmine.api import Source
from textmine.plugins.classification.commands import predictions
from textmine.plugins.classification.features import basis_of, read
from textmine.plugins.classification.learning import learn
from textmine.plugins.classification.style import style_bags, style_table
from textmine.plugins.classification.target import Target
from textmine.toolkit.arrays import unit
from textmine.toolkit.streams import columns_of
from training.search import split

from .data import arguments, print_table, records

# Each set's file, its fields of text and of label, and its language.
SETS = {
    "en-topics": ("parallel/sib200.jsonl.gz", "en", "topic", "en"),
    "en-complaints": ("en/tweets.csv.gz", "text", "reason", "en"),
    "ru-news": ("ru/lenta.jsonl.gz", "text", "topic", "ru"),
    "ru-reviews": ("ru/reviews.csv.gz", "text", "rating", "ru"),
}
MEASURED = {**SETS, "en-sms": ("en/sms-spam/test.jsonl.gz", "text", "label", "en")}
# For each set, others of a different genre and subject.
FOREIGN = {
    "en-topics": ("en-sms", "en-complaints"),
    "en-complaints": ("en-topics", "en-sms"),
    "en-sms": ("en-topics", "en-complaints"),
    "ru-news": ("ru-reviews",),
    "ru-reviews": ("ru-news",),
}
FOREIGN_TEXTS = 150
MOST_DOCUMENTS, SMALLEST_CLASS = 4000, 25
DRAWS = 5


def halves(data, name):
    """The records to learn from and those to test, each text once."""
    path, text, label, _ = MEASURED[name]
    with gzip.open(data / path, "rt", encoding="utf-8", newline="") as file:
        table = list(csv.DictReader(file)) if ".csv" in path else records(data / path)
    labels = {row[text]: row[label] for row in table if row[label]}
    sizes = Counter(labels.values())
    kept = [{"text": t, "label": c} for t, c in labels.items() if sizes[c] >= SMALLEST_CLASS]
    order = np.random.default_rng(0).permutation(len(kept))[:MOST_DOCUMENTS]
    return split((kept[place] for place in order), lambda record: record["text"])


def built(data, name, folder):
    """A workspace of a set's first half. One that is in the folder already is used again."""
    workspace = textmine.open(Path(folder, name))
    workspace.build(halves(data, name)[0], lang=MEASURED[name][-1], workers=1)
    return workspace


def averaged_vectors(workspace, documents):
    """The peer that needs no portrait: the mean of the base vectors of a text's terms."""
    base, rows = workspace.built.space(documents[0].lang).base, {}
    sums = np.zeros((len(documents), base.vectors.shape[1]), np.float32)
    for total, document in zip(sums, documents):
        words = " ".join(document["terms"]["term"]).lower().replace("ё", "е").split()
        rows.update((word, base.find(word)) for word in words if word not in rows)
        total += base.vectors[[rows[word] for word in words if rows[word] is not None]].sum(axis=0)
    return unit(sums)


def keeping(about):
    parser = arguments(about)
    parser.add_argument("--keep", type=Path, help="a folder to keep the workspaces in")
    return parser


def with_folder(about):
    options = keeping(about).parse_args()
    return options.data, options.keep


def measured(data, name, folder):
    """Each measure's name with its value."""
    lang, workspace = MEASURED[name][-1], built(data, name, folder)
    train = list(workspace.built.corpus(lang).documents())
    held_out = halves(data, name)[1]
    test = list(workspace.analyse(Source(held_out), lang, 1))
    labels = np.array([document.label for document in train])
    truth = np.array([record["label"] for record in held_out])
    classes = np.unique(labels)

    foreign = {
        other: list(workspace.analyse(Source(halves(data, other)[1][:FOREIGN_TEXTS]), lang, 1))
        for other in FOREIGN[name]
    }

    def draws(each):
        for seed in range(DRAWS if each else 1):
            order = np.random.default_rng(seed).permutation(len(labels))
            yield np.concatenate([order[labels[order] == label][:each] for label in classes])

    def svm(table, tested, each):
        answers = (LinearSVC().fit(table[r], labels[r]).predict(tested) for r in draws(each))
        return np.mean([answer == truth for answer in answers])

    def taught(rows):
        given = {train[row].id: train[row].label for row in rows}
        workspace.change(labels={document.id: given.get(document.id) for document in train})
        return list(predictions(Target(workspace), iter(test), {}))

    def turned_away(size, model, own):
        yield f"{size}: own texts turned away", np.mean([p.none_of_these for p in own])
        for other, texts in foreign.items():
            found = predictions(Target(model), iter(texts), {})
            yield f"{size}: {other} turned away", np.mean([p.none_of_these for p in found])

    def right(runs):
        return np.array([[p.label for p in run] == truth for run in runs])

    tfidf = TfidfVectorizer(sublinear_tf=True)
    words = tfidf.fit_transform(d.text for d in train), tfidf.transform(d.text for d in test)
    means = averaged_vectors(workspace, train), averaged_vectors(workspace, test)
    for each in (1, 5, None):
        size = f"{each} a class" if each else "all labels"
        runs = [taught(rows) for rows in draws(each)]
        yield f"{size}: TF-IDF, SVM", svm(*words, each)
        yield f"{size}: averaged vectors, SVM", svm(*means, each)
        yield f"{size}: textmine", right(runs).mean()
        scores = np.array([[p.score for p in run] for run in runs]).ravel()
        gaps = np.bincount((10 * scores).astype(int), scores - right(runs).ravel())
        yield f"{size}: calibration error", np.abs(gaps).sum() / len(scores)
        if each != 1:
            yield from turned_away(size, workspace, runs[-1])
    few = [{"text": train[row].text, "label": train[row].label} for row in next(draws(5))]
    with tempfile.TemporaryDirectory() as temporary:
        small = textmine.build(few, workspace=Path(temporary, name), lang=lang, workers=1)
        own = predictions(Target(small), iter(test), {})
        yield from turned_away("5 a class and no other text", small, own)
    if name in ("en-topics", "ru-news"):
        names = {label: label for label in classes.tolist()}
        yield "names alone", right([predictions(Target(workspace), iter(test), names)]).mean()

    portraits = workspace.built.portraits(lang)
    parts = portraits.stored, portraits.read(test)
    bags = (style_bags(columns_of(texts)) for texts in (train, test))
    styles = [{view: style_table(words, ()) for view, words in each.items()} for each in bags]
    for depth, centre in ((0, False), (2, False), (0, True)):
        basis = basis_of(portraits, portraits.stored, 0, depth=depth, centre=centre)
        seen, tested = (read(portraits, rows, basis, style) for rows, style in zip(parts, styles))
        scores = []
        for rows in draws(5):
            members, pool = labels[rows, None] == classes, np.delete(seen.dense, rows, axis=0)
            fits = learn(seen, rows, members, np.ones((1, len(rows)), bool), pool)
            scores.append(tested.scores(fits.weights(0, seen.take(rows))))
        accuracy = np.mean([classes[found.argmax(axis=1)] == truth for found in scores])
        yield f"5 a class: depth {depth}{', centre' * centre}", accuracy


def main() -> None:
    data, keep = with_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        rows = ((name, *row) for name in MEASURED for row in measured(data, name, keep or folder))
        print_table(["Set", "Measure", "Value"], rows)


if __name__ == "__main__":
    main()
