"""What a column holds, judged by all its cells: numbers, dates, lists or text."""

import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache
from pathlib import Path
from typing import Any

from textmine.toolkit.dates import Date, is_dotted, read_date
from textmine.toolkit.numbers import read_number, unit_of

# A text, or the items of a list.
Cell = str | tuple[str, ...]

# Numbers or dates may have this share of other cells among them.
_STRAYS = 0.1
# From 1927 to 2099 as spreadsheets count days, and from 1973 to 2100 in Unix time.
_SERIAL, _UNIX = (10_000, 73_051), (1e8, 4.1e9)
# So many different numbers from 2001 to 2033 in Unix time are that under any name.
_UNNAMED_UNIX, _ENOUGH = (1e9, 2e9), 5
_DAY = 86_400
_ITEM = r"""'(?:[^'\\]|\\.)*+'|"(?:[^"\\]|\\.)*+"|-?\d[\d.]*+"""
_LIST = re.compile(rf"\[\s*+(?:(?:{_ITEM})\s*+,?\s*+)*+\]")
_DAY_OR_MONTH = re.compile(r"(?<![\d:./-])\d\d?([-./]) ?\d\d?\1 ?\d")
_PHONE = re.compile(r"[78]9\d{9}")
_CODE = re.compile(r"0\d+|\+?\d{10,}")


@dataclass
class Typed:
    """Each cell's value. One that is not listed is missing, or among the `strays`."""

    values: Mapping[Any, Any]
    strays: list[str] = field(default_factory=list)
    # A cell, and what the user should know of it.
    doubt: tuple[str, str] | None = None
    # Whether the strays are dates whose day and month cannot be told apart.
    undecided: bool = False


def is_marker(cell: str) -> bool:
    """Whether a program wrote this for want of a value."""
    return cell.lower() in _words()["markers"]


def as_text(cells: Iterable[Cell]) -> Typed:
    return Typed({cell: cell if isinstance(cell, str) else list(cell) for cell in cells})


def typed(
    name: str, counts: Mapping[Any, int], order: str | None, mark: str | None, comma: bool
) -> Typed:
    """The values of a column's distinct cells, given how often each occurs.

    Where the cells leave it open, `order` is that of a date and `mark` the decimal mark. With no
    mark either, `comma` says whether 1,234 is likelier a fraction.
    """
    if lists := _lists(counts):
        return lists
    words = _words()
    cells = [c for c in counts if not is_marker(c) and c.lower() not in words["wordy_markers"]]
    if not cells:
        return as_text(() if all(map(is_marker, counts)) else counts)
    if all(cell.lower() in words["true"] or cell.lower() in words["false"] for cell in cells):
        return Typed({cell: str(cell.lower() in words["true"]).lower() for cell in cells})
    spare = _STRAYS * sum(counts[cell] for cell in cells)

    def most(read: Callable[[str], Any]) -> Typed | None:
        values, strays, left = {}, [], spare
        for cell in cells:
            if (value := read(cell)) is not None:
                values[cell] = value
            elif (left := left - counts[cell]) < 0:
                return None
            else:
                strays.append(cell)
        return Typed(values, strays)

    says = _says(name)
    numbers = most(read_number)
    may_be_dates = says == "date" or (says != "code" and not numbers)
    if may_be_dates and (dates := _dates(most, cells, order, says)):
        return dates
    if not numbers or says == "code" or _are_codes(numbers):
        return as_text(counts)
    if times := _unix_times(numbers, says):
        return times
    return _with_mark(numbers, mark, comma)


def decimal_marks(cells: Iterable[Cell]) -> set[str]:
    """The decimal marks that these cells show beyond doubt."""
    marks: set[str] = set()
    for cell in cells:
        if isinstance(cell, str) and ("." in cell or "," in cell):
            fitting = [mark for mark in ".," if read_number(cell, mark) is not None]
            marks.update(fitting if len(fitting) == 1 else ())
    return marks


def _says(name: str) -> str | None:
    """What a column's name says that it holds."""
    words = re.findall(r"[^\W_]+", re.sub(r"(?<=[a-z])(?=[A-Z])", " ", name).lower())
    if not _words()["amount"].isdisjoint(words):
        return "amount"
    # An English name ends with what the thing is, and a Russian one starts with it.
    heads = words[::-1] if name.isascii() else words
    kinds = (kind for word in heads for kind in ("code", "date", "time") if word in _words()[kind])
    kind = next(kinds, None)
    if kind == "time" and not _words()["date"].isdisjoint(words):
        return "date"
    return None if kind == "code" and heads[0] not in _words()["code"] else kind


def _lists(counts: Collection[Cell]) -> Typed | None:
    texts = [cell for cell in counts if isinstance(cell, str) and not is_marker(cell)]
    written = {cell for cell in texts if cell[0] == "[" and _LIST.fullmatch(cell)}
    if not any(isinstance(cell, tuple) for cell in counts) and 2 * len(written) <= len(texts):
        return None
    values: dict[Cell, list[str]] = {c: list(c) for c in counts if isinstance(c, tuple)}
    for cell in texts:
        items = map(_unquoted, re.findall(_ITEM, cell)) if cell in written else [cell]
        values[cell] = [item.strip() for item in items if item.strip()]
    return Typed({cell: items for cell, items in values.items() if items})


def _unquoted(item: str) -> str:
    if item[0] == '"':
        with suppress(ValueError):
            return json.loads(item)
    return re.sub(r"""\\(['"\\])""", r"\1", item[1:-1]) if item[0] in "'\"" else item


def _dates(
    most: Callable[[Callable[[str], Any]], Typed | None],
    cells: Collection[str],
    order: str | None,
    says: str | None,
) -> Typed | None:
    """One order of day and month holds for the whole column."""

    def read(cell: str, order: str) -> Date | None:
        return read_date(cell, order) or (_counted(cell) if says == "date" else None)

    unsure = [c for c in cells if c[4:5] != "-" and _DAY_OR_MONTH.search(c)]
    orders = list(dict.fromkeys([order or "dmy", "dmy", "mdy"])) if unsure else ["dmy"]
    readings = {o: {cell: read_date(cell, o) for cell in unsure} for o in orders}
    fitting = {o: {cell for cell in unsure if readings[o][cell]} for o in orders}
    best = max(orders, key=lambda o: len(fitting[o]))
    first, second = readings["dmy"], readings.get("mdy", {})
    if not order and unsure and not (best == "dmy" and all(map(is_dotted, unsure))):
        open_ = (c for c in unsure if first[c] and second[c] and first[c] != second[c])
        shown = len(fitting["dmy"] - fitting["mdy"]), len(fitting["mdy"] - fitting["dmy"])
        if min(shown) >= _STRAYS * max(shown) and (cell := next(open_, None)):
            if not (either := most(lambda cell: read(cell, "dmy") or read(cell, "mdy"))):
                return None
            plain = {c: value for c, value in either.values.items() if c not in first}
            doubt = cell, f"may be {first[cell]!s:.10} or {second[cell]!s:.10}"
            return Typed(plain, [c for c in cells if c not in plain], doubt, undecided=True)
    known = readings[best]
    found = most(lambda cell: known[cell] if cell in known else read(cell, best))
    if found is None and len(orders) > 1:  # Where no cell is in doubt, each may have its own order.
        sure = all(len({r[cell] for r in readings.values()} - {None}) < 2 for cell in unsure)
        found = most(lambda cell: read(cell, "dmy") or read(cell, "mdy")) if sure else None
    return found


def _counted(cell: str) -> Date | None:
    """A date that is written as a count of days or of seconds."""
    number = read_number(cell)
    if number is not None and _SERIAL[0] <= number < _SERIAL[1]:
        return Date.of(datetime(1899, 12, 30) + timedelta(seconds=round(number * _DAY)))
    return None if number is None else _unix(number, _UNIX)


def _unix(number: float, span: tuple[float, float]) -> Date | None:
    for seconds in (number, number / 1000):
        if span[0] <= seconds < span[1]:
            return Date.of(datetime.fromtimestamp(int(seconds), UTC))
    return None


def _unix_times(numbers: Typed, says: str | None) -> Typed | None:
    if says == "amount" or (says != "time" and len(numbers.values) < _ENOUGH):
        return None
    times = {}
    for cell, number in numbers.values.items():
        if not (time := _unix(number, _UNIX if says == "time" else _UNNAMED_UNIX)):
            return None
        times[cell] = time
    if says == "time":
        return Typed(times, numbers.strays)
    if all(n % 100_000 == 0 and n % _DAY for n in numbers.values.values()):  # Round sums.
        return None
    return Typed(times, numbers.strays, (cell, f"is read as Unix time, {time}"))


def _are_codes(numbers: Typed) -> bool:
    """Or else sums in several currencies, which have no mean either."""
    units = {unit_of(cell) for cell in numbers.values if not cell.isdecimal()} - {None}
    phones = all(map(_PHONE.fullmatch, numbers.values))
    return phones or len(units) > 1 or any(map(_CODE.fullmatch, numbers.strays))


def _with_mark(numbers: Typed, mark: str | None, comma: bool) -> Typed:
    """Settle cells such as 1.234, which were read as fractions."""
    values = dict(numbers.values)
    lone = (cell for cell in values if re.search(r"[1-9]\d{0,2}[.,]\d{3}(?!\d)", cell))
    unsure = [c for c in lone if None not in (read_number(c, "."), read_number(c, ","))]
    if unsure and len(shown := decimal_marks(values)) == 1:
        (mark,) = shown
    for cell in unsure:
        values[cell] = read_number(cell, mark or ("," if comma and "," in cell else "."))
    if mark or not unsure:
        return Typed(values, numbers.strays)
    cell = unsure[0]
    other = "comma" if values[cell] == read_number(cell, ".") else "point"
    rival = read_number(cell, "," if other == "comma" else ".")
    doubt = f"is read as {values[cell]}; if it is {rival}, build again with --decimal-mark {other}"
    return Typed(values, numbers.strays, (cell, doubt))


@cache
def _words() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: frozenset(words) for name, words in lists.items()}
