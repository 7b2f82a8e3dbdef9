"""What kind of answer a question asks for, by the rules in `asking.LANG.toml`."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from textmine.api import language_data

_LONGEST = 1000
_LISTS = ("idle", "interrogatives", "conjunctions", "pronouns")


@dataclass(frozen=True)
class Asked:
    """A question's `text` without its frame, and the `kind` of answer that it wants, if any.

    `entities` are the types that such an answer has, and `cues` matches the lemmas that come with
    one. `lemmas` has the language's lists of words. Bare words with no question are a topic.
    """

    text: str
    kind: str
    entities: list[str]
    cues: str
    lemmas: dict[str, frozenset[str]]
    is_topic: bool


def rules_of(lang: str) -> dict[str, Any]:
    path = Path(__file__).with_name(f"asking.{lang}.toml")
    return language_data(path) if path.exists() else {}


def asked(text: str, lang: str) -> Asked:
    """The rule that fits earliest in the question decides, and of those the first listed."""
    rules, text = rules_of(lang), " ".join(text.split())[:_LONGEST]
    if rules and (frame := re.match(rf"(?ix)(?:{rules['frame']})\b(?=.*\w)", text)):
        text = text[frame.end() :].strip(" ?")
    fits = [
        (match.start(), place)
        for place, rule in enumerate(rules.get("rule", ()))
        if (match := re.search(rf"(?ix)\b(?:{rule['asks']})(?!\w)", text.replace("ё", "е")))
    ]
    rule = rules["rule"][min(fits)[1]] if fits else {}
    lists = {name: rules.get(name, "").split() for name in _LISTS}
    lists["idle"] = lists["idle"] + rule.get("idle", "").split() if rule else []
    return Asked(
        text,
        rule.get("kind", ""),
        rule.get("entities", []),
        rule.get("cues", ""),
        {name: frozenset(lemmas) for name, lemmas in lists.items()},
        not rule and not text.endswith("?"),
    )
