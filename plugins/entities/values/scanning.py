"""Trying each rule only at the tokens that can open it, and keeping the longest match."""

import re
from collections.abc import Callable, Iterator

from textmine.api import Document, Layer, Span
from textmine.toolkit.cleaning import working_copy
from textmine.toolkit.rules import where

from . import amounts, codes, dates
from .grammar import Grammar, Reading, Rule, grammar, plain
from .numbers import number_words

# Stands for a line break between sentences, which few rules cross.
_BARRIER = "\x03"


def scan(document: Document, region: str) -> Layer:
    rules, tokens = grammar(document.lang, region), document["tokens"]
    forms, words = tokens["form"], number_words(rules)
    cues, spelt = where(rules.opened_by, forms), where(words.openers.__contains__, forms)
    if not cues and not spelt:
        return Layer()
    copy = working_copy(document.text)
    starts = copy.copied(tokens.start)
    text, numbers = words.digitised(copy.text, starts[spelt].tolist())
    text = _barred(text, set(copy.copied(document["sentences"].start).tolist()))
    opening = {at: rules.opened_by(forms[i]) for i, at in zip(cues, starts[cues].tolist())}
    opening |= dict.fromkeys(numbers, rules.opened_by("1"))
    found = Layer.of(_matches(text, copy.text, dict(sorted(opening.items()))))
    return Layer(*copy.original(found.start, found.end), **found.columns)


def _barred(text: str, sentences: set[int]) -> str:
    def gap(match: re.Match[str]) -> str:
        return match[0].replace("\n", _BARRIER) if match.end() in sentences else match[0]

    return re.sub(r"\n\s*", gap, text)


def _matches(text: str, words: str, opening: dict[int, tuple[Rule, ...]]) -> Iterator[Span]:
    """`words` is the text before its numbers were put in digits."""
    free = inside = 0
    for at, rules in opening.items():
        if at < free:
            continue
        if at < inside:  # A law holds its date, which is an entity too.
            rules = tuple(rule for rule in rules if rule.type == "DATE")
        matches = [(match, rule) for rule in rules if (match := rule.match(text, at))]
        for match, rule in sorted(matches, key=lambda found: -found[0].end()):
            if reading := _READERS.get(rule.type, _parts)(match, rule):
                normal = reading[0] or plain(words[at : match.end()])
                yield Span(at, match.end(), type=rule.type, normal=normal, value=reading[1])
                inside = max(inside, match.end())
                free = match.start("date") if match.groupdict().get("date") else match.end()
                break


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
    opened = rules.opened_by(text[at : at + 12].split()[0])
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
