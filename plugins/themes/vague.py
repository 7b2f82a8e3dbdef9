"""Terms that count for little in themes: those of the calendar, the emptiest, and addressees."""

import re
from collections import Counter
from collections.abc import Iterable
from pathlib import Path

import numpy as np

from textmine.api import word_list
from textmine.toolkit.arrays import Ints, Mask
from textmine.toolkit.spelling import fold

_OPENING_HANDLES = re.compile(r"(?:\W{0,3}@\w+)*")


def vague(terms: Iterable[str], lang: str) -> Mask:
    """Which terms are made of nothing but such words."""
    path = Path(__file__).with_name(f"vague.{lang}.txt")
    listed = word_list(path) if path.exists() else frozenset[str]()
    return np.array([listed.issuperset(fold(term).split()) for term in terms], bool)


def addressees(terms: Iterable[str], holders: Ints, texts: Iterable[str]) -> Mask:
    """Which terms are the @handle that opens a text, in most of the texts that hold them."""
    openings = (_OPENING_HANDLES.match(text) for text in texts)
    handles = (re.findall(r"\w+", fold(found[0])) for found in openings if found)
    opened = Counter(_letters(handle) for each in handles for handle in set(each))
    if not opened:
        return np.zeros(len(holders), bool)
    return 2 * np.array([opened[_letters(fold(term))] for term in terms]) > holders


def _letters(name: str) -> str:
    return "".join(filter(str.isalnum, name))
