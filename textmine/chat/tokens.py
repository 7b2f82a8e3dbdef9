"""A line's tokens."""

import re
from dataclasses import dataclass
from functools import cached_property

from textmine.chat import wording
from textmine.toolkit.spelling import fold
from textmine.workspace.options import QUOTED

# The texts of the tokens that stand for a selection, a grouping and a noun for the documents.
WHERE, BY, DOCUMENTS = "<where>", "<by>", "<documents>"
_TOKEN = re.compile(
    rf"{QUOTED}|\w+(?:[-'’.&@~]\w+|(?<=\w\w)[:/]\w*[\d.][\w.]*\w|:\d+)*[+#]{{0,2}}(?!\w)|\w+|\.{{2,}}|\S"
)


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
