"""A working copy of a text that models can read, with the way back to the original offsets."""

import re
from dataclasses import dataclass

import numpy as np

from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import INVISIBLE, compose, one_script

# Control characters, terminal colours, and the inline HTML that scraped text keeps.
_BLANKED = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]|&nbsp;"
    r"|</?(?:[abipu]|br|div|em|font|img|li|span|strong|ul)(?: [\w-]+=[^<>]{0,300})? ?/?>"
)
_EDITED = re.compile(
    # A soft hyphen at a line's end joins the two halves of a word.
    f"\u00ad\r?\n|[{INVISIBLE}]+|\\w[\u0300-\u036f]{{1,30}}|[\ufb00-\ufb04]"
)
_ANY_EDIT = re.compile(f"[{INVISIBLE}\u0300-\u036f\ufb00-\ufb04]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_PLAIN = str.maketrans("’ʼ‐‑", "''--")
_FANCY = re.compile("[’ʼ‐‑]")
_SURROGATE = re.compile("[\ud800-\udfff]")


@dataclass(frozen=True)
class _WorkingCopy:
    """`starts[i]` and `ends[i]` bound the original of character i; None where nothing moved."""

    text: str
    starts: Ints | None = None
    ends: Ints | None = None

    def copied(self, offsets: Ints) -> Ints:
        """Where characters of the original are in the copy."""
        return offsets if self.starts is None else np.searchsorted(self.starts, offsets)

    def original(self, start: Ints, end: Ints) -> tuple[Ints, Ints]:
        """The offsets in the original text of non-empty spans of the copy."""
        if self.starts is None or self.ends is None:
            return start, end
        return self.starts[start], self.ends[end - 1]


def working_copy(text: str) -> _WorkingCopy:
    """Drop stress marks and invisible characters; mend ligatures and look-alike letters."""
    text = _BLANKED.sub(lambda match: " " * len(match.group()), text)
    if text.isascii():
        return _WorkingCopy(text)
    text = _SURROGATE.sub("\ufffd", text)
    text = _FANCY.sub(lambda match: match.group().translate(_PLAIN), text)
    if not _ANY_EDIT.search(text):
        return _WorkingCopy(one_script(text))

    pieces, done = [], 0
    copies = np.ones(len(text), np.int8)
    ends = np.arange(1, len(text) + 1, dtype=np.int32)
    for match in _EDITED.finditer(text):
        start, end = match.span()
        old = match.group()
        new = "" if old[0] in INVISIBLE else compose(old).translate(_LIGATURES)
        pieces += [text[done:start], new]
        copies[start:end] = 0
        copies[start], ends[start], done = len(new), end, end
    starts = np.repeat(np.arange(len(text), dtype=np.int32), copies)
    return _WorkingCopy(one_script("".join([*pieces, text[done:]])), starts, ends[starts])
