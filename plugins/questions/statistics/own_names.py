"""Whether a name is only what a group is called: "USAirways" of US Airways, "Сбер" of sberbank."""

import re
from functools import lru_cache

from textmine.toolkit.spelling import fold

_LATIN = "a b v g d e zh z i j k l m n o p r s t u f kh c ch sh shch - y - e ju ja"
_ROMANIZED = str.maketrans(dict(zip("абвгдежзийклмнопрстуфхцчшщъыьэюя", _LATIN.split())))
_SHORTEST, _LONGEST_ACRONYM, _ALIKE = 3, 4, 80


@lru_cache(10_000)
def _words(text: str) -> list[str]:
    return [w.translate(_ROMANIZED).replace("-", "") for w in re.findall(r"[^\W\d_]+", fold(text))]


def is_called(value: str, name: str) -> bool:
    """The name starts as the value or one of its words does, or is a few of the value's letters."""
    words, key = _words(value), "".join(_words(name))
    if len(key) < 2 or key[0] not in [word[:1] for word in words]:
        return False
    from rapidfuzz.fuzz import ratio

    whole = "".join(words)
    if name.isupper() and len(name) <= _LONGEST_ACRONYM and re.match(".*?".join(key), whole[:30]):
        return True
    tails = ("".join(words[at:]) for at in range(1, len(words)))
    for text in (whole, *(tail for tail in tails if len(tail) >= len(key))):
        shared = min(len(key), len(text))
        if shared >= _SHORTEST and ratio(key[:shared], text[:shared]) > _ALIKE:
            return True
    return False
