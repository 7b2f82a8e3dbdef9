"""Which documents a graph is of, and what its nodes are."""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import KW_ONLY, dataclass, replace
from os import PathLike
from typing import Annotated, TypeVar

import numpy as np

from textmine.api import (
    Document,
    InputError,
    Lang,
    Selection,
    Source,
    Span,
    UsageError,
    Workers,
    Workspace,
    progress,
)
from textmine.toolkit.arrays import gather
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import terms_of

from .bigrams import BigramGraph, Stream
from .words import concatenated, stop_forms, stream_of, without, word_stream

Made = TypeVar("Made")
# Less text than this is read before a progress line could be.
_LONG_TEXT = 2_000_000


@dataclass(frozen=True)
class Scope(Source):
    """An input, or with none the workspace. Each field is an option of the commands."""

    _: KW_ONLY
    label: Annotated[str | None, "Use only this class of the workspace."] = None
    terms: Annotated[bool, "Make the nodes terms (lemmas, names, phrases), not words."] = False
    stop_words: Annotated[bool, "Keep or drop the stop words."] = True
    lang: Lang = None
    workers: Workers = None

    @property
    def stored(self) -> bool:
        return not self.inputs and self.text is None


class GraphInput:
    """The documents that a scope and a selection name. A lone input may be another workspace."""

    def __init__(self, workspace: Workspace, scope: Scope, selection: Selection | None) -> None:
        self._narrowed = selection if selection is not None and selection.title else None
        if self._narrowed is not None and not scope.stored:
            raise UsageError(
                "--where and --by pick documents of the workspace, not of an input",
                "build the input, and name its workspace with -w",
            )
        only = scope.inputs[0] if len(scope.inputs) == 1 else None
        if isinstance(only, str | PathLike) and (other := workspace.open(only)).exists():
            workspace, scope = other, replace(scope, inputs=())
        if scope.label is not None and not scope.stored:
            raise UsageError("--label names a class of a workspace", "build the files first")
        self.workspace, self.scope, self.built = workspace, scope, workspace.built
        if scope.stored and not self.built.languages and not workspace.named:
            raise UsageError("there is no corpus", "name files, or `textmine build` a workspace")

    def memoized(self, name: str, make: Callable[[], Made]) -> Made:
        """What is made of a workspace is made once; not so of a file or of each `--where`."""
        scope = self.scope
        key = (name, scope.label, scope.terms, scope.stop_words, scope.lang)
        return self.built.keep(key, make) if scope.stored and self._narrowed is None else make()

    def graph(self) -> BigramGraph:
        return self.memoized("graph", lambda: self.graph_of(self._stream()))

    @staticmethod
    def graph_of(stream: Stream) -> BigramGraph:
        if not len(stream.codes):
            raise InputError("the corpus has no words", "check the input and the options")
        return BigramGraph(stream)

    def _stream(self) -> Stream:
        if not self.scope.terms:
            return self.words(_reported(self._texts()))
        if self.scope.stored:
            return concatenated([self._stored_terms(*pair) for pair in self._rows().items()])
        return self.stream(self.documents())

    def stream(self, documents: Iterable[Document]) -> Stream:
        if not self.scope.terms:
            return self.words(document.text for document in documents)
        return concatenated([stream_of([t.term for t in self.terms(d)] for d in documents)])

    def identified(self) -> tuple[list[str], Stream]:
        """The documents' ids, and their stream."""
        ids = []

        def noted() -> Iterator[Document]:
            plain = not self.scope.stored and not self.scope.terms
            for document in self.workspace.documents(self.scope) if plain else self.documents():
                ids.append(document.id)
                yield document

        return ids, self.stream(noted())

    def words(self, texts: Iterable[str]) -> Stream:
        known = self.workspace.languages
        languages = [known[self.scope.lang]] if self.scope.lang else known.values()
        return without(word_stream(texts), stop_forms(() if self.scope.stop_words else languages))

    def phrase(self, text: str) -> list[str]:
        """The nodes that a word or a few words of a question stand for."""
        if self.scope.terms and fold(text):
            for lang in (c for c in self.built.languages if self.scope.lang in (None, c)):
                lexicon = self.built.lexicon(lang)
                if (row := lexicon.find(fold(text))) is not None:
                    return [fold(lexicon.terms[row])]
            return [fold(text)]
        stream = self.words([text])
        return [stream.words[code] for code in stream.codes]

    def terms(self, document: Document) -> Iterable[Span]:
        if not document.layers:
            return ()
        stop_words = self.workspace.language(document.lang).stop_words
        known = self.built.lexicon(document.lang) or None
        spans = list(terms_of(document, stop_words, known))
        for span in spans:  # The workspace may count a spelling as another term.
            if known and (row := known.spelt(span.term)) is not None:
                span.term = known.terms[row]
        return spans

    def documents(self) -> Iterator[Document]:
        """With their layers, which for files takes the models."""
        if self.scope.stored:
            for lang, rows in self._rows().items():
                yield from self.built.corpus(lang, rows).documents()
            return
        with progress("Annotating documents") as advance:
            for document in self.workspace.analyse(self.scope, self.scope.lang, self.scope.workers):
                yield document
                advance(1)

    def _texts(self) -> Iterator[str]:
        if not self.scope.stored:
            return (document.text for document in self.workspace.documents(self.scope))
        corpora = (self.built.corpus(lang, rows) for lang, rows in self._rows().items())
        return (text for corpus in corpora for text in corpus.texts())

    def _stored_terms(self, lang: str, rows: list[int]) -> Stream:
        if not (lexicon := self.built.lexicon(lang)):
            return stream_of([])
        bounds, places = gather(lexicon.bounds, np.array(rows))
        return Stream(list(lexicon.terms), lexicon.stream[places], bounds)

    def _rows(self) -> dict[str, list[int]]:
        self.built.require()
        chosen = self._narrowed or self.workspace.select(lang=self.scope.lang)
        if self.scope.label is not None:
            chosen = chosen.where({"label": self.scope.label})
        return {lang: chosen.rows(lang).tolist() for lang in chosen.languages}


def _reported(texts: Iterator[str]) -> Iterator[str]:
    size = 0
    for text in texts:
        yield text
        size += len(text)
        if size > _LONG_TEXT:
            with progress("Reading documents") as advance:
                for later in texts:
                    yield later
                    advance(1)
