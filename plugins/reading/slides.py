"""PowerPoint presentations."""

from collections.abc import Iterator, Mapping

from textmine.api import File, InputError, Record, reader

from .markup import Paragraphs, Style
from .office import CORE
from .packages import Package

# Placeholders that repeat on every slide.
_RUNNING = ("dt", "ftr", "hdr", "sldNum")


@reader(".pptx", ".pptm", ".ppsx")
def pptx(file: File) -> Iterator[Record]:
    """One document: each slide that is shown, with its diagrams and its speaker's notes."""
    package = Package(file, "PPTX")
    main = dict(package.links("").values()).get("officeDocument", "ppt/presentation.xml")
    links = package.links(main)
    ids = package.xml(main).xpath(
        "//*[local-name()='sldId']/@*[local-name()='id'][namespace-uri()]"
    )
    if not ids:
        raise InputError("has no slides", "save it as PPTX")
    texts: dict[str, str] = {}
    hidden = False
    for slide in dict.fromkeys(links[id][1] for id in ids):
        if package.xml(slide).get("show") in ("0", "false"):
            hidden = True
            continue
        linked = sorted(package.links(slide).values())
        for name in (slide, *(n for kind, n in linked if kind in ("diagramData", "notesSlide"))):
            if name not in texts:
                texts[name] = package.xml(name, Paragraphs("ooxml", _styler))
    if hidden:
        file.tell("its hidden slides are left out")
    text = "\n\n".join(filter(None, texts.values()))
    yield Record(text, fields=package.properties("docProps/core.xml", **CORE))


def _styler(tag: str, attributes: Mapping[str, str], around: list[Style]) -> Style:
    if tag == "rPr":
        around[-1]["raised"] = attributes.get("baseline", "0")[:1] not in "0-"
    elif tag == "ph" and attributes.get("type") in _RUNNING:
        # The shape holds its properties, they hold more, and those the placeholder.
        around[-3]["unseen"] = True
    return {"unseen": True} if attributes.get("type") == "slidenum" else {}
