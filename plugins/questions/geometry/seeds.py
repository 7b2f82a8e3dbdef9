"""A language's seed lists as vectors, and what is learnt from them while a build is current."""

from collections.abc import Callable, Iterable, Sequence
from functools import cached_property
from itertools import combinations
from pathlib import Path
from typing import TypeVar

import numpy as np

from textmine.api import Space, Term, TextmineError, Workspace, language_data
from textmine.toolkit.arrays import Matrix, Vector
from textmine.toolkit.spelling import fold

HERE = Path(__file__).parent
SECTION = "Geometry"
WEIGHTS = language_data(HERE / "weights.toml")
MOST_WORDS = 1000
_FEWEST_SEEDS = 10
Learnt = TypeVar("Learnt")
Pair = tuple[str, str]


def lines_of(text: str) -> list[str]:
    return [line for whole in text.splitlines() if (line := whole.partition("#")[0].strip())]


class Seeds:
    """Words that the space lacks are left out of every list."""

    def __init__(self, space: Space, lang: str, corpus_only: bool) -> None:
        self.space, self.lang, self._corpus_only = space, lang, corpus_only
        self._vectors: dict[str, Vector | None] = {}

    def lines(self, name: str) -> list[str]:
        path = HERE / self.lang / name
        if not path.is_file():
            raise TextmineError(
                f'this command has no word lists for "{self.lang}"', "ask in English or Russian"
            )
        return lines_of(path.read_text(encoding="utf-8"))

    def knows(self, word: str) -> bool:
        if word not in self._vectors:
            self._vectors[word] = self._look_up(word)
        return self._vectors[word] is not None

    def _look_up(self, word: str) -> Vector | None:
        row = None if self._corpus_only else self.space.base.meaning(word, self.space.own)
        if row is not None:
            return self.space.base.vectors[row]
        term = self.space.exact(fold(word)) if self.space.own else None
        term = term and self.space.as_spelt(term, word)
        return term.vector if term else None

    def vectors(self, words: Iterable[str]) -> Matrix:
        return np.array([self._vectors[word] for word in words])

    def general(self, terms: Iterable[Term]) -> Matrix:
        """Vectors as the seeds have them: of the language at large, where it has the word."""
        return np.array([t.vector if (v := self._look_up(t.text)) is None else v for t in terms])

    def sides(self, rows: Sequence[Sequence[str]]) -> list[Matrix]:
        """The vectors of each column of pairs or triples."""
        return [self.vectors(column) for column in zip(*rows)]

    def enough(self, found: list[Learnt]) -> list[Learnt]:
        if len(found) < _FEWEST_SEEDS:
            raise TextmineError(
                "these vectors lack the common words that this command learns from",
                "ask without --space corpus, or import larger vectors",
            )
        return found

    def groups(self, name: str) -> list[list[str]]:
        """The items of a list of `word:word:word`, each whole or not at all."""
        items = (item.split(":") for line in self.lines(name) for item in line.split())
        return self.enough([item for item in items if all(map(self.knows, item))])

    @cached_property
    def antonyms(self) -> list[Pair]:
        return [(first, second) for first, second in self.groups("axes.txt")]

    def opposites(self, word: str) -> list[str]:
        return list(dict.fromkeys(pair[pair[0] == word] for pair in self.antonyms if word in pair))

    @cached_property
    def synonyms(self) -> list[Pair]:
        return [pair for group in self.groups("synonyms.txt") for pair in combinations(group, 2)]

    def headed(self, name: str) -> list[tuple[str, list[str]]]:
        """The lines of a list of `head: word word word`."""
        rows = (line.split(":") for line in self.lines(name))
        found = [(head, list(filter(self.knows, words.split()))) for head, words in rows]
        return self.enough([(head, words) for head, words in found if words])

    @cached_property
    def classes(self) -> dict[str, list[str]]:
        return dict(self.enough([row for row in self.headed("classes.txt") if self.knows(row[0])]))

    def kinds(self, head: str) -> set[str]:
        """The listed members of a class, and theirs in turn."""
        found: set[str] = set()
        fresh = {head}
        while fresh := {k for word in fresh for k in self.classes.get(word, ())} - found:
            found |= fresh
        return found


def seeds_of(workspace: Workspace, lang: str | None, which: str = "joined") -> Seeds:
    assert lang, "the host names the language of a command that takes words"
    built = workspace.built
    return built.keep(
        ("seeds", lang, which), lambda: Seeds(built.space(lang, which), lang, which == "corpus")
    )


def learnt(workspace: Workspace, lang: str | None, learn: Callable[[Seeds], Learnt]) -> Learnt:
    return workspace.built.keep((learn, lang), lambda: learn(seeds_of(workspace, lang)))


def language_of(workspace: Workspace, words: Sequence[str], lang: str | None) -> str:
    """For a command that reads its words out of a text by itself."""
    if workspace.named:
        workspace.built.require()
    return lang or workspace.built.language_of(words[:50])
