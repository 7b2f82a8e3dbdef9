"""From the input's files to documents: opening files and archives, and choosing their readers."""

import os
import zipfile
import zlib
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from copy import copy
from dataclasses import replace
from functools import partial
from io import BytesIO
from pathlib import Path, PurePosixPath
from typing import IO

from textmine.api import (
    File,
    Reader,
    Record,
    Skipped,
    Source,
    column_key,
    to_record,
)
from textmine.errors import InputError, TextmineError, UsageError, choices
from textmine.ingest.archives import Allowance, member, members, unpacked
from textmine.ingest.folders import HIDDEN, files_of
from textmine.ingest.incoming import ZIP, Coverage, Fault, Found, Incoming, Reading, own_suffix
from textmine.ingest.records import documents_of
from textmine.ingest.remembered import Remembered
from textmine.ingest.side_tables import NO_ROW, SUFFIXES, FileNames, Row
from textmine.output.effects import Effect, require
from textmine.output.progress import notice
from textmine.store.folder import SETTINGS

_DEEPEST_ARCHIVE, _CLAIMED_BYTES = 4, 1 << 16


def read(
    source: Source,
    readers: Mapping[str, Reader],
    writer_of: Callable[[Path | zipfile.Path], str | None] = lambda path: None,
    coverage: Coverage | None = None,
    remembered: Remembered | None = None,
) -> Iterator[Incoming | Skipped]:
    """Every document in order. A bad file among others is skipped; one named alone fails."""
    files = not all(isinstance(item, Mapping) for item in source.inputs)
    if files or (source.format and source.text is not None):
        require(Effect.READS_FILES)
    _check(source, readers)
    remembered = remembered or Remembered()
    reading = Reading(source, readers, writer_of, coverage or Coverage(), Counter(), remembered)
    plain = replace(reading, source=remembered.source(source, None, ()))
    if source.text is not None and (source.lines or source.format) and not files:
        typed = Found("text", partial(BytesIO, source.text.encode(errors="replace")), None, None)
        yield from _file(typed, replace(reading, source=replace(source, encoding="utf-8")))
    elif source.text is not None:
        yield from documents_of(Record(source.text), Found("text", BytesIO, None, None), plain)
    seen: set[Path] = set()
    listed = [
        [] if isinstance(item, Mapping) else list(files_of(item, seen, reading))
        for item in (source.inputs if files else ())
    ]
    reading = _with_side_tables([found for some in listed for found in some], reading)
    records = Found("record", BytesIO, None, None)
    for number, item in enumerate(source.inputs, 1):
        if isinstance(item, Mapping):
            yield from documents_of(to_record(item, source, number), records, plain)
            continue
        for found in listed[number - 1]:
            if isinstance(found, Skipped):
                yield found
            elif not found.named:
                yield from _among_others(found, reading)
            elif len(source.inputs) == 1 or item == "-":
                yield from _file(found, reading)
            else:
                yield from _among_others(found, reading, Fault)


def _with_side_tables(listed: Sequence[Found | Skipped], reading: Reading) -> Reading:
    """Find the tables that have no text of their own and name the other files."""
    founds = [found for found in listed if isinstance(found, Found) and found.origin]
    tables = [found for found in founds if own_suffix(found) in SUFFIXES]
    kinds = reading.readers.keys() - SUFFIXES
    files = [f for f in founds if own_suffix(f) not in SUFFIXES and reading.suffix(f) in kinds]
    if not (tables and files):
        return reading
    names, allowance = FileNames([file.path for file in files]), copy(tables[0].allowance)
    source = replace(reading.source, text_column=(), id_column="", format=None, label_folders=False)
    source = replace(source, split="none")
    probe = replace(reading, source=source, coverage=Coverage(), messages=set())
    texts = {*map(column_key, reading.source.text_columns)}

    def rows(table: Found) -> Iterator[Row]:
        for item in _file(replace(table, allowance=allowance), probe):
            if isinstance(item, Incoming):
                own = item.text if item.body is None else item.body
                if own or not texts.isdisjoint(map(column_key, item.cells.given)):
                    raise InputError("has a text of its own")
                yield Row(
                    item.cells.given,
                    "" if item.blank else item.label,
                    table.path,
                    item.cells.decimal_comma,
                )

    described, joined = dict(reading.described), set(reading.side_tables)
    for table in tables:
        try:
            join = names.join(table.path, rows(table))
        except InputError:  # It is read as any other file is, and its fault is told then.
            continue
        if join:
            joined.add(table.path)
            reading.coverage.files.setdefault(table.origin, True)
            for number, row in join.rows.items():
                before = described.get(files[number].path, NO_ROW)
                given = {
                    k: v for k, v in row.cells.items() if k != join.column and v not in ("", None)
                }
                cells, label = {**before.cells, **given}, before.label or row.label
                described[files[number].path] = row._replace(cells=cells, label=label)
            spare = f"; {join.unmatched:,} of its rows name no other file here"
            spare *= bool(join.unmatched)
            notice(
                f"{table.name} gives fields to {len(join.rows):,} of {len(files):,} files, by its "
                f'column "{join.column}", and is not read as documents{spare}'
            )
    return replace(reading, described=described, side_tables=frozenset(joined))


def documents(items: Iterable[Incoming | Skipped]) -> Iterator[Incoming]:
    """For a command that answers for each document, where a gap would misplace later answers."""
    for item in items:
        if isinstance(item, Fault):
            raise InputError(f"{item.id}: {item.reason}", "mend it, or leave it out")
        if isinstance(item, Skipped):
            notice(f"skipped {item.id}: {item.reason}")
        else:
            yield item


def _check(source: Source, readers: Mapping[str, Reader]) -> None:
    if not source.inputs and source.text is None:
        raise UsageError("no input", "name a file, a folder or -, or give --text")
    if source.lines and source.split not in (None, "none"):
        raise UsageError("--lines and --split both cut a text into documents", "pass one of them")
    if source.format and f".{source.format}" not in (*readers, ZIP):
        formats = choices(source.format, (suffix[1:] for suffix in (*readers, ZIP) if suffix), 30)
        raise UsageError(f'no reader for "{source.format}"', f"the formats are {formats}")
    try:
        "".encode(source.encoding or "utf-8")
    except LookupError:
        raise UsageError(f'no encoding "{source.encoding}"', "try utf-8 or cp1251") from None
    for item in source.inputs:
        if not (
            isinstance(item, Mapping) or item == "-" or os.path.exists(os.path.expanduser(item))
        ):
            raise InputError(
                f"no such file or folder: {str(item)[:200]}",
                "check the path; a document itself goes after --text, or in a pandas Series",
            )


def _among_others(
    found: Found, reading: Reading, kind: type[Skipped] = Skipped
) -> Iterator[Incoming | Skipped]:
    """A file whose failure costs only itself."""
    if found.path in reading.side_tables:
        return
    suffix = reading.suffix(found)
    if not reading.knows(suffix):
        yield kind(found.name, f"no reader for {suffix} files")
        return
    begun = False
    try:
        for item in _file(found, reading):
            begun = True
            yield item
    except InputError as error:
        if found.allowance and found.allowance.spent:
            raise
        reason = str(error).removeprefix(found.name).lstrip(",: ")
        yield (
            Fault(found.name, f"read only in part: {reason}") if begun else kind(found.name, reason)
        )


def _file(found: Found, reading: Reading) -> Iterator[Incoming | Skipped]:
    source = reading.remembered.source(reading.source, found.origin, reading.coverage.folders)
    name, suffix, given = found.name, reading.suffix(found), reading
    reading = reading if source is reading.source else replace(reading, source=source)
    readers, sound = reading.readers, reading.coverage.files
    if not reading.knows(suffix):
        raise InputError(
            f"{name}: no reader for {suffix} files",
            f"textmine reads {' '.join(sorted(filter(None, readers)))}; --format picks one",
        )
    sound.setdefault(found.origin, True)
    record, reader = None, readers.get(suffix)
    try:
        with found.open() as packed:
            allowance = found.allowance or Allowance(packed)
            with unpacked(packed, allowance) as stream:
                if suffix not in readers:
                    yield from _archive(found, stream, allowance, given)
                    return
                head, reader = stream.read(_CLAIMED_BYTES), readers[suffix]
                while reader and reader.claims and not reader.claims(head):
                    reader = reader.fallback
                if reader is None:
                    raise InputError(f"no reader claims this {suffix} file", "--format picks one")
                stream.seek(0)
                for record in reader.read(File(name, stream, source, reading.told)):
                    for item in documents_of(record, found, reading):
                        yield item
                        sound[found.origin] &= not isinstance(item, Fault)
    except (Exception, SystemExit) as error:
        sound[found.origin] = False
        raise _named(error, name, reader) from error
    if record is None:
        yield Skipped(name, "holds no documents")


def _named(error: BaseException, name: str, reader: Reader | None) -> InputError:
    """Whatever went wrong in a file, as a message that starts with the file's name."""
    if isinstance(error, TextmineError):
        message = error.message
        if not message.startswith(name):
            message = f"{name}{' ' if message.startswith(('is ', 'has ')) else ': '}{message}"
        return InputError(message, error.hint)
    if isinstance(error, MemoryError):
        return InputError(f"{name} does not fit in memory", "split it")
    if isinstance(error, UnicodeDecodeError):
        cause = f"byte 0x{error.object[error.start]:02x} is not {error.encoding}"
        return InputError(f"{name} cannot be decoded: {cause}", "name its --encoding")
    cause = " ".join(str(getattr(error, "strerror", None) or error).split())[:300]
    if reader is None or isinstance(error, OSError | EOFError | zlib.error | zipfile.BadZipFile):
        return InputError(f"{name} cannot be read: {cause}", "check the file")
    cause = f"{type(error).__name__}: {cause}".removesuffix(": ")
    return InputError(f"{name}: the {reader.name} reader failed: {cause}", "check the file")


def _archive(
    found: Found,
    stream: IO[bytes],
    allowance: Allowance,
    reading: Reading,
) -> Iterator[Incoming | Skipped]:
    """A zip is read as the folder that it was made from."""
    if found.depth == _DEEPEST_ARCHIVE:
        raise InputError(f"archives are nested over {_DEEPEST_ARCHIVE} deep", "unpack it")
    with zipfile.ZipFile(stream) as archive:
        files, root = members(archive), zipfile.Path(archive)
        workspaces = {path.parent for path, _ in files if path.name == SETTINGS} & {
            path.parent.parent.parent for path, _ in files if path.parent.parent.name == "objects"
        }
        files = [
            (path, info)
            for path, info in files
            if not any(part.startswith(HIDDEN) for part in path.parts)
            and not (workspaces and workspaces.intersection(path.parents))
        ]
        wrapped = len({path.parts[0] for path, _ in files}) == 1
        listed = []
        for path, info in files:
            folders = path.parts[:-1]
            label = found.label or next(iter(folders[wrapped:] or folders), None)
            opener = partial(member, archive, info)
            below = (*PurePosixPath(found.name).parts[:-1], *(folders[wrapped:] or folders))
            name, folder = f"{found.name}/{path}", "/".join(below) or PurePosixPath(found.name).stem
            inner = Found(name, opener, found.origin, label, folder, allowance, found.depth + 1)
            listed.append(reading.own_output(inner, root / info.filename) or inner)
        reading = _with_side_tables(listed, reading)
        for item in listed:
            yield from [item] if isinstance(item, Skipped) else _among_others(item, reading)
