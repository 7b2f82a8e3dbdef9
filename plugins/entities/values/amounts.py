"""Money and measures: a number or a range, with its scale and its unit."""

import re
from decimal import Decimal

from .grammar import Grammar, Reading, Rule, around, plain
from .numbers import parse, written

_NO_VALUE: Reading = "", None
_ONE = Decimal(1)
_THOUSANDS = re.compile(r"[-−–]?[1-9]\d{0,2}([.,])(\d{3})")
_YEAR = re.compile(r"(19|20)\d\d")
# With no word to say which, so many pounds are money, and fewer may be a weight.
_SURELY_STERLING = 1000
# Characters within which a shilling or a guinea shows that a text's pounds are money.
_NEARBY = 2000


def money(match: re.Match[str], rule: Rule) -> Reading | None:
    rules, got = rule.grammar, match.groupdict()
    unit, sign = plain(got.get("unit") or ""), got.get("sign") or ""
    # In "$5 CAD" the word knows better than the sign. What no table has is an ISO code.
    word, symbol = rules.meaning("currency", unit) or unit, rules.meaning("sign", sign) or sign
    currency = symbol if not word or (symbol and unit.lower().startswith("dollar")) else word
    reading = _reading(match, rules, "amount", "currency", currency)
    if not (reading and reading[1]):
        return reading
    if not sign and unit.lower() in ("pound", "pounds"):
        cue = _nearest_cue(match, rules)
        if cue == "{weighing}":
            return None
        few = Decimal(reading[1].get("amount") or reading[1]["max"]) < _SURELY_STERLING
        nearby = max(match.start() - _NEARBY, 0), match.end() + _NEARBY
        if few and not cue and not rules.compiled("{sterling}").search(match.string, *nearby):
            return _NO_VALUE
    return _NO_VALUE if _is_namesake(match, rules, currency) else reading


def measure(match: re.Match[str], rule: Rule) -> Reading | None:
    unit = rule.kind or rule.grammar.meaning("unit", plain(match["unit"]))
    return _reading(match, rule.grammar, "number", "unit", unit)


def _nearest_cue(match: re.Match[str], rules: Grammar) -> str:
    """Whether a sentence's pounds are weighed, or paid as in "the bag cost 8 pounds"."""
    before, after = around(match)
    cues = [
        (
            len(before) - found.end()
            if found.start() < len(before)
            else found.start() - len(before),
            cue,
        )
        for cue in ("{weighing}", "{paying}")
        for found in rules.compiled(cue).finditer(f"{before}0 {after}")
    ]
    # Nobody weighs millions of pounds without saying so at once.
    large = match["scale"] if "scale" in match.re.groupindex else None
    return min([*cues, (12, "{paying}")] if large else cues, default=(0, ""))[1]


def _is_namesake(match: re.Match[str], rules: Grammar, currency: str) -> bool:
    """Whether the sentence is of a country with its own dollar or rouble: "$40 in Sydney"."""
    before, after = around(match)
    sentence = before + match[0] + after
    abroad = rules.words("abroad", currency).search(sentence)
    return bool(abroad) and not rules.words("at_home", currency).search(sentence)


def _reading(
    match: re.Match[str], rules: Grammar, amount: str, of: str, unit: str
) -> Reading | None:
    """None for two numbers that are no range."""
    got = {name: text for name, text in match.groupdict().items() if text}
    low_scale, scale = _scale(rules, got.get("low_scale")), _scale(rules, got.get("scale"))
    scale *= _scale(rules, got.get("times")) * _scale(rules, got.get("short"))
    if letter := got.get("prefix") or got.get("suffix"):
        scale *= Decimal(rules.meaning("prefix", letter))
    currency = unit if of == "currency" and scale == 1 else ""
    low = _number(got["low"], rules, currency)
    high = _number(got["high"], rules, currency) if "high" in got else low
    # "?" is the currency of a name that several countries share.
    if low is None or high is None or unit in ("", "?") or _is_partial(match, rules):
        return _NO_VALUE
    low += Decimal("0.5") * ("half" in got)
    low *= -1 if got.keys() & {"minus", "bracket"} else 1
    # Accounts write "1500-00 руб.", and "1500-50" may be anything.
    kopecks = currency and got.get("dash") == "-" and len(got["high"]) == 2 and low > high >= 0
    if kopecks and (high or "sign" in got):
        return None if "sign" in got else _NO_VALUE
    if "high" in got and not kopecks:
        ends = _ends(match, rules, low, high, low_scale, scale)
        if not ends:
            return None
        least, most = map(written, sorted(ends))
        return f"{least}–{most} {unit}", {"min": least, "max": most, of: unit}
    total = _total(got, rules, low, scale)
    if total is None:
        return _NO_VALUE
    return f"{written(total)} {unit}", {amount: written(total), of: unit}


def _number(digits: str, rules: Grammar, currency: str) -> Decimal | None:
    """A price has two decimals, so three digits after a lone mark are mostly its thousands."""
    decimal, grouping = rules.settings["decimal"], rules.settings["grouping"]
    found = _THOUSANDS.fullmatch(digits)
    if found and found[2] == "000" and currency != "BTC":
        decimal, grouping = "", found[1]
    elif found and currency not in ("", "BTC") and found[1] != grouping:
        mark, tail = found.groups()
        if mark != decimal:
            decimal, grouping = "", mark * tail.endswith(("0", "99"))
        elif mark == "," or currency in ("USD", "GBP"):
            # Rates and dividends do have three: "$3.499", "12,345 руб."
            decimal, grouping = ("", mark * (mark == ",")) if tail.endswith("00") else (mark, "")
        else:
            decimal, grouping = "", mark * tail.endswith("0")
    return parse(digits, decimal, grouping)


def _is_partial(match: re.Match[str], rules: Grammar) -> bool:
    """Whether the number starts before the match, or goes on after it."""
    text, low = match.string, match["low"]
    if low.startswith("000") or ("\x01" in low and rules.precedes("{begun}", text, match.start())):
        return True
    return rules.compiled("{unfinished}").match(text, match.end()) is not None


def _total(got: dict[str, str], rules: Grammar, low: Decimal, scale: Decimal) -> Decimal | None:
    """With its lesser parts. None if they do not fit it, or if its words say another number."""
    total = abs(low) * scale
    for digits, word in re.findall(r"(\d+)\s*(\D*)", plain(got.get("rest", ""))):
        if (lesser := _scale(rules, word)) >= scale:
            return None
        total, scale = total + int(digits) * lesser, lesser
    for name in got.keys() & {"gloss", "late_gloss"}:
        digits, word = re.findall(r"(\d(?:[\d.,e+]| \d{3})*) ?([^\s)/]*)", plain(got[name]))[0]
        again = _number(digits.rstrip(",."), rules, "")
        if again is None or again * _scale(rules, word) not in (abs(low), total, int(abs(low))):
            return None
    cents = got.get("cents") or got.get("hundredths") or ""
    if cents.isdecimal():
        # "100,50 (сто) рублей 50 копеек" gives its kopecks twice.
        if total % 1 not in (0, Decimal(cents) / 100):
            return None
        total = int(total) + Decimal(cents) / 100
    return -total if low < 0 else total


def _ends(
    match: re.Match[str],
    rules: Grammar,
    low: Decimal,
    high: Decimal,
    low_scale: Decimal,
    scale: Decimal,
) -> tuple[Decimal, Decimal] | None:
    dash = match["dash"] or ""
    # "500 to 2 thousand" starts at 500, but "10 to 5 million" at ten million.
    shared = low_scale == 1 and (low < high or (not dash and low * low < high * high * scale))
    ends = low * (scale if shared else low_scale), high * scale
    if match["rest"] or (not dash and rules.precedes("{changed}", match.string, match.start())):
        return None
    # In "in 2015 — 3%" the dash is a pause, and the amount is the number after it.
    year = _YEAR.fullmatch(match["low"]) and (" " in dash or not low < ends[1] < 10 * low)
    return None if year or (dash and ends[0] >= ends[1]) else ends


def _scale(rules: Grammar, text: str | None) -> Decimal:
    if not text:
        return _ONE
    word = plain(text).lstrip("- ")
    return Decimal(rules.meaning("scale", word) or rules.meaning("short_scale", word) or 1)
