"""The classes in what a user wrote."""

import re
from collections.abc import Iterable

from textmine.api import UsageError
from textmine.toolkit.spelling import fold

_LONGEST = 200


def classes_in(text: str, known: Iterable[str], marks: str = ",;") -> list[str]:
    """These `marks` part the names, unless the whole text is that of a `known` class."""
    whole = not any(mark in text for mark in marks) or fold(text) in map(fold, known)
    names = [" ".join(name.split()) for name in ([text] if whole else re.split(f"[{marks}]", text))]
    if max(map(len, names)) > _LONGEST:
        raise UsageError(f"a class's name has over {_LONGEST} characters", "give a shorter one")
    return [*filter(None, names)]
