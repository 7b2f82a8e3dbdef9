"""Phrasings as patterns over a line's tokens. docs/plugin-reference.md gives their syntax."""

import re
from dataclasses import dataclass
from functools import cached_property

from textmine.api import Command, FieldName
from textmine.chat import wording
from textmine.chat.tokens import BY, DOCUMENTS, WHERE, Token, fits
from textmine.output.progress import notice
from textmine.toolkit.spelling import fold

_PARTS = re.compile(r"\{[\w:]+\}|[()\[\]|]|[^\s()\[\]|{}]+")
_CONSTANT = re.compile(r"\{(\w+)=([^{}]+)\}")
_GROUPING = {"(": "(?:", ")": ")", "[": "(?:", "]": ")?", "|": "|"}
_MARKS = {"WHERE": WHERE, "BY": BY, "DOCUMENTS": DOCUMENTS}
_PAUSE = "(?:[,:;.?!—–…-]+ )*"
_GAP, _LONGEST_SLOT = "...", 8


@dataclass(frozen=True)
class Match:
    """The tokens in each slot, those in each gap, and those that the template's own words took."""

    slots: dict[str, list[Token]]
    gaps: list[list[Token]]
    own: list[Token]


class Template:
    """One phrasing of a command. A `{text}` slot takes the rest of the line, however long.

    One with a gap is `loose`. `topic` is the parameter that gets the words in its gaps, with "",
    "+" or "*" for how many terms. `selecting` are the slots that take a selection. A `toned` one
    needs words of praise or complaint.
    """

    def __init__(self, command: Command, source: str) -> None:
        self.command = command
        self.source = source
        constants = dict(_CONSTANT.findall(source))
        self.constants = {name: v for name, v in constants.items() if not v.startswith(_GAP)}
        topics = ((name, v[len(_GAP) :]) for name, v in constants.items() if v.startswith(_GAP))
        self.topic = next(topics, None)
        self.toned = "TONE" in source
        source = source.replace("TONE", "(WHERE|DOCUMENTS)")
        classes = wording.table("classes")
        text = re.sub(r"\w+", lambda m: classes.get(m[0], m[0]), _CONSTANT.sub("", source))
        nouns = wording.words("any_documents")
        text = re.sub(r"\w+\*?", lambda m: f"({m[0]}|DOCUMENTS)" if m[0] in nouns else m[0], text)
        self._parts = [_MARKS.get(part, part) for part in _PARTS.findall(text)]
        slots = [part[1:-1] for part in self._parts if part.startswith("{")]
        self.slots = [slot.partition(":")[0] for slot in slots]
        self.selecting = {n for n, slot in zip(self.slots, slots) if slot.endswith("where")}
        self.loose = _GAP in self._parts
        self.words = {fold(part) for part in self._parts if _is_word(part) and part[0] != "<"}

    def may_match(self, keys: set[str]) -> bool:
        """A test that saves compiling most templates. `keys` are as `with_stems` gives them."""
        return not any(map(keys.isdisjoint, self._needs))

    def repeats(self, tokens: list[Token]) -> bool:
        """Whether the words only ask for the command again, as in another of its phrasings."""
        words = _PARTS.findall(fold(" ".join(self.command.phrasings("says"))))
        return all(any(fits(token.key, word) for word in words) for token in tokens)

    def match(self, tokens: list[Token]) -> Match | None:
        keys = [token.key for token in tokens]
        line = "".join(f"{key} " for key in keys)
        if not (match := self._pattern.fullmatch(line)):
            return None
        places = {
            name: range(*(line.count(" ", 0, edge) for edge in match.span(name)))
            for name, text in match.groupdict().items()
            if text
        }
        taken = {name: [tokens[place] for place in run] for name, run in places.items()}
        return Match(
            {name: run for name, run in taken.items() if name in self.slots},
            [run for name, run in taken.items() if name not in self.slots],
            [t for place, t in enumerate(tokens) if not any(place in r for r in places.values())],
        )

    @cached_property
    def _needs(self) -> list[set[str]]:
        """For each word or choice of words outside all brackets, the words and the stems."""
        items: list[list[str]] = []
        depth = 0
        for part in self._parts:
            items += [[]] * (not depth)
            items[-1] = [*items[-1], part]
            depth += (part in "([") - (part in ")]")
        if ["|"] in items:
            return []
        sure = (i for i in items if i[0] != "[" and all(p in _GROUPING or _is_word(p) for p in i))
        listed = ({fold(part) for part in item if _is_word(part)} for item in sure)
        return [words for words in listed if words]

    @cached_property
    def _pattern(self) -> re.Pattern[str]:
        try:
            parts = "".join(self._expression(*numbered) for numbered in enumerate(self._parts))
            return re.compile(f"{_PAUSE}(?:{parts}){_PAUSE}")
        except (re.error, KeyError) as error:
            notice(
                f'{self.command.name} has a faulty phrasing, "{self.source}" ({error}): '
                "its brackets must pair up, and its slots must name parameters"
            )
            return re.compile("(?!)")

    def _expression(self, place: int, part: str) -> str:
        if part in _GROUPING:
            return _GROUPING[part]
        if part == _GAP:
            return f"(?P<_{place}>(?:\\S+ )*?)"
        if part.startswith("{"):
            name = part[1:-1].partition(":")[0]
            parameter = self.command.parameters[name]
            most = "" if parameter.many or name == "text" else _LONGEST_SLOT
            most = 1 if parameter.kind is FieldName else most
            return f"(?P<{name}>(?:\\S+ ){{1,{most}}}?){_PAUSE}"
        word = re.escape(fold(part[:-1] if _is_stem(part) else part))
        pause = _PAUSE if part[0].isalnum() or part in _MARKS.values() else ""
        return f"{word}{'[^ ]*' * _is_stem(part)} {pause if not self.loose else ''}"


def with_stems(tokens: list[Token]) -> set[str]:
    """The tokens' keys, and each `stem*` that they fit."""
    keys = {token.key for token in tokens}
    return keys | {f"{key[:size]}*" for key in keys for size in range(1, len(key[:40]) + 1)}


def _is_word(part: str) -> bool:
    return part not in _GROUPING and part != _GAP and part[0] != "{"


def _is_stem(word: str) -> bool:
    return len(word) > 1 and word.endswith("*")
