"""Money and measures: a number or a range, with its scale and its unit."""

import re
from decimal import Decimal

from .grammar import Grammar, Reading, Rule, plain
from .numbers import parse, written


def money(match: re.Match[str], rule: Rule) -> Reading | None:
    got = match.groupdict()
    # In "$5 CAD" the word knows better than the sign.
    named = rule.grammar.meaning("currency", plain(got.get("unit") or ""))
    currency = named or rule.grammar.meaning("sign", got.get("sign") or "") or rule.kind
    return _reading(match, rule.grammar, "amount", "currency", currency)


def measure(match: re.Match[str], rule: Rule) -> Reading | None:
    unit = rule.kind or rule.grammar.meaning("unit", plain(match["unit"]))
    return _reading(match, rule.grammar, "number", "unit", unit)


def _reading(
    match: re.Match[str], rules: Grammar, amount: str, of: str, unit: str
) -> Reading | None:
    got = match.groupdict()
    marks = rules.settings["decimal"], rules.settings["grouping"]
    low = parse(got["low"], *marks)
    high = parse(got["high"], *marks) if got.get("high") else low
    # "?" is the currency of a name that several countries share.
    if low is None or high is None or unit in ("", "?"):
        return "", None
    low_scale, scale = (_scale(rules, got.get(name)) for name in ("low_scale", "scale"))
    if not got.get("high"):
        total = low * scale + Decimal(plain(got.get("cents") or "0")) / 100
        for digits, word in re.findall(r"(\d+)\s*(\D*)", got.get("rest") or ""):
            if (lesser := _scale(rules, word)) >= scale:
                return "", None
            total, scale = total + int(digits) * lesser, lesser
        return f"{written(total)} {unit}", {amount: written(total), of: unit}
    shared = not got.get("low_scale") and low < high
    ends = low * (scale if shared else low_scale), high * scale
    dash = got.get("dash") or ""
    # In "in 2015 — 3%" the dash is a pause, and the amount is the number after it.
    if dash and (ends[0] >= ends[1] or (" " in dash and re.fullmatch(r"(19|20)\d\d", got["low"]))):
        return None
    least, most = map(written, sorted(ends))
    return f"{least}–{most} {unit}", {"min": least, "max": most, of: unit}


def _scale(rules: Grammar, text: str | None) -> Decimal:
    word = plain(text or "")
    return Decimal(
        (word and (rules.meaning("scale", word) or rules.meaning("short_scale", word))) or 1
    )
