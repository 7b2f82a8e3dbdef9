"""From a plain question to a command: by its templates, as learnt, or as one to look up."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from typing import Any

from textmine.api import Command, Name, Term
from textmine.chat import wording
from textmine.chat.figures import readings_of_figures
from textmine.chat.intent_model import IntentModel
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler, is_talk, without_courtesies
from textmine.chat.readings import Intent, Reader, scope_options, without_count
from textmine.chat.scope import spans_of
from textmine.chat.slips import mended
from textmine.chat.spans import Span, contrasted, marked, unmarked, variants
from textmine.chat.templates import Template, with_stems
from textmine.chat.tokens import DOCUMENTS, Token, fits, tokenize
from textmine.chat.topics import Topic, glued
from textmine.errors import TextmineError
from textmine.toolkit.lemma_vectors import VERB
from textmine.toolkit.spelling import fold
from textmine.workspace import Workspace

# A longer line can only be a text after an instruction, as in "classify: ...".
_LONGEST_QUESTION = 60
_WIDEST_MARGIN = 9
# The score of an instruction with no colon, and how near a second reading must be to be offered.
_INSTRUCTION, _CLOSE, _CLOSE_SELECTION = 2.2, 1.3, 0.8
# A reading of the documents with a lower score may still be a question about words.
_LOOSE = 2.5


class Understanding:
    def __init__(self, workspace: Workspace, lookup: WordLookup) -> None:
        self._workspace, self._lookup = workspace, lookup
        self.host = host = workspace.host
        templates = [
            Template(command, source)
            for command in host.commands.values()
            for source in command.phrasings("says")
        ]
        self._instructions = [template for template in templates if "text" in template.slots]
        self._templates = [template for template in templates if "text" not in template.slots]
        self._cues = _cues_of(host.commands.values())
        self._word_cues = _cues_of(each for each in host.commands.values() if each.asks_space)
        self._cue_words = sorted({word for cue in self._cues for word in cue if word.isalpha()})
        self._models: dict[str, IntentModel] = {}

    def __call__(self, line: str, lang: str) -> Intent | None:
        tokens = tokenize(line[:2000])[: _LONGEST_QUESTION + 1]
        instruction = self._instruction(line, tokens)
        if len(tokens) > _LONGEST_QUESTION or not any(token.is_word for token in tokens):
            return instruction
        if instruction and ":" in (token.text for token in tokens):
            return instruction
        words = self._lookup.field_words
        meant, slips = (
            mended(tokens, self._cue_words, words, self._lookup) if words else (tokens, {})
        )
        intent = self._read(line, meant, instruction, lang) if meant != tokens else None
        if intent and intent.command.selects and not intent.score:  # It is only looked up.
            plain = self._read(line, tokens, instruction, lang)
            intent = None if plain and not plain.command.selects else intent
        # A word command asks about its unknown words by itself.
        if intent and (intent.command.selects or {*slips.values()} <= {*self._cue_words}):
            return replace(intent, slips=slips)
        return self._read(line, tokens, instruction, lang)

    def _read(
        self, line: str, tokens: list[Token], instruction: Intent | None, lang: str
    ) -> Intent | None:
        words = self._lookup.field_words
        spans = spans_of(tokens, words, self._lookup) if words else []
        found = [*filter(None, [instruction]), *self._by_template(line, tokens, spans)]
        if counting := self.host.table("role").get("count"):
            found += readings_of_figures(counting, tokens, spans, self._lookup)
        found.sort(key=lambda intent: -intent.score)
        if found := [intent for intent in found if not _is_arithmetic(intent)]:
            best = replace(found[0], other=_rival(found))
            return self._of_words(best, tokens, spans, lang) or best
        sure = marked(tokens, [span for span in spans if span.sure])
        intent = self._by_model(tokens, sure, lang)
        if intent and not _is_arithmetic(intent):
            return intent
        intent = self._to_look_up(tokens, sure) if words else None
        if intent and not (intent.other or spans or self._is_in_a_sentence(tokens)):
            guess = self._by_model(tokens, tokens, lang, anyway=True)
            return replace(intent, other=guess if guess and guess.command.asks_space else None)
        return intent

    def _instruction(self, line: str, tokens: list[Token]) -> Intent | None:
        keys = with_stems(tokens)
        for template in (each for each in self._instructions if each.may_match(keys)):
            if match := template.match(without_courtesies(tokens)):
                text = line[match.slots["text"][0].start :]
                return Intent(template.command, {"text": text}, score=_INSTRUCTION)
        return None

    def _by_template(self, line: str, tokens: list[Token], spans: list[Span]) -> Iterator[Intent]:
        reader, lookup = Reader(line, self._lookup), self._lookup
        strict = [template for template in self._templates if not template.loose]
        for chosen in variants(spans) if lookup.field_words else ():
            rest, count = without_count(glued(marked(tokens, chosen), lookup))
            templates = [t for t in self._templates if t.loose or chosen]
            yield from _counted(reader.readings(templates, without_courtesies(rest)), count)
        rest, count = without_count(tokens)
        # Only a template with words and slots is sure enough to be found inside other talk.
        inner = [template for template in strict if template.words and template.slots]
        for templates, part, top in (
            (strict, without_courtesies(rest), count),
            (strict, tokens, None),
            *((inner, part, count) for part in self._inside_talk(rest)),
        ):
            if found := list(_counted(reader.readings(templates, part), top)):
                yield from found
                return

    def _inside_talk(self, tokens: list[Token]) -> Iterator[list[Token]]:
        """The line without more and more of the talk that opens and closes it."""
        talk = [is_talk(token, self._lookup) for token in tokens]
        opening = min([*talk, False].index(False), _WIDEST_MARGIN)
        closing = min([*talk[::-1], False].index(False), 3)
        # A clause may be cut off, but not the end of one: that could be part of a term.
        ends = [len(tokens) - n for n in range(closing + 1) if not n or is_filler(tokens[-n])]
        for start in range(opening + 1):
            yield from (tokens[start:end] for end in ends if start < end)

    def _by_model(
        self, tokens: list[Token], sure: list[Token], lang: str, anyway: bool = False
    ) -> Intent | None:
        """With documents at hand, a guess counts only where the line shows that it is of words."""
        lookup = self._lookup
        doubtful = lookup.field_words and not (anyway or self._may_be_of_words(tokens))
        if doubtful and self._is_of_content(sure):
            return None
        if lang not in self._models:
            self._models[lang] = IntentModel(self._workspace, lang)
        spans = [token for token in sure if isinstance(token, Span)]
        scope = self._scope(spans)
        guess = self._models[lang](unmarked(sure), lookup) if scope and unmarked(sure) else None
        if not (guess and guess.command.selects and guess.cued):
            guess, scope = self._models[lang](tokens, lookup), {}
            if guess and lookup.field_words and not guess.is_sure(wary=bool(spans)):
                return None
        if guess is None:
            return None
        arguments = guess.command.arguments
        if any(a.kind is Name and not lookup.is_name(t) for a, t in zip(arguments, guess.terms)):
            return None
        values = [guess.terms] if arguments and arguments[0].many else guess.terms
        options = dict(zip((a.name for a in arguments), values))
        top = without_count(tokens)[1]
        return Intent(guess.command, {"top": top, **options, **scope}, guess.ignored)

    def _of_words(
        self, best: Intent, tokens: list[Token], spans: list[Span], lang: str
    ) -> Intent | None:
        """A loose reading of the documents gives way to a sure guess at a question about words."""
        weak = best.command.selects and best.score < _LOOSE and not best.other
        of_names = any(argument.kind is Name for argument in best.command.arguments)
        if of_names or not weak or any(span.where or span.text == DOCUMENTS for span in spans):
            return None
        if not self._has_cue(keys := [token.key for token in tokens], self._word_cues):
            return None
        guess = self._by_model(tokens, tokens, lang)
        cued = guess and self._has_cue(keys, _cues_of([guess.command]))
        return replace(guess, other=best) if guess and cued and guess.command.asks_space else None

    @staticmethod
    def _has_cue(keys: list[str], cues: list[list[str]]) -> bool:
        return any(
            len(keys) - place >= len(cue) and all(map(fits, keys[place:], cue))
            for cue in cues
            for place in range(len(keys))
        )

    def _may_be_of_words(self, tokens: list[Token]) -> bool:
        """Whether it has a cue, a noun such as "word" or a list, or speaks of the bot."""
        keys = [token.key for token in tokens]
        return (
            any(wording.ahead("of_words", keys, place) for place in range(len(keys)))
            or not all(token.is_word for token in tokens[:-1])
            or self._has_cue(keys, self._cues)
        )

    def _is_of_content(self, tokens: list[Token]) -> bool:
        """Whether it selects, opens as a question does, or has words that share a sentence."""
        keys = [token.key for token in tokens]
        return (
            any(isinstance(token, Span) for token in tokens)
            or any(wording.ahead("question", keys, place) for place in range(3))
            or any(wording.ahead(kind, keys, 0) for kind in ("yes_or_no", "request"))
            or self._is_in_a_sentence(tokens)
        )

    def _is_in_a_sentence(self, tokens: list[Token]) -> bool:
        content = Topic.of(tokens, tokens, self._lookup).content
        return self._lookup.is_mentioned(" … ".join(token.text for token in content))

    def _scope(self, spans: list[Span]) -> dict[str, Any]:
        try:
            return scope_options(spans, self._lookup)
        except TextmineError:
            return {}

    def _to_look_up(self, tokens: list[Token], sure: list[Token]) -> Intent | None:
        """A question goes to the command that answers, and a topic to the one that searches."""
        lookup, roles = self._lookup, self.host.table("role")
        rest, count = without_count(without_courtesies(glued(sure, lookup)))
        keys, topic = [token.key for token in rest], Topic.of(rest, rest, lookup)
        spans = [token for token in rest if isinstance(token, Span)]
        if not any(map(str.isalpha, "".join(token.text for token in topic.content))):
            return None
        elsewhere = any(wording.ahead("elsewhere", keys, place) for place in range(len(keys)))
        changes = wording.ahead("changing", keys, 0)
        if changes or any(span.by for span in spans) or (elsewhere and not spans):
            return None
        options = {"where": self._scope(spans).get("where"), "top": count}
        opening = wording.ahead("request", keys, 0)
        compares = contrasted(spans) and any(wording.ahead("than", [key], 0) for key in keys)
        if compares and "search" in roles:  # No sentence says how two groups of documents differ.
            unread = [token.text for token in topic.content]
            return replace(_given(roles["search"], topic.query, self._scope(spans)), unread=unread)
        asks = any(wording.ahead("question", keys, place) for place in range(len(keys)))
        asks = asks or bool(wording.ahead("yes_or_no", keys, opening))
        if any(span.tone for span in spans) and topic.is_named and "search" in roles:
            return _given(roles["search"], topic.query, options)  # "Do they complain about food?"
        if (asks or (tokens[-1].text == "?" and len(topic.content) > 2)) and "ask" in roles:
            said = [t.text for t in unmarked(rest)[opening:] if t.is_word]
            other = None
            if any(span.optional for span in spans):
                other = _given(roles["ask"], [token.text for token in tokens if token.is_word], {})
            intent = _given(roles["ask"], " ".join(said).split(), options)
            return replace(intent, other=other, unread=topic.lacking * (DOCUMENTS in keys))
        first = next(token for token in rest if token.is_word)
        verb = not first.quoted and lookup.parts(first.text) == VERB
        order = first in topic.content and (verb or wording.ahead("order", keys, 0))
        looks = (
            opening or DOCUMENTS in keys or any(lookup.is_mentioned(t.text) for t in topic.content)
        )
        if "search" in roles and looks and not order:
            return _given(roles["search"], topic.query, options)
        return None


def _cues_of(commands: Iterable[Command]) -> list[list[str]]:
    said = (fold(cue).split() for command in commands for cue in command.phrasings("cues"))
    # "How much" and "why" open questions of any kind.
    return [cue for cue in said if not wording.words("filler").issuperset(cue)]


def _given(command: Command, words: list[str], options: dict[str, Any]) -> Intent:
    return Intent(command, {command.arguments[0].name: words, **options})


def _counted(intents: Iterable[Intent], top: int | None) -> Iterator[Intent]:
    return (replace(intent, options={"top": top, **intent.options}) for intent in intents)


def _rival(found: list[Intent]) -> Intent | None:
    """The next reading, if it is close and differs in kind: of words, or with no selection."""
    best = found[0]
    for other in (each for each in found[1:] if not each.unread):
        unlike = other.command.asks_space != best.command.asks_space
        wider = other.command is best.command and _selected(other) < _selected(best)
        if other.score > best.score - max(unlike * _CLOSE, wider * _CLOSE_SELECTION) and (
            unlike or wider
        ):
            return other
    return None


def _selected(intent: Intent) -> set[str]:
    where = intent.options.get("where", ())
    return {condition for condition in where if not condition.startswith("mentions=")}


def _is_arithmetic(intent: Intent) -> bool:
    given = (intent.options.get(p.name) for p in intent.command.arguments if p.kind is Term)
    words = [word for value in given for word in (value if isinstance(value, list) else [value])]
    return len(words) > 1 and not any(map(str.isalpha, "".join(filter(None, words))))
