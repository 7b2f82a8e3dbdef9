"""From a question in plain words to a command: by its templates, or else as learnt."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import Any

from textmine.api import Command, DocumentId, Name, Term
from textmine.api.parameters import Limits
from textmine.chat import wording
from textmine.chat.intent_model import IntentModel
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler, is_talk, one_term, several_terms, text_of
from textmine.chat.templates import Template, Token, tokenize
from textmine.workspace import Workspace

# A longer line can only be a text after an instruction, as in "classify: ...".
_LONGEST_QUESTION = 60
_WIDEST_MARGIN = 9


@dataclass(frozen=True)
class Intent:
    """A command and its arguments by name. `ignored` has the words that it leaves unused."""

    command: Command
    options: dict[str, Any]
    ignored: Sequence[str] = ()


class Understanding:
    def __init__(self, workspace: Workspace, lookup: WordLookup) -> None:
        self._workspace, self._lookup = workspace, lookup
        self.host = host = workspace.host
        self._commands = list(host.commands.values())
        self._templates = [
            Template(command, source)
            for command in self._commands
            for source in command.phrasings("says")
        ]
        self._models: dict[str, IntentModel] = {}

    def __call__(self, line: str, lang: str) -> Intent | None:
        tokens = tokenize(line[:2000])[: _LONGEST_QUESTION + 1]
        if instruction := self._instruction(line, tokens):
            return instruction
        if len(tokens) > _LONGEST_QUESTION or not any(token.is_word for token in tokens):
            return None
        rest, count = without_count(tokens)
        parts = self._inside_talk(rest)
        intent = (
            self._by_template(_without_courtesies(rest), line)
            or self._by_template(tokens, line)
            or next(
                filter(None, (self._by_template(part, line, inner=True) for part in parts)), None
            )
            or self._by_model(tokens, lang)
        )
        return intent and replace(intent, options={"top": count, **intent.options})

    def _instruction(self, line: str, tokens: list[Token]) -> Intent | None:
        for template in self._templates:
            if "text" in template.slots and (slots := template.match(_without_courtesies(tokens))):
                return Intent(template.command, {"text": line[slots["text"][0].start :]})
        return None

    def _inside_talk(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """The line without more and more of the talk that opens and closes it."""
        talk = [is_talk(token, self._lookup) for token in tokens]
        opening = min([*talk, False].index(False), _WIDEST_MARGIN)
        closing = min([*talk[::-1], False].index(False), 3)
        # A clause may be cut off, but not the end of one: that could be part of a term.
        ends = [len(tokens) - n for n in range(closing + 1) if not n or is_filler(tokens[-n])]
        for start in range(opening + 1):
            yield from (tokens[start:end] for end in ends if start < end)

    def _by_template(self, tokens: list[Token], line: str, inner: bool = False) -> Intent | None:
        """Of the templates that fit, the one that accounts for the most words by itself."""
        found = []
        for template in self._templates:
            # Only a template with words and slots is sure enough to be found inside other talk.
            if "text" not in template.slots and not (
                inner and not (template.words and template.slots)
            ):
                slots = template.match(tokens)
                if slots is not None:
                    size = sum(token.is_word for slot in slots.values() for token in slot)
                    found.append((size, template, slots))
        for _, template, slots in sorted(found, key=lambda fit: fit[0]):
            values = {name: self._value(template, name, slot, line) for name, slot in slots.items()}
            if all(values.values()):
                return Intent(template.command, {**template.constants, **values})
        return None

    def _value(self, template: Template, name: str, slot: list[Token], line: str) -> Any:
        parameter = template.command.parameters[name]
        if parameter.many and (parameter.kind is Term or any(token.quoted for token in slot)):
            terms = several_terms(slot, self._lookup)
            return terms if len(terms) in (parameter.limits or Limits(1)) else None
        if parameter.kind is Term:
            term = one_term(slot, self._lookup)
            if template.words or term is None:
                return term
            # With no other words around it, only a whole and known term is a question.
            bare = term == text_of(slot) and not all(map(is_filler, slot))
            return term if bare and self._lookup.listed(term) else None
        if parameter.kind is Name:
            name = text_of([t for t in slot if t.key not in wording.words("articles")])
            return name if self._lookup.is_name(name) else None
        typed = line[slot[0].start : slot[-1].end]
        typed = slot[0].text if len(slot) == 1 else typed
        if parameter.kind is DocumentId and self._lookup.subject(typed) != "term":
            return typed
        if (
            parameter.kind is DocumentId
            and sum(a.kind is DocumentId for a in template.command.arguments) > 1
        ):
            return None  # Two words are a question about words.
        if parameter.kind is DocumentId and " " in typed:
            return one_term(slot, self._lookup)
        return [typed] if parameter.many else typed

    def _by_model(self, tokens: list[Token], lang: str) -> Intent | None:
        if lang not in self._models:
            self._models[lang] = IntentModel(self._workspace, lang)
        guess = self._models[lang](tokens, self._lookup)
        if guess is None:
            return None
        arguments = guess.command.arguments
        if any(
            a.kind is Name and not self._lookup.is_name(t) for a, t in zip(arguments, guess.terms)
        ):
            return None
        values = [guess.terms] if arguments and arguments[0].many else guess.terms
        return Intent(guess.command, dict(zip((a.name for a in arguments), values)), guess.ignored)


def _without_courtesies(tokens: list[Token]) -> list[Token]:
    kept = [
        place
        for place, token in enumerate(tokens)
        if token.is_word and token.key not in wording.words("courtesies")
    ]
    return tokens[kept[0] : kept[-1] + 1] if kept else tokens


def without_count(tokens: list[Token]) -> tuple[list[Token], int | None]:
    """Take out the number in "give me 5"."""
    keys = ["", *(token.key for token in tokens), ""]
    for place, key in enumerate(keys[1:-1]):
        count = int(key) if key.isdecimal() and len(key) < 7 else wording.numbers().get(key)
        before, after = wording.words("before_count"), wording.words("after_count")
        if count and (keys[place] in before or keys[place + 2] in after):
            return tokens[:place] + tokens[place + 1 :], count
    return tokens, None
