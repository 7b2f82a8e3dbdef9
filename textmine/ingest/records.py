"""From a reader's record to documents: ids, labels, titles and parts."""

from collections.abc import Sequence
from io import BytesIO

from textmine.api import LONGEST_DOCUMENT, File, Record, Skipped, Unreadable, column_key
from textmine.ingest.fields import Cells
from textmine.ingest.incoming import Fault, Found, Incoming, Reading
from textmine.ingest.side_tables import NO_ROW
from textmine.ingest.splitting import PARENT, parts
from textmine.ingest.titles import titled


def documents_of(
    record: Record | Unreadable, found: Found, reading: Reading
) -> Sequence[Incoming | Skipped]:
    """A record as one document, as its chapters or paragraphs, or as none if it came before."""
    item, unit = _incoming(record, found, reading), reading.source.split
    if isinstance(item, Skipped) or isinstance(record, Unreadable):
        return [item]
    if record.universal:
        if (key := (record.id, hash(record.text))) in reading.messages:
            _tell(found, reading, "messages that an earlier file also holds are read once")
            return []
        reading.messages.add(key)
    if not unit or unit == "none":
        return [item]
    if unit == "chapters" and "chapter" in record.fields:
        return [item]
    pieces, cells = list(parts(item.text, unit, record.headings)), item.cells
    kept = {f"{k}_given" if column_key(k) == PARENT else k: v for k, v in cells.given.items()}
    kept[PARENT] = item.id
    if len(pieces) < 2:
        if item.whole:
            _tell(found, reading, f"no {unit} were found, so it is one document")
        return [item._replace(cells=cells._replace(given=kept))]
    split = []
    for n, (text, chapter, number) in enumerate(pieces, 1):
        given = {"chapter": chapter, "chapter_number": number, **kept}
        own = item._replace(id=f"{item.id}:{n}", text=text, cells=cells._replace(given=given))
        split.append(own._replace(named=False, whole=False, body=None))
    return split


def _tell(found: Found, reading: Reading, text: str) -> None:
    File(found.name, BytesIO(), reading.source, reading.told).tell(text)


def _incoming(record: Record | Unreadable, found: Found, reading: Reading) -> Incoming | Skipped:
    if not (isinstance(record, Unreadable) or isinstance(getattr(record, "text", None), str)):
        raise TypeError("a reader must yield Records whose text is a string")
    table = f"{found.name}/{record.part}" if record.part else found.name
    place = table if record.line is None else f"{table}:{record.line}"
    if isinstance(record, Unreadable):
        return Fault(place, record.reason)
    source, side = reading.source, reading.described.get(found.path, NO_ROW)
    label = record.label or (found.label if source.label_folders else None) or side.label
    id = None if record.id in (None, "") else str(record.id)
    label = None if label in (None, "") else str(label)
    if len(record.text) > LONGEST_DOCUMENT:
        return Fault(id or place, f"longer than {LONGEST_DOCUMENT:,} characters")
    named, whole = id is not None or record.line is None, id is None and record.line is None
    text = record.text if whole else titled(record, source)
    # The rows of a table that lies in the input folder itself would all have the same folder.
    folder = found.folder if whole or "/" in found.name else None
    key = side.table if whole else (found.origin, table)
    given = {**record.fields, **side.cells} if side.cells else record.fields
    comma = record.decimal_comma or side.decimal_comma
    cells = Cells(given, key, table, source, record.line, folder, comma)
    body = None if text is record.text else record.text
    blank = "" in (record.label, side.label)
    return Incoming(id or place, text, label, found.origin, named, whole, blank, cells, body)
