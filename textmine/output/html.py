"""Views as HTML, for the page, the saved report and notebooks. It needs no script."""

import re
from collections.abc import Callable, Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache
from pathlib import Path
from typing import Any

from textmine.output.html_tags import Html, address_of, escaped, tag
from textmine.output.views import (
    Bar,
    Excerpt,
    Heat,
    InContext,
    Joined,
    Marked,
    Ref,
    Say,
    Shaded,
    Table,
    View,
)

_LEVELS, _CONTEXT = 9, 80
# No escaped text has it.
_SLOT = Html("\0")
_PER_CENT = re.compile(r" *[\d.]+%")


@dataclass(frozen=True)
class HtmlRenderer:
    """`address` gives the link for what a `Ref` stands for, or None to leave it as text.

    `separators` are those of thousands and of decimals.
    """

    address: Callable[[Mapping[str, Any]], str | None] = address_of
    separators: str = ",."

    @staticmethod
    @cache
    def style() -> str:
        """The style sheet that its HTML needs."""
        return Path(__file__).with_suffix(".css").read_text(encoding="utf-8")

    def render(self, views: Iterable[View]) -> Html:
        """Views one under another."""
        return tag("div", map(self._view, views), class_="tm")

    def text(self, text: str) -> Html:
        """Text, with what stands for something as a link."""
        if isinstance(text, Joined):
            return Html.of(map(self.text, text.parts))
        # Only `tag` makes markup: a view's text is literal even if it was given as `Html`.
        return self.link([text], str.__str__(text))

    def link(self, texts: Sequence[str], *children: Any, **attributes: Any) -> Html:
        """The children as a link to all that these texts stand for together, if they do."""
        target: dict[str, Any] = {}
        for ref in (text for text in texts if isinstance(text, Ref)):
            where = [*target.get("where", ()), *ref.target.get("where", ())]
            target |= ref.target | ({"where": where} if where else {})
            attributes.setdefault("title", ref.hint or None)
        href = self.address(target) if target else None
        return tag("a", children, href=href, **attributes) if href else Html.of(children)

    def number(self, value: float, decimals: int | None = None) -> str:
        """A whole number as it is, and any other with two decimals."""
        decimals = (0 if isinstance(value, int) else 2) if decimals is None else decimals
        return f"{value:,.{decimals}f}".translate(str.maketrans(",.", self.separators))

    def bar(self, share: float, colour: int = 0) -> Html:
        """A bar that fills this share of its place."""
        width = f"{min(max(share, 0), 1):.1%}" if share == share else 0
        filled = tag("rect", width=width, height="100%", rx=3)
        return tag("svg", filled, class_=f"tm-bar c{colour % 10}", aria_hidden="true")

    def _view(self, view: View) -> Html | None:
        match view:
            case Say() if not view.text.strip():
                return None
            case Say():
                element = "h3" if view.tone == "title" else "p"
                return tag(element, self.text(view.text), class_=f"tm-{view.tone}")
            case Table():
                return self._table(view)
            case Marked():
                return tag("div", self._marked(view), class_="tm-text", dir="auto")
            case InContext():
                return self._in_context(view)
            case Excerpt():
                return self._excerpt(view)
            case Heat():
                return self.figure(view.title, self._heat(view))
            case Shaded():
                return self.figure(view.title, self._shaded(view))
        from textmine.output.html_plots import plot

        return plot(self, view)

    def figure(self, title: str, *children: Any) -> Html:
        """A picture under its title."""
        caption = tag("figcaption", self.text(title)) if title else None
        return tag("figure", caption, children, class_="tm-figure")

    def _table(self, view: Table) -> Html:
        numeric = [any(map(_is_number, column)) for column in zip(*view.rows)]
        numeric += [False] * len(view.headers)
        headers = (
            tag("th", self.text(header), class_="tm-number" if right else None)
            for header, right in zip(view.headers, numeric)
        )
        head = tag("thead", tag("tr", headers)) if any(view.headers) else None
        body = tag("tbody", (tag("tr", map(self._cell, row)) for row in view.rows))
        return tag("div", tag("table", head, body), class_="tm-table")

    def _cell(self, value: object) -> Html:
        match value:
            case Bar(score):
                shown = tag("div", self.bar(score), self.number(float(score)))
                return tag("td", shown, class_="tm-score")
            case bool():
                return tag("td", "✓" if value else "✗")
            case int() | float():
                return tag("td", self.number(value), class_="tm-number")
            case str():
                return tag("td", self.text(value), class_=_is_number(value) and "tm-number")
        return tag("td", None if value is None else str(value))

    def _marked(self, view: Marked) -> Html:
        done, pieces, around = 0, list[str](), dict[int, list[str]]()
        for start, end, kind in list(view.marks):  # Each kind must keep its id.
            if start >= done:
                if id(kind) not in around:
                    inner = self.link([kind], _SLOT)
                    whole = tag("mark", inner, data_tag=kind or None, title=kind or None)
                    around[id(kind)] = whole.split(_SLOT)
                opening, closing = around[id(kind)]
                pieces += (
                    escaped(view.text[done:start]),
                    opening,
                    escaped(view.text[start:end]),
                    closing,
                )
                done = end
        return Html("".join(pieces) + escaped(view.text[done:]))

    def _in_context(self, view: InContext) -> Html:
        def line(source: str, before: str, keyword: str, after: str) -> Html:
            if len(before) > _CONTEXT:
                before = "…" + before[-_CONTEXT:].split(" ", 1)[-1]
            if len(after) > _CONTEXT:
                after = after[:_CONTEXT].rsplit(" ", 1)[0] + "…"
            cells = (
                tag("span", tag("span", before), class_="tm-before"),
                tag("span", tag("mark", keyword), tag("span", after), class_="tm-after"),
                tag("cite", source),
            )
            return tag("li", self.link([source], tag("div", cells)))

        lines = tag("ol", (line(*parts) for parts in view.lines), class_="tm-lines")
        return self.figure(view.title, lines)

    def _excerpt(self, view: Excerpt) -> Html:
        marked = self._marked(Marked(view.text, [(*span, "") for span in view.marks]))
        before, after = (
            tag("span", text, class_="tm-quiet") if text else None
            for text in (view.before, view.after)
        )
        quoted = tag("p", before, marked, after, dir="auto")
        source = tag("cite", view.source) if view.source else None
        return tag("blockquote", self.link([view.source], quoted, source), class_="tm-excerpt")

    def _heat(self, view: Heat) -> Html:
        head = tag("tr", tag("td"), (tag("th", self.text(name)) for name in view.columns))
        rows = (
            tag(
                "tr",
                tag("th", self.text(name)),
                (tag("td", self.number(float(v)), class_=f"h{_level(v)}") for v in values),
            )
            for name, values in zip(view.rows, view.values)
        )
        table = tag("table", tag("thead", head), tag("tbody", rows))
        return tag("div", table, class_="tm-table tm-heat")

    def _shaded(self, view: Shaded) -> Html:
        pieces = (
            tag("span", self.text(text), tag("small", self.number(value)), class_=f"h{_level(n)}")
            for text, value, n in view.pieces
        )
        return tag("p", pieces, class_="tm-shaded")


def _is_number(value: object) -> bool:
    if isinstance(value, str):
        return _PER_CENT.fullmatch(value) is not None
    return isinstance(value, int | float) and not isinstance(value, bool)


def _level(share: float) -> int:
    return round(min(max(share, 0), 1) * _LEVELS) if share == share else 0
