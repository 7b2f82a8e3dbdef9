"""`grammar`: how well a sentence's words go together."""

import json
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from importlib.resources import files
from itertools import pairwise
from math import log
from typing import Annotated, Literal

import numpy as np

from textmine.api import (
    Document,
    Lang,
    Limits,
    Result,
    Say,
    Shaded,
    Source,
    TextmineError,
    UsageError,
    View,
    Workspace,
    command,
    notice,
)
from textmine.toolkit.arrays import Vector

from .faults import faults
from .neural import ModelName, log_probabilities, model_for
from .pictures import Out, save_pictures
from .seeds import HERE, SECTION, Seeds, language_of, learnt, seeds_of

_LONGEST = 1000
_MOST_SENTENCES = 2000
_FAULT_COST = 3.0
_PRODUCT_WEIGHT = 1.0
# A smaller lead than this, in each method's own units, is too close to call. Inner products alone
# are right too seldom for any lead to count.
_CLEAR_LEAD = {"default": 1.0, "notebook": float("inf"), "neural": 1.0}
_QUOTED = r'"([^"]+)"|“([^“”]+)”|«([^«»]+)»'


@dataclass(frozen=True)
class Adjacent:
    """`level` is the share of pairs of common words that have a smaller inner product."""

    words: tuple[str, str]
    product: float
    level: float


@dataclass(frozen=True)
class Judged:
    text: str
    score: float
    faults: list[str]
    pairs: list[Adjacent]

    def picture(self) -> Shaded:
        pieces = [(" ".join(pair.words), pair.product, pair.level) for pair in self.pairs]
        return Shaded(pieces, self.text)


@dataclass(frozen=True)
class Grammar(Result):
    """`best` is the place of the highest score, even where its lead is not `confident`."""

    sentences: list[Judged]
    best: int
    confident: bool

    def view(self) -> Iterator[View]:
        for sentence in self.sentences:
            yield sentence.picture()
            yield Say(f"score {sentence.score:.2f}", "quiet")
            yield from (Say(f"check: {fault}", "warning") for fault in sentence.faults)
        if len(self.sentences) > 1:
            verdict = "More grammatical" if self.confident else "Too close to call; it leans to"
            yield Say(f"{verdict}: {self.sentences[self.best].text}", "title")


class TagOrder:
    """A bigram model of tags, learnt from the sample corpus. Inner products are blind to order."""

    def __init__(self, documents: Iterator[Document]) -> None:
        self._pairs = Counter(pair for document in documents for pair in self._steps(document))
        self._tags = Counter(tag for tag, _ in self._pairs.elements())
        self._total = self._tags.total()

    @staticmethod
    def _steps(document: Document) -> Iterator[tuple[str, str]]:
        tags = document["morphology"]["tag" if document.lang == "en" else "pos"]
        parts = document["morphology"]["pos"]
        for start, stop in document["sentences"].covering(document["tokens"]):
            words = [tags[place] for place in range(start, stop) if parts[place] != "PUNCT"]
            yield from pairwise(["", *words, ""])

    def __call__(self, document: Document) -> float:
        """The mean log of how much likelier each tag is after the one before than anywhere."""
        gains = []
        for before, tag in self._steps(document):
            expected = self._tags[before] * self._tags[tag] / self._total
            gains.append(log((self._pairs[before, tag] + 0.5) / (expected + 0.5)))
        return sum(gains) / max(len(gains), 1)


def _usual_products(seeds: Seeds) -> Vector:
    vectors = seeds.space.base.raw_vectors
    if vectors is None:
        raise TextmineError(
            "grammar needs the word-form vectors of the English or Russian base",
            "ask without imported vectors",
        )
    common = vectors[:300].astype(np.float32)
    return np.sort((common @ common.T)[np.triu_indices(len(common), 1)])


def _adjacent(seeds: Seeds, usual: Vector, sentence: str, unknown: set[str]) -> list[Adjacent]:
    spelt = re.sub(r"(?i)n['’]t\b", " not", re.sub(r"(?i)\bcan['’]t", "can not", sentence))
    words = re.findall(r"(?<!\w['’])\b\w+", spelt.replace("wo not", "will not"))
    vectors = [seeds.space.base.raw_vector(word) for word in words]
    unknown.update(word for word, vector in zip(words, vectors) if vector is None)
    return [
        Adjacent(pair, float(a @ b), float(np.searchsorted(usual, a @ b) / len(usual)))
        for pair, (a, b) in zip(pairwise(words), pairwise(vectors))
        if a is not None and b is not None
    ]


def _tagged(workspace: Workspace, texts: Sequence[str], lang: str) -> Iterator[Document]:
    return workspace.analyse(Source([{"text": text} for text in texts]), lang, 1)


def _tag_order(workspace: Workspace, lang: str) -> TagOrder:
    paths = sorted((files("textmine.corpora") / lang).iterdir(), key=str)
    lines = [line for path in paths for line in path.read_text(encoding="utf-8").splitlines()]
    return TagOrder(_tagged(workspace, [json.loads(line)["text"] for line in lines], lang))


def _sentences_in(text: str) -> list[str]:
    quoted = ["".join(groups) for groups in re.findall(_QUOTED, text)]
    if quoted and text[0] in '"“«':
        return quoted
    return re.split(r" (?:vs\.?|versus|\|) ", text)


@command(section=SECTION, says=HERE, reads="workspace")
def grammar(
    workspace: Workspace,
    sentences: Annotated[Sequence[str], Limits(0, _MOST_SENTENCES)] = (),
    *,
    text: Annotated[str | None, "Sentences in one string: each in quotes, or parted by vs."] = None,
    first: Annotated[str | None, "A sentence, in place of the arguments."] = None,
    second: Annotated[str | None, "Another, to compare with it."] = None,
    method: Annotated[
        Literal["default", "notebook", "neural"],
        "Agreement rules, tag order and inner products; those products alone; or GPT-2.",
    ] = "default",
    model: ModelName = None,
    out: Out = None,
    lang: Lang = None,
) -> Grammar:
    """Colour adjacent words by inner product; of several sentences, pick the most grammatical."""
    texts = [*sentences, *(_sentences_in(text) if text else ()), *filter(None, (first, second))]
    if not texts or len(texts) > _MOST_SENTENCES or max(map(len, texts)) > _LONGEST:
        raise UsageError(
            f"grammar takes 1 to {_MOST_SENTENCES:,} sentences of up to {_LONGEST:,} characters",
            "put each sentence in quotes",
        )
    for sentence in texts:
        if len(re.findall(r"\w+", sentence)) < 2:
            raise UsageError(
                f'"{sentence}" has fewer than two words', "put each sentence in quotes"
            )
    code = language_of(workspace, texts[0].split(), lang)
    seeds, usual = seeds_of(workspace, code), learnt(workspace, code, _usual_products)
    unknown: set[str] = set()
    pairs = [_adjacent(seeds, usual, sentence, unknown) for sentence in texts]
    if unknown:
        notice(f"no vector, and so no pairs, for: {', '.join(sorted(unknown)[:10])}")
    scores = np.array([np.mean([pair.product for pair in row] or [0]) for row in pairs])
    broken: list[list[str]] = [[] for _ in texts]
    if method == "neural":
        scores = log_probabilities(model_for(code, model), texts)
    elif method == "default":
        order = workspace.built.keep(("tag order", code), lambda: _tag_order(workspace, code))
        documents = list(_tagged(workspace, texts, code))
        broken = list(map(faults, documents))
        scores = _PRODUCT_WEIGHT * (scores - usual.mean()) / usual.std()
        scores += [order(d) - _FAULT_COST * len(found) for d, found in zip(documents, broken)]
    judged = [Judged(*row) for row in zip(texts, scores.tolist(), broken, pairs)]
    save_pictures(out, *(sentence.picture() for sentence in judged[:20]))
    lead = np.diff(np.sort(scores)[-2:]).sum()
    return Grammar(judged, int(scores.argmax()), bool(lead >= _CLEAR_LEAD[method]))
