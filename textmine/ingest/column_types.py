"""What a column holds, judged by all its cells: numbers, dates, lists or text."""

import json
import re
import tomllib
from collections.abc import Callable, Collection, Iterable, Mapping
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from functools import cache, partial
from pathlib import Path
from typing import Any, NamedTuple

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
_THOUSAND = re.compile(r"[1-9]\d{0,2}[.,]\d{3}(?!\d)")
_PHONE = re.compile(r"[78]9\d{9}")
_CODE = re.compile(r"0\d+|\+?\d{10,}")


class Customs(NamedTuple):
    """What settles a column whose cells leave it open."""

    # The order of a date and the decimal mark, if they are known for certain.
    order: str | None = None
    mark: str | None = None
    # The decimal mark of the table's other columns, and that of most files of its kind.
    shown: str | None = None
    usual: str = "."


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


def typed(name: str, counts: Mapping[Any, int], customs: Customs) -> Typed:
    """The values of a column's distinct cells, given how often each occurs."""
    if lists := _lists(counts):
        return lists
    words, says = _words(), _says(name)
    blanks = words["markers"] | words["wordy_markers"]
    cells = [cell for cell in counts if cell.lower() not in blanks]
    if not cells:
        return as_text(() if all(map(is_marker, counts)) else counts)
    if all(cell.lower() in words["true"] or cell.lower() in words["false"] for cell in cells):
        return Typed({cell: str(cell.lower() in words["true"]).lower() for cell in cells})
    if says == "code" or (says == "key" and any(map(_CODE.fullmatch, cells))):
        return as_text(counts)
    size = sum(counts[cell] for cell in cells)

    def most(read: Callable[[str], Any]) -> Typed | None:
        values, strays, left = {}, [], size / 2
        for cell in cells:
            if (value := read(cell)) is not None:
                values[cell] = value
            elif (left := left - counts[cell]) <= 0:
                return None
            else:
                strays.append(cell)
        return Typed(values, strays)

    def misfits(found: Typed | None) -> int:
        return sum(counts[cell] for cell in found.strays if not found.undecided) if found else size

    found, kind = most(read_number), "number"
    if says == "date" or (says != "key" and misfits(found)):
        dates = _dates(most, cells, customs.order, says)
        if dates and misfits(dates) <= misfits(found):
            found, kind = dates, "date"
    if not found or (kind == "number" and _are_codes(found)):
        return as_text(counts)
    if misfits(found) > _STRAYS * size:
        doubt = found.strays[0], f"is not a {kind}, as most are, so the field is text"
        return Typed(as_text(counts).values, doubt=doubt)
    return found if kind == "date" else _unix_times(found, says) or _with_mark(found, customs)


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
    if " ".join(words) in _words()["period"]:
        return "date"
    # An English name ends with what the thing is, and a Russian one starts with it.
    heads = words[::-1] if name.isascii() else words
    # "Phone number" is a code, and "order number" a key.
    last = heads[:2] if heads and heads[0] in _words()["key"] else heads[:1]
    places = {"code": last, "key": last, "date": words, "time": words}
    return next((kind for kind, at in places.items() if not _words()[kind].isdisjoint(at)), None)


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

    def either(cell: str) -> Date | None:
        return read(cell, "dmy") or read(cell, "mdy")

    unsure = [c for c in cells if c[4:5] != "-" and _DAY_OR_MONTH.search(c)]
    expected = order or ("dmy" if all(map(is_dotted, unsure)) else None)
    found = most(partial(read, order=expected)) if expected else None
    if not unsure or (found and not found.strays):
        return found
    # How many cells fit each order.
    fitting = {
        o: sum(bool(read_date(c, o)) for c in unsure) for o in (order or "dmy", "dmy", "mdy")
    }
    best = max(fitting, key=fitting.__getitem__)
    if best != expected and not order:
        dates = sum(bool(either(cell)) for cell in unsure)
        fewer, more = sorted(dates - count for count in fitting.values())
        if fewer >= _STRAYS * more:  # Both orders are shown, or neither.
            return _undecided(most(either), unsure)
    return most(partial(read, order=best))


def _undecided(found: Typed | None, unsure: list[str]) -> Typed | None:
    """Dates that were read in whichever order fits, less the `unsure` ones if that is a guess."""
    for cell in unsure:
        first, second = read_date(cell, "dmy"), read_date(cell, "mdy")
        if found and first and second and first != second:
            plain = dict(found.values)
            strays = [*found.strays, *(c for c in unsure if plain.pop(c, None))]
            return Typed(plain, strays, (cell, f"may be {first[:10]} or {second[:10]}"), True)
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
    if says in ("amount", "key") or (says != "time" and len(numbers.values) < _ENOUGH):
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


def _with_mark(numbers: Typed, customs: Customs) -> Typed:
    """Settle cells such as 1.234, which were read as fractions."""
    lone = (cell for cell in numbers.values if _THOUSAND.search(cell))
    unsure = [c for c in lone if None not in (read_number(c, "."), read_number(c, ","))]
    if not unsure:
        return numbers
    shown = decimal_marks(numbers.values)
    mark = shown.pop() if len(shown) == 1 else customs.mark
    if not mark and customs.shown == customs.usual:
        mark = customs.usual
    # A point seldom parts thousands, and a comma often does.
    likely = {c: "." if "." in c else customs.shown or customs.usual for c in unsure}
    values = {**numbers.values, **{c: read_number(c, mark or likely[c]) for c in unsure}}
    if mark:
        return Typed(values, numbers.strays)
    cell = unsure[0]
    other, name = (",", "comma") if likely[cell] == "." else (".", "point")
    rival = read_number(cell, other)
    doubt = f"is read as {values[cell]}; if it is {rival}, build again with --decimal-mark {name}"
    return Typed(values, numbers.strays, (cell, doubt))


@cache
def _words() -> dict[str, frozenset[str]]:
    lists = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    return {name: frozenset(words) for name, words in lists.items()}
