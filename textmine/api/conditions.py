"""`--where`: from a condition such as `rating>=4` to the documents that meet it."""

import operator
import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass
from datetime import datetime
from typing import Any

import numpy as np

from textmine.artifacts.fields import Field
from textmine.errors import UsageError, nearest
from textmine.toolkit.arrays import Mask
from textmine.toolkit.dates import read_date
from textmine.toolkit.numbers import read_number
from textmine.toolkit.spelling import fold

_CONDITION = re.compile(r"(.+?)\s*(<=|>=|!=|==?|<|>)\s*(.*)", re.DOTALL)
# A week, an hour, a minute or a second, which is asked for as a whole.
_PERIOD = r"\d{4}-(W\d\d|\d\d-\d\d[T ]\d\d(:\d\d){0,2})"
_MIDNIGHT = "0000-01-01T00:00:00"
_COMPARE: dict[str, Callable[[Any, Any], Any]] = {
    "=": operator.eq,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}


@dataclass(frozen=True)
class Condition:
    field: str
    sign: str
    value: str

    def __str__(self) -> str:
        return f"{self.field}{self.sign}{self.value}"

    def met_by(self, field: Field, size: int) -> Mask:
        """`!=` holds wherever `=` does not, and an empty value stands for a missing one."""
        met = np.zeros(size, bool)
        if self.value:
            fits = np.logical_or.reduce([self._fits(field, one) for one in self._options(field)])
            met[field.documents[fits[field.codes]]] = True
        else:
            met[field.documents] = True
            met = ~met
        return ~met if self.sign == "!=" else met

    def _options(self, field: Field) -> list[str]:
        whole = self.sign not in ("=", "!=") or "," not in self.value
        if whole or (field.kind != "number" and fold(self.value) in field.places):
            return [self.value]
        if field.kind == "date" and re.search(r"[^\d\s,]", self.value) and read_date(self.value):
            return [self.value]
        return [part.strip() for part in self.value.split(",") if part.strip()] or [self.value]

    def _fits(self, field: Field, wanted: str) -> Mask:
        """Which of the field's values do."""
        compare = _COMPARE[self.sign.removeprefix("!")]
        if field.kind == "number":
            if (number := read_number(wanted)) is None:
                raise self._unlike(field, wanted)
            return compare(np.array(field.values), number)
        if field.kind == "date":
            iso = wanted.upper() if re.fullmatch(_PERIOD, wanted.upper()) else read_date(wanted)
            if not iso:
                raise self._unlike(field, wanted)
            return _compared(field.values, compare, iso.replace(" ", "T"))
        if compare is not operator.eq:
            raise UsageError(
                f"{field.name} holds text, which has no order: {nearest(wanted, field.values, 3)}",
                "use = or !=; `textmine build` says why a column is not of numbers or dates",
            )
        if fold(wanted) not in field.places:
            near = nearest(wanted, field.values)
            raise UsageError(
                f'no document has {field.name} "{wanted[:80]}"',
                f"the nearest are {near}" if near else "none has that field",
            )
        fits = np.zeros(len(field.values), bool)
        fits[field.places[fold(wanted)]] = True
        return fits

    def _unlike(self, field: Field, wanted: str) -> UsageError:
        return UsageError(
            f'{field.name} is a {field.kind}, and "{wanted[:80]}" is not one',
            f"it runs from {field.values[0]} to {field.values[-1]}",
        )


def _compared(dates: list[str], compare: Callable[[Any, Any], Any], iso: str) -> Mask:
    def whole(date: str) -> str:
        return date + _MIDNIGHT[len(date) :] if "T" in iso else date

    if len(iso) > len(_MIDNIGHT):  # With a zone it is an instant.
        asked, moments = datetime.fromisoformat(iso), map(datetime.fromisoformat, map(whole, dates))
        zoned = (moment.replace(tzinfo=moment.tzinfo or asked.tzinfo) for moment in moments)
        return np.array([compare(moment, asked) for moment in zoned], bool)
    # A date is cut to the length of the one asked for, so that 2014 is all of that year.
    first, stop = (
        bisect(dates, iso, key=lambda date: whole(date)[: len(iso)])
        for bisect in (bisect_left, bisect_right)
    )
    return compare(np.repeat([-1, 0, 1], [first, stop - first, len(dates) - stop]), 0)


def conditions(given: str | Mapping[str, Any]) -> Iterator[Condition]:
    """Those of `FIELD=VALUE` or, from Python, of a mapping of fields to a value or to several."""
    if isinstance(given, Mapping):
        for name, value in given.items():
            several = value if isinstance(value, list | tuple | set) else [value]
            yield Condition(name, "=", ",".join("" if v is None else str(v) for v in several))
        return
    match = _CONDITION.fullmatch(str(given).strip())
    if not match or (not match[3] and match[2][0] in "<>"):
        raise UsageError(
            f'"{str(given)[:80]}" is not a condition',
            "write FIELD=VALUE, or use != < <= > >=; in a shell, quote one with < or >",
        )
    yield Condition(match[1], match[2].replace("==", "="), match[3])
