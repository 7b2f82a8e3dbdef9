"""PDF: the lines of each page and where they stand, without running headers and page numbers."""

import ctypes
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import closing
from typing import Any

from textmine.api import LONGEST_DOCUMENT, File, InputError, Record, notice, reader

from .reflow import Line, leading, reflowed

_EDGE_LINES = 3
# PDFium puts a mark in place of a hyphen and the line end after it.
_LINE = "[^\r\n\ufffe\x02]+[\ufffe\x02]?"
_PAGE_NUMBER = r"[-–— ]*(?:\d{1,4}|[ivx]{1,5})[-–— ]*"


@reader(".pdf")
def pdf(file: File) -> Iterator[Record]:
    """One document, its paragraphs joined across lines and pages."""
    import pypdfium2  # type: ignore[import-untyped]

    try:
        with closing(pypdfium2.PdfDocument(file.stream)) as document:
            pages, scans = _pages(file, document)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise InputError(f"{file.name} is locked with a password", "save it without") from error
        raise InputError(f"{file.name} is damaged, or is not a PDF", "check the file") from error
    pages = _without_running_lines(pages)
    text = reflowed(pages)
    if not any(map(str.isalpha, text)):
        raise InputError(f"{file.name} has no text layer, as in a scanned PDF", "run OCR on it")
    if bare := sum(not pages[number] for number in scans):
        notice(f"{file.name}: no text on {bare:,} of {len(pages):,} pages, which may be scans")
    yield Record(text)


def _pages(file: File, document: Any) -> tuple[list[list[Line]], list[int]]:
    """Each page's lines, and the pages that are little but a picture."""
    from pypdfium2.raw import FPDF_PAGEOBJ_IMAGE  # type: ignore[import-untyped]

    pages, scans, size = [], [], 0
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as layer:
            if (size := size + layer.count_chars()) > LONGEST_DOCUMENT:
                raise InputError(
                    f"{file.name} is longer than {LONGEST_DOCUMENT:,} characters", "split it"
                )
            pages.append(list(_lines(layer)))
            if len(pages[-1]) <= _EDGE_LINES and any(page.get_objects([FPDF_PAGEOBJ_IMAGE])):
                scans.append(number)
    return pages, scans


def _lines(layer: Any) -> Iterator[Line]:
    text = layer.get_text_range()
    wide = 0  # PDFium counts in UTF-16.
    for match in re.finditer(_LINE, text):
        line, start = match.group(), match.start() + wide
        extra = len(line.encode("utf-16-le")) // 2 - len(line)
        wide += extra
        if words := line.split():
            left, low, size = _place(layer, start + len(line) - len(line.lstrip()))
            right, high, last_size = _place(layer, start + len(line.rstrip()) + extra - 1)
            spelt = re.sub("[\ufffe\x02]", "-", " ".join(words))
            # A raised note mark at either end is smaller, and says nothing of the line.
            size, bottom = max((size, low), (last_size, high))
            yield Line(spelt, left, right + last_size / 2, bottom, max(size, 1))


def _place(layer: Any, offset: int) -> tuple[float, float, float]:
    """Where a character stands along and across its line, however that is turned, and its size."""
    from pypdfium2 import raw

    index = max(raw.FPDFText_GetCharIndexFromTextIndex(layer, offset), 0)
    x, y, matrix = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX()
    raw.FPDFText_GetCharOrigin(layer, index, x, y)
    raw.FPDFText_GetMatrix(layer, index, matrix)
    direction = complex(matrix.a, matrix.b) or 1
    origin = complex(x.value, y.value) * abs(direction) / direction
    size = raw.FPDFText_GetFontSize(layer, index) * abs(complex(matrix.c, matrix.d))
    return origin.real, origin.imag, size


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
    kept = []
    for number, (page, lines) in enumerate(zip(pages, margins)):
        running = {
            line
            for line in lines
            if re.fullmatch(_PAGE_NUMBER, line.text)
            or any(marks[mark] >= enough[type(mark[1])] for mark in _marks(line, number))
        }
        kept.append([line for line in page if line not in running])
    return kept


def _marks(line: Line, page: int) -> list[tuple[int, str | int]]:
    height = round(line.bottom / 4)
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
