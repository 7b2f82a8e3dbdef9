"""The lines of a PDF's pages and where they stand, from PDFium in a process of its own."""

import atexit
import ctypes
import faulthandler
import os
import re
import sys
from collections.abc import Iterator
from contextlib import closing, suppress
from functools import cache
from typing import Any

from textmine.api import LONGEST_DOCUMENT, File, InputError

from .reflow import Line

MOST_MEMORY = 2 << 30
MOST_SECONDS = 600
# A scan may bear a stamp or a page number.
_LINES_ON_A_SCAN = 3
# PDFium puts a mark in place of a hyphen and the line end after it.
_LINE = "[^\r\n\ufffe\x02]+[\ufffe\x02]?"

# Each page's lines, the pages that are little but a picture, and what the file says of itself.
Pages = tuple[list[list[Line]], list[int], dict[str, str]]


def read_pages(file: File) -> Pages:
    """PDFium aborts its process when a page unpacks to more than fits, or at worse damage."""
    from loky import BrokenProcessPool

    path = getattr(file.stream, "name", None)
    content = os.path.abspath(path) if isinstance(path, str) else file.stream.read()
    try:
        return _worker().submit(_pages, content).result(MOST_SECONDS)
    except (BrokenProcessPool, TimeoutError, MemoryError, KeyboardInterrupt) as error:
        _worker().shutdown(kill_workers=True)
        _worker.cache_clear()
        if isinstance(error, KeyboardInterrupt):
            raise
        raise InputError(
            f"is damaged, or takes over {MOST_MEMORY >> 30} GB or {MOST_SECONDS // 60} minutes",
            "split it, or print it to a new PDF",
        ) from error


@cache
def _worker() -> Any:
    from loky import ProcessPoolExecutor

    worker = ProcessPoolExecutor(
        1, timeout=10, initializer=_confine, env={"OPENBLAS_NUM_THREADS": "1"}
    )
    atexit.register(_worker.cache_clear)  # Left any longer, loky complains as Python ends.
    return worker


def _confine() -> None:
    if sys.platform != "win32":
        import resource
        import signal

        signal.signal(signal.SIGINT, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit is already set.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))


def _pages(content: str | bytes) -> Pages:
    import pypdfium2  # type: ignore[import-untyped]

    faulthandler.disable()
    pages, scans, size, info = [], [], 0, {}
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            for key in ("Title", "Author", "CreationDate"):
                with suppress(UnicodeError):
                    info[key] = document.get_metadata_value(key)
            for number in range(len(document)):
                with closing(document[number]) as page, closing(page.get_textpage()) as layer:
                    if (size := size + layer.count_chars()) > LONGEST_DOCUMENT:
                        raise InputError(
                            f"is longer than {LONGEST_DOCUMENT:,} characters", "split it"
                        )
                    pages.append(list(_lines(layer)))
                    pictures = page.get_objects([pypdfium2.raw.FPDF_PAGEOBJ_IMAGE])
                    if len(pages[-1]) <= _LINES_ON_A_SCAN and any(pictures):
                        scans.append(number)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise InputError("is locked with a password", "save it without one") from None
        raise InputError("is damaged, or is not a PDF", "check the file") from None
    return pages, scans, info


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
