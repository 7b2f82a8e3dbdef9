"""Which documents a graph is of, and what its nodes are."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import nullcontext
from dataclasses import KW_ONLY, dataclass, replace
from functools import cached_property, partial
from hashlib import sha256
from os import PathLike
from typing import Annotated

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
from textmine.artifacts import Index
from textmine.toolkit.arrays import Artifact, Ints, gather
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import terms_of

from .bigrams import BigramGraph, Stream
from .tags import POS, Tagged, of_terms, of_tokens, stored_terms, stored_tokens, tallied, usual_tags
from .words import concatenated, stop_forms, stream_of, without, word_stream

# Less text than this is read before a progress line could be.
_LONG_TEXT = 2_000_000
# So many words take long enough to read for a second process to help.
_WORTH_A_PROCESS = 4_000_000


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

    @cached_property
    def rows(self) -> dict[str, Ints]:
        """Its stored documents of each language."""
        self.built.require()
        chosen = self._narrowed or self.workspace.select(lang=self.scope.lang)
        if self.scope.label is not None:
            chosen = chosen.where({"label": self.scope.label})
        return {lang: chosen.rows(lang) for lang in chosen.languages}

    @property
    def made_from(self) -> list[tuple[str, str]]:
        """The artifacts that change with its documents' words or terms."""
        return [(lang, Index.NAME) for lang in self.rows]

    @cached_property
    def key(self) -> str:
        """For all else that a stored graph depends on."""
        rows = {lang: sha256(rows.tobytes()).hexdigest() for lang, rows in self.rows.items()}
        return repr((rows, self.scope.terms, sorted(self._stop_forms)))

    def _derived(self, name: str, make: Callable[[], Artifact]) -> Artifact:
        """Kept in the workspace, and unless it is of some `--where`, also in memory."""
        load = partial(self.built.derived, make, self.made_from, (name, self.key))
        return load() if self._narrowed else self.built.keep((name, self.key), load)

    def graph(self) -> BigramGraph:
        if not self.scope.stored:
            return self.graph_of(self._stream())

        def make() -> Artifact:
            whole = not (self._narrowed or self.scope.label)
            with progress("Making the graph") if whole else nullcontext():
                graph = self.graph_of(self._stream())
                # So that after any one command, all of them are quick on the whole workspace.
                return {**graph.packed(), **(self._stored_tags(graph) if whole else {})}

        self._packed = self._derived("graph", make)
        return BigramGraph.opened(self._packed)

    def tagged_graph(self) -> tuple[BigramGraph, Artifact]:
        """With its nodes' `usual_tags`."""
        if self.scope.stored:
            graph = self.graph()
            if POS in self._packed:
                return graph, self._packed
            return graph, self._derived("tags", lambda: self._stored_tags(graph))
        seen: Counter[Tagged] = Counter()

        def counted() -> Iterator[Document]:
            for document in self.documents():
                if document.layers:
                    terms = self.scope.terms
                    seen.update(of_terms(self.terms(document)) if terms else of_tokens(document))
                yield document

        graph = self.graph_of(self.stream(counted()))
        return graph, usual_tags(graph, [tallied(seen)])

    def _stored_tags(self, graph: BigramGraph) -> Artifact:
        tally = stored_terms if self.scope.terms else stored_tokens
        return usual_tags(graph, [tally(self.built, *pair) for pair in self.rows.items()])

    @staticmethod
    def graph_of(stream: Stream) -> BigramGraph:
        if not len(stream.codes):
            raise InputError("the corpus has no words", "check the input and the options")
        return BigramGraph(stream)

    def _stream(self) -> Stream:
        if self.scope.stored and self.scope.terms:
            return concatenated([self._stored_terms(*pair) for pair in self.rows.items()])
        if self.scope.stored:
            return without(self._stored_words(), self._stop_forms)
        if self.scope.terms:
            return self.stream(self.documents())
        return self.words(_reported(each.text for each in self.workspace.documents(self.scope)))

    def stream(self, documents: Iterable[Document]) -> Stream:
        if not self.scope.terms:
            return self.words(document.text for document in documents)
        return concatenated([stream_of([t.term for t in self.terms(d)] for d in documents)])

    def identified(self) -> tuple[list[str], Stream]:
        """The documents' ids, and their stream."""
        if self.scope.stored:
            entries = (self.built.entries(lang).take(rows) for lang, rows in self.rows.items())
            return [id for each in entries for id in each.cells("id")], self.graph().stream
        ids = []

        def noted() -> Iterator[Document]:
            for document in (
                self.documents() if self.scope.terms else self.workspace.documents(self.scope)
            ):
                ids.append(document.id)
                yield document

        return ids, self.stream(noted())

    @cached_property
    def _stop_forms(self) -> set[str]:
        if self.scope.stop_words:
            return set()
        known = self.workspace.languages
        return stop_forms([known[self.scope.lang]] if self.scope.lang else known.values())

    def words(self, texts: Iterable[str]) -> Stream:
        return without(word_stream(texts), self._stop_forms)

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
        """An input's, with their layers, which takes the models."""
        with progress("Annotating documents") as advance:
            for document in self.workspace.analyse(self.scope, self.scope.lang, self.scope.workers):
                yield document
                advance(1)

    def _stored_words(self) -> Stream:
        """Of many, another process reads the later ones, and fewer, since it starts late."""
        sizes = {lang: self.built.index(lang).words[rows] for lang, rows in self.rows.items()}
        total = sum(int(each.sum()) for each in sizes.values())
        if total < _WORTH_A_PROCESS:
            return _words_of(self.workspace, self.rows)
        earlier, later, left = {}, {}, 0.6 * total
        for lang, rows in self.rows.items():
            earlier[lang], later[lang] = np.split(rows, [sizes[lang].cumsum().searchsorted(left)])
            left -= sizes[lang].sum()
        with self.workspace.aside(_words_of, later, workers=self.scope.workers) as rest:
            return concatenated([_words_of(self.workspace, earlier), rest()], key=str)

    def _stored_terms(self, lang: str, rows: Ints) -> Stream:
        if not (lexicon := self.built.lexicon(lang)):
            return stream_of([])
        index = self.built.index(lang)
        bounds, uses = gather(index.term_starts.searchsorted(index.document_bounds), rows)
        return Stream(list(lexicon.terms), index.term_rows[uses], bounds)


def _words_of(workspace: Workspace, rows: Mapping[str, Ints]) -> Stream:
    corpora = (workspace.built.corpus(lang, own.tolist()) for lang, own in rows.items() if len(own))
    return word_stream(_reported(text for corpus in corpora for text in corpus.texts()))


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
