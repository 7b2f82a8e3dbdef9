"""The live page, as the server asks for it: the file, a screen or a panel, and a bot's reply."""

import shlex
from contextlib import suppress
from dataclasses import replace
from functools import partial
from itertools import pairwise
from typing import Any

from textmine.api import Extension, Html, TextmineError, Workspace, tag

from .filter_bar import menu
from .frame import SCREENS, contents, failure, framed, tabs, translated, whole_file
from .page import Page, Panel, Screen, screen_of


def _shell() -> tuple[str, str]:
    return whole_file("live", "textmine", tag("noscript", "This page needs JavaScript."))


def _screen(workspace: Workspace, query: str, public: bool) -> str:
    """A screen with its panels empty, or else the `panel` or the `menu` that the query names."""
    page = Page.of(workspace, query, public)
    if name := page.place.get("menu"):
        return contents(page, Panel("", partial(menu, page, name)))
    if not workspace.built.languages and screen_of(page.place) not in tabs(page):
        page = page.at({"screen": tabs(page)[0]})
    if page.place.keys() <= {"screen", "panel"} and screen_of(page.place) != "label":
        # The main screens, unfiltered, are few and much visited.
        page = replace(page, answers=workspace.built.keep(Page, dict))
    shown = _made(page)
    if "panel" not in page.place:
        return framed(page, shown)
    return Html.of(contents(page, each) for each in shown.panels[page.whole("panel", 0) :][:1])


def _made(page: Page) -> Screen:
    name, words = screen_of(page.place), page.words
    make = {**SCREENS, "ask": _ask, "game": _game, "add": _add}.get(name)
    if not make or (page.public and name in ("add", "label")):
        return Screen(words["lost"], note=words["lost_note"])
    try:
        if page.where:
            _ = page.selection
        return make(page)
    except TextmineError as error:
        return Screen(words["nothing"], tools=page.html.render(failure(page, error)))


def _ask(page: Page) -> Screen:
    return Screen(page.words["ask"], note=page.words["ask_note"], tools=tag("div", id="talk"))


def _game(page: Page) -> Screen:
    words = page.words
    typed = tag("input", placeholder=words["guess"], aria_label=words["guess"], autocomplete="off")
    moves = (
        tag("button", words[name], type="button", data_move=line)
        for name, line in (
            ("pass", "pass"),
            ("give_up", "give up"),
            ("new_game", f"/play --lang {words['lang']}"),
        )
    )
    form = tag("form", typed, tag("button", words["answer"]), moves, id="moves", class_="row")
    board = tag("section", tag("div", id="board", aria_live="polite"), form, id="game")
    return Screen(words["game_title"], note=words["game_note"], tools=board)


def _add(page: Page) -> Screen:
    words = page.words
    zone = tag(
        "label",
        tag("b", words["drop"]),
        tag("span", words["formats"]),
        tag("input", type="file", multiple=True),
        id="drop",
    )
    state = tag("div", tag("p"), tag("progress", aria_label=words["add"]), id="build", hidden=True)
    title = words["add" if page.workspace.built.languages else "welcome"]
    return Screen(title, note=words["add_note"], tools=Html.of(zone, state))


def _reply(workspace: Workspace, query: str, reply: Any) -> str:
    """The answer, whose links keep to the documents that it was about, and what to ask next."""
    page = Page.of(workspace, query)
    about = page.at({"where": [*page.where, *_conditions(reply.line or "")]})
    views = translated(page, replace(reply, offers=()).view())
    offers = [
        tag("a", offer, href=page.link({"line": offer}), class_="button") for offer in reply.offers
    ]
    offered = tag("div", tag("span", reply.offers_title), offers, class_="offers")
    shown = about.rendered(views), offered if offers else None
    return tag("div", shown, class_="answer", data_line=reply.line)


def _conditions(line: str) -> list[str]:
    with suppress(ValueError):
        words = shlex.split(line)
        return [word for flag, word in pairwise(words) if flag == "--where"]
    return []


shell = Extension("page", "shell", _shell)
screen = Extension("page", "screen", _screen)
reply = Extension("page", "reply", _reply)
