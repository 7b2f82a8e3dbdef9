"""Trying each rule only at the tokens that can open it, and keeping the longest match."""

import re
from collections.abc import Callable, Iterator, Sequence

from textmine.api import Document, Layer, Span
from textmine.toolkit.arrays import Ints
from textmine.toolkit.cleaning import working_copy
from textmine.toolkit.rules import where

from . import amounts, codes, dates, relative
from .grammar import Grammar, Reading, Rule, grammar, plain
from .numbers import number_words

# Stands for a line break between sentences, which few rules cross.
_BARRIER = "\x03"
# Amounts may start where no token does: "fee:$25", "rose--5", and at a minus, which is a token of
# its own too often to be a cue.
_INSIDE = re.compile(r"[$€£¥₹₽]|--\d|[-−–](?=(\d)|[$€£¥₹₽]|[A-Z]{1,3}\$|EUR|USD)")
# How many tokens before its anchor a match may start.
_REACH = 24


def scan(document: Document, region: str) -> Layer:
    rules, tokens = grammar(document.lang, region), document["tokens"]
    forms, words = tokens["form"], number_words(rules)
    cues, spelt = where(rules.cued_by, forms), where(words.openers.__contains__, forms)
    if not cues and not spelt:
        return Layer()
    copy = working_copy(document.text)
    starts = copy.copied(tokens.start)
    text, numbers = words.digitised(copy.text, starts[spelt].tolist())
    text = _barred(text, set(copy.copied(document["sentences"].start).tolist()))
    opening = _opening(rules, text, forms, starts, cues, numbers)
    found = Layer.of(_matches(text, copy.text, dict(sorted(opening.items()))))
    return Layer(*copy.original(found.start, found.end), **found.columns)


def _opening(
    rules: Grammar,
    text: str,
    forms: Sequence[str],
    starts: Ints,
    cues: list[int],
    numbers: list[int],
) -> dict[int, tuple[Rule, ...]]:
    """The rules to try at each offset. `cues` are tokens; `numbers` are where spelt ones start."""
    cued = [(i, cue) for i in cues if (cue := rules.cued_by(forms[i]))]
    opening = {at: cue.opened for (_, cue), at in zip(cued, starts[cues].tolist())}
    opening |= dict.fromkeys(numbers, _opened_by(rules, "1"))
    for found in _INSIDE.finditer(text):
        like = found[0][-1] + (found[1] or "$") * (found[0] in "-−–")
        opening.setdefault(found.end() - 1, _opened_by(rules, like))
    spelt, done = set(numbers), dict[Rule, int]()
    for i, cue in cued:
        for rule in cue.anchored:
            first, done[rule] = max(i - _REACH, done.get(rule, 0)), i + 1
            for form, at in zip(forms[first : i + 1], starts[first : i + 1].tolist()):
                if rule.starts_with("1" if at in spelt else form):
                    opening[at] = (*opening.get(at, ()), rule)
    return opening


def _opened_by(rules: Grammar, form: str) -> tuple[Rule, ...]:
    cue = rules.cued_by(form)
    return cue.opened if cue else ()


def _barred(text: str, sentences: set[int]) -> str:
    def gap(match: re.Match[str]) -> str:
        return match[0].replace("\n", _BARRIER) if match.end() in sentences else match[0]

    return re.sub(r"\n\s*", gap, text) if "\n" in text else text


def _matches(text: str, words: str, opening: dict[int, tuple[Rule, ...]]) -> Iterator[Span]:
    """`words` is the text before its numbers were put in digits."""
    free = inside = 0
    for at, rules in opening.items():
        if at < free:
            continue
        if at < inside:  # A law holds its date, which is an entity too.
            rules = tuple(rule for rule in rules if rule.type == "DATE")
        matches = [(match, rule) for rule in rules if (match := rule.match(text, at))]
        while matches:
            match, rule = longest = max(matches, key=lambda found: found[0].end())
            matches.remove(longest)
            read = relative.date if rule.kind == "relative" else _READERS.get(rule.type, _parts)
            if reading := read(match, rule):
                normal = reading[0] or plain(words[at : match.end()])
                yield Span(at, match.end(), type=rule.type, normal=normal, value=reading[1])
                inside = max(inside, match.end())
                free = match.start("date") if match.groupdict().get("date") else match.end()
                break
            # What is no range may still open with an amount.
            if match.groupdict().get("range") and (
                first := rule.match(text, at, match.start("range"))
            ):
                matches.append((first, rule))


def _parts(match: re.Match[str], rule: Rule) -> Reading:
    """A value made of the pattern's named groups."""
    value = {name: plain(text) for name, text in match.groupdict().items() if text}
    if "kind" in value or rule.kind:
        value["kind"] = rule.kind or rule.grammar.meaning("law", value["kind"])
    if "date" in value and (date := _date_at(rule.grammar, match.string, match.start("date"))):
        value["date"] = date
    else:
        value.pop("date", None)
    return "", value


def _date_at(rules: Grammar, text: str, at: int) -> str | None:
    opened = _opened_by(rules, text[at : at + 12].split()[0])
    found = next(_matches(text, text, {at: tuple(r for r in opened if r.type == "DATE")}), None)
    return found.value.get("date") if found and found.value else None


_READERS: dict[str, Callable[[re.Match[str], Rule], Reading | None]] = {
    "BANK": codes.bank,
    "DATE": dates.date,
    "EMAIL": codes.email,
    "MEASURE": amounts.measure,
    "MONEY": amounts.money,
    "PHONE": codes.phone,
    "URL": codes.url,
}
