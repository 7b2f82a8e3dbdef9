"""Where sentences start: after final punctuation, and at line breaks that are not wraps."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import pairwise

import numpy as np

from textmine.toolkit.arrays import Ints

_LONGEST_SENTENCE = 250
_WIDEST_WRAP = 140
# People who type fast leave out the space: "too late.We left".
_FINAL = re.compile(
    r"(?<![.!?…])[.!?…]++(?:[\"'»”)\]]*+(?=\s)"
    r"|(?:(?<=[a-zа-яё]{3}[.!?])|(?<=[!?]{2}))(?=[A-ZА-ЯЁ][a-zа-яё ]))"
)
_OPENING = re.compile(r"\s*[\"'«„“(\[—–-]*\s*(\w)")
_BULLET = re.compile(r"[-*•·#>|]|\d{1,3}[.)]\s")
_LINE = re.compile("[^\n\r\f\v\x85\u2028\u2029]*(?:\r\n|.|$)", re.DOTALL)


def sentence_starts(
    text: str, forms: Sequence[str], start: Ints, end: Ints, abbreviations: Collection[str]
) -> Ints:
    """The first token of each sentence."""
    if not forms:
        return np.zeros(0, np.int64)
    marks = [match.span() for match in _FINAL.finditer(text) if _opens(text, match.end())]
    stops = np.searchsorted(end, [first for first, _ in marks], side="right").tolist()
    cuts = [0, *_hard_breaks(text)]
    cuts += [
        after
        for (_, after), i in zip(marks, stops)
        if text[after].isspace() or (end[i] <= after and not forms[i - 1].istitle())  # "Node.Js"
        if _closes(forms, i, abbreviations)
    ]
    edges = np.unique(np.append(np.searchsorted(start, cuts), len(forms))).tolist()
    return np.array([i for a, b in pairwise(edges) for i in range(a, b, _LONGEST_SENTENCE)])


def _opens(text: str, offset: int) -> bool:
    following = _OPENING.match(text[offset : offset + 40])
    return not (following and following.group(1).islower())


def _closes(forms: Sequence[str], stop: int, abbreviations: Collection[str]) -> bool:
    """Whether the token with the final mark is more than the dot of an initial or of "Mr."."""
    if forms[stop] != ".":
        return not (forms[stop].endswith(".") and forms[stop][0].isalpha())
    word = forms[stop - 1] if stop else ""
    return not ((len(word) == 1 and word.isupper()) or word.lower() in abbreviations)


def _hard_breaks(text: str) -> Iterator[int]:
    """The offsets of lines that do not carry on the line before."""
    paragraph: list[tuple[int, str]] = []
    for match in _LINE.finditer(text):
        if line := match.group().strip():
            paragraph.append((match.start(), line))
        elif paragraph:
            yield paragraph[0][0]
            width = max(len(line) for _, line in paragraph)
            for (_, line), (offset, following) in pairwise(paragraph):
                if not _wraps(line, following, width):
                    yield offset
            paragraph = []


def _wraps(line: str, following: str, width: int) -> bool:
    """Whether prose ran out of room, unlike a heading or an item of a list."""
    if _BULLET.match(following) or line.endswith(":"):
        return False
    words = line.split()
    if following[0].islower():
        return len(words) > 2 or len(following.split()) > 2
    next_word = following.split(maxsplit=1)[0]
    full = len(line) + 1 + len(next_word) >= min(0.7 * width, 40)
    prose = len(words) > 2 and any(word.islower() for word in words)
    return full and prose and width <= _WIDEST_WRAP
