"""Rich Text Format, through striprtf, which knows nothing of notes or of hidden and raised text."""

import io
import re
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

from textmine.api import File, InputError, Record, reader

from .markup import DEEPEST, enclosed, tidied
from .metadata import carried

LARGEST = 200_000_000
# striprtf passes text through, so a noncharacter in it says which of these hold from there on.
_HIDDEN, _DELETED, _RAISED, _NOTE = 1, 2, 4, 8
_STATES = "".join(map(chr, range(0xFDE0, 0xFDF0)))
_SWITCHES = {"v": _HIDDEN, "deleted": _DELETED, "super": _RAISED, "up": _RAISED, "footnote": _NOTE}
_RESETS = {"plain": _HIDDEN | _DELETED | _RAISED, "nosupersub": _RAISED, "sub": _RAISED}
# It would part cells with bars, and drop notes and text boxes.
_RENAMED = {
    **dict.fromkeys(("cell", "nestcell"), r"\par "),
    **dict.fromkeys(("shp", "shpinst", "shptxt"), ""),
    "listtext": r"\fldtype ",
    "footnote": r"\par ",
}
_WORDS = "|".join([*_SWITCHES, *_RESETS, *_RENAMED])
_TOKEN = rf"\\[\\{{}}]|[{{}}]|(?:\\\*\s*)?\\({_WORDS})(?![a-zA-Z])(-?\d{{1,9}})? ?"


@reader(".rtf")
def rtf(file: File) -> Iterator[Record]:
    """The body, tables and notes, with tracked changes accepted and no running headers."""
    text, fields = rtf_text(file)
    yield Record(text, fields=fields)


def rtf_text(file: File) -> tuple[str, dict[str, Any]]:
    """The text and the fields."""
    if file.stream.seek(0, io.SEEK_END) > LARGEST:
        raise InputError(f"is larger than {LARGEST // 10**6} MB", "split it, or save it as DOCX")
    file.stream.seek(0)
    bare = io.BytesIO(_without_pictures(file.stream.read()))
    source = replace(file, stream=bare).whole().lstrip()
    if not source.startswith("{\\rtf"):
        raise InputError("is not RTF", "save it as RTF or DOCX, or name its --format")
    # Its patterns for fonts and links can take hours, and it would add each link's address.
    source = re.sub(r"(?i)\\(?:fonttbl|fldinst)", r"\\fldtype", re.sub(f"[{_STATES}]", "", source))
    body: list[str] = []
    notes: list[str] = []
    marked = _STATES[0] + _text(_marked(source))
    for code, text in re.findall(f"([{_STATES}])([^{_STATES}]*)", marked):
        if not (state := _STATES.index(code)) & (_HIDDEN | _DELETED):
            lines = (enclosed(line, {"raised": state & _RAISED}) for line in text.split("\n"))
            (notes if state & _NOTE else body).append("\n".join(lines))
    paragraphs = "".join([*body, "\n", *notes]).replace("\u2011", "-").splitlines()
    return "\n\n".join(filter(None, map(tidied, paragraphs))), _fields(source)


def _without_pictures(content: bytes) -> bytes:
    """They are most of a file, as hexadecimal digits or as bytes that are no text."""
    kept, at, binary = [], 0, re.compile(rb"(?<!\\)\\bin(\d{1,10}) ?")
    while found := binary.search(content, at):
        kept.append(content[at : found.start()])
        at = found.end() + int(found[1])
    content = b"".join([*kept, content[at:]])
    return re.sub(rb"(?<=\s)[0-9a-fA-F]{64}[0-9a-fA-F\r\n]{500,}+", b"", content)


def _marked(source: str) -> str:
    """The source, with a noncharacter wherever the state of the text changes."""
    states = [0]
    # striprtf decodes by the font last named, and never by the default one.
    font = "".join(rf"\f{number} " for number in re.findall(r"\\deff(\d+)", source[:500])[:1])

    def mark(match: re.Match[str]) -> str:
        token, word, before = match[0], match[1], states[-1]
        if token == "{":
            states.append(before)
            if len(states) > DEEPEST:
                raise InputError(f"its groups are nested over {DEEPEST:,} deep", "save it again")
        elif token == "}" and len(states) > 1:
            states.pop()
        elif word:
            switch = _SWITCHES.get(word, 0)
            states[-1] = before & ~(_RESETS.get(word, 0) | switch) | switch * (match[2] != "0")
            token = font if word == "plain" else _RENAMED.get(word, "")
        code = _STATES[states[-1]] * (states[-1] != before)
        # A word that is dropped must still end the one before it.
        return rf"\x {code}{token}" if word else token + code

    marked = re.sub(_TOKEN, mark, source)
    if len(states) > 1:
        raise InputError("is damaged: it breaks off", "open it and save it again")
    # Character sets 1 and 2 leave the code page to the document.
    fonts = re.findall(r"\\f\d{1,6}[^;{}]{0,80}?\\fcharset(?![12]\b)\d{1,3}", marked)
    table = "".join(f"{{{entry} x;}}" for entry in fonts)
    return rf"{{{{\fonttbl{table}}}{font}{marked[1:]}"


def _text(source: str) -> str:
    from striprtf.striprtf import rtf_to_text

    # A character past U+FFFF is written as two halves.
    halves = rtf_to_text(source, errors="replace").encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "replace")


def _fields(source: str) -> dict[str, Any]:
    page = "".join(re.findall(r"\\ansicpg\d+", source[:500])[:1])
    named = re.findall(r"\\(title|author)\b((?:[^{}\\]|\\.){1,5000}+)\}", source)
    # Where a name is given twice, the later one is in Unicode.
    said = {name: _text(f"{{{page} {value}}}") for name, value in dict(named).items()}
    if day := re.search(r"\\creatim\s*\\yr(\d{4})\s*\\mo(\d\d?)\s*\\dy(\d\d?)", source):
        said["date"] = "{}-{:0>2}-{:0>2}".format(*day.groups())
    return carried(said)
