"""Word documents."""

import re
import zipfile
from collections.abc import Iterator
from typing import Any

from textmine.api import File, InputError, Record, reader

from .metadata import carried

_MARKS = {"tab": "\t", "ptab": "\t", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
# What was deleted or moved away, a paragraph's settings, and the second copy of a text box.
_UNSEEN = ("del", "moveFrom", "pPr", "Fallback")


@reader(".docx")
def docx(file: File) -> Iterator[Record]:
    """The body, tables and notes, with tracked changes accepted and no running headers."""
    from lxml import etree

    _require_package(file, "DOCX")
    text = _Paragraphs()
    with zipfile.ZipFile(file.stream) as package:
        parts = [
            name
            for kind in ("document", "footnotes", "endnotes")
            for name in package.namelist()
            if re.fullmatch(rf"word/{kind}\d*\.xml", name)
        ]
        if not parts:
            raise InputError(f"{file.name} holds no Word document", "save it as DOCX")
        for name in parts:
            with package.open(name) as part:
                etree.parse(part, etree.XMLParser(target=text, resolve_entities="internal"))
        fields = _core_properties(package)
    paragraphs = ("".join(runs).strip() for runs in text.paragraphs)
    yield Record("\n\n".join(filter(None, paragraphs)), fields=fields)


def _core_properties(package: zipfile.ZipFile) -> dict[str, Any]:
    """Properties that are missing or damaged cost only themselves."""
    from lxml import etree

    try:
        with package.open("docProps/core.xml") as part:
            core = etree.fromstring(part.read(1 << 20), etree.XMLParser(resolve_entities=False))
    except (KeyError, etree.XMLSyntaxError, zipfile.BadZipFile):
        return {}
    names = {"title": "title", "author": "creator", "date": "created"}
    return carried({field: core.findtext(f"{{*}}{name}") for field, name in names.items()})


class _Paragraphs:
    """Gathers text as lxml's parser reports it. A tree would take twenty times the memory."""

    def __init__(self) -> None:
        self.paragraphs: list[list[str]] = []
        self._open: list[list[str]] = [[]]
        self._unseen = 0
        self._in_text = False

    def start(self, tag: str, attributes: object) -> None:
        tag = tag.rpartition("}")[2]
        self._unseen += tag in _UNSEEN
        self._in_text = tag == "t"
        if tag == "p":
            self._open.append([])
        elif tag in _MARKS and not self._unseen:
            self._open[-1].append(_MARKS[tag])

    def end(self, tag: str) -> None:
        tag = tag.rpartition("}")[2]
        self._unseen -= tag in _UNSEEN
        self._in_text = False
        if tag == "p" and (runs := self._open.pop()):
            self.paragraphs.append(runs)

    def data(self, text: str) -> None:
        if self._in_text and not self._unseen:
            self._open[-1].append(text)

    def close(self) -> None:
        """The parser has ended every element."""


def _require_package(file: File, kind: str) -> None:
    if not zipfile.is_zipfile(file.stream):
        raise InputError(
            f"{file.name} is not {kind}, or is locked with a password",
            f"save it as {kind}, with no password",
        )
