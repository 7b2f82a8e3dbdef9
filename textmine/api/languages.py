"""What a plugin declares about a language."""

import re
import tomllib
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cache
from pathlib import Path
from typing import Any, Protocol

from textmine.toolkit.arrays import Artifact
from textmine.toolkit.negation import Negation
from textmine.toolkit.spelling import fold


class Model(Protocol):
    """Something that is fetched or derived once, and kept in the user's cache."""

    @property
    def name(self) -> str: ...

    @property
    def about(self) -> str: ...

    def find(self) -> Path | None:
        """Where it is, if it is here."""

    def fetch(self) -> Path:
        """Where it is, after getting it if need be."""

    def remove(self) -> bool:
        """Delete the cached copy, and say whether there was one."""


class BaseVectors(Model, Protocol):
    """A language's general word vectors."""

    def load(self) -> Artifact: ...


@dataclass(frozen=True)
class Language:
    """A language that documents can be routed to and questions asked in."""

    code: str
    name: str
    # The inside of a regular expression's character class, in lower case.
    letters: str
    base: BaseVectors | None = None
    # Dictionary forms to try for a word that no vocabulary lists.
    lemmas: Callable[[str], Iterable[str]] = lambda word: ()
    # Folded lemmas that are never terms.
    stop_words: frozenset[str] = frozenset()
    models: tuple[Model, ...] = ()
    # Rewrites a text in the script that the language's terms use, where it has two.
    script: Callable[[str], str] = str
    # Regular expressions for whole folded words that are never offered as answers.
    obscene: frozenset[str] = frozenset()
    # Whether a word is in the language's dictionary, and so not a slip, vector or none.
    knows: Callable[[str], bool] = lambda word: False
    # Finds the tokens that are negated. Without triggers it finds none.
    negation: Negation = field(default_factory=Negation)

    def writes(self, word: str) -> bool:
        """Whether the word has a letter of this language's alphabet."""
        return re.search(f"[{self.letters}]", word.lower()) is not None


@cache
def word_list(path: Path) -> frozenset[str]:
    """The folded words of a data file. Spaces separate them, and `#` starts a comment."""
    lines = path.read_text(encoding="utf-8").splitlines()
    return frozenset(word for line in lines for word in fold(line.partition("#")[0]).split())


@cache
def language_data(path: Path) -> dict[str, Any]:
    """The tables of a TOML data file."""
    return tomllib.loads(path.read_text(encoding="utf-8"))
