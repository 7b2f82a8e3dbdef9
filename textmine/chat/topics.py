"""What a question about the documents is about: its words, less those of the asking."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from textmine.api import Command, Effect, Name
from textmine.api.parameters import Parameter
from textmine.chat import wording
from textmine.chat.lookup import WordLookup
from textmine.chat.phrases import is_filler, parts_items, text_of
from textmine.chat.spans import Span
from textmine.chat.tokens import Token
from textmine.toolkit.lemma_vectors import ADJECTIVE, ADVERB, NOUN

_LONGEST_TERM = 4


def topic_parameter(command: Command) -> Parameter | None:
    """The parameter that takes words to find in the documents."""
    for parameter in command.parameters.values():
        wordy = parameter.kind in (str, Name) and parameter.effects == Effect.NONE
        finds = command.selects or parameter.kind is Name
        if wordy and finds and (parameter.positional or parameter.name == "term"):
            return parameter if Effect.CHANGES_WORKSPACE not in command.effects else None
    return None


def glued(tokens: Sequence[Token], lookup: WordLookup) -> list[Token]:
    """A set phrase is one token if a word of it could be taken for the asking: "climate change"."""
    found: list[Token] = []
    for token in tokens:
        pair = [*found[-1:], token]
        plain = len(pair) == 2 and all(t.key.isalpha() and not is_filler(t) for t in pair)
        if plain and sum(map(is_asking, pair)) == 1 and lookup.listed(text_of(pair)):
            found[-1] = replace(pair[0], text=text_of(pair))
        else:
            found.append(token)
    return found


def is_asking(token: Token) -> bool:
    return token.key in wording.words("asking") or bool(wording.ahead("asking", [token.key], 0))


def _is_light(keys: list[str], place: int) -> bool:
    return keys[place] in wording.words("document") or bool(wording.ahead("light", keys, place))


def _tells(tokens: Sequence[Token], place: int, lookup: WordLookup) -> bool:
    """Whether a word may be of the topic. One of asking is after "the word", or after "about"."""
    token, keys = tokens[place], [token.key for token in tokens[:place]]
    alone = all(is_filler(other) or is_asking(other) for other in tokens[:place][-1:])
    framing = alone and wording.ahead("framing", [other.key for other in tokens], place)
    if isinstance(token, Span) or is_filler(token) or framing:
        return False
    named = wording.behind("naming", keys, place)
    if not is_asking(token):
        return bool(named) or token.quoted or lookup.parts(token.text) != ADVERB
    last = all(is_filler(other) or isinstance(other, Span) for other in tokens[place + 1 :])
    about = wording.behind("about", keys, place) and lookup.parts(token.text) & NOUN
    return last and bool(named or about)


@dataclass(frozen=True)
class Topic:
    """`words` are the line's own, with the conjunctions and the filler that stand between them.

    It is `announced` if a word such as "about" comes before it.
    """

    words: list[Token]
    announced: bool
    lookup: WordLookup

    @classmethod
    def of(
        cls,
        tokens: Sequence[Token],
        among: Sequence[Token],
        lookup: WordLookup,
        light: bool = False,
    ) -> "Topic":
        """That of a line's tokens, in those that are still unaccounted for.

        In a question of figures, a `light` word such as "send" only says that documents exist.
        """
        keys = [token.key for token in tokens]
        kept = [p for p, token in enumerate(tokens) if token in among and _tells(tokens, p, lookup)]
        led = next((place for place in kept if wording.behind("topic", keys, place)), len(keys))
        idle = [place for place in kept if place < led and _is_light(keys, place)]
        if light or (idle == kept and any(isinstance(token, Span) for token in tokens)):
            kept = [place for place in kept if place not in idle]
        words = lookup.field_words
        if words and led in kept and all(words.field(keys[p]) for p in kept if p < led):
            kept = kept[kept.index(led) :]  # "what did presidents say about"
        if not kept:
            return cls([], False, lookup)
        inner = range(kept[0] - wording.behind("denial", keys, kept[0]), kept[-1])
        between = (p for p in inner if is_filler(tokens[p]) or wording.ahead("negation", keys, p))
        places = sorted({*kept, *(place for place in between if tokens[place] in among)})
        return cls([tokens[place] for place in places], kept[0] == led, lookup)

    def dropped(self, among: Sequence[Token]) -> list[str]:
        """The words that it passes over, though they turn a question round: "not", "least"."""
        left = (token for token in among if token not in self.words and not token.quoted)
        kinds = ("negation", "reversing")
        return [t.text for t in left if any(wording.ahead(kind, [t.key], 0) for kind in kinds)]

    def __bool__(self) -> bool:
        return bool(self.words)

    @property
    def content(self) -> list[Token]:
        return [token for token in self.words if not is_filler(token)]

    @property
    def is_named(self) -> bool:
        """Whether it is something to find, and not a statement about something."""
        parts = (self.lookup.parts(token.text) for token in self.content)
        short = len(self.content) <= 2 and all(part & (NOUN | ADJECTIVE) for part in parts)
        return self.announced or short

    @property
    def lacking(self) -> list[str]:
        """Its words, if they only name fields that these documents lack: "their author"."""
        words, said = self.lookup.field_words, [token.text for token in self.content]
        lacks = words and all(words.synonyms(word) and not words.field(word) for word in said)
        return said if lacks and not self.announced else []

    @property
    def is_one_wording(self) -> bool:
        """Whether it is a long phrase that a single document happens to have word for word."""
        phrase = text_of(self.words)
        long = len(self.content) > 2 and not self.lookup.listed(phrase)
        return long and self.lookup.mentioning(phrase).sum() == 1

    @property
    def terms(self) -> list[str]:
        """Each item of its list, as the index finds it, or none if it is more than a list."""
        runs = groupby(
            self.words, lambda t: parts_items(t) or bool(wording.ahead("versus", [t.key], 0))
        )
        items = [list(item) for parting, item in runs if not parting]
        whole = text_of(self.words)
        if len(items) > 1 and self.lookup.listed(whole):
            return [whole]
        found = []
        for item in items:
            content = [token for token in item if not is_filler(token)]
            if len(content) > _LONGEST_TERM or self._has("not"):
                return []
            if self._has("negation"):  # Only a phrase as it stands can be counted: "no wifi".
                return [whole] if self.lookup.is_mentioned(whole) else []
            phrase = (
                text_of(item[item.index(content[0]) : item.index(content[-1]) + 1])
                if content
                else ""
            )
            # Words that never stand in a row may still share a sentence.
            apart = len(content) > 1 and not self.lookup.is_mentioned(phrase)
            found += [" … ".join(t.text for t in content) if apart else phrase] * bool(content)
        return found

    @property
    def query(self) -> list[str]:
        """It as a search: "a but not b" is `a NOT b`, and a quotation stays one."""
        keys = [token.key for token in self.words]
        found: list[str] = []
        for place, token in enumerate(self.words):
            if wording.ahead("not", keys, place) and found[-1:] != ["NOT"]:
                found.append("NOT")
            elif wording.ahead("or", keys, place):
                found.append("OR")
            elif wording.ahead("negation", keys, place) and found[-1:] == ["NOT"]:
                continue
            elif not is_filler(token) or wording.ahead("negation", keys, place):
                found += [f'"{token.text}"'] if token.quoted else token.text.split()
        return found

    def _has(self, kind: str) -> bool:
        keys = [token.key for token in self.words]
        return any(wording.ahead(kind, keys, place) for place in range(len(keys)))
