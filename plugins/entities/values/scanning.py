"""Trying each rule only at the tokens that can open it, and keeping the longest match."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from functools import cache
from typing import Any

import numpy as np

from textmine.api import Layer
from textmine.toolkit.arrays import Ints
from textmine.toolkit.cleaning import working_copy
from textmine.toolkit.joined import Joined, Layers

from . import amounts, codes, dates, relative
from .grammar import Grammar, Reading, Rule, grammar, plain
from .numbers import number_words

# Stands for a line break between sentences, which few rules cross.
_BARRIER = "\x03"
# Amounts may start where no token does: "fee:$25", "rose--5", and at a minus, which is a token of
# its own too often to be a cue.
_INSIDE = re.compile(r"[$€£¥₹₽−–-](?:(?<![-−–])|(?<=-)-\d|(?=(\d)|[$€£¥₹₽]|[A-Z]{1,3}\$|EUR|USD))")
_ALONE = re.compile(r"\d{1,4}+[\x01\x02]*+(?!\D{0,3}\d)")
_SIGNS = re.compile("[$€£¥₹₽]")
# What a token may be to the rules, as bits. A lead counts with one of the others so near after it.
_LEAD, _CUE, _NUMBER, _SIGN = 1, 2, 4, 8
_AHEAD = 3
# How many tokens before its anchor a match may start.
_REACH = 24
# A start, an end, a type, a normal form and a value.
_Found = tuple[int, int, str, str, dict[str, Any] | None]


def scan(documents: Joined, region: str) -> Sequence[Layer]:
    """The cues are found in all the documents at once, and only those that have any are read."""
    rules, tokens = grammar(documents.lang, region), documents.layers["tokens"]
    forms, words, sentences = (
        tokens.whole["form"],
        number_words(rules),
        documents.layers["sentences"],
    )
    marks = tokens.recalled("form", _marker(rules), np.int8)
    ahead = np.append(marks > _LEAD, np.zeros(_AHEAD, bool))
    led = np.any([ahead[step : step + len(marks)] for step in range(1, _AHEAD + 1)], axis=0)
    cued = np.flatnonzero(np.where(marks & _LEAD, led, marks & _CUE))
    spelt = np.flatnonzero(marks & _NUMBER)
    starts, shifts = tokens.whole.start - tokens.shifts, documents.offsets.tolist()
    found: list[_Found] = []
    cues_of, spelt_of = _by_document(tokens, cued), _by_document(tokens, spelt)
    openings, bounds = sentences.whole.start - sentences.shifts, tokens.bounds.tolist()
    signed = tokens.owners(np.flatnonzero(marks & _SIGN)).tolist()
    for place in sorted({*cues_of, *spelt_of, *signed}):
        own, copy = slice(*bounds[place : place + 2]), working_copy(documents.texts[place])
        offsets = copy.copied(starts[own]).tolist()
        text, numbers = words.digitised(copy.text, [offsets[at] for at in spelt_of[place]])
        if "\n" in text:
            first, stop = sentences.bounds[place : place + 2]
            text = _barred(text, set(copy.copied(openings[first:stop]).tolist()))
        opening = _opening(rules, text, forms[own], offsets, cues_of[place], numbers)
        if rows := [*_matches(text, copy.text, dict(sorted(opening.items())))]:
            if copy.starts is not None:
                spans = zip(*copy.original(*np.array([row[:2] for row in rows]).T))
                rows = [(start, end, *row[2:]) for (start, end), row in zip(spans, rows)]
            found += [(shifts[place] + row[0], shifts[place] + row[1], *row[2:]) for row in rows]
    start, end, kinds, normals, values = map(list, zip(*found)) if found else [[]] * 5
    return documents.split(Layer(start, end, type=kinds, normal=normals, value=values))


@cache
def _marker(rules: Grammar) -> Callable[[str], int]:
    openers, lead = number_words(rules).openers, rules.compiled("{lead}")

    def mark(form: str) -> int:
        cue = (_LEAD if lead.match(form) else _CUE) if rules.may_cue(form) else 0
        sign = not form.isalpha() and _SIGNS.search(form)
        return cue + _NUMBER * (form in openers) + _SIGN * bool(sign)

    return mark


def _by_document(tokens: Layers, rows: Ints) -> dict[int, list[int]]:
    """These tokens of the whole, as each document numbers them."""
    owners, found = tokens.owners(rows), defaultdict(list)
    for owner, row in zip(owners.tolist(), (rows - tokens.bounds[owners]).tolist()):
        found[owner].append(row)
    return found


def _opening(
    rules: Grammar,
    text: str,
    forms: Sequence[str],
    starts: list[int],
    cues: list[int],
    numbers: list[int],
) -> dict[int, tuple[Rule, ...]]:
    """The rules to try at each offset. `cues` are tokens; `numbers` are where spelt ones start."""
    cued = [(i, cue) for i in cues if (cue := rules.cued_by(forms[i]))]
    places = [(starts[i], cue) for i, cue in cued]
    places += [(at, cue) for at in numbers if (cue := rules.cued_by("1"))]
    opening = {at: cue.sparse if _ALONE.match(text, at) else cue.opened for at, cue in places}
    for found in _INSIDE.finditer(text):
        like = found[0][-1] + (found[1] or "$") * (found[0] in "-−–")
        opening.setdefault(found.end() - 1, _opened_by(rules, like))
    spelt, done = set(numbers), dict[Rule, int]()
    for i, cue in cued:
        for rule in cue.anchored:
            first, done[rule] = max(i - _REACH, done.get(rule, 0)), i + 1
            for form, at in zip(forms[first : i + 1], starts[first : i + 1]):
                if rule.starts_with("1" if at in spelt else form):
                    opening[at] = (*opening.get(at, ()), rule)
    return opening


def _opened_by(rules: Grammar, form: str) -> tuple[Rule, ...]:
    cue = rules.cued_by(form)
    return cue.opened if cue else ()


def _barred(text: str, sentences: set[int]) -> str:
    def gap(match: re.Match[str]) -> str:
        return match[0].replace("\n", _BARRIER) if match.end() in sentences else match[0]

    return re.sub(r"\n\s*", gap, text)


def _matches(text: str, words: str, opening: dict[int, tuple[Rule, ...]]) -> Iterator[_Found]:
    """`words` is the text before its numbers were put in digits."""
    free = inside = 0
    for at, rules in opening.items():
        if at < free:
            continue
        if at < inside:  # A law holds its date, which is an entity too.
            rules = tuple(rule for rule in rules if rule.type == "DATE")
        matches = [(m, rule) for rule in rules if (m := rule.match(text, at)) and rule.allows(m)]
        while matches:
            match, rule = longest = max(matches, key=lambda found: found[0].end())
            matches.remove(longest)
            read = relative.date if rule.kind == "relative" else _READERS.get(rule.type, _parts)
            if reading := read(match, rule):
                normal = reading[0] or plain(words[at : match.end()])
                yield at, match.end(), rule.type, normal, reading[1]
                inside = max(inside, match.end())
                free = match.start("date") if match.groupdict().get("date") else match.end()
                break
            # What is no range may still open with an amount.
            ranged = match.groupdict().get("range")
            if ranged and (first := rule.match(text, at, match.start("range"))):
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
    return found[-1].get("date") if found and found[-1] else None


_READERS: dict[str, Callable[[re.Match[str], Rule], Reading | None]] = {
    "BANK": codes.bank,
    "DATE": dates.date,
    "EMAIL": codes.email,
    "MEASURE": amounts.measure,
    "MONEY": amounts.money,
    "PHONE": codes.phone,
    "URL": codes.url,
}
