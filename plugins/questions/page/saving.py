"""The screens that a report holds: the main ones, and those that their links lead to."""

from collections.abc import Callable, Container, Iterable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cache, partial
from typing import Any

import numpy as np

from textmine.api import TextmineError, Workspace, address_of

from .corpus_screens import listings
from .frame import SCREENS, framed, tabs
from .page import SPEECHES, Page, Target, screen_of
from .picture_screens import placed_documents
from .saved_texts import SavedTexts
from .saved_words import Found, SavedWords

# Past so many words, a report holds only some of the text, and its search only some words.
LARGE = 2_000_000
_MOST_LISTS, _LISTED, _READ_FIRST, _BATCH = 20_000, 200, 3, 128
_NEIGHBOURS = 10
# From so many words, a second process pays for its start.
_WORTH_A_PROCESS = 40_000
# In a large report, these screens wait for that process.
_ASIDE = ("overview", "network", "map")


def _aside(
    workspace: Workspace, within: Sequence[str], lang: str | None, seed: int, large: bool
) -> tuple[dict[str, Any], dict[str, Found]]:
    """About half of the work: a large report's slowest answers, or a small one's search."""
    page = Page(workspace, within=within, lang=lang, seed=seed)
    if not large:
        return {}, SavedWords(page, [], every=True).found
    maps = (partial(placed_documents, page, code) for code in page.selection.languages)
    panels = (*listings(page), *SCREENS["network"](page).panels)
    # The names come last, by when the other process may have stored what both need for them.
    makers: list[Callable[[], Iterable[object]]] = [*maps, *(panel.make for panel in panels)]
    for make in makers:
        with suppress(TextmineError):  # Its screen will say so.
            list(make())
    return page.answers, {}


class Saving:
    def __init__(self, page: Page, workers: int | None = None) -> None:
        self._page = replace(page, address=self._address)
        self._selection, built = page.selection, page.workspace.built
        words = (built.index(c).words[page.selection.mask(c)] for c in page.selection.languages)
        size = sum(int(each.sum()) for each in words)
        self._large, self._workers = size > LARGE, workers if size > _WORTH_A_PROCESS else 1
        self._main: dict[str, Target] = {}
        self._details: dict[str, Target] = {}
        self._lists: dict[str, list[str]] = {}
        self._terms: dict[str, None] = {}
        self._spots: list[Target] = []
        # Whether a link still adds a screen. Those of the detail screens add none.
        self._growing = True

    def _address(self, target: Target) -> str | None:
        name, where = screen_of(target), target.get("where")
        if name == "reader":
            self._spots.append(target)
            return address_of(target)
        if name in ("term", "name"):
            return self._detail(name, target[name])
        address = address_of(target)
        if where and self._growing and len(self._lists) < _MOST_LISTS:
            self._lists[address] = where
        elif not where and name in SCREENS:
            self._main.setdefault(address, target)
        return address if address in self._main or address in self._lists else None

    def _detail(self, kind: str, text: str) -> str | None:
        """A term or a name without a screen of its own still has its sentences."""
        address = address_of({kind: text})
        if self._growing:
            self._details[address] = {kind: text}
        if self._growing or not self._large:
            self._terms[text] = None
        if address in self._details:
            return address
        return address_of({"term": text}) if text in self._terms else None

    def data(self) -> dict[str, Any]:
        """What the report's script reads."""
        screens: dict[str, dict[str, str]] = {speech: {} for speech in SPEECHES}

        def render(address: str, target: Target) -> None:
            for speech, shown in screens.items():
                page = replace(self._page, place=target, speech=speech)
                shown[address] = framed(page, SCREENS[screen_of(target)](page))

        def render_all(but: Container[str] = ()) -> None:
            while waiting := [
                (address, target)
                for address, target in self._main.items()
                if address not in screens["en"] and screen_of(target) not in but
            ]:
                for item in waiting:
                    render(*item)

        for tab in tabs(page := self._page):
            self._address({"screen": tab})
        asked = page.within, page.lang, page.seed, self._large
        with page.workspace.aside(_aside, *asked, workers=self._workers) as result:
            render_all(but=_ASIDE if self._large else ())
            early = [*self._terms]
            neighbours = dict(self._neighbours(early))
            words = SavedWords(page, early, every=False)
            answers, found = result()
        page.answers.update(answers)
        words.found |= found
        render_all()
        self._growing = False
        neighbours |= self._neighbours([*self._terms][len(early) :])
        if not self._large:
            self._terms |= {text: None for each in neighbours.values() for text, _ in each}
        for item in self._details.items():
            if "name" in item[1]:
                render(*item)
        for blank in ("term", "reader"):
            render(address_of({"screen": blank}), {"screen": blank})

        words.seek(self._terms)
        lists = {address: self._documents(where) for address, where in self._lists.items()}
        spots = [
            *words.first_mentions(self._terms),
            *((int(d), 0) for _, held in lists.values() for d in held[:_READ_FIRST]),
        ]
        names = {word: {"term": word} for word in words.found}
        names |= {each["name"]: each for each in self._details.values() if "name" in each}
        texts = SavedTexts(self._page, self._spots, spots, names, self._large)
        lists["#screen=documents"] = len(self._selection), np.flatnonzero(self._selection.mask())
        return {
            "screens": screens,
            "neighbours": neighbours,
            **texts.data,
            **words.data(texts),
            "lists": {a: [count, texts.held(rows)] for a, (count, rows) in lists.items()},
        }

    def _documents(self, where: list[str]) -> tuple[int, Any]:
        try:
            found = np.flatnonzero(self._selection.where(*where).mask())
        except TextmineError:
            found = np.zeros(0, int)
        return len(found), found[:_LISTED]

    def _neighbours(self, terms: list[str]) -> Iterator[tuple[str, list[tuple[str, float]]]]:
        """What `similar` gives, with one pass over the vectors for many terms."""
        built, by_language = self._page.workspace.built, dict[str, list[Any]]()
        space_of = cache(lambda lang: built.portraits(lang).space)
        for text in terms:
            lang = built.language_of([text])
            if term := space_of(lang).find(text):
                by_language.setdefault(lang, []).append((text, term))
        for lang, found in by_language.items():
            space = space_of(lang)
            for batch in (found[at : at + _BATCH] for at in range(0, len(found), _BATCH)):
                scores = space.cosines(np.array([term.vector for _, term in batch])) * space.weight
                for (text, term), row in zip(batch, scores):
                    nearest = space.best(row, _NEIGHBOURS, [term])
                    yield text, [(other.text, round(float(score), 4)) for other, score in nearest]
