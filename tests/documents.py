"""Writing the PDF, DOCX, XLSX and zip files that the readers are tested on, and reading them."""

import io
import zipfile
import zlib
from functools import cache

import openpyxl

import textmine
from textmine.api import Skipped, Source
from textmine.ingest.fields import FieldTables
from textmine.ingest.inputs import read
from textmine.store.catalogue import Entry

from .conftest import write


@cache
def _readers():
    return textmine.open().host.readers


def rows(*inputs, **options):
    """Each document's id, text and label, or the id and reason of what was skipped."""
    return [
        (item.id, item.reason) if isinstance(item, Skipped) else (item.id, item.text, item.label)
        for item in read(Source(inputs, **options), _readers())
    ]


def fields(*inputs, **options):
    """Each document's fields, as a build would store them."""
    source = Source(inputs, **options)
    tables, entries = FieldTables({}), []
    for item in read(source, _readers()):
        if not isinstance(item, Skipped):
            entries.append(Entry(item.id, "en", item.label, "", item.source, ""))
            tables.add(entries[-1], item.cells)
    tables.fill()
    return [entry.fields for entry in entries]


def pdf(name, *pages, picture=False, times=1, info="", form=()):
    """Each page is a list of (x, y, text) or (x, y, text, size), in Courier, drawn so many times.

    `form` has the entries of each form field on the first page.
    """
    streams = []
    for lines in pages:
        shown = [
            f"BT /F {(*size, 10)[0]} Tf {x} {y} Td ({text}) Tj ET" for x, y, text, *size in lines
        ]
        scan = ["q 500 0 0 700 50 50 cm BI /W 1 /H 1 /BPC 8 /CS /G ID x EI Q"] * picture
        drawn = "".join(f"{line}\n" for line in shown or scan).encode()
        streams.append(zlib.compress(drawn * times, 1).hex())
    kids = " ".join(f"{4 + 2 * n} 0 R" for n in range(len(pages)))
    widgets = " ".join(f"{4 + 2 * len(pages) + n} 0 R" for n in range(len(form)))
    acroform = f"/AcroForm << /Fields [{widgets}] >>" if form else ""
    objects = [
        f"<< /Type /Catalog /Pages 2 0 R {acroform} >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 600 800] >>",
        "<< /Type /Font /Subtype /Type1 /BaseFont /Courier >>",
    ]
    for stream in streams:
        objects += [
            f"<< /Type /Page /Parent 2 0 R /Contents {len(objects) + 2} 0 R"
            f" /Annots [{widgets * (len(objects) == 3)}]"
            " /Resources << /Font << /F 3 0 R >> >> >>",
            f"<< /Length {len(stream)} /Filter [/ASCIIHexDecode /FlateDecode] >>\n"
            f"stream\n{stream}\nendstream",
        ]
    objects += [f"<< /Type /Annot /Subtype /Widget /T (f{n}) {f} >>" for n, f in enumerate(form)]
    objects.append(f"<< {info} >>")
    body, table = "%PDF-1.4\n", f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, content in enumerate(objects, 1):
        table += f"{len(body):010} 00000 n \n"
        body += f"{number} 0 obj\n{content}\nendobj\n"
    keys = f"/Size {len(objects) + 1} /Root 1 0 R /Info {len(objects)} 0 R"
    trailer = f"trailer\n<< {keys} >>\nstartxref\n{len(body)}\n%%EOF"
    return write(name, body + table + trailer)


def column(text, x=50, top=700):
    return [(x, top - 12 * n, line) for n, line in enumerate(text.split("\n")) if line]


def xlsx(name, **sheets):
    book = openpyxl.Workbook()
    book.remove(book.active)
    for title, rows in sheets.items():
        sheet = book.create_sheet(title)
        for row in rows:
            sheet.append(row)
    book.save(name)
    return name


def zipped(files, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()
