"""`graph colours`: what each colour's words have in common."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Annotated

import numpy as np

from textmine.api import (
    VIEW_ONLY,
    Document,
    Effect,
    Heat,
    Result,
    Say,
    Selection,
    Table,
    Top,
    UsageError,
    View,
    Workspace,
    command,
)
from textmine.toolkit.arrays import Ints, commonest, encode
from textmine.toolkit.files import check_output
from textmine.toolkit.plots import PICTURES, save
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .bigrams import BigramGraph
from .scope import GraphInput, Scope
from .structure import SAYS, SECTION, UPPER_BOUND
from .words import word_splitter

Tagged = tuple[str, str, str]
_EXAMPLES = 5
_PLOTTED = 40
_PLOTTED_TAGS = 10


@dataclass(frozen=True)
class Colour:
    """How many of a colour's distinct words have each part of speech and each entity type."""

    colour: int
    words: int
    examples: list[str]
    pos: dict[str, int]
    entities: dict[str, int]


@dataclass(frozen=True)
class Prediction:
    """How often a word's part of speech is guessed right: from its colour, and from nothing."""

    accuracy: float
    baseline: float


@dataclass(frozen=True)
class Colouring(Result):
    """`colours` is an upper bound on the chromatic number."""

    colours: int
    classes: list[Colour]
    pos_prediction: Prediction | None
    colouring: dict[str, int] = field(repr=False)
    shown: int = field(metadata=VIEW_ONLY, repr=False)

    def view(self) -> Iterator[View]:
        first = self.classes[: self.shown]
        more = f"; the first {len(first)} are shown" * (len(first) < self.colours)
        yield Say(f"{self.colours} colours{more}", "title")
        yield Table(
            [
                (c.colour, c.words, _shares(c.pos, c), _shares(c.entities, c), " ".join(c.examples))
                for c in first
            ],
            ["colour", "words", "parts of speech", "entities", "commonest"],
        )
        if guess := self.pos_prediction:
            yield from _plots(first)[:1]
            yield Say(
                f"A colour gives the part of speech of {guess.accuracy:.0%} of the words; "
                f"always guessing the commonest one gives {guess.baseline:.0%}."
            )
        yield Say(UPPER_BOUND, "quiet")


def _shares(counts: dict[str, int], colour: Colour) -> str:
    return ", ".join(f"{tag} {n / colour.words:.0%}" for tag, n in list(counts.items())[:2])


def _plots(classes: list[Colour]) -> list[Heat]:
    plots = []
    for title, counts in (
        ("Parts of speech", [c.pos for c in classes]),
        ("Entity types", [c.entities for c in classes]),
    ):
        totals = sum(map(Counter, counts), Counter[str]())
        tags = [tag for tag, _ in totals.most_common(_PLOTTED_TAGS)]
        shares = [[row.get(tag, 0) / c.words for tag in tags] for row, c in zip(counts, classes)]
        if tags:
            rows = [str(c.colour) for c in classes]
            plots.append(Heat(rows, tags, shares, f"{title}: share of each colour's words"))
    return plots


@command("graph colours", section=SECTION, says=SAYS, reads="workspace", slow=True)
def graph_colours(
    workspace: Workspace,
    scope: Scope,
    selection: Selection,
    *,
    tags: Annotated[bool, "Find parts of speech and entities; files need the models."] = True,
    out: Annotated[Path | None, "Plot to this .svg or .png file.", Effect.WRITES_FILES] = None,
    top: Top = 10,
) -> Colouring:
    """Colour the bigram graph, and show each colour's parts of speech and entity types."""
    if out:
        check_output(out, PICTURES)
    given = GraphInput(workspace, scope, selection)
    graph, usual = (
        given.memoized("tagged graph", lambda: _tagged(given)) if tags else (given.graph(), [])
    )
    pos, entities = usual or np.full((2, len(graph)), "", object)
    order = np.lexsort((-graph.counts, graph.colours))
    classes = [
        Colour(
            colour,
            len(nodes),
            [graph.words[node] for node in nodes[:_EXAMPLES]],
            *(dict(Counter(filter(None, of[nodes])).most_common()) for of in (pos, entities)),
        )
        for colour, nodes in enumerate(np.split(order, np.cumsum(np.bincount(graph.colours))[:-1]))
    ]
    if out:
        if not (plots := _plots(classes[: max(top, _PLOTTED)][:200])):
            raise UsageError("no word has a tag to plot", "leave out --no-tags, or give --lang")
        save(out, *plots)
    known = pos != ""
    prediction = _prediction(graph.colours[known], encode(pos[known].tolist())[1])
    colouring = dict(zip(graph.words, graph.colours.tolist()))
    return Colouring(len(classes), classes, prediction, colouring, top)


def _tagged(given: GraphInput) -> tuple[BigramGraph, list[np.ndarray]]:
    """The graph, and its nodes' usual parts of speech and entity types."""
    seen: Counter[Tagged] = Counter()

    def counted() -> Iterator[Document]:
        for document in given.documents():
            seen.update(_tags(given, document))
            yield document

    graph = given.graph_of(given.stream(counted()))
    return graph, _usual_tags(graph, seen)


def _tags(given: GraphInput, document: Document) -> Iterable[Tagged]:
    if not document.layers:
        return ()
    if given.scope.terms:
        return (
            (span.term, *(("PROPN", span.kind) if span.kind in NAMES else (span.kind, "")))
            for span in given.terms(document)
        )
    tokens, entities = document["tokens"], document["entities"]
    types = [""] * len(tokens)
    for (first, stop), kind in zip(entities.covering(tokens), entities["type"]):
        types[first:stop] = [kind] * (stop - first)
    return zip(tokens["form"], document["morphology"]["pos"], types)


def _usual_tags(graph: BigramGraph, seen: Counter[Tagged]) -> list[np.ndarray]:
    """Each node's commonest part of speech, and its commonest entity type, or ""."""
    split = word_splitter()
    votes: list[dict[str, dict[str, int]]] = [{}, {}]
    for (form, *tags), count in sorted(seen.items()):
        key = fold(form)
        for word in [key] if key in graph.nodes else split(form):
            for tally, tag in zip(votes, tags):
                counts = tally.setdefault(word, {})
                counts[tag] = counts.get(tag, 0) + count

    def usual(word: str, tally: dict[str, dict[str, int]]) -> str:
        # A tagger reads "king's" and "well-known" as several tokens.
        found = tally.get(word) or tally.get(word.partition("'")[0].rpartition("-")[2])
        return max(found, key=found.__getitem__) if found else ""

    return [np.array([usual(word, tally) for word in graph.words], object) for tally in votes]


def _prediction(colours: Ints, tags: Ints) -> Prediction | None:
    """Each half of the words is guessed from the other, or a lone word would predict itself."""
    if len(tags) < 2:
        return None
    odd = np.arange(len(tags)) % 2 == 1
    right = plain = 0
    for half in (odd, ~odd):
        usual = np.bincount(tags[half]).argmax()
        guesses = commonest(colours[half], tags[half], int(colours.max()) + 1)
        guesses[guesses < 0] = usual
        right += int((guesses[colours[~half]] == tags[~half]).sum())
        plain += int((tags[~half] == usual).sum())
    return Prediction(right / len(tags), plain / len(tags))
