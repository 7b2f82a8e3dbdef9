"""Key terms, neighbourhood portraits, and what is compared, grouped and found by them."""

from .building import build_portraits, spacing
from .clusters import clusters
from .commands import portrait
from .comparing import compare, related
from .duplicates import duplicates
from .key_terms import terms

__all__ = [
    "build_portraits",
    "clusters",
    "compare",
    "duplicates",
    "portrait",
    "related",
    "spacing",
    "terms",
]
