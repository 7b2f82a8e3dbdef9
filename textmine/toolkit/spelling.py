"""When two spellings are the same word."""

import re
import unicodedata

from textmine.toolkit.memo import memoize

INVISIBLE = "\u00ad\u200b\u200c\u200d\u200e\u200f\u2060\ufeff\ufe0e\ufe0f"
_FOLDED = tuple(zip("ё’ʼ_‐‑", "е'' --"))
_HIDDEN = re.compile(f"[{INVISIBLE}]")
_STRESS = re.compile("[\u0300\u0301](?<=[а-яА-ЯёЁ].)[\u0300\u0301]*")
_LATIN, _CYRILLIC = "aceopxyëABCEHKMOPTXË", "асеорхуёАВСЕНКМОРТХЁ"
_TO_CYRILLIC = str.maketrans(_LATIN, _CYRILLIC)
_TO_LATIN = str.maketrans(_CYRILLIC, _LATIN)
_MIXED = re.compile("[a-zA-ZëË](?:[а-яА-ЯёЁ]|(?<=[а-яА-ЯёЁ].))")
_PLAIN = re.compile("[а-яА-ЯёЁ0-9-]++(?: [а-яА-ЯёЁ0-9-]++)*+|[a-zA-Z0-9-]++(?: [a-zA-Z0-9-]++)*+")
_LETTERS = re.compile("[a-zA-ZëËа-яА-ЯёЁ]+")


def compose(text: str) -> str:
    """Join letters with their combining marks, dropping Russian stress marks."""
    return unicodedata.normalize("NFC", _STRESS.sub("", text))


def one_script(text: str) -> str:
    """Mend words that hold look-alike letters of the other script. The length is kept."""
    return _LETTERS.sub(_mend, text) if _MIXED.search(text) else text


def _mend(match: re.Match[str]) -> str:
    word = match.group()
    if not _MIXED.search(word):
        return word
    cyrillic, latin = word.translate(_TO_CYRILLIC), word.translate(_TO_LATIN)
    mostly_latin = 2 * sum(letter.isascii() for letter in word) > len(word)
    for mended in (latin, cyrillic) if mostly_latin else (cyrillic, latin):
        if not _MIXED.search(mended):
            return mended
    return word


def fold(text: str) -> str:
    """The key under which a word or phrase is looked up: case, ё and spacing do not count."""
    if _PLAIN.fullmatch(text):
        return text.lower().replace("ё", "е")
    if not text.isascii():
        text = one_script(compose(_HIDDEN.sub("", text)))
    text = text.lower()
    for old, new in _FOLDED:  # `translate` is ten times slower outside ASCII.
        text = text.replace(old, new)
    return " ".join(text.split())


# For the words of running text, most of which have been folded before.
folded = memoize(fold)


def has_capitals_of(text: str, name: str) -> bool:
    """Whether a spelling is the name's and not the common word's. "Us" is not "US"."""
    return text.isupper() if name.isupper() else not text.islower()
