"""Which spellings are one name's, and which acronyms it has."""

import re
from functools import lru_cache

from textmine.toolkit.spelling import fold

# A type and a normal form.
Name = tuple[str, str]

PARTICLES = frozenset(
    {"al", "bin", "da", "de", "del", "der", "di", "du", "el", "ibn", "la", "le", "van", "von"}
    | {"аль", "бен", "бин", "ван", "да", "де", "дер", "ди", "ибн", "ле", "фон", "эль"}
)
SUFFIXES = frozenset({"jr", "sr", "ii", "iii"})
_LEGAL_FORM = re.compile(
    r"^(?:ооо|оао|зао|пао|ао|нко|гуп|фгуп) "
    r"| (?:inc|corp|corporation|co|ltd|limited|llc|llp|plc|gmbh|ag|sa)$"
)


@lru_cache(100_000)
def name_key(name: str) -> str:
    """Case, quotes, dots and a company's legal form do not tell names apart."""
    words = re.findall(r"[\w&+]+", re.sub(r"(?<=\b\w)\.(?=\w\b)", "", fold(name)))
    return _LEGAL_FORM.sub("", " ".join(words)) or fold(name)


@lru_cache(100_000)
def acronyms(name: str) -> frozenset[str]:
    """The keys that a name of several words may be shortened to."""
    words = re.findall(r"[^\W\d_]+", name.replace("'s", ""))
    ways = words, [w for w in words if w[0].isupper()], [w for w in words if len(w) > 3]
    return frozenset(fold("".join(word[0] for word in way)) for way in ways if len(way) > 1)


def is_acronym(name: str) -> bool:
    """Whether a name is one short word in capitals."""
    return name.isupper() and " " not in name and len(name) < 12
