"""A working copy of a text that models can read, with the way back to the original offsets."""

import html
import re
from html.entities import html5
from typing import NamedTuple

import numpy as np

from textmine.toolkit.arrays import Ints
from textmine.toolkit.spelling import INVISIBLE, compose, one_script

# Control characters, terminal colours, and the inline HTML that scraped text keeps.
_BLANKED = re.compile(
    r"\x1b\[[\d;]{0,20}m|[\x00-\x08\x0e-\x1b\x7f-\x84\x86-\x9f]"
    r"|</?(?:[abipu]|br|div|em|font|img|li|span|strong|ul)(?: [\w-]+=[^<>]{0,300})? ?/?>"
)
_RAISED = "⁰¹²³⁴-⁹"
# Each of these opens with a fixed character and looks back from there, which is far faster.
_ENTITY = (
    r"&(?:amp;){0,3}(?:(?:[a-zA-Z][a-zA-Z0-9]{1,30}|#[0-9]{1,7}|#[xX][0-9a-fA-F]{1,6});"
    r"|nbsp|(?:amp|quot)(?![\w=]))"
)
_CITATION = (
    r"\[(?<=[^\s(\[=]\[)(?:(?:\^|note |nb |прим\. ?)?[0-9]{1,3}"
    r"(?:[,;–-] ?(?:[pс]p?\. ?)?[0-9]{1,4}){0,12}\]|[a-z]\](?!\w))(?!\()"
    r"|\[(?:[a-z ]{4,20} needed|(?:by |according to )?(?:whom?|when|which|where|why)\?"
    r"|источник(?:\?| не указан[\w ]{0,16})|уточнить|(?:кто|когда|где|кем)\?)\]"
)
# A footnote's number follows a word, a stop or a long number. "m²" and "10⁶" are powers.
_FOOTNOTE = (
    rf"[{_RAISED}](?:(?<=[^\W{_RAISED}]{{3}}.)|(?<=[.,;:!?)»”\"%$€£₽].)|(?<=[A-ZА-Я]{{2}}.)"
    r"|(?<=[$€£][0-9].)|(?<=[$€£][0-9]{2}.)|(?<=[0-9]\.[0-9].)|(?<=\.[0-9]{2}.))"
    r"(?<![0-9kcmкс][mм][²³])(?<!(?:mile|feet|inch|etre|eter|метр)[²³])(?<!(?:iles|tres)[²³])"
    rf"(?<!KM.)(?<![^0-9]10.)(?:,?[{_RAISED}]){{0,12}}"
)
_MARKUP = re.compile(f"{_ENTITY}|{_CITATION}")
_EDITED = (
    # A soft hyphen at a line's end joins the two halves of a word.
    f"\u00ad\r?\n|[{INVISIBLE}]+|\\w[\u0300-\u036f]{{1,30}}|[\ufb00-\ufb04]"
    f"|{_MARKUP.pattern}|{_FOOTNOTE}"
)
_ANY_EDIT = re.compile(f"[{INVISIBLE}\u0300-\u036f\ufb00-\ufb04{_RAISED}]")
# Text with none of these, as most is, needs no other search but that for mixed scripts.
_UNUSUAL = re.compile("[^\t-\r -%'-;=-Z\\\\-~\u00a0«»а-яА-ЯёЁ–—…“”„№•€©°]")
_LIGATURES = str.maketrans({"ﬀ": "ff", "ﬁ": "fi", "ﬂ": "fl", "ﬃ": "ffi", "ﬄ": "ffl"})
_PLAIN = str.maketrans("’ʼ‐‑", "''--")
_FANCY = re.compile("[’ʼ‐‑]")
_SURROGATE = re.compile("[\ud800-\udfff]")


class _WorkingCopy(NamedTuple):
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
    """Drop stress and citation marks and what is invisible; decode HTML entities; mend letters."""
    if not (text.isascii() or _UNUSUAL.search(text)):
        return _WorkingCopy(one_script(text))
    edits = re.compile(_EDITED) if not text.isascii() and _ANY_EDIT.search(text) else _MARKUP
    due = edits is not _MARKUP or "&" in text or "[" in text
    if not (due and (matches := list(edits.finditer(text)))):
        return _WorkingCopy(_mended(text))
    pieces, done = [], 0
    copies = np.ones(len(text), np.int8)
    ends = np.arange(1, len(text) + 1, dtype=np.int32)
    for match in matches:
        if (new := _edited(match.group())) is None:
            continue
        start, end = match.span()
        pieces += [text[done:start], new]
        copies[start:end] = 0
        copies[start], ends[start], done = len(new), end, end
    starts = np.repeat(np.arange(len(text), dtype=np.int32), copies)
    return _WorkingCopy(_mended("".join([*pieces, text[done:]])), starts, ends[starts])


def _edited(old: str) -> str | None:
    """None for what only looks like an HTML entity, as "&D;" does in "R&D;"."""
    if old[0] == "&":
        name = old[1:].removesuffix(";").rpartition(";")[2] + ";"
        new = html.unescape(f"&{name}") if name[0] == "#" else html5.get(name)
        return None if new is None or len(new) > 1 else new.strip(INVISIBLE)
    if old[0] == "[" or (old[0].isdigit() and not old[0].isdecimal()):
        return " "
    return "" if old[0] in INVISIBLE else compose(old).translate(_LIGATURES)


def _mended(text: str) -> str:
    """With the changes that keep its length."""
    if "<" in text or not text.replace("\n", "").isprintable():
        text = _BLANKED.sub(lambda match: " " * len(match.group()), text)
    if text.isascii():
        return text
    text = _SURROGATE.sub("\ufffd", text)
    return one_script(_FANCY.sub(lambda match: match.group().translate(_PLAIN), text))
