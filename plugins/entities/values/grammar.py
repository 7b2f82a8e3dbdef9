"""A language's rules: those of `shared.toml`, with the parts, tables and rules of its own file."""

import re
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any

from textmine.api import language_data
from textmine.toolkit.memo import memoize
from textmine.toolkit.rules import expand

# A type's normal form and its value, which is None unless it is exact.
Reading = tuple[str, dict[str, Any] | None]
_LOOK_BACK = 40


@dataclass
class Rule:
    """`after` and `not_after` are patterns for the text just before a match."""

    grammar: "Grammar"
    type: str
    opens: str
    pattern: str
    kind: str = ""
    after: str = ""
    not_after: str = ""

    @cached_property
    def _compiled(self) -> re.Pattern[str]:
        return self.grammar.compiled(f"(?:{self.pattern}\n){{end}}")

    def match(self, text: str, at: int) -> re.Match[str] | None:
        match = self._compiled.match(text, at)
        if not match or (self.after and not self.grammar.precedes(self.after, text, at)):
            return None
        return None if self.not_after and self.grammar.precedes(self.not_after, text, at) else match


class Grammar:
    """A table maps values to patterns, and is also a part that matches any of them."""

    def __init__(self, lang: str, region: str) -> None:
        shared = language_data(Path(__file__).with_name("shared.toml"))
        path = Path(__file__).with_name(f"{lang}.toml")
        own = language_data(path) if path.is_file() else {}
        self.settings = shared["settings"] | own.get("settings", {})
        self.region = region or self.settings["region"]
        self.numbers = own.get("numbers", {})
        self._tables: dict[str, dict[str, str]] = {}
        for data in (shared, own):
            for name, table in data.get("tables", {}).items():
                known = self._tables.setdefault(name, {})
                for key, words in table.items():
                    known[key] = "|".join([*words.split(), *([known[key]] if key in known else [])])
        self._parts = shared["parts"] | own.get("parts", {})
        for name, table in self._tables.items():
            self._parts[name] = f"(?:{'|'.join(table.values()) or '(?!)'}){{end}}"
        self._rules = [Rule(self, **rule) for rule in [*own.get("rules", ()), *shared["rules"]]]
        self.compiled = cache(self._compile)
        self._opened = cache(self._rules_of)
        self.meaning = lru_cache(20_000)(self._meaning)
        self.opened_by = memoize(self._opened_by)

    def precedes(self, pattern: str, text: str, at: int) -> bool:
        ending = self.compiled(rf"(?<!\w)(?:{pattern})\s*\Z")
        return ending.search(text, max(at - _LOOK_BACK, 0), at) is not None

    def _compile(self, pattern: str) -> re.Pattern[str]:
        return re.compile(expand(pattern, self._parts), re.VERBOSE | re.IGNORECASE)

    def _meaning(self, table: str, text: str) -> str:
        """The key of the table's pattern that the text fits."""
        # A pattern may look for a word before it, or allow its dot only before certain words.
        for spelling in (f"x {text}", f"x {text.rstrip('.')}"):
            for key, words in self._tables[table].items():
                if self.compiled(words).fullmatch(spelling, 2):
                    return key
        return ""

    def _opened_by(self, form: str) -> tuple[Rule, ...]:
        """The rules whose matches may start with this token."""
        if not self._any_opening.match(form):
            return ()
        fitting = {opens for opens, pattern in self._openings.items() if pattern.match(form)}
        return self._opened(frozenset(fitting))

    def _rules_of(self, openings: frozenset[str]) -> tuple[Rule, ...]:
        return tuple(rule for rule in self._rules if rule.opens in openings)

    @cached_property
    def _openings(self) -> dict[str, re.Pattern[str]]:
        return {rule.opens: self.compiled(rule.opens) for rule in self._rules}

    @cached_property
    def _any_opening(self) -> re.Pattern[str]:
        return self.compiled("|".join(self._openings))


grammar = cache(Grammar)


def plain(text: str) -> str:
    """A piece of the scanned text, with single spaces and none of its markers."""
    return " ".join(re.sub("[\x01\x02]", "", text).replace("\x03", " ").split())
