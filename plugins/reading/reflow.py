"""Printed lines back into paragraphs, and words broken at a line's end back into one."""

import re
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from typing import NamedTuple

_ITEM = r"[•◦▪■●·*\uf0a7\uf0b7]|(?:[-–—]|\d{1,3}[.)]|[a-zа-я]\))\s"
_BROKEN = r"(?<!\w)(\w++)(?:-\0(\w+)(?:-\0(?=\w))?)"
# On the Zipf scale, where 3 is once in a million words.
_COMMON = 3.4
_FAR_RARER = 2.0


class Line(NamedTuple):
    text: str
    left: float
    right: float
    bottom: float
    height: float


def leading(page: Sequence[Line]) -> float:
    """The usual distance from one line of a paragraph to the next."""
    steps = sorted(
        step
        for above, below in pairwise(page)
        if 0.5 * below.height < (step := above.bottom - below.bottom) < 2.5 * below.height
    )
    return steps[len(steps) // 3] if steps else 1.2 * max((line.height for line in page), default=0)


def reflowed(pages: Sequence[Sequence[Line]]) -> str:
    """Paragraphs of one line each, with a blank line between them."""
    pieces: list[str] = []
    before: tuple[Line, float] | None = None
    for page in filter(None, pages):
        step = leading(page)
        column = sorted(line.right - line.left for line in page)[len(page) * 9 // 10]
        for line in page:
            if before:
                pieces.append(_joint(before[0], line, step, before[1]))
            pieces.append(line.text)
            before = line, column
    return _mended("".join(pieces).replace("\u00ad\0", ""))


def _joint(line: Line, following: Line, step: float, column: float) -> str:
    """What goes between two lines. A NUL marks a hyphen that may or may not belong to the word."""
    drop = line.bottom - following.bottom
    resized = abs(line.height - following.height) > 0.12 * line.height
    lower = following.text[0].islower()
    if line.text[-1] in "-\u00ad" and line.text[-2:-1].isalnum() and following.text[0].isalnum():
        return "\0" if lower or not (resized or drop > 1.3 * step) else "\n\n"
    closed = line.text.rstrip("\"'»”)")[-1:] in ".!?…:"
    width = line.right - line.left
    letter = (following.right - following.left) / len(following.text)
    needed = width + letter * (len(following.text.split(maxsplit=1)[0]) + 1)
    # After a full stop a little room is telling. In mid-sentence only much room is.
    room = needed < column * (0.95 if closed else 0.5 if lower else 0.75)
    indented = closed and 0.8 * line.height < following.left - line.left < 5 * line.height
    item = re.match(_ITEM, following.text) and (closed or following.text[0] not in "-–—")
    few = line.text.count(" ") < 3 and not lower
    apart = (drop > 1.3 * step or resized) and (closed or not lower)
    if room or indented or item or few or apart:
        return "\n\n"
    return "" if re.search(r"\w[–—/]$", line.text[-2:]) else " "


def _mended(text: str) -> str:
    if "\0" not in text:
        return text
    used = Counter(re.findall(r"(?<![\w\0])\w++(?:-\w++)*+(?!-\0)", text.casefold()))

    def mend(match: re.Match[str]) -> str:
        first, second = match.groups()
        return first + "-" * _hyphenated(first, second, used) + second

    return re.sub(_BROKEN, mend, text).replace("\0", "")


def _hyphenated(first: str, second: str, used: Counter[str]) -> bool:
    """Whether the word has a hyphen of its own, by the document's usage or else the language's."""
    solid, parted = used[(first + second).casefold()], used[f"{first}-{second}".casefold()]
    if solid or parted:
        return parted > solid
    if not (first + second).isalpha() or first[-1].isupper() != second[0].isupper():
        return not (first + second).istitle() or not second.isalpha()
    whole, *parts = map(frequency, (first + second, first, second))
    return whole < _COMMON <= min(parts) and whole < min(parts) - _FAR_RARER


def frequency(word: str) -> float:
    """On the Zipf scale, in English or in Russian."""
    from wordfreq import zipf_frequency

    return zipf_frequency(word, "ru" if "\u0400" <= word[:1] <= "\u04ff" else "en")
