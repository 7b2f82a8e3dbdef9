"""Web pages: the article, without what surrounds it."""

import json
import re
import tomllib
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass
from functools import cache
from itertools import accumulate, compress, groupby
from pathlib import Path
from typing import Any

from textmine.api import File, InputError, Record, reader

from .metadata import carried

DEEPEST = 5_000
_SITE = r" (?:[-|–—·»/]|::) "
_HEADINGS = ("h1", "h2", "h3", "h4", "h5", "h6")


@dataclass(slots=True)
class _Run:
    """Text between two tags."""

    text: str
    paragraph: int
    linked: bool
    heading: bool


@dataclass(slots=True)
class _Element:
    """`kind` is "main", "around", "hinted", "header", "h1" or nothing; it holds runs first:stop."""

    kind: str
    first: int
    stop: int = 0


@reader(".html", ".htm", ".xhtml")
def html(file: File) -> Iterator[Record]:
    """The heading and paragraphs of the main content. Nothing that the page links to is fetched."""
    from lxml import etree

    # A tree would be cut off, without a word, where tags that were never closed pile up.
    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    etree.fromstring(file.whole().encode() + b"<p>", parser)
    kept = compress(page.runs, _in_article(page))
    paragraphs = [list(runs) for _, runs in groupby(kept, lambda run: run.paragraph)]
    prose = [runs for runs in paragraphs if not _is_link(runs)] or paragraphs
    texts = (re.sub(" +", " ", "".join(run.text for run in runs)) for runs in prose)
    text = "\n\n".join(filter(None, (re.sub(" ?\n ?", "\n", t).strip() for t in texts)))
    yield Record(text, fields=carried(_said(page, text)))


def fragment_text(markup: str) -> str:
    """All the text that some HTML shows, with a blank line between its paragraphs."""
    from lxml import etree

    page = _Page()
    parser = etree.HTMLParser(target=page, encoding="utf-8", huge_tree=True)
    etree.fromstring(markup.encode(errors="replace") + b"<p>", parser)
    paragraphs = groupby(page.runs, lambda run: run.paragraph)
    texts = (re.sub(" +", " ", "".join(run.text for run in runs)) for _, runs in paragraphs)
    return "\n\n".join(filter(None, (re.sub(" ?\n ?", "\n", t).strip() for t in texts)))


class _Page:
    """What lxml's parser reports, as a flat list of runs and the elements that matter."""

    def __init__(self) -> None:
        self.runs: list[_Run] = []
        self.elements: list[_Element] = []
        self._open: list[tuple[_Element, frozenset[str]]] = [(_Element("", 0), frozenset())]
        self._paragraph = 0
        # What its meta elements say, and the pieces of its title and of its JSON-LD.
        self.meta: dict[str, list[str]] = {}
        self.title: list[str] = []
        self.linked_data: list[list[str]] = []
        self._gathering: list[str] | None = None

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > DEEPEST:
            raise InputError(f"its elements are nested over {DEEPEST:,} deep", "close its tags")
        inside = self._open[-1][1]
        self._note(tag, attributes, inside)
        kind = _kind(tag, attributes, "main" in inside)
        state = "link" if tag == "a" and "href" in attributes else tag
        if kind in ("main", "unseen"):
            inside |= {kind}
        elif state in ("link", "pre", "header", *_HEADINGS):
            inside |= {state}
        self._open.append((_Element(kind, len(self.runs)), inside))
        self._paragraph += tag not in _rules()["inline"]
        if tag == "br":
            self._add("\n")

    def end(self, tag: str) -> None:
        self._gathering = None
        element, _ = self._open.pop()
        element.stop = len(self.runs)
        if element.kind and element.stop > element.first:
            self.elements.append(element)
        self._paragraph += tag not in _rules()["inline"]

    def data(self, text: str) -> None:
        if self._gathering is not None:
            self._gathering.append(text)
        self._add(text if "pre" in self._open[-1][1] else re.sub(r"[ \t\r\n\f]+", " ", text))

    def close(self) -> None:
        """The parser has ended every element."""

    def _note(self, tag: str, attributes: Mapping[str, str], inside: frozenset[str]) -> None:
        if tag in ("meta", "time"):
            # Any other time may be that of an event, of a comment, or today's.
            own = "time" if "pubdate" in attributes or {"main", "header"} <= inside else ""
            name = next(filter(None, map(attributes.get, ("property", "name", "itemprop"))), own)
            value = attributes.get("content") or attributes.get("datetime")
            if value and value not in (known := self.meta.setdefault(name.lower(), []))[:20]:
                known.append(value)
        elif tag == "title" and not self.title and "unseen" not in inside:
            self._gathering = self.title
        elif tag == "script" and attributes.get("type") == "application/ld+json":
            self._gathering = []
            self.linked_data.append(self._gathering)

    def _add(self, text: str) -> None:
        inside = self._open[-1][1]
        if "unseen" not in inside:
            heading = not inside.isdisjoint(_HEADINGS)
            self.runs.append(_Run(text, self._paragraph, "link" in inside, heading))


def _said(page: _Page, text: str) -> dict[str, Any]:
    """All that a page says of itself. Its title may add the site's name to its heading."""
    title, heading = " ".join("".join(page.title).split()), text.partition("\n")[0]
    said: dict[str, Any] = {"title": heading if heading in re.split(_SITE, title) else title}
    for pieces in page.linked_data:
        with suppress(ValueError, RecursionError):
            data = json.loads("".join(pieces), strict=False)
            things = data.get("@graph", [data]) if isinstance(data, dict) else data
            for thing in things if isinstance(things, list) else ():
                if isinstance(thing, dict) and "headline" in thing:
                    said = {name.lower(): value for name, value in thing.items()} | said
    return said | page.meta


def _kind(tag: str, attributes: Mapping[str, str], in_main: bool) -> str:
    rules, role = _rules(), attributes.get("role", "")
    style = attributes.get("style", "").replace(" ", "")
    if tag in rules["unseen"] or "hidden" in attributes or "display:none" in style:
        return "unseen"
    if tag in ("main", "article") or role == "main" or attributes.get("itemprop") == "articleBody":
        return "main"
    if tag in rules["around"] or role in rules["around"]:
        return "around"
    if tag == "h1":
        return tag
    # The id of a section or a heading is made of its title, which may be "Related work".
    id = "" if tag in ("section", *_HEADINGS) else attributes.get("id", "")
    names = re.sub(r"(?<=[a-z])(?=[A-Z])", " ", f"{attributes.get('class', '')} {id}").lower()
    if not rules["hints"].isdisjoint(re.findall("[a-z]+", names)):
        return "hinted"
    return "header" if not in_main and (tag == "header" or id == "header") else ""


def _in_article(page: _Page) -> list[bool]:
    """For each run, whether it is of the article. A mere hint never removes most of a page."""
    size = len(page.runs)

    def of(*kinds: str) -> list[_Element]:
        return [element for element in page.elements if element.kind in kinds]

    def weights(dropped: list[bool]) -> list[int]:
        own = (len(r.text.strip()) * (not (r.linked or d)) for r, d in zip(page.runs, dropped))
        return list(accumulate(own, initial=0))

    before = weights(_covered(of("around"), size))
    mains = list(accumulate(_covered(of("main"), size), initial=0))

    def is_minor(e: _Element) -> bool:
        holds_all_articles = 0 < mains[-1] == mains[e.stop] - mains[e.first]
        marked_elsewhere = mains[-1] > mains[e.stop] - mains[e.first] == 0
        small = 2 * (before[e.stop] - before[e.first]) < before[-1]
        return not holds_all_articles and (small or marked_elsewhere)

    around = of("around") if before[-1] else []
    dropped = _covered([*around, *filter(is_minor, of("hinted", "header"))], size)
    left = weights(dropped)
    within = _covered(of("main"), size)
    weight = sum(left[n + 1] - left[n] for n in range(size) if within[n])
    if not 0 < left[-1] <= 3 * weight:
        return [not gone for gone in dropped]
    kept = [inside and not gone for inside, gone in zip(within, dropped)]
    # A title may stand just above the article that it heads.
    titles = [title for title in of("h1") if not dropped[title.first]]
    if titles and not any(kept[title.first] for title in titles):
        kept[titles[-1].first : titles[-1].stop] = [True] * (titles[-1].stop - titles[-1].first)
    return kept


def _covered(elements: list[_Element], size: int) -> list[bool]:
    changes = [0] * (size + 1)
    for element in elements:
        changes[element.first] += 1
        changes[element.stop] -= 1
    return [depth > 0 for depth in accumulate(changes[:-1])]


def _is_link(runs: list[_Run]) -> bool:
    """Whether a paragraph is links with next to nothing between them, as in a menu."""
    linked = sum(len(run.text.strip()) for run in runs if run.linked and not run.heading)
    return linked > 0 and linked > 5 * sum(
        sum(map(str.isalpha, r.text)) for r in runs if not r.linked
    )


@cache
def _rules() -> dict[str, frozenset[str]]:
    rules = tomllib.loads(Path(__file__).with_name("web.toml").read_text("utf-8"))
    return {name: frozenset(words) for name, words in rules.items()}
