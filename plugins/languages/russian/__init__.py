"""Russian: natasha's tokenizer, taggers and vectors, with pymorphy3's dictionary.

Every word question imports this, so the rest is imported only when it is needed.
"""

from collections.abc import Iterable
from pathlib import Path

from textmine.api import Artifact, Language, word_list
from textmine.toolkit.models import Derived
from textmine.toolkit.negation import Negation

from .weights import TAGGERS


def _derive() -> Artifact:
    from .base import derive

    return derive(RUSSIAN)


def _lemmas(word: str) -> Iterable[str]:
    from .queries import dictionary_forms

    return dictionary_forms(word)


def _knows(word: str) -> bool:
    from .queries import in_dictionary

    return in_dictionary(word)


RUSSIAN = Language(
    code="ru",
    name="Russian",
    letters="а-яё",
    base=Derived("ru-vectors-5", "Russian base vectors, made from natasha's navec", _derive),
    models=(TAGGERS,),
    lemmas=_lemmas,
    knows=_knows,
    stop_words=word_list(Path(__file__).with_name("stop_words.txt")),
    obscene=word_list(Path(__file__).with_name("obscene.txt")),
    negation=Negation.read(Path(__file__).with_name("negation.toml")),
)
