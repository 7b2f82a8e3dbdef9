"""Generated from the built-in commands by `make reference`."""

from collections.abc import Callable, Iterable
from os import PathLike
from typing import Any, Literal

from textmine.api import Input, Term
from textmine.api.results import Ranking
from textmine.host import Host
from textmine.plugins.annotate import Annotation
from textmine.plugins.classifier import Prediction
from textmine.plugins.conversation.chatting import Opening
from textmine.plugins.conversation.guidance import Help
from textmine.plugins.corpus.summary import Status
from textmine.plugins.installation import Models, Plugins
from textmine.plugins.portraits.commands import Portrait
from textmine.plugins.word2vec import Trained
from textmine.plugins.words import Odd, Similarity

class Methods:
    host: Host
    def __getattr__(self, name: str) -> Callable[..., Any]: ...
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
        encoding: str | None = ...,
        workers: int | None = ...,
        seed: int | None = ...,
        dim: int = ...,
        window: int = ...,
        negative: int = ...,
        epochs: int | None = ...,
        min_count: int = ...,
        sample: float = ...,
        lang: str | None = ...,
    ) -> Trained: ...
    def analogy(
        self, a: str | Term, b: str | Term, c: str | Term, *, top: int = ..., lang: str | None = ...
    ) -> Ranking: ...
    def odd(self, *words: str | Term | Iterable[str | Term], lang: str | None = ...) -> Odd: ...
    def similar(self, word: str | Term, *, top: int = ..., lang: str | None = ...) -> Ranking: ...
    def similarity(self, a: str | Term, b: str | Term, *, lang: str | None = ...) -> Similarity: ...
    def solve(
        self, *clues: str | Term | Iterable[str | Term], top: int = ..., lang: str | None = ...
    ) -> Ranking: ...
