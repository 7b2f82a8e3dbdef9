"""The screens about all the filter's documents: overview, timeline, themes and portraits."""

from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from textmine.api import Extension, Html, Ref, Say, Table, Tree, View, tag, views_of

from . import charts
from .page import Page, Panel, Screen

_LISTED, _FIELD_PANELS, _TRENDS, _MOST_TERMS, _PORTRAYED = 8, 6, 4, 8, 12
_THEMES, _THEME_TERMS, _THEME_SENTENCES = 60, 8, 2


def overview(page: Page) -> Screen:
    words, fields = page.words, page.everything.fields
    own = [name for name in page.groupings if name in fields.given][:_FIELD_PANELS]
    theme, tone = page.added("theme"), page.added("tone")
    predicted = partial(charts.groups, page, page.added("predicted"), where=["label="])
    panels = [
        Panel("", partial(_figures, page), "wide figures"),
        Panel(words["over_time"], lambda: charts.documents_over_time(page, page.period), "wide"),
        Panel(words["themes"], partial(charts.groups, page, theme)),
        *listings(page),
        Panel(words["tone"], partial(charts.groups, page, tone), "tones"),
    ]
    if page.by and page.by not in (*own, theme, tone, "label"):
        own.insert(0, page.by)
    if page.classes:
        panels.append(Panel(words["labelled"], partial(charts.groups, page, "label", 20)))
    if page.classes[1:]:
        panels.append(Panel(words["predicted"], predicted, note=words["predicted_note"]))
    panels += [Panel(page.called(name), partial(charts.groups, page, name)) for name in own]
    panels.append(Panel(words["fields"], partial(_fields, page), "wide"))
    note = words["unfiltered"] * bool(page.where)
    for title, section in page.workspace.extensions("section").items():
        panels.append(Panel(title, partial(_section, page, section), "wide", note))
    return Screen(words["overview"], panels)


def listings(page: Page) -> list[Panel]:
    """The overview's panels that rest on no field."""
    words = page.words
    return [
        Panel(words["frequent"], partial(_frequent, page), "teal", words["mentions"]),
        Panel(words["names"], partial(_names, page), "violet", words["mentions"]),
        Panel(words["typical"], partial(charts.summary, page, 4), "double"),
    ]


def _figures(page: Page) -> Iterator[View]:
    """What `status` says of whole languages, and what `count` says of any selection."""
    (row,), built, selection = page.ask("count").rows, page.workspace.built, page.selection
    whole = all(selection.mask(lang).all() for lang in selection.languages)
    details = [built.languages[lang].summary for lang in selection.languages] if whole else []
    sums = {
        name: sum(each.get(name, 0) for each in details) or None
        for name in ("terms", "names", "phrases")
    }
    yield page.figures(documents=row.documents, words=row.words, **sums)


def _frequent(page: Page) -> Iterator[View]:
    found = page.ask("frequent", top=_LISTED).words
    return charts.bars((Ref.to_term(word.term), word.count) for word in found)


def _names(page: Page) -> Iterator[View]:
    found = page.ask("entities", top=_LISTED).entities
    return charts.bars((Ref(each.name, name=each.name), each.mentions) for each in found)


def _fields(page: Page) -> Iterator[View]:
    fields, mask = page.selection.fields, page.selection.mask()
    found = (fields[name].summary(mask) for name in fields.given)
    if rows := [field.row() for field in found if field.documents]:
        yield Table(rows, ["field", "type", "documents", "values"])


def _section(page: Page, section: Extension) -> list[View]:
    key = f"section {section.name}"
    if key not in page.answers:
        made = section.run(page.workspace)
        several = isinstance(made, list | tuple | Iterator)
        page.answers[key] = (
            [made] if isinstance(made, View) else [*(made if several else views_of(made))]
        )
    return page.answers[key]


def timeline(page: Page) -> Screen:
    words, asked = page.words, page.place.get("terms", "")
    period = page.place["by"] if page.place.get("by") in page.periods else page.period
    if not period:
        return Screen(words["timeline"], note=words["no_course"])

    def trends() -> Iterator[View | Html]:
        terms = [term.strip() for term in asked.split(",") if term.strip()][:_MOST_TERMS]
        terms = terms or [word.term for word in page.ask("frequent", top=_LISTED).words[:_TRENDS]]
        if not page.saved:
            typed = tag("input", name="terms", value=", ".join(terms), aria_label=words["compare"])
            kept = charts.hidden_fields({"screen": "timeline", "by": period, "where": page.where})
            yield tag("form", kept, typed, tag("button", words["compare"]), class_="row", data_go=1)
        yield from list(charts.terms_over_time(page, period, terms)) or [Say(words["no_mentions"])]

    def shares(field: str) -> Iterator[View]:
        values = [row.group for row in charts.rows_by(page, field) if row.group is not None]
        names = [Ref.to_group(page.spelt(field, v), field, v) for v in values[: _TRENDS + 1]]
        if names[1:]:
            yield charts.shares_over_time(page, period, names)

    options = (
        (
            page.called(name),
            {"screen": "timeline", "by": name, "terms": asked or None},
            name == period,
        )
        for name in ([] if page.saved else page.periods)
    )
    panels = [
        Panel(words["documents"], partial(charts.documents_over_time, page, period), "wide"),
        Panel(words["terms"], trends, "wide", words["per_million"]),
        Panel(words["themes"], partial(shares, page.added("theme")), "wide", words["per_cent"]),
        Panel(words["tone"], partial(shares, page.added("tone")), "wide tones", words["per_cent"]),
    ]
    tools = charts.choices(page, words["by"], options)
    return Screen(words["timeline"], panels, words["timeline_note"], tools)


def themes(page: Page) -> Screen:
    field = page.added("theme")
    rows = [row for row in charts.rows_by(page, field) if row.group is not None][:_THEMES]
    panels = [
        Panel(Ref.to_group(row.group, field, row.group), partial(_theme, page, row), "theme tones")
        for row in rows
    ]
    return Screen(page.words["themes"], panels, page.words["themes_note" if rows else "nothing"])


def _theme(page: Page, row: Any) -> Iterator[View]:
    """Under a filter `clusters` would find other themes, so this one is summed up afresh."""
    where, words = [f"{page.added('theme')}={row.group}"], page.words
    share = f"{row.documents / len(page.selection):.0%}"
    yield page.figures(documents=row.documents, share=share)
    if page.where:
        terms = [b.term for b in page.ask("portrait", depth=0, where=where).terms]
        sentences = page.ask("summary", top=_THEME_SENTENCES, where=where).passages
    else:
        theme = next(each for each in _clusters(page) if each.name == row.group)
        terms, sentences = theme.terms, theme.sentences[:_THEME_SENTENCES]
    yield charts.term_list(terms[:_THEME_TERMS], where)
    yield from charts.excerpts(page, sentences)
    if page.period:
        chart = charts.shares_over_time(page, page.period, [Ref("", where=where)])
        yield replace(chart, title=words["per_cent"])
    yield from charts.groups(page, page.added("tone"), where=where)


def _clusters(page: Page) -> list[Any]:
    return page.workspace.built.keep(_clusters, lambda: page.workspace.run("clusters").clusters)


def portraits(page: Page) -> Screen:
    words, field, of = page.words, page.grouped_by, page.place.get("of")

    def subjects() -> Iterator[Html]:
        rows = sorted(charts.rows_by(page, field), key=lambda row: -row.documents)
        values = [row.group for row in rows if row.group is not None][:_PORTRAYED]
        named = {None: words["everything"]} | {f"{field}={v}": page.spelt(field, v) for v in values}
        here = {"screen": "portraits", "by": page.place.get("by")}
        options = ((text, {**here, "of": group}, group == of) for group, text in named.items())
        yield charts.field_choices(page, "portraits")
        yield charts.choices(page, words["portrait_of"], options)

    def portrait() -> Iterator[View]:
        # A report holds the neighbours of every term that it draws.
        shape = {"depth": 1, "width": 4} if of and page.saved else {}
        found = page.ask("portrait", where=[of] if of else [], **shape).terms
        yield Tree("", None, [_tree(branch, [of] if of else []) for branch in found])

    panels = [Panel("", subjects, "wide bare"), Panel("", portrait, "wide")]
    return Screen(words["portraits"], panels, words["portraits_note"])


def _tree(branch: Any, where: list[str]) -> Tree:
    """A neighbour need not stand in the group's own documents."""
    below = [_tree(other, []) for other in branch.neighbours]
    return Tree(Ref.to_term(branch.term, where), branch.weight, below)
