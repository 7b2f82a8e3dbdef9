"""The ways in which a line fits the commands' templates, each with a score."""

from collections.abc import Collection, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from textmine.api import Command, DocumentId, FieldName, Name, Term
from textmine.api.parameters import REQUIRED, Limits
from textmine.chat import wording
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler, one_term, several_terms, text_of
from textmine.chat.spans import Span, contrasted, field_of, unmarked, where_of
from textmine.chat.templates import Match, Template, with_stems
from textmine.chat.times import time_field
from textmine.chat.tokens import BY, DOCUMENTS, WHERE, Token
from textmine.chat.topics import Topic
from textmine.errors import TextmineError

# What each thing that a reading accounts for adds to its score. A word of the template adds 1.
_FILLER, SURE, _DOUBTFUL, _WHOLE_LINE, FOUND, _IN_A_SLOT = 0.1, 1.5, 0.7, 0.5, 0.6, -0.01
# A template of nothing but a selection is the last resort.
_WORDLESS, _LONGEST_LOOSE, _UNREAD = 0.05, 30, 0.5


@dataclass(frozen=True)
class Intent:
    """A command and its arguments by name. `ignored` has the words that it leaves unused.

    Without the words that are `unread` it would answer another question, so it is only offered.
    `other` is a second reading of the same line that was nearly as good.
    """

    command: Command
    options: dict[str, Any]
    ignored: Sequence[str] = ()
    other: "Intent | None" = None
    # The options that hold conditions, as `where` does.
    selecting: Collection[str] = ()
    unread: Sequence[str] = ()
    # The words that were read as others.
    slips: Mapping[str, str] = field(default_factory=dict)
    score: float = field(default=0, compare=False)


def without_count(tokens: list[Token]) -> tuple[list[Token], int | None]:
    """Take out the number in "give me 5"."""
    keys = ["", *(token.key for token in tokens), ""]
    for place, key in enumerate(keys[1:-1]):
        top, _, digits = key.partition("-")
        if top in wording.words("before_count") and digits.isdecimal() and len(digits) < 7:
            return [*tokens[:place], replace(tokens[place], text=top), *tokens[place + 1 :]], int(
                digits
            )
        count = int(key) if key.isdecimal() and len(key) < 7 else wording.numbers().get(key)
        before, after = wording.words("before_count"), wording.words("after_count")
        noun = next(other for other in keys[place + 2 :] if other != WHERE)
        ranks = wording.ahead("is_ranking", keys, place + 2) and DOCUMENTS in keys
        year = key.isdecimal() and len(key) == len("2009")
        counts = keys[place + 2] in after or ((noun == DOCUMENTS or ranks) and not year)
        if count and (keys[place] in before or counts):
            return tokens[:place] + tokens[place + 1 :], count
    return tokens, None


def scope_options(spans: Sequence[Span], lookup: WordLookup) -> dict[str, Any]:
    """`where` and `by`. Two values of a field are set side by side."""
    if not (spans and lookup.field_words):
        return {}
    by = next((span.by for span in spans if span.by), None) or contrasted(spans)
    options = {"where": where_of(spans, lookup.field_words), "by": by}
    return {name: value for name, value in options.items() if value}


class Reader:
    """Reads one line, whose tokens may have spans among them."""

    def __init__(self, line: str, lookup: WordLookup) -> None:
        self._line, self._lookup = line, lookup

    def readings(self, templates: Sequence[Template], tokens: list[Token]) -> Iterator[Intent]:
        spans = [token for token in tokens if isinstance(token, Span)]
        forms = [tokens, unmarked(tokens, DOCUMENTS), unmarked(tokens)] if spans else [tokens]
        keys = with_stems(tokens)
        for template in templates:
            if (template.loose and len(tokens) > _LONGEST_LOOSE) or not template.may_match(keys):
                continue
            for form in forms:
                match = template.match(form)
                try:
                    if intent := match and self._intent(template, match, form, spans):
                        yield intent
                        break
                except TextmineError:  # Its selection is empty, so that it has no last or longest.
                    continue

    def _intent(
        self, template: Template, match: Match, tokens: list[Token], spans: list[Span]
    ) -> Intent | None:
        command, lookup = template.command, self._lookup
        if template.toned and not any(span.tone for span in spans):
            return None
        slots = {name: self._value(template, name, slot) for name, slot in match.slots.items()}
        options: dict[str, Any] = {
            name: self._constant(command, name, v) for name, v in template.constants.items()
        }
        if not all([*slots.values(), *options.values()]):
            return None
        placed = [token for slot in match.slots.values() for token in slot]
        scope = scope_options([span for span in spans if span not in placed], lookup)
        if scope and not command.selects:
            return None
        if "by" in slots and any(span.by for span in spans):
            return None
        shared = scope.get("where", [])
        selecting = template.selecting & {*slots}
        shared = [*shared, *_of_both([slots[name] for name in selecting])]
        options |= scope | slots | {n: [*dict.fromkeys([*slots[n], *shared])] for n in selecting}

        own = [token for token in match.own if not isinstance(token, Span)]
        score, unread = sum(map(worth, (*own, *spans))), []
        score += _FILLER * any(token.key == BY for token in match.own)
        score += _WHOLE_LINE * (not template.loose) + _IN_A_SLOT * sum(t.is_word for t in placed)
        score += sum(
            self._support(template, name, match.slots[name], v) for name, v in slots.items()
        )
        if template.loose:
            named = [options[n] for n in ("by", "mean") if isinstance(options.get(n), str)]
            free = [t for gap in match.gaps for t in gap if not self._names(t, named)]
            topic = Topic.of(tokens, free, lookup)
            if (about := self._about(template, topic, spans)) is None:
                return None
            unread = [] if contrasted(spans) else topic.dropped(free)  # "that Bush doesn't"
            if template.topic and isinstance(about[0].get(template.topic[0]), str):
                unread += topic.terms[1:]  # It has room for one.
            where = [*options.get("where", ()), *about[0].pop("where", ())]
            options |= about[0] | ({"where": where} if where else {})
            score += about[1] - _UNREAD * bool(unread)
        if template.loose and not template.words:
            orders = wording.ahead("changing", [token.key for token in tokens], 0)
            if orders or any(span.by and not span.sure for span in spans):
                return None
            score *= 1 if any(span.by for span in spans) else _WORDLESS
        return Intent(command, options, selecting=selecting, unread=unread, score=score)

    def _names(self, token: Token, fields: list[str]) -> bool:
        """Whether a word only repeats the name of a field that the reading has already."""
        words = self._lookup.field_words
        return bool(words and not token.quoted and words.field(token.text) in fields)

    def _about(
        self, template: Template, topic: Topic, spans: list[Span]
    ) -> tuple[dict[str, Any], float] | None:
        """The options that take the words in the gaps. With no place for them, they select."""
        name, many = template.topic or ("where", "*")
        words = self._lookup.field_words
        fields = words and not topic.announced and all(words.field(t.text) for t in topic.content)
        if name == "where" and topic and not topic.announced and template.repeats(topic.content):
            return {}, -_FILLER
        if not topic or (fields and many == "*"):
            # In "what is new at Delta?", the documents themselves are what it is about.
            chosen = template.words and any(span.where and not span.tone for span in spans)
            whole = (
                not topic
                and chosen
                and many != "*"
                and template.command.parameters[name].default is not REQUIRED
            )
            if whole and not template.toned:
                return {}, -2 * _FILLER
            return ({}, 0) if many == "*" else None
        named = words.named(topic.words, 0) if words and template.toned else None
        if named and named.how == "whole" and topic.words[0].text.istitle():
            return None  # The complaints about Delta are its own documents.
        if template.command.role == "search":
            return {name: topic.query}, 0
        terms = topic.terms
        if not terms or (len(terms) > 1 and not many) or (many == "*" and not topic.is_named):
            return None
        found = all(map(self._lookup.is_mentioned, terms))
        if not (found or many or topic.is_named) or (not found and not many and "…" in terms[0]):
            return None
        if name == "term" and not many and topic.is_one_wording:
            return None  # A search finds the other wordings too.
        if name == "where":
            fits = template.command.selects and template.words and (found or topic.announced)
            return ({"where": [f"mentions={term}" for term in terms]}, -_FILLER) if fits else None
        value = terms if template.command.parameters[name].many else terms[0]
        return {name: value}, FOUND if found else -FOUND

    def _support(self, template: Template, name: str, slot: list[Token], value: Any) -> float:
        """How far the workspace bears out what a slot took."""
        kind = template.command.parameters[name].kind
        if name in template.selecting or any(isinstance(token, Span) for token in slot):
            return FOUND
        if kind is DocumentId and self._lookup.subject(value) == "term":
            return -FOUND
        if kind is DocumentId:
            return SURE + FOUND + _FILLER
        if kind is FieldName:
            return SURE
        if kind is Name or (kind is str and template.command.selects and isinstance(value, list)):
            return FOUND if self._lookup.is_mentioned(text_of(slot)) else -FOUND
        return 0

    def _constant(self, command: Command, name: str, value: str) -> str | bool | None:
        """A field is this workspace's under that name or a synonym. "time" is its best period."""
        words, parameter = self._lookup.field_words, command.parameters.get(name)
        if parameter and parameter.kind is bool:
            return value == "true"
        if not (words and parameter and parameter.kind is FieldName):
            return value
        return time_field(words.fields) if value == "time" else words.field(value)

    def _value(self, template: Template, name: str, slot: list[Token]) -> Any:
        parameter, lookup = template.command.parameters[name], self._lookup
        if name in template.selecting:
            return self._selection(slot)
        if any(isinstance(token, Span) for token in slot):
            return self._document(slot) if parameter.kind is DocumentId else None
        if parameter.kind is FieldName:
            return self._field(name, slot[0])
        if parameter.many and (parameter.kind is Term or any(token.quoted for token in slot)):
            terms = several_terms(slot, lookup)
            return terms if len(terms) in (parameter.limits or Limits(1)) else None
        if parameter.kind is Term:
            term = one_term(slot, lookup)
            if template.words or term is None:
                return term
            # With no other words around it, only a whole and known term is a question.
            bare = term == text_of(slot) and not all(map(is_filler, slot))
            return term if bare and lookup.listed(term) else None
        if parameter.kind is Name:
            name = text_of([t for t in slot if t.key not in wording.words("articles")])
            # "The Prime Minister" has capitals, and is no name to the vocabulary.
            return name if lookup.is_name(name if name == text_of(slot) else name.lower()) else None
        typed = slot[0].text if len(slot) == 1 else self._line[slot[0].start : slot[-1].end]
        if parameter.kind is int:
            return wording.number(typed.lower())
        subject = lookup.subject(typed) if parameter.kind is DocumentId else None
        if subject == "label" and subject not in template.command.parameters:
            return None
        if subject == "term":
            if sum(a.kind is DocumentId for a in template.command.arguments) > 1:
                return None  # Two words are a question about words.
            if "term" not in template.command.parameters and (" " in typed or typed.isalpha()):
                return None
            return one_term(slot, lookup) if " " in typed else typed
        return [typed] if parameter.many else typed

    def _field(self, name: str, token: Token) -> str | None:
        words = self._lookup.field_words
        if words is None:
            return token.text
        period = next(
            (p for p in ("year", "month", "week", "day") if wording.ahead(p, [token.key], 0)), None
        )
        found = period or words.field(token.text)
        # The documents' length is a field, but "which words" asks for no groups.
        return None if name == "by" and found in ("words", "id") else found

    def _selection(self, slot: list[Token]) -> list[str] | None:
        """The conditions that a slot names. A name that is no value selects by its mentions."""
        spans = [token for token in slot if isinstance(token, Span) and not token.by]
        rest = Topic.of(slot, slot, self._lookup)
        words, terms = self._lookup.field_words, rest.terms
        if any(wording.ahead("question", [token.key], 0) for token in slot):
            return None
        nouns = any(span.text == DOCUMENTS for span in spans)
        if rest and not (len(terms) == 1 and self._lookup.is_mentioned(terms[0])):
            return None
        if rest and words and not rest.announced and words.field(terms[0]):
            return None  # "Compare the ratings of A and B" is of figures.
        if words is None or (
            rest
            and not (nouns or any(span.where for span in spans) or self._lookup.is_name(terms[0]))
        ):
            return None
        return [*where_of(spans, words), *(f"mentions={term}" for term in terms)]

    def _document(self, slot: list[Token]) -> str | None:
        """The id of the one document that a slot selects."""
        words = self._lookup.field_words
        if not words or Topic.of(slot, slot, self._lookup) or WHERE not in (t.key for t in slot):
            return None
        chosen = words.everything.where(*self._selection(slot) or ())
        return chosen.grouping("id").names[0] if len(chosen) == 1 else None


def _of_both(sides: list[list[str]]) -> list[str]:
    """Where two selections differ in a field, what only one says of another holds for both."""
    fields = [{*map(field_of, side)} for side in sides]
    common = set.intersection(*fields) if len(sides) > 1 else set()
    return [each for side in sides for each in side if common and field_of(each) not in common]


def worth(token: Token) -> float:
    """What a reading gains by accounting for a word or a span."""
    if not isinstance(token, Span):
        return (_FILLER if is_filler(token) else 1) * token.is_word
    telling = token.where or token.by or token.extreme
    return (SURE if token.sure else _DOUBTFUL) if telling else _FILLER
