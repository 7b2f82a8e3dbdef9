"""What web sites export as `.xls`: tab-separated text, an HTML table, or Excel 2003's XML."""

from collections.abc import Iterable, Iterator
from typing import Any

from textmine.api import File, InputError

from .delimited import parted
from .tables import Row

_WIDEST = 16_384


def text_rows(file: File) -> dict[str, Iterable[Row]] | None:
    """The rows of each sheet, unless the file is a real workbook."""
    head = file.stream.read(100)
    if head.startswith((b"PK", b"\xd0\xcf\x11\xe0")) or ".xls" not in file.name.lower()[-7:]:
        return None
    if not head.translate(None, b"\0\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"<"):
        return {"": parted(file)[0]}
    from lxml import etree

    parser = etree.HTMLParser(encoding="utf-8")
    page = etree.fromstring(file.whole().encode() + b"<p>", parser)
    if parser.error_log.filter_from_fatals():
        raise InputError("is markup that is damaged or nested too deep", "save it as XLSX")
    tables = [table for table in page.iter("table") if table.find(".//table") is None]
    return {f"table {n}": _rows(table) for n, table in enumerate(tables, 1)}


def _rows(table: Any) -> Iterator[Row]:
    for number, row in enumerate(table.iter("tr", "row"), 1):
        cells: list[str] = []
        for cell in row.iter("td", "th", "cell"):
            cells += [""] * (_count(cell.get("ss:index")) - 1 - len(cells))
            for inner in cell.iter("br", "p", "div"):
                inner.tail = f"\n{inner.tail or ''}"
            cells += ["".join(cell.itertext()).strip(), *[""] * (_count(cell.get("colspan")) - 1)]
            del cells[_WIDEST:]
        yield number, cells


def _count(written: str | None) -> int:
    return min(int(written[:9]), _WIDEST) if written and written.isdecimal() else 0
