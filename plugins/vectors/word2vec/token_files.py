"""A file of tokens as ids on disk, so that it may be larger than memory."""

import re
from collections import defaultdict
from collections.abc import Callable, Container, Iterable, Iterator
from itertools import count
from pathlib import Path

import numpy as np

from textmine.toolkit.spelling import fold

from .trainers import END, Text

_BLOCK = 500_000
_LETTERS = re.compile(r"[^\W\d_]{2,}")


def as_the_paper(line: str, script: Callable[[str], str]) -> list[str]:
    """Lower case, one script, letters only, and no word of one letter."""
    return _LETTERS.findall(script(fold(line)))


def encoded(
    sentences: Iterable[list[str]], scratch: Path, min_count: int, allowed: Container[str] | None
) -> Text:
    ids: defaultdict[str, int] = defaultdict(count().__next__)
    ids[""]  # The end of a sentence.
    counts = np.zeros(1, np.int64)
    with scratch.open("wb") as file:
        for block in _blocks(sentences):
            codes = np.fromiter(map(ids.__getitem__, block), np.int32, len(block))
            counts = np.bincount(codes, minlength=len(ids)) + np.pad(
                counts, (0, len(ids) - len(counts))
            )
            file.write(codes.tobytes())
    words = list(ids)
    counts[0] = 0
    if allowed is not None:
        counts *= [fold(word) in allowed for word in words]
    order = np.argsort(-counts, kind="stable")
    rank = np.argsort(order).astype(np.int32)
    rank[0] = END
    tokens = np.memmap(scratch, np.int32, "r+")
    for start in range(0, len(tokens), _BLOCK):
        tokens[start : start + _BLOCK] = rank[tokens[start : start + _BLOCK]]
    order = order[: np.count_nonzero(counts >= min_count)]
    return Text(tokens, [words[place] for place in order.tolist()], counts[order])


def _blocks(sentences: Iterable[list[str]]) -> Iterator[list[str]]:
    block = [""]
    for sentence in sentences:
        block += sentence
        block.append("")
        if len(block) > _BLOCK:
            yield block
            block = []
    yield block
