"""The parts of spaCy's English pipeline that the stages use, each loaded once."""

import re
from functools import cache

from textmine.api import Artifact
from textmine.toolkit.tokens import Tokenizer

from .affixes import AffixSplitter
from .morphology import Dictionary
from .networks import TagNetwork
from .packages import TABLES

# The most tokens that are joined in one word, as in "jack-in-the-box".
_LONGEST_COMPOUND = 7
# A typed dash, or what stands between two. spaCy misses one beside a mark: "Elinor.--And".
_DASH = re.compile(r"-{2,}|(?:(?!--).)+")


@cache
def tables() -> Artifact:
    return TABLES.load()


@cache
def tokenizer() -> Tokenizer:
    affixes = AffixSplitter(tables())
    special = affixes.special_cases

    def split(run: str) -> list[str]:
        word = run[:-1] if run[-1] in ".,;:!?" and len(run) > 2 else run
        if word.isalpha() and word not in special and run not in special:
            return [word] if word == run else [word, run[-1]]
        if "--" in run and "/" not in run and len(parts := _DASH.findall(run)) > 1:
            return [piece for part in parts for piece in split(part)]
        pieces = affixes(run)
        return _joined(pieces) if "-" in pieces else pieces

    return Tokenizer(split, {"sen", "rep", "gov", "lt", "col", "sgt", "capt", "gen", "no", "vs"})


def _joined(pieces: list[str]) -> list[str]:
    """spaCy splits at every hyphen between letters, even in "X-ray"."""
    for at in range(len(pieces) - 2):
        if pieces[at + 1 : at + 2] != ["-"]:
            continue
        for stop in range(min(at + _LONGEST_COMPOUND, len(pieces)), at + 2, -1):
            if dictionary().is_one_word(word := "".join(pieces[at:stop])):
                pieces[at:stop] = [word]
                break
    return pieces


@cache
def dictionary() -> Dictionary:
    return Dictionary(tables())


@cache
def tag_network() -> TagNetwork:
    return TagNetwork(tables())
