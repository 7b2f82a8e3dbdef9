"""OpenDocument texts and presentations."""

import re
from collections.abc import Iterator, Mapping

from textmine.api import File, InputError, Record, reader

from .markup import Paragraphs, Style
from .packages import Package

# What a presentation repeats on every slide.
_RUNNING = ("date-time", "footer", "header", "page-number")


@reader(".odt", ".odp")
def odt(file: File) -> Iterator[Record]:
    """The body, tables and notes, with tracked changes accepted and no running headers."""
    package = Package(file, "ODT or ODP")
    if package.xml("META-INF/manifest.xml").find(".//{*}encryption-data") is not None:
        raise InputError("is locked with a password", "save it without one")
    styles = _Styles()
    if "styles.xml" in package.parts:
        package.xml("styles.xml", Paragraphs("odf", styles))
    text = package.xml("content.xml", target := Paragraphs("odf", styles))
    if styles.hid_slides:
        file.tell("its hidden slides are left out")
    fields = package.properties("meta.xml", title="title", author="creator", date="date")
    first = package.properties("meta.xml", author="initial-creator", date="creation-date")
    yield Record(text, fields=fields | first, headings=target.headings())


class _Styles:
    """Learns each style where it is defined, which is before the text that has it."""

    def __init__(self) -> None:
        self._own: dict[str, Style] = {}
        self._parents: dict[str, str] = {}
        self._answers: dict[str, str] = {}
        self.hid_slides = False

    def __call__(self, tag: str, attributes: Mapping[str, str], around: list[Style]) -> Style:
        said = {name.rpartition("}")[2]: value for name, value in attributes.items()}
        if tag == "style":
            name = said.get("name", "")
            self._own[name], self._parents[name] = {}, said.get("parent-style-name", "")
            return {"defines": self._own[name]}
        if (defined := around[-1].get("defines")) is not None:
            if position := said.get("text-position"):
                defined["raised"] = bool(re.match("super|[1-9]", position))
            if tag == "text-properties" and "display" in said:
                defined["hidden"] = said["display"] == "none"
            if said.get("visibility") == "hidden":
                defined["unseen"] = True
            return {}
        # A form's answers are listed before the text, which then says where each stands.
        if "current-value" in said and tag != "password":
            self._answers[said.get("id", "")] = said["current-value"]
        if tag == "control":
            return {"mark": self._answers.pop(said.get("control", ""), "")}
        if said.get("display") == "none" or said.get("class") in _RUNNING:
            return {"unseen": True}
        style: Style = {"heading": int(said.get("outline-level") or 1)} if tag == "h" else {}
        name = said.get("style-name", "")
        for _ in range(10):
            if name in self._own:
                style, name = self._own[name] | style, self._parents[name]
        self.hid_slides |= tag == "page" and "unseen" in style
        return style
