"""From a question in plain words to a command: by its templates, or else by its cues."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Any

from textmine.api import Command, DocumentId, Term
from textmine.api.parameters import Limits
from textmine.chat import wording
from textmine.chat.cues import Cues, fits
from textmine.chat.lexicon import Lexicon
from textmine.chat.phrases import is_filler, is_talk, one_term, several_terms, text_of
from textmine.chat.templates import Template, Token, tokenize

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
    def __init__(self, commands: Iterable[Command], lexicon: Lexicon) -> None:
        self._lexicon = lexicon
        self._templates: list[Template] = []
        self._cues: list[Cues] = []
        for command in commands:
            self._templates += [Template(command, source) for source in command.phrasings("says")]
            self._cues.append(Cues(command))

    def __call__(self, line: str) -> Intent | None:
        tokens = tokenize(line[:2000])[: _LONGEST_QUESTION + 1]
        if instruction := self._instruction(line, tokens):
            return instruction
        if len(tokens) > _LONGEST_QUESTION:
            return None
        rest, count = without_count(tokens)
        intent = self._by_template(_without_courtesies(rest), line) or self._by_template(
            tokens, line
        )
        if intent is None:
            rest = [self._respelt(token) for token in rest]
            within = (self._by_template(part, line, inner=True) for part in self._inside_talk(rest))
            intent = next(filter(None, within), None) or self._by_cues(rest)
        return intent and replace(intent, options={"top": count, **intent.options})

    def _instruction(self, line: str, tokens: list[Token]) -> Intent | None:
        for template in self._templates:
            if "text" in template.slots and (slots := template.match(_without_courtesies(tokens))):
                return Intent(template.command, {"text": line[slots["text"][0].start :]})
        return None

    def _inside_talk(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """The line without more and more of the talk that opens and closes it."""
        talk = [is_talk(token, self._lexicon) for token in tokens]
        opening = min([*talk, False].index(False), _WIDEST_MARGIN)
        closing = min([*talk[::-1], False].index(False), _WIDEST_MARGIN)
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
                return Intent(template.command, values)
        return None

    def _value(self, template: Template, name: str, slot: list[Token], line: str) -> Any:
        parameter = template.command.parameters[name]
        if parameter.many and (parameter.kind is Term or any(token.quoted for token in slot)):
            terms = several_terms(slot, self._lexicon)
            return terms if len(terms) in (parameter.limits or Limits(1)) else None
        if parameter.kind is Term:
            term = one_term(slot, self._lexicon)
            if template.words or term is None:
                return term
            # With no other words around it, only a whole and known term is a question.
            bare = term == text_of(slot) and not all(map(is_filler, slot))
            return term if bare and self._lexicon.listed(term) else None
        typed = line[slot[0].start : slot[-1].start + len(slot[-1].text) + 2 * slot[-1].quoted]
        typed = slot[0].text if len(slot) == 1 else typed
        if parameter.kind is DocumentId and " " in typed:
            return one_term(slot, self._lexicon)
        return [typed] if parameter.many else typed

    def _by_cues(self, tokens: list[Token]) -> Intent | None:
        readings = [
            (r, cues.command) for cues in self._cues if (r := cues.read(tokens, self._lexicon))
        ]
        if not readings:
            return None
        reading, command = max(readings, key=lambda found: found[0].score)
        names = [argument.name for argument in command.arguments]
        values = [reading.terms] if names and command.arguments[0].many else reading.terms
        return Intent(command, dict(zip(names, values)), reading.ignored)

    @cached_property
    def _keywords(self) -> list[str]:
        words = {word for template in self._templates for word in template.words}
        words.update(word for cues in self._cues for phrase, _ in cues.phrases for word in phrase)
        return sorted(words | wording.words("filler"))

    def _respelt(self, token: Token) -> Token:
        """A misspelt word of the phrasings, put right."""
        from rapidfuzz.distance import OSA

        key = token.key
        if token.quoted or len(key) < 4 or any(fits(key, word) for word in self._keywords):
            return token
        space = self._lexicon.space(key)
        if space.commonness(key) > 3e-7:
            return replace(token, text=lemma) if (lemma := self._slip(token)) else token
        for word in self._keywords:
            stem = word.rstrip("*")
            heads = [key] if stem == word else [key[: len(stem) + more] for more in (-1, 0, 1)]
            if len(stem) >= 4 + (stem != word) and any(
                OSA.distance(stem, head) == 1 for head in heads
            ):
                return replace(token, text=stem)
        return token

    def _slip(self, token: Token) -> str | None:
        """The keyword that the vocabulary knows this as a misspelling of."""
        lemma = self._lexicon.lemma(token.text)
        misspelt = not token.key.startswith(lemma[:-1])
        return (
            lemma
            if misspelt and len(lemma) > 5 and any(fits(lemma, w) for w in self._keywords)
            else None
        )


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
