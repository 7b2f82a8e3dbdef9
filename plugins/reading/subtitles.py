"""SubRip and WebVTT: the words that are spoken."""

import html
import re
from collections.abc import Iterator
from itertools import groupby, pairwise
from typing import NamedTuple

from textmine.api import File, InputError, Record, reader

_TIME = r"(?:\d{1,3}:)?\d\d?:\d\d?(?:[.,:]\d{1,3})?"
_TIMES = re.compile(rf"^[ \t]*+({_TIME}) *+-{{1,2}}> *+({_TIME}).*", re.MULTILINE)
_VOICE = re.compile(r"<v(?:\.[\w.-]{1,100})? ([^<>\n]{1,200})>")
_MARKUP = re.compile(r"</?[A-Za-z][^<>\n]{0,300}>|<[\d:.]{5,15}>|\{\\[^{}\n]{0,300}\}")
# A sound in brackets, and the marks of music and of a new speaker.
_UNSPOKEN = re.compile(r"^\[[^\[\]]*\]$|[♪♫]|^>>")
_NO_CUE = re.compile(r"(?:NOTE|STYLE|REGION)(?:\s|$)")
# A pause of so many seconds starts a paragraph, and a shorter one than this is none.
_PAUSE, _NO_PAUSE = 5, 0.5


class _Cue(NamedTuple):
    start: float
    end: float
    voice: str
    lines: list[str]


@reader(".srt", ".vtt")
def subtitles(file: File) -> Iterator[Record]:
    """One document, with a paragraph for each speaker's turn and after each pause."""
    text = re.sub(r"\r{1,2}\n|\r", "\n", file.whole()).rstrip("\x1a")
    cues = [cue for cue in _cues(text) if cue.lines]
    if not _TIMES.search(text) and text.strip() not in ("", "WEBVTT"):
        raise InputError(f"{file.name} has no times, as subtitles do", "pass --format txt")
    said = [" ".join(cue.lines) for cue in cues]
    repeated = [0, *(_repeated(a, b) for a, b in pairwise(cues))]
    # People repeat whole lines too. Only rolling captions go on from a repeat, time after time.
    rolling = 4 * sum(0 < n < len(words) for n, words in zip(repeated, said)) >= len(cues)
    turns, turn = [], 0
    for before, cue, words, length in zip([*cues[:1], *cues], cues, said, repeated):
        turn += cue.voice != before.voice or cue.start - before.end >= _PAUSE
        if new := words[length * rolling :].strip():
            turns.append((turn, new))
    paragraphs = (
        " ".join(words for _, words in some) for _, some in groupby(turns, lambda t: t[0])
    )
    speakers = list(dict.fromkeys(cue.voice for cue in cues if cue.voice))
    yield Record("\n\n".join(paragraphs), fields={"speakers": speakers} if speakers else {})


def _cues(text: str) -> Iterator[_Cue]:
    named = r"\n[ \t]*\n.+\n\Z|" if text.lstrip().startswith("WEBVTT") else ""
    for times, following in pairwise([*_TIMES.finditer(text), None]):
        assert times
        body = text[times.end() : following.start() if following else None]
        if following:  # The line above the next times is that cue's number or name.
            body = re.sub(rf"{named}\n[ \t\ufeff]*\d+[ \t]*\n\Z", "", body)
        body = "\n".join(block for block in body.split("\n\n") if not _NO_CUE.match(block.lstrip()))
        pieces = ["", *_VOICE.split(body)]
        for voice, speech in zip(pieces[::2], pieces[1::2]):
            lines = (html.unescape(line).strip() for line in _MARKUP.sub("", speech).split("\n"))
            spoken = (" ".join(_UNSPOKEN.sub("", line).split()) for line in lines)
            yield _Cue(_seconds(times[1]), _seconds(times[2]), voice, list(filter(None, spoken)))


def _seconds(time: str) -> float:
    *units, last = time.replace(",", ".").split(":")[:3]
    return sum(int(unit) * 60**n for n, unit in enumerate(reversed(units), 1)) + float(last)


def _repeated(before: _Cue, cue: _Cue) -> int:
    """How many of a cue's first characters are the last lines of the one before."""
    words = " ".join(cue.lines) + " "
    if cue.start - before.end < _NO_PAUSE and cue.voice == before.voice:
        for first in range(max(len(before.lines) - 5, 0), len(before.lines)):
            if words.startswith((tail := " ".join(before.lines[first:])) + " "):
                return len(tail)
    return 0
