"""The filter bar: its conditions, and a menu for each field."""

from collections.abc import Iterator
from dataclasses import replace

from textmine.api import Html, address_of, tag

from . import charts
from .page import Page, Target, screen_of

_VALUES = 30
# What is counted from the start of a list means nothing under another filter.
_DROPPED = ("where", "menu", "from", "top")


def _here(page: Page, where: list[str]) -> dict[str, object]:
    """The same place under other conditions."""
    kept = {key: value for key, value in page.place.items() if key not in _DROPPED}
    return {"screen": screen_of(page.place), **kept, "where": where}


def filter_bar(page: Page) -> Html:
    words = page.words
    menus = (
        tag(
            "details",
            tag("summary", words["mentioning"] if name == "mentions" else page.called(name)),
            tag("div", class_="menu"),
            name="filter",
            data_menu=name,
        )
        for name in [*page.facets, "mentions"]
    )
    chips = (
        tag(
            "a",
            condition,
            href=address_of(_here(page, [other for other in page.where if other != condition])),
            class_="chip",
            aria_label=f"{words['remove']} {condition}",
        )
        for condition in page.where
    )
    parts = tag("span", words["filter"]), chips, menus
    return tag("div", parts, id="filter", role="group", aria_label=words["filter"])


def menu(page: Page, name: str) -> Iterator[Html]:
    """A field's values under the other conditions, and a form for any value or range."""
    words, fields = page.words, page.everything.fields
    others = [each for each in page.where if each.partition("=")[0].rstrip("<>!") != name]
    kind = "text" if name == "mentions" else fields[name].kind
    if kind in ("number", "date"):
        ends = [str(value)[:10] for value in fields[name].values[:1] + fields[name].values[-1:]]
        days = kind == "date" and ends and all(len(end) == len("2000-01-01") for end in ends)
        kinds = {"type": "date", "min": ends[0], "max": ends[1]} if days else {}
        inputs = []
        for word, prefix, end in zip(("from", "to"), (f"{name}>=", f"{name}<="), ends):
            now = next((c.removeprefix(prefix) for c in page.where if c.startswith(prefix)), None)
            typed = tag("input", **kinds, value=now, placeholder=end, data_prefix=prefix)
            inputs.append(tag("label", words[word], typed))
    else:
        hint = words["a_term" if name == "mentions" else "a_value"]
        inputs = [tag("input", placeholder=hint, aria_label=hint, data_prefix=f"{name}=")]
    kept = charts.hidden_fields(_here(page, others))
    yield tag("form", kept, inputs, tag("button", words["apply"]), class_="row", data_go=1)
    if name == "mentions" or (kind in ("number", "date") and len(fields[name].values) > _VALUES):
        return
    wider = page.at({"where": others})

    def address(target: Target) -> str:
        return address_of(_here(page, [*others, *target["where"]]))

    yield replace(page.html, address=address).render(charts.groups(wider, name, _VALUES))
