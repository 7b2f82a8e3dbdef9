"""Pictures in a terminal. Each stays readable without colour."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from math import ceil

from rich.cells import cell_len, set_cell_size
from rich.console import Console, ConsoleOptions, RenderableType
from rich.table import Table
from rich.text import Text

from textmine.output.views import (
    Chart,
    Heat,
    Histogram,
    InContext,
    Picture,
    Scatter,
    Shaded,
    traffic_light,
)

_WIDEST = 100
_LONGEST_LABEL = 24
_INKS = ("cyan", "yellow", "magenta", "green", "blue", "red")
# The bit of each dot of a Braille cell, by row and column.
_DOTS = ((1, 8), (2, 16), (4, 32), (64, 128))
_BLOCKS = " ▁▂▃▄▅▆▇█"
_BAR_ROWS, _CHART_ROWS, _WIDEST_BAR = 3, 6, 8


@dataclass(frozen=True)
class TerminalPlot:
    """Drawn once the terminal's width is known. `text` makes users' text safe to print."""

    view: Picture | InContext
    text: Callable[[str, str], Text]

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> Iterator[RenderableType]:
        view, width = self.view, max(min(options.max_width, _WIDEST), 30)
        if view.title:
            yield self.text(view.title, "bold")
        match view:
            case Heat():
                yield from self._heat(view, width)
            case Scatter():
                yield from self._scatter(view, width)
            case Histogram():
                yield from self._histogram(view, width)
            case Chart():
                yield from self._chart(view, width)
            case InContext():
                yield from self._in_context(view, max(min(options.max_width, 160), 30))
            case Shaded():
                yield Text(" ").join(
                    self.text(f"{text} {value:.2f}", f"black on {traffic_light(level)}") + " │"
                    for text, value, level in view.pieces
                )

    def _label(self, text: str) -> str:
        text = " ".join(self.text(text, "").plain.split())
        return text if len(text) <= _LONGEST_LABEL else "…" + text[1 - _LONGEST_LABEL :]

    def _heat(self, view: Heat, width: int) -> Iterator[Table]:
        rows, columns = ([*map(self._label, names)] for names in (view.rows, view.columns))
        if view.rows == view.columns and max(map(cell_len, columns)) > 8:
            columns = [str(number) for number in range(1, len(rows) + 1)]
            rows = [f"{number} {row}" for number, row in zip(columns, rows)]
        cell = max(6, *map(cell_len, columns))
        fit = max((width - max(map(cell_len, rows)) - 1) // (cell + 1), 1)
        for first in range(0, len(columns), fit):
            table = Table(box=None, header_style="dim", padding=(0, 1, 0, 0))
            for name in ["", *columns[first : first + fit]]:
                table.add_column(Text(name), justify="center" if name else "left")
            for name, values in zip(rows, view.values):
                table.add_row(Text(name), *map(_shade, values[first : first + fit]))
            yield table

    def _scatter(self, view: Scatter, width: int) -> Iterator[Text]:
        labels = [self._label(point.label) for point in view.points]
        height = min(max(len(labels) + 4, 8), 20)
        room = max(width - max(map(cell_len, labels), default=0) - 2, 4)
        xs = _scaled([point.x for point in view.points], 2 * room - 1)
        ys = _scaled([-point.y for point in view.points], 4 * height - 1)
        groups = list(dict.fromkeys(point.group for point in view.points))
        inks = [_INKS[groups.index(point.group) % len(_INKS)] for point in view.points]
        dots: dict[tuple[int, int], int] = {}
        cells: dict[tuple[int, int], tuple[str, str]] = {}

        def dot(x: int, y: int, ink: str) -> None:
            cell = (y // 4, x // 2)
            dots[cell] = dots.get(cell, 0) | _DOTS[y % 4][x % 2]
            cells[cell] = (chr(0x2800 + dots[cell]), ink)

        for a, b in view.edges:
            steps = max(abs(xs[b] - xs[a]), abs(ys[b] - ys[a]), 1)
            for step in range(steps + 1):
                x, y = (round(v[a] + (v[b] - v[a]) * step / steps) for v in (xs, ys))
                dot(x, y, "dim")
        for x, y, ink in zip(xs, ys, inks):
            dot(x, y, ink)
        written: set[tuple[int, int]] = set()
        crowded = 0
        for x, y, ink, label in zip(xs, ys, inks, labels):
            spans = (
                [(y // 4 + shift, x // 2 + place) for place in range(cell_len(label) + 2)]
                for shift in (0, 1, -1, 2, -2)
                if label and 0 <= y // 4 + shift < height
            )
            span = next(filter(written.isdisjoint, spans), [])
            crowded += bool(label and not span)
            written.update(span)
            cells.update(zip(span, [(f"•{label} ", ink), *[("", "")] * len(span)]))
        for row in range(height):
            line = Text.assemble(*(cells.get((row, column), " ") for column in range(width)))
            line.rstrip()
            yield line
        if len(groups) > 1:
            keys = zip(groups, _INKS * len(groups))
            yield Text("  ").join(self.text(f"• {group}", ink) for group, ink in keys)
        if crowded:
            yield Text(f"{crowded} labels did not fit; --out draws them all", "dim")

    def _histogram(self, view: Histogram, width: int) -> Iterator[Text]:
        bins = len(view.edges) - 1
        wide = max(width // bins, 1)
        for (name, counts), ink in zip(view.counts.items(), _INKS * len(view.counts)):
            yield self.text(name, ink)
            heights = [-(-8 * _BAR_ROWS * count // max(*counts, 1)) for count in counts]
            for row in reversed(range(_BAR_ROWS)):
                blocks = (_BLOCKS[min(max(height - 8 * row, 0), 8)] for height in heights)
                yield Text("".join(block * wide for block in blocks).rstrip(), ink)
        every = max(bins // 8, 1)
        ticks = (f"╵{edge:.2g}".ljust(every * wide) for edge in view.edges[:-1:every])
        yield Text("".join(ticks).rstrip(), "dim")

    def _chart(self, view: Chart, width: int) -> Iterator[Text]:
        """The series share a scale. Where values outnumber columns, each shows its highest."""
        known = [value for values in view.series.values() for value in values if value is not None]
        low, high = min([0, *known]), max([0, *known])
        scale = [f"{n:,.0f}" if abs(n) >= 100 else f"{n:.3g}" for n in (high, low)]
        margin, size = max(map(len, scale)), len(view.labels)
        room = width - margin - 2
        step, wide = ceil(size / room) or 1, min(max(room // max(size, 1), 1), _WIDEST_BAR)
        bar = wide - (wide > 2)
        for (name, values), ink in zip(view.series.items(), _INKS * len(view.series)):
            if name:
                yield self.text(name, ink)
            tops = (
                max((v for v in values[at : at + step] if v is not None), default=None)
                for at in range(0, size, step)
            )
            shares = [None if top is None else (top - low) / (high - low or 1) for top in tops]
            for row in reversed(range(_CHART_ROWS)):
                mark = scale[0] if row == _CHART_ROWS - 1 else "" if row else scale[1]
                blocks = (_block(share, row, low < 0) for share in shares)
                bars = "".join((block * bar).ljust(wide) for block in blocks).rstrip()
                yield Text.assemble((f"{mark:>{margin}} │", "dim"), (bars, ink))
        labels = [*map(self._label, view.labels[::step])]
        every = ceil((max(map(cell_len, labels), default=0) + 3) / wide)
        ticks = "".join(set_cell_size(f"╵{label}", every * wide) for label in labels[::every])
        line = (" " * (margin + 2) + ticks).rstrip()
        yield Text(line if cell_len(line) <= width else line.rpartition("╵")[0].rstrip(), "dim")

    def _in_context(self, view: InContext, width: int) -> Iterator[Text]:
        lines = [[re.sub(r"\s+", " ", part) for part in line] for line in view.lines]
        lines = [[self.text(part, "").plain for part in line] for line in lines]
        named = min(max((cell_len(line[0]) for line in lines), default=0), width // 5)
        reach = (width - named - 2) * 4 // 9
        for source, before, keyword, after in lines:
            line = Text(source, "dim")
            line.truncate(named, overflow="ellipsis", pad=True)
            left = set_cell_size(before[::-1], reach)[::-1]
            line = Text.assemble(line, "  ", left, (keyword, "bold cyan"), after)
            line.truncate(width, overflow="crop")
            line.rstrip()
            yield line


def _block(share: float | None, row: int, level_only: bool) -> str:
    """A row of a chart's column. A bar that rose from below zero would mislead."""
    if share is None:
        return " "
    if level_only:
        return "━" if round(share * (_CHART_ROWS - 1)) == row else " "
    return _BLOCKS[min(max(ceil(8 * _CHART_ROWS * share) - 8 * row, 0), 8)]


def _shade(value: float) -> Text:
    level = min(max(value, 0), 1)
    red, green, blue = (round(245 - fall * level) for fall in (235, 165, 90))
    ink = "white" if level > 0.55 else "black"
    return Text(f" {value:.2f} ", f"{ink} on #{red:02x}{green:02x}{blue:02x}")


def _scaled(values: list[float], most: int) -> list[int]:
    low, high = min(values, default=0), max(values, default=0)
    return [round((value - low) / (high - low or 1) * most) for value in values]
