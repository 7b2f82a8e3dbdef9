"""Scanned pages of a PDF, read by Tesseract where the user has it."""

import os
import shutil
import subprocess
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import groupby
from statistics import mean
from typing import Any

from textmine.api import File, InputError, progress

from .pdf_lines import isolated
from .reflow import Line

MOST_PAGES, MOST_SECONDS = 2_000, 300
_DPI, _LONGEST_SIDE = 300, 5_000
# Tesseract's mean confidence in a page. A photograph or an unknown script gets less.
_LEGIBLE = 60
_LANGUAGES = ("eng", "rus")


def remedy() -> str:
    """What would let a scan be read."""
    if missing := [name for name in _LANGUAGES if name not in _installed()]:
        return f"to read scans, install Tesseract with the languages {' and '.join(missing)}"
    return "Tesseract finds no English or Russian text there"


def recognised(file: File, numbers: Sequence[int]) -> Iterator[tuple[int, list[Line]]]:
    """The lines of each of these pages, or nothing at all without Tesseract."""
    installed = _installed() if numbers else []
    if not (languages := "+".join(name for name in _LANGUAGES if name in installed)):
        return
    if len(numbers) > MOST_PAGES:
        raise InputError(f"has over {MOST_PAGES:,} scanned pages", "split it")
    # The first mode also turns a page that was scanned sideways.
    options = ["-l", languages, "--psm", "1" if "osd" in installed else "3"]
    width = min(4, os.cpu_count() or 1)
    with (
        progress(f"Reading the scans in {file.name}", len(numbers)) as advance,
        ThreadPoolExecutor(width) as pool,
    ):
        for start in range(0, len(numbers), width):
            batch = numbers[start : start + width]
            pictures = isolated(_pictures, file, batch)
            yield from zip(batch, pool.map(lambda picture: _lines(picture, options), pictures))
            advance(len(batch))


def _installed() -> list[str]:
    return _tesseract("--list-langs").split() if shutil.which("tesseract") else []


def _tesseract(*arguments: str, picture: bytes = b"") -> str:
    try:
        run = subprocess.run(
            ["tesseract", *arguments],
            input=picture,
            capture_output=True,
            timeout=MOST_SECONDS,
            env={**os.environ, "OMP_THREAD_LIMIT": "1"},
        )
    except subprocess.TimeoutExpired:
        minutes = MOST_SECONDS // 60
        raise InputError(f"a page takes Tesseract over {minutes} minutes", "leave it out") from None
    if run.returncode:
        cause = " ".join(run.stderr.decode(errors="replace").split())[-200:]
        raise InputError(f"Tesseract failed on it: {cause}", "check that Tesseract works")
    return run.stdout.decode(errors="replace")


def _pictures(document: Any, numbers: Sequence[int]) -> list[bytes]:
    """Each page in grey, as a PGM file."""
    pictures = []
    for page in map(document.get_page, numbers):
        scale = min(_DPI / 72, _LONGEST_SIDE / max(page.get_size()))
        pixels = page.render(scale, grayscale=True).to_numpy()
        pictures.append(b"P5 %d %d 255\n" % (pixels.shape[1], pixels.shape[0]) + pixels.tobytes())
    return pictures


def _lines(picture: bytes, options: list[str]) -> list[Line]:
    """Lines as if typewritten, since Tesseract has found the columns and paragraphs."""
    settings = "--dpi", str(_DPI), "-c", "tessedit_create_tsv=1"
    table = _tesseract("stdin", "stdout", *options, *settings, picture=picture)
    rows = [row.split("\t") for row in table.splitlines()[1:]]
    words = [row for row in rows if len(row) == 12 and row[11].strip()]
    if not words or mean(float(row[10]) for row in words) < _LEGIBLE:
        return []
    lines, bottom = [], 0
    for _, paragraph in groupby(words, lambda row: row[2:4]):
        bottom -= 24
        for _, line in groupby(paragraph, lambda row: row[4]):
            text = " ".join(row[11].strip() for row in line)
            lines.append(Line(text, 0, 5 * len(text), bottom := bottom - 12, 10))
    return lines
