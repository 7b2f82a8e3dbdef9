"""Lines that mean something only after the last question: "more", "only 2020", "and for dog?"."""

import re
from dataclasses import dataclass, replace
from typing import Any

from textmine.api import Term
from textmine.chat import wording
from textmine.chat.lookup import WordLookup
from textmine.chat.narrowing import narrowed
from textmine.chat.phrases import one_term, several_terms
from textmine.chat.readings import Intent, without_count
from textmine.chat.tokens import Token, tokenize
from textmine.chat.topics import topic_parameter
from textmine.errors import UsageError
from textmine.host import Host
from textmine.toolkit.spelling import fold


@dataclass(frozen=True)
class Last:
    """The last question, and what came of it."""

    intent: Intent
    terms: list[str]
    result: Any = None
    # How many answers the user has seen so far.
    shown: int = 0
    # A word that was not known, and what it may have been.
    doubt: tuple[str, list[str]] | None = None


def follow_up(line: str, last: Last, host: Host, lookup: WordLookup) -> tuple[Intent, int] | None:
    """The question that the line amounts to, and how many of its answers to pass over."""
    whole = tokenize(line[:200])
    tokens, count = without_count(whole)
    words = [t for t in tokens if t.is_word and t.key not in ("please", "pls", "пожалуйста", "пж")]
    said, intent = " ".join(token.key for token in words), last.intent

    def rest(kind: str) -> list[Token] | None:
        """The tokens that a pattern's group takes."""
        match = re.fullmatch(wording.pattern(kind), said)
        if match is None or match.lastindex is None:
            return [] if match else None
        first, stop = (said.count(" ", 0, edge) for edge in match.span(match.lastindex))
        return tokens[tokens.index(words[first]) : tokens.index(words[stop]) + 1]

    if last.doubt:
        word, suggestions = last.doubt
        meant = (
            suggestions[:1]
            if rest("yes") is not None
            else sorted((s for s in suggestions if fold(s) == said), key=lambda s: s not in line)
        )
        if meant:
            return with_word_replaced(intent, word, meant[0]), 0
    if rest("more") is not None and last.shown and "top" in intent.command.parameters:
        top = last.shown + (count or min(last.shown, 10))
        return Intent(intent.command, {**intent.options, "top": top}), last.shown
    roles = host.table("role")
    if (nth := rest("open")) and "show" in roles and (ids := _ids(last.result)):
        place = wording.ordinal(nth[0].key)
        if place is not None and (not nth[0].key.isdecimal() or place <= len(ids)):
            if place > len(ids):
                raise UsageError(f"the last answer listed {len(ids)}", 'say "more" for the next')
            return Intent(
                roles["show"], {roles["show"].arguments[0].name: ids[place - (place > 0)]}
            ), 0
    if moved := narrowed(whole, intent, host, lookup):
        return moved, 0
    if topic_parameter(intent.command) and intent.command.selects:
        return None
    if (about := rest("why")) is not None and (why := roles.get("why")):
        answer = one_term(about, lookup) if about else next(iter(_answers(last.result)), None)
        terms = [answer, *last.terms] if answer else last.terms
        return (
            (Intent(why, {why.arguments[0].name: list(dict.fromkeys(terms))}), 0) if terms else None
        )
    asks = any(wording.ahead("question", [t.key for t in words], p) for p in range(2, len(words)))
    if (about := rest("instead")) and not asks and (terms := several_terms(about, lookup)):
        options = _with_terms(intent, terms, adding=rest("adding") is not None)
        return (Intent(intent.command, options), 0) if options else None
    return None


def with_word_replaced(intent: Intent, old: str, new: str) -> Intent:
    def mended(value: Any) -> Any:
        if isinstance(value, list):
            return [mended(item) for item in value]
        whole = rf"(?<!\S){re.escape(old)}(?!\S)"
        return re.sub(whole, lambda _: new, value) if isinstance(value, str) else value

    return replace(intent, options={name: mended(value) for name, value in intent.options.items()})


def _answers(result: Any) -> list[str]:
    listed = getattr(result, getattr(result, "answers_in", ""), ())
    return [word for item in listed if isinstance(word := getattr(item, "term", item), str)]


def _ids(result: Any) -> list[str]:
    """The documents that a result lists, in the order shown."""
    lists = (value for value in getattr(result, "__dict__", {}).values() if isinstance(value, list))
    return next(
        ([item.id for item in items] for items in lists if items and hasattr(items[0], "id")), []
    )


def _with_terms(intent: Intent, terms: list[str], adding: bool) -> dict[str, Any] | None:
    """The same question about other words. Fewer of them take the last places."""
    slots = [
        p
        for p in intent.command.parameters.values()
        if p.name in intent.options
        and (p.kind is Term or (p.positional and issubclass(p.kind, str)))
    ]
    options = {**intent.options, "top": None}
    if len(slots) == 1 and slots[0].many:
        name = slots[0].name
        more = slots[0].kind is Term and (adding or len(terms) == 1)
        return {**options, name: [*intent.options[name], *terms] if more else terms}
    if not slots or len(terms) > len(slots):
        return None
    return {**options, **{slot.name: term for slot, term in zip(slots[-len(terms) :], terms)}}
