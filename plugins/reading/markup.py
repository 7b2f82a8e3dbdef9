"""Paragraphs from HTML or XML, gathered as lxml parses. A tree would take 20 times the memory."""

import re
from collections.abc import Callable, Mapping
from typing import Any

from textmine.api import InputError

from .metadata import rules
from .raised import DOWN, LINK, UP, without_note_marks

DEEPEST = 5_000
# What holds for the text of an element, in the terms of markup.toml.
Style = dict[str, Any]
Styler = Callable[[str, Mapping[str, str], list[Style]], Style]


class Paragraphs:
    """A parser's target. `styler` adds to an element's style, and may change its ancestors'."""

    def __init__(self, kind: str, styler: Styler) -> None:
        self.found: list[tuple[str, Style]] = []
        self._tags = {
            tag: own for tags, own in rules("markup")[kind].items() for tag in tags.split()
        }
        self._open: list[Style] = [{"runs": []}]
        self._styler = styler

    def start(self, tag: str, attributes: Mapping[str, str]) -> None:
        if len(self._open) > DEEPEST:
            raise InputError(f"its elements are nested over {DEEPEST:,} deep", "close its tags")
        tag = tag.rpartition("}")[2]
        own = self._tags.get(tag, self._tags.get("*", {}))
        own = own | self._styler(tag, attributes, self._open)
        if own.get("block"):
            self._flush(self._open[-1])
        runs = [] if own.get("aside") else self._open[-1]["runs"]
        self._open.append(self._open[-1] | {"block": False, "tag": tag, "runs": runs} | own)
        if "mark" in own:
            self._add(own["mark"])

    def end(self, tag: str) -> None:
        if (style := self._open.pop())["block"]:
            self._flush(style)

    def data(self, text: str) -> None:
        if not self._open[-1].get("mute"):
            self._add(text if "pre" in self._open[-1] else re.sub(r"[ \t\r\n\f]+", " ", text))

    def close(self) -> str:
        """The text so far, with its notes last."""
        ordered = sorted(self.found, key=lambda found: "note" in found[1])
        return "\n\n".join(text for text, _ in ordered)

    def headings(self) -> list[tuple[int, str]]:
        """The level and text of each."""
        return [(style["heading"], text) for text, style in self.found if style.get("heading")]

    def _add(self, text: str) -> None:
        if not ((style := self._open[-1]).get("unseen") or style.get("hidden")):
            style["runs"].append(enclosed(text, style))

    def _flush(self, style: Style) -> None:
        if style["runs"] and (text := tidied("".join(style["runs"]))):
            self.found.append((text, style))
        style["runs"].clear()


def enclosed(text: str, style: Style) -> str:
    """Mark text that is raised, or that may be a link to a note."""
    if style.get("link") and re.fullmatch(r"\s*(?:\d{1,3}|[\[{]\w{1,4}[\]}]|[*†‡]+|↩.?)\s*", text):
        return "" if style.get("raised") or "↩" in text else LINK + text + DOWN
    return UP + text + DOWN if style.get("raised") else text


def tidied(paragraph: str) -> str:
    """Without note marks, invisible characters, and spare or special spaces."""
    text = without_note_marks(re.sub("[\0\u00ad\u200b\ufeff]", "", paragraph))
    return re.sub(" ?\n ?", "\n", re.sub(r"[^\S\n\t]{2,}|[^\S\n\t ]", " ", text)).strip()
