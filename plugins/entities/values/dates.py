"""Dates and their ranges as ISO 8601. A date with no year is "--MM-DD"."""

import datetime
import re

from .grammar import Reading, Rule

# A two-digit year from this one up is of the twentieth century.
_PIVOT = 50
_LEAP_YEAR = 2000

Point = tuple[int | None, int | None, int | None]


def date(match: re.Match[str], rule: Rule) -> Reading | None:
    """A range's ends are in the groups `y`, `m`, `d` and `y2`, `m2`, `d2`; they share the rest."""
    got = {name: text.strip("\x01\x02") for name, text in match.groupdict().items() if text}
    if not got or "era" in got:
        return "", None
    if "century" in got or "decade" in got:
        return _period(got)
    if "a" in got:
        return _numeric(got, rule)

    def number(name: str) -> int | None:
        text = got.get(name)
        if text is None:
            return None
        return int(text if text.isdecimal() else rule.grammar.meaning("month", text))

    start, end = ([number(name + suffix) for name in "ymd"] for suffix in ("", "2"))
    if end == [None] * 3:
        return _point((start[0], start[1], start[2]))
    if end[0] is not None and end[0] < 100 and start[0]:
        end[0] += start[0] // 100 * 100
    borrowed = start[0] is None
    for part in (0, 1):
        start[part], end[part] = start[part] or end[part], end[part] or start[part]
    if borrowed and start[0] and start[1] and end[1] and start[1] > end[1]:
        start[0] -= 1
    first, last = _iso((start[0], start[1], start[2])), _iso((end[0], end[1], end[2]))
    if not first or not last or (first >= last and (start[0] or start[1] == end[1])):
        return None
    return f"{first}/{last}", {"start": first, "end": last}


def _numeric(got: dict[str, str], rule: Rule) -> Reading | None:
    """Day and month in either order. Where both are dates, the language may not tell which."""
    a, b, year = int(got["a"]), int(got["b"]), int(got["y"])
    if len(got["y"]) == 2:
        year += 1900 if year >= _PIVOT else 2000
    day_first, month_first = _point((year, b, a)), _point((year, a, b))
    if got["mark"] == "." or rule.grammar.settings["day_first"]:
        return day_first
    both = day_first and month_first and a != b
    return ("", None) if both else day_first or month_first


def _period(got: dict[str, str]) -> Reading:
    if "decade" in got:
        first = int(got["decade"])
        return _years(first, first + 9) if first >= 1000 else ("", None)
    text = got["century"].upper().translate(str.maketrans("ХІ", "XI"))
    values = [{"I": 1, "V": 5, "X": 10}.get(letter, 0) for letter in text]
    roman = sum(-v if v < after else v for v, after in zip(values, [*values[1:], 0]))
    century = int(text) if text.isdecimal() else roman
    return _years(100 * century - 99, 100 * century) if century else ("", None)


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
