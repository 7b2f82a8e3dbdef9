"""A language's rules: those of `shared.toml`, with the parts, tables and rules of its own file."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from functools import cache, cached_property, lru_cache
from pathlib import Path
from typing import Any, NamedTuple

from textmine.api import language_data
from textmine.toolkit.memo import memoize
from textmine.toolkit.models import cached_pattern
from textmine.toolkit.rules import expand
from textmine.toolkit.tokens import TOP_DOMAIN

# A type's normal form and its value, which is None unless it is exact.
Reading = tuple[str, dict[str, Any] | None]
_LOOK_BACK = 40
# How much of a sentence may say what an amount or a year in it is.
_CONTEXT = 120
_STOP = re.compile(r"\x03|(?:(?<=\w{3})|(?<=\d))[.!?]\s+(?=[A-ZА-Я])")


@dataclass(eq=False)
class Rule:
    """`after` and `not_after` are patterns for the text just before a match.

    A `dense` rule, such as a phone's, cannot open at a short number with no digit close after it.
    """

    grammar: "Grammar"
    type: str
    opens: str
    pattern: str
    kind: str = ""
    anchor: str = ""
    after: str = ""
    not_after: str = ""
    dense: bool = False

    @cached_property
    def match(self) -> Callable[..., re.Match[str] | None]:
        """The pattern's own, whose matches count only where the rule `allows` them."""
        return self.grammar.compiled(f"(?:{self.pattern}\n){{end}}").match

    @cached_property
    def starts_with(self) -> Callable[[str], object]:
        return memoize(lambda form: bool(self.grammar.compiled(self.opens).match(form)))

    def allows(self, match: re.Match[str]) -> bool:
        text, at = match.string, match.start()
        if self.after and not self.grammar.precedes(self.after, text, at):
            return False
        return not (self.not_after and self.grammar.precedes(self.not_after, text, at))


class Cues(NamedTuple):
    """The rules whose matches may start at a token, and those whose may start shortly before it.

    `sparse` are those of the first that are not dense.
    """

    opened: tuple[Rule, ...]
    anchored: tuple[Rule, ...]
    sparse: tuple[Rule, ...]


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
        self._parts = {"top_domain": TOP_DOMAIN} | shared["parts"] | own.get("parts", {})
        for name, table in self._tables.items():
            self._parts[f"any_{name}"] = "|".join(table.values()) or "(?!)"
            self._parts[name] = f"{{any_{name}}}{{end}}"
        self._rules = [Rule(self, **rule) for rule in [*own.get("rules", ()), *shared["rules"]]]
        self.compiled = cache(self._compile)
        self._cues = cache(self._cues_of)
        self.meaning = lru_cache(20_000)(self._meaning)
        self.cued_by = memoize(self._cued_by)

    def precedes(self, pattern: str, text: str, at: int) -> bool:
        ending = self.compiled(rf"(?<!\w)(?:{pattern})\s*\Z")
        return ending.search(text, max(at - _LOOK_BACK, 0), at) is not None

    def words(self, table: str, key: str) -> re.Pattern[str]:
        """Finds the words that a table has under a key."""
        return self.compiled(rf"(?<!\w)(?:{self._tables[table].get(key, '(?!)')})(?![^\W\d])")

    def _compile(self, pattern: str) -> re.Pattern[str]:
        return cached_pattern(expand(pattern, self._parts), re.VERBOSE | re.IGNORECASE)

    def _meaning(self, table: str, text: str) -> str:
        """The key of the table's pattern that the text fits."""
        # A pattern may look for a word before it, or allow its dot only before certain words.
        for spelling in (f"x {text}", f"x {text.rstrip('.')}"):
            for key, words in self._tables[table].items():
                if self.compiled(words).fullmatch(spelling, 2):
                    return key
        return ""

    def may_cue(self, form: str) -> bool:
        """A quick test that every form passes which `cued_by` has rules for."""
        return self._any_cue.match(form.lower()) is not None

    def _cued_by(self, form: str) -> Cues | None:
        fitting = frozenset([cue for cue, pattern in self._every_cue if pattern.match(form)])
        return self._cues(fitting) if fitting else None

    def _cues_of(self, fitting: frozenset[str]) -> Cues:
        opened = tuple(rule for rule in self._rules if rule.opens in fitting and not rule.anchor)
        anchored = tuple(rule for rule in self._rules if rule.anchor in fitting)
        return Cues(opened, anchored, tuple(rule for rule in opened if not rule.dense))

    @cached_property
    def _every_cue(self) -> list[tuple[str, re.Pattern[str]]]:
        cues = dict.fromkeys(rule.anchor or rule.opens for rule in self._rules)
        return [(cue, self.compiled(cue)) for cue in cues]

    @cached_property
    def _any_cue(self) -> re.Pattern[str]:
        """Of a lower-case form. Ignoring case would make it several times slower."""
        every = "|".join(pattern.pattern for _, pattern in self._every_cue)
        return cached_pattern(re.sub(r"(?<!\\)\w", lambda m: m[0].lower(), every), re.VERBOSE)


grammar = cache(Grammar)


def plain(text: str) -> str:
    """A piece of the scanned text, with single spaces and none of its markers."""
    return " ".join(text.replace("\x01", "").replace("\x02", "").replace("\x03", " ").split())


def around(match: re.Match[str]) -> tuple[str, str]:
    """What its sentence has before a match, and after it."""
    text, (start, end) = match.string, match.span()
    before, after = text[max(start - _CONTEXT, 0) : start], text[end : end + _CONTEXT]
    return _STOP.split(before)[-1], _STOP.split(f"___{after}", maxsplit=1)[0][3:]
