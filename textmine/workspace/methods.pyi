"""Generated from the built-in commands by `make reference`."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, Literal

from textmine.api import Input, Term
from textmine.api.results import Ranking
from textmine.host import Host
from textmine.plugins.annotate import Annotation
from textmine.plugins.associations.evaluation import Correlation, Ranks
from textmine.plugins.associations.game import Position
from textmine.plugins.associations.setting import Puzzle
from textmine.plugins.associations.solving import Guesses, Solution
from textmine.plugins.classifier import Prediction
from textmine.plugins.conversation.chatting import Opening
from textmine.plugins.conversation.guidance import Help
from textmine.plugins.conversation.reasons import Reasons
from textmine.plugins.corpus.summary import Status
from textmine.plugins.installation import Models, Plugins
from textmine.plugins.portraits.commands import Portrait
from textmine.plugins.vectors.commands import Moved
from textmine.plugins.word2vec import Trained
from textmine.plugins.words.meanings import Senses, Usage
from textmine.plugins.words.neighbours import Odd, Similarity

class Methods:
    host: Host
    def __getattr__(self, name: str) -> Callable[..., Any]: ...
    def guess(
        self, *board: str | Iterable[str], lang: str | None = ..., top: int = ...
    ) -> Guesses: ...
    def play(
        self, *, alone: bool = ..., lang: str | None = ..., seed: int | None = ...
    ) -> Position: ...
    def puzzle(
        self,
        word: str | Term | None = ...,
        *,
        board: bool = ...,
        lang: str | None = ...,
        seed: int | None = ...,
    ) -> Puzzle: ...
    def solve(
        self,
        *clues: str | Term | Iterable[str | Term],
        method: Literal["agreement", "mean"] = ...,
        lang: str | None = ...,
        top: int = ...,
    ) -> Solution: ...
    def chat(
        self,
        *inputs: Input | Iterable[Input],
        lang: str | None = ...,
        top: int | None = ...,
        workers: int | None = ...,
        seed: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        text_column: str = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
    ) -> Opening: ...
    def help(self, *name: str | Iterable[str], lang: str | None = ...) -> Help: ...
    def build(
        self,
        *inputs: Input | Iterable[Input],
        lang: str | None = ...,
        workers: int | None = ...,
        seed: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        text_column: str = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
    ) -> Status: ...
    def demo(
        self, *, lang: Literal["en", "ru"] = ..., workers: int | None = ..., seed: int | None = ...
    ) -> Opening: ...
    def remove(
        self, *ids: str | Iterable[str], workers: int | None = ..., lang: str | None = ...
    ) -> Status: ...
    def status(self, *, lang: str | None = ...) -> Status: ...
    def portrait(
        self,
        id: str | None = ...,
        *,
        term: str | Term | None = ...,
        label: str | None = ...,
        file: str | PathLike[str] | None = ...,
        text: str | None = ...,
        depth: int = ...,
        width: int | None = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Portrait: ...
    def evaluate_analogies(self, file: str | PathLike[str], *, lang: str | None = ...) -> Ranks: ...
    def evaluate_pairs(
        self, file: str | PathLike[str], *, lang: str | None = ...
    ) -> Correlation: ...
    def evaluate_puzzles(
        self,
        file: str | PathLike[str],
        *,
        method: Literal["agreement", "mean"] = ...,
        out: str | PathLike[str] | None = ...,
        lang: str | None = ...,
    ) -> Ranks: ...
    def models(self, *, lang: str | None = ...) -> Models: ...
    def models_fetch(self, *names: str | Iterable[str], lang: str | None = ...) -> Models: ...
    def models_remove(self, *names: str | Iterable[str], lang: str | None = ...) -> Models: ...
    def plugins_list(self, *, lang: str | None = ...) -> Plugins: ...
    def annotate(
        self,
        *inputs: Input | Iterable[Input],
        lang: str | None = ...,
        workers: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        text_column: str = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
    ) -> list[Annotation]: ...
    def classify(
        self,
        *inputs: Input | Iterable[Input],
        lang: str | None = ...,
        workers: int | None = ...,
        text: str | None = ...,
        lines: bool = ...,
        text_column: str = ...,
        id_column: str = ...,
        label_column: str = ...,
        label_folders: bool = ...,
        format: str | None = ...,
        encoding: str | None = ...,
    ) -> list[Prediction]: ...
    def train(
        self,
        file: str,
        *,
        out: str | PathLike[str],
        vocabulary: str | PathLike[str] | None = ...,
        encoding: str | None = ...,
        lang: str | None = ...,
        workers: int | None = ...,
        seed: int | None = ...,
        trainer: Literal["fast", "skipgram", "cbow", "fasttext"] = ...,
        dim: int | None = ...,
        window: int | None = ...,
        negative: int = ...,
        epochs: int | None = ...,
        min_count: int = ...,
        sample: float = ...,
        preset: Literal["none", "paper"] = ...,
    ) -> Trained: ...
    def vectors_distil(
        self,
        *,
        model: str = ...,
        most: int = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Moved: ...
    def vectors_export(
        self,
        file: str | PathLike[str] | None = ...,
        *,
        out: str | PathLike[str] | None = ...,
        format: Literal["word2vec", "binary", "glove", "fasttext", "navec", "rusvectores"]
        | None = ...,
        lang: str | None = ...,
    ) -> Moved: ...
    def vectors_import(
        self,
        file: str | PathLike[str] | None = ...,
        *,
        merge: bool = ...,
        most: int = ...,
        reset: bool = ...,
        lang: str | None = ...,
        workers: int | None = ...,
    ) -> Moved: ...
    def analogy(
        self,
        a: str | Term,
        b: str | Term,
        c: str | Term,
        *,
        keep: bool = ...,
        top: int = ...,
        lang: str | None = ...,
    ) -> Ranking: ...
    def odd(self, *words: str | Term | Iterable[str | Term], lang: str | None = ...) -> Odd: ...
    def senses(self, word: str | Term, *, top: int = ..., lang: str | None = ...) -> Senses: ...
    def similar(self, word: str | Term, *, top: int = ..., lang: str | None = ...) -> Ranking: ...
    def similarity(self, a: str | Term, b: str | Term, *, lang: str | None = ...) -> Similarity: ...
    def usage(self, word: str | Term, *, lang: str | None = ..., top: int = ...) -> Usage: ...
    def why(
        self, *words: str | Term | Iterable[str | Term], lang: str | None = ..., top: int = ...
    ) -> Reasons: ...
