"""Numbers as people and spreadsheets write them."""

import math
import re

_PLAIN = re.compile(r"-?(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?")
_UNIT = r"[$€£¥₽%]|руб\.?|р\.|RUB|USD|EUR|GBP"
_WRITTEN = re.compile(
    rf"(?P<sign>[-+−–(]?)(?P<before>{_UNIT})?\s?(?P<late>[-−(]?)"
    r"(?P<digits>[.,]?[0-9](?:[0-9.,'’\s]*[0-9])?)(?P<power>[eE][-+][0-9]{1,3}|[eE][0-9])?"
    rf"\s?(?P<after>{_UNIT})?(?P<end>[-)]?)"
)
_DIGITS = {
    mark: re.compile(
        rf"(0?|[1-9][0-9]*|[1-9][0-9]{{0,2}}([{other}'’\s])(?:[0-9]{{2,3}}\2)*[0-9]{{3}})"
        rf"(?:[{mark}]([0-9]+))?"
    )
    for mark, other in (".,", ",.")
}
_NARROW = {wide: wide - 0xFEE0 for wide in range(0xFF01, 0xFF5F)}
# A float holds no more digits than this exactly, and no count is so long.
_MOST_DIGITS = 15
_PHONE_DIGITS = 10


class Numeral(str):
    """A number that its file marks as one, as it was written. Its point is a decimal point."""

    __slots__ = ()


def read_number(text: str, mark: str | None = None) -> int | float | None:
    """The number in 4,5 or $1,234.50 or 12%, or else None: 007 and +79161234567 are none.

    `mark` is the decimal mark. Without it, a lone point or comma is taken for that.
    """
    if mark is None:
        first, second = ",." if text.count(",") == 1 else ".,"
        number = read_number(text, first)
        return read_number(text, second) if number is None else number
    if mark == "." and _PLAIN.fullmatch(text):
        return _whole(float(text))
    written = _WRITTEN.fullmatch(text.translate(_NARROW)) if len(text) < 50 else None
    if not (written and (digits := _DIGITS[mark].fullmatch(written["digits"]))):
        return None
    whole, signs = re.sub(r"\D", "", digits[1]), written["sign"] + written["late"] + written["end"]
    if len(whole) > _MOST_DIGITS or (signs == "+" and len(whole) >= _PHONE_DIGITS):
        return None
    if signs not in ("", "+", "-", "−", "–", "()"):
        return None
    power = int((written["power"] or "e0")[1:]) - 2 * (written["after"] == "%")
    number = float(f"{whole or 0}.{digits[3] or 0}e{power}")
    return _whole(number if signs in ("", "+") else -number) if math.isfinite(number) else None


def unit_of(text: str) -> str | None:
    """The currency or percent sign beside a number."""
    return found[0] if (found := re.search(_UNIT, text)) else None


def _whole(number: float) -> int | float:
    return int(number) if number.is_integer() and abs(number) < 10**_MOST_DIGITS else number
