"""The text of a PDF's pages and where it stands, from PDFium in a process of its own."""

import atexit
import ctypes
import faulthandler
import logging
import os
import re
import sys
import unicodedata
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import cache
from itertools import pairwise
from typing import Any, TypeVar

from textmine.api import LONGEST_DOCUMENT, File, InputError

from .metadata import rules
from .pdf_layout import laid_out
from .reflow import Line

MOST_MEMORY, MOST_SECONDS = 2 << 30, 600
# A scan may bear a stamp or a page number.
_LINES_ON_A_SCAN = 3
T = TypeVar("T")


def isolated(work: Callable[..., T], file: File, *more: Any) -> T:
    """PDFium aborts its process when a page unpacks to more than fits, or at worse damage."""
    from loky import BrokenProcessPool

    file.stream.seek(0)
    path = getattr(file.stream, "name", None)
    content = os.path.abspath(path) if isinstance(path, str) else file.stream.read()
    try:
        return _worker().submit(_confined, work, content, *more).result(MOST_SECONDS)
    except (BrokenProcessPool, TimeoutError, MemoryError, KeyboardInterrupt) as error:
        _worker().shutdown(kill_workers=True)
        _worker.cache_clear()
        if isinstance(error, KeyboardInterrupt):
            raise
        limits = f"{MOST_MEMORY >> 30} GB or {MOST_SECONDS // 60} minutes"
        hint = "split it, or print it to a new PDF"
        raise InputError(f"is damaged, or takes over {limits}", hint) from error


@cache
def _worker() -> Any:
    from loky import ProcessPoolExecutor

    atexit.register(_worker.cache_clear)  # Left any longer, loky complains as Python ends.
    return ProcessPoolExecutor(1, timeout=10, env={"OPENBLAS_NUM_THREADS": "1"})


def _confined(work: Callable[..., T], content: str | bytes, *more: Any) -> T:
    import pypdfium2

    faulthandler.disable()
    logging.disable()
    if sys.platform != "win32":
        import resource
        import signal

        signal.signal(signal.SIGINT, signal.SIG_IGN)
        resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
        with suppress(ValueError):  # A lower limit is already set.
            resource.setrlimit(resource.RLIMIT_DATA, (MOST_MEMORY, MOST_MEMORY))
    try:
        with closing(pypdfium2.PdfDocument(content)) as document:
            return work(document, *more)
    except pypdfium2.PdfiumError as error:
        if "password" in str(error):
            raise InputError("is locked with a password", "save it without one") from None
        raise InputError("is damaged, or is not a PDF", "check the file") from None


def read_pages(document: Any) -> tuple[list[list[Line]], list[int], dict[str, str]]:
    """Each page's lines, the pages that are little but a picture, and what it says of itself."""
    from pypdfium2 import raw

    pages, scans, size, info = [], [], 0, {}
    for key in ("Title", "Author", "CreationDate"):
        with suppress(UnicodeError):
            info[key] = document.get_metadata_value(key)
    if document.get_formtype() == raw.FORMTYPE_XFA_FULL:
        raise InputError("is an XFA form, which only Adobe's programs show", "print it to a PDF")
    document.init_forms()
    for number in range(len(document)):
        with closing(document[number]) as page, closing(page.get_textpage()) as layer:
            if (size := size + layer.count_chars()) > LONGEST_DOCUMENT:
                raise InputError(f"is longer than {LONGEST_DOCUMENT:,} characters", "split it")
            pages.append(laid_out(list(_pieces(layer)), list(_answers(page, document.formenv))))
            pictures = page.get_objects([raw.FPDF_PAGEOBJ_IMAGE])
            if len(pages[-1]) <= _LINES_ON_A_SCAN and any(pictures):
                scans.append(number)
    return pages, scans, info


def _pieces(layer: Any) -> Iterator[Line]:
    """Runs of text on one baseline with no wide gap, measured along it however it is turned."""
    from pypdfium2 import raw

    letters = [chr(raw.FPDFText_GetUnicode(layer.raw, n)) for n in range(layer.count_chars())]
    x, y, matrix, origins = ctypes.c_double(), ctypes.c_double(), raw.FS_MATRIX(), {}
    for n, letter in enumerate(letters):
        if letter.strip() and raw.FPDFText_GetCharOrigin(layer.raw, n, x, y):
            origins[n] = complex(x.value, y.value)
    _put_accents(layer, letters, origins)
    first = None
    for n, following in pairwise([*origins, len(letters)]):
        if first is None:
            raw.FPDFText_GetMatrix(layer.raw, first := n, matrix)
            turn = abs(direction := complex(matrix.a, matrix.b) or 1) / direction
            size = raw.FPDFText_GetFontSize(layer.raw, n) * abs(complex(matrix.c, matrix.d))
        step = (origins.get(following, 1e9) - origins[n]) * turn
        if abs(step.imag) > size / 8 or abs(step.real) > 1.3 * size:
            left, low, right, high = layer.get_charbox(n, loose=True)
            end = (origins[n] * turn).real + abs((complex(right - left, low - high) * turn).real)
            # PDFium puts a mark in place of a hyphen at a line's end, and counts in UTF-16.
            text = re.sub(
                "[\0\r\n]", "", re.sub("[\ufffe\x02]", "-", "".join(letters[first:following]))
            )
            text = text.encode("utf-16", "surrogatepass").decode("utf-16", "ignore")
            start, first = origins[first] * turn, None
            if text.strip():
                yield Line(text, start.real, end, start.imag, max(size, 1))


def _put_accents(layer: Any, letters: list[str], origins: dict[int, complex]) -> None:
    """TeX draws an accent as a character of its own, over a letter that may come much later."""
    for n in [n for n in origins if letters[n] in rules("pdf")["accents"]]:
        left, _, right, _ = layer.get_charbox(n)
        for near in sorted(origins.keys() & range(n - 99, n + 99), key=lambda near: abs(near - n)):
            both = letters[near].replace("ı", "i") + rules("pdf")["accents"][letters[n]]
            box, whole = layer.get_charbox(near, loose=True), unicodedata.normalize("NFC", both)
            level = abs((origins[near] - origins[n]).imag) < (box[3] - box[1]) / 2
            if level and len(whole) == 1 and box[0] < (left + right) / 2 < box[2]:
                letters[near], letters[n] = whole, ""
                del origins[n]
                # The spaces that PDFium saw on either side of it may be in the middle of a word.
                before = max(origins.keys() & range(n - 9, n), default=n)
                after = min(origins.keys() & range(n, n + 9), default=n)
                gap = layer.get_charbox(after, True)[0] - layer.get_charbox(before, True)[2]
                for between in range(before + 1, after):
                    letters[between] = " " * (abs(gap) > (box[3] - box[1]) / 8)
                break


def _answers(page: Any, form: Any) -> Iterator[Line]:
    """What was typed, chosen or ticked in a form, each as high as its box."""
    from pypdfium2 import raw

    box = raw.FS_RECTF()
    for number in range(raw.FPDFPage_GetAnnotCount(page)):
        field = raw.FPDFPage_GetAnnot(page, number)
        kind, text = raw.FPDFAnnot_GetFormFieldType(form, field), ""
        if kind in (raw.FPDF_FORMFIELD_CHECKBOX, raw.FPDF_FORMFIELD_RADIOBUTTON):
            text = "☒" * raw.FPDFAnnot_IsChecked(form, field)
        elif kind > 0 or raw.FPDFAnnot_GetSubtype(field) == raw.FPDF_ANNOT_FREETEXT:
            read = raw.FPDFAnnot_GetFormFieldValue if kind > 0 else raw.FPDFAnnot_GetStringValue
            place = (form, field) if kind > 0 else (field, b"Contents")
            value = (ctypes.c_ushort * (size := read(*place, None, 0)))()
            read(*place, value, size)
            text = " ".join(bytes(value).decode("utf-16-le", "ignore").strip("\0").split())
        hidden = raw.FPDFAnnot_GetFlags(field) & raw.FPDF_ANNOT_FLAG_HIDDEN
        if text and not hidden and raw.FPDFAnnot_GetRect(field, box):
            yield Line(
                text, box.left, box.right, min(box.bottom, box.top), abs(box.top - box.bottom)
            )
        raw.FPDFPage_CloseAnnot(field)
