"""Phrasings as patterns over a line's tokens.

A template has words, `stem*`, `(one|other)`, `[optional]` and `{parameter}` slots.
`{parameter=value}` sets an option.
"""

import re
from dataclasses import dataclass
from functools import cached_property

from textmine.api import Command
from textmine.chat import wording
from textmine.output.progress import notice
from textmine.toolkit.spelling import fold
from textmine.workspace.options import QUOTED

_PARTS = re.compile(r"\{\w+\}|[()\[\]|]|[^\s()\[\]|{}]+")
_CONSTANT = re.compile(r"\{(\w+)=([^{}]+)\}")
_GROUPING = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|"}
_PAUSE = "(?:[,:;.?!—–…-]+ )*"
_TOKEN = re.compile(
    rf"{QUOTED}|\w+(?:[-'’.&@~]\w+|(?<=\w\w)[:/]\w*[\d.][\w.]*\w|:\d+)*[+#]{{0,2}}(?!\w)|\w+|\.{{2,}}|\S"
)
_LONGEST_SLOT = 8


@dataclass(frozen=True)
class Token:
    text: str
    start: int
    quoted: bool = False
    # Whether any word would have these capitals here: in a line of them, or opening a sentence.
    caseless: bool = False
    line: str = ""

    @cached_property
    def key(self) -> str:
        """What templates see. Nothing in quotes is ever one of their words."""
        return "“”" if self.quoted else fold(self.text).replace(" ", "_") or "_"

    @property
    def end(self) -> int:
        return self.start + len(self.text) + 2 * self.quoted

    @property
    def shouted(self) -> bool:
        """Whether it is a name such as "US" or "WHO", which is not the word that it spells."""
        return not self.caseless and self.text in wording.words("acronyms", folded=False)

    @cached_property
    def is_word(self) -> bool:
        return self.quoted or any(map(str.isalnum, self.text))


def tokenize(line: str) -> list[Token]:
    tokens: list[Token] = []
    # "US, UK, EU" is a list of names, and a word by itself opens no sentence.
    sentence = len(line.split()) > 1
    loud = sentence and line.isupper() and re.search(r"[^\W\d_]{4}", line) is not None
    for match in _TOKEN.finditer(line):
        text = match.group()
        quoted = len(text) > 2 and text[0] in "\"«“'"
        opens = sentence and text.istitle() and (not tokens or tokens[-1].text in ".!?")
        caseless = (loud or opens) and not quoted
        tokens.append(Token(text[1:-1] if quoted else text, match.start(), quoted, caseless, line))
    return tokens


def fits(key: str, word: str) -> bool:
    """Whether a token is this word of a phrasing, or starts with this `stem*`."""
    return key.startswith(word[:-1]) if word.endswith("*") and len(word) > 1 else key == word


class Template:
    """One phrasing of a command. A `{text}` slot takes the rest of the line, however long."""

    def __init__(self, command: Command, source: str) -> None:
        self.command = command
        self.source = source
        self.constants = dict(_CONSTANT.findall(source))
        self._parts = _PARTS.findall(_CONSTANT.sub("", source))
        self.slots = [part[1:-1] for part in self._parts if part.startswith("{")]
        literals = [part for part in self._parts if part not in _GROUPING and part[0] != "{"]
        self.words = {fold(word) for word in literals}

    def match(self, tokens: list[Token]) -> dict[str, list[Token]] | None:
        """The tokens in each slot."""
        keys = [token.key for token in tokens]
        if self.words and not any(key.startswith(self._stems) for key in keys):
            return None
        line = "".join(f"{key} " for key in keys)
        match = self._pattern.fullmatch(line)
        return match and {
            slot: tokens[
                line.count(" ", 0, match.start(slot)) : line.count(" ", 0, match.end(slot))
            ]
            for slot in self.slots
            if match.group(slot)
        }

    @cached_property
    def _stems(self) -> tuple[str, ...]:
        return tuple(word.rstrip("*") or word for word in self.words)

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        try:
            return re.compile(
                _PAUSE + "(?:" + "".join(map(self._expression, self._parts)) + ")" + _PAUSE
            )
        except (re.error, KeyError) as error:
            notice(
                f'{self.command.name} has a faulty phrasing, "{self.source}" ({error}): '
                "its brackets must pair up, and its slots must name parameters"
            )
            return re.compile("(?!)")

    def _expression(self, part: str) -> str:
        if part in _GROUPING:
            return _GROUPING[part]
        if part.startswith("{"):
            name = part[1:-1]
            endless = self.command.parameters[name].many or name == "text"
            return f"(?P<{name}>(?:\\S+ ){{1,{'' if endless else _LONGEST_SLOT}}}?){_PAUSE}"
        stem = len(part) > 1 and part.endswith("*")
        word = re.escape(fold(part[:-1] if stem else part))
        return f"{word}{'[^ ]*' * stem} {_PAUSE if part[0].isalnum() else ''}"
