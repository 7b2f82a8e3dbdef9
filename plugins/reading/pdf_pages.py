"""PDF: its text, without running headers and page numbers."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence

from textmine.api import File, InputError, Record, notice, reader

from .metadata import carried
from .pdf_lines import isolated, read_pages
from .reflow import Line, leading, reflowed
from .scans import recognised, remedy

_EDGE_LINES = 3
# Heights within so many points are the same.
_BAND = 4
_PAGE_NUMBER = r"[-–— ]*(?:\d{1,4}|[ivx]{1,5})[-–— ]*"


@reader(".pdf")
def pdf(file: File) -> Iterator[Record]:
    """One document, its paragraphs joined across lines and pages."""
    pages, scans, info = isolated(read_pages, file)
    for number, lines in recognised(file, scans):
        if sum(len(line.text) for line in lines) > 1.5 * sum(
            len(old.text) for old in pages[number]
        ):
            pages[number] = lines
    pages = _without_running_lines(pages)
    text = reflowed(pages)
    if not any(map(str.isalpha, text)):
        raise InputError("has no text layer, as in a scanned PDF", remedy())
    if bare := sum(not pages[number] for number in scans):
        notice(f"{file.name}: no text on {bare:,} of {len(pages):,} pages ({remedy()})")
    yield Record(text, fields=carried({**info, "date": _iso(info.get("CreationDate", ""))}))


def _iso(stamp: str) -> str:
    """PDF writes a date as D:20240403101500+03'00'."""
    digits = re.sub(r"^D:|'|(?<=Z).*", "", stamp.strip())
    return f"{digits[:8]}T{digits[8:]}" if digits[10:] else digits[:8]


def _without_running_lines(pages: Sequence[Sequence[Line]]) -> list[list[Line]]:
    """Drop lines in a margin that recur at one height, or that count the pages."""
    margins = [_in_margins(page) for page in pages]
    marks = Counter(
        mark
        for number, lines in enumerate(margins)
        for mark in {mark for line in lines for mark in _marks(line, number)}
    )
    half = max(2, len(pages) / 2)
    enough = {str: min(3, half), int: max(2, len(pages) / 4)}
    bands = {band for band, _ in marks}
    kept = []
    for number, (page, lines) in enumerate(zip(pages, margins)):
        # On a full page the gap may be lost, so the other pages vouch for any line at that height.
        running = {
            line
            for line in page
            if (line in lines and re.fullmatch(_PAGE_NUMBER, line.text))
            or (
                round(line.bottom / _BAND) in bands
                and any(marks[mark] >= enough[type(mark[1])] for mark in _marks(line, number))
            )
        }
        kept.append([line for line in page if line not in running])
    return kept


def _marks(line: Line, page: int) -> list[tuple[int, str | int]]:
    height = round(line.bottom / _BAND)
    ends = re.findall(r"(?<![\w.,])\d{1,4}(?!\w|[.,]\d)", line.text) if len(line.text) < 120 else []
    return [(height, line.text), *((height, int(number) - page) for number in ends)]


def _in_margins(page: Sequence[Line]) -> list[Line]:
    """The first and last few lines, where a gap parts them from the body."""
    ordered = sorted(page, key=lambda line: line.bottom)
    step = leading(page)
    found: list[Line] = []
    for lines in (ordered, ordered[::-1]):
        near = lines[: _EDGE_LINES + 1]
        gaps = [
            n for n in range(1, len(near)) if abs(near[n].bottom - near[n - 1].bottom) > 1.25 * step
        ]
        found += lines[: gaps[0] if gaps else len(lines) == 1]
    return found
