"""`graph stats`, `graph core` and `graph follows`: a bigram graph's size and k-cores."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Bar,
    Effect,
    InputError,
    Limits,
    Point,
    Result,
    Say,
    Scatter,
    Selection,
    Table,
    Top,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.toolkit.arrays import Ints, Matrix, top_k
from textmine.toolkit.files import check_output, replacing
from textmine.toolkit.graphml import write_graphml
from textmine.toolkit.plots import PICTURES, save

from .bigrams import BigramGraph
from .scope import GraphInput, Scope

SAYS = Path(__file__).parent
SECTION = "Bigram graph"
UPPER_BOUND = "The number of colours is an upper bound on the chromatic number."
_SHOWN_IN_TERMINAL, _SHOWN_IN_FILE = 30, 60


@dataclass(frozen=True)
class GraphStats(Result):
    """`edges` counts distinct directed bigrams. `colours` bounds the chromatic number above."""

    documents: int
    words: int
    nodes: int
    edges: int
    colours: int
    max_core: int
    core_nodes: int

    def view(self) -> Iterator[View]:
        yield Table([(name.replace("_", " "), value) for name, value in vars(self).items()])
        yield Say(UPPER_BOUND, "quiet")


@command("graph stats", section=SECTION, says=SAYS, reads="workspace", slow=True)
def graph_stats(
    workspace: Workspace,
    scope: Scope,
    selection: Selection,
    *,
    out: Annotated[
        Path | None, "Write the graph to this .graphml file.", Effect.WRITES_FILES
    ] = None,
) -> GraphStats:
    """Measure the bigram graph of the workspace or of files: size, colours, deepest core."""
    if out:
        check_output(out, [".graphml"])
    graph = GraphInput(workspace, scope, selection).graph()
    if out:
        export(out, graph, np.arange(len(graph)))
    return GraphStats(
        documents=len(graph.stream.bounds) - 1,
        words=len(graph.stream.codes),
        nodes=len(graph),
        edges=len(graph.weights),
        colours=graph.colour_count,
        max_core=graph.max_core,
        core_nodes=len(graph.core()),
    )


def export(path: Path, graph: BigramGraph, nodes: Ints) -> None:
    keys = {"label": str, "count": int, "colour": int, "core": int}
    numbers = (column[nodes].tolist() for column in (graph.counts, graph.colours, graph.cores))
    rows = zip((graph.words[node] for node in nodes), *numbers)
    edges = zip(*(np.ascontiguousarray(column).data for column in graph.among(nodes)))
    write_graphml(
        path,
        (dict(zip(keys, row)) for row in rows),
        ((tail, head, {"weight": weight}) for tail, head, weight in edges),
        node_keys=keys,
        edge_keys={"weight": int},
    )


@dataclass(frozen=True)
class Bigram:
    first: str
    second: str
    count: int


@dataclass(frozen=True)
class Core(Result):
    """All the core's `words`, commonest first. `coverage` is their share of the running words."""

    k: int
    max_core: int
    nodes: int
    edges: int
    coverage: float
    words: list[str]
    bigrams: list[Bigram]
    graph: BigramGraph = field(metadata=VIEW_ONLY, repr=False, compare=False)

    def view(self) -> Iterator[View]:
        yield Say(
            f"{self.k}-core: {self.nodes:,} of {len(self.graph):,} words, {self.edges:,} bigrams, "
            f"{self.coverage:.0%} of the text",
            "title",
        )
        yield _picture(self.graph, self.k, _SHOWN_IN_TERMINAL)
        yield Table([(f"{b.first} {b.second}", b.count) for b in self.bigrams], ["bigram", "count"])


@command("graph core", section=SECTION, says=SAYS, reads="workspace", slow=True)
def graph_core(
    workspace: Workspace,
    scope: Scope,
    selection: Selection,
    *,
    k: Annotated[int | None, "The least degree. Without it, the largest.", Limits(0)] = None,
    out: Annotated[
        Path | None, "Write the words (.txt), a picture or .graphml.", Effect.WRITES_FILES
    ] = None,
    top: Top = 10,
) -> Core:
    """Summarise a corpus by its k-core: the words with at least k neighbours among each other."""
    if out:
        check_output(out, [".txt", *PICTURES, ".graphml"])
    graph = GraphInput(workspace, scope, selection).graph()
    k = graph.max_core if k is None else k
    if k > graph.max_core:
        failure = InputError if selection.title else UsageError  # Other groups may have one.
        raise failure(f"the {k}-core is empty", f"the largest k is {graph.max_core}")
    nodes = graph.core(k)
    words = [graph.words[node] for node in nodes.tolist()]
    tails, heads, weights = graph.among(nodes)
    if out and out.suffix.lower() == ".txt":
        with replacing(out) as partial:
            partial.write_text("".join(f"{word}\n" for word in words), encoding="utf-8")
    elif out and out.suffix.lower() == ".graphml":
        export(out, graph, nodes)
    elif out:
        save(out, _picture(graph, k, _SHOWN_IN_FILE))
    bigrams = [
        Bigram(words[tails[edge]], words[heads[edge]], int(weights[edge]))
        for edge in top_k(weights.astype(float), top)
    ]
    coverage = float(graph.counts[nodes].sum() / graph.counts.sum())
    return Core(k, graph.max_core, len(nodes), len(weights), coverage, words, bigrams, graph)


def _picture(graph: BigramGraph, k: int, most: int) -> Scatter:
    """The core around its commonest word. A core is dense, so only the strongest edges show."""
    core = graph.core(k)
    nodes = core[: 10 * most]
    ties = graph.weights_between(nodes)
    ties += ties.T
    np.fill_diagonal(ties, 0)
    chosen = [0]
    while len(chosen) < min(most, len(nodes)):
        pull = ties[chosen].sum(axis=0)
        pull[chosen] = -1
        chosen.append(int(pull.argmax()))
    nodes = nodes[chosen]
    ties = ties[np.ix_(chosen, chosen)] / np.sqrt(graph.counts[nodes])
    closest = ((a, int(b)) for a, row in enumerate(ties) for b in top_k(row, 2) if row[b])
    edges = sorted({(min(pair), max(pair)) for pair in closest})
    places = _stress_layout(len(nodes), edges).tolist()
    points = [Point(x, y, graph.words[node]) for (x, y), node in zip(places, nodes)]
    return Scatter(points, edges, f"{len(nodes)} of the {k}-core's {len(core):,} words")


def _stress_layout(size: int, edges: list[tuple[int, int]]) -> Matrix:
    """Points as far apart as the nodes are in the graph: Kamada-Kawai stress, by majorization."""
    distances = np.where(np.eye(size), 0, np.inf)
    for a, b in edges:
        distances[a, b] = distances[b, a] = 1
    for through in range(size):  # Floyd-Warshall.
        distances = np.minimum(distances, distances[:, through, None] + distances[through])
    distances = distances.clip(max=distances[np.isfinite(distances)].max() + 1)
    weights = 1 / distances.clip(1) ** 2
    inverse_laplacian = np.linalg.pinv(np.diag(weights.sum(axis=1)) - weights, 1e-9)
    points = np.random.default_rng(0).normal(size=(size, 3))
    for step in range(300):
        offsets = points[:, None] - points
        lengths = np.sqrt(np.einsum("abx,abx->ab", offsets, offsets))
        pull = weights * distances / np.maximum(lengths, 1e-9)
        points = inverse_laplacian @ np.einsum("ab,abx->ax", pull, offsets)
        # Branches untangle through a third dimension, which then shrinks away.
        points[:, 2] *= min(max(2 - step / 100, 0), 1)
    return points[:, :2]


@dataclass(frozen=True)
class Follower:
    term: str
    score: float
    count: int


@dataclass(frozen=True)
class Followers(Result):
    """The words that come next. A `score` is a share of all that do."""

    answers_in = "words"
    word: str
    words: list[Follower]

    def view(self) -> Iterator[View]:
        yield Say(f"{self.word} →" + " nothing follows it" * (not self.words), "title")
        yield Table([(word.term, word.count, Bar(word.score)) for word in self.words])


@command("graph follows", section=SECTION, says=SAYS, reads="workspace", slow=True)
def graph_follows(
    workspace: Workspace, word: str, scope: Scope, selection: Selection, *, top: Top = 10
) -> Followers:
    """List the words that usually follow a word or phrase.

    These are mostly function words. `collocates` gives the words that go with it.
    """
    given = GraphInput(workspace, scope, selection)
    graph = given.graph()
    asked = given.phrase(word)
    if not asked or (phrase := graph.nodes(asked)).min() < 0:
        raise InputError(
            f'the graph has no "{word[:80]}"', "ask for a word in a form that the corpus uses"
        )
    if len(phrase) == 1:
        edges, nodes = graph.edges_at(phrase, False)
        counts = graph.weights[edges]
    else:
        nodes, counts = np.unique(graph.stream.after(phrase.tolist()), return_counts=True)
    total = int(counts.sum())
    found = [
        Follower(graph.words[nodes[place]], int(counts[place]) / total, int(counts[place]))
        for place in top_k(counts.astype(float), top)
    ]
    return Followers(" ".join(asked), found)
