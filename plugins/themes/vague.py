"""Words that make no theme and name none: those of the calendar, and the emptiest ones."""

from collections.abc import Iterable
from pathlib import Path

import numpy as np

from textmine.api import word_list
from textmine.toolkit.arrays import Mask
from textmine.toolkit.spelling import fold


def vague(terms: Iterable[str], lang: str) -> Mask:
    """Which terms are made of nothing but such words."""
    path = Path(__file__).with_name(f"vague.{lang}.txt")
    listed = word_list(path) if path.exists() else frozenset[str]()
    return np.array([listed.issuperset(fold(term).split()) for term in terms], bool)
