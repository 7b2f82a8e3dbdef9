"""Dates as people write them and as fields hold them, and the periods that they fall in."""

import re
import tomllib
from contextlib import suppress
from datetime import date, datetime, timedelta, timezone
from functools import cache, lru_cache
from pathlib import Path
from typing import Any

from textmine.errors import UsageError

PERIODS = ("year", "month", "week", "day")
_LONGEST = 80
# Two-digit years from this one on are of the last century, as in POSIX.
_PIVOT = 69
_YEARS = range(1000, 2200)
_ISO = re.compile(r"\d{4}-\d\d-\d\d(?:[T ]\d\d:\d\d.*)?|\d{8}T\d{4}.*")
_TIME = re.compile(
    r"(?<![\d:])(\d\d?):(\d\d)(?::(\d\d)(?:[.,]\d+)?)?(?:\s*([ap])\.?m\b\.?)?"
    r"(?:\s*([^\W\d]{1,4})(?![^\W\d]))?(?:\s*([-+−])(\d\d?):?(\d\d)?(?!\d))?(?:\s*\(.*\))?"
)
_NUMERIC = re.compile(r"(\d{1,4})([-./]) ?(\d\d?)\2 ?(\d{1,4})")


class Date(str):
    """A field's date in ISO form: 2014-03-09, with a time and its zone if it came with them."""

    __slots__ = ()

    @classmethod
    def of(cls, moment: datetime) -> "Date":
        """To the second. Midnight, in UTC or in no zone, is how programs write a bare day."""
        timed = moment.hour or moment.minute or moment.second or moment.utcoffset()
        return cls(moment.isoformat(timespec="seconds") if timed else moment.date())


def read_date(text: str, order: str | None = None) -> Date | None:
    """A date, a month or a year as someone wrote it, in English or Russian, or else None.

    `order` is "dmy", "mdy" or "ymd". Without it 03.04.2024 is in April, and 03/04/2024 is an error.
    """
    if order:
        return _in_order(text.strip(), order)
    day_first, month_first = read_date(text, "dmy"), read_date(text, "mdy")
    if day_first and month_first and day_first != month_first and not is_dotted(text):
        raise UsageError(
            f'"{text}" may be {day_first[:10]} or {month_first[:10]}', "write it as one of those"
        )
    return day_first or month_first


def is_dotted(text: str) -> bool:
    """Whether a date is written as 03.04.2024 is, which puts the day first."""
    return bool((found := _NUMERIC.search(text)) and found[2] == ".")


def _in_order(text: str, order: str) -> Date | None:
    if _ISO.fullmatch(text):
        with suppress(ValueError):
            return Date.of(datetime.fromisoformat(text))
    if len(text) > _LONGEST:
        return None
    time = _TIME.search(text := text.lower())
    try:
        if not time:
            return _day(text, order)
        day = _day(f"{text[: time.start()]} {text[time.end() :]}", order)
        return Date.of(_at(datetime.fromisoformat(day), time)) if day else None
    except (ValueError, KeyError):
        return None


def _at(day: datetime, time: re.Match[str]) -> datetime:
    hour, minute, second, half, name, sign, hours, minutes = time.groups()
    offset = timedelta(hours=_words()["zones"][name]) if name else None
    if sign:
        offset = timedelta(hours=int(hours), minutes=int(minutes or 0)) * (1 if sign == "+" else -1)
    return day.replace(
        hour=int(hour) % 12 + 12 * (half == "p") if half else int(hour),
        minute=int(minute),
        second=int(second or 0),
        tzinfo=None if offset is None else timezone(offset),
    )


@lru_cache(1 << 14)
def _day(text: str, order: str) -> Date | None:
    """A date that has no time. An impossible one raises ValueError."""
    months, idle = _words()["months"], _words()["idle"]
    parts = [part for part in re.findall(r"\d+|[^\W\d]+|[^\s,./'«»\"-]", text) if part not in idle]
    numbers = [part for part in parts if part.isdecimal()]
    named = [months.get(part) for part in parts if not part.isdecimal()]
    lengths = [len(number) for number in numbers]
    if len(named) > 1 or None in named or not numbers:
        return None
    if named:
        if lengths == [4]:
            return Date(f"{numbers[0]}-{named[0]:02}")
        if len(numbers) != 2:
            return None
        day, year = numbers[::-1] if lengths[0] == 4 else numbers
        month = named[0]
    elif found := _NUMERIC.search(text):
        order = "ymd" if lengths[0] == 4 else order
        year, month, day = (numbers[order.index(letter)] for letter in "ymd")
        if len(numbers) > 3 or (len(year) == 2 and found[2] != "/" and min(lengths) < 2):
            return None  # 1.2.10 is a version.
    elif lengths in ([4, 2], [2, 4], [1, 4]):
        year, month = sorted(numbers, key=len, reverse=True)
        first = date(int(year), int(month), 1)
        return Date(first.isoformat()[:7]) if first.year in _YEARS else None
    elif lengths == [8]:
        year, month, day = numbers[0][:4], numbers[0][4:6], numbers[0][6:]
    else:
        return Date(numbers[0]) if lengths == [4] and int(numbers[0]) in _YEARS else None
    if not (len(year) == 2 or (len(year) == 4 and int(year) in _YEARS)):
        return None
    century = 0 if len(year) == 4 else 1900 if int(year) >= _PIVOT else 2000
    return Date(date(century + int(year), int(month), int(day)))


@cache
def _words() -> dict[str, Any]:
    words = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
    months = {
        name[:length]: number
        for number, names in enumerate(words["months"], 1)
        for name in names.split()
        for length in range(3, len(name) + 1)
    }
    return {"months": months, "idle": set(words["idle"].split()), "zones": words["zones"]}


def period_of(iso: str, period: str) -> str | None:
    """2014, 2014-03, 2014-W10 or 2014-03-09: by the date as it was written, in its own zone."""
    length = {"year": 4, "month": 7}.get(period, 10)
    if len(iso) < length:
        return None
    if period != "week":
        return iso[:length]
    year, week, _ = date.fromisoformat(iso[:10]).isocalendar()
    return f"{year:04}-W{week:02}"


def periods_between(first: str, last: str, period: str) -> list[str]:
    """Every period from one to another, with both."""
    if period == "year":
        return [f"{year:04}" for year in range(int(first), int(last) + 1)]
    if period == "month":
        since, until = (12 * int(month[:4]) + int(month[5:]) - 1 for month in (first, last))
        return [f"{n // 12:04}-{n % 12 + 1:02}" for n in range(since, until + 1)]
    start, stop = date.fromisoformat(first), date.fromisoformat(last)
    step = 7 if period == "week" else 1
    days = (start + timedelta(n) for n in range(0, (stop - start).days + 1, step))
    return [str(period_of(day.isoformat(), period)) for day in days]
