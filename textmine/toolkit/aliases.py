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
_LEGAL_PREFIXES = frozenset({"ооо", "оао", "зао", "пао", "ао", "нко", "гуп", "фгуп"})
_LEGAL_SUFFIXES = frozenset(
    {"inc", "corp", "corporation", "co", "ltd", "limited", "llc", "llp", "plc", "gmbh", "ag", "sa"}
)
_WORD, _LETTERS = re.compile(r"[\w&+]+"), re.compile(r"[^\W\d_]+")
_INNER_DOT = re.compile(r"(?<=\b\w)\.(?=\w\b)")


@lru_cache(100_000)
def name_key(name: str) -> str:
    """Case, quotes, dots and a company's legal form do not tell names apart."""
    key = folded = fold(name)
    if not key.replace(" ", "").isalnum():
        key = " ".join(_WORD.findall(_INNER_DOT.sub("", key)))
    first, _, rest = key.partition(" ")
    key = rest if rest and first in _LEGAL_PREFIXES else key
    rest, _, last = key.rpartition(" ")
    return (rest if rest and last in _LEGAL_SUFFIXES else key) or folded


@lru_cache(100_000)
def acronyms(name: str) -> frozenset[str]:
    """The keys that a name of several words may be shortened to."""
    words = _LETTERS.findall(name.replace("'s", ""))
    every = "".join([word[0] for word in words])
    capitals = every if every.isupper() else "".join(filter(str.isupper, every))
    ways = {every, capitals, "".join([word[0] for word in words if len(word) > 3])}
    return frozenset([fold(way) for way in ways if len(way) > 1])


def is_acronym(name: str) -> bool:
    """Whether a name is one short word in capitals."""
    return name.isupper() and " " not in name and len(name) < 12
