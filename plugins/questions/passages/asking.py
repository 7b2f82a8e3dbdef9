"""What kind of answer a question asks for, by the rules in `asking.LANG.toml`."""

import re
from dataclasses import dataclass, replace
from functools import cache
from pathlib import Path
from typing import Any

from textmine.api import language_data

_LONGEST = 1000
_LISTS: tuple[str, ...] = (
    "idle",
    "interrogatives",
    "conjunctions",
    "pronouns",
    "articles",
    "prepositions",
)
_LISTS += ("relatives", "auxiliaries", "light", "choosing", "agent", "by")


@dataclass(frozen=True)
class Asked:
    """A question's `text` without its frame, and the `kind` of answer that it wants, if any.

    `entities` are the types that such an answer has, and `cues` matches the lemmas that come with
    one. `barred` matches the spans that are none. `pronouns` matches those, and `lemmas` has the
    language's lists of words. Bare words with no question are a topic.
    """

    text: str
    kind: str
    entities: list[str]
    cues: str
    barred: str
    pronouns: str
    lemmas: dict[str, frozenset[str]]
    is_topic: bool


@cache
def rules_of(lang: str) -> dict[str, Any]:
    path = Path(__file__).with_name(f"asking.{lang}.toml")
    return language_data(path) if path.exists() else {}


def asked(text: str, lang: str) -> Asked:
    """The rule that fits earliest in the question decides, and of those the first listed."""
    text, (frame, rules) = " ".join(text.split())[:_LONGEST], _patterns(lang)
    if opening := frame.match(text):
        text = text[opening.end() :].strip(" ?")
    match = rules.search(text.replace("ё", "е"))
    found = _asked_by(lang, int(str(match.lastgroup)[1:]) if match else None)
    return replace(found, text=text, is_topic=not match and not text.endswith("?"))


@cache
def _patterns(lang: str) -> tuple[re.Pattern[str], re.Pattern[str]]:
    """The frame's, and one with a group for each rule."""
    rules = rules_of(lang)
    each = (f"(?P<_{place}>{rule['asks']})" for place, rule in enumerate(rules.get("rule", ())))
    return (
        re.compile(rf"(?ix)(?:{rules.get('frame', '(?!)')})\b(?=.*\w)"),
        re.compile(rf"(?ix)\b(?:{'|'.join(each) or '(?!)'})(?!\w)"),
    )


@cache
def _asked_by(lang: str, place: int | None) -> Asked:
    rules = rules_of(lang)
    rule = {} if place is None else rules["rule"][place]
    lists = {name: rules.get(name, "").split() for name in _LISTS}
    lists["idle"] = lists["idle"] + rule.get("idle", "").split() if rule else []
    return Asked(
        "",
        rule.get("kind", ""),
        rule.get("entities", []),
        rule.get("cues", ""),
        rule.get("barred", ""),
        "|".join(rules.get("pronouns", "").split()),
        {name: frozenset(lemmas) for name, lemmas in lists.items()},
        False,
    )
