"""Skip-gram with negative sampling, compiled once by numba and cached.

A word's context words share its negative samples. Six output rows therefore stay in the nearest
cache for a whole window, and each context row is read once for all six.
"""

from typing import Any

import numpy as np
from numba import njit

from textmine.toolkit.compiling import compiled

from .simd import WIDTH, broadcast, horizontal_sum, load, multiply_add, prefetch, store

BLOCK = 6
_STEPS, _REACH = 1024, 6.0
_SIGMOID = (1 / (1 + np.exp(-np.linspace(-_REACH, _REACH, _STEPS + 1)))).astype(np.float32)
_SIGMOID[[0, -1]] = 0, 1
_inline: Any = njit(inline="always", fastmath=True)


@_inline
def _next(state: Any) -> Any:
    return state * np.uint64(6364136223846793005) + np.uint64(1442695040888963407)


@_inline
def _below(state: Any, limit: Any) -> Any:
    return np.intp(((state >> np.uint64(32)) * np.uint64(limit)) >> np.uint64(32))


@_inline
def _gradient(dot: Any, label: Any, rate: Any) -> Any:
    place: Any = np.int32(
        horizontal_sum(dot) * np.float32(_STEPS / 2 / _REACH) + np.float32(_STEPS / 2 + 0.5)
    )
    return broadcast((label - _SIGMOID[np.uint32(min(max(place, 0), _STEPS))]) * rate)


@_inline
def _update(outputs: Any, at: Any, step: Any, word: Any, moved: Any) -> Any:
    output = load(outputs, at)
    store(outputs, at, multiply_add(output, step, word))
    return multiply_add(moved, step, output)


@_inline
def _learn(
    inputs: Any, row: Any, outputs: Any, targets: Any, label: Any, rates: Any, dim: Any
) -> None:
    """One context word against six output rows. Only the first can be the true one."""
    a, b, c, d, e, f = targets
    da = db = dc = dd = de = df = broadcast(np.float32(0))
    for i in range(0, dim, WIDTH):
        word = load(inputs, row + i)
        da = multiply_add(da, word, load(outputs, a + i))
        db = multiply_add(db, word, load(outputs, b + i))
        dc = multiply_add(dc, word, load(outputs, c + i))
        dd = multiply_add(dd, word, load(outputs, d + i))
        de = multiply_add(de, word, load(outputs, e + i))
        df = multiply_add(df, word, load(outputs, f + i))
    no = np.float32(0)
    da, db, dc = (
        _gradient(da, label, rates[0]),
        _gradient(db, no, rates[1]),
        _gradient(dc, no, rates[2]),
    )
    dd, de, df = (
        _gradient(dd, no, rates[3]),
        _gradient(de, no, rates[4]),
        _gradient(df, no, rates[5]),
    )
    for i in range(0, dim, WIDTH):
        word = load(inputs, row + i)
        moved = _update(outputs, a + i, da, word, word)
        moved = _update(outputs, b + i, db, word, moved)
        moved = _update(outputs, c + i, dc, word, moved)
        moved = _update(outputs, d + i, dd, word, moved)
        moved = _update(outputs, e + i, de, word, moved)
        store(inputs, row + i, _update(outputs, f + i, df, word, moved))


@compiled
def train_chunk(
    tokens: Any,
    keep: Any,
    noise: Any,
    inputs: Any,
    outputs: Any,
    dim: int,
    window: int,
    negative: int,
    rate: float,
    seed: int,
    hot: int,
    copies: int,
) -> None:
    """Train on token ids, where -1 ends a sentence and an id past `keep` is too rare to count.

    `inputs` and `outputs` are flat, with rows of `dim`, a multiple of the vector width. The last
    row of `outputs` is a spare, which fills a block when there are too few negative samples.
    The first `hot` words are trained in the rows from `copies` on, which are this thread's own.
    """
    state = _next(np.uint64(seed))
    words, size = np.empty(len(tokens) + 1, np.intp), 0
    for token in tokens:
        state = _next(state)
        if token < 0 or (token < len(keep) and state >> np.uint64(32) <= keep[token]):
            words[size] = token + copies * (0 <= token < hot)
            size += 1
    words[size] = -1

    # Each word's output rows are sampled a word early, so that memory can deliver them in time.
    width = -(-(negative + 1) // BLOCK) * BLOCK
    targets = np.full((2, width), len(outputs) - dim, np.intp)
    rates = np.zeros(width, np.float32)
    rates[: negative + 1] = rate
    start = 0
    for at in range(-1, size):
        coming = targets[(at + 1) & 1]
        coming[0] = max(words[at + 1], 0) * dim
        for k in range(1, negative + 1):
            state = _next(state)
            sampled = noise[_below(state, len(noise))]
            sampled = (sampled + copies * (sampled < hot)) * dim
            coming[k] = len(outputs) - dim if sampled == coming[0] else sampled
        upcoming = max(words[min(at + window + 1, size)], 0) * dim
        for i in range(0, dim, WIDTH):
            prefetch(inputs, upcoming + i)
            for k in range(min(negative + 1, BLOCK)):
                prefetch(outputs, coming[k] + i)
        if at < 0 or words[at] < 0:
            start = at + 1
            continue

        state = _next(state)
        reach, t = 1 + _below(state, window), targets[at & 1]
        for k in range(0, width, BLOCK):
            block = t[k], t[k + 1], t[k + 2], t[k + 3], t[k + 4], t[k + 5]
            steps = rates[k], rates[k + 1], rates[k + 2], rates[k + 3], rates[k + 4], rates[k + 5]
            for other in range(max(start, at - reach), at + reach + 1):
                if words[other] < 0:
                    break
                if other != at:
                    _learn(
                        inputs, words[other] * dim, outputs, block, np.float32(k == 0), steps, dim
                    )
