"""Where in a text somebody speaks, in quotation marks or after a dash."""

import re

_DASH = r"(?:[—–―]|--?)"
_SINGLY = r"(?<![\w.,!?].)(?=[A-Za-z])(?:[^'‘’\n]|(?<=\w)['’]|\n(?!['‘\n])){1,2000}(?<=\W)['’]"
# Each of these opens with a fixed character, which is far faster to search for.
_SPOKEN = re.compile(
    r""""(?<![\w.,!?]")(?=\S)[^"]{1,2000}"|“[^“”]{1,2000}”|«[^«»]{0,2000}+(?:«[^«»]{1,80}»[^«»]{0,2000}+){0,9}»"""
    rf"|'{_SINGLY}|‘{_SINGLY}|\n[^\S\n]*{_DASH}\s.*"
)
_BREAK = re.compile(rf"(?<=[,.!?…:])\s{_DASH}\s")
# Anything shorter with no mark at its end is a name or a turn of phrase.
_FEWEST_WORDS = 5


def speech_edges(text: str) -> list[int]:
    """Where direct speech starts and stops, in turn. The narrator may break in after a dash."""
    found_edges = []
    for found in _SPOKEN.finditer("\n" + text):
        said, end = found.group().removeprefix("\n"), found.end() - 1
        if said.count(" ") < _FEWEST_WORDS - 1 and said[-2].isalnum() and said[-1] in '"”»':
            continue
        breaks = [mark.start() for mark in _BREAK.finditer(text, end - len(said), end)]
        edges = [end - len(said), *(breaks if not said.isascii() else ()), end]
        found_edges += edges[: len(edges) // 2 * 2]
    return found_edges
