"""The commands' results as the views that several screens share."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any

from textmine.api import Chart, Excerpt, Html, Joined, Ref, Say, TextmineError, View, tag

from .page import Page, Target

# A period with less than this share of a usual one's documents gives no per cent worth showing.
_THIN = 0.05


def bars(values: Iterable[tuple[str, float]]) -> Iterator[View]:
    if pairs := list(values):
        yield Chart([label for label, _ in pairs], {"": [n for _, n in pairs]}, ordered=False)


def rows_by(page: Page, field: str, *terms: str, where: Sequence[str] = ()) -> list[Any]:
    """The rows of `count`. There are none where no document has the field, or is left."""
    if not page.everything.fields[field].values:
        return []
    try:
        page.selection.where(*where)
    except TextmineError:
        return []
    return page.ask("count", *terms, by=field, where=where).rows


def groups(page: Page, field: str, top: int = 8, where: Sequence[str] = ()) -> Iterator[View]:
    """The documents with each of a field's commonest values."""
    rows = [row for row in rows_by(page, field, where=where) if row.group is not None]
    if len(rows) > top:
        rows = sorted(rows, key=lambda row: -row.documents)
    yield from bars(
        (Ref(page.spelt(field, row.group), where=[*where, f"{field}={row.group}"]), row.documents)
        for row in rows[:top]
    )
    if len(rows) > top:
        yield Say(page.words["and_more"].format(page.html.number(len(rows) - top)), "quiet")


def course(
    period: str, rows: Sequence[Any], series: Mapping[str, Mapping[Any, float]], least: float = 1
) -> Chart:
    """Each series' values over the periods of these rows of `count` that are not too thin."""
    held = {row.group: row.of for row in rows if row.group is not None}
    return Chart(
        [Ref.to_group(str(time), period, time) for time in held],
        {
            name: [values.get(time, 0) if size >= least else None for time, size in held.items()]
            for name, values in series.items()
        },
    )


def documents_over_time(page: Page, period: str | None) -> Iterator[View]:
    if period:
        rows = rows_by(page, period)
        yield course(period, rows, {"": {row.group: row.documents for row in rows}})


def terms_over_time(page: Page, period: str | None, terms: Sequence[str]) -> Iterator[View]:
    rows = rows_by(page, period, *terms) if period and terms else []
    if period and any(row.mentions for row in rows):
        series: dict[str, dict[Any, float]] = {}
        for row in rows:
            series.setdefault(Ref.to_term(row.term), {})[row.group] = row.per_million
        yield course(period, rows, series)


def shares_over_time(page: Page, period: str, names: Sequence[Ref]) -> Chart:
    """The per cent of each period's documents that each name stands for."""
    rows = rows_by(page, period)
    sizes = {row.group: row.documents or 1 for row in rows}
    least = _THIN * len(page.selection) / sum(bool(row.documents) for row in rows)
    series: dict[str, dict[Any, float]] = {}
    for name in names:
        own = rows_by(page, period, where=name.target["where"])
        series[name] = {row.group: 100 * row.documents / sizes[row.group] for row in own}
    return course(period, rows, series, least)


def excerpts(page: Page, passages: Sequence[Any]) -> Iterator[View]:
    """Sentences, each of which leads to its place in its document."""
    titles = page.workspace.built.titles(passage.id for passage in passages)
    for number, (each, title) in enumerate(zip(passages, titles), 1):
        source = Ref(source_of(each.id, title, each.text), id=each.id, at=(each.start, each.end))
        yield Excerpt(each.text, [], source, number)


def source_of(id: str, title: str, quoted: str) -> str:
    """A document's id, and its title unless that is only its first words."""
    repeats = title.endswith("…") or title == id or title[:20] in " ".join(quoted.split())
    return id if repeats else f"{id} · {title}"


def summary(page: Page, top: int = 5, where: Sequence[str] = ()) -> Iterator[View]:
    yield from excerpts(page, page.ask("summary", top=top, where=where).passages)


def term_list(terms: Iterable[str], where: Sequence[str] = ()) -> Say:
    return Say(Joined.terms(terms, " · ", where))


def choices(page: Page, title: str, options: Iterable[tuple[str, Target, bool]]) -> Html:
    """A row of links, each with its text, its place, and whether it is the present one."""
    links = [
        tag("a", text, href=href, aria_current="true" if chosen else None)
        for text, target, chosen in options
        if (href := page.link(target))
    ]
    return tag("div", tag("span", title), links, class_="choices") if links[1:] else Html()


def field_choices(page: Page, screen: str) -> Html:
    fields = [] if page.saved else page.groupings
    options = (
        (page.called(name), {"screen": screen, "by": name}, name == page.grouped_by)
        for name in fields
    )
    return choices(page, page.words["by"], options)


def hidden_fields(target: Target) -> Iterator[Html]:
    """What a form adds to the address that it leads to."""
    for key, value in target.items():
        for one in value if isinstance(value, list) else [value]:
            yield tag("input", type="hidden", name=key, value=one)
