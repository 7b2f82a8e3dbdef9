"""Key terms, neighbourhood portraits, and what is compared and found by them."""

from .building import build_portraits
from .commands import portrait
from .comparing import compare
from .duplicates import duplicates, repeat
from .key_terms import terms
from .relating import related
from .spacing_stage import spacing

__all__ = [
    "build_portraits",
    "compare",
    "duplicates",
    "portrait",
    "related",
    "repeat",
    "spacing",
    "terms",
]
