"""English: spaCy's tokenizer, tagger and vectors, and our own recogniser of names.

Every word question imports this, so the rest is imported only when it is needed.
"""

from collections.abc import Iterable
from pathlib import Path

from textmine.api import Artifact, Language, word_list
from textmine.toolkit.models import Derived
from textmine.toolkit.negation import Negation

from .packages import PIPELINE, TABLES, VECTORS


def _derive() -> Artifact:
    from .base import derive

    return derive(ENGLISH)


def _lemmas(word: str) -> Iterable[str]:
    from .morphology import guesses

    return guesses(word)


ENGLISH = Language(
    code="en",
    name="English",
    letters="a-z",
    base=Derived("en-vectors-4", f"English base vectors, made from {VECTORS.name}", _derive),
    lemmas=_lemmas,
    stop_words=word_list(Path(__file__).with_name("stop_words.txt")),
    obscene=word_list(Path(__file__).with_name("obscene.txt")),
    negation=Negation.read(Path(__file__).with_name("negation.toml")),
    models=(PIPELINE, TABLES),
)
