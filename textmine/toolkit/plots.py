"""Pictures as SVG or PNG, with matplotlib."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from textmine.output.render import printable
from textmine.output.views import Chart, Heat, Histogram, Picture, Scatter, Shaded, traffic_light
from textmine.toolkit.files import replacing

if TYPE_CHECKING:
    from matplotlib.axes import Axes
    from matplotlib.figure import Figure

PICTURES = (".svg", ".png")
_PIECES_A_ROW, _MOST_TICKS, _MOST_BARS = 6, 9, 40


@contextmanager
def figure(path: Path, width: float = 8, height: float = 5) -> Iterator["Figure"]:
    """A figure of that many inches, saved when the block ends. `$` in its text is just text."""
    from matplotlib import rc_context
    from matplotlib.figure import Figure

    style = rc_context(
        {
            "text.parse_math": False,
            "svg.fonttype": "none",
            "svg.hashsalt": "textmine",
            "axes.spines.top": False,
            "axes.spines.right": False,
        }
    )
    with replacing(path, PICTURES) as partial, style, warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        canvas = Figure((width, height), dpi=130, layout="constrained")
        yield canvas
        canvas.savefig(partial, metadata={"Date": None} if path.suffix.lower() == ".svg" else None)


def save(path: Path, *pictures: Picture) -> None:
    """Draw views to a file: side by side, or sentences one under another."""
    widths, heights = zip(*map(_inches, pictures))
    stacked = isinstance(pictures[0], Shaded)
    size = (max(widths), sum(heights)) if stacked else (sum(widths), max(heights))
    with figure(path, *size) as canvas:
        shape = (len(pictures), 1) if stacked else (1, len(pictures))
        ratios = {"height_ratios": heights} if stacked else {"width_ratios": widths}
        panels = canvas.subplots(*shape, squeeze=False, gridspec_kw=ratios).flat
        for axes, picture in zip(panels, pictures):
            axes.set_title(_label(picture.title, 90), loc="left", fontsize=11)
            match picture:
                case Heat():
                    _heat(axes, picture)
                case Scatter():
                    _scatter(axes, picture)
                case Histogram():
                    _histogram(axes, picture)
                case Shaded():
                    _shaded(axes, picture)
                case Chart():
                    _chart(axes, picture)


def _inches(picture: Picture) -> tuple[float, float]:
    match picture:
        case Heat():
            return min(3 + 0.4 * len(picture.columns), 20), min(2.5 + 0.22 * len(picture.rows), 30)
        case Scatter() if not any(point.label for point in picture.points):
            return 11, 5
        case Scatter():
            return (11, 9) if sum(bool(p.label) for p in picture.points) > 40 else (7, 6)
        case Shaded():
            return 10, 0.5 + 0.7 * -(-len(picture.pieces) // _PIECES_A_ROW)
    return 8, 5


def _label(text: str, most: int = 30) -> str:
    return printable(text if len(text) <= most else "…" + text[1 - most :])


def _heat(axes: "Axes", view: Heat) -> None:
    axes.imshow(view.values, cmap="Blues", vmin=0, vmax=1, aspect="auto")
    axes.set_xticks(range(len(view.columns)), map(_label, view.columns), rotation=45, ha="right")
    axes.set_yticks(range(len(view.rows)), map(_label, view.rows))
    for y, row in enumerate(view.values if len(view.columns) <= 30 else ()):
        for x, value in enumerate(row):
            ink = "white" if value > 0.6 else "black" if value else "0.7"
            axes.text(x, y, f"{value:.2f}", ha="center", va="center", fontsize=7, color=ink)


def _scatter(axes: "Axes", view: Scatter) -> None:
    for ends in view.edges:
        a, b = (view.points[end] for end in ends)
        axes.plot((a.x, b.x), (a.y, b.y), color="0.8", linewidth=1, zorder=0)
    groups = dict.fromkeys(point.group for point in view.points)
    for group in groups:
        xs, ys, labels = zip(*((p.x, p.y, p.label) for p in view.points if p.group == group))
        axes.scatter(xs, ys, s=22 if any(labels) else 4, linewidths=0, label=_label(group))
    for point in view.points:
        if point.label:
            place = (point.x, point.y)
            axes.annotate(_label(point.label), place, (3, 3), textcoords="offset points", size=9)
    if len(groups) > 1:
        axes.legend(frameon=False)
    axes.margins(0.08)
    axes.set_axis_off()


def _histogram(axes: "Axes", view: Histogram) -> None:
    for name, counts in view.counts.items():
        shares = [count / max(sum(counts), 1) for count in counts]
        axes.stairs(shares, view.edges, fill=True, alpha=0.5, label=_label(name))
    axes.set_ylabel("share")
    axes.legend(frameon=False)


def _chart(axes: "Axes", view: Chart) -> None:
    """Lines over ordered labels, and else bars, of which only the first fit."""
    labels = [*map(_label, view.labels if view.ordered else view.labels[:_MOST_BARS])]
    places, thick = range(len(labels)), 0.8 / max(len(view.series), 1)
    for number, (name, given) in enumerate(view.series.items()):
        values = [float("nan") if value is None else value for value in given[: len(labels)]]
        if view.ordered:
            axes.plot(places, values, marker="o", markersize=2.5, linewidth=1.3, label=_label(name))
        else:
            offset = thick * (number + 0.5) - 0.4
            axes.barh([place + offset for place in places], values, thick, label=_label(name))
    if view.ordered:
        steps = (step * 10**power for power in range(9) for step in (1, 2, 5))
        every = next(step for step in steps if len(labels) <= step * _MOST_TICKS)
        axes.set_xticks(places[::every], labels[::every], fontsize=9)
        axes.axhline(0, color="0.8", linewidth=0.8, zorder=0)
    else:
        axes.set_yticks(places, labels, fontsize=9 if len(labels) < 25 else 7)
        axes.invert_yaxis()
    if any(view.series):
        axes.legend(frameon=False)


def _shaded(axes: "Axes", view: Shaded) -> None:
    for place, (text, value, level) in enumerate(view.pieces):
        y, x = divmod(place, _PIECES_A_ROW)
        axes.bar(x, 0.92, 0.97, y - 0.46, color=traffic_light(level))
        axes.text(x, y, f"{_label(text, 24)}\n{value:.2f}", ha="center", va="center", size=9)
    axes.set_xlim(-0.5, _PIECES_A_ROW - 0.5)
    axes.invert_yaxis()
    axes.set_axis_off()
