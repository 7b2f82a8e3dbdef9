"""Word documents."""

import email
import io
from collections.abc import Iterator, Mapping
from dataclasses import replace
from typing import Any

from textmine.api import File, Record, reader

from .markup import Paragraphs, Style
from .packages import Package
from .rich_text import rtf_text
from .web import fragment_text

CORE = {"title": "title", "author": "creator", "date": "created"}


@reader(".docx", ".docm")
def docx(file: File) -> Iterator[Record]:
    """The body, tables and notes, with tracked changes accepted and no running headers."""
    package = Package(file, "DOCX")
    main = dict(package.links("").values()).get("officeDocument", "word/document.xml")
    links = package.links(main)
    parts, embedded = dict(links.values()), set()
    styles: dict[str, Style] = {}
    for style in package.xml(parts.get("styles", "")).findall("{*}style") * 3:
        # A style may be based on a later one.
        id = _value(style.attrib, "styleId")
        for own in (*style.findall("{*}basedOn"), *style.findall("*/*")):
            styles[id] = styles.get(id, {}) | _set(own.tag.rpartition("}")[2], own.attrib, styles)

    def styler(tag: str, attributes: Mapping[str, str], around: list[Style]) -> Style:
        if tag == "altChunk" and (name := links[_value(attributes, "id")][1]) not in embedded:
            embedded.add(name)
            return {"block": True, "mark": _embedded(file, name, package.read(package.part(name)))}
        # The properties of a run or a paragraph are its first child's children.
        if around[-1].get("tag") in ("rPr", "pPr") and around[-2]["tag"] in ("r", "p"):
            around[-2].update(_set(tag, attributes, styles))
        return {}

    target = Paragraphs("ooxml", styler)
    for name in filter(None, (main, parts.get("footnotes"), parts.get("endnotes"))):
        text = package.xml(name, target)
    fields = package.properties("docProps/core.xml", **CORE)
    yield Record(text, fields=fields, headings=target.headings())


def _value(attributes: Mapping[str, str], name: str = "val") -> str:
    return next((value for key, value in attributes.items() if key.endswith("}" + name)), "")


def _set(tag: str, attributes: Any, styles: Mapping[str, Style]) -> Style:
    """What one property of a style or a run says of its text."""
    if tag in ("basedOn", "pStyle", "rStyle"):
        return styles.get(_value(attributes), {})
    if tag == "outlineLvl":
        return {"heading": (int(_value(attributes) or 9) + 1) % 10}
    if tag == "vanish":
        return {"hidden": _value(attributes) not in ("0", "false", "off")}
    return {"raised": _value(attributes) == "superscript"} if tag == "vertAlign" else {}


def _embedded(file: File, name: str, content: bytes) -> str:
    if content.startswith(b"PK"):
        file.tell("a Word file inside it is left out; open it in Word and save it again")
        return ""
    if name.lower().endswith((".mht", ".mhtml")):
        parts: Any = email.message_from_bytes(content).walk()
        content = b"".join(
            p.get_payload(decode=True) for p in parts if "html" in p.get_content_type()
        )
    inner = replace(file, stream=io.BytesIO(content))
    if content.startswith(b"{\\rtf"):
        return rtf_text(inner)[0]
    return inner.whole() if name.lower().endswith(".txt") else fragment_text(inner.whole())
