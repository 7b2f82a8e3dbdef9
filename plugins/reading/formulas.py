"""Formulas that a script wrote and no spreadsheet program has worked out."""

import io
import re
import zipfile
from collections.abc import Iterator
from dataclasses import replace
from typing import IO

from textmine.api import File, Record, Unreadable

# It stands in such a cell, which every library reads as empty.
_MARK = "\ue000="
_CAUSE = "a formula with no saved value; open the file in a spreadsheet program and save it"
# By the name of a part: such a cell, and the marked one to put in its place.
_CELLS = {
    r"xl/worksheets/[^/]+\.xml": (
        rb'<c( r="\w++")?+(?![^<>]*? t="str"[^<>]*+><f[^<]*+(?:</f>)?<v)[^<>]*+>'
        rb"<f\b[^<]*+(?:</f>)?(?:<v ?/>|<v></v>)?</c>",
        rf'<c\1 t="inlineStr"><is><t>{_MARK}</t></is></c>',
    ),
    r"content\.xml": (
        rb"<table:table-cell(?![^<>]*?(?:value|repeated)=)(?=[^<>]*? table:formula=)[^<>]*?"
        rb"(?:/>|></table:table-cell>)",
        f'<table:table-cell office:value-type="string" office:string-value="{_MARK}"/>',
    ),
}


def marked(stream: IO[bytes]) -> IO[bytes]:
    """The workbook, or a copy with a mark in each such cell."""
    with zipfile.ZipFile(stream) as package:
        names = package.namelist()
        rules = {n: rule for n in names for part, rule in _CELLS.items() if re.fullmatch(part, n)}
        blocks = ((name, block) for name in rules for block in _blocks(package, name))
        if not any(re.search(b"<f|:formula=", b) and re.search(rules[n][0], b) for n, b in blocks):
            return stream
        with zipfile.ZipFile(copy := io.BytesIO(), "w", zipfile.ZIP_DEFLATED, True, 1) as written:
            for name in names:
                cell, mark = rules.get(name, (b"(?!)", ""))
                with written.open(name, "w", force_zip64=True) as part:
                    part.writelines(re.sub(cell, mark.encode(), b) for b in _blocks(package, name))
    return copy


def _blocks(package: zipfile.ZipFile, name: str) -> Iterator[bytes]:
    """Each ends with a row, if it has one."""
    rest = b""
    with package.open(name) as part:
        while block := part.read(1 << 22):
            rows, end, after = block.rpartition(b"row>")
            yield rest + (rows + end or after)
            rest = after if end else b""
    yield rest


def unmarked(file: File, record: Record | Unreadable) -> Record | Unreadable:
    """A record whose text is such a cell is none, and another such cell is blank."""
    if isinstance(record, Unreadable):
        return record
    if _MARK in record.text:
        return Unreadable(record.line or 0, f"its text is {_CAUSE}", record.part)
    if _MARK not in (record.id, record.label, *record.fields.values()):
        return record
    file.tell(f"a cell is blank where it is {_CAUSE}")
    id, label = (None if cell == _MARK else cell for cell in (record.id, record.label))
    fields = {name: cell for name, cell in record.fields.items() if cell != _MARK}
    return replace(record, id=id, label=label, fields=fields)
