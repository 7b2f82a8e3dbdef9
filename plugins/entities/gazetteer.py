"""The user's own names and aliases, found in any inflection."""

import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache, lru_cache

from textmine.api import Document, Language, Span, WorkspaceError
from textmine.toolkit.memo import memoize
from textmine.toolkit.people import name_parts
from textmine.toolkit.rules import where
from textmine.toolkit.spelling import fold
from textmine.toolkit.terms import NAMES

from .grammar import tables

_WORD = re.compile(r"[^\W_]+|[&+#]")
_LONGEST_ENTRY = 20


@cache
def _stemmer(lang: str, script: Callable[[str], str]) -> Callable[[str], tuple[str, ...]]:
    return memoize(lambda text: stems(lang, script(text)))


class Gazetteer:
    """`listed` maps types to names, and `aliases` maps a name to its others."""

    def __init__(
        self,
        listed: Mapping[str, Sequence[str]],
        aliases: Mapping[str, Sequence[str]],
        language: Language,
    ) -> None:
        self._key = _stemmer(language.code, language.script)
        usual = tables(language.code).get("aliases", {})
        self._aliases = {
            self._key(other): name
            for name, others in [*usual.items(), *_checked("aliases", aliases)]
            for other in (name, *others)
        }
        self._entries = {
            self._key(name): (kind.upper(), name)
            for kind, names in _checked("gazetteer", listed)
            for name in names
        }
        for name, others in aliases.items():
            # An alias is looked for too. With no listed type, it takes that of its other names.
            kind, _ = self._entries.get(self._key(name), ("", ""))
            for other in (name, *others):
                self._entries.setdefault(self._key(other), (kind, other))
        self._openings = {key[:size] for key in self._entries for size in range(1, len(key) + 1)}

    def alias(self, name: str) -> str | None:
        return self._aliases.get(self._key(name))

    def applied(self, document: Document, names: list[Span]) -> list[Span]:
        """The recogniser's names with the listed ones, which win where they overlap."""
        if not self._entries:
            return names
        kinds = {self.alias(span.normal): span.type for span in names}
        found = []
        for start, end, kind, normal in self._matches(document):
            if kind := kind or kinds.get(self.alias(normal), ""):
                value = name_parts(normal) if kind == "PERSON" else None
                found.append(Span(start, end, type=kind, normal=normal, value=value, gender=None))
        kept: list[Span] = []
        listed = set(map(id, found))
        for span in sorted([*found, *names], key=lambda span: (span.start, -span.end)):
            if not kept or kept[-1].end <= span.start:
                kept.append(span)
            elif id(span) in listed and (span.end > kept[-1].end or span.type not in NAMES):
                kept[-1] = span
        return kept

    def _matches(self, document: Document) -> Iterator[tuple[int, int, str, str]]:
        tokens, free = document["tokens"], 0
        keys = list(map(self._key, tokens["form"]))
        for first in where(self._openings.__contains__, keys):
            key: tuple[str, ...] = ()
            best = None
            for last in range(first, min(first + _LONGEST_ENTRY, len(keys))):
                key += keys[last]
                if first < free or key not in self._openings:
                    break
                if keys[last] and key in self._entries:
                    best = last, *self._entries[key]
            # One word that is listed with a capital needs it: "Apple" is not in "an apple".
            if best and (
                best[0] > first or best[2].islower() or not tokens["form"][first].islower()
            ):
                free = best[0] + 1
                yield int(tokens.start[first]), int(tokens.end[best[0]]), best[1], best[2]


@lru_cache(200_000)
def stems(lang: str, text: str) -> tuple[str, ...]:
    """The folded words of a text, without the endings of their cases."""
    words, ending = _WORD.findall(fold(text)), _ending(lang)
    return tuple([ending.sub("", word) for word in words] if ending else words)


@cache
def _ending(lang: str) -> re.Pattern[str] | None:
    ending = tables(lang).get("ending")
    return re.compile(rf"(?<=\w\w\w)(?:{ending})$") if ending else None


def _checked(option: str, table: Mapping[str, Sequence[str]]) -> list[tuple[str, Sequence[str]]]:
    for key, names in table.items():
        if not isinstance(names, list | tuple) or not all(isinstance(n, str) for n in names):
            raise WorkspaceError(
                f"in textmine.toml, {key} of stages.entities.{option} is not a list of names",
                f'write it like "{key}" = ["One Name", "Another"]',
            )
    return list(table.items())
