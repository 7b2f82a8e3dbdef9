"""The words that select by a number: "rating 1", "5 stars", "a low score", "older than 50"."""

from textmine.chat import wording
from textmine.chat.cursor import Cursor
from textmine.chat.spans import Span
from textmine.chat.tokens import WHERE
from textmine.toolkit.dates import PERIODS

SIGNS = (">=", "<=", ">", "<")


def amount(line: Cursor, place: int) -> Span | None:
    """A number and its field's name, in either order."""
    key = line.keys[place]
    front, _, back = key.partition("-")
    if (field := line.words.field(back)) and (where := condition(line, field, front)):
        return line.span(WHERE, place, place + 1, where)
    field, stop = line.field(place + 1)
    # "5 words" says how many answers are wanted, and "самая низкая оценка" ranks.
    compared = any(line.behind(f"number{sign}", place) for sign in SIGNS)
    other = field in PERIODS or (field == "words" and not compared) or line.behind("very", place)
    if field and not other and (where := condition(line, field, key)):
        return _compared(line, field, place, stop, stop, where)
    field, at = line.field(place)
    if length := line.ahead("rates", place):
        field, at = line.words.field("rating"), place + length
    if not field or field in PERIODS:
        return None
    at += line.ahead("is", at)
    opening = max(line.ahead(kind, at) for kind in ("range", *(f"number{s}" for s in SIGNS)))
    number = at + opening + (line.key(at + opening) == "-")
    where = condition(line, field, "".join(line.keys[at + opening : number + 1]))
    if where and length and not line.is_closed(number + 1):
        return None  # "gave 3 reasons"
    return _compared(line, field, at + opening, number + 1, place, where) if where else None


def age(line: Cursor, place: int) -> Span | None:
    """ "Older than 50" names its field without a word for it."""
    for sign in "<>":
        length = line.ahead(f"age{sign}", place)
        number, stop = length and wording.number(line.key(place + length)), place + length + 1
        if number and (field := line.words.field("age")) and line.is_closed(stop):
            stop += line.ahead("years_old", stop)
            return line.span(WHERE, place, stop, f"{field}{sign}{number}")
    return None


def condition(line: Cursor, field: str, key: str) -> str | None:
    """That for a number, or for "low" or "high": a third of the field's range."""
    if field not in line.fields or line.fields[field].kind != "number":
        return None
    if (number := wording.number(key)) is not None:
        return f"{field}={number}"
    values = line.fields[field].values
    third = (values[-1] - values[0]) / 3
    if wording.ahead("low", [key], 0):
        return f"{field}<={max(v for v in values if v < values[0] + third or not third):.6g}"
    if wording.ahead("high", [key], 0):
        return f"{field}>={min(v for v in values if v > values[-1] - third or not third):.6g}"
    return None


def _compared(line: Cursor, field: str, number: int, stop: int, name: int, where: str) -> Span:
    """With its surroundings: "at least 4", "4 or more", "from 2 to 4", "1 or 2"."""
    first, value = min(number, name), where.partition("=")[2]
    if not where.startswith(f"{field}="):
        return line.span(WHERE, first, stop, where)
    for sign in SIGNS:
        if length := line.behind(f"number{sign}", number):
            return line.span(WHERE, min(first, number - length), stop, field + sign + value)
        if length := line.ahead(f"or{sign}", stop):
            return line.span(WHERE, first, stop + length, field + sign + value)
    listed = wording.words("conjunctions")
    if (other := wording.number(line.key(stop + 1))) is not None:
        if line.key(stop) in listed and not line.behind("range", number):
            return line.span(WHERE, first, stop + 2, where, f"{field}={other}")
        if line.ahead("to", stop):
            return line.span(WHERE, first, stop + 2, f"{field}>={value}", f"{field}<={other}")
    if line.key(number - 1) in listed and (other := wording.number(line.key(number - 2))):
        return line.span(WHERE, number - 2, stop, f"{field}={other}", where)  # "1 or 2 stars"
    return line.span(WHERE, first, stop, where)
