"""Where sentences start: after final punctuation, and at line breaks that are not wraps."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import accumulate, pairwise

import numpy as np

from textmine.toolkit.arrays import Ints
from textmine.toolkit.joined import BETWEEN

_LONGEST_SENTENCE = 250
_WIDEST_WRAP = 140
# People who type fast leave out the space: "too late.We left".
_FINAL = re.compile(
    r"[.!?…](?<![.!?…].)[.!?…]*+(?:[\"'»”)\]]*+(?=\s)"
    r"|(?:(?<=[a-zа-яё]{3}[.!?])|(?<=[!?]{2}))(?=[A-ZА-ЯЁ][a-zа-яё ]))"
)
_OPENING = re.compile(r"\s*[\"'«„“(\[—–-]*\s*(\w)")
_BULLET = re.compile(r"[-*•·#>|]|\d{1,3}[.)]\s")


def sentence_starts(
    text: str,
    offsets: Ints,
    forms: Sequence[str],
    start: Ints,
    end: Ints,
    abbreviations: Collection[str],
) -> Ints:
    """The first token of each sentence, in a text of documents that start at the `offsets`."""
    cuts, marks = offsets.tolist(), []
    for first, following in pairwise(offsets.tolist()):
        stop = following - len(BETWEEN)
        if len(lines := text[first:stop].splitlines(keepends=True)) > 1:
            cuts += _hard_breaks(lines, first)
        for match in _FINAL.finditer(text, first, stop):
            opening = _OPENING.match(text, match.end(), min(match.end() + 40, stop))
            if not (opening and opening[1].islower()):
                marks.append((*match.span(), first))
    places, afters, firsts = np.array(marks, np.int64).reshape(-1, 3).T
    tokens = end.searchsorted(places, side="right")
    ending, inner = end[tokens] <= afters, tokens > start.searchsorted(firsts)
    for at, after, ends, is_inner in np.stack([tokens, afters, ending, inner], axis=1).tolist():
        word = forms[at - 1] if is_inner else ""
        apart = text[after].isspace() or (ends and not word.istitle())  # "Node.Js"
        if apart and _closes(word, forms[at], abbreviations):
            cuts.append(after)
    edges = sorted(set(start.searchsorted(cuts).tolist()))
    return np.array([i for a, b in pairwise(edges) for i in range(a, b, _LONGEST_SENTENCE)], int)


def _closes(word: str, form: str, abbreviations: Collection[str]) -> bool:
    """Whether the token with the final mark is more than the dot of an initial or of "Mr."."""
    if form != ".":
        return not (form.endswith(".") and form[0].isalpha())
    return not ((len(word) == 1 and word.isupper()) or word.lower() in abbreviations)


def _hard_breaks(lines: Sequence[str], first: int) -> Iterator[int]:
    """The offsets of lines that do not carry on the line before."""
    paragraph: list[tuple[int, str]] = []
    for start, whole in zip(accumulate(map(len, lines), initial=first), [*lines, ""]):
        if line := whole.strip():
            paragraph.append((start, line))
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
    wordy = len(line.split(maxsplit=2)) > 2
    if following[0].islower():
        return wordy or len(following.split(maxsplit=2)) > 2
    if width > _WIDEST_WRAP or not wordy:
        return False
    full = len(line) + 1 + len(following.split(maxsplit=1)[0]) >= min(0.7 * width, 40)
    return full and any(map(str.islower, line.split()))
