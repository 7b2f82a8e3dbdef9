"""Across English and Russian: words, sentences, topics and questions, on held-out halves."""

import re
import tempfile
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from benchmarks.data import arguments, print_table, records, rows
from textmine import Workspace
from textmine.api import UnknownWordError
from textmine.output.progress import collecting
from textmine.plugins.translation.bridges import dictionary
from textmine.toolkit.spelling import fold
from training.search import split

CANDIDATES = 2_000
OTHER = {"en": "ru", "ru": "en"}
OPERATORS = ("AND", "OR", "NOT", "И", "ИЛИ", "НЕ")

Row = tuple[str, int, float]


def words(data: Path, half: int) -> Iterator[Row]:
    """A listed translation counts in any inflection. A word that we do not know is a miss."""
    workspace, seeds = Workspace(), {fold(word) for word, _ in dictionary()}
    english, russian = (workspace.built.space(code) for code in OTHER)
    hits, unseen = [], []
    for row in split(rows(data / "parallel/words.tsv"), lambda row: row["en"])[half]:
        try:
            found = [word.term for word in workspace.translate(row["en"], lang="en", top=5).words]
        except UnknownWordError:
            found = []
        hits.append(fold(russian.dictionary_form(row["ru"])) in map(fold, found))
        unseen.append(seeds.isdisjoint(map(fold, (row["en"], english.dictionary_form(row["en"])))))
    yield "A word's listed translation is in the top 5", len(hits), np.mean(hits)
    yield "The same, of words that the dictionary lacks", sum(unseen), np.mean(hits, where=unseen)


def parallel(data: Path) -> list[dict[str, str]]:
    """WMT24's segments and SIB-200's sentences. XQuAD's questions make up the candidates."""
    found = [
        {**record, "id": f"{name}{record['id']}"}
        for name in ("wmt24", "sib200")
        for record in records(data / f"parallel/{name}.jsonl.gz")
    ]
    asked = (records(next((data / code / "questions/xquad").glob("questions*"))) for code in OTHER)
    filling = [
        {"id": f"xquad{n}", "en": en["question"], "ru": ru["question"]}
        for n, (en, ru) in enumerate(zip(*asked))
    ]
    return found + filling[::3][: CANDIDATES - len(found)]


def sentences(data: Path, half: int, folder: Path, every: int) -> Iterator[Row]:
    """Each text is asked for among the other language's, by its id and as a query."""
    pairs, workspace = parallel(data), Workspace(folder / "sentences")
    for code in () if workspace.exists() else OTHER:
        texts = [{"id": f"{code}-{pair['id']}", "text": pair[code]} for pair in pairs]
        workspace.build(texts, lang=code, workers=1)
    asked = [pair for pair in pairs if not pair["id"].startswith("xquad")]
    asked = split(asked, lambda pair: pair.get("document", pair["id"]))[half]
    texts = {f"{code}-{pair['id']}": pair[code] for pair in pairs for code in OTHER}
    for code, other in OTHER.items():
        where = f"lang={other}"

        def related(pair: dict[str, str], code: str = code, where: str = where) -> list:
            stored = (id := f"{code}-{pair['id']}") in workspace.built.ids  # Bare emoji are not.
            return workspace.related(id, where=where, top=1).documents if stored else []

        def search(pair: dict[str, str], code: str = code, where: str = where) -> list:
            query = re.findall(r"\w[\w'’-]*", pair[code]) or ["-"]
            query = [word.lower() if word in OPERATORS else word for word in query]
            return workspace.search(query, where=where, top=1).passages

        for find in (related, search):
            hits = [[texts[d.id] for d in find(pair)] == [pair[other]] for pair in asked[::every]]
            name = f"A text finds its translation first: `{find.__name__}`, {code} to {other}"
            yield name, len(hits), np.mean(hits)


def topics(data: Path, half: int, folder: Path) -> Iterator[Row]:
    """The topics are learnt from one half in one language, and tested on the other half."""
    halves = split(records(data / "parallel/sib200.jsonl.gz"), lambda row: f"sib200{row['id']}")
    taught, tested = halves[1 - half], halves[half]
    for code in OTHER:
        workspace = Workspace(folder / f"topics-{code}-{half}")
        if not workspace.exists():
            labelled = [
                {"id": row["id"], "text": row[code], "label": row["topic"]} for row in taught
            ]
            workspace.build(labelled, lang=code, workers=1)
        for other in OTHER:
            found = workspace.classify(
                [{"text": row[other]} for row in tested], lang=other, workers=1
            )
            hits = [answer.label == row["topic"] for answer, row in zip(found, tested)]
            yield f"Topics learnt in {code}, tested in {other}", len(hits), np.mean(hits)


def questions(data: Path, half: int, folder: Path, every: int) -> Iterator[Row]:
    """XQuAD's questions, in each language, of the paragraphs in each."""
    sets = {code: data / code / "questions/xquad" for code in OTHER}
    asked = {code: records(sets[code] / "questions.jsonl.gz") for code in OTHER}
    for code in OTHER:
        workspace = Workspace(folder / f"questions-{code}")
        if not workspace.exists():
            workspace.build(sets[code] / "documents.jsonl.gz", lang=code, workers=1)
        for other in OTHER:
            some = split(zip(asked[other], asked[code]), lambda pair: pair[0]["documents"][0])[half]
            hits, found = [], []
            for question, own in some[::every]:
                answer = workspace.ask(question["question"], top=1)
                hits.append(any(own["answers"][0] in first.text for first in answer.passages))
                found.append(answer.found)
            name = f"`ask` in {other} of {code} documents"
            yield f"{name}: the first sentence has the answer", len(hits), np.mean(hits)
            yield f"{name}: it says that it has found one", len(hits), np.mean(found)


def main() -> None:
    parser = arguments(__doc__)
    parser.add_argument("--tuning", action="store_true", help="measure the tuning halves")
    parser.add_argument("--only", choices=("words", "sentences", "topics", "questions"))
    parser.add_argument("--every", type=int, default=1, help="ask for one text in so many")
    parser.add_argument("--keep", type=Path, help="a folder that keeps the workspaces")
    given = parser.parse_args()
    data, half = given.data, int(not given.tuning)
    with tempfile.TemporaryDirectory() as temporary, collecting():
        folder = given.keep or Path(temporary)
        parts = (
            words(data, half),
            sentences(data, half, folder, given.every),
            topics(data, half, folder),
            questions(data, half, folder, given.every),
        )
        chosen = (part for part in parts if given.only in (None, part.__name__))
        print_table(["Measure", "Items", "Share"], (row for part in chosen for row in part))


if __name__ == "__main__":
    main()
