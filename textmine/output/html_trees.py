"""A tree as a wheel where there is room for one, and as an outline elsewhere."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import cos, radians, sin
from textwrap import wrap
from typing import TYPE_CHECKING

from textmine.output.html_tags import Html, tag
from textmine.output.views import Tree

if TYPE_CHECKING:
    from textmine.output.html import HtmlRenderer

# A character's width in pixels, a little above the mean.
CHARACTER = 7.4
# The radii of a wheel's rings, by their number.
_RINGS = {2: (110, 320), 3: (66, 214, 352)}
_FEWEST_LEAVES, _MOST_LEAVES, _MOST_SPOKES, _LONGEST_LABEL = 12, 110, 16, 22
# An inner ring has room for two lines of so many characters.
_LINE = 14


def shortened(labels: Sequence[str], most: int) -> list[str]:
    """Long labels without their ends or else their middles, but never so that two read the same."""
    found = {label: label for label in labels}
    for head in (most // 3, most - 1):
        cut = {
            label: f"{label[:head]}…{label[len(label) + head + 1 - most :]}"
            for label in found
            if len(label) > most
        }
        uses = Counter(cut.values())
        found |= {label: short for label, short in cut.items() if uses[short] == 1}
    return [found[label] for label in labels]


def tree(html: "HtmlRenderer", view: Tree) -> Html:
    heaviest = max((branch.weight or 0 for branch in view.branches), default=0) or 1
    items = (
        tag(
            "li",
            tag("b", html.text(branch.label), _weight(html, branch)),
            None if branch.weight is None else html.bar(branch.weight / heaviest, colour),
            _outline(html, branch.branches),
        )
        for colour, branch in enumerate(view.branches)
    )
    fits = _FEWEST_LEAVES <= _leaves(view) <= _MOST_LEAVES and len(view.branches) <= _MOST_SPOKES
    wheel = _wheel(html, view, heaviest) if fits and _depth(view) in _RINGS else None
    return html.figure(view.label, wheel, tag("ul", items, class_="tm-outline"))


def _weight(html: "HtmlRenderer", view: Tree) -> Html | None:
    return None if view.weight is None else tag("small", html.number(float(view.weight)))


def _outline(html: "HtmlRenderer", branches: Sequence[Tree]) -> Html | None:
    items = [tag("li", html.text(b.label), _outline(html, b.branches)) for b in branches]
    last = not any(branch.branches for branch in branches)
    return tag("ul", items, class_="tm-leaves" if last else None) if items else None


def _leaves(view: Tree) -> int:
    return sum(map(_leaves, view.branches)) or 1


def _depth(view: Tree) -> int:
    return max((1 + _depth(branch) for branch in view.branches), default=0)


def _labels(view: Tree) -> list[str]:
    return [label for branch in view.branches for label in (branch.label, *_labels(branch))]


def _wheel(html: "HtmlRenderer", view: Tree, heaviest: float) -> Html:
    """Each label lies along its ray, and its branches start where it ends."""
    rings, every = _RINGS[_depth(view)], _labels(view)
    short = dict(zip(every, shortened(every, _LONGEST_LABEL)))
    step = 360 / (_leaves(view) + len(view.branches))

    def spoke(node: Tree, level: int, first: float, origin: tuple[float, float]) -> Iterator[Html]:
        angle, ring = (first + _leaves(node) / 2) * step - 90, rings[level]
        lines, middle = wrap(node.label, _LINE, break_long_words=False), (origin[0] + ring) / 2
        if not node.branches or len(lines) != 2 or len(node.label) > 2 * _LINE:
            lines = [short[node.label]]
        bends = f"{_at(middle, origin[1] if level else angle)} {_at(middle, angle)}"
        yield tag("path", d=f"M{_at(*origin)}C{bends} {_at(ring, angle)}")
        share = min(max((node.weight or 0) / heaviest, 0), 1)
        radius, left = 2 + 5 * share**0.5, angle > 90
        x, lift = f"{(radius + 4) * (-1 if left else 1):.0f}", 0.84 - len(lines) / 2
        text = tag(
            "text",
            (tag("tspan", line, x=x, y=f"{lift + n:.2f}em") for n, line in enumerate(lines)),
            transform="rotate(180)" if left else None,
            text_anchor="end" if left else None,
        )
        parts = tag("title", node.label), tag("circle", r=f"{radius:.1f}"), text
        placed = f"rotate({angle:.1f}) translate({ring})"
        yield html.link([node.label], tag("g", parts, transform=placed, class_=f"tm-ring{level}"))
        for branch in node.branches:
            length = radius + 10 + CHARACTER * max(map(len, lines))
            end = min(ring + length, rings[level + 1] - 14)
            yield from spoke(branch, level + 1, first, (end, angle))
            first += _leaves(branch)

    spokes, first = [], 0.5
    for colour, branch in enumerate(view.branches):
        spokes.append(tag("g", spoke(branch, 0, first, (0, 0)), class_=f"c{colour % 10}"))
        first += _leaves(branch) + 1
    hub = tag("circle", r=9, class_="tm-hub")
    return tag("svg", spokes, hub, viewBox="-505 -495 1010 990", class_="tm-wheel")


def _at(radius: float, angle: float) -> str:
    return f"{radius * cos(radians(angle)):.0f},{radius * sin(radians(angle)):.0f}"
