"""Fit the weights that rank sentences and decide whether `ask` found an answer.

The data are the tuning halves of XQuAD (Artetxe, Ruder and Yogatama 2020; CC BY-SA 4.0),
FairytaleQA (Xu et al. 2022; Apache 2.0), DaNetQA (Glushkova et al. 2020; CC0) and Cranfield
(Cleverdon 1967; no licence stated). Only the named weights come of them.
"""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np

import textmine
from benchmarks.data import records

from .search import Halves, split

# The sets whose answers stand in a sentence, and those that only name the relevant documents.
BY_SENTENCE = ("en/xquad", "ru/xquad", "en/fairytaleqa")
BY_DOCUMENT = ("ru/danetqa", "en/cranfield")


@dataclass(frozen=True)
class QuestionSet:
    """A set's workspace, the text of each sentence and its document, and the questions."""

    lang: str
    workspace: Any
    sentences: list[str]
    sources: list[str]
    halves: Halves

    @classmethod
    def open(cls, data: Path, name: str, folder: Path) -> "QuestionSet":
        """Each question gains `right`: the sentences that hold its answer, if it has answers."""
        lang, _, stem = name.partition("/")
        source, path = data / lang / "questions" / stem, folder / f"{lang}-{stem}"
        if not path.exists():
            textmine.open(path).build([source / "documents.jsonl.gz"], lang=lang)
        workspace = textmine.open(path)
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
        questions = records(source / "questions.jsonl.gz")
        for question in questions:
            own = [number for id in question["documents"] for number in numbers.get(id, ())]
            answers = [plain(answer).strip(" .") for answer in question["answers"]]
            holding = [n for n in own if any(a and a in sentences[n] for a in answers)]
            question["right"] = holding if name in BY_SENTENCE else own
        usable = [question for question in questions if question["right"]]
        halves = split(usable, key=lambda question: question["documents"][0])
        return cls(lang, workspace, sentences, sources, halves)


def plain(text: str) -> str:
    return " ".join(text.lower().split())


def ndcg(ranked: list[str], relevant: list[str]) -> float:
    """nDCG@10 of the documents, each where it first stands."""
    gains = 1 / np.log2(np.arange(2, 12))
    reached = sum(gain for gain, id in zip(gains, dict.fromkeys(ranked)) if id in relevant)
    return float(reached / gains[: len(relevant)].sum())
