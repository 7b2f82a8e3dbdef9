"""Where links lead: a term, a name, and some of the documents."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import partial
from itertools import islice
from typing import Any

from textmine.api import Bar, Excerpt, Html, InContext, Joined, Ref, Say, Table, View, tag

from . import charts
from .page import Page, Panel, Screen, wording

_LINES, _MOST_LINES, _MOST_PUBLIC_LINES, _LISTED = 25, 2500, 100, 30
_COLLOCATES, _QUOTED = 5, 400
# The links whose tail is no name.
_DESCRIBING = ("holds_position", "is_a")


def term(page: Page) -> Screen:
    words, asked = page.words, page.place.get("term", "")
    lines = Panel(words["sentences"], partial(_lines, page, asked), "double lines")
    if page.saved:
        blank = Table([(Ref("", id=""), Bar(0))])
        slot = Panel(words["neighbours"], lambda: [blank], "teal neighbours")
        return Screen(asked, [lines, slot])
    panels = [
        lines,
        Panel(words["neighbours"], partial(_neighbours, page, asked), "teal"),
        Panel(words["collocates"], partial(_collocates, page, asked), "wide"),
        _course(page, asked),
    ]
    return Screen(asked, panels)


def _course(page: Page, asked: str) -> Panel:
    def make() -> Iterator[View]:
        yield from charts.terms_over_time(page, page.period, [asked])

    return Panel(page.words["over_time"], make, "wide", page.words["per_million"])


def _lines(page: Page, asked: str) -> Iterator[View | Html]:
    """A report has one empty line, which its script repeats for the mentions that it holds."""
    if page.saved:
        yield page.figures(mentions=0, documents=0)
        yield InContext([(Ref("", id=""), "", "", "")])
        return
    most = _MOST_PUBLIC_LINES if page.public else _MOST_LINES
    top = min(max(page.whole("top", _LINES), 1), most)
    found = page.ask("concordance", asked, top=top)
    if not found.total:
        yield Say(page.words["no_mentions"], "quiet")
        return
    yield page.figures(mentions=found.total, documents=found.documents)
    places = (Ref(n.title or n.id, id=n.id, at=(n.start, n.end), term=asked) for n in found.lines)
    yield InContext([(at, n.left, n.text, n.right) for at, n in zip(places, found.lines)])
    if found.more and top < most:
        yield _button(page, "more", {"top": 4 * top}, data_stay=True)


def _button(page: Page, word: str, changes: dict[str, Any], **attributes: Any) -> Html:
    kept = {key: value for key, value in page.place.items() if key not in ("where", "panel")}
    href = page.link(kept | changes)
    return tag("a", page.words[word], href=href, class_="button", **attributes)


def _neighbours(page: Page, asked: str) -> Iterator[View]:
    """A wildcard, or a word that only this corpus has once, has no vector."""
    built = page.workspace.built
    if asked and built.portraits(built.language_of([asked])).space.find(asked):
        yield from replace(page.ask("similar", asked), title="").view()


def _collocates(page: Page, asked: str) -> Iterator[View]:
    if "…" in asked or "*" in asked or not page.ask("count", asked).totals[0].mentions:
        return
    found = page.ask("collocates", asked, top=_COLLOCATES)
    rows = [
        (each.group, Joined((Ref(w.phrase, term=f"{asked} … {w.term}") for w in each.words), " · "))
        for each in found.groups
    ]
    if rows:
        yield Table(rows)


def name(page: Page) -> Screen:
    asked = page.place.get("name", "")
    panels = [
        Panel(page.words["links"], partial(_links, page, asked), "half links"),
        Panel(page.words["sentences"], partial(_lines, page, asked), "half lines"),
    ]
    return Screen(asked, panels + [_course(page, asked)] * (not page.saved))


def _links(page: Page, asked: str) -> Iterator[View]:
    found, words = page.ask("entities", asked), wording(page.speech)
    entity = found.entities[0]
    about = [words["types"].get(entity.type, entity.type), *entity.aliases[:6]]
    yield Say(" · ".join(about), "quiet")
    if not found.links:
        yield Say(page.words["no_links"], "quiet")

    def named(other: str) -> str:
        return other if other == entity.name else Ref(other, name=other)

    for number, link in enumerate(found.links, 1):
        said = link.role or words["links"].get(link.type, link.type.replace("_", " "))
        tail = link.tail if link.type in _DESCRIBING else named(link.tail)
        parts = [named(link.head), f" — {said} — ", tail]
        parts += [", ", named(link.at)] if link.at else []
        yield Say(Joined([*parts, f" ×{link.weight}" * (link.weight > 1)]), "title")
        source = Ref(link.document, id=link.document, quote=link.sentence)
        shown = link.sentence[:_QUOTED] + "…" * (len(link.sentence) > _QUOTED)
        yield Excerpt(shown, _marks(shown, [link.head, link.tail]), source, number)


def _marks(sentence: str, names: Sequence[str]) -> list[tuple[int, int]]:
    return sorted((at, at + len(name)) for name in names if (at := sentence.find(name)) >= 0)


def documents(page: Page) -> Screen:
    def terms() -> Iterator[View]:
        found = page.ask("portrait", depth=0).terms
        yield Table([(Ref.to_term(branch.term), Bar(branch.weight)) for branch in found])

    def slots() -> list[View]:
        return [page.figures(documents=0), Excerpt("", [], Ref("-", id=""), 1)]

    words = page.words
    panels = [
        Panel("", partial(_list, page), "double tall list"),
        Panel(words["significant"], terms, "teal"),
        Panel(words["typical"], partial(charts.summary, page, 3)),
    ]
    return Screen(words["documents"], [Panel("", slots, "wide list")] if page.saved else panels)


def _list(page: Page) -> Iterator[View | Html]:
    built, selection, start = page.workspace.built, page.selection, page.whole("from", 0)
    rows = ((lang, row) for lang in selection.languages for row in selection.rows(lang))
    shown = list(islice(rows, start, start + _LISTED))
    yield page.figures(documents=len(selection))
    yield from listed(page, [built.entries(lang)[row].id for lang, row in shown])
    if start + _LISTED < len(selection):
        yield _button(page, "next", {"screen": "documents", "from": start + _LISTED})


def listed(page: Page, ids: Sequence[str]) -> Iterator[View]:
    """Documents by their titles, with some of their fields."""
    built, fields = page.workspace.built, page.everything.fields
    shown = [name for name in page.facets if name in (*fields.given, "label")][:4]
    for number, (id, title) in enumerate(zip(ids, built.titles(ids)), 1):
        lang, row = built.locate(id)
        values = ((name, fields[name].value_of(fields.spans[lang].start + row)) for name in shown)
        known = (spelt(v)[: 10 if n == fields.date else 40] for n, v in values if v is not None)
        told = [id, *known]
        yield Excerpt(title, [], Ref(" · ".join(told), id=id), number)


def spelt(value: Any) -> str:
    if isinstance(value, list):
        return ", ".join(value)
    return str(round(value, 4) if isinstance(value, float) else value)
