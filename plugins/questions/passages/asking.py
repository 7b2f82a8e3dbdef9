"""What kind of answer a question asks for, by the rules in `asking.LANG.toml`."""

import re
from dataclasses import dataclass
from pathlib import Path

from textmine.api import language_data

NEVER = "(?!)"


@dataclass(frozen=True)
class Asked:
    """A question's `text` without its frame, and the `kind` of answer that it wants.

    `entities` are the types that such an answer has, and `cues` matches the lemmas that come with
    one. `idle` lemmas serve only to ask.
    """

    text: str
    kind: str = ""
    entities: tuple[str, ...] = ()
    cues: str = NEVER
    idle: frozenset[str] = frozenset()


def asked(text: str, lang: str) -> Asked:
    """The rule that fits earliest in the question decides, and of those the first listed."""
    path = Path(__file__).with_name(f"asking.{lang}.toml")
    if not path.exists():
        return Asked(text)
    rules, text = language_data(path), " ".join(text.split())
    text = re.sub(rf"(?ix)^(?:{rules['frame']})\b(?=.*\w)", "", text).strip()
    fits = [
        (match.start(), place)
        for place, rule in enumerate(rules["rule"])
        if (match := re.search(rf"(?ix)\b(?:{rule['asks']})(?!\w)", text.replace("ё", "е")))
    ]
    if not fits:
        return Asked(text)
    rule = rules["rule"][min(fits)[1]]
    idle = frozenset(f"{rules['idle']} {rule.get('idle', '')}".split())
    return Asked(text, rule["kind"], tuple(rule.get("entities", ())), rule.get("cues", NEVER), idle)
