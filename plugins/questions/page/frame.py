"""The HTML around the views: the file, the header, the screens' list and their panels."""

import base64
import hashlib
import re
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from functools import cache
from json import dumps
from typing import Any

from textmine.api import (
    Chart,
    Heat,
    Html,
    HtmlRenderer,
    Joined,
    Say,
    Scatter,
    Table,
    TextmineError,
    View,
    notice,
    tag,
)

from . import corpus_screens, detail_screens, picture_screens, reader
from .filter_bar import filter_bar
from .page import HERE, SPEECHES, Page, Panel, Screen, screen_of, wording

SCREENS: dict[str, Callable[[Page], Screen]] = {
    "overview": corpus_screens.overview,
    "timeline": corpus_screens.timeline,
    "themes": corpus_screens.themes,
    "portraits": corpus_screens.portraits,
    "network": picture_screens.network,
    "map": picture_screens.document_map,
    "documents": detail_screens.documents,
    "term": detail_screens.term,
    "name": detail_screens.name,
    "reader": reader.reader,
    "label": reader.labelling,
}
_ICON = (
    "data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 16 16'%3E"
    "%3Ccircle cx='8' cy='8' r='5.5' fill='none' stroke='%234776e6' stroke-width='4'/%3E%3C/svg%3E"
)


@cache
def _assets(script: str) -> tuple[Html, Html, str]:
    """The style, the script, and a policy under which nothing else loads or runs."""
    folder = HERE / "assets"
    names = ["common.js", *(["saved.js"] if script == "saved" else ["live.js", "bot.js"])]
    words = dumps({speech: wording(speech)["script"] for speech in SPEECHES})
    code = "".join((folder / name).read_text("utf-8") for name in names)
    code = f'"use strict";\nconst WORDING = {words};\n{code}start();\n'
    style = HtmlRenderer.style() + (folder / "page.css").read_text("utf-8")
    digests = [
        base64.b64encode(hashlib.sha256(t.encode()).digest()).decode() for t in (style, code)
    ]
    policy = (
        "default-src 'none'; style-src 'sha256-{}'; script-src 'sha256-{}'; img-src data:; "
        "base-uri 'none'; form-action 'none'"
    ).format(*digests)
    return Html(style), Html(code), policy + "; connect-src 'self'" * (script == "live")


def whole_file(script: str, title: str, *body: Html) -> tuple[str, str]:
    """The page with the "live" or the "saved" script, and its Content-Security-Policy."""
    style, code, policy = _assets(script)
    head = tag(
        "head",
        tag("meta", charset="utf-8"),
        tag("meta", name="generator", content="textmine"),
        tag("meta", http_equiv="Content-Security-Policy", content=policy),
        tag("meta", name="viewport", content="width=device-width, initial-scale=1"),
        tag("link", rel="icon", href=_ICON),
        tag("title", title),
        tag("style", style),
    )
    shown = tag("div", id="page"), tag("p", id="status", role="status")
    return (
        f"<!doctype html>{tag('html', head, tag('body', shown, body, tag('script', code)))}",
        policy,
    )


def tabs(page: Page) -> list[str]:
    """The screens that this workspace has something for."""
    live = [] if page.saved else [*["label"] * (not page.public), "ask", "game"]
    if not page.workspace.built.languages:
        return ["add", "ask", "game"][page.public :]
    dated = ["timeline"] * bool(page.periods)
    return ["overview", *dated, "themes", "portraits", "network", "map", "documents", *live]


def framed(page: Page, screen: Screen) -> Html:
    """A screen with the header above it. A live one's panels are fetched one by one."""
    words, name, built = page.words, screen_of(page.place), page.workspace.built
    title = page.title or (page.workspace.path.name if page.workspace.named else "textmine")
    hint = words["search" if page.saved else "ask_hint"]
    asking = tag(
        "form",
        tag("input", placeholder=hint, aria_label=hint, autocomplete="off", autocapitalize="off"),
        tag("ul", id="completions", role="listbox", aria_label=hint, hidden=True),
        id="ask",
        role="search",
    )
    links = (
        tag("a", words[tab], href=page.link({"screen": tab}), aria_current=tab == name and "page")
        for tab in tabs(page)
    )
    adding = built.languages and not (page.saved or page.public)
    header = tag(
        "header",
        tag("a", title, href="#", id="brand"),
        asking,
        tag("a", words["add"], href="#screen=add", class_="button") if adding else None,
        tag("nav", links),
    )
    bar = None
    if page.within:
        bar = tag("div", tag("span", page.selection.title, class_="chip"), id="filter")
    elif built.languages and not page.saved and name not in ("game", "add"):
        bar = filter_bar(page)
    heading = tag(
        "div",
        tag("h1", screen.title, tabindex=-1, dir="auto"),
        tag("p", screen.note) if screen.note else None,
        id="heading",
    )
    panels = (_panel(page, number, panel) for number, panel in enumerate(screen.panels))
    main = tag(
        "main",
        heading,
        tag("div", screen.tools, id="tools") if screen.tools else None,
        tag("div", panels, id="panels"),
        data_screen=name,
        data_build=built.manifest.number,
    )
    skip = tag("button", words["skip"], id="skip")
    return Html.of(skip, header, bar, main, tag("footer", words["keys"]))


def _panel(page: Page, number: int, panel: Panel) -> Html | None:
    body = contents(page, panel) if page.saved else None
    if page.saved and not body:
        return None
    heading = tag("h2", page.html.text(panel.title)) if panel.title else None
    note = tag("small", panel.note) if panel.note else None
    return tag(
        "section",
        tag("div", heading, note, class_="caption") if heading else None,
        tag("div", body, class_="body"),
        class_=panel.look or None,
        data_panel=number,
        aria_busy=not page.saved and "true",
    )


def contents(page: Page, panel: Panel) -> Html:
    """A failure stays inside its panel. A report goes without that panel, and says so."""
    try:
        return Html.of(page.rendered(translated(page, panel.make())))
    except TextmineError as error:
        if not page.saved:
            return page.html.render(failure(page, error))
        if page.speech == SPEECHES[0] and screen_of(page.place) not in ("term", "name"):
            notice(f"the report goes without a section: {error.message}")
        return Html()


def failure(page: Page, error: TextmineError) -> list[View]:
    if error.private and page.public:
        return [Say(page.words["failed"], "error")]
    told = [Say(error.message, "error"), Say(error.hint, "quiet")]
    return [replace(each, text=_phrase(page, each.text)) for each in told]


def translated(page: Page, made: Iterable[View | Html]) -> Iterator[View | Html]:
    """The commands' headings and remarks, where the page's language has words for them."""
    for view in made:
        if isinstance(view, Table):
            view = replace(view, headers=[_heading(page, each) for each in view.headers])
            # A first column of nothing but headings is not the documents' own words.
            if view.rows[1:] and all(row and _heading(page, row[0]) != row[0] for row in view.rows):
                view = replace(view, rows=[(_heading(page, r[0]), *r[1:]) for r in view.rows])
        elif isinstance(view, Say):
            view = replace(view, text=_phrase(page, view.text))
        elif isinstance(view, Chart | Heat | Scatter):
            view = replace(view, title=_phrase(page, view.title))
        yield view


def _phrase(page: Page, text: Any) -> Any:
    """What stands for something is the documents' own. A pattern's `heading` is translated too."""
    if isinstance(text, Joined):
        return Joined(_phrase(page, part) for part in text.parts)
    if type(text) is not str or len(text) > 300:
        return text
    for pattern, phrase in wording(page.speech)["phrases"].items():
        if match := re.fullmatch(pattern, text):
            heading = match.groupdict().get("heading")
            parts = (_heading(page, part) if part == heading else part for part in match.groups(""))
            return phrase.format(*parts)
    return text


def _heading(page: Page, text: Any) -> Any:
    words = wording(page.speech)
    if type(text) is not str or not words["headers"]:
        return text
    return words["headers"].get(text) or words["links"].get(text.replace(" ", "_"), text)
