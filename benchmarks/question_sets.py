"""The sets of questions that ranking is fitted and measured on, each with its workspace."""

import argparse
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import textmine
from training.search import Halves, split

from .data import arguments, records

# The sets whose answers stand in a sentence, and those that only name the relevant documents.
BY_SENTENCE = ("en/xquad", "ru/xquad", "en/fairytaleqa")
BY_DOCUMENT = ("ru/danetqa", "en/cranfield")
SETS = (*BY_SENTENCE, *BY_DOCUMENT)
# Corpora that no question is about.
OTHERS = ("en/speeches.jsonl.gz", "en/tweets.csv.gz", "ru/reviews.csv.gz", "ru/novels")


def options(about: str | None) -> argparse.Namespace:
    parser = arguments(about)
    parser.add_argument("workspaces", type=Path, help="a folder where they are built once and kept")
    return parser.parse_args()


def workspace_of(given: argparse.Namespace, name: str) -> Any:
    """Of one of `SETS` or of `OTHERS`."""
    lang, _, stem = name.partition("/")
    source = name if name in OTHERS else f"{lang}/questions/{stem}/documents.jsonl.gz"
    path = given.workspaces / f"{lang}-{stem.partition('.')[0]}"
    if not path.exists():
        textmine.open(path).build([given.data / source], lang=lang)
    return textmine.open(path)


def unrelated(name: str) -> list[str]:
    """The other corpora in a set's language."""
    return [other for other in (*SETS, *OTHERS) if other != name and other[:2] == name[:2]]


def spread(items: list[Any], most: int) -> list[Any]:
    """So many of the items, evenly spaced."""
    return [items[i * len(items) // most] for i in range(most)] if len(items) > most else items


@dataclass(frozen=True)
class QuestionSet:
    """A set's workspace, the text of each sentence and its document, and the questions."""

    lang: str
    workspace: Any
    sentences: list[str]
    sources: list[str]
    halves: Halves

    @classmethod
    def open(cls, given: argparse.Namespace, name: str) -> "QuestionSet":
        """Each question gains `right`: the sentences that hold its answer, or its documents'."""
        (lang, stem), workspace = name.split("/"), workspace_of(given, name)
        built = workspace.built
        index, texts = built.index(lang), list(built.corpus(lang).texts())
        bounds = index.sentence_bounds
        rows = index.documents_at(bounds[:-1]).tolist()
        spans = zip(rows, *index.offsets(bounds[:-1], bounds[1:]))
        sentences = [plain(texts[row][start:end]) for row, start, end in spans]
        sources = [built.entries(lang)[row].id for row in rows]
        numbers: dict[str, list[int]] = {}
        for number, id in enumerate(sources):
            numbers.setdefault(id, []).append(number)
        questions = records(given.data / lang / "questions" / stem / "questions.jsonl.gz")
        for question in questions:
            own = [number for id in question["documents"] for number in numbers.get(id, ())]
            answers = [plain(answer).strip(" .") for answer in question["answers"]]
            holding = [n for n in own if any(a and a in sentences[n] for a in answers)]
            question["right"] = own if name in BY_DOCUMENT else holding
        usable = [question for question in questions if question["right"]]
        halves = split(usable, key=lambda question: question["documents"][0])
        return cls(lang, workspace, sentences, sources, halves)


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def overlaps(span: str, answers: list[str]) -> bool:
    return any(plain(span) in plain(answer) or plain(answer) in plain(span) for answer in answers)


def ndcg(ranked: list[str], relevant: list[str]) -> float:
    """nDCG@10 of the documents, each where it first stands."""
    gains = 1 / np.log2(np.arange(2, 12))
    reached = sum(gain for gain, id in zip(gains, dict.fromkeys(ranked)) if id in relevant)
    return float(reached / gains[: len(relevant)].sum())
