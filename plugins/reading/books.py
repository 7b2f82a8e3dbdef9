"""EPUB and FB2 books, a chapter at a time."""

import html
import io
import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from itertools import count, groupby
from typing import Any

from textmine.api import File, InputError, Record, reader

from .markup import Paragraphs, Style
from .metadata import carried
from .packages import Package, beside, parsed
from .web import fragment_text, html_styler

LONGEST_FB2 = 200_000_000
_PAGES = ("application/xhtml+xml", "text/html", "text/x-oeb1-document")
# A chapter's title, if it has one, and its paragraphs.
Chapter = tuple[str, list[str]]


@reader(".epub")
def epub(file: File) -> Iterator[Record]:
    """The pages in reading order. Chapters start where the contents point, or else at headings."""
    package = Package(file, "EPUB")
    roots = package.xml("META-INF/container.xml").xpath("//*[local-name()='rootfile']/@full-path")
    if not roots:
        raise InputError("is damaged: it has no list of its pages", "save it as EPUB again")
    root = beside("x", roots[0])
    book = package.xml(root)
    items = {item.get("id"): item for item in book.iter("{*}item")}
    names = {id: beside(root, item.get("href", "")) for id, item in items.items()}
    navs = [id for id, item in items.items() if "nav" in item.get("properties", "").split()]
    lists = [*navs, *(id for id, item in items.items() if "dtbncx" in item.get("media-type", ""))]
    contents = next(filter(None, (_contents(package, names[id]) for id in lists)), {})
    locked = package.xml("META-INF/encryption.xml").xpath("//@URI")
    spine = (ref.get("idref") for ref in book.iter("{*}itemref"))
    pages = [id for id in spine if id in items and items[id].get("media-type") in _PAGES]
    ordered = dict.fromkeys(names[id] for id in pages if id not in navs)
    if any(beside("x", address) in ordered for address in locked):
        raise InputError("is locked with DRM", "use a copy that has none")
    sheets = (info for name, info in package.parts.items() if name.endswith(".css"))
    shared = html_styler(" ".join(package.read(info).decode("latin-1") for info in sheets))
    chapters: list[Chapter] = [("", [])]
    for name in ordered:
        if name.lower() not in package.parts:
            file.tell(f"it lacks its page {name}, which is left out")
            continue
        markup = replace(file, stream=io.BytesIO(package.read(package.part(name)))).whole()
        _add_page(chapters, markup, contents.get(name, {}), shared, by_headings=not contents)
    fields = package.properties(root, title="title", author="creator", date="date")
    yield from _records(file, chapters, fields)


def _contents(package: Package, name: str) -> dict[str, dict[str, str]]:
    """The title at each anchor of each page. A list of one entry only names the book."""
    try:
        tree = package.xml(name)
    except InputError:
        return {}
    entries = [
        (content.get("src", ""), point.findtext("{*}navLabel/{*}text", ""))
        for point in tree.iter("{*}navPoint")
        for content in point.findall("{*}content")
    ]
    for nav in tree.xpath("(//*[local-name()='nav'][contains(@*[local-name()='type'], 'toc')])[1]"):
        entries += [(link.get("href", ""), "".join(link.itertext())) for link in nav.iter("{*}a")]
    contents: dict[str, dict[str, str]] = {}
    for address, title in entries if len(entries) > 1 else ():
        page, _, anchor = address.partition("#")
        contents.setdefault(beside(name, page), {})[anchor] = " ".join(title.split())
    return contents


def _add_page(
    chapters: list[Chapter], markup: str, titles: dict[str, str], shared: Any, by_headings: bool
) -> None:
    own = html_styler(markup)
    # The title that starts at each paragraph, by its number.
    starts = {0: titles[""]} if "" in titles else {}

    def styler(tag: str, attributes: Mapping[str, str], around: list[Style]) -> Style:
        if (anchor := attributes.get("id") or attributes.get("name")) and anchor in titles:
            starts[len(target.found)] = titles[anchor]
        kind = f"{attributes.get('epub:type')} {attributes.get('role')}"
        if re.search("noteref|pagebreak|backlink", kind):
            return {"unseen": True}
        return shared(tag, attributes, around) | own(tag, attributes, around)

    fragment_text(markup, target := Paragraphs("html", styler))
    for number, (text, style) in enumerate(target.found):
        if number in starts or (by_headings and style.get("heading", 9) < 3):
            chapters.append((starts.get(number) or " ".join(text.split()), []))
        chapters[-1][1].append(text)
    # The contents may point to a picture that opens the chapter.
    if len(target.found) in starts:
        chapters.append((starts[len(target.found)], []))


@reader(".fb2")
def fb2(file: File) -> Iterator[Record]:
    """Each section that has a title is a chapter. The notes are one more."""
    # The declared encoding is often wrong, and ampersands and entities are written as in HTML.
    markup = re.sub(r"\A\s*<\?xml[^>]*>|[\0-\b\v\f\x0e-\x1f]", "", file.whole(LONGEST_FB2))
    markup = re.sub(r"&(?:#?\w{1,30};)?", lambda m: html.escape(html.unescape(m[0])), markup)
    titles = count()

    def styler(tag: str, attributes: Mapping[str, str], around: list[Style]) -> Style:
        if tag == "body" and attributes.get("name") in ("notes", "comments", "footnotes"):
            return {"note": True}
        if tag == "title" and around[-1].get("tag") == "section" and "note" in around[-1]:
            return {"unseen": True}
        if tag == "title" and around[-1].get("tag") in ("section", "body"):
            return {"starts": next(titles)}
        if tag == "a" and attributes.get("type") == "note":
            return {"unseen": True}
        return {"link": True} if tag == "a" else {}

    parsed(io.BytesIO(markup.encode()), target := Paragraphs("fb2", styler))
    chapters: list[Chapter] = [("", [])]
    for starts, found in groupby(target.found, lambda found: found[1].get("starts")):
        texts = [text for text, _ in found]
        if starts is not None:
            chapters.append((" ".join(" ".join(texts).split()), []))
        chapters[-1][1].extend(texts)
    yield from _records(file, chapters, _described(markup))


def _described(markup: str) -> dict[str, Any]:
    from lxml import etree

    start = markup.find("<title-info")
    found = markup[start : markup.find("</title-info>", start, start + 100_000) + 13]
    if (info := etree.fromstring(found or "<a/>", etree.XMLParser(recover=True))) is None:
        return {}
    names = ("first-name", "middle-name", "last-name")
    authors = [
        " ".join(author.findtext(name, "") for name in names).strip() or author.findtext("nickname")
        for author in info.findall("author")
    ]
    dates = info.xpath("date/@value | date/text()")
    return carried({"title": info.findtext("book-title"), "author": authors, "date": dates})


def _records(file: File, chapters: list[Chapter], fields: dict[str, Any]) -> Iterator[Record]:
    """A heading with nothing under it, such as a part's, opens the chapter after it."""
    joined: list[Chapter] = []
    waiting: list[str] = []
    for title, paragraphs in chapters:
        waiting += paragraphs
        if " ".join(" ".join(paragraphs).split()).casefold() not in title.casefold():
            joined.append((title, waiting))
            waiting = []
    if len(joined) < 2 or file.source.split == "none":
        yield Record("\n\n".join(text for _, texts in chapters for text in texts), fields=fields)
        return
    joined[-1][1].extend(waiting)
    # The host would put a "title" before the text of every chapter.
    book = {"book" if name == "title" else name: value for name, value in fields.items()}
    numbers = count(1)
    for place, (title, paragraphs) in enumerate(joined, 1):
        own = {"chapter": title, "chapter_number": next(numbers)} if title else {}
        yield Record("\n\n".join(paragraphs), line=place, fields=book | own)
