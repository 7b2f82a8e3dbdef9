"""word2vec, with gensim: over a corpus's terms, and over any file of tokens."""

import os
import tempfile
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from dataclasses import asdict, dataclass
from itertools import pairwise
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from textmine.analysis.arrays import Matrix
from textmine.api import (
    Artifact,
    Corpus,
    InputError,
    Limits,
    Result,
    Say,
    Seed,
    Source,
    UsageError,
    View,
    Workers,
    builder,
    command,
    progress,
)
from textmine.output.files import check_output, replacing
from textmine.workspace import Workspace, cores

# gensim leaves the tokens after a sentence's 10,000th untrained.
_LONGEST_SENTENCE = 10_000
# Below this many tokens one thread is quick, and a seed then gives the same vectors every time.
_WORTH_THREADS = 150_000


@dataclass(frozen=True, kw_only=True)
class Training:
    dim: Annotated[int, "The vectors' length.", Limits(1, 4096)] = 100
    window: Annotated[int, "How many tokens on each side are context.", Limits(1, 1000)] = 5
    negative: Annotated[int, "Noise words for each pair.", Limits(1, 1000)] = 5
    epochs: Annotated[int | None, "Passes. Without it, more for less text.", Limits(1)] = None
    min_count: Annotated[int, "Leave out tokens that are rarer.", Limits(1)] = 5
    sample: Annotated[float, "Thin out tokens commoner than this share.", Limits(0, 1)] = 1e-3


def skip_gram(
    sentences: Callable[[], Iterable[list[str]]],
    counts: Mapping[str, int],
    training: Training,
    workers: int,
    seed: int,
    advance: Callable[[float], None],
) -> Any:
    """gensim's KeyedVectors for the tokens that are frequent enough."""
    from gensim.models import Word2Vec

    total = sum(counts.values())
    settings = asdict(training)
    settings["epochs"] = epochs = training.epochs or int(np.clip(1_500_000 // total, 5, 20))
    settings["vector_size"] = settings.pop("dim")
    model = Word2Vec(sg=1, workers=workers if total > _WORTH_THREADS else 1, seed=seed, **settings)
    model.build_vocab_from_freq(counts)
    running = True

    class Passes:
        def __iter__(self) -> Iterator[list[str]]:
            for sentence in sentences():
                if not running:  # gensim's threads outlive a Ctrl-C.
                    return
                for start in range(0, len(sentence), _LONGEST_SENTENCE):
                    yield sentence[start : start + _LONGEST_SENTENCE]
                advance(len(sentence) / total / epochs)

    try:
        model.train(Passes(), total_words=total, epochs=epochs)
    finally:
        running = False
    return model.wv


@builder(provides="word2vec", requires="lexicon")
def word2vec(
    corpus: Corpus,
    *,
    dim: int = 100,
    window: int = 5,
    negative: int = 5,
    epochs: int | None = None,
    min_count: int = 3,
    sample: float = 1e-3,
    seed: int = 0,
) -> Artifact:
    """Train skip-gram vectors for the terms that are frequent enough."""
    lexicon = corpus.artifact("lexicon")
    stream, bounds, counts = lexicon["stream"], lexicon["bounds"], lexicon["counts"]
    size = int(np.count_nonzero(counts >= min_count))
    vectors: Matrix = np.zeros((0, dim), np.float32)
    if size > 1:
        names = np.array([str(row) for row in range(len(counts))], object)
        training = Training(
            dim=dim,
            window=window,
            negative=negative,
            epochs=epochs,
            min_count=min_count,
            sample=sample,
        )
        vectors = skip_gram(
            lambda: (names[stream[a:b]].tolist() for a, b in pairwise(bounds.tolist())),
            dict(zip(names.tolist(), counts.tolist())),
            training,
            corpus.workers,
            seed,
            corpus.advance,
        )[names[:size].tolist()]
    return {"vectors": vectors, "summary": {"trained": len(vectors)}}


@dataclass(frozen=True)
class Trained(Result):
    out: str
    words: int
    dim: int
    tokens: int

    def view(self) -> list[View]:
        return [
            Say(f"{self.out}: {self.words:,} vectors of {self.dim}, from {self.tokens:,} tokens")
        ]


@command(section="Vectors")
def train(
    workspace: Workspace,
    file: Annotated[str, "Whitespace-separated tokens, one sentence a line."],
    *,
    out: Annotated[Path, "Where to write word2vec format: binary for .bin, else text."],
    training: Training,
    encoding: Annotated[str | None, "The file's encoding, where it is misjudged."] = None,
    workers: Workers = None,
    seed: Seed = None,
) -> Trained:
    """Train word2vec alone, on a file of tokens."""
    check_output(out)
    if out.exists() and os.path.exists(file) and out.samefile(file):
        raise UsageError("--out is the input file", "name another")
    counts: Counter[str] = Counter()
    with tempfile.TemporaryFile("w+", encoding="utf-8", newline="\n") as tokens:
        for line in workspace.texts(Source([file], lines=True, format="txt", encoding=encoding)):
            words = line.split()
            counts.update(words)
            print(*words, file=tokens)
        usable = sum(count >= training.min_count for count in counts.values())
        if usable < 2:
            raise InputError(
                f"{file} has {usable} tokens that occur {training.min_count} times or more",
                "give more text, or lower --min-count",
            )

        def sentences() -> Iterator[list[str]]:
            tokens.seek(0)
            return map(str.split, tokens)

        with progress("training", 1) as advance:
            vectors = skip_gram(sentences, counts, training, cores(workers), seed or 0, advance)
    # On little text all vectors share one large component, and every cosine is near 1.
    vectors.vectors -= vectors.vectors.mean(axis=0)
    with replacing(out) as partial:
        vectors.save_word2vec_format(str(partial), binary=".bin" in out.suffixes[-2:])
    return Trained(str(out), len(vectors), training.dim, counts.total())
