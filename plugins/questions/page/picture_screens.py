"""The network of names, and the map of documents."""

from collections import Counter
from collections.abc import Iterator
from functools import partial

import numpy as np

from textmine.api import Point, Ref, Say, Scatter, Table, View

from . import charts
from .layouts import network_layout, tsne
from .page import Page, Panel, Screen, wording

_NODES, _TIES_EACH = 30, 3
_POINTS, _NAMED_POINTS, _COLOURS = 1000, 20, 9


def network(page: Page) -> Screen:
    words = page.words
    panels = [Panel("", partial(_network, page), "wide"), Panel("", partial(_names, page), "wide")]
    return Screen(words["network"], panels, words["network_note"])


def _names(page: Page) -> Iterator[View]:
    types = wording(page.speech)["types"]
    rows = [
        (Ref(e.name, name=e.name), types.get(e.type, e.type), e.mentions, e.documents)
        for e in page.ask("entities", top=_NODES).entities
    ]
    if rows:
        yield Table(rows, ["entity", "type", "mentions", "documents"])


def _network(page: Page) -> Iterator[View]:
    """The commonest names, each tied by the heaviest of the links that `entities NAME` gives."""
    nodes, types = page.ask("entities", top=_NODES).entities, wording(page.speech)["types"]
    if not nodes:
        yield Say(page.words["no_names"], "quiet")
        return
    places = {node.name: place for place, node in enumerate(nodes)}
    weights = np.zeros((len(nodes), len(nodes)))
    for link in (link for node in nodes for link in page.ask("entities", node.name).links):
        # A position ties a person to where it is held.
        a, b = places.get(link.head), places.get(link.at or link.tail)
        if a is not None and b is not None and a != b:
            weights[a, b] = weights[b, a] = max(weights[a, b], link.weight)
    mentions = np.array([node.mentions for node in nodes])
    ties = weights / np.sqrt(np.outer(mentions, mentions))
    kept = (ties > 0) & (ties >= np.sort(ties, axis=1)[:, -_TIES_EACH:][:, :1])
    kept |= kept.T
    spots = network_layout(kept, np.array([len(node.name) for node in nodes])).tolist()
    points = []
    for node, spot, size in zip(nodes, spots, np.sqrt(mentions / mentions.max()).tolist()):
        hint = f"{node.name} · {page.words['documents']}: {page.html.number(node.documents)}"
        label = Ref(node.name, name=node.name, hint=hint)
        points.append(Point(spot[0], spot[1], label, types.get(node.type, node.type), size))
    yield Scatter(points, [(a, b) for a, b in np.argwhere(np.triu(kept)).tolist()])


def document_map(page: Page) -> Screen:
    languages = page.selection.languages
    panels = [
        Panel(
            page.workspace.language(lang).name * bool(languages[1:]),
            partial(_map, page, lang),
            "wide",
        )
        for lang in languages
    ]
    tools = charts.field_choices(page, "map")
    return Screen(page.words["map"], panels, page.words["map_note"], tools)


def placed_documents(page: Page, lang: str) -> list[tuple[int, str, str, list[float]]]:
    """The row, id, title and place on the map of each document of a sample."""
    built, key = page.workspace.built, f"map {lang}"
    if key not in page.answers and (portraits := built.portraits(lang)).documents:
        every = page.selection.rows(lang)
        rows = np.sort(np.random.default_rng(page.seed).permutation(every)[:_POINTS])
        ids = built.entries(lang).take(rows).cells("id")
        places = tsne(portraits.centres[rows], page.seed).tolist()
        page.answers[key] = list(zip(rows.tolist(), ids, built.titles(ids), places))
    return page.answers.get(key, [])


def _map(page: Page, lang: str) -> Iterator[View]:
    every, by, fields = page.selection.rows(lang), page.grouped_by, page.selection.fields
    if not (placed := placed_documents(page, lang)):
        yield Say(page.words["nothing"], "quiet")
        return
    rows = [row for row, *_ in placed]
    values = [fields[by].value_of(fields.spans[lang].start + row) for row in rows]
    values = [value[0] if isinstance(value, list) else value for value in values]
    groups = {
        value: Ref.to_group(page.spelt(by, value), by, value)
        for value, _ in Counter(v for v in values if v is not None).most_common(_COLOURS)
    }
    few = len(rows) <= _NAMED_POINTS
    yield Scatter(
        [
            Point(x, y, Ref(id * few, id=id, hint=title), groups.get(value, ""))
            for (_, id, title, (x, y)), value in zip(placed, values)
        ]
    )
    if len(rows) < len(every):
        yield Say(
            page.words["sample"].format(*map(page.html.number, (len(rows), len(every)))), "quiet"
        )
