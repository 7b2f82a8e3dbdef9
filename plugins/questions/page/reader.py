"""A document with its entities and hits marked, and the labelling of one after another."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator, Sequence
from functools import cache, partial
from json import dumps
from operator import itemgetter
from typing import Any

import numpy as np

from textmine.api import Html, Marked, Ref, Say, Table, View, tag
from textmine.artifacts.stored_entities import StoredEntities
from textmine.toolkit.terms import NAMES

from . import charts
from .detail_screens import listed, spelt
from .page import Page, Panel, Screen

# A long text is read in parts of about so many characters.
PART = 40_000
_LONGEST_VALUE, _TO_LABEL = 300, 25

# An entity's start, end, type and normal form.
Entity = tuple[int, int, str, str]


def part_bounds(text: str, size: int) -> list[int]:
    """Where each part starts, and where the last ends. They end with a line where they can."""
    bounds = [0]
    for aim in range(size, len(text) - size // 2, size):
        breaks = (text.rfind(sign, aim - size // 3, aim) + 1 for sign in ("\n\n", "\n", ". ", " "))
        bounds.append(next(filter(None, breaks), aim))
    return [*bounds, len(text)]


def located(text: str, quote: str) -> tuple[int, int] | None:
    """Where a quotation stands, whatever its spacing."""
    if not (words := quote[:_LONGEST_VALUE].split()):
        return None
    if (start := text.find(plain := " ".join(words))) >= 0:
        return start, start + len(plain)
    found = re.search(r"\s+".join(map(re.escape, words)), text)
    return found.span() if found else None


def part_html(
    page: Page, id: str, text: str, bounds: list[int], number: int, entities: Sequence[Entity]
) -> Html:
    """One part of a text, between links to the parts beside it."""
    first, stop = bounds[number : number + 2]
    within = (bisect_left(entities, bound, key=itemgetter(0)) for bound in (first, stop))
    ref = cache(lambda kind, name: Ref(kind, name=name))
    marks = [
        (start - first, end - first, ref(kind, normal) if kind in NAMES else kind)
        for start, end, kind, normal in entities[slice(*within)]
        if end <= stop
    ]

    def step(sign: str, to: int) -> Html | None:
        held = 0 <= to < len(bounds) - 1 and page.link({"id": id, "at": (bounds[to], bounds[to])})
        return tag("a", f"{sign} {to + 1}", href=held, class_="button") if held else None

    position = tag("span", f"{number + 1} / {len(bounds) - 1}")
    steps = tag("div", step("←", number - 1), position, step("→", number + 1), class_="parts")
    around = steps if bounds[2:] else None
    marked = page.html.render([Marked(text[first:stop], marks)])
    return tag("div", around, marked, around, data_first=first)


def shown_fields(page: Page) -> list[str]:
    return list(dict.fromkeys([*page.everything.fields.given, *page.facets]))


def cell(value: Any) -> str:
    return "" if value is None else spelt(value)[:_LONGEST_VALUE]


def _field_table(page: Page, lang: str, row: int) -> Table:
    """A value that many documents share leads to them."""
    rows, fields = [], page.everything.fields
    document = fields.spans[lang].start + row
    for name, value in fields.of_document(document, shown_fields(page)).items():
        shown = page.spelt(name, cell(value))
        linked = name in page.groupings and not isinstance(value, list)
        rows.append((page.called(name), Ref.to_group(shown, name, value) if linked else shown))
    return Table(rows)


def reader(page: Page) -> Screen:
    words, id = page.words, page.place.get("id", "")
    steps = [
        tag("button", sign, data_step=step, data_key=key, aria_label=words[word], hidden=True)
        for sign, step, key, word in (
            ("←", -1, "ArrowLeft", "previous"),
            ("→", 1, "ArrowRight", "next"),
        )
    ]
    moving = tag("div", steps[0], tag("span", id="position"), steps[1], class_="steps")
    if page.saved:
        names = [(page.called(name), "") for name in shown_fields(page)]
        slots = [
            Panel("", lambda: [tag("div", id="text")], "double tall reading"),
            Panel(words["fields"], lambda: [Table(names)], "fields"),
        ]
        return Screen("", slots, tools=moving)

    def terms() -> Iterator[View]:
        found = page.workspace.run("portrait", id, depth=0).terms
        yield from [charts.term_list(branch.term for branch in found)] if found else []

    def related() -> Iterator[View]:
        yield from listed(page, [each.id for each in page.ask("related", id, top=5).documents])

    built = page.workspace.built
    lang, row = built.locate(id)
    panels = [
        Panel("", partial(_text, page, id, lang, row), "double tall reading"),
        Panel(words["fields"], lambda: [_field_table(page, lang, row)], "fields"),
        Panel(words["significant"], terms),
        Panel(words["related"], related),
    ]
    tools = Html.of(moving, None if page.public else _label_bar(page, id, lang, row))
    return Screen(built.titles([id])[0] or id, panels, id, tools)


def _text(page: Page, id: str, lang: str, row: int) -> Iterator[Html]:
    """The page's script marks the hits, and brings the one that was asked for into view.

    It does not wait for the fields of `show`, which are worked out anew after each label.
    """
    built = page.workspace.built
    (text,) = built.corpus(lang, [row]).texts()
    hits: list[list[int]] = []
    if asked := page.place.get("term"):
        index = built.index(lang)
        found = index.find(asked, np.arange(len(index)) == row)
        hits = np.column_stack(index.offsets(found.starts, found.stops)).tolist()
    given = re.fullmatch(r"(\d{1,12})-(\d{1,12})", page.place.get("at", ""))
    at = given and (int(given[1]), int(given[2]))
    span = at or located(text, page.place.get("quote", "")) or next(iter(hits), (0, 0))
    bounds = part_bounds(text, PART)
    number = bisect_right(bounds, span[0], hi=len(bounds) - 1) - 1
    hits = [hit for hit in hits if bounds[number] <= hit[0] < bounds[number + 1]]
    stored = StoredEntities(built, lang, [row], built.network(lang)).listed()
    entities = [(start, end, kind, name) for start, end, kind, _, name in stored]
    part = part_html(page, id, text, bounds, number, entities)
    yield tag("div", part, id="text", data_at=dumps(span), data_hits=dumps(hits))


def _label_bar(page: Page, id: str, lang: str, row: int) -> Html:
    """The script gives it a key for each class, since it knows of those not yet stored."""
    words, entries = page.words, page.workspace.built.entries(lang)
    later = page.selection.rows(lang)
    later = later[later > row][:1].tolist()
    typed = tag(
        "input", name="label", placeholder=words["new_class"], aria_label=words["new_class"]
    )
    return tag(
        "form",
        tag("span", words["label_as"]),
        tag("span", id="classes"),
        typed,
        id="labelling",
        data_id=id,
        data_label=entries[row].label,
        data_classes=dumps(page.classes),
        data_next=page.link({"id": entries[later[0]].id}) if later else None,
    )


def labelling(page: Page) -> Screen:
    def waiting() -> Iterator[View]:
        offered = page.ask("label", next=True, top=_TO_LABEL).documents
        yield from listed(page, [each.id for each in offered]) if offered else [Say(words["done"])]

    words = page.words
    panels = [
        Panel(words["to_label"], waiting, "double list queue"),
        Panel(words["labelled"], partial(charts.groups, page, "label", 20)),
    ]
    return Screen(words["label"], panels, words["label_note"])
