"""Values such as that of "yesterday", which are steps from a document's date.

Stages see a text without its date, since documents of different days may share one annotation. They
give the step as the value, and it is taken whenever a document is read.
"""

from datetime import date, timedelta
from typing import Any

_KEY = "relative"

Value = dict[str, Any]


def step(period: str, count: int) -> Value:
    """The "day", "week", "month" or "year" that is so many after the document's."""
    return {_KEY: period, "count": count}


def in_year(count: int, yearless: Value) -> Value:
    """A value such as {"date": "--05-12"}, in the year that is so many after the document's."""
    return {**step("year", count), "within": yearless}


def on_weekday(weekday: int, which: str) -> Value:
    """The "last", "this" or "next" such day, or the "latest" or "coming" one. Monday is 0."""
    return {_KEY: "weekday", "weekday": weekday, "which": which}


def is_relative(value: object) -> bool:
    return type(value) is dict and _KEY in value


def resolved(value: Value, today: str | None) -> Value | None:
    """The `date`, or `start` and `end`. None if `today`, an ISO day, month or year, cannot tell."""
    period = value[_KEY]
    if not today or len(today) < {"year": 4, "month": 7}.get(period, 10):
        return None
    try:
        if period == "year":
            return _in_year(int(today[:4]) + value["count"], value.get("within"))
        if period == "month":
            year, month = divmod(12 * int(today[:4]) + int(today[5:7]) - 1 + value["count"], 12)
            return {"date": date(year, month + 1, 1).isoformat()[:7]}
        day = date.fromisoformat(today[:10])
        if period == "day":
            return {"date": str(day + timedelta(value["count"]))}
        monday = day - timedelta(day.weekday())
        if period == "week":
            monday += timedelta(weeks=value["count"])
            return {"start": str(monday), "end": str(monday + timedelta(6))}
        days = _days_to(value["weekday"] - day.weekday(), value["which"])
        return None if days is None else {"date": str(day + timedelta(days))}
    except (ValueError, OverflowError):  # The calendar lacks it.
        return None


def _in_year(year: int, within: Value | None) -> Value | None:
    first = date(year, 1, 1).isoformat()[:4]
    if not within:
        return {"date": first}
    found = {name: first + yearless[1:] for name, yearless in within.items()}
    for iso in found.values():
        date.fromisoformat(f"{iso}-01"[:10])
    return found if found.get("start", "") <= found.get("end", "") else None


def _days_to(ahead: int, which: str) -> int | None:
    """`ahead` is to that day of this week. On a Saturday, "last Friday" may be either of two."""
    return {
        "last": ahead - 7 if ahead >= 0 else None,
        "this": ahead if ahead >= 0 else None,
        "next": ahead + 7 if ahead <= 0 else None,
        "latest": -(-ahead % 7),
        "coming": ahead % 7 or None,
    }[which]
