"""From a question in plain words to a command: by its templates, or else by its cue words."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from fnmatch import fnmatchcase
from typing import Any

from textmine.api import Command, DocumentId, Term
from textmine.api.commands import Limits
from textmine.chat import wording
from textmine.chat.phrases import Listed, is_filler, longest_terms, one_term, several_terms, text_of
from textmine.chat.templates import Template, Token, tokenize
from textmine.spelling import fold

# A longer line can only be a text after an instruction, as in "classify: ...".
_LONGEST_QUESTION = 60


@dataclass(frozen=True)
class Intent:
    command: Command
    options: dict[str, Any]


class Understanding:
    """`listed` says whether a word or phrase is a term of some vocabulary."""

    def __init__(self, commands: Iterable[Command], listed: Listed) -> None:
        self._listed = listed
        self._templates: list[Template] = []
        self._cues: list[tuple[Command, list[str]]] = []
        for command in commands:
            self._templates += [Template(command, source) for source in command.phrasings("says")]
            self._cues += [(command, fold(cue).split()) for cue in command.phrasings("cues")]

    def __call__(self, line: str) -> Intent | None:
        tokens = tokenize(line[:2000])[: _LONGEST_QUESTION + 1]
        if instruction := self._instruction(line, tokens):
            return instruction
        if len(tokens) > _LONGEST_QUESTION:
            return None
        tokens, count = _without_count(tokens)
        for attempt in self._readings(tokens):
            if intent := self._by_template(attempt, line) or self._by_cue(attempt):
                return replace(intent, options={"top": count, **intent.options})
        return None

    def _readings(self, tokens: list[Token]) -> Iterator[list[Token]]:
        yield _without_courtesies(tokens)
        yield tokens
        yield _without_courtesies([self._respelt(token) for token in tokens])

    def _instruction(self, line: str, tokens: list[Token]) -> Intent | None:
        for template in self._templates:
            if "text" in template.slots and (slots := template.match(_without_courtesies(tokens))):
                return Intent(template.command, {"text": line[slots["text"][0].start :]})
        return None

    def _by_template(self, tokens: list[Token], line: str) -> Intent | None:
        """Of the templates that fit, the one that accounts for the most words by itself."""
        fits = []
        for template in self._templates:
            slots = None if "text" in template.slots else template.match(tokens)
            if slots is not None:
                fits.append(
                    (sum(t.is_word for slot in slots.values() for t in slot), template, slots)
                )
        for _, template, slots in sorted(fits, key=lambda fit: fit[0]):
            values = {name: self._value(template, name, slot, line) for name, slot in slots.items()}
            if all(values.values()):
                return Intent(template.command, values)
        return None

    def _value(self, template: Template, name: str, slot: list[Token], line: str) -> Any:
        parameter = template.command.parameters[name]
        if parameter.many:
            terms = several_terms(slot, self._listed)
            return terms if len(terms) in (parameter.limits or Limits(1)) else None
        if parameter.kind is Term:
            term = one_term(slot, self._listed)
            if template.words or term is None:
                return term
            # With no other words around it, only a whole and known term is a question.
            bare = term == text_of(slot) and not all(map(is_filler, slot))
            return term if bare and self._listed(term) else None
        if len(slot) == 1:
            return slot[0].text
        typed = line[slot[0].start : slot[-1].start + len(slot[-1].text)]
        if parameter.kind is DocumentId and " " in typed:
            return one_term(slot, self._listed)
        return typed

    def _by_cue(self, tokens: list[Token]) -> Intent | None:
        """A command whose cue is there, and whose arguments are just the words that remain."""
        keys = [token.key for token in tokens]
        cued = [
            (len(cue), command)
            for command, cue in self._cues
            if any(_starts(keys[place:], cue) for place in range(len(keys)))
        ]
        for _, command in sorted(cued, key=lambda found: -found[0]):
            own = {w for t in self._templates if t.command is command for w in t.words}
            own.update(word for owner, cue in self._cues if owner is command for word in cue)
            rest = [
                Token(",", token.start) if any(fnmatchcase(token.key, w) for w in own) else token
                for token in tokens
            ]
            terms = longest_terms(rest, self._listed)
            arguments = command.arguments
            if len(arguments) == 1 and arguments[0].many:
                if len(terms) in (arguments[0].limits or Limits(1)):
                    return Intent(command, {arguments[0].name: terms})
            elif len(terms) == len(arguments):
                return Intent(command, {p.name: term for p, term in zip(arguments, terms)})
        return None

    def _respelt(self, token: Token) -> Token:
        """A misspelt word of the phrasings, put right."""
        from rapidfuzz.distance import OSA

        if token.quoted or len(token.key) < 5:
            return token
        known = {word for template in self._templates for word in template.words}
        for word in sorted(known.union(*(cue for _, cue in self._cues))):
            stem = word.rstrip("*")
            heads = (
                [token.key] if stem == word else [token.key[: len(stem) + d] for d in (-1, 0, 1)]
            )
            if len(stem) >= 5 and any(OSA.distance(stem, head) == 1 for head in heads):
                return replace(token, text=stem) if not self._listed(token.text) else token
        return token


def _starts(keys: list[str], cue: list[str]) -> bool:
    return len(keys) >= len(cue) and all(map(fnmatchcase, keys, cue))


def _without_courtesies(tokens: list[Token]) -> list[Token]:
    kept = [
        place
        for place, token in enumerate(tokens)
        if token.is_word and token.key not in wording.words("courtesies")
    ]
    return tokens[kept[0] : kept[-1] + 1] if kept else tokens


def _without_count(tokens: list[Token]) -> tuple[list[Token], int | None]:
    """Take out the number in "give me 5"."""
    keys = ["", *(token.key for token in tokens), ""]
    for place, key in enumerate(keys[1:-1]):
        count = int(key) if key.isdecimal() and len(key) < 7 else wording.numbers().get(key)
        if count and (
            keys[place] in wording.words("before_count")
            or keys[place + 2] in wording.words("after_count")
        ):
            return tokens[:place] + tokens[place + 1 :], count
    return tokens, None
