"""Times in a question, as conditions on the documents' year, month, week or day."""

import re
from dataclasses import dataclass

from textmine.artifacts.fields import Fields
from textmine.chat import wording
from textmine.chat.tokens import Token
from textmine.toolkit.dates import PERIODS, read_date

_YEAR = r"(1[5-9]\d\d|20\d\d)"
_ENOUGH_PERIODS = 3


@dataclass(frozen=True)
class Period:
    """The tokens up to `stop` name the times from `first` to `last`.

    A month or a day with no year is the latest such, and `every` has those of all years.
    """

    stop: int
    field: str
    first: str
    last: str
    every: str = ""

    @property
    def conditions(self) -> tuple[str, ...]:
        if self.every or self.first == self.last:
            return (f"{self.field}={self.every or self.first}",)
        return f"{self.field}>={self.first}", f"{self.field}<={self.last}"


def time_field(fields: Fields) -> str:
    """The longest period of which the documents cover enough to show a trend."""
    had = [period for period in PERIODS if period in fields and period != "week"]
    enough = (period for period in had if len(fields[period].values) >= _ENOUGH_PERIODS)
    return next(enough, had[-1] if had else "year")


def period_at(tokens: list[Token], place: int, fields: Fields) -> Period | None:
    """The time that starts at this place, if the documents have times so fine."""
    keys = [token.key for token in tokens]
    found = _season(keys, place, fields) or _date(tokens, place, fields)
    found = found or _years(keys, place) or _latest(keys, place, fields)
    if not found or found.field not in fields:
        return None
    stop = found.stop + wording.ahead("after_time", keys, found.stop)
    return Period(stop, found.field, found.first, found.last, found.every)


def _years(keys: list[str], place: int) -> Period | None:
    key = keys[place] if place < len(keys) else ""
    if found := re.fullmatch(f"{_YEAR}-{_YEAR}", key):
        return Period(place + 1, "year", found[1], found[2])
    if found := re.fullmatch(rf"((?:1[5-9]|20)?\d0)(?:{wording.pattern('decade')})", key):
        first = int(found[1]) + 1900 * (len(found[1]) == 2)
        return Period(place + 1, "year", str(first), str(first + 9))
    if found := re.fullmatch(rf"{_YEAR}(?:'s|-?[^\W\d]{{1,2}})?", key):
        return Period(place + 1, "year", found[1], found[1])
    if length := wording.ahead("century", keys, place + 1):
        digits = re.match(r"\d\d(?!\d)", key)
        if century := int(digits[0]) if digits else wording.table("centuries").get(key):
            return Period(place + 1 + length, "year", f"{century - 1}00", f"{century - 1}99")
    return None


def _season(keys: list[str], place: int, fields: Fields) -> Period | None:
    """A season, a quarter or half a year. A winter is that of its January."""
    for name, (first, last) in wording.table("seasons").items():
        if (length := wording.ahead(name, keys, place)) and "month" in fields:
            stop = place + length
            at = stop + (keys[stop : stop + 1] == ["of"])
            year = re.fullmatch(_YEAR, "".join(keys[at : at + 1]))
            led = wording.behind("before_season", keys, place)
            if not (year or led or length > 1 or wording.ahead("in_season", keys, place)):
                return None  # "prices fall"
            spells = [
                [f"{y + (m - 1) // 12}-{(m - 1) % 12 + 1:02}" for m in range(first, last + 1)]
                for y in ([int(year[0])] if year else fields["year"].values)
            ]
            every = [month for spell in spells for month in spell] * (len(spells) > 1)
            return Period(
                at + 1 if year else stop, "month", spells[-1][0], spells[-1][-1], ",".join(every)
            )
    return None


def _latest(keys: list[str], place: int, fields: Fields) -> Period | None:
    """ "Last week" is the documents' last, and so are "the last 3 weeks"."""
    if not (length := wording.ahead("latest", keys, place)):
        return None
    count = wording.number(keys[place + length]) if place + length < len(keys) else None
    unit = place + length + bool(count)
    for period in PERIODS:
        if wording.ahead(period, keys, unit) and period in fields and fields[period].values:
            # Beside "this year", "last year" is the one before.
            now = [p for p in range(len(keys)) if wording.ahead("present", keys, p)]
            past = any(wording.ahead(period, keys, p + 1) for p in now) and place not in now
            values = fields[period].values[: -1 if past else None] or fields[period].values
            last = values[-int(count or 1) :]
            return Period(unit + 1, period, str(last[0]), str(last[-1]))
    return None


def _date(tokens: list[Token], place: int, fields: Fields) -> Period | None:
    keys = [token.key for token in tokens[place : place + 6]] + [""] * 6
    if re.fullmatch(r"\d{4}-\d\d(-\d\d)?|\d\d?\.\d\d\.\d{4}", keys[0]):
        date = read_date(keys[0], "dmy" if "." in keys[0] else "ymd")
        return (date and Period(place + 1, "day" if len(date) > 7 else "month", date, date)) or None
    day = _day(keys[0])
    at = bool(day) + (bool(day) and keys[1] == "of")
    if "month" not in fields or not (month := _month(keys[at])):
        return None
    stop = at + 1
    if not day and (day := _day(keys[stop])):
        stop += 1
    comma = keys[stop] in (",", "of")
    year = re.fullmatch(_YEAR, keys[stop + comma])
    token = tokens[place]
    named = (token.text.istitle() and not token.caseless) or len(token.key) > len("march")
    dated = wording.behind("before_time", [token.key for token in tokens], place)
    if not (day or year or named or dated or not token.key.isascii()):
        return None  # "may", "march"
    field, end = ("day", f"-{month}-{day:02}") if day else ("month", f"-{month}")
    if year:
        return Period(place + stop + comma + 1, field, year[0] + end, year[0] + end)
    every = [value for value in fields[field].values if value.endswith(end)]
    every = every or [f"{value}{end}" for value in fields["year"].values[-1:]]
    return Period(place + stop, field, every[-1], every[-1], ",".join(every)) if every else None


def _day(key: str) -> int | None:
    found = re.fullmatch(r"([0-3]?\d)(?:st|nd|rd|th|-?[^\W\d]{1,2})?", key)
    return int(found[1]) if found and 0 < int(found[1]) <= 31 else None


def _month(key: str) -> str | None:
    spelt = re.sub(f"(?:{wording.pattern('month_ending')})$", "", key)
    date = key.isalpha() and (read_date(f"{key} 2000") or read_date(f"{spelt} 2000"))
    return date[5:] if date and len(date) == len("2000-01") else None
