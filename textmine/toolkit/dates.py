"""Dates as fields hold them, and the periods that they fall in."""

from datetime import date, timedelta

PERIODS = ("year", "month", "week", "day")


class Date(str):
    """A field's date in ISO form: 2014-03-09, with a time and its zone if it came with them."""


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
    start, stop = (date.fromisoformat(p + "-01" * (period == "month")) for p in (first, last))
    step = 7 if period == "week" else 1
    days = (start + timedelta(n) for n in range(0, (stop - start).days + 1, step))
    return list(dict.fromkeys(str(period_of(day.isoformat(), period)) for day in days))
