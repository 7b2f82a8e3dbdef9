"""Results as rich output, HTML or JSON."""

import json
import re
import sys
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, TextIO

from textmine.errors import TextmineError
from textmine.output.views import Bar, Excerpt, Marked, Say, Table, Tree, View, plain, views_of

if TYPE_CHECKING:
    from rich.console import Console, ConsoleOptions, RenderableType
    from rich.text import Text

_STYLES = {"plain": "", "title": "bold", "quiet": "dim", "warning": "yellow", "error": "red"}
_UNSAFE = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_BAR_WIDTH = 16
_WIDEST_TEXT = 110


class Printable(str):
    """Text that its maker knows to be so, and that is too long to look through again."""


def printable(text: str) -> str:
    """Text with everything that a terminal would obey, or choke on, spelt out."""
    # `isprintable` is several times quicker than the search.
    if isinstance(text, Printable) or text.isprintable():
        return text
    return _UNSAFE.sub(lambda match: f"\\u{ord(match.group()):04x}", text)


def to_json(result: Any) -> str:
    """A result as one line of JSON."""
    if hasattr(result, "json_pieces"):
        return "".join(map(printable, result.json_pieces()))
    return printable(json.dumps(plain(result), ensure_ascii=False, allow_nan=False))


def to_html(result: Any, links: bool = True) -> str:
    """A result as HTML with its own style. Its links lead to places of the page."""
    from textmine.output.html import HtmlRenderer

    renderer = HtmlRenderer() if links else HtmlRenderer(lambda target: None)
    return f"<style>{renderer.style()}</style>{renderer.render(views_of(result))}"


def console(file: TextIO | None = None, **options: Any) -> "Console":
    from rich.console import Console

    return Console(
        file=file, markup=False, emoji=False, highlight=False, force_jupyter=False, **options
    )


def show(views: Iterable[View], file: TextIO | None = None) -> None:
    """Draw views on a terminal, or as plain text on a pipe."""
    screen = console(file or sys.stdout)
    if not screen.is_terminal:
        screen.width = 200
    for view in views:
        if _drawn_as_line(view, screen):
            continue
        unbroken = isinstance(view, Say | Excerpt) and not screen.is_terminal
        screen.print(_renderable(view), soft_wrap=unbroken)


def _drawn_as_line(view: View, screen: "Console") -> bool:
    """A table of one row that fits needs no layout, which would take most of a long list's time."""
    from rich.cells import cell_len
    from rich.segment import Segment, Segments

    if not isinstance(view, Table) or view.headers or len(view.rows) != 1:
        return False
    pieces = [piece for cell in view.rows[0] for piece in ((" ", ""), *_pieces(cell), (" ", ""))]
    line = "".join(text for text, _ in pieces)
    if not line.isprintable() or cell_len(line) > screen.width:
        return False
    if screen.is_terminal:
        styled = (Segment(text, screen.get_style(style)) for text, style in pieces)
        screen.print(Segments([*styled, Segment.line()]), crop=False)
    else:
        screen.file.write(line + "\n")
    return True


def print_result(result: Any, as_json: bool) -> None:
    if as_json:
        # A very long document's line is written in pieces, to bound memory.
        whole = not hasattr(result, "json_pieces")
        sys.stdout.writelines([to_json(result)] if whole else map(printable, result.json_pieces()))
        print()
    else:
        show(views_of(result))


def failure(error: TextmineError) -> list[View]:
    hint = [Say(f"hint: {error.hint}", "quiet")] if error.hint else []
    return [Say(f"error: {error.message}", "error"), *hint]


def _renderable(view: View) -> "RenderableType":
    match view:
        case Say():
            return _text(view.text, _STYLES[view.tone])
        case Table():
            return _table(view)
        case Tree():
            return _tree(view, 0)
        case Marked():
            return _marked(view)
        case Excerpt():
            return _Excerpted(view)
        case _:
            from textmine.output.terminal_plots import TerminalPlot

            return TerminalPlot(view, _text)


def _text(text: str, style: str = "") -> "Text":
    from rich.text import Text

    return Text(printable(text.replace("\r\n", "\n")), style=style)


def _table(view: Table) -> "RenderableType":
    import rich.table

    table = rich.table.Table(box=None, show_header=bool(view.headers), header_style="dim")
    for index, cell in enumerate(view.rows[0] if view.rows else view.headers):
        table.add_column(
            _text(view.headers[index] if view.headers else ""),
            justify="right" if isinstance(cell, int | float) else "left",
            overflow="fold",
        )
    for row in view.rows:
        table.add_row(*map(_cell, row))
    return table


def _cell(value: object) -> "Text":
    first, *others = (_text(*piece) for piece in _pieces(value))
    return sum(others, first)


def _pieces(value: object) -> list[tuple[str, str]]:
    """A cell's texts, each with its style."""
    match value:
        case Bar(score):
            return [(f"{score:.2f} ", ""), ("━" * round(min(score, 1) * _BAR_WIDTH), "cyan")]
        case bool():
            return [("yes" if value else "no", "")]
        case int():
            return [(f"{value:,}", "")]
        case float():
            return [(f"{value:.2f}", "")]
    return [("" if value is None else str(value), "")]


def _tree(view: Tree, level: int) -> Any:
    import rich.tree

    label = _text("") + _text(view.label, "bold" if level < 2 else "")
    if view.weight is not None:
        label += _text(f" {view.weight:.2f}", "dim")
    tree = rich.tree.Tree(label, guide_style="dim")
    if level and view.branches and not any(branch.branches for branch in view.branches):
        # The last level runs along its parent's line, so that a portrait fits on a screen.
        leaves = [_tree(branch, 2).label for branch in view.branches]
        tree.label = label + _text(" → ", "cyan") + _text(", ").join(leaves)
    else:
        tree.children = [_tree(branch, level + 1) for branch in view.branches]
    return tree


def _marked(view: Marked) -> "Text":
    text, done = _text(""), 0
    for start, end, tag in view.marks:
        if start >= done:
            text.append(_text(view.text[done:start]))
            text.append(_text(view.text[start:end], "bold cyan"))
            text.append(_text(f"‹{tag}›" if tag else "", "dim"))
            done = end
    return text.append(_text(view.text[done:]))


@dataclass(frozen=True)
class _Excerpted:
    """With a hanging indent. Where there is no colour, the matches stand between asterisks."""

    view: Excerpt

    def __rich_console__(self, screen: "Console", options: "ConsoleOptions") -> Iterator["Text"]:
        def flat(text: str, style: str = "") -> "Text":
            return _text(re.sub(r"\s+", " ", text), style)

        view, sign = self.view, "" if screen.color_system else "*"
        text, done = _text("") + flat(view.before, "dim"), 0
        for start, end in view.marks:
            text += flat(view.text[done:start])
            text += flat(sign + view.text[start:end] + sign, "bold cyan")
            done = end
        text += flat(view.text[done:]) + flat(view.after, "dim")
        margin = f"{view.number:>2}. "
        width = max(min(options.max_width, _WIDEST_TEXT) - len(margin), 10)
        for part in filter(len, (text, flat(view.source, "dim"))):
            for line in [part] if options.no_wrap else part.wrap(screen, width):
                line.rstrip()
                yield _text("") + _text(margin, "dim") + line
                margin = " " * len(margin)
