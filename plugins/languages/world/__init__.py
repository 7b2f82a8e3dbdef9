"""More languages: Serbian, any spaCy pipeline by name, and a light tier for those without one."""

import importlib.util
import runpy
from collections.abc import Iterator, Mapping
from functools import cache, partial
from pathlib import Path
from typing import Any

from textmine.api import Language, WorkspaceError, choices, hookimpl, word_list
from textmine.toolkit.spelling import fold

from .serbian_scripts import in_latin

Tables = Mapping[str, Mapping[str, Any]]

_OPTIONS = ("pipeline", "name", "letters")
BUILT_IN = ("en", "ru", "sr")
_LATIN = "a-zß-öø-ɏḁ-ỿ"
_SCRIPTS = {
    "а-ӿ": "be bg kk ky mk tt uk",
    "ά-ώ": "el grc",
    "ա-և": "hy",
    "ა-ჰ": "ka",
    "\u05d0-\u05ea": "he",
    "\u0620-\u06d3": "ar fa ur",
    "\u0900-\u097f": "hi mr ne",
    "가-힣": "ko",
    "ぁ-ヿ一-鿿": "ja zh",
}


def _serbian_lemmas(word: str) -> Iterator[str]:
    from .serbian import guesses

    return guesses(word)


def _lemmas(code: str, word: str) -> list[str]:
    from .light import Light

    return [Light(code).lemma(spelling) for spelling in (word, word.capitalize())]


SERBIAN = Language(
    code="sr",
    name="Serbian",
    letters="a-zčćđšžа-ик-шђјљњћџ",
    base=None,
    lemmas=_serbian_lemmas,
    script=in_latin,
    stop_words=word_list(Path(__file__).with_name("stop_words.sr.txt")),
)


@hookimpl
def textmine_languages(languages: Tables) -> list[Language]:
    return [_language(code, table) for code, table in languages.items() if code not in BUILT_IN]


def _language(code: str, table: Mapping[str, Any]) -> Language:
    for option, value in table.items():
        if option not in _OPTIONS or not isinstance(value, str):
            raise WorkspaceError(
                f"languages.{code} cannot have {option} = {value!r}",
                f"its options are {choices(option, _OPTIONS)}, each a text in quotes",
            )
    script = next((s for s, codes in _SCRIPTS.items() if code in codes.split()), _LATIN)
    return Language(
        code=code,
        name=table.get("name", code),
        letters=table.get("letters", script),
        base=None,
        lemmas=partial(_lemmas, code),
        stop_words=_stop_words(code),
    )


@cache
def _stop_words(code: str) -> frozenset[str]:
    """spaCy's list, read without the second that importing spaCy takes."""
    spacy = importlib.util.find_spec("spacy")
    path = Path(str(spacy and spacy.origin)).parent / "lang" / code / "stop_words.py"
    if not code.isalpha() or not path.is_file():
        return frozenset()
    return frozenset(map(fold, runpy.run_path(str(path))["STOP_WORDS"]))
