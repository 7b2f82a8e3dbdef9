"""Dates and their ranges as ISO 8601. A date with no year is "--MM-DD"."""

import datetime
import re

from textmine.toolkit.relative_dates import in_year

from .grammar import Reading, Rule, around, plain

# Two-digit years up to the first are of this century, and from the last on of the one before.
_THIS_CENTURY, _LAST_CENTURY = 35, 50
# A birth from this year on is of the last century, and a deadline before that one of this.
_LATEST_BIRTH, _LATEST_DEADLINE = 28, 70
_LEAP_YEAR = 2000
_NO_VALUE: Reading = "", None

Point = tuple[int | None, int | None, int | None]


def date(match: re.Match[str], rule: Rule) -> Reading | None:
    """A range's ends are in the groups `y`, `m`, `d` and `y2`, `m2`, `d2`; they share the rest.

    A pattern that may find the first year in several places calls the others `yy`, `y3` and so on.
    """
    groups = match.groupdict()
    got = {name: text.strip("\x01\x02") for name, text in groups.items() if text}
    if not got or "era" in got or groups.get("unsure") is not None:
        return _NO_VALUE
    if "century" in got or "decade" in got:
        return _period(got)
    for spare in got.keys() & {"yy", "y3", "y4", "y5"}:
        got.setdefault("y", got[spare])
    for name in ("y", "y2"):
        if len(got.get(name, "")) == 2 and (name == "y" or "d2" in got):
            if not (year := _full_year(int(got[name]), match, rule)):
                return _NO_VALUE
            got[name] = str(year)
    if "a" in got:
        return _numeric(got, rule)
    if share := got.get("share") or got.get("share2"):
        months = int(rule.grammar.meaning("share", share))
        last = months * _number(got.get("nth") or got["nth2"])
        got |= {"m": str(last - months + 1), "m2": str(last)}
    reading = _calendar(got, rule)
    if not reading:
        # "31 февраля 2024" is meant as a date, and must not be read as its month.
        return (
            _NO_VALUE if got.get("m", "")[:1].isalpha() and not got.keys() & {"m2", "d2"} else None
        )
    if not got.keys() & {"shift", "this_year"} or not reading[1]:
        return reading
    shift = rule.grammar.meaning("shift", plain(got.get("shift", ""))) or 0
    return "", in_year(int(shift), reading[1])


def _calendar(got: dict[str, str], rule: Rule) -> Reading | None:
    def number(name: str) -> int | None:
        text = got.get(name)
        if text is None:
            return None
        return int(text if text.isdecimal() else rule.grammar.meaning("month", text))

    start, end = ([number(name + suffix) for name in "ymd"] for suffix in ("", "2"))
    if end == [None] * 3:
        return _point((start[0], start[1], start[2]))
    if end[0] is not None and end[0] < 100 and start[0]:
        if start[0] % 100 < 90 and 0 < end[0] <= min(start[0] % 100, 12) and not start[1]:
            return _point((start[0], end[0], None))  # 2021-08 is a month.
        end[0] += start[0] // 100 * 100 + 100 * (start[0] % 100 - end[0] > 80)
    borrowed = start[0] is None
    for part in (0, 1):
        start[part], end[part] = start[part] or end[part], end[part] or start[part]
    if borrowed and start[0] and start[1] and end[1] and start[1] > end[1]:
        start[0] -= 1
    first, last = _iso((start[0], start[1], start[2])), _iso((end[0], end[1], end[2]))
    if not first or not last or (first >= last and (start[0] or start[1] == end[1])):
        return None
    return f"{first}/{last}", {"start": first, "end": last}


def _full_year(year: int, match: re.Match[str], rule: Rule) -> int | None:
    """None for one that either century could have, if its sentence does not say which."""
    if year < _LATEST_BIRTH or year >= _LATEST_DEADLINE:
        return year + (2000 if year < _LATEST_BIRTH else 1900)
    before = around(match)[0]
    birth, bygone, deadline = (
        rule.grammar.compiled(cue).search(before) for cue in ("{birth}", "{bygone}", "{deadline}")
    )
    if birth or (year > _THIS_CENTURY and not deadline and (bygone or year >= _LAST_CENTURY)):
        return 1900 + year
    return 2000 + year if year <= _THIS_CENTURY or (deadline and not bygone) else None


def _numeric(got: dict[str, str], rule: Rule) -> Reading | None:
    """Day and month in either order. Where both are dates, the language may not tell which."""
    a, b, year = int(got["a"]), int(got["b"]), int(got["y"])
    day_first, month_first = _point((year, b, a)), _point((year, a, b))
    both = day_first and month_first and a != b
    if both and got["mark"] != "." and not rule.grammar.settings["day_first"]:
        return _NO_VALUE
    return day_first or month_first


def _number(text: str) -> int:
    """One in Arabic or Roman numerals."""
    if text.isdecimal():
        return int(text)
    values = [{"I": 1, "V": 5, "X": 10, "Х": 10}.get(letter, 0) for letter in text.upper()]
    return sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0]))


def _period(got: dict[str, str]) -> Reading:
    if "decade" in got:
        first = int(got["decade"])
        # The 1800s may be a decade or a century.
        return (
            _years(first, first + 9)
            if first >= 1000 and (first % 100 or first == 2000)
            else _NO_VALUE
        )
    century = _number(got["century"])
    return _years(100 * century - 99, 100 * century) if century else _NO_VALUE


def _years(first: int, last: int) -> Reading:
    return f"{first:04}/{last:04}", {"start": f"{first:04}", "end": f"{last:04}"}


def _point(point: Point) -> Reading | None:
    iso = _iso(point)
    return (iso, {"date": iso}) if iso else None


def _iso(point: Point) -> str | None:
    """None for a day that the calendar lacks."""
    year, month, day = point
    try:
        datetime.date(year or _LEAP_YEAR, 1 if month is None else month, 1 if day is None else day)
    except ValueError:
        return None
    parts = [f"{year:04}" if year else "-", *(f"{part:02}" for part in (month, day) if part)]
    return "-".join(parts)
