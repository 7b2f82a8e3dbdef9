"""Score `ask` on the held-out halves of five sets of questions, beside stemmed BM25 by bm25s."""

import argparse
from collections.abc import Iterator
from typing import Any

import bm25s
import numpy as np
import snowballstemmer

from textmine.plugins.questions.passages.ask import Reading

from .data import print_table
from .question_sets import (
    BY_SENTENCE,
    SETS,
    QuestionSet,
    ndcg,
    options,
    overlaps,
    plain,
    spread,
    unrelated,
    workspace_of,
)

_STEMMERS = {"en": "english", "ru": "russian"}
# So many sentences are enough to name ten documents, and so many questions go to each other corpus.
_DEPTH, _FOREIGN = 100, 100


def peer(lang: str, texts: list[str], questions: list[str]) -> Any:
    """The places of the ten best texts for each question."""
    stem = snowballstemmer.stemmer(_STEMMERS[lang]).stemWords
    how = {"stopwords": lang, "stemmer": stem, "return_ids": False, "show_progress": False}
    model = bm25s.BM25()
    model.index(bm25s.tokenize(texts, **how), show_progress=False)
    return model.retrieve(bm25s.tokenize(questions, **how), k=10, show_progress=False)[0]


def measured(given: argparse.Namespace, name: str) -> list[object]:
    each = QuestionSet.open(given, name)
    questions, built = each.halves.held_out, each.workspace.built
    texts, top = (
        [question["question"] for question in questions],
        1 if name in BY_SENTENCE else _DEPTH,
    )
    answers = [each.workspace.ask(text, top=top) for text in texts]
    marked = "-"
    if name in BY_SENTENCE:
        firsts = peer(each.lang, each.sentences, texts)[:, 0]
        theirs = [first in question["right"] for first, question in zip(firsts, questions)]
        ours = [
            any(
                (each.sources[n], each.sentences[n]) == (first.id, plain(first.text))
                for first in answer.passages
                for n in question["right"]
            )
            for answer, question in zip(answers, questions)
        ]
        spans = [overlaps(a.answer, q["answers"]) for a, q in zip(answers, questions) if a.answer]
        marked = f"{len(spans) / len(questions):.0%}, {np.mean(spans):.0%}"
    else:
        ids = [entry.id for entry in built.entries(each.lang)]
        rows = peer(each.lang, list(built.corpus(each.lang).texts()), texts)
        theirs = [ndcg([ids[r] for r in best], q["documents"]) for best, q in zip(rows, questions)]
        ours = [
            ndcg([p.id for p in a.passages], q["documents"]) for a, q in zip(answers, questions)
        ]
    foreign = list(_found_elsewhere(given, name, spread(texts, _FOREIGN)))
    return [
        name,
        len(questions),
        "First sentence" if name in BY_SENTENCE else "nDCG@10",
        float(np.mean(theirs)),
        float(np.mean(ours)),
        f"{np.mean([answer.found for answer in answers]):.0%}",
        f"{np.mean(foreign):.0%}, {max(foreign):.0%}",
        marked,
    ]


def _found_elsewhere(given: argparse.Namespace, name: str, texts: list[str]) -> Iterator[float]:
    for corpus in unrelated(name):
        built, lang = workspace_of(given, corpus).built, name.partition("/")[0]
        everything = np.ones(len(built.index(lang)), bool)
        yield float(np.mean([Reading.of(built, everything, lang, t, 1).found for t in texts]))


def main() -> None:
    given = options(__doc__)
    headers = ["Set", "Questions", "Measure", "bm25s", "textmine", "Found in its corpus"]
    headers += ["In others: mean, most", "Answers marked, right"]
    print_table(headers, (measured(given, name) for name in SETS))


if __name__ == "__main__":
    main()
