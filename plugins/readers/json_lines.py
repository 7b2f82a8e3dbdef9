"""JSON Lines."""

import json
from collections.abc import Iterator

from textmine.api import File, InputError, Record, Source, Unreadable, reader, to_record


@reader(".jsonl", ".ndjson")
def json_lines(file: File) -> Iterator[Record | Unreadable]:
    """One object a line. A bad line costs that line, unless no line is good."""
    faults: list[Unreadable] = []
    good = False
    for number, line in enumerate(file.lines(), 1):
        if line := line.strip("\ufeff\x1a").strip():
            record = _record(line, file.source, number)
            good = good or isinstance(record, Record)
            if good:
                yield from (*faults, record)
                faults.clear()
            elif isinstance(record, Unreadable):
                faults.append(record)
    if faults:
        raise InputError(
            f"{file.name}, line {faults[0].line}: {faults[0].reason}",
            "each line must be a JSON object with the text; --text-column names its field",
        )


def _record(line: str, source: Source, number: int) -> Record | Unreadable:
    try:
        # Numbers stay as they were written, so that an id of 1.10 is kept as given.
        fields = json.loads(line, parse_int=str, parse_float=str, parse_constant=_missing)
    except json.JSONDecodeError as error:
        return Unreadable(number, f"not valid JSON: {error.msg} at column {error.colno}")
    except RecursionError:
        return Unreadable(number, "the JSON is nested too deeply")
    if not isinstance(fields, dict):
        return Unreadable(number, "not a JSON object")
    return to_record(fields, source, number)


def _missing(constant: str) -> None:
    """pandas writes NaN for an empty cell."""
