"""Web pages: the article, as trafilatura finds it, under its heading and lead."""

import json
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from typing import Any

from textmine.api import File, Record, reader

from .markup import Paragraphs, Style, Styler, enclosed
from .metadata import carried, rules

MOST_TAGS, DEEPEST_TREE = 100_000, 200
# Below this length trafilatura guesses, and drops headings, lists and short lines.
_SHORT = 250
_EXSLT = {"re": "http://exslt.org/regular-expressions"}


@reader(".html", ".htm", ".xhtml")
def html(file: File) -> Iterator[Record]:
    """The heading and paragraphs of the main content. Nothing that the page links to is fetched."""
    from lxml.html import HTMLParser, document_fromstring

    markup = file.whole()
    head = "<".join(markup.split("<", MOST_TAGS)[:MOST_TAGS])
    parser = HTMLParser(encoding="utf-8", huge_tree=True, remove_comments=True)
    page = document_fromstring(re.sub("[\0-\b\v\f\x0e-\x1f]", " ", head).encode() + b"<p>", parser)
    fields = _fields(page)
    titles = re.split(rules("web")["separator"], fields.get("title", ""))
    text = fragment_text(markup, target := Paragraphs("html", styler := html_styler(markup)))
    if head != markup or page.xpath("/*" * DEEPEST_TREE):
        file.tell("is too large or too deeply nested to find an article in, and is read whole")
    elif _find(page, "site"):
        text = _article(page, styler, titles[0], len(text) / 2) or text
    # A title may add the site's name to the heading.
    if text and (heading := text.partition("\n")[0]) in titles:
        fields["title"] = heading
    yield Record(text, fields=fields, headings=target.headings())


def fragment_text(markup: str, target: Paragraphs | None = None) -> str:
    """All the text that some HTML shows, with a blank line between its paragraphs."""
    from lxml import etree

    target = target or Paragraphs("html", html_styler(markup))
    parser = etree.HTMLParser(target=target, encoding="utf-8", huge_tree=True)
    return etree.fromstring(markup.encode(errors="replace") + b"<p>", parser)


def html_styler(css: str) -> Styler:
    """What an element's attributes say of its text. `css` names the classes that are raised."""
    high = r"vertical-align: ?(?:super|\d\d%|0?\.[2-9]\d*em)|(?<!-)top: ?-0?\.[2-9]\d*em"
    selectors = (rule.partition("{")[0] for rule in css.split("}") if re.search(high, rule))
    raised = set(re.findall(r"\.([\w-]+)\s*+(?![^,])", ",".join(selectors)))

    def styler(tag: str, attributes: Mapping[str, str], _: object) -> Style:
        style, classes = attributes.get("style", ""), attributes.get("class", "").split()
        high_span = tag in ("a", "span") and (raised & {*classes} or re.search(high, style))
        said = {
            "unseen": "hidden" in attributes or re.search("display: ?none", style),
            "raised": tag == "sup" or high_span,
            "link": "#" in attributes.get("href", ""),
        }
        return {name: True for name, holds in said.items() if holds}

    return styler


def _article(page: Any, styler: Styler, title: str, half: float) -> str:
    from trafilatura import bare_extraction

    # trafilatura keeps no trace of what was raised, so that is marked in the text itself.
    for element in list(page.iter("sup", "a", "span")):
        if style := styler(element.tag, element.attrib, []):
            for inner in element.iter("sup", "a"):
                style |= styler(inner.tag, inner.attrib, [])
            if (text := enclosed(element.text_content(), style)) != element.text_content():
                element[:], element.tag, element.text = [], "span", text
    found: Any = bare_extraction(page, include_comments=False, prune_xpath=rules("web")["hidden"])
    for element in found.body.iter("head", "lb", "quote") if found else ():
        element.tag = {"head": "h2", "lb": "br"}.get(element.tag, element.get("rend", "div"))
    body = _text(found.body) if found else ""
    titles = {title, *map(_text, _find(page, "heading")[:9])}
    start = next((part for part in body.split("\n\n") if part not in titles), body)[:60]
    for element in _find(page, "around"):
        # A class such as "with-sidebar" may be on the block that holds the article.
        held = _text(element) if element.xpath("self::div//p | self::form//p") else ""
        if len(held) <= half and not (start and start in held):
            element.drop_tree()
    shown = _text(page)
    if not body or (len(body) < _SHORT and len(shown) < 8 * _SHORT):
        return shown
    # The heading and the lead often stand before the element that holds the body.
    above = shown[: max(0, shown.find(start, 1))].split("\n\n")[:-1]
    if (at := max((n for n, part in enumerate(above) if part in titles), default=None)) is None:
        return body
    leads = "\n\n".join(map(_text, _find(page, "lead")[:9]))
    prose = [part for part in above[at + 1 :] if part.count(" ") > 3 and part not in body]
    lead = [part for part in prose if part in leads or (len(prose) < 3 and part[-1] in ".!?…»”")]
    return "\n\n".join([above[at], *lead, body.removeprefix(f"{above[at]}\n\n")])


def _find(page: Any, rule: str) -> list[Any]:
    return page.xpath(rules("web")[rule], namespaces=_EXSLT, hints=rules("web")["hints"])


def _text(element: Any) -> str:
    from lxml import etree

    return fragment_text(etree.tostring(element, encoding=str, method="html", with_tail=False))


def _fields(page: Any) -> dict[str, Any]:
    """What the page declares comes first: trafilatura drops a date's time and a one-word author."""
    from trafilatura import extract_metadata

    found = extract_metadata(page, extensive=False)
    authors = (found.author or "").split("; ")
    named = all(re.fullmatch(rules("web")["name"], author) for author in authors)
    said: dict[str, Any] = {"title": page.xpath("(//title[not(ancestor::svg)])[1]/text()")}
    for meta in page.xpath("(//meta[@content] | //time[@pubdate or @itemprop])[position() < 300]"):
        name = meta.get("property") or meta.get("name") or meta.get("itemprop") or "time"
        said.setdefault(name.lower(), []).append(meta.get("content") or meta.get("datetime"))
    for script in page.xpath("//script[@type='application/ld+json']/text()"):
        with suppress(ValueError, RecursionError, TypeError, AttributeError, StopIteration):
            data = json.loads(script, strict=False)
            things = data.get("@graph", [data]) if isinstance(data, dict) else data
            said = next(thing for thing in things if "headline" in thing) | said
    guessed = {"title": found.title, "author": authors * named, "date": found.date}
    return carried(guessed) | carried(said)
