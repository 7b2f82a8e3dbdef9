"""Documents that are a zip of XML parts."""

import posixpath
import zipfile
from typing import Any
from urllib.parse import unquote

from textmine.api import File, InputError

from .metadata import carried

LARGEST_TREE = 20_000_000


class Package(zipfile.ZipFile):
    """The host has checked how far it unpacks. libxml2 limits nesting and entities."""

    def __init__(self, file: File, kind: str) -> None:
        if not zipfile.is_zipfile(file.stream):
            raise InputError(
                f"is not {kind}, or is locked with a password",
                f"save it as {kind}, with no password",
            )
        super().__init__(file.stream)
        self.parts = {info.filename.replace("\\", "/").lower(): info for info in self.infolist()}

    def part(self, name: str) -> zipfile.ZipInfo:
        """The case of a name does not count."""
        if name.lower() not in self.parts:
            raise InputError(f"is damaged: it lacks {name}", "open it and save it again")
        return self.parts[name.lower()]

    def xml(self, name: str, target: Any = None) -> Any:
        """What the target makes of a part, or else its tree, which is empty if it is missing."""
        from lxml import etree

        if target is None and name.lower() not in self.parts:
            return etree.Element("missing")
        if target is None and self.part(name).file_size > LARGEST_TREE:
            raise InputError(f"its {name} is over {LARGEST_TREE // 10**6} MB", "split it")
        with self.open(self.part(name)) as part:
            return parsed(part, target)

    def links(self, name: str) -> dict[str, tuple[str, str]]:
        """The kind and the name of each part that an Office part refers to, by its id."""
        return {
            link.get("Id"): (link.get("Type").rpartition("/")[2], beside(name, link.get("Target")))
            for link in self.xml("{}/_rels/{}.rels".format(*posixpath.split(name)).lstrip("/"))
            if link.get("Target") and link.get("TargetMode") != "External"
        }

    def properties(self, name: str, **tags: str) -> dict[str, Any]:
        """Fields from these elements. Properties that are damaged cost only themselves."""
        try:
            tree = self.xml(name)
        except (InputError, zipfile.BadZipFile):
            return {}
        return carried(
            {key: [e.text for e in tree.iter(f"{{*}}{tag}")] for key, tag in tags.items()}
        )


def parsed(stream: Any, target: Any = None) -> Any:
    """No entity is read from a file or an address."""
    from lxml import etree

    try:
        found = etree.parse(stream, etree.XMLParser(target=target, resolve_entities="internal"))
    except etree.XMLSyntaxError as error:
        if "Excessive depth" in (cause := error.msg.partition(", ")[0]):
            raise InputError("its elements are nested over 256 deep", "flatten it") from None
        raise InputError(f"is damaged at line {error.lineno}: {cause}", "save it again") from None
    return found if target else found.getroot()


def beside(name: str, address: str) -> str:
    """The part at an address that is given in another."""
    return posixpath.normpath(posixpath.join("/", name, "..", unquote(address))).lstrip("/")
