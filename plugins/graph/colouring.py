"""`graph colours`: what each colour's words have in common."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Annotated, Any

import numpy as np

from textmine.api import (
    VIEW_ONLY,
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
from textmine.toolkit.arrays import Artifact, Ints, top_k
from textmine.toolkit.files import check_output
from textmine.toolkit.json_rows import dumps
from textmine.toolkit.plots import PICTURES, save

from .bigrams import BigramGraph
from .scope import GraphInput, Scope
from .structure import SAYS, SECTION, UPPER_BOUND
from .tags import ENTITIES, POS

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
    graph: BigramGraph = field(metadata=VIEW_ONLY, repr=False, compare=False)
    shown: int = field(metadata=VIEW_ONLY, repr=False)

    @cached_property
    def colouring(self) -> dict[str, int]:
        """Each word's colour."""
        return dict(zip(self.graph.words, self.graph.colours.tolist()))

    def as_dict(self) -> dict[str, Any]:
        return {**super().as_dict(), "colouring": self.colouring}

    def json_pieces(self) -> Iterator[str]:
        """The JSON of `as_dict`, with no dictionary of all the words."""
        yield dumps(super().as_dict())[:-1] + ', "colouring": '
        yield str(self.graph.colouring_json.data, "utf-8", "surrogatepass")
        yield "}"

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
    graph, usual = given.tagged_graph() if tags else (given.graph(), {})
    order = np.argsort(graph.colours.astype(np.min_scalar_type(graph.colour_count)), kind="stable")
    classes = [
        Colour(
            colour,
            len(nodes),
            [
                graph.words[node]
                for node in nodes[top_k(graph.counts[nodes].astype(float), _EXAMPLES)]
            ],
            *(_counts(usual, name, nodes) for name in (POS, ENTITIES)),
        )
        for colour, nodes in enumerate(np.split(order, np.cumsum(np.bincount(graph.colours))[:-1]))
    ]
    if out:
        if not (plots := _plots(classes[: max(top, _PLOTTED)][:200])):
            raise UsageError("no word has a tag to plot", "leave out --no-tags, or give --lang")
        save(out, *plots)
    known = usual[POS] > 0 if tags else None
    prediction = _prediction(graph.colours[known], usual[POS][known]) if tags else None
    return Colouring(len(classes), classes, prediction, graph, top)


def _counts(tags: Artifact, name: str, nodes: Ints) -> dict[str, int]:
    """How many of these nodes have each tag, the commonest first."""
    counts = np.bincount(tags[name][nodes]).tolist() if name in tags else []
    found = Counter({tag: n for tag, n in zip(tags.get(f"{name}.names", ()), counts) if tag and n})
    return dict(found.most_common())


def _prediction(colours: Ints, tags: Ints) -> Prediction | None:
    """Each half of the words is guessed from the other, or a lone word would predict itself."""
    if len(tags) < 2:
        return None
    size, right, plain = (int(colours.max()) + 1, int(tags.max()) + 1), 0, 0
    pairs = colours * size[1] + tags
    odd, even = (np.bincount(pairs[n::2], minlength=np.prod(size)).reshape(size) for n in (1, 0))
    for known, asked in ((odd, even), (even, odd)):
        usual = known.sum(axis=0).argmax()
        guesses = np.where(known.any(axis=1), known.argmax(axis=1), usual)
        right += int(asked[np.arange(len(asked)), guesses].sum())
        plain += int(asked[:, usual].sum())
    return Prediction(right / len(tags), plain / len(tags))
