"""Parquet, with the `parquet` extra."""

import io
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from textmine.api import File, InputError, Record, Unreadable, reader

from .json_records import Item, object_records

MOST_EXPANSION, ALWAYS_ALLOWED = 1000, 500_000_000
DEEPEST_COLUMN = 50
_BATCH_ROWS, _ROW_BYTES = 256, 100


@reader(".parquet", ".pq")
def parquet(file: File) -> Iterator[Record | Unreadable]:
    """One document a row."""
    try:
        import pyarrow.parquet
    except ImportError:
        raise InputError(
            f"{file.name} is Parquet, which needs the extra textmine[parquet]",
            "pip install 'textmine[parquet]'",
        ) from None
    most = max(ALWAYS_ALLOWED, MOST_EXPANSION * file.stream.seek(0, io.SEEK_END))
    try:
        table = pyarrow.parquet.ParquetFile(file.stream)
        yield from object_records(file, _rows(table, most))
    except pyarrow.ArrowException as error:
        cause = " ".join(str(error).split())[:200]
        raise InputError(f"cannot be read as Parquet: {cause}", "check the file") from error


def _rows(table: Any, most: int) -> Iterator[Item]:
    if any(column.path.count(".") >= DEEPEST_COLUMN for column in table.schema):
        raise InputError(f"has columns nested over {DEEPEST_COLUMN} deep", "flatten them")
    groups = map(table.metadata.row_group, range(table.num_row_groups))
    declared = sum(group.total_byte_size for group in groups)
    # pandas keeps an index without a name under one of its own.
    names = [name for name in table.schema_arrow.names if not name.startswith("__index_level_")]
    batches = table.iter_batches(_BATCH_ROWS, columns=names, use_threads=False)
    size, number = table.metadata.num_rows * _ROW_BYTES, 0
    while max(size, declared) <= most:
        if (batch := next(batches, None)) is None:
            return
        size += batch.nbytes
        for row in batch.to_pylist() if size <= most else ():
            yield (number := number + 1), _without_bytes(row)
    raise InputError(
        f"unpacks to over {most // 10**6:,} MB, more than {MOST_EXPANSION:,} times its size",
        "if you trust it, save it as JSON Lines",
    )


def _without_bytes(value: Any) -> Any:
    """Some programs write text as bytes. Other bytes are pictures or sounds."""
    if isinstance(value, bytes):
        with suppress(UnicodeDecodeError):
            return value.decode()
        return None
    if isinstance(value, dict):
        return {key: _without_bytes(inner) for key, inner in value.items()}
    return [*map(_without_bytes, value)] if isinstance(value, list) else value
