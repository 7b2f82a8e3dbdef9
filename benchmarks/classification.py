"""The classifier beside sublinear TF-IDF with a linear SVM, and what each level adds."""

import tempfile
from pathlib import Path

import numpy as np
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.svm import LinearSVC

import textmine
from textmine.api import Source
from textmine.plugins.classification.commands import predictions
from textmine.plugins.classification.features import basis_of, read
from textmine.plugins.classification.learning import learn, scores_of
from textmine.toolkit.arrays import unit

from .data import arguments, print_table, records

SETS = ("en/ag-news", "en/r8", "ru/news", "en/sms-spam")
NAMES = {
    "en/ag-news": "World=world politics,Sports,Business,Sci/Tech=science technology",
    "ru/news": "sport=спорт,science=наука,business=бизнес,world=мир запад,russia=Россия,"
    "ussr=Украина,nopolitics=культура",
}
DRAWS = 5


def built(data, name, folder):
    """A workspace of a set's training part. One that is in the folder already is used again."""
    workspace = textmine.open(Path(folder, Path(name).name))
    workspace.build(data / name / "train.jsonl.gz", lang=name[:2])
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


def with_folder(about):
    parser = arguments(about)
    parser.add_argument("--keep", type=Path, help="a folder to keep the workspaces in")
    options = parser.parse_args()
    return options.data, options.keep


def measured(data, name, folder):
    """Each measure's name with its value."""
    lang, workspace = name[:2], built(data, name, folder)
    train = list(workspace.built.corpus(lang).documents())
    test = list(workspace.analyse(Source([data / name / "test.jsonl.gz"]), lang))
    labels = np.array([document.label for document in train])
    truth = np.array([record["label"] for record in records(data / name / "test.jsonl.gz")])
    classes, codes = np.unique(labels, return_inverse=True)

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
        return list(predictions(workspace, iter(test), {}))

    def alone(rows):
        with tempfile.TemporaryDirectory() as small:
            examples = [{"text": train[row].text, "label": train[row].label} for row in rows]
            few = textmine.build(examples, workspace=Path(small, "workspace"), lang=lang)
            return list(predictions(few, iter(test), {}))

    def right(runs):
        return np.array([[p.label for p in run] == truth for run in runs])

    tfidf = TfidfVectorizer(sublinear_tf=True)
    words = tfidf.fit_transform(d.text for d in train), tfidf.transform(d.text for d in test)
    means = averaged_vectors(workspace, train), averaged_vectors(workspace, test)
    for each in (1, 5, 20, None):
        size = f"{each} a class" if each else "all labels"
        runs = [taught(rows) for rows in draws(each)]
        yield f"{size}: TF-IDF, SVM", svm(*words, each)
        yield f"{size}: averaged vectors, SVM", svm(*means, each)
        yield f"{size}: textmine", right(runs).mean()
        scores = np.array([[p.score for p in run] for run in runs]).ravel()
        gaps = np.bincount((10 * scores).astype(int), scores - right(runs).ravel())
        yield f"{size}: calibration error", np.abs(gaps).sum() / len(scores)
    yield "5 a class, no unlabelled documents", right(map(alone, draws(5))).mean()
    yield "none of these: test documents", np.mean([p.none_of_these for p in runs[0]])
    if lang == "en":
        foreign = workspace.classify(data / "en/keyphrases.jsonl", lang=lang)
        yield "none of these: scientific abstracts", np.mean([p.none_of_these for p in foreign])
    if name in NAMES:
        names = dict((item.split("=") * 2)[:2] for item in NAMES[name].split(","))
        for where, place in (("", workspace), (", no workspace", textmine.open())):
            yield f"names alone{where}", right([predictions(place, iter(test), names)]).mean()

    drawn = workspace.built.portraits(lang)
    parts = drawn.stored, drawn.read(test)
    for depth, centre in ((0, False), (1, False), (2, False), (0, True), (2, True)):
        basis = basis_of(drawn, drawn.stored, 0, depth=depth, centre=centre)
        seen, tested = (read(drawn, rows, basis).features for rows in parts)
        known = (np.where(np.isin(np.arange(len(codes)), rows), codes, -1) for rows in draws(5))
        scores = (scores_of(tested, learn(seen, given, len(classes))) for given in known)
        accuracy = np.mean([classes[found.argmax(axis=1)] == truth for found in scores])
        yield f"5 a class: depth {depth}{', centre' * centre}", accuracy


def main() -> None:
    data, keep = with_folder(__doc__)
    with tempfile.TemporaryDirectory() as folder:
        rows = ((name, *row) for name in SETS for row in measured(data, name, keep or folder))
        print_table(["Set", "Measure", "Value"], rows)


if __name__ == "__main__":
    main()
