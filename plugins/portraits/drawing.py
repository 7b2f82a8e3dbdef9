"""A portrait as a file: JSON, GraphML or a picture."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from textmine.api import UsageError, printable, to_json
from textmine.toolkit.files import replacing
from textmine.toolkit.graphml import write_graphml
from textmine.toolkit.plots import PICTURES, figure
from textmine.toolkit.strings import shortened

FORMATS = (".json", ".graphml", *PICTURES)
_MOST_TERMS = 1_500
_LONGEST_LABEL = 28


@dataclass(frozen=True)
class Branch:
    """A term of a portrait. A neighbour's weight is its parent's times their closeness."""

    term: str
    weight: float
    neighbours: list["Branch"] = field(default_factory=list)


def write_portrait(path: Path, title: str, branches: Sequence[Branch], data: object) -> None:
    if path.suffix.lower() == ".json":
        with replacing(path) as partial:
            partial.write_text(to_json(data) + "\n", encoding="utf-8")
    elif path.suffix.lower() == ".graphml":
        _graph(path, branches)
    else:
        alone = len(branches) == 1 and branches[0].term == title
        _picture(path, title, branches[0].neighbours if alone else branches)


def _walk(
    branches: Sequence[Branch], parent: Branch | None = None, level: int = 0
) -> Iterator[tuple[Branch, Branch | None, int]]:
    for branch in branches:
        yield branch, parent, level
        yield from _walk(branch.neighbours, branch, level + 1)


def _graph(path: Path, branches: Sequence[Branch]) -> None:
    """A term under several roots is one node, with its weights added, at its highest level."""
    nodes: dict[str, dict[str, Any]] = {}
    edges = {}
    for branch, parent, level in _walk(branches):
        node = nodes.setdefault(branch.term, {"label": branch.term, "weight": 0.0, "level": level})
        node.update(weight=node["weight"] + branch.weight, level=min(level, node["level"]))
        if parent:
            edges[parent.term, branch.term] = {"weight": branch.weight / parent.weight}
    places = {term: place for place, term in enumerate(nodes)}
    write_graphml(
        path,
        nodes.values(),
        ((places[a], places[b], values) for (a, b), values in edges.items()),
        node_keys={"label": str, "weight": float, "level": int},
        edge_keys={"weight": float},
    )


def _picture(path: Path, title: str, branches: Sequence[Branch]) -> None:
    """A ring for each level, around the title."""
    walked = list(_walk(branches))
    if len(walked) > _MOST_TERMS:
        raise UsageError(
            f"a picture holds up to {_MOST_TERMS:,} terms, not {len(walked):,}",
            "lower --depth, --width or --top, or write .graphml",
        )
    leaves = [branch for branch, _, _ in walked if not branch.neighbours]
    angles = {
        id(leaf): math.tau * (0.25 - (i + 0.5) / len(leaves)) for i, leaf in enumerate(leaves)
    }
    for branch, _, _ in reversed(walked):
        if below := [angles[id(other)] for other in branch.neighbours]:
            angles[id(branch)] = sum(below) / len(below)
    rings = 1 + max((level for _, _, level in walked), default=0)
    # In inches: rings are a label apart, and the outermost has a line's height for each leaf.
    step = max(1.8, 0.16 * len(leaves) / math.tau / rings)
    reach = step * rings + 2
    heaviest = max((branch.weight for branch in branches), default=1.0)
    backing = {"facecolor": "white", "edgecolor": "none", "alpha": 0.8, "pad": 0.8}

    def point(branch: Branch | None, level: float) -> complex:
        angle = angles.get(id(branch), 0.0)
        return step * (level + 1) * complex(math.cos(angle), math.sin(angle))

    with figure(path, 2 * reach, 2 * reach) as canvas:
        axes = canvas.add_subplot(xlim=(-reach, reach), ylim=(-reach, reach), aspect="equal")
        axes.axis("off")
        root = -1
        for branch, parent, level in walked:
            root += not level
            here, there = point(branch, level), point(parent, level - 1)
            colour, share = f"C{root % 10}", branch.weight / heaviest
            axes.plot(
                [there.real, here.real],
                [there.imag, here.imag],
                c=colour,
                lw=0.5 + 2 * share,
                alpha=0.35,
            )
            axes.plot(here.real, here.imag, "o", c=colour, ms=3 + 7 * share)
            label, left = point(branch, level + 0.1 / step), here.real < 0
            axes.text(
                label.real,
                label.imag,
                printable(shortened(branch.term, _LONGEST_LABEL)),
                rotation=math.degrees(angles[id(branch)]) + 180 * left,
                rotation_mode="anchor",
                ha="right" if left else "left",
                va="center",
                size=8.5 if level else 10.5,
                weight="normal" if level else "bold",
                bbox=backing,
            )
        name = printable(shortened(title, _LONGEST_LABEL))
        axes.text(0, 0, name, ha="center", va="center", size=12, weight="bold", bbox=backing)
