"""The trainers: our own skip-gram, and gensim's skip-gram, CBOW and FastText."""

from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, replace
from typing import Annotated, Literal

import numpy as np

from textmine.api import Limits
from textmine.toolkit.arrays import Ints, Matrix

from .hot_rows import HotRows, hot_count

END = -1
_CHUNK = 20_000
# gensim leaves the tokens after a sentence's 10,000th untrained.
_LONGEST_SENTENCE = 10_000
# Below this many tokens one thread is quick, and a seed then gives the same vectors every time.
_WORTH_THREADS = 1_000_000
_FIRST_RATE, _LAST_RATE = 0.025, 0.0001

Trainer = Literal["fast", "skipgram", "cbow", "fasttext"]


@dataclass(frozen=True, kw_only=True)
class Training:
    trainer: Annotated[Trainer, "Our skip-gram, or one of gensim's trainers."] = "fast"
    dim: Annotated[int | None, "The vectors' length. Without it, 100.", Limits(1, 4096)] = None
    window: Annotated[int | None, "Context on each side. Without it, 5.", Limits(1, 1000)] = None
    negative: Annotated[int, "Noise words for each pair.", Limits(1, 1000)] = 5
    epochs: Annotated[int | None, "Passes. Without it, 5 to 20 by the text's size.", Limits(1)] = (
        None
    )
    min_count: Annotated[int, "Leave out tokens that are rarer.", Limits(1)] = 5
    sample: Annotated[float, "Thin out tokens commoner than this share.", Limits(0, 1)] = 1e-3
    preset: Annotated[Literal["none", "paper"], "The association paper's settings."] = "none"


@dataclass(frozen=True)
class Text:
    """Token ids, with END after each sentence. The commonest token is 0.

    `words` and `counts` cover the ids that are to be trained; higher ones are passed over.
    """

    tokens: Ints
    words: Sequence[str]
    counts: Ints


def train_vectors(
    text: Text, training: Training, workers: int, seed: int, advance: Callable[[float], None]
) -> Matrix:
    """A vector for each word, less their mean: on little text it makes every cosine near 1."""
    paper = training.preset == "paper"
    settled = replace(
        training,
        dim=training.dim or (120 if paper else 100),
        window=training.window or (6 if paper else 5),
        epochs=training.epochs or int(np.clip(2_000_000 // len(text.tokens), 5, 20)),
    )
    workers = workers if len(text.tokens) > _WORTH_THREADS else 1
    vectors = (_fast if training.trainer == "fast" else _gensim)(
        text, settled, workers, seed, advance
    )
    return vectors - vectors.mean(axis=0)


def _fast(
    text: Text, training: Training, workers: int, seed: int, advance: Callable[[float], None]
) -> Matrix:
    from .kernel import train_chunk
    from .simd import WIDTH

    assert training.dim and training.epochs
    counts, size, dim = text.counts.astype(np.float64), len(text.counts), training.dim
    threshold = training.sample * counts.sum() or np.inf
    kept = np.minimum(np.sqrt(threshold / counts) + threshold / counts, 1)
    keep = (kept * (2**32 - 1)).astype(np.uint32)
    shares, slots = np.cumsum(counts**0.75), max(8 * size, 1 << 16)
    noise = np.searchsorted(shares, (np.arange(slots) + 0.5) * shares[-1] / slots).astype(np.int32)
    width = -(-dim // WIDTH) * WIDTH
    hot = hot_count(size, workers)
    inputs, outputs = (_aligned((size + workers * hot + 1) * width) for _ in range(2))
    hot_rows = HotRows(
        [inputs.reshape(-1, width), outputs.reshape(-1, width)], counts, hot, workers
    )
    random = np.random.default_rng(seed)
    vectors = inputs.reshape(-1, width)[:size, :dim]
    vectors[:] = (random.random((size, dim), np.float32) * 2 - 1) / dim

    starts = list(range(0, len(text.tokens), _CHUNK)) * training.epochs
    rates = np.linspace(_FIRST_RATE, _LAST_RATE, len(starts) + 1).tolist()
    seeds = random.integers(2**62, size=len(starts)).tolist()

    def run(job: int) -> None:
        tokens = np.array(text.tokens[starts[job] : starts[job] + _CHUNK], np.int32)
        settings = width, training.window, training.negative, rates[job], seeds[job]
        with hot_rows.borrowed() as copies:
            train_chunk(tokens, keep, noise, inputs, outputs, *settings, hot, copies)

    pool = ThreadPoolExecutor(workers)
    try:
        for _ in pool.map(run, range(len(starts))):
            advance(1 / len(starts))
    finally:
        pool.shutdown(cancel_futures=True)
    return vectors


def load_kernel() -> None:
    """numba loads or compiles it at the first call."""
    text = Text(np.array([0, 1], np.int32), ["a", "b"], np.ones(2, np.int64))
    _fast(text, Training(dim=1, window=1, epochs=1), 1, 0, lambda share: None)


def _aligned(size: int) -> Matrix:
    """Zeros that start on a cache line."""
    spare = np.zeros(size + 16, np.float32)
    skip = -spare.ctypes.data % 64 // 4
    return spare[skip : skip + size]


def _gensim(
    text: Text, training: Training, workers: int, seed: int, advance: Callable[[float], None]
) -> Matrix:
    from gensim.models import FastText, Word2Vec

    assert training.epochs
    settings = {
        name: getattr(training, name) for name in ("window", "negative", "epochs", "sample")
    }
    settings.update(vector_size=training.dim, min_count=1, workers=workers, seed=seed)
    if training.trainer == "fasttext":
        model = FastText(sg=1, bucket=min(20 * len(text.words), 500_000), **settings)
    else:
        model = Word2Vec(sg=int(training.trainer == "skipgram"), **settings)
    model.build_vocab_from_freq(dict(zip(text.words, text.counts.tolist())))
    words, share = np.array(text.words, object), 1 / len(text.tokens) / training.epochs
    running = True

    class Passes:
        def __iter__(self) -> Iterator[list[str]]:
            for start in range(0, len(text.tokens), _LONGEST_SENTENCE):
                if not running:  # gensim's threads outlive a Ctrl-C.
                    return
                tokens = text.tokens[start : start + _LONGEST_SENTENCE]
                advance(len(tokens) * share)
                tokens = tokens[tokens < len(words)]
                for sentence in np.split(tokens, np.flatnonzero(tokens == END)):
                    yield words[sentence[sentence != END]].tolist()

    try:
        model.train(Passes(), total_words=int(text.counts.sum()), epochs=training.epochs)
    finally:
        running = False
    return model.wv[list(text.words)]
