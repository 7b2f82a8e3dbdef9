"""JSON and JSON Lines."""

import io
import json
from collections import defaultdict
from collections.abc import Iterable, Iterator, Mapping
from itertools import chain, islice
from typing import Any

from textmine.api import (
    File,
    InputError,
    Record,
    Source,
    Unreadable,
    column_key,
    is_title,
    reader,
    to_record,
)
from textmine.toolkit.numbers import Numeral

from .chat_exports import exported
from .columns import SAMPLE_ROWS, is_prose, is_usual, settled, text_key
from .messages import documents

DEEPEST = 200
LONGEST_FILE = 200_000_000
_TOO_DEEP = f"the JSON is nested over {DEEPEST} deep"
_CAPTION_WORDS = 20
_PADDING = "\ufeff\x1a \t\r\n"

# A record's line, or its place in a list, and its fields.
Item = tuple[int, Mapping[str, Any]] | Unreadable


class _Repeating(dict[str, Any]):
    """An object that has a key twice, with every pair."""

    pairs: list[tuple[str, Any]]


@reader(".jsonl", ".ndjson")
def json_lines(file: File) -> Iterable[Record | Unreadable]:
    """One object a line. A bad line costs that line, unless none of the first is good."""
    if file.stream.read(64).translate(None, b"\0\xef\xbb\xbf\xfe\xff \t\r\n").startswith(b"[{"):
        return json_file.read(file)
    return object_records(file, _lines(file.lines()))


@reader(".json")
def json_file(file: File) -> Iterator[Record | Unreadable]:
    """One record, or a collection of them in any of the usual shapes."""
    text = file.whole(LONGEST_FILE, "export less at a time, or save it as JSON Lines")
    try:
        value = _parsed(text.rstrip(_PADDING) or "[]", object_pairs_hook=_object)
    except json.JSONDecodeError as error:
        if error.msg == "Extra data" and "\n" not in text[: error.pos].strip():
            return object_records(file, _lines(io.StringIO(text, newline="")))
        raise InputError(
            f"{file.name}, line {error.lineno}: {_invalid(error)}", "mend it there"
        ) from error
    except RecursionError:
        raise InputError(f"{file.name}: {_TOO_DEEP}", "flatten it") from None
    if messages := exported(value, file.source.label_column):
        return documents(file, messages)
    values = _collection(value, file.source)
    return object_records(file, (_item(n, value, file.source) for n, value in enumerate(values, 1)))


def _object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
    fields = dict(pairs)
    if len(fields) < len(pairs):
        fields = _Repeating(pairs)
        fields.pairs = pairs
    return fields


def _parsed(text: str, **options: Any) -> Any:
    # Numbers stay as they were written, so that an id of 1.10 is kept as given. pandas writes NaN
    # for an empty cell.
    value = json.loads(
        text,
        parse_int=str,
        parse_float=Numeral,
        parse_constant=lambda _: None,
        strict=False,
        **options,
    )
    if text.count("[") + text.count("{") > DEEPEST:
        level = [value] if isinstance(value, list | dict) else []
        for _ in range(DEEPEST):
            inner = (item.values() if isinstance(item, dict) else item for item in level)
            level = [item for item in chain.from_iterable(inner) if isinstance(item, list | dict)]
        if level:
            raise RecursionError
    return value


def _invalid(error: json.JSONDecodeError) -> str:
    return f"not valid JSON: {error.msg.removesuffix(' at')} at column {error.colno}"


def _lines(lines: Iterable[str]) -> Iterator[Item]:
    for number, line in enumerate(lines, 1):
        if line := line.strip(_PADDING).strip():
            try:
                value = _parsed(line)
            except json.JSONDecodeError as error:
                yield Unreadable(number, _invalid(error))
            except RecursionError:
                yield Unreadable(number, _TOO_DEEP)
            else:
                yield _item(number, value)


def _item(number: int, value: Any, bare: Source | None = None) -> Item:
    """With `bare`, a string is a document."""
    if bare and isinstance(value, str):
        return number, {text_key(bare): value}
    return (number, value) if isinstance(value, dict) else Unreadable(number, "not a JSON object")


def _collection(value: Any, source: Source) -> list[Any]:
    """The records in a list, a wrapper of one, an object of ids, or an object of columns."""
    if not isinstance(value, dict):
        return value if isinstance(value, list) else [value]
    wanted = text_key(source)
    keys = {column_key(key): key for key in value}
    if wanted in keys and not isinstance(value[keys[wanted]], list | dict):
        return _with_inner(value, keys[wanted], source)
    if isinstance(value.get("columns"), list) and isinstance(value.get("data"), list):
        return [dict(zip(value["columns"], row)) for row in value["data"]]
    lists = [v for v in value.values() if isinstance(v, list) and v and isinstance(v[0], dict)]
    texts = [value[key] for name, key in keys.items() if name == wanted or is_usual(key)]
    holding = [v for v in lists if any(column_key(k) == wanted or is_usual(k) for k in v[0])]
    own = _own_text(value, source)
    if own and (not lists or len(value[own].split()) > (_CAPTION_WORDS if holding else 3)):
        return _with_inner(value, own, source)
    if lists:
        return list(chain.from_iterable(holding or sorted(lists, key=len)[-1:]))
    cells = {
        key: dict(enumerate(column)) if isinstance(column, list) else column
        for key, column in value.items()
        if isinstance(column, list | dict)
    }
    rows = next(iter(cells.values()), {}).keys()
    if (
        texts
        and all(str(row).isdigit() for row in rows)
        and all(c.keys() == rows for c in cells.values())
    ):
        return [{key: column[row] for key, column in cells.items()} for row in rows]
    if len(value) > len(cells) or not all(isinstance(item, dict) for item in value.values()):
        return [value]
    if len(value) == 1 and not any(isinstance(v, str) for v in next(iter(value.values())).values()):
        return _collection(next(iter(value.values())), source)
    return [{source.id_column: id, **item} for id, item in getattr(value, "pairs", value.items())]


def _own_text(fields: Mapping[str, Any], source: Source) -> str | None:
    """The field that is named as the text, or else the longest with a usual name."""
    wanted = text_key(source)
    texts = (k for k, v in fields.items() if isinstance(v, str))
    named = [key for key in texts if column_key(key) == wanted or is_usual(key)]
    return max(named, key=lambda key: (column_key(key) == wanted, len(fields[key])), default=None)


def _inner(fields: Mapping[str, Any], own: str, source: Source) -> dict[str, list[Any]]:
    """The records under each of a record's fields, their text under the same name as its own.

    Those that only quote its text, as its entities or sentences do, are no documents.
    """
    found, whole = {}, str(fields[own])
    for name, value in _flat(fields).items():
        if isinstance(value, dict) and all(isinstance(item, dict) for item in value.values()):
            value = [{source.id_column: id, **item} for id, item in value.items()]
        items = []
        for item in value if isinstance(value, list) else ():
            if isinstance(item, dict) and (key := _own_text(item, source)):
                items.append({**item, own: item[key]})
            elif isinstance(item, str):
                items.append({own: item})
        # A list of strings may be mere tags.
        texts = items and (isinstance(value[0], dict) or any(map(is_prose, value)))
        if texts and not all(item[own] in whole for item in items):
            found[name] = items
    return found


def _with_inner(fields: dict[str, Any], own: str, source: Source) -> list[Any]:
    """An object that has a text, and then the messages, comments or replies in it."""
    inner = _inner(fields, own, source)
    outer = {name: value for name, value in fields.items() if name not in inner}
    return [outer, *chain.from_iterable(inner.values())]


def object_records(file: File, items: Iterator[Item]) -> Iterator[Record | Unreadable]:
    head = list(islice(items, SAMPLE_ROWS))
    columns = defaultdict(list)
    for item in head:
        if not isinstance(item, Unreadable):
            for name, value in _flat(item[1]).items():
                columns[name].append(value)
    if not head:
        return
    if not columns:
        first = head[0] if isinstance(head[0], Unreadable) else Unreadable(head[0][0], "no fields")
        raise InputError(
            f"{file.name}, line {first.line}: {first.reason}",
            "each record must be a JSON object with the text",
        )
    source = settled(file, columns)
    nested = {
        name: None
        for item in head
        if not isinstance(item, Unreadable) and (own := _own_text(item[1], source))
        for name in _inner(item[1], own, source)
        if "." not in name
    }
    if nested:
        file.tell(f"the texts nested in each record's {', '.join(nested)[:300]} are left out")
    # A record may lack some of several text columns, or have nothing but a title.
    blanks = dict.fromkeys(map(column_key, source.text_columns), "")
    for item in chain(head, items):
        if isinstance(item, Unreadable):
            yield item
            continue
        record = to_record(item[1], source, item[0])
        if isinstance(record, Unreadable) and any(
            column_key(name) in blanks or is_title(name) for name in _flat(item[1])
        ):
            record = to_record({**blanks, **item[1]}, source, item[0])
        yield record


def _flat(fields: Mapping[str, Any], levels: int = 3) -> dict[str, Any]:
    """The fields, and those of objects in them under names such as "post.body"."""
    flat = dict(fields)
    for name, value in fields.items():
        if levels and isinstance(value, dict) and len(name) <= 100:
            flat.update((f"{name}.{key}", inner) for key, inner in _flat(value, levels - 1).items())
    return flat
