"""Dates such as "yesterday", as steps from the document's own date."""

import re
from typing import Any

from textmine.toolkit.relative_dates import on_weekday, step

from .grammar import Reading, Rule, plain

# "2,000 years ago" is no year.
_MOST_AGO = 99


def date(match: re.Match[str], rule: Rule) -> Reading:
    """The value is none where the words count from some other day, or only roughly."""
    return "", _value(match, rule)


def _value(match: re.Match[str], rule: Rule) -> dict[str, Any] | None:
    rules, text, (start, end) = rule.grammar, match.string, match.span()
    got = {name: plain(words) for name, words in match.groupdict().items() if words is not None}

    def follows(part: str) -> bool:
        return rules.compiled(part).match(text, end) is not None

    if "ago" in got:
        count = int(got.get("count", 1))
        rough = "unsure" in got or count > _MOST_AGO or rules.precedes("{roughly}", text, start)
        return None if rough else step(rules.meaning("period", got["ago"]), -count)
    if "near" in got:
        named = rules.compiled("{in_name}").match(text, start)
        counted = rules.precedes("{counted_from}", text, start)
        return None if named or counted else step("day", int(rules.meaning("near", got["near"])))
    # A comma parts two periods, but not "Monday, next week".
    narrowed = follows("{other_week}") and ("weekday" in got or text[end] != ",")
    if narrowed or rules.compiled("{not_deictic}").match(text, start):
        return None
    shift = int(rules.meaning("shift", got["shift"])) if "shift" in got else None
    if "period" in got and shift is not None:
        return step(rules.meaning("period", got["period"]), shift)
    weekday = int(rules.meaning("weekday", got["weekday"]))
    if shift == 0 and rules.precedes("{was}", text, start):
        return None
    if shift is not None:
        return on_weekday(weekday, ("last", "this", "next")[shift + 1]) if abs(shift) < 2 else None
    if rules.precedes("{future_verb}", text, start):
        return on_weekday(weekday, "coming")
    past = rules.precedes("{past_verb}", text, start) or follows("{past_verb_after}")
    return on_weekday(weekday, "latest") if past else None
