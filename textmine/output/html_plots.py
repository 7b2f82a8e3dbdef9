"""Charts and scatter plots as SVG. Places are in per cent, so text keeps its size at any width."""

from collections import Counter
from collections.abc import Iterator, Sequence
from math import ceil, floor, isfinite, log10
from typing import TYPE_CHECKING

from textmine.output.html_tags import Html, tag
from textmine.output.html_trees import CHARACTER, shortened, tree
from textmine.output.views import Chart, Histogram, Point, Ref, Scatter, Tree

if TYPE_CHECKING:
    from textmine.output.html import HtmlRenderer

_MOST_MARKS, _MOST_TICKS, _LONGEST_TICK, _LONGEST_LABEL = 500, 8, 12, 24
# As the style sheet has them, in pixels: the least width of a wide and of a narrow scatter plot,
# and their heights by how many labels there are.
_WIDTHS = {"w": 680, "n": 310}
_RETRIES, _FEW_HIDDEN = 8, 4
_HEIGHTS = {"few": (380, 380), "some": (600, 600), "crowded": (600, 820)}
_LINE = 15

Box = tuple[float, float, float, float]


def plot(html: "HtmlRenderer", view: Chart | Histogram | Scatter | Tree) -> Html:
    match view:
        case Tree():
            return tree(html, view)
        case Scatter():
            return _scatter(html, view)
        case Histogram():
            shares = {
                name: [count / max(sum(counts), 1) for count in counts]
                for name, counts in view.counts.items()
            }
            view = Chart([f"{edge:.2g}" for edge in view.edges[:-1]], shares, view.title)
    drawn = _course(html, view) if view.ordered else _bars(html, view)
    return html.figure(view.title, _legend(html, list(view.series)), drawn)


def _legend(html: "HtmlRenderer", names: Sequence[str]) -> Html | None:
    keys = [tag("li", html.text(n), class_=f"c{i % 10}") for i, n in enumerate(names) if n]
    return tag("ul", keys, class_="tm-legend") if len(names) > 1 else None


def _known(values: Sequence[float | None]) -> list[tuple[int, float]]:
    return [(at, v) for at, v in enumerate(values) if v is not None and isfinite(v)]


def _amount(html: "HtmlRenderer", value: float) -> str:
    return html.number(value, 0 if value == int(value) or abs(value) >= 100 else 2)


def _bars(html: "HtmlRenderer", view: Chart) -> Html:
    """A label is written in full, above its bars."""
    series = {name: dict(_known(values)) for name, values in view.series.items()}
    most = max((abs(v) for values in series.values() for v in values.values()), default=0) or 1

    def row(at: int, label: str) -> Iterator[Html]:
        for colour, (name, values) in enumerate(series.items()):
            value = values.get(at)
            amount = tag("b", None if value is None else _amount(html, value))
            named = tag("span", None if colour else label)
            bar = html.bar(abs(value or 0) / most, colour)
            yield html.link([name, label], tag("div", named, amount, bar))

    return tag("ol", (tag("li", row(*item)) for item in enumerate(view.labels)), class_="tm-bars")


def _course(html: "HtmlRenderer", view: Chart) -> Html:
    """Columns for one series, and lines for several."""
    size, series = max(len(view.labels), 1), {n: _known(v) for n, v in view.series.items()}
    levels = _levels([0, *(value for known in series.values() for _, value in known)])
    columns = len(series) == 1 and size <= _MOST_MARKS

    def y(value: float) -> float:
        return 100 * (levels[-1] - value) / (levels[-1] - levels[0])

    def mark(at: int, value: float) -> Iterator[Html]:
        if columns:
            yield tag("rect", x=_pc(100 * at / size), width=_pc(100 / size), height="100%")
            top, bottom = sorted((y(value), y(0)))
            place = {"x": _pc(100 * (at + 0.1) / size), "width": _pc(80 / size), "y": _pc(top)}
            yield tag("rect", **place, height=_pc(bottom - top), rx=2, class_="tm-column")
        else:
            yield tag("circle", cx=_pc(100 * (at + 0.5) / size), cy=_pc(y(value)), r=3)

    def drawn(name: str, known: list[tuple[int, float]]) -> Iterator[Html]:
        if not columns:
            points = " ".join(f"{at + 0.5},{y(value):.2f}" for at, value in known)
            line = tag("polyline", points=points)
            yield tag("svg", line, viewBox=f"0 0 {size} 100", preserveAspectRatio="none")
        for at, value in known if size <= _MOST_MARKS else ():
            told = " · ".join(filter(None, (view.labels[at], name, _amount(html, value))))
            shape = tag("g", tag("title", told), mark(at, value))
            yield html.link([name, view.labels[at]] if value else [], shape, aria_label=told)

    grid = (
        (
            tag("line", x2="100%", y1=_pc(y(level)), y2=_pc(y(level))),
            tag("text", _amount(html, level), x=-6, y=_pc(y(level)), dy=4, text_anchor="end"),
        )
        for level in levels
    )
    every = ceil(size / _MOST_TICKS)
    ticks = (
        tag("text", label, x=_pc(100 * (n * every + 0.5) / size), y="100%", dy=18)
        for n, label in enumerate(shortened(view.labels[::every], _LONGEST_TICK))
    )
    picture = tag(
        "svg",
        tag("g", grid, class_="tm-grid"),
        tag("g", ticks, class_="tm-ticks" + " tm-many" * (size > 3)),
        (tag("g", drawn(*item), class_=f"c{n % 10}") for n, item in enumerate(series.items())),
        class_="tm-dense" if size > 40 else None,
    )
    return tag("div", picture, class_="tm-course")


def _levels(values: list[float]) -> list[float]:
    """Round numbers, a few even steps apart, that span the values."""
    low, high = min(values), max(values)
    rough = (high - low or 1) / 4
    if all(value == int(value) for value in values):
        rough = max(rough, 1)
    step = next(s for n in (1, 2, 5, 10) if (s := n * 10 ** floor(log10(rough))) >= rough)
    first = floor(low / step)
    return [round(n * step, 12) for n in range(first, max(ceil(high / step), first + 1) + 1)]


def _scatter(html: "HtmlRenderer", view: Scatter) -> Html:
    points = view.points
    xs, ys = _scaled([p.x for p in points]), _scaled([-p.y for p in points])
    sizes = Counter(point.group for point in points)
    groups = sorted(filter(None, sizes), key=lambda group: -sizes[group])
    # Beside named groups, the points of none are grey.
    colours = {"": 9 * bool(groups)} | {group: number % 10 for number, group in enumerate(groups)}
    labels = shortened([point.label for point in points], _LONGEST_LABEL)
    radii = [(3.5 if len(points) > 500 else 5) + 9 * point.size for point in points]
    kind = "few" if len(points) < 12 else "crowded" if sum(map(bool, labels)) > 20 else "some"
    sides = [_sides(xs, ys, radii, labels, *size) for size in zip(_WIDTHS.values(), _HEIGHTS[kind])]

    def mark(at: int, point: Point) -> Html:
        told = point.label.hint if isinstance(point.label, Ref) else ""
        told = told or str(point.label)
        placed = " ".join(f"{width}{found[at]}" for width, found in zip(_WIDTHS, sides))
        # A label's distance from its dot is in ems, by a font size that the label then undoes.
        label = tag("g", tag("text", labels[at]), font_size=f"{radii[at] + 3:.0f}", class_=placed)
        shape = tag(
            "svg",
            tag("title", told) if told else None,
            tag("circle", r=f"{radii[at]:.1f}"),
            label if labels[at] else None,
            x=_pc(xs[at]),
            y=_pc(ys[at]),
            class_=f"c{colours[point.group]}",
        )
        return html.link([point.label], shape, aria_label=told or None, title=None)

    edges = (
        tag("line", x1=_pc(xs[a]), y1=_pc(ys[a]), x2=_pc(xs[b]), y2=_pc(ys[b]))
        for a, b in view.edges
    )
    picture = tag("svg", edges, (mark(*item) for item in enumerate(points)))
    drawn = tag("div", picture, class_=f"tm-scatter tm-{kind}")
    return html.figure(view.title, _legend(html, groups), drawn)


def _sides(
    xs: list[float], ys: list[float], radii: list[float], labels: list[str], wide: int, high: int
) -> list[str]:
    """Each label's side: the first where it fits at this size, or else "x"."""
    spots = [(x * wide / 100, y * high / 100, r) for x, y, r in zip(xs, ys, radii)]
    order = [at for at, label in enumerate(labels) if label]
    found = again = _placed(spots, labels, order, wide)
    # Where only a few are left out, all may fit if those choose first.
    for _ in range(_RETRIES):
        if not 0 < sum(again[at] == "x" for at in order) <= _FEW_HIDDEN:
            break
        order.sort(key=lambda at: again[at] != "x")
        again = _placed(spots, labels, order, wide)
    return again if all(again[at] != "x" for at in order) else found


def _placed(
    spots: list[tuple[float, float, float]], labels: list[str], order: list[int], wide: int
) -> list[str]:
    taken: list[Box] = [(x - r, y - r, x + r, y + r) for (x, y, r), n in zip(spots, labels) if n]
    found = ["x"] * len(labels)
    for at in order:
        (x, y, r), label = spots[at], labels[at]
        length, gap = CHARACTER * len(label), r + 3
        corners = {
            "b": (x - length / 2, y + gap),
            "t": (x - length / 2, y - gap - _LINE),
            "r": (x + gap, y - _LINE / 2),
            "l": (x - gap - length, y - _LINE / 2),
            "s": (x - gap, y + gap),
            "e": (x + gap - length, y + gap),
            "u": (x - gap, y - gap - _LINE),
            "v": (x + gap - length, y - gap - _LINE),
        }
        boxes = {side: (a, b, a + length, b + _LINE) for side, (a, b) in corners.items()}
        free = (
            side
            for side, box in boxes.items()
            if box[0] >= -8 and box[2] <= wide + 8 and not any(_overlap(box, o) for o in taken)
        )
        found[at] = side = next(free, "x")
        taken += [boxes[side]] if side in boxes else []
    return found


def _overlap(a: Box, b: Box) -> bool:
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def _scaled(values: list[float]) -> list[float]:
    low, high = min(values, default=0), max(values, default=0)
    return [50 + 90 * (value - (low + high) / 2) / (high - low or 1) for value in values]


def _pc(value: float) -> str:
    return f"{value:.2f}%"
