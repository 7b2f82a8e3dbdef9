"""`graph generate` and `graph vectorize`: from colours to words, and from words to colours."""

import secrets
from collections.abc import Iterator
from contextlib import nullcontext
from dataclasses import dataclass, replace
from typing import Annotated, Any

import numpy as np

from textmine.api import (
    Input,
    InputError,
    Limits,
    Result,
    Say,
    Seed,
    Selection,
    View,
    Workspace,
    command,
    progress,
)
from textmine.toolkit.memo import memoize

from .scope import GraphInput, Scope
from .structure import SAYS, SECTION
from .walker import Protocol, Walker

# Each stop looks at every node. This many take about a second.
_LONG_WALK = 30_000_000
Shape = Annotated[float, "A shape of the colours' beta distribution.", Limits(0.01, 1000)]


@dataclass(frozen=True)
class Sentence:
    """`stops` are the words that were sampled, and `colours` theirs."""

    text: str
    stops: list[str]
    colours: list[int]


@dataclass(frozen=True)
class Generated(Result):
    sentences: list[Sentence]
    protocol: str
    seed: int

    def view(self) -> Iterator[View]:
        yield from (Say(sentence.text) for sentence in self.sentences)
        yield Say(f"--protocol {self.protocol} --seed {self.seed}", "quiet")


@command("graph generate", section=SECTION, says=SAYS, reads="workspace", slow=True)
def graph_generate(
    workspace: Workspace,
    scope: Scope,
    selection: Selection,
    *,
    protocol: Annotated[Protocol, "The path between two drawn words."] = "max-weight",
    length: Annotated[int, "How many colours to draw for a sentence.", Limits(2, 1000)] = 6,
    count: Annotated[int, "How many sentences.", Limits(1, 1000)] = 1,
    alpha: Shape = 1.0,
    beta: Shape = 3.0,
    seed: Seed = None,
) -> Generated:
    """Make up a sentence by walking between words of random colours.

    The max protocols take the heaviest or densest of the paths with the fewest edges.
    """
    graph = GraphInput(workspace, scope, selection).graph()
    if graph.colour_count < 2:
        raise InputError("no word follows another in this corpus", "give longer documents")
    seed = secrets.randbelow(1_000_000) if seed is None else seed
    random = np.random.default_rng(seed)
    walker = Walker(graph, protocol)
    sentences = []
    brief = count * length * len(graph) < _LONG_WALK
    with nullcontext(lambda done: None) if brief else progress("Walking", count) as advance:
        for shares in random.beta(alpha, beta, (count, length)):
            walked, stops = walker.walk((shares * graph.colour_count).astype(np.int32), random)
            text = " ".join(graph.words[node] for node in walked)
            words = [graph.words[node] for node in stops]
            sentences.append(Sentence(text, words, graph.colours[stops].tolist()))
            advance(1)
    return Generated(sentences, protocol, seed)


@dataclass(frozen=True)
class Embedding(Result):
    """The colour of each word of a document, or -1 for one that the colouring lacks."""

    id: str
    words: list[str]
    vector: list[int]

    def as_dict(self) -> dict[str, Any]:
        return dict(vars(self))

    def view(self) -> Iterator[View]:
        pairs = " ".join(f"{word}:{colour}" for word, colour in zip(self.words, self.vector))
        yield Say(f"{self.id}  {pairs}")


@command("graph vectorize", section=SECTION, says=SAYS, reads="workspace", slow=True)
def graph_vectorize(
    workspace: Workspace,
    scope: Scope,
    selection: Selection,
    *,
    corpus: Annotated[list[Input] | None, "Take the colours from this input or workspace."] = None,
) -> Iterator[Embedding]:
    """Write each document as the colours of its words, with -1 for an unknown word.

    The colours are those of --corpus, or else of the workspace, or else of the input itself.
    --where and --by pick among the workspace's documents, whichever part those play.
    """
    own = not corpus and not workspace.named and not workspace.built.languages
    colouring = scope if own else replace(scope, inputs=corpus or (), text=None)
    other = GraphInput(workspace, colouring, None if corpus and scope.stored else selection)
    graph = None if own else other.graph()
    if scope.stored:
        given = GraphInput(workspace, scope, selection)
    else:
        given = GraphInput(workspace, replace(scope, label=None), None)
    ids, stream = given.identified()
    graph = graph or given.graph_of(stream)
    word = memoize(stream.words.__getitem__)
    for id, start, colours in zip(ids, stream.bounds.tolist(), graph.embed(stream)):
        codes = stream.codes[start : start + len(colours)].tolist()
        yield Embedding(id, [*map(word, codes)], colours.tolist())
