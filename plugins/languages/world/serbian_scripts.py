"""Between Serbian's Cyrillic and Latin scripts."""

import re

_LETTERS = dict(
    zip("љњџабвгдђежзијклмнопрстћуфхцчш", ["lj", "nj", "dž", *"abvgdđežzijklmnoprstćufhcčš"])
)
_LETTERS |= {letter.upper(): latin.title() for letter, latin in _LETTERS.items()}
_TO_LATIN = str.maketrans(_LETTERS)
_TO_CYRILLIC = {latin: letter for letter, latin in _LETTERS.items()}


def in_latin(text: str) -> str:
    """The text in the script of Serbian's terms."""
    if text.isascii():
        return text
    latin = text.translate(_TO_LATIN)
    return latin.upper() if text.isupper() and len(text) > 1 else latin


def in_script_of(latin: str, form: str) -> str:
    """A Serbian word in the script of another form of it, whose letters it keeps where it can."""
    if form.isascii() or form.translate(_TO_LATIN) == form:
        return latin
    kept = ""
    for letter in form:  # "нј" and "њ" are both "nj".
        spelt = _LETTERS.get(letter, letter)
        if not latin.lower().startswith(spelt.lower()):
            break
        kept += letter.upper() if latin[0].isupper() else letter.lower()
        latin = latin[len(spelt) :]
    return kept + re.sub("[LlNn]j|[Dd]ž|.", lambda m: _TO_CYRILLIC.get(m[0], m[0]), latin)
